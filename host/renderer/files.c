/* Loading and saving the graph. Its paths are kept right for the folder that it is saved in. */
#include "renderer/renderer.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "graph/graph_file.h"
#include "graph/missing.h"

#include <gobo/edit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *text_for_folder(const gobo_renderer *renderer, const char *folder, gobo_error *error)
{
    gobo_document *copy = gobo_document_copy(renderer->draft.document);
    bool ok = copy && gobo_document_rebase(copy, renderer->builder.live,
                                           gobo_modules_catalog(renderer->modules), folder);
    for (uint32_t i = 0; ok && i < copy->entries.count; i++)
        ok = gobo_entry_note_plugin(&copy->entries.items[i],
                                    gobo_modules_catalog(renderer->modules));
    char *text = ok || gobo_error_memory(error) ? gobo_graph_file_text(copy, error) : NULL;
    gobo_document_destroy(copy);
    return text;
}

char *gobo_graph_text(const gobo_renderer *renderer, gobo_error *error)
{
    return text_for_folder(renderer, NULL, error);
}

bool gobo_graph_can_save(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_stamp stamp = gobo_stamp_of(path);
    if (stamp.kind != GOBO_STAMP_FILE || !stamp.size)
        return true;
    size_t size = 0;
    char *text = gobo_file_read(path, GOBO_GRAPH_MOST_BYTES, &size, NULL);
    bool known = text && gobo_draft_knows_file(&renderer->draft, text, size);
    free(text);
    return known || gobo_error_as(error, WOULD_OVERWRITE,
                                  "%s holds changes that the running graph lacks", path);
}

static bool is_own_file(const gobo_renderer *renderer, const char *path)
{
    if (!renderer->draft.document->path)
        return false;
    gobo_stamp own = gobo_stamp_of(renderer->draft.document->path), other = gobo_stamp_of(path);
    return memcmp(&own, &other, sizeof own) == 0;
}

bool gobo_graph_save(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    if (is_own_file(renderer, path) && !gobo_graph_can_save(renderer, path, error))
        return false;
    char *folder = gobo_folder_of(path);
    if (!folder)
        return gobo_error_memory(error);
    char *text = text_for_folder(renderer, folder, error);
    bool ok = text && gobo_file_write(path, text, strlen(text), error);
    if (ok)
        gobo_draft_remember_file(renderer->builder.draft, text);
    free(text);
    free(folder);
    return ok;
}

char *gobo_graph_save_beside(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    const char *extension = gobo_extension_of(path);
    size_t capacity = strlen(path) + sizeof "-4294967295";
    char *chosen = malloc(capacity);
    if (!chosen) {
        gobo_error_memory(error);
        return NULL;
    }
    snprintf(chosen, capacity, "%s", path);
    for (unsigned copy = 2; !gobo_graph_can_save(renderer, chosen, NULL); copy++)
        snprintf(chosen, capacity, "%.*s-%u%s", (int)(extension - path), path, copy, extension);
    if (gobo_graph_save(renderer, chosen, error))
        return chosen;
    free(chosen);
    return NULL;
}

bool gobo_graph_set_note(gobo_renderer *renderer, const char *name, const char *text,
                         gobo_error *error)
{
    gobo_document *document = renderer->draft.document;
    if (!gobo_name_check(name, error))
        return false;
    if (text && document->view.count >= GOBO_MOST_PARAMS)
        return gobo_error_as(error, LIMIT, "more than the limit of %d notes", GOBO_MOST_PARAMS);
    gobo_arena arena = {0};
    const char *kept = text && gobo_note_is_path(name)
                           ? gobo_path_rebase(&arena, text, NULL, document->folder)
                           : text;
    const gobo_setting *old = gobo_settings_named(&document->view, name);
    bool ok = (kept || !text) && gobo_settings_put(&document->view, old ? old->name : name, kept);
    gobo_arena_free(&arena);
    return ok || gobo_error_memory(error);
}

char *gobo_graph_note(const gobo_renderer *renderer, const char *name)
{
    const gobo_document *document = renderer->draft.document;
    const char *text = gobo_settings_find(&document->view, name);
    gobo_arena arena = {0};
    if (text && gobo_note_is_path(name))
        text = gobo_path_rebase(&arena, text, document->folder, NULL);
    char *copy = text ? gobo_text_copy(text) : NULL;
    gobo_arena_free(&arena);
    return copy;
}

void gobo_free(void *memory)
{
    free(memory);
}

bool gobo_graph_load(gobo_renderer *renderer, const char *name_or_path, gobo_error *error)
{
    gobo_document *document = gobo_graph_file_read(name_or_path, error);
    return document && gobo_draft_replace(&renderer->draft, document, error);
}

bool gobo_graph_parse(gobo_renderer *renderer, const char *json, gobo_error *error)
{
    gobo_document *document = gobo_graph_file_parse(json, strlen(json), "graph", error);
    return document && gobo_draft_replace(&renderer->draft, document, error);
}
