/* A plugin as written for 1.0. Its material and its effect each paint one of the things that a
 * compiled shader relies on, chosen by the parameter `fact`. */
#include <gobo/effect.h>
#include <gobo/lighting.h>

#include "effect.comp.h"
#include "material.frag.h"

static const gobo_param params[] = {
    {.name = "other", .doc = "Puts the next row a stride away", .type = GOBO_PARAM_COLOR},
    {.name = "fact", .doc = "What to paint", .type = GOBO_PARAM_INT, .initial = "0"},
};

enum {
    FACT = 1
};

static const gobo_port material_ports[] = {
    {.name = "output", .doc = "The material", .kind = GOBO_MATERIAL, .flags = GOBO_PORT_OUTPUT}};

static gobo_status record_material(gobo_task *task)
{
    const gobo_pipeline_desc *pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &material_frag,
                                                   .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS),
                                                   .outputs = GOBO_NAMES(GOBO_SCENE_OUTPUTS));
    gobo_resolve(task, 0,
                 gobo_add_material(task, .name = "witness", .pipeline = pipeline,
                                   .push = &gobo_value_of(task, FACT)->i,
                                   .push_bytes = sizeof(int32_t)));
    return GOBO_OK;
}

static const gobo_port effect_ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_VELOCITY_PORT};

static gobo_status record_effect(gobo_task *task)
{
    gobo_effect_record(task, &effect_comp, GOBO_COUNT(effect_ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const gobo_scene_state *scene = gobo_scene_of(task)->state(task);
    struct {
        float seen_by_c[4];
        int32_t fact;
    } settings = {{(float)task->frame->number, task->camera->position[2], scene->lights[0].color[0],
                   (float)gobo_info(task, gobo_output(task, GOBO_EFFECT_OUTPUT)).width},
                  gobo_int(task, FACT)};
    gobo_push(cmd, &settings);
    gobo_effect_dispatch(task, cmd);
}

extern const gobo_task_type commands_type;

GOBO_PLUGIN(.name = "witness", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                &commands_type,
                GOBO_TASK_TYPE(.id = WITNESS ".material", .doc = "Paints what a material is given",
                               .tables = GOBO_TABLES(GOBO_PORTS(material_ports),
                                                     GOBO_PARAMS(params)),
                               .record = record_material),
                GOBO_TASK_TYPE(.id = WITNESS ".effect", .doc = "Paints what an effect is given",
                               .tables = GOBO_TABLES(GOBO_PORTS(effect_ports), GOBO_PARAMS(params)),
                               .record = record_effect, .execute = execute)))
