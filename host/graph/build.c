/* From a document to recorded tasks. */
#include "graph/internal.h"

#include "graph/missing.h"

#include <stdio.h>
#include <stdlib.h>

/* The host's node needs a type, but is never started or called. */
static const gobo_type host_type = {.vtable = {.id = "host"}};

gobo_build *gobo_build_create(gobo_runtime *runtime, gobo_document *document,
                              const gobo_build_basis *basis)
{
    gobo_build *build = document ? calloc(1, sizeof *build) : NULL;
    if (!build) {
        gobo_document_destroy(document);
        return NULL;
    }
    build->runtime = runtime;
    build->document = document;
    build->catalog = basis->catalog;
    build->previous = basis->previous;
    build->changed_files = basis->changed_files;
    build->changed_file_count = basis->changed_file_count;
    build->faults = basis->faults;
    build->lenient = basis->lenient;
    build->time = basis->time;
    build->hurried = basis->hurried;
    build->thread = gobo_this_thread();
    build->serial = ++runtime->serial;
    build->host = gobo_node_create(build, NULL, &host_type, "host", "host");
    if (!build->host) {
        gobo_build_destroy(build);
        return NULL;
    }
    build->host->phase = GOBO_PHASE_RECORD;
    return build;
}

void gobo_build_destroy(gobo_build *build)
{
    if (!build)
        return;
    for (uint32_t i = build->nodes.count; i-- > 0;)
        gobo_node_end(build->nodes.items[i]);
    for (uint32_t i = 0; i < build->owned.count; i++)
        build->runtime->release(build->runtime, build->owned.items[i]);
    void *arrays[] = {build->tasks.items,         build->nodes.items,
                      build->resources.items,     build->owns.items,
                      build->passes.items,        build->pipelines.items,
                      build->subscriptions.items, build->required_outputs.items,
                      build->scene_outputs.items, build->required_globals.items,
                      build->globals.items,       build->owned.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    gobo_names_free(&build->by_key);
    gobo_names_free(&build->by_name);
    gobo_names_free(&build->sources);
    gobo_names_free(&build->resource_names);
    gobo_plan_destroy(build->plan);
    gobo_document_destroy(build->document);
    gobo_arena_free(&build->arena);
    free(build);
}

gobo_node *gobo_build_add_task(gobo_build *build, const gobo_type *type, const char *name)
{
    name = gobo_node_copy_text(build->host, name);
    gobo_node *node = build->failed ? NULL : gobo_node_create(build, NULL, type, name, name);
    if (!node || !GOBO_NODE_PUSH(node, build->tasks, node))
        return NULL;
    node->position = build->tasks.count - 1;
    return node;
}

static const gobo_entry *find_stage(gobo_node *node, const gobo_names *stages)
{
    const gobo_document *document = node->build->document;
    const char *name = *node->entry->stage ? node->entry->stage : node->type->vtable.stage;
    const gobo_entry *stage = name ? gobo_names_find(stages, name) : NULL;
    if (stage)
        return stage;
    gobo_error list = {""};
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (!document->entries.items[i].type)
            gobo_error_format(&list, "%s%s%s", list.message, *list.message ? ", " : "",
                              document->entries.items[i].name);
    const char *known = *list.message ? list.message : "none";
    if (name && *name)
        gobo_node_fail_as(node, UNKNOWN_NAME, "the graph has no stage '%s'; it has %s", name,
                          known);
    else
        gobo_node_fail_as(node, MISSING,
                          "its type has no usual stage, so name one; the graph has %s", known);
    return NULL;
}

static void add_entry(gobo_build *build, const gobo_entry *entry, const gobo_names *stages)
{
    const gobo_type *type = gobo_build_type_for(build, entry);
    if (!type)
        return;
    const char *key = gobo_arena_print(&build->arena, "#%u", entry->id);
    gobo_node *node = gobo_node_create(build, NULL, type, entry->name, key);
    if (!node || !GOBO_NODE_PUSH(node, build->tasks, node))
        return;
    node->entry = entry;
    node->disabled = entry->disabled;
    node->stage = entry->stage ? find_stage(node, stages) : NULL;
    if (gobo_names_find(&build->by_name, entry->name))
        gobo_node_fail_as(node, DUPLICATE, "another task has the same name");
    if (!gobo_names_put(&build->by_name, entry->name, node))
        gobo_node_fail_memory(node);
}

gobo_node *gobo_build_task_of(const gobo_build *build, const gobo_entry *entry)
{
    char key[sizeof "#4294967295"];
    snprintf(key, sizeof key, "#%u", entry->id);
    return build ? gobo_names_find(&build->by_key, key) : NULL;
}

/* Where a task runs: at its stage, or where it stands. */
static const gobo_entry *place_of(const gobo_node *node)
{
    return node->stage ? node->stage : node->entry;
}

static int32_t priority_of(const gobo_node *node)
{
    return node->entry->has_priority ? node->entry->priority : node->type->vtable.priority;
}

static int compare_tasks(const void *left, const void *right)
{
    const gobo_node *a = *(gobo_node *const *)left, *b = *(gobo_node *const *)right;
    if (place_of(a) != place_of(b))
        return place_of(a) < place_of(b) ? -1 : 1;
    if (priority_of(a) != priority_of(b))
        return priority_of(a) < priority_of(b) ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

void gobo_build_start(gobo_build *build)
{
    gobo_entry *entries = build->document->entries.items;
    uint32_t count = build->document->entries.count;
    gobo_names stages = {0};
    gobo_build_read_camera_keys(build);
    for (uint32_t i = 0; i < count; i++)
        if (!entries[i].type && !gobo_names_put(&stages, entries[i].name, &entries[i]))
            gobo_node_fail_memory(build->host);
    for (uint32_t i = 0; i < count && !build->failed; i++)
        if (entries[i].type)
            add_entry(build, &entries[i], &stages);
    gobo_names_free(&stages);
    if (build->failed || !build->tasks.count)
        return;
    qsort(build->tasks.items, build->tasks.count, sizeof(gobo_node *), compare_tasks);
    for (uint32_t i = 0; i < build->tasks.count; i++) {
        build->tasks.items[i]->position = i;
        gobo_node_start(build->tasks.items[i]);
    }
}

void gobo_build_declare(gobo_build *build)
{
    for (uint32_t i = 0; i < build->tasks.count; i++)
        gobo_node_declare(build->tasks.items[i]);
}

void gobo_build_name_source(gobo_build *build, const char *name, gobo_res *resource)
{
    if (resource && !gobo_names_put(&build->sources, name, resource))
        gobo_node_fail_memory(build->host);
}

/* Scene colour, depth and what outlives a frame have a meaning even if nothing writes them. */
static bool is_input(const gobo_document *document, const gobo_graph_texture *texture)
{
    const gobo_texture_desc *desc = &texture->desc;
    return !texture->has_clear && desc->keep == GOBO_KEEP_TRANSIENT &&
           gobo_formats[desc->format].family != GOBO_FORMATS_DEPTH &&
           !(document->scene_color && gobo_text_equal(document->scene_color, desc->name));
}

static void add_textures(gobo_build *build)
{
    const gobo_document *document = build->document;
    for (uint32_t i = 0; i < document->textures.count; i++) {
        const gobo_graph_texture *texture = &document->textures.items[i];
        gobo_resource handle = gobo_names_find(&build->sources, texture->desc.name)
                                   ? 0
                                   : gobo_api_add_texture(&build->host->task, &texture->desc);
        if (!handle)
            continue;
        gobo_res *added = build->resources.items[(uint32_t)handle];
        added->is_input = is_input(document, texture);
        gobo_build_name_source(build, texture->desc.name, added);
    }
    const char *const chosen[] = {document->scene_color, document->scene_depth};
    gobo_error error;
    for (int i = 0; i < 2; i++)
        if (chosen[i] && !build->failed && !gobo_build_source(build, chosen[i], &error))
            gobo_node_fail_code(build->host, gobo_error_code(&error), "%s: %s",
                                i ? "scene_depth" : "scene_color", error.message);
}

static void enter_stage(gobo_build *build, const gobo_entry *stage)
{
    const char *input = gobo_settings_find(&stage->inputs, "input");
    gobo_error error;
    gobo_res *color = gobo_build_source(build, input ? input : "scene_color", &error);
    if (!color)
        gobo_node_fail_code(build->host, gobo_error_code(&error), "stage '%s': %s", stage->name,
                            error.message);
    gobo_build_name_source(build, stage->name, color);
}

static void record_in_place(gobo_node *node)
{
    gobo_build *build = node->build;
    gobo_res *color = node->stage ? gobo_names_find(&build->sources, node->stage->name) : NULL;
    (node->type->stands_in ? gobo_stand_in_record : gobo_node_record)(node, color);
    if (!node->stage || build->failed)
        return;
    const gobo_node *before = node->position ? build->tasks.items[node->position - 1] : NULL;
    if (before && before->stage == node->stage)
        node->chain_from = before->is_in_chain ? before : before->chain_from;
    node->is_in_chain = !node->type->stands_in && gobo_node_chain_port(node);
    if (node->is_in_chain)
        gobo_build_name_source(build, node->stage->name,
                               node->ports[gobo_port_index(&node->rows, "output", true, NULL)]);
}

void gobo_build_record(gobo_build *build, void (*after)(gobo_node *task))
{
    const gobo_document *document = build->document;
    add_textures(build);
    uint32_t next = 0;
    for (uint32_t i = 0; i < document->entries.count && !build->failed; i++) {
        const gobo_entry *entry = &document->entries.items[i];
        if (!entry->type)
            enter_stage(build, entry);
        for (; next < build->tasks.count && place_of(build->tasks.items[next]) == entry &&
               !build->failed;
             next++) {
            record_in_place(build->tasks.items[next]);
            if (after && !build->failed)
                after(build->tasks.items[next]);
        }
    }
    if (build->failed)
        return;
    gobo_error error;
    build->output =
        gobo_build_source(build, document->output ? document->output : "default_color", &error);
    if (!build->output)
        gobo_node_fail_code(build->host, gobo_error_code(&error), "the graph's output: %s",
                            error.message);
    else if (build->output->kind != GOBO_TEXTURE)
        gobo_node_fail_as(build->host, WRONG_KIND,
                          "the graph's output must be a texture, but '%s' is a %s",
                          build->output->name, gobo_kind_name(build->output->kind));
}

void gobo_build_record_task(gobo_node *node, gobo_res *source)
{
    gobo_node_declare(node);
    gobo_node_record(node, source);
}
