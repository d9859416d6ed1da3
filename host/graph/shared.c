/* Scene outputs and global bindings: what tasks offer one another by name. */
#include "graph/internal.h"

#include <string.h>

static const struct {
    const char *source;
    gobo_scene_output output;
} standard[] = {
    {"scene_normal", {0, GOBO_FORMAT_RGBA16F, "normal", GOBO_MEANING_WORLD_NORMAL}},
    {"scene_velocity", {0, GOBO_FORMAT_RG16F, "velocity", GOBO_MEANING_VELOCITY}},
    {"scene_id", {0, GOBO_FORMAT_R32UI, "id", GOBO_MEANING_ID}},
    {"scene_albedo", {0, GOBO_FORMAT_RGBA8_SRGB, "albedo", GOBO_MEANING_ALBEDO}},
    {"scene_material", {0, GOBO_FORMAT_RGBA8, "material", GOBO_MEANING_MATERIAL}},
};

gobo_shared *gobo_shared_find(const gobo_shared_list *list, const char *name)
{
    for (uint32_t i = list->count; name && i-- > 0;)
        if (gobo_text_equal(list->items[i].output.name, name))
            return &list->items[i];
    return NULL;
}

static void require_output(gobo_node *node, gobo_scene_output output, bool firm)
{
    gobo_build *build = node->build;
    gobo_shared *known = gobo_shared_find(&build->required_outputs, output.name);
    output.name = gobo_node_copy_text(node, output.name);
    output.meaning = gobo_node_copy_text(node, output.meaning);
    if (known && strcmp(known->output.meaning, output.meaning) != 0) {
        gobo_node_fail_as(node, WRONG_KIND,
                          "it expects scene output '%s' to hold '%s', but task '%s' expects '%s'",
                          output.name, output.meaning, known->node->task.name,
                          known->output.meaning);
    } else if (known && (!firm || known->firm)) {
        known->last_position = GOBO_MAX(known->last_position, node->position);
    } else if (known) {
        *known = (gobo_shared){known->output, node,
                               .last_position = GOBO_MAX(known->last_position, node->position),
                               .firm = true};
    } else {
        (void)GOBO_NODE_PUSH(
            node, build->required_outputs,
            (gobo_shared){output, node, .last_position = node->position, .firm = firm});
    }
}

/* These are not firm: wiring the port reports what is missing, and names the port. */
void gobo_node_require_port_outputs(gobo_node *node)
{
    for (uint32_t i = 0; i < node->rows.port_count; i++) {
        const gobo_port *port = &node->rows.ports[i];
        const char *source = port->flags & GOBO_PORT_OUTPUT ? NULL : gobo_port_source(node, port);
        for (size_t j = 0; source && j < sizeof standard / sizeof *standard; j++)
            if (gobo_text_equal(source, standard[j].source))
                require_output(node, standard[j].output, false);
    }
}

void gobo_api_require_scene_output(gobo_task *task, const gobo_scene_output *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_scene_output output;
    gobo_struct_read(&output, sizeof output, theirs);
    if (!gobo_node_may(node, GOBO_PHASE_DECLARE, "require_scene_output"))
        return;
    if (!output.name || !*output.name || output.format >= GOBO_FORMAT_COUNT) {
        gobo_node_fail(node, "require_scene_output: expected a name and a format");
        return;
    }
    for (size_t i = 0; i < sizeof standard / sizeof *standard; i++) {
        if (!gobo_text_equal(output.name, standard[i].output.name))
            continue;
        output.format = output.format ? output.format : standard[i].output.format;
        output.meaning = output.meaning ? output.meaning : standard[i].output.meaning;
    }
    output.format = output.format ? output.format : GOBO_FORMAT_RGBA16F;
    require_output(node, output, true);
}

gobo_bool gobo_api_wanted_scene_output(gobo_task *task, uint32_t index, gobo_scene_output *output)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_build *build = node->build;
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "wanted_scene_output"))
        return false;
    for (uint32_t i = 0; i < build->required_outputs.count; i++) {
        const gobo_shared *wanted = &build->required_outputs.items[i];
        if (wanted->last_position >= node->position &&
            !gobo_shared_find(&build->scene_outputs, wanted->output.name) && index-- == 0) {
            gobo_struct_write(output, &wanted->output, sizeof *output);
            return true;
        }
    }
    return false;
}

static gobo_res *provide(gobo_node *node, gobo_shared_list *list, const char *name,
                         gobo_resource handle, gobo_sampler sampler, const char *call)
{
    gobo_res *resource = gobo_node_may(node, GOBO_PHASE_RECORD, call)
                             ? gobo_node_resource(node, handle, call)
                             : NULL;
    if (resource && (!name || !*name || !gobo_res_has_memory(resource)))
        gobo_node_fail(node, "%s: expected a name, and a texture or a buffer", call);
    if (*node->failed)
        return NULL;
    gobo_shared shared = {{.name = gobo_node_copy_text(node, name)}, node, resource, sampler};
    gobo_shared *known = gobo_shared_find(list, name);
    if (known)
        *known = shared;
    return known || GOBO_NODE_PUSH(node, *list, shared) ? resource : NULL;
}

void gobo_api_provide_scene_output(gobo_task *task, const char *name, gobo_resource handle)
{
    gobo_node *node = gobo_node_of(task);
    gobo_res *texture =
        provide(node, &node->build->scene_outputs, name, handle, 0, "provide_scene_output");
    if (!texture)
        return;
    texture->scene_output = gobo_node_copy_text(node, name);
    const gobo_shared *wanted = gobo_shared_find(&node->build->required_outputs, name);
    if (wanted && !*texture->meaning)
        texture->meaning = wanted->output.meaning;
    else if (wanted && *wanted->output.meaning &&
             strcmp(texture->meaning, wanted->output.meaning) != 0)
        gobo_node_fail_as(node, WRONG_KIND,
                          "its scene output '%s' holds '%s', but task '%s' expects '%s'", name,
                          texture->meaning, wanted->node->task.name, wanted->output.meaning);
}

gobo_resource gobo_api_provided_scene_output(gobo_task *task, uint32_t index)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_shared_list *list = &node->build->scene_outputs;
    return gobo_node_may(node, GOBO_PHASE_RECORD, "provided_scene_output") && index < list->count
               ? gobo_res_handle(list->items[index].resource)
               : 0;
}

void gobo_api_require_global(gobo_task *task, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    if (gobo_node_may(node, GOBO_PHASE_DECLARE, "require_global") &&
        !gobo_shared_find(&node->build->required_globals, name))
        (void)GOBO_NODE_PUSH(
            node, node->build->required_globals,
            (gobo_shared){{.name = gobo_node_copy_text(node, name)}, node, .firm = true});
}

void gobo_api_provide_global(gobo_task *task, const char *name, gobo_resource resource,
                             gobo_sampler sampler)
{
    gobo_node *node = gobo_node_of(task);
    provide(node, &node->build->globals, name, resource, sampler, "provide_global");
}

gobo_resource gobo_api_find_global(gobo_task *task, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_shared *global = gobo_node_may(node, GOBO_PHASE_RECORD, "find_global")
                                    ? gobo_shared_find(&node->build->globals, name)
                                    : NULL;
    return global ? gobo_res_handle(global->resource) : 0;
}

static void check_list(gobo_node *node, const gobo_shared_list *required,
                       const gobo_shared_list *provided, const char *what)
{
    for (uint32_t i = 0; i < required->count; i++) {
        const gobo_shared *need = &required->items[i];
        if (need->node == node && need->firm && !gobo_shared_find(provided, need->output.name))
            gobo_node_fail_as(node, MISSING,
                              "it requires the %s '%s', but no earlier task provides it", what,
                              need->output.name);
    }
}

/* Before the node records, so that this is the error that the user sees. */
void gobo_node_check_requirements(gobo_node *node)
{
    const gobo_build *build = node->build;
    check_list(node, &build->required_outputs, &build->scene_outputs, "scene output");
    check_list(node, &build->required_globals, &build->globals, "global binding");
}
