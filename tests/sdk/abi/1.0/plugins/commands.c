/* A plugin as written for 1.0, which goes through the entries that witness.c does not. It paints
 * red by an indirect dispatch, from an imported buffer, and adds green by an indirect, indexed
 * draw that passes a stencil test. Blue is how often it has been built, and it asks for a second.
 */
#include <gobo/sdk.h>

#include "add.frag.h"
#include "paint.comp.h"

enum {
    UPLOAD,
    PAINT,
    ADD
};

typedef struct state {
    gobo_resource red;
    uint32_t builds;
} state;

typedef struct build {
    gobo_resource arguments, indices;
    gobo_pipeline add;
    float blue;
} build;

static const gobo_port ports[] = {
    {.name = "output", .doc = "The paint", .flags = GOBO_PORT_OUTPUT}};

static gobo_status init(gobo_task *task)
{
    if (!task->gpu->has_feature(task, "depthClamp") || task->gpu->has_feature(task, "noSuchThing"))
        return gobo_fail(task, "has_feature is wrong");
    state *self = task->state;
    self->red = gobo_create_buffer(task, .bytes = sizeof(float), .data = &(float){0.75f});
    return GOBO_OK;
}

static gobo_resource get_import(gobo_task *task, uint32_t id)
{
    (void)id;
    return ((const state *)task->state)->red;
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->blue = (float)++((state *)task->state)->builds;
    self->arguments = gobo_add_buffer(task, .name = "arguments", .bytes = 8 * sizeof(uint32_t));
    self->indices =
        gobo_create_buffer(task, .bytes = 4 * sizeof(uint16_t), .data = (uint16_t[]){0, 1, 2, 0});
    gobo_resource color = gobo_add_texture(task, .name = "color");
    gobo_resolve(task, 0, color);

    gobo_pass pass =
        gobo_add_pass(task, .name = "upload", .kind = GOBO_PASS_TRANSFER, .id = UPLOAD);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = self->arguments);

    pass = gobo_add_pass(task, .name = "paint", .id = PAINT);
    gobo_read(task, pass, 0,
              task->graph->import_buffer(
                  task, GOBO_DESC(gobo_buffer_desc, .name = "red", .bytes = sizeof(float)), 0));
    gobo_write(task, pass, 1, color);
    gobo_use(task, pass, .access = GOBO_ARGUMENTS, .resource = self->arguments);
    gobo_add_pipeline(task, pass, .compute = &paint_comp);

    pass = gobo_add_pass(task, .name = "add", .kind = GOBO_PASS_RASTER, .id = ADD);
    gobo_color_target(task, pass, color);
    gobo_depth_target(task, pass,
                      gobo_add_texture(task, .name = "stencil", .format = GOBO_FORMAT_D32F_S8));
    gobo_use(task, pass, .access = GOBO_ARGUMENTS, .resource = self->arguments);
    gobo_use(task, pass, .access = GOBO_INDICES, .resource = self->indices);
    gobo_add_pipeline(task, pass, .flags = GOBO_RASTER_STENCIL_WRITE, .stencil_value = 7,
                      .stencil_test = GOBO_TEST_ALWAYS);
    self->add = gobo_add_pipeline(task, pass, .fragment = &add_frag, .blend = GOBO_BLEND_ADD,
                                  .stencil_test = GOBO_TEST_EQUAL, .stencil_value = 7);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    if (id == UPLOAD) {
        /* One work group; and three indices, twice over. */
        static const uint32_t arguments[8] = {1, 1, 1, 3, 2};
        gobo_region upload;
        void *memory = cmd->api->upload(cmd, sizeof arguments, &upload);
        if (memory)
            memcpy(memory, arguments, sizeof arguments);
        cmd->api->copy(cmd, &upload, GOBO_REGION(self->arguments));
        if (self->blue < 2)
            task->host->request_build(task);
    } else if (id == PAINT) {
        gobo_push(cmd, &self->blue);
        cmd->api->dispatch_indirect(cmd, GOBO_REGION(self->arguments));
    } else {
        cmd->api->set_scissor(cmd, 0, 0, 4, 16);
        cmd->api->draw(cmd, 3, 1, 0);
        cmd->api->set_scissor(cmd, 0, 0, 16, 16);
        cmd->api->bind_pipeline(cmd, self->add);
        cmd->api->bind_indices(cmd, GOBO_REGION(self->indices), sizeof(uint16_t));
        cmd->api->draw_indirect(cmd, GOBO_REGION(self->arguments, .offset = 3 * sizeof(uint32_t)),
                                1, 1);
    }
}

const gobo_task_type commands_type = {.size = sizeof(gobo_task_type),
                                      .id = WITNESS ".commands",
                                      .doc = "Paints by indirect commands",
                                      .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                      .state_size = sizeof(state),
                                      .build_size = sizeof(build),
                                      .init = init,
                                      .record = record,
                                      .execute = execute,
                                      .get_import = get_import};
