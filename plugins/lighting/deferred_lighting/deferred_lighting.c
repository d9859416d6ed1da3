/* Lights what geometry_renderer drew, in one compute pass, with object_renderer's own shading. */
#include <gobo/effect.h>
#include <gobo/lighting.h>

#include "light.comp.h"
#include "light_with_ambient.comp.h"

/* The textures' ports are also their slots. */
enum {
    TARGET,
    DEPTH,
    NORMAL,
    ALBEDO,
    MATERIAL,
    EMISSIVE,
    CAMERA,
    OUTPUT,
    AMBIENT_SLOT = EMISSIVE + 1
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target",
                .doc = "Receives the colour wherever something was drawn",
                .fallback = "scene_color",
                .formats = GOBO_FORMATS_COLOR},
    [DEPTH] = GOBO_DEPTH_PORT,
    [NORMAL] = GOBO_NORMAL_PORT,
    [ALBEDO] = {.name = "albedo",
                .doc = "The scene's base colours",
                .meaning = GOBO_MEANING_ALBEDO,
                .fallback = "scene_albedo"},
    [MATERIAL] = {.name = "material",
                  .doc = "Its occlusion, roughness and metalness; an alpha of 0 is unlit",
                  .meaning = GOBO_MEANING_MATERIAL,
                  .fallback = "scene_material"},
    [EMISSIVE] = {.name = "emissive",
                  .doc = "Its own light; if unwired, scene_emissive where there is one",
                  .meaning = GOBO_MEANING_COLOR,
                  .flags = GOBO_PORT_OPTIONAL},
    [CAMERA] = {.name = "camera", .doc = "What it was drawn through", .kind = GOBO_CAMERA},
    [OUTPUT] = {.name = "output",
                .doc = "The target",
                .meaning = GOBO_MEANING_SCENE_COLOR,
                .flags = GOBO_PORT_OUTPUT},
};

/* The scene output "ambient", if a later task wants it and none has made it. */
static gobo_resource make_ambient(gobo_task *task, gobo_resource like)
{
    gobo_scene_output output = {.size = sizeof output};
    for (uint32_t i = 0; task->graph->wanted_scene_output(task, i, &output); i++) {
        if (strcmp(output.name, "ambient") != 0)
            continue;
        if (!(task->gpu->format_can(task, output.format) & GOBO_CAN_STORE))
            output.format = GOBO_FORMAT_RGBA16F;
        return gobo_make_scene_output(task, &output, like);
    }
    return 0;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource target = gobo_input(task, TARGET), camera = gobo_input(task, CAMERA);
    gobo_resource_info size = gobo_info(task, target);
    gobo_resource_info depth = gobo_info(task, gobo_input(task, DEPTH));
    if (size.width != depth.width || size.height != depth.height)
        return gobo_fail(task, "port 'target' must have the size of 'depth', %ux%u, but has %ux%u",
                         depth.width, depth.height, size.width, size.height);
    gobo_resource emissive = gobo_input(task, EMISSIVE);
    if (!emissive)
        emissive = gobo_find(task, "scene_emissive");
    gobo_resource ambient = make_ambient(task, target);
    uint32_t constants[] = {gobo_prepare_lighting(task, camera), emissive != 0, size.is_blank};

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_use(task, pass, .resource = camera);
    if (size.is_blank)
        gobo_overwrite(task, pass, TARGET, target);
    else
        gobo_write(task, pass, TARGET, target);
    for (uint32_t port = DEPTH; port <= MATERIAL; port++)
        gobo_read(task, pass, port, gobo_input(task, port), .sampler = GOBO_SAMPLER_NEAREST);
    /* A slot needs a texture even where the shader has been told not to read it. */
    gobo_read(task, pass, EMISSIVE, emissive ? emissive : gobo_input(task, ALBEDO),
              .sampler = GOBO_SAMPLER_NEAREST);
    if (ambient)
        gobo_overwrite(task, pass, AMBIENT_SLOT, ambient);
    gobo_add_pipeline(task, pass, .compute = ambient ? &light_with_ambient_comp : &light_comp,
                      .constants = constants, .constant_count = GOBO_COUNT(constants),
                      .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS));
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    cmd->api->bind_camera(cmd, gobo_input(task, CAMERA));
    gobo_dispatch_over(cmd, gobo_input(task, TARGET));
}

GOBO_PLUGIN(.name = "deferred_lighting", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "deferred_lighting", .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = -400,
                    .doc = "Lights the scene's geometry outputs in compute, with clustered lights",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports)), .record = record,
                    .execute = execute)))
