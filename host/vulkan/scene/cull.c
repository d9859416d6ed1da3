/* Frustum culling. The pass notes each camera's planes, for what the CPU draws one by one: a few
 * objects, chosen ones and blended ones. For many, it also has the GPU fill in indirect draws. */
#include "vulkan/scene/list.h"

#include <string.h>

/* As in list.glsl. */
typedef struct cull_push {
    uint32_t slot_count, batch_count, camera_count;
    gobo_list_layout layout;
    uint32_t source_at;
} cull_push;

/* Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001. */
static gobo_frustum frustum_of(const gobo_camera_block *camera, bool keep_near)
{
    const float *matrix = camera->view_projection;
    gobo_frustum frustum;
    for (size_t i = 0; i < 4; i++) {
        float x = matrix[4 * i], y = matrix[4 * i + 1], z = matrix[4 * i + 2],
              w = matrix[4 * i + 3];
        const float sides[6] = {w + x, w - x, w + y, w - y, z, keep_near ? z : w - z};
        for (size_t side = 0; side < 6; side++)
            frustum.planes[side][i] = sides[side];
    }
    if (!camera->size) /* it has never been set, so it sees nothing */
        frustum.planes[0][3] = -1;
    return frustum;
}

static bool frustum_meets(const gobo_frustum *frustum, const gobo_box *box)
{
    for (int side = 0; side < 6; side++) {
        const float *plane = frustum->planes[side];
        float most = plane[3];
        for (int i = 0; i < 3; i++)
            most += plane[i] * (plane[i] > 0 ? box->max[i] : box->min[i]);
        if (most < 0)
            return false;
    }
    return true;
}

uint32_t gobo_cull_view(const gobo_list *list, gobo_resource camera)
{
    uint32_t view = 0;
    while (view < list->camera_count && list->cameras[view] != camera)
        view++;
    return view;
}

bool gobo_cull_keeps(const gobo_list *list, uint32_t view, const gobo_box *bounds)
{
    if (view < list->camera_count)
        return frustum_meets(&list->frusta[view], bounds);
    for (view = 0; view < list->camera_count; view++)
        if (frustum_meets(&list->frusta[view], bounds))
            return true;
    return false;
}

/* One camera's view is also the view of all. */
static uint32_t sections_of(const gobo_list *list)
{
    return list->camera_count + (list->camera_count > 1);
}

uint64_t gobo_cull_section(const gobo_list *list, uint32_t view)
{
    return (uint64_t)GOBO_MIN(view, sections_of(list) - 1) * list->layout.section_words;
}

const gobo_list *gobo_cull_stored(const gobo_world *world, const gobo_list *list)
{
    while (list && !gobo_is_this_frame(world, list->stored))
        list = list->source;
    return list;
}

static bool run_kernels(gobo_world *world, VkCommandBuffer commands, const gobo_list *list,
                        gobo_error *error)
{
    const gobo_list *source = gobo_cull_stored(world, list->source);
    cull_push push = {
        world->groups.slots.count, world->groups.batches.count, list->camera_count, list->layout,
        source ? (uint32_t)gobo_cull_section(source, source->camera_count) : GOBO_NO_INDEX};
    gobo_slice planes;
    if (!gobo_world_stage(world, list->camera_count * sizeof *list->frusta, false, &planes, error))
        return false;
    memcpy(planes.mapped, list->frusta, planes.bytes);
    const VkDescriptorBufferInfo buffers[] = {
        gobo_whole(list->storage),
        gobo_whole(world->objects.slots),
        gobo_whole(world->objects.rows),
        gobo_range_of(planes),
        gobo_whole(source ? source->storage : world->objects.slots),
        gobo_whole(world->objects.batches)};
    for (uint32_t kernel = GOBO_KERNEL_CULL; kernel <= GOBO_KERNEL_GATHER; kernel++) {
        if (!gobo_kernel_bind(world, commands, kernel, buffers, error))
            return false;
        gobo_kernel_run(world, commands, kernel, &push, sizeof push,
                        kernel == GOBO_KERNEL_SCAN ? 1 : push.slot_count + 1, sections_of(list));
        bool last = kernel == GOBO_KERNEL_GATHER;
        gobo_world_barrier(world, commands,
                           VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT |
                               (last ? VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT |
                                           VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT
                                     : 0),
                           VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT);
    }
    return true;
}

static void execute(gobo_cmd *cmd, void *user)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    gobo_world *world = exec->engine->world;
    const gobo_world_shape *shape = exec->node->build->world_shape;
    gobo_list *list = user;
    for (uint32_t i = 0; i < list->camera_count; i++)
        list->frusta[i] = frustum_of(cmd->api->get_camera(cmd, list->cameras[i]),
                                     list->flags & GOBO_LIST_KEEP_NEAR);
    list->written = exec->engine->runtime.frame + 1;
    /* A scene can outgrow a build that could not be replaced. It is then drawn unculled. */
    if (!list->storage || world->groups.slots.count > shape->offered.object_capacity ||
        world->groups.batches.count > shape->batch_capacity)
        return;
    gobo_error error;
    if (run_kernels(world, exec->commands, list, &error))
        list->stored = list->written;
    else
        gobo_exec_fail(exec, "%s", error.message);
    gobo_exec_forget(exec);
}

/* The storage stays out of the graph, which would keep every pass that writes to it alive. */
static void add_storage(gobo_task *task, gobo_list *list, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    gobo_world *world = gobo_world_of(task);
    const gobo_world_shape *shape = node->build->world_shape;
    uint32_t slots = shape->offered.object_capacity, words = slots / 32 + 1;
    uint32_t draw_words = shape->batch_capacity * (uint32_t)(sizeof(gobo_batch) / sizeof(uint32_t));
    list->layout =
        (gobo_list_layout){2 * words + slots + draw_words, words, 2 * words, 2 * words + slots};
    uint64_t bytes = (uint64_t)sections_of(list) * list->layout.section_words * sizeof(uint32_t);
    if (bytes > world->device->properties.limits.maxStorageBufferRange)
        return;
    gobo_resource buffer = gobo_create_buffer(task, .name = name, .bytes = bytes);
    const gobo_res *storage = buffer ? gobo_node_resource(node, buffer, "add_list") : NULL;
    list->storage = storage ? storage->object : NULL;
    gobo_error error;
    for (uint32_t kernel = 0; kernel < GOBO_KERNELS; kernel++)
        if (!gobo_program_compile(world->kernels[kernel], &error))
            gobo_node_fail(node, "%s", error.message);
}

void gobo_cull_record(gobo_task *task, gobo_list *list, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_world_shape *shape = node->build->world_shape;
    if (shape->batch_capacity && gobo_list_root(list)->whole_scene)
        add_storage(task, list, name);
    gobo_pass handle = gobo_add_pass(task, .name = name,
                                     .kind = list->storage ? GOBO_PASS_COMPUTE : GOBO_PASS_CPU);
    gobo_build_pass *pass = handle ? gobo_node_pass(node, handle, "add_list") : NULL;
    if (!pass)
        return;
    pass->execute = execute;
    pass->user = list;
    gobo_list_declare(task, handle, list->source);
    for (uint32_t i = 0; i < list->camera_count; i++)
        gobo_use(task, handle, .access = GOBO_READ, .resource = list->cameras[i]);
    gobo_use(task, handle, .access = GOBO_WRITE, .flags = GOBO_USE_OVERWRITE,
             .resource = gobo_res_handle(list->resource));
}
