/* Answers a host that is about to swap: see platform/probe_protocol.h. */
#include "apps/probe/trial.h"
#include "graph/graph_file.h"

#include <gobo/edit.h>

#include <stdlib.h>
#include <string.h>

typedef struct request {
    const char *bytes, *end;
} request;

/* The value of the first such field after the value `after`, or if that is NULL, of all. */
static const char *field(const request *asked, char letter, const char *after)
{
    const char *at = after ? after + strlen(after) + 1 : asked->bytes;
    for (; at < asked->end; at += strlen(at) + 1)
        if (*at == letter)
            return at + 1;
    return NULL;
}

static const gobo_catalog *load_libraries(gobo_trial *trial, const request *asked, gobo_error *why)
{
    gobo_modules *modules = trial->renderer->modules;
    const gobo_catalog *catalog = gobo_modules_catalog(modules);
    for (const char *rank = NULL; catalog && (rank = field(asked, GOBO_ASK_RANK, rank));) {
        const char *path = field(asked, GOBO_ASK_PATH, rank);
        const char *copy = field(asked, GOBO_ASK_COPY, rank);
        const gobo_module *loaded = gobo_catalog_module(catalog, path);
        if (loaded && strcmp(loaded->file.copy, copy) == 0)
            continue;
        gobo_lock_take(modules->lock);
        gobo_module_file file = {.path = gobo_arena_print(&modules->arena, "%s", path),
                                 .copy = gobo_arena_print(&modules->arena, "%s", copy),
                                 .rank = (uint32_t)strtoul(rank, NULL, 10)};
        gobo_lock_give(modules->lock);
        (void)gobo_error_memory(why);
        catalog = file.path && file.copy ? gobo_trial_load(trial, catalog, &file, why) : NULL;
    }
    return catalog;
}

static bool is_linked_in(const request *asked, const char *type)
{
    for (const char *id = NULL; type && (id = field(asked, GOBO_ASK_LINKED, id));)
        if (gobo_text_equal(id, type))
            return true;
    return false;
}

/* Takes out the tasks whose code only the host has. An edit does that, since it mends the wires. */
static gobo_document *without_linked_tasks(gobo_renderer *renderer, const request *asked,
                                           gobo_document *document, gobo_error *why)
{
    gobo_document *running = gobo_document_copy(renderer->document), *result = NULL;
    if (!running) {
        gobo_document_destroy(document);
        (void)gobo_error_memory(why);
        return NULL;
    }
    bool ok = gobo_renderer_set_document(renderer, document, why);
    for (uint32_t i = ok ? renderer->document->entries.count : 0; ok && i-- > 0;) {
        const gobo_entry *entry = &renderer->document->entries.items[i];
        if (is_linked_in(asked, entry->type))
            ok = gobo_graph_remove_task(renderer, entry->name, why);
    }
    if (ok && !(result = gobo_document_copy(renderer->document)))
        (void)gobo_error_memory(why);
    gobo_renderer_set_document(renderer, running, NULL);
    return result;
}

static gobo_document *read_graph(gobo_renderer *renderer, const request *asked, gobo_error *why)
{
    const char *text = field(asked, GOBO_ASK_GRAPH, NULL);
    gobo_document *document = gobo_graph_file_parse(text, strlen(text), "the graph", why);
    if (document && !gobo_text_assign(&document->folder, field(asked, GOBO_ASK_FOLDER, NULL))) {
        gobo_document_destroy(document);
        (void)gobo_error_memory(why);
        return NULL;
    }
    return document && field(asked, GOBO_ASK_LINKED, NULL)
               ? without_linked_tasks(renderer, asked, document, why)
               : document;
}

static bool has_input(const gobo_renderer *renderer, const char *name)
{
    for (uint32_t i = 0; i < renderer->setup.import_count; i++)
        if (gobo_text_equal(renderer->setup.imports[i].name, name))
            return true;
    return false;
}

static bool match_surroundings(gobo_trial *trial, const request *asked, gobo_error *why)
{
    gobo_renderer *renderer = trial->renderer;
    for (const char *name = NULL; (name = field(asked, GOBO_ASK_INPUT, name));)
        if (!has_input(renderer, name) && !gobo_trial_import(trial, name, why))
            return false;
    const char *path = field(asked, GOBO_ASK_SCENE, NULL);
    const char *present = gobo_scene_file(gobo_renderer_scene(renderer), 0);
    if (path && !(present && strcmp(path, present) == 0)) {
        gobo_scene *scene = gobo_scene_load(path, NULL, why);
        if (!scene)
            return false;
        gobo_renderer_set_scene(renderer, scene);
        gobo_scene_release(scene);
    }
    /* A switch starts from what is running. */
    gobo_trial_stage(trial, "while the graph was being built");
    return gobo_renderer_build(renderer, why);
}

static bool render_frames(gobo_trial *trial, gobo_error *why)
{
    gobo_trial_stage(trial, "in its first frames");
    for (int32_t number = 0; number < GOBO_TRIAL_FRAMES; number++) {
        gobo_frame_desc frame = {.size = sizeof frame, .number = number, .time = number / 60.0};
        if (!gobo_renderer_render(trial->renderer, &frame, why))
            return false;
    }
    return gobo_renderer_finish(trial->renderer, why);
}

static bool is_new(const gobo_type *type, const gobo_catalog *before)
{
    return gobo_catalog_find(before, type->vtable.id, NULL) != type;
}

/* A version that crashes in `save` or `destroy` could never be swapped out again, so its instances
 * are replaced once here. */
static bool try_leaving(gobo_trial *trial, const gobo_catalog *before, gobo_error *why)
{
    gobo_renderer *renderer = trial->renderer;
    const gobo_build *live = renderer->live;
    bool any = false;
    for (uint32_t i = 0; before->count && i < live->nodes.count; i++) {
        const gobo_node *node = live->nodes.items[i];
        if (!node->top->entry || !is_new(node->type, before))
            continue;
        if (!any && !gobo_renderer_begin_edit(renderer, why))
            return false;
        any = true;
        renderer->document->entries.items[node->top->entry - live->document->entries.items]
            .revision++;
    }
    gobo_trial_stage(trial, "while being replaced");
    return !any || (gobo_renderer_build(renderer, why) && gobo_renderer_finish(renderer, why));
}

static gobo_answer respond(gobo_trial *trial, const request *asked, gobo_error *why)
{
    bool validate = field(asked, GOBO_ASK_VALIDATE, NULL) != NULL;
    gobo_renderer_desc desc = {.device = field(asked, GOBO_ASK_DEVICE, NULL),
                               .flags = GOBO_RENDERER_OWN_PLUGINS | GOBO_RENDERER_BACKGROUND |
                                        (validate ? GOBO_RENDERER_VALIDATE : 0)};
    if (!trial->renderer && !gobo_trial_open(trial, desc, why)) {
        gobo_error_prepend(why, "the probe has no renderer: ");
        return GOBO_ANSWER_FAILED;
    }
    const gobo_catalog *before = gobo_modules_catalog(trial->renderer->modules);
    const gobo_catalog *catalog = load_libraries(trial, asked, why);
    if (!catalog)
        return GOBO_ANSWER_UNLOADED;
    gobo_document *document =
        match_surroundings(trial, asked, why) ? read_graph(trial->renderer, asked, why) : NULL;
    if (!document || !gobo_trial_switch(trial, catalog, document, why))
        return GOBO_ANSWER_UNBUILT;
    return render_frames(trial, why) && try_leaving(trial, before, why) ? GOBO_ANSWER_PASSED
                                                                        : GOBO_ANSWER_FAILED;
}

void gobo_trial_vet(gobo_trial *trial)
{
    const char *path;
    size_t size;
    while (gobo_process_receive(trial->parent, -1, &path, &size) == GOBO_RECEIVED) {
        gobo_arena arena = {0};
        gobo_error why;
        gobo_trial_stage(trial, "while being loaded");
        trial->loading = true;
        gobo_plugin_entry_fn entry = gobo_library_load(path, path + strlen(path) + 1, &why);
        if (entry)
            gobo_module_describe(entry(GOBO_ABI), &(gobo_module_file){.path = path}, &arena, &why);
        trial->loading = false;
        gobo_arena_free(&arena);
        gobo_trial_answer(trial, GOBO_ANSWER_PASSED, "");
    }
}

void gobo_trial_serve(gobo_trial *trial)
{
    const char *bytes;
    size_t size;
    while (gobo_process_receive(trial->parent, -1, &bytes, &size) == GOBO_RECEIVED) {
        gobo_error why = {""};
        gobo_answer answer = respond(trial, &(request){bytes, bytes + size}, &why);
        gobo_trial_answer(trial, answer, answer == GOBO_ANSWER_PASSED ? "" : why.message);
    }
}
