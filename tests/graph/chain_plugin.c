/* The plugin that bench_chain loads: compute passes, each reading the texture of the one before. */
#include <gobo/sdk.h>

#include "chain_link.comp.h"

enum {
    OUTPUT
};
enum {
    PASSES
};

static const gobo_port PORTS[] = {
    {.name = "output", .doc = "The last texture", .flags = GOBO_PORT_OUTPUT}};
static const gobo_param PARAMS[] = {
    {.name = "passes",
     .doc = "The length of the chain",
     .initial = "1",
     .min = 1,
     .max = 100000,
     .type = GOBO_PARAM_INT,
     .flags = GOBO_PARAM_REBUILD},
};

typedef struct chain {
    uint32_t groups[2];
} chain;

static gobo_status record(gobo_task *task)
{
    gobo_resource last = gobo_add_texture(task, .name = "shape", .sizing = GOBO_SIZE_OUTPUT);
    gobo_resource_info info = gobo_info(task, last);
    *(chain *)task->build = (chain){{(info.width + 7) / 8, (info.height + 7) / 8}};
    last = gobo_create_texture(task, .name = "start", .width = info.width, .height = info.height);
    for (int32_t left = gobo_int(task, PASSES); left > 0; left--) {
        gobo_resource next = gobo_add_texture(task, .name = "link", .sizing = GOBO_SIZE_OUTPUT);
        gobo_pass pass = gobo_add_pass(task, .flags = left == 1 ? GOBO_PASS_SIDE_EFFECT : 0);
        gobo_read(task, pass, 0, last);
        gobo_overwrite(task, pass, 1, next);
        gobo_add_pipeline(task, pass, .compute = &chain_link_comp);
        last = next;
    }
    gobo_resolve(task, OUTPUT, last);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const chain *c = task->build;
    const float constants[] = {0.5f, 0.25f};
    (void)id;
    gobo_push(cmd, &constants);
    cmd->api->dispatch(cmd, c->groups[0], c->groups[1], 1);
}

GOBO_PLUGIN(.name = "chain", .version = "1",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "chain", .doc = "A chain of compute passes",
                               .tables = GOBO_TABLES(GOBO_PORTS(PORTS), GOBO_PARAMS(PARAMS)),
                               .build_size = sizeof(chain), .record = record, .execute = execute)))
