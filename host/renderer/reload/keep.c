/* What a renderer keeps in journals, for the process or the sitting that follows. */
#include "graph/graph_file.h"
#include "plugin/recovery.h"
#include "renderer/inspect/inspect.h"
#include "renderer/reload/reload.h"

#include <stdlib.h>
#include <string.h>

#define GRAPH "gobo.graph"
#define WORKING_FOLDER "gobo.folder"
#define KNOWN_FILES "gobo.known files"

/* ---- A document is kept as its path, its folder, its file's text and its own text, with a zero
 * after each ---- */

enum {
    PATH,
    FOLDER,
    FILE_TEXT,
    TEXT,
    PARTS
};

static char *pack(const gobo_document *document, gobo_error *error)
{
    char *text = gobo_graph_file_text(document, error);
    const char *parts[PARTS] = {document->path, document->folder, document->text, text};
    size_t size = 0;
    for (int i = 0; i < PARTS; i++)
        size += strlen(parts[i] = parts[i] ? parts[i] : "") + 1;
    char *packed = text ? malloc(size) : NULL, *end = packed;
    for (int i = 0; packed && i < PARTS; i++) {
        size = strlen(parts[i]) + 1;
        end = (char *)memcpy(end, parts[i], size) + size;
    }
    if (text && !packed)
        gobo_error_memory(error);
    free(text);
    return packed;
}

static bool put_packed(gobo_journal *journal, const char *name, const char *packed)
{
    size_t size = 0;
    for (int i = 0; packed && i < PARTS; i++)
        size += strlen(packed + size) + 1;
    return gobo_journal_put(journal, name, packed, size);
}

/* `from` is the working folder that it was kept in, or NULL if that is the present one. */
static bool place(gobo_document *document, const char *const *parts, const char *from)
{
    gobo_arena arena = {0};
    const char *path = gobo_path_rebase(&arena, parts[PATH], from, NULL);
    const char *folder = *parts[FOLDER] ? gobo_path_rebase(&arena, parts[FOLDER], from, NULL)
                         : from         ? from
                                        : "";
    bool has_file = *parts[PATH] && *parts[FILE_TEXT];
    bool ok = path && folder && gobo_text_assign(&document->path, has_file ? path : NULL) &&
              gobo_text_assign(&document->text, has_file ? parts[FILE_TEXT] : NULL) &&
              gobo_text_assign(&document->folder, *folder ? folder : NULL);
    gobo_arena_free(&arena);
    return ok;
}

static gobo_document *unpack(const gobo_journal *journal, const char *name, const char *from,
                             gobo_error *error)
{
    size_t size, at = 0;
    const char *packed = gobo_journal_get(journal, name, &size), *parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = at < size ? packed + at : "";
        at += strlen(parts[i]) + 1;
    }
    gobo_document *document =
        gobo_graph_file_parse(parts[TEXT], strlen(parts[TEXT]), "the kept graph", error);
    if (document && !place(document, parts, from)) {
        gobo_document_destroy(document);
        gobo_error_memory(error);
        return NULL;
    }
    /* Its settings have run, so one that another version of a plugin lacks is no error. */
    for (uint32_t i = 0; document && i < document->entries.count; i++)
        for (uint32_t j = 0; j < gobo_entry_setting_count(&document->entries.items[i]); j++)
            gobo_entry_setting(&document->entries.items[i], j)->accepted = true;
    return document;
}

/* ---- The graph and its history ---- */

typedef struct step_name {
    char text[32];
} step_name;

static step_name name_step(bool redo, uint32_t index)
{
    step_name name;
    snprintf(name.text, sizeof name.text, "gobo.%s %u", redo ? "redo" : "undo", index);
    return name;
}

static bool keep_steps(const gobo_inspect *inspect, bool redo, gobo_journal *journal,
                       gobo_error *error)
{
    const gobo_steps *steps = !inspect ? NULL : redo ? &inspect->redo : &inspect->undo;
    uint32_t index = 0;
    for (; steps && index < steps->count; index++) {
        gobo_document *step = steps->documents[index];
        if (!step->packed && !(step->packed = pack(step, error)))
            return false;
        put_packed(journal, name_step(redo, index).text, step->packed);
    }
    while (put_packed(journal, name_step(redo, index).text, NULL))
        index++;
    return true;
}

static bool keep_graph(const gobo_renderer *renderer, gobo_journal *journal, bool *changed,
                       gobo_error *error)
{
    const gobo_draft *draft = &renderer->draft;
    gobo_arena arena = {0};
    char *packed = pack(draft->document, error);
    if (packed) {
        *changed = put_packed(journal, GRAPH, packed);
        gobo_journal_put_text(journal, WORKING_FOLDER, gobo_path_absolute(&arena, "."));
        gobo_journal_put(journal, KNOWN_FILES, draft->known_files.items,
                         draft->known_files.count * sizeof(uint64_t));
    }
    bool ok = packed && keep_steps(renderer->inspect, false, journal, error) &&
              keep_steps(renderer->inspect, true, journal, error);
    free(packed);
    gobo_arena_free(&arena);
    return ok;
}

bool gobo_graph_keep(const gobo_renderer *renderer, gobo_journal *journal, gobo_error *error)
{
    return keep_graph(renderer, journal, &(bool){false}, error);
}

bool gobo_graph_is_kept(const gobo_journal *journal)
{
    return journal && gobo_journal_get(journal, GRAPH, NULL);
}

static bool recall_steps(gobo_steps *steps, bool redo, const gobo_journal *journal,
                         const char *from, gobo_error *error)
{
    for (; steps->count < GOBO_MOST_UNDO_STEPS; steps->count++) {
        step_name name = name_step(redo, steps->count);
        if (!gobo_journal_get(journal, name.text, NULL))
            break;
        if (!(steps->documents[steps->count] = unpack(journal, name.text, from, error)))
            return false;
    }
    return true;
}

static void exchange(gobo_steps *a, gobo_steps *b)
{
    gobo_steps first = *a;
    *a = *b;
    *b = first;
}

static void recall_files(gobo_renderer *renderer, const gobo_journal *journal)
{
    size_t size;
    const uint64_t *known = gobo_journal_get(journal, KNOWN_FILES, &size);
    for (size_t i = 0; i < size / sizeof *known; i++)
        (void)GOBO_PUSH(renderer->draft.known_files, known[i]); /* forgetting only protects it */
    if (renderer->watcher.user)
        ((gobo_reload *)renderer->watcher.user)->graph_is_recalled = true;
}

bool gobo_graph_recall(gobo_renderer *renderer, const gobo_journal *journal, gobo_error *error)
{
    gobo_arena arena = {0};
    const char *from = gobo_journal_get(journal, WORKING_FOLDER, NULL);
    const char *here = gobo_path_absolute(&arena, ".");
    from = from && here && strcmp(from, here) == 0 ? NULL : from;
    if (renderer->modules->recovery && !renderer->builder.live)
        renderer->engine.runtime.passes_missing = renderer->engine.runtime.is_resuming = true;
    gobo_inspect *inspect = gobo_inspect_of(renderer, error);
    gobo_steps undo = {0}, redo = {0};
    gobo_document *document = NULL;
    bool ok = inspect && recall_steps(&undo, false, journal, from, error) &&
              recall_steps(&redo, true, journal, from, error) &&
              (document = unpack(journal, GRAPH, from, error)) &&
              gobo_draft_replace(&renderer->draft, document, error) &&
              (!renderer->builder.live || gobo_renderer_build(renderer, error));
    if (ok) {
        exchange(&inspect->undo, &undo);
        exchange(&inspect->redo, &redo);
        recall_files(renderer, journal);
    }
    gobo_steps_clear(&undo);
    gobo_steps_clear(&redo);
    gobo_arena_free(&arena);
    return ok;
}

/* ---- Checkpoints ---- */

static void halt(const gobo_build *build, const char *task)
{
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        gobo_node *top = build->nodes.items[i]->top;
        if (top->entry && top->instance && strcmp(build->nodes.items[i]->task.name, task) == 0)
            top->disabled = top->instance->halted = true;
    }
}

static void halt_tasks(const gobo_build *build, const gobo_recovery *recovery)
{
    size_t size;
    const char *names = gobo_journal_get(recovery->journal, GOBO_KEPT_HALTED, &size);
    for (size_t at = 0; at < size; at += strlen(names + at) + 1)
        halt(build, names + at);
    if (recovery->halts_task)
        halt(build, recovery->failure.task);
}

/* Returns whether they have changed. */
static bool keep_halted(const gobo_build *build, gobo_journal *journal)
{
    GOBO_ARRAY(char) names = {0};
    for (uint32_t i = 0; i < build->tasks.count; i++) {
        const gobo_node *node = build->tasks.items[i];
        size_t size = strlen(node->task.name) + 1;
        if (node->instance && node->instance->halted && GOBO_RESERVE(names, names.count + size)) {
            memcpy(names.items + names.count, node->task.name, size);
            names.count += (uint32_t)size;
        }
    }
    bool changed = gobo_journal_put(journal, GOBO_KEPT_HALTED, names.items, names.count);
    free(names.items);
    return changed;
}

/* The suspect is the task, of those that run, whose library is the newest and not the install's. */
static void keep_suspect(const gobo_build *build, gobo_recovery *recovery)
{
    gobo_failure suspect = {GOBO_FAILURE_CRASH};
    const gobo_node *chosen = NULL;
    const gobo_code *newest = NULL;
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        const gobo_node *node = build->nodes.items[i];
        const gobo_code *code = gobo_code_of(build->runtime->calls, node->type->library);
        if (code && !code->is_bundled && !node->top->disabled &&
            (!newest || code->number > newest->number)) {
            chosen = node;
            newest = code;
        }
    }
    if (chosen) {
        gobo_blame_code(&suspect.called, newest);
        GOBO_APPEND(suspect.task, chosen->task.name);
    }
    gobo_failure before = {0};
    gobo_journal_read(recovery->journal, GOBO_KEPT_SUSPECT, &before, sizeof before);
    if (chosen && recovery->has_run && newest == build->runtime->calls->newest_code &&
        before.called.hash != newest->hash)
        recovery->tally.swapped_ms = gobo_clock_ms();
    gobo_journal_put(recovery->journal, GOBO_KEPT_SUSPECT, &suspect, chosen ? sizeof suspect : 0);
}

void gobo_renderer_checkpoint(gobo_renderer *renderer)
{
    gobo_recovery *recovery = renderer->modules->recovery;
    const gobo_build *live = renderer->builder.live;
    if (!recovery)
        return;
    if (!live) {
        if (gobo_graph_keep(renderer, recovery->journal, NULL))
            gobo_journal_commit(recovery->journal, NULL);
        return;
    }
    if (!recovery->has_run)
        halt_tasks(live, recovery);
    gobo_tally *tally = &recovery->tally;
    gobo_error error;
    bool changed = false, kept = keep_graph(renderer, recovery->journal, &changed, &error);
    changed |= keep_halted(live, recovery->journal);
    if (recovery->has_run && (changed || tally->swaps_accepted != renderer->swaps.accepted)) {
        tally->streak = 0;
        *recovery->news.message = 0;
    }
    keep_suspect(live, recovery);
    tally->swaps_accepted = renderer->swaps.accepted;
    tally->swaps_refused = renderer->swaps.refused;
    gobo_journal_put(recovery->journal, GOBO_KEPT_TALLY, tally, sizeof *tally);
    kept = kept && gobo_journal_commit(recovery->journal, &error);
    if (!kept && !recovery->is_behind)
        gobo_logger_say(&renderer->logger, GOBO_LOG_WARNING,
                        "a crash would now lose the latest edits: %s", error.message);
    recovery->is_behind = !kept;
    recovery->has_run = true;
}
