/* A material with a scene output of its own, and an effect that reads it. `clay` shades every
 * object alike and writes its height; `contours` draws a map's lines from that. contours.json
 * hands the material to the task that draws the scene. */
#include <gobo/effect.h>
#include <gobo/ext/scene.h>

#include "clay.frag.h"
#include "lines.comp.h"

/* ---- clay ---- */

enum {
    MATERIAL
};

static const gobo_port clay_ports[] = {
    [MATERIAL] = {.name = "output",
                  .doc = "For an object_renderer's material",
                  .kind = GOBO_MATERIAL,
                  .flags = GOBO_PORT_OUTPUT},
};

static gobo_status record_clay(gobo_task *task)
{
    /* The shader's location 1 goes to "height" if some task requires that, and else nowhere. */
    const gobo_pipeline_desc *pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &clay_frag,
                                                   .outputs = GOBO_NAMES("color", "height"));
    gobo_resolve(task, MATERIAL, gobo_add_material(task, .name = "clay", .pipeline = pipeline));
    return GOBO_OK;
}

/* ---- contours ---- */

enum {
    SPACING
};

static const gobo_port ports[] = {
    GOBO_EFFECT_PORTS,
    {.name = "height", .doc = "x: the world's Y; y: 1 on a surface", .fallback = "scene_height"},
};

static const gobo_param params[] = {
    [SPACING] = {.name = "spacing",
                 .doc = "The height from one line to the next",
                 .initial = "0.25",
                 .min = 0.001,
                 .max = 1000},
};

static gobo_status declare(gobo_task *task)
{
    task->graph->require_scene_output(task, GOBO_DESC(gobo_scene_output, .name = "height",
                                                      .meaning = "height.world",
                                                      .format = GOBO_FORMAT_RG16F));
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &lines_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    float spacing = gobo_float(task, SPACING);
    gobo_push(cmd, &spacing);
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "contours", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "clay", .doc = "A plain material that writes its height",
                               .tables = GOBO_TABLES(GOBO_PORTS(clay_ports)),
                               .record = record_clay),
                GOBO_TASK_TYPE(.id = "contours", .doc = "Draws lines of equal height",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .declare = declare, .record = record, .execute = execute)))
