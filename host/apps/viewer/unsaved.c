/* Edits that have not been saved are also in a journal in the user's state folder. One that no
 * process holds was left by a viewer that was killed, and the next viewer of that work offers it.
 */
#include "viewer/viewer.h"

#include "command/messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_JOURNALS = 10000
};

static const char *folder_of(const char *name, gobo_arena *arena)
{
    const char *state = gobo_state_folder(arena);
    return state ? gobo_arena_print(arena, "%s/unsaved/%s", state, name) : NULL;
}

static const char *add_word(const char *text, const char *word, gobo_arena *arena)
{
    if (word && gobo_stamp_of(word).kind != GOBO_STAMP_MISSING)
        word = gobo_path_absolute(arena, word);
    return text ? gobo_arena_print(arena, "%s%s\n", text, word ? word : "") : NULL;
}

/* The same for two command lines that open the same things, from any folder. */
static const char *describe_work(const gobo_options *options, gobo_arena *arena)
{
    const char *text = add_word(add_word("", options->subject, arena), options->graph, arena);
    for (uint32_t i = 0; i < options->add.count; i++)
        text = add_word(text, options->add.items[i], arena);
    for (uint32_t i = 0; i < options->inputs.count; i++)
        text = add_word(text, gobo_input_path(options->inputs.items[i]), arena);
    return text;
}

static const char *graph_file_of(const gobo_viewer *viewer, gobo_arena *arena)
{
    return viewer->graph_path ? gobo_path_absolute(arena, viewer->graph_path) : NULL;
}

static void note_for_recovery(const gobo_viewer *viewer, const char *name, const char *text)
{
    gobo_journal *journal = gobo_recovery_journal(viewer->options.recovery);
    if (journal)
        gobo_journal_put_text(journal, name, text);
}

/* ---- This sitting's ---- */

static bool open_own(gobo_viewer *viewer, gobo_arena *arena, gobo_error *error)
{
    for (unsigned number = 1; number <= MOST_JOURNALS; number++) {
        char name[16];
        snprintf(name, sizeof name, "%u", number);
        const char *folder = folder_of(name, arena);
        if (!folder)
            return gobo_error_as(error, MISSING, "neither XDG_STATE_HOME nor HOME is set");
        if (gobo_stamp_of(folder).kind != GOBO_STAMP_MISSING)
            continue;
        viewer->unsaved = gobo_journal_open(folder, error);
        note_for_recovery(viewer, "unsaved", viewer->unsaved ? folder : NULL);
        return viewer->unsaved != NULL;
    }
    return gobo_error_as(error, LIMIT, "%s is full", folder_of("", arena));
}

void gobo_viewer_keep_unsaved(gobo_viewer *viewer)
{
    if (!viewer->modified) {
        gobo_journal_close(viewer->unsaved, true);
        viewer->unsaved = NULL;
        note_for_recovery(viewer, "unsaved", NULL);
        return;
    }
    gobo_arena arena = {0};
    gobo_error error;
    bool ok = viewer->unsaved || open_own(viewer, &arena, &error);
    if (ok) {
        gobo_journal_put_text(viewer->unsaved, "work", describe_work(viewer->command_line, &arena));
        gobo_journal_put_text(viewer->unsaved, "graph file", graph_file_of(viewer, &arena));
        ok = gobo_graph_keep(viewer->session.renderer, viewer->unsaved, &error) &&
             gobo_journal_commit(viewer->unsaved, &error);
    }
    if (!ok && !viewer->unsaved_is_behind)
        gobo_viewer_say(viewer, GOBO_LOG_WARNING,
                        "edits that are not saved cannot be kept for the next start: %s",
                        error.message);
    viewer->unsaved_is_behind = !ok;
    gobo_arena_free(&arena);
}

/* ---- An earlier sitting's ---- */

static bool holds(const gobo_journal *journal, const char *name, const char *text)
{
    const char *kept = gobo_journal_get(journal, name, NULL);
    return kept && text && strcmp(kept, text) == 0;
}

/* Of several, the latest is offered, and the others wait for later starts. */
static void find_offer(gobo_viewer *viewer, gobo_arena *arena)
{
    const char *all = folder_of("", arena), *work = describe_work(viewer->command_line, arena);
    gobo_paths names = {0};
    if (all)
        gobo_folder_list(all, arena, &names, NULL);
    int64_t latest = INT64_MIN;
    for (uint32_t i = 0; i < names.count; i++) {
        const char *folder = folder_of(names.items[i], arena);
        int64_t date = folder ? gobo_stamp_of(folder).written_ns : INT64_MIN;
        gobo_journal *journal = date > latest ? gobo_journal_open(folder, NULL) : NULL;
        if (gobo_graph_is_kept(journal) &&
            (holds(journal, "work", work) ||
             holds(journal, "graph file", graph_file_of(viewer, arena)))) {
            gobo_journal *older = viewer->offered;
            viewer->offered = journal;
            journal = older;
            latest = date;
        }
        gobo_journal_close(journal, false);
    }
    free(names.items);
}

void gobo_viewer_find_unsaved(gobo_viewer *viewer)
{
    const gobo_journal *kept = gobo_recovery_journal(viewer->options.recovery);
    const char *own = kept ? gobo_journal_get(kept, "unsaved", NULL) : NULL;
    viewer->unsaved = own ? gobo_journal_open(own, NULL) : NULL;
    gobo_arena arena = {0};
    if (!kept || !gobo_journal_get(kept, "has offered", NULL))
        find_offer(viewer, &arena);
    gobo_arena_free(&arena);
    if (viewer->offered)
        gobo_print_log(NULL, GOBO_LOG_INFO, "an earlier viewer has left edits that were not saved");
    else
        note_for_recovery(viewer, "has offered", "yes");
}

void gobo_viewer_answer_offer(gobo_viewer *viewer, uint32_t answer)
{
    gobo_error error;
    gobo_journal *offered = viewer->offered;
    viewer->offered = NULL;
    bool restored =
        answer == 0 &&
        gobo_viewer_check(viewer, gobo_graph_recall(viewer->session.renderer, offered, &error),
                          &error);
    note_for_recovery(viewer, "has offered", "yes");
    if (restored) {
        const char *file = gobo_journal_get(offered, "graph file", NULL);
        if (!viewer->options.save)
            viewer->graph_path = file ? gobo_arena_print(&viewer->arena, "%s", file) : NULL;
        gobo_viewer_say(viewer, GOBO_LOG_INFO, "Restored the edits that were not saved");
        gobo_viewer_note_graph(viewer, false);
    }
    gobo_journal_close(offered, answer == 1 || (restored && !viewer->unsaved_is_behind));
}
