/* The calls of gobo/testing.h that work on a renderer's graph. */
#include <gobo/testing.h>

#include "base/thread.h"
#include "graph/edit.h"
#include "graph/graph_file.h"
#include "renderer/renderer.h"

#include <string.h>

typedef struct outcome {
    bool done, built;
    gobo_error *error;
} outcome;

static void on_built(void *user, const gobo_error *refusal)
{
    outcome *result = user;
    result->done = true;
    result->built = !refusal || gobo_error_copy(result->error, refusal);
}

bool gobo_renderer_rebuild(gobo_renderer *renderer, gobo_error *error)
{
    outcome result = {.error = error};
    gobo_proposal proposal = {.lenient = true, .done = on_built, .user = &result};
    for (bool proposed = false; !result.done; gobo_renderer_poll(renderer)) {
        proposed = proposed || gobo_builder_propose(&renderer->builder, &proposal);
        gobo_sleep_ms(0.5);
    }
    return result.built;
}

bool gobo_graph_parse_in(gobo_renderer *renderer, const char *json, const char *folder,
                         gobo_error *error)
{
    gobo_document *document = gobo_graph_file_parse(json, strlen(json), "the graph", error);
    if (document && !gobo_text_assign(&document->folder, folder)) {
        gobo_document_destroy(document);
        return gobo_error_memory(error);
    }
    return document && gobo_draft_replace(&renderer->draft, document, error);
}

const char *gobo_graph_find_task(const gobo_renderer *renderer, const char *type)
{
    for (uint32_t i = 0; i < renderer->draft.document->entries.count; i++) {
        const gobo_entry *entry = &renderer->draft.document->entries.items[i];
        if (entry->type && gobo_text_equal(entry->type, type))
            return entry->name;
    }
    return NULL;
}

bool gobo_graph_copy_task(gobo_renderer *renderer, const char *task, const char *name,
                          gobo_error *error)
{
    gobo_editor editor = {renderer->draft.document, .error = error};
    const gobo_entry *first = gobo_edit_find(&editor, task, false);
    if (!first || !gobo_edit_check_new_name(&editor, name) ||
        !gobo_draft_change(&renderer->draft, error))
        return false;
    gobo_entry twin = *first;
    twin.id = 0;
    twin.name = (char *)name;
    uint32_t place = (uint32_t)(first - renderer->draft.document->entries.items) + 1;
    return gobo_document_insert(editor.document, place, &twin) || gobo_error_memory(error);
}
