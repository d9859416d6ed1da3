/* Whether a wire would be accepted. Only a task's own code knows all that it can take, so each wire
 * is tried in a build that stops before it takes any memory or compiles any pipeline. */
#include "renderer/inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

#define MOST_MS 15.0 /* between two frames, beyond the first trial */

void gobo_trials_clear(gobo_trials *trials)
{
    gobo_names_free(&trials->by_key);
    gobo_arena_free(&trials->arena);
    free(trials->waiting.items);
    *trials = (gobo_trials){0};
}

static gobo_trial *add(gobo_trials *trials, const char *key, const char *reader, const char *port,
                       const char *source)
{
    gobo_arena *arena = &trials->arena;
    gobo_trial *trial = GOBO_NEW(arena, gobo_trial, 1);
    if (!trial)
        return NULL;
    *trial =
        (gobo_trial){gobo_arena_print(arena, "%s", reader), gobo_arena_print(arena, "%s", port),
                     gobo_arena_print(arena, "%s", source)};
    key = gobo_arena_print(arena, "%s", key);
    return key && trial->reader && trial->port && trial->source &&
                   gobo_names_put(&trials->by_key, key, trial)
               ? trial
               : NULL;
}

uint32_t gobo_inspect_try_wire(gobo_task *task, const char *reader, const char *port,
                               const char *source, const char **why)
{
    gobo_renderer *renderer = gobo_inspect_caller(task, "try_wire");
    if (!renderer || !*renderer->draft.setup.overlay)
        return GOBO_WIRE_UNKNOWN;
    gobo_trials *trials = &renderer->inspect->trials;
    uint32_t build = gobo_node_of(task)->build->serial;
    if (trials->build != build)
        gobo_trials_clear(trials);
    trials->build = build;
    reader = reader ? reader : "", port = port ? port : "", source = source ? source : "";
    gobo_error key;
    gobo_error_format(&key, "%s\n%s\n%s", reader, port, source);
    gobo_trial *trial = gobo_names_find(&trials->by_key, key.message);
    if (!trial && !(trial = add(trials, key.message, reader, port, source)))
        return GOBO_WIRE_UNKNOWN;
    if (trial->answer == GOBO_WIRE_UNKNOWN && !trial->is_waiting)
        trial->is_waiting = GOBO_PUSH(trials->waiting, trial);
    if (why)
        *why = trial->why ? trial->why : "";
    return trial->answer;
}

/* False if it cannot be tried now. */
static bool run(gobo_renderer *renderer, gobo_trial *trial)
{
    if (renderer->builder.job)
        return false;
    gobo_error error;
    gobo_editor editor = gobo_renderer_editor(renderer, &error);
    const char *source = *trial->source ? trial->source : NULL;
    bool ok =
        ((editor.document = gobo_document_copy(editor.document)) || gobo_error_memory(&error)) &&
        (*trial->reader
             ? gobo_edit_link(&editor, trial->reader, trial->port, source)
             : gobo_text_assign(&editor.document->output, source) || gobo_error_memory(&error)) &&
        gobo_builder_try(&renderer->builder, editor.document, &error);
    gobo_document_destroy(editor.document);
    trial->answer = ok ? GOBO_WIRE_FITS : GOBO_WIRE_REFUSED;
    trial->why =
        ok ? NULL : gobo_arena_print(&renderer->inspect->trials.arena, "%s", error.message);
    return true;
}

bool gobo_trials_run(gobo_renderer *renderer)
{
    gobo_trials *trials = &renderer->inspect->trials;
    const gobo_build *live = renderer->builder.live;
    bool goes_on = live && live->serial == trials->build && !renderer->draft.dirty;
    double end_ms = gobo_clock_ms() + MOST_MS;
    for (uint32_t i = 0; i < trials->waiting.count; i++) {
        trials->waiting.items[i]->is_waiting = false;
        goes_on = goes_on && run(renderer, trials->waiting.items[i]) && gobo_clock_ms() < end_ms;
    }
    bool were_asked = trials->waiting.count > 0;
    trials->waiting.count = 0;
    return were_asked;
}
