#include "common/passes.h"

static void execute(gobo_cmd *cmd, void *user)
{
    gobo_task *task = cmd->task;
    const fx_pass *pass = user;
    if (pass->bind)
        pass->bind(task, cmd, pass);
    if (pass->fragment) {
        cmd->api->draw(cmd, pass->vertices ? pass->vertices : 3, 1, 0);
    } else if (!pass->compute) {
        cmd->api->copy(cmd, GOBO_REGION(pass->target, .mip = pass->index - 1),
                       GOBO_REGION(pass->target, .mip = pass->index));
    } else if (pass->block.width) {
        fx_size size = fx_size_of(task, pass->target);
        cmd->api->dispatch(cmd, (size.width - 1) / pass->block.width + 1,
                           (size.height - 1) / pass->block.height + 1, 1);
    } else {
        gobo_dispatch_over(cmd, pass->target);
    }
}

static gobo_pass add(gobo_task *task, const fx_pass *desc, uint32_t kind)
{
    fx_pass *kept = task->host->alloc(task, sizeof *kept);
    if (!kept)
        return 0;
    *kept = *desc;
    uint32_t flags = desc->side_effect ? GOBO_PASS_SIDE_EFFECT : 0;
    if (desc->compute && !desc->keep)
        flags |= desc->block.width ? GOBO_PASS_ONE_DISPATCH : GOBO_PASS_PER_PIXEL;
    return gobo_add_pass(task, .kind = kind, .name = desc->name, .execute = execute, .user = kept,
                         .flags = flags);
}

gobo_pass fx_add_pass(gobo_task *task, const fx_pass *desc)
{
    gobo_pass pass = add(task, desc, desc->compute ? GOBO_PASS_COMPUTE : GOBO_PASS_RASTER);
    if (desc->compute)
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = desc->target,
                 .slot = desc->target_slot, .layer = desc->layer, .layers = 1,
                 .flags = GOBO_USE_BIND | (desc->clear || desc->keep ? 0 : GOBO_USE_OVERWRITE));
    else
        gobo_color_target(task, pass, desc->target, .layer = desc->layer, .layers = 1,
                          .flags = desc->clear  ? GOBO_USE_CLEAR
                                   : desc->keep ? 0
                                                : GOBO_USE_OVERWRITE);
    gobo_add_pipeline(task, pass, .compute = desc->compute, .vertex = desc->vertex,
                      .fragment = desc->fragment, .constants = desc->constants,
                      .constant_count = desc->constant_count);
    return pass;
}

void fx_add_mips(gobo_task *task, gobo_resource texture)
{
    uint32_t mips = gobo_info(task, texture).mips;
    for (uint32_t mip = 1; mip < mips; mip++) {
        gobo_pass pass = add(task, &(fx_pass){.name = "mip", .target = texture, .index = mip},
                             GOBO_PASS_TRANSFER);
        gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = texture, .mip = mip - 1,
                 .mips = 1);
        gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = texture, .mip = mip, .mips = 1,
                 .flags = GOBO_USE_OVERWRITE);
    }
}

fx_size fx_size_of(gobo_task *task, gobo_resource texture)
{
    gobo_resource_info info = gobo_info(task, texture);
    return (fx_size){info.width, info.height};
}

/* A texture that no pass uses takes no memory. */
fx_size fx_output_size(gobo_task *task)
{
    return fx_size_of(task, gobo_add_texture(task, .name = "viewport", .sizing = GOBO_SIZE_OUTPUT));
}
