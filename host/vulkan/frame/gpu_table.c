/* The SDK's gobo_gpu_api. */
#include "vulkan/frame/internal.h"

static uint32_t samples_of(const gobo_res *resource)
{
    return resource->twin && resource->single_from == UINT32_MAX ? resource->twin->samples : 1;
}

static gobo_resource_info info_of(const gobo_node *node, const gobo_res *resource)
{
    bool in_frame = node->phase == GOBO_PHASE_FRAME;
    uint32_t width = GOBO_MAX(resource->width, 1), height = GOBO_MAX(resource->height, 1);
    uint32_t content[2] = {GOBO_MAX(resource->content[0], 1), GOBO_MAX(resource->content[1], 1)};
    bool blank = !in_frame && resource->origin == GOBO_ORIGIN_GRAPH &&
                 resource->keep == GOBO_KEEP_TRANSIENT && !resource->declared;
    for (int i = 0; i < 4; i++)
        blank = blank && resource->clear[i] == 0;
    return (gobo_resource_info){
        .kind = resource->kind,
        .name = resource->name,
        .meaning = resource->meaning,
        .bytes = resource->bytes,
        .format = resource->format,
        .family = gobo_formats[resource->format].family,
        .can = node->runtime->format_can[resource->format],
        .shape = resource->shape,
        .layers = resource->layers,
        .mips = resource->mips,
        .samples = samples_of(resource),
        .keep = resource->keep,
        .sizing = resource->sizing,
        .scale = resource->scale,
        .width = content[0],
        .height = content[1],
        .allocated_width = width,
        .allocated_height = height,
        .uv_scale = {(float)content[0] / (float)width, (float)content[1] / (float)height},
        .is_new = in_frame && resource->is_new,
        .is_blank = blank,
    };
}

static void info(gobo_task *task, gobo_resource handle, gobo_resource_info *theirs)
{
    /* After a failure the task goes on, and must not divide by zero. */
    static const gobo_res nothing = {.name = "", .meaning = "", .layers = 1, .mips = 1, .scale = 1};
    gobo_node *node = gobo_node_of(task);
    const gobo_res *resource = NULL;
    gobo_res own;
    if (gobo_handle_tag(handle) == GOBO_TAG_OWN) {
        own = nothing;
        resource = gobo_own_describe(node, handle, &own, "info") ? &own : NULL;
    } else {
        resource = gobo_node_resource(node, handle, "info");
    }
    gobo_resource_info ours = info_of(node, resource ? resource : &nothing);
    ours.handle = resource && resource != &own ? gobo_res_handle(resource) : resource ? handle : 0;
    gobo_struct_write(theirs, &ours, sizeof ours);
}

static uint32_t format_can(gobo_task *task, gobo_format format)
{
    return format < GOBO_FORMAT_COUNT ? gobo_node_of(task)->runtime->format_can[format] : 0;
}

static gobo_bool has_feature(gobo_task *task, const char *name)
{
    return name && gobo_device_has_feature(gobo_engine_of(gobo_node_of(task))->device, name);
}

static gobo_bool is_software(gobo_task *task)
{
    return gobo_engine_of(gobo_node_of(task))->device->properties.deviceType ==
           VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static uint32_t samples(gobo_task *task, gobo_pass handle)
{
    gobo_node *node = gobo_node_of(task);
    gobo_build_pass *pass = gobo_node_may(node, GOBO_PHASE_RECORD, "samples")
                                ? gobo_node_pass(node, handle, "samples")
                                : NULL;
    if (pass && pass->kind != GOBO_PASS_RASTER)
        gobo_node_fail(node, "'%s' is no raster pass", pass->name);
    return pass && !*node->failed && gobo_pass_seal(node, pass) ? pass->samples : 0;
}

const gobo_gpu_api gobo_gpu_table = {
    .size = sizeof(gobo_gpu_api),
    .create_texture = gobo_own_texture,
    .create_buffer = gobo_own_buffer,
    .release = gobo_own_release,
    .add_pipeline = gobo_api_add_pipeline,
    .info = info,
    .format_can = format_can,
    .has_feature = has_feature,
    .is_software = is_software,
    .samples = samples,
};
