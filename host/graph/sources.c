/* What a name stands for: a task's port, a texture, a stage, or a built-in handle. */
#include "graph/internal.h"

#include "graph/missing.h"

#include <stdio.h>
#include <string.h>

#define SCENE_PREFIX "scene_"

enum {
    TASK_BYTES = 512
};

static const char *const built_in[] = {
    "default_color", "default_depth", "scene_color", "scene_depth",
    "view",          "scene_objects", "sun",         "scene_environment"};

bool gobo_source_is_built_in(const char *source)
{
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
        if (gobo_text_equal(source, built_in[i]))
            return true;
    return strncmp(source, SCENE_PREFIX, strlen(SCENE_PREFIX)) == 0;
}

static gobo_res *add_default(gobo_build *build, const char *name, gobo_format format,
                             const char *meaning)
{
    gobo_texture_desc desc = {sizeof desc, format, name, meaning, .sizing = GOBO_SIZE_OUTPUT};
    gobo_resource handle = gobo_api_add_texture(&build->host->task, &desc);
    return handle ? build->resources.items[(uint32_t)handle] : NULL;
}

static gobo_res *make_built_in(gobo_build *build, const char *name)
{
    if (gobo_text_equal(name, "default_color"))
        return add_default(build, "default_color", GOBO_FORMAT_RGBA16F, NULL);
    if (gobo_text_equal(name, "default_depth"))
        return add_default(build, "default_depth", GOBO_FORMAT_D32F, GOBO_MEANING_SCREEN_DEPTH);
    if (gobo_text_equal(name, "view")) {
        gobo_res *view = gobo_node_add_value(build->host, GOBO_CAMERA, "view", 0);
        if (view)
            view->value = &build->runtime->camera;
        return view;
    }
    return build->runtime->find ? build->runtime->find(build->host, name) : NULL;
}

gobo_res *gobo_build_find(gobo_build *build, const char *name)
{
    gobo_res *found = gobo_names_find(&build->sources, name);
    if (found || build->failed)
        return found;
    const gobo_document *document = build->document;
    if (gobo_text_equal(name, "scene_color"))
        name = document->scene_color ? document->scene_color : "default_color";
    else if (gobo_text_equal(name, "scene_depth"))
        name = document->scene_depth ? document->scene_depth : "default_depth";
    if ((found = gobo_names_find(&build->sources, name)))
        return found;
    if (strncmp(name, SCENE_PREFIX, strlen(SCENE_PREFIX)) == 0) {
        const gobo_shared *output =
            gobo_shared_find(&build->scene_outputs, name + strlen(SCENE_PREFIX));
        if (output)
            return output->resource;
    }
    found = make_built_in(build, name);
    if (found && !gobo_names_put(&build->sources, gobo_node_copy_text(build->host, name), found))
        gobo_node_fail_memory(build->host);
    return found;
}

gobo_resource gobo_api_find(gobo_task *task, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    return name && gobo_node_may(node, GOBO_PHASE_RECORD, "find")
               ? gobo_res_handle(gobo_build_find(node->build, name))
               : 0;
}

gobo_res *gobo_node_port_named(const gobo_node *node, const char *name, gobo_error *error)
{
    if (node->type->stands_in && node->recorded) {
        gobo_res *passed = gobo_stand_in_port(node, name);
        return passed ? passed : gobo_build_source(node->build, "default_color", error);
    }
    uint32_t port = gobo_port_index(&node->rows, name, true, error);
    if (port == UINT32_MAX && node->recorded)
        port = gobo_port_index(&node->rows, name, false, NULL);
    if (port == UINT32_MAX)
        gobo_error_prepend(error, "on task '%s' (%s), ", node->task.name, node->type->vtable.id);
    else if (!node->recorded)
        gobo_error_as(error, CYCLE, "'%s.%s' is still dangling: task '%s' must come earlier",
                      node->task.name, name, node->task.name);
    else if (!node->ports[port])
        gobo_error_as(error, MISSING, "task '%s' gives nothing on '%s' as it is set up",
                      node->task.name, name);
    else
        return node->ports[port]->stand_in ? node->ports[port]->stand_in : node->ports[port];
    return NULL;
}

static void explain_unknown(gobo_build *build, const char *source, const char *task,
                            gobo_error *error)
{
    const gobo_document *document = build->document;
    const gobo_entry *entry = gobo_document_find(document, source);
    gobo_suggestion suggestion = {.wanted = task ? task : source};
    for (uint32_t i = 0; i < document->entries.count; i++)
        gobo_suggestion_offer(&suggestion, document->entries.items[i].name);
    for (uint32_t i = 0; !task && i < document->textures.count; i++)
        gobo_suggestion_offer(&suggestion, document->textures.items[i].desc.name);
    for (size_t i = 0; !task && i < sizeof built_in / sizeof *built_in; i++)
        gobo_suggestion_offer(&suggestion, built_in[i]);

    if (entry && entry->type)
        gobo_error_as(error, WRONG_KIND, "'%s' is a task; name its port, as in '%s.output'", source,
                      source);
    else if (entry)
        gobo_error_as(error, CYCLE, "stage '%s' has no colour yet: it comes later, or has no input",
                      source);
    else if (task)
        gobo_error_as(error, UNKNOWN_NAME, "there is no task '%s'%s", task,
                      gobo_suggestion_hint(&suggestion));
    else if (strncmp(source, SCENE_PREFIX, strlen(SCENE_PREFIX)) == 0)
        gobo_error_as(error, MISSING,
                      "no earlier task provides '%s', so the graph needs a scene pass before this",
                      source);
    else
        gobo_error_as(error, UNKNOWN_NAME, "there is no texture, stage or built-in handle '%s'%s",
                      source, gobo_suggestion_hint(&suggestion));
}

/* `task` gets what comes before the last dot. */
static const gobo_node *find_task(const gobo_build *build, const char *source,
                                  char task[TASK_BYTES])
{
    const char *dot = strrchr(source, '.');
    if (!dot)
        return NULL;
    snprintf(task, TASK_BYTES, "%.*s", (int)(dot - source), source);
    return gobo_names_find(&build->by_name, task);
}

const gobo_node *gobo_build_stand_in(const gobo_build *build, const char *source)
{
    char task[TASK_BYTES];
    const gobo_node *node = find_task(build, source, task);
    return node && node->type->stands_in && node->recorded ? node : NULL;
}

gobo_res *gobo_build_source(gobo_build *build, const char *source, gobo_error *error)
{
    char task[TASK_BYTES];
    const char *dot = strrchr(source, '.');
    const gobo_node *node = find_task(build, source, task);
    if (dot && node)
        return gobo_node_port_named(node, dot + 1, error);
    gobo_res *found = gobo_build_find(build, source);
    if (!found && error)
        explain_unknown(build, source, dot ? task : NULL, error);
    return found;
}
