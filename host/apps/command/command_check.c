/* gobo check: the conformance suite on a plugin, or a trial of each plugin and effect below a
 * folder. */
#include "command/commands.h"
#include "command/messages.h"
#include "command/progress.h"
#include "command/survey.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The second frame reads what the first has kept. */
    EFFECT_FRAMES = 2,
};

#define FRAME_SECONDS (1.0 / 30)

static void count(void *user, const char *title, uint32_t verdict, const gobo_error *why)
{
    gobo_tally *sum = user;
    if (!sum->counts[verdict]++ && verdict == GOBO_CHECK_FAILED) {
        sum->first_failure = *why;
        gobo_error_prefix(&sum->first_failure, "%s: ", title);
    }
}

static void print_verdict(void *sum, const char *title, uint32_t verdict, const gobo_error *why)
{
    static const char *const words[] = {
        [GOBO_CHECK_PASSED] = "PASS", [GOBO_CHECK_FAILED] = "FAIL", [GOBO_CHECK_SKIPPED] = "SKIP"};
    count(sum, title, verdict, why);
    const char *unspoken = ((const gobo_tally *)sum)->unspoken;
    if (unspoken && strlen(title) < strlen(unspoken))
        title = "the folder";
    gobo_error line;
    gobo_error_format(&line, "%s%s%s", title, *why->message ? ": " : "", why->message);
    for (char *at; unspoken && (at = strstr(line.message, unspoken));)
        memmove(at, at + strlen(unspoken), strlen(at + strlen(unspoken)) + 1);
    for (char *c = line.message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    gobo_print_status("%s", "");
    printf("%s  %s\n", words[verdict], line.message);
    fflush(stdout);
}

static gobo_check_desc plugin_check(const gobo_options *options, const char *path, gobo_tally *sum)
{
    return (gobo_check_desc){.size = sizeof(gobo_check_desc),
                             .path = path,
                             .device = options->device,
                             .graph = options->graph,
                             .only = options->only,
                             .plugin_folders = options->plugins.items,
                             .report = print_verdict,
                             .user = sum};
}

bool gobo_name_is_library(const char *path)
{
    return gobo_text_equal(gobo_extension_of(path), GOBO_LIBRARY_SUFFIX);
}

static int check_one_plugin(const gobo_options *options)
{
    gobo_tally sum = {0};
    gobo_error error;
    gobo_check_desc desc = plugin_check(options, options->subject, &sum);
    gobo_progress_say("checking %s", gobo_file_name_of(options->subject));
    bool ran = gobo_check_plugin(&desc, &error);
    gobo_progress_rest();
    if (!ran) {
        gobo_report_failure(&error);
        return gobo_error_code(&error) == GOBO_ERROR_UNKNOWN_NAME ? GOBO_EXIT_USAGE
                                                                  : GOBO_EXIT_FAILURE;
    }
    printf("%u passed, %u failed, %u skipped\n", sum.counts[GOBO_CHECK_PASSED],
           sum.counts[GOBO_CHECK_FAILED], sum.counts[GOBO_CHECK_SKIPPED]);
    int status = gobo_finish_output();
    gobo_error_prefix(&sum.first_failure, "%s: ", options->subject);
    return sum.counts[GOBO_CHECK_FAILED] ? gobo_report_failure(&sum.first_failure) : status;
}

/* ---- Everything below a folder ---- */

static bool find(gobo_survey *state, const char *path, uint32_t depth, gobo_error *error);

static bool find_below(gobo_survey *state, const char *folder, uint32_t depth, gobo_error *error)
{
    if (depth == GOBO_DEEPEST_FOLDER)
        return gobo_error_as(error, LIMIT, "%s lies more than %d folders deep", folder,
                             GOBO_DEEPEST_FOLDER);
    const char *prefix =
        gobo_arena_print(&state->arena, "%s%s", folder, *gobo_file_name_of(folder) ? "/" : "");
    const char *self = prefix ? gobo_arena_print(&state->arena, "%s.", prefix) : NULL;
    state->above[depth] = self ? gobo_path_key(&state->arena, self) : NULL;
    if (!state->above[depth])
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < depth; i++)
        if (strcmp(state->above[i], state->above[depth]) == 0)
            return true; /* a link leads back up */
    gobo_paths names = {0};
    bool ok = gobo_folder_list(folder, &state->arena, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        const char *path = gobo_arena_print(&state->arena, "%s%s", prefix, names.items[i]);
        ok = path ? names.items[i][0] == '.' || find(state, path, depth + 1, error)
                  : gobo_error_memory(error);
    }
    free(names.items);
    return ok;
}

/* A folder that a task type opens is one effect, and is not searched. */
static bool find(gobo_survey *state, const char *path, uint32_t depth, gobo_error *error)
{
    uint64_t kind = gobo_stamp_of(path).kind;
    if (depth && kind != GOBO_STAMP_FILE && kind != GOBO_STAMP_FOLDER)
        return true;
    if (kind == GOBO_STAMP_FILE && gobo_name_is_library(path))
        return GOBO_PUSH(state->found, path) || gobo_error_memory(error);
    gobo_error why;
    bool opens = gobo_graph_file_type(state->bench.session.renderer, path, &why) != NULL;
    if (!opens && kind == GOBO_STAMP_FOLDER)
        return find_below(state, path, depth, error);
    if (!opens && !depth)
        return gobo_error_copy(error, &why);
    /* A file that cannot even be read is listed, so that it fails. */
    bool wanted = (opens || gobo_error_code(&why) != GOBO_ERROR_WRONG_KIND) &&
                  (!state->options->only || strstr(path, state->options->only));
    return !wanted || GOBO_PUSH(state->found, path) || gobo_error_memory(error);
}

/* The plugins of one folder can use each other's types. */
static uint32_t try_plugin(gobo_survey *state, const char *path, gobo_error *why)
{
    const gobo_words *given = &state->options->plugins;
    const char **folders = calloc((size_t)given->count + 2, sizeof *folders);
    const char *own =
        gobo_arena_print(&state->arena, "%.*s.", (int)(gobo_file_name_of(path) - path), path);
    gobo_tally checks = {0};
    gobo_check_desc desc = plugin_check(state->options, path, &checks);
    desc.report = count;
    desc.plugin_folders = folders;
    for (uint32_t i = 0; folders && i <= given->count; i++)
        folders[i] = i < given->count ? given->items[i] : own;
    bool ran = folders && own ? gobo_check_plugin(&desc, why) : gobo_error_memory(why);
    free(folders);
    if (ran) {
        *why = checks.first_failure;
        return checks.counts[GOBO_CHECK_FAILED] ? GOBO_CHECK_FAILED : GOBO_CHECK_PASSED;
    }
    /* It is a library of another kind, or --only names none of its checks. */
    uint32_t code = gobo_error_code(why);
    return code == GOBO_ERROR_PLUGIN_REFUSED || code == GOBO_ERROR_UNKNOWN_NAME ? GOBO_CHECK_SKIPPED
                                                                                : GOBO_CHECK_FAILED;
}

/* The picture is named after the effect's path below the folder, with - for each /. */
static bool save_picture(gobo_survey *state, uint32_t index, const gobo_image *picture,
                         gobo_error *why)
{
    const char *folder = state->options->picture_folder, *path = state->found.items[index];
    const char *below = path + strlen(state->options->subject);
    below = *below ? below + (*below == '/') : gobo_file_name_of(path);
    char *name = gobo_arena_print(&state->arena, "%s/%s.png", folder, below);
    if (!name)
        return gobo_error_memory(why);
    for (char *c = name + strlen(folder) + 1; *c; c++)
        if (*c == '/')
            *c = '-';
    gobo_session *session = &state->bench.session;
    return gobo_session_note_reads(session, why) &&
           gobo_run_files_claim(&session->files, &(gobo_claim){"-o", name, index}, why) &&
           gobo_image_save(name, picture, why);
}

static uint32_t try_effect(gobo_survey *state, uint32_t index, gobo_error *why)
{
    gobo_image picture = {0};
    bool ok = gobo_effect_bench_load(&state->bench, state->found.items[index], why) != NULL;
    for (int32_t frame = 0; ok && frame < EFFECT_FRAMES; frame++) {
        gobo_image_free(&picture);
        ok =
            gobo_renderer_capture(state->bench.session.renderer, frame,
                                  state->options->time.v[0] + frame * FRAME_SECONDS, &picture, why);
    }
    ok = ok && (!state->options->picture_folder || save_picture(state, index, &picture, why));
    gobo_image_free(&picture);
    if (ok)
        *why->message = 0;
    return ok ? GOBO_CHECK_PASSED : GOBO_CHECK_FAILED;
}

bool gobo_survey_run(gobo_survey *state, gobo_error *error)
{
    const gobo_options *options = state->options;
    const char *pictures = options->picture_folder;
    if (!gobo_effect_bench_open(&state->bench, options, error) ||
        !find(state, options->subject, 0, error) ||
        (pictures && gobo_stamp_of(pictures).kind != GOBO_STAMP_FOLDER &&
         !gobo_folder_make(pictures, error)))
        return false;
    for (uint32_t i = 0; i < state->found.count && !gobo_console_interrupted(); i++) {
        const char *path = state->found.items[i];
        gobo_progress_say("checking %u/%u   %s", i + 1, state->found.count,
                          gobo_file_name_of(path));
        gobo_error why = {""};
        uint32_t verdict =
            gobo_name_is_library(path) ? try_plugin(state, path, &why) : try_effect(state, i, &why);
        (options->quiet && verdict != GOBO_CHECK_FAILED ? count : print_verdict)(&state->sum, path,
                                                                                 verdict, &why);
    }
    gobo_progress_rest();
    unsigned passed = state->sum.counts[GOBO_CHECK_PASSED];
    unsigned failed = state->sum.counts[GOBO_CHECK_FAILED];
    if (passed + failed &&
        (options->command == GOBO_COMMAND_CHECK || (passed + failed > 1 && !options->quiet)))
        printf("%u passed, %u failed\n", passed, failed);
    if (gobo_console_interrupted())
        return gobo_error_as(error, OTHER, "interrupted");
    return passed + failed ||
           gobo_error_as(error, NOT_FOUND, "%s holds no plugin or effect to check",
                         options->subject);
}

void gobo_survey_close(gobo_survey *state)
{
    gobo_session_close(&state->bench.session);
    gobo_arena_free(&state->arena);
    free(state->found.items);
}

static int check(const gobo_options *options)
{
    gobo_progress_open(options);
    if (gobo_name_is_library(options->subject) &&
        gobo_stamp_of(options->subject).kind != GOBO_STAMP_FOLDER)
        return check_one_plugin(options);
    gobo_survey state = {.options = options};
    gobo_error error;
    gobo_console_catch_interrupts();
    bool ok = gobo_survey_run(&state, &error);
    gobo_survey_close(&state);
    int status = gobo_finish_output();
    if (!ok)
        return gobo_report_failure(&error);
    return state.sum.counts[GOBO_CHECK_FAILED] ? GOBO_EXIT_FAILURE : status;
}

int gobo_command_check(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_CHECK, argc, argv, check);
}
