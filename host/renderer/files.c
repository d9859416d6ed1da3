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

static bool rebase(char **path, const char *from, const char *to)
{
    gobo_arena arena = {0};
    const char *rebased = gobo_path_rebase(&arena, *path, from, to);
    bool ok = rebased && gobo_text_assign(path, rebased);
    gobo_arena_free(&arena);
    return ok;
}

/* Nothing says which parameters of a missing type are paths, so those that name a file count. */
static bool is_path(const gobo_renderer *renderer, const gobo_entry *entry, const char *param,
                    const char *text)
{
    const gobo_catalog *catalog = gobo_modules_catalog(renderer->modules);
    if (gobo_catalog_find(catalog, entry->type, NULL))
        return gobo_param_is_path(renderer->builder.live, catalog, entry, param);
    gobo_arena arena = {0};
    const char *path = gobo_document_resolve(renderer->draft.document, text, &arena);
    bool is_file = path && gobo_stamp_of(path).kind == GOBO_STAMP_FILE;
    gobo_arena_free(&arena);
    return is_file;
}

static char *text_for_folder(const gobo_renderer *renderer, const char *folder, gobo_error *error)
{
    const gobo_catalog *catalog = gobo_modules_catalog(renderer->modules);
    gobo_document *copy = gobo_document_copy(renderer->draft.document);
    bool ok = copy != NULL;
    for (uint32_t i = 0; ok && i < copy->textures.count; i++)
        ok = !copy->textures.items[i].file ||
             rebase(&copy->textures.items[i].file, copy->folder, folder);
    for (uint32_t i = 0; ok && i < copy->entries.count; i++) {
        gobo_entry *entry = &copy->entries.items[i];
        ok = gobo_entry_note_plugin(entry, catalog);
        for (uint32_t j = 0; ok && j < entry->params.count; j++) {
            gobo_setting *param = &entry->params.items[j];
            ok = !is_path(renderer, entry, param->name, param->text) ||
                 rebase(&param->text, copy->folder, folder);
        }
        for (uint32_t j = 0; ok && j < entry->keys.count; j++) {
            gobo_setting *key = &entry->keys.items[j];
            gobo_key_name name = gobo_key_name_of(key);
            ok = !is_path(renderer, entry, name.param, key->text) ||
                 rebase(&key->text, copy->folder, folder);
        }
    }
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
