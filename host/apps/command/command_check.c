/* gobo check: has gobo-probe run each check of the conformance suite, and prints the verdicts. */
#include "apps/command/commands.h"
#include "apps/command/messages.h"
#include "base/folder.h"
#include "base/library.h"
#include "base/path.h"
#include "base/text.h"

#include <gobo/check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gobo check FILE [OPTION]...\n"
    "Runs the conformance suite on a plugin, or on each in a folder. Every check has a process of\n"
    "its own.\n\n"
    "  --plugins DIR         Where to find task types that it uses; repeatable\n"
    "  --graph NAME|FILE     A graph that holds its tasks, if they need special wiring\n"
    "  --only CHECK          Run just the checks whose names contain this\n"
    "  --device NAME|INDEX   Which GPU to use\n";

/* The places of the arguments. Plugin folders follow. */
enum {
    PLUGIN,
    DEVICE,
    GRAPH,
    FIRST_FOLDER
};

static int misuse(const char *problem, const char *word)
{
    fprintf(stderr, "gobo: %s%s\nTry 'gobo check --help'.\n", problem, word);
    return GOBO_EXIT_USAGE;
}

/* Returns an exit status, or -1 to go on. */
static int parse(int argc, char **argv, const char **arguments, const char **only)
{
    const char **folder = &arguments[FIRST_FOLDER];
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            fputs(usage, stdout);
            return GOBO_EXIT_SUCCESS;
        }
        if (word[0] != '-') {
            if (arguments[PLUGIN])
                return misuse("check takes one plugin, but there is also ", word);
            arguments[PLUGIN] = word;
            continue;
        }
        char *value = strchr(word, '=');
        if (value)
            *value++ = 0;
        const char **slot = strcmp(word, "--plugins") == 0  ? folder++
                            : strcmp(word, "--graph") == 0  ? &arguments[GRAPH]
                            : strcmp(word, "--device") == 0 ? &arguments[DEVICE]
                            : strcmp(word, "--only") == 0   ? only
                                                            : NULL;
        if (!slot)
            return misuse("check has no option ", word);
        if (!value && ++i == argc)
            return misuse("a value must follow ", word);
        *slot = value ? value : argv[i];
    }
    return arguments[PLUGIN] ? -1 : misuse("check needs a plugin's file", "");
}

typedef struct tally {
    unsigned passed, failed, skipped;
    const char *path;
    gobo_error first_failure;
} tally;

static void report(void *user, const char *title, uint32_t verdict, const gobo_error *why)
{
    static const char *const words[] = {"PASS", "FAIL", "SKIP"};
    tally *sum = user;
    if (verdict == GOBO_CHECK_FAILED && !sum->failed)
        gobo_error_format(&sum->first_failure, "%s: %s: %s", sum->path, title, why->message);
    sum->failed += verdict == GOBO_CHECK_FAILED;
    sum->passed += verdict == GOBO_CHECK_PASSED;
    sum->skipped += verdict == GOBO_CHECK_SKIPPED;
    printf("%s  %s%s%s\n", words[verdict], title, why->message[0] ? ": " : "", why->message);
    fflush(stdout);
}

static void check_plugin(const char **arguments, const char *only, tally *sum)
{
    gobo_check_desc desc = {.size = sizeof desc,
                            .path = sum->path = arguments[PLUGIN],
                            .device = arguments[DEVICE],
                            .graph = arguments[GRAPH],
                            .only = only,
                            .plugin_folders = &arguments[FIRST_FOLDER],
                            .report = report,
                            .user = sum};
    gobo_error error;
    if (!gobo_check_plugin(&desc, &error) && gobo_error_code(&error) != GOBO_ERROR_UNKNOWN_NAME)
        report(sum, "description", GOBO_CHECK_FAILED, &error);
}

/* The folder's plugins can use each other's types. */
static bool check_folder(const char **arguments, const char *only, tally *sum, gobo_error *error)
{
    const char *folder = arguments[PLUGIN], **end = &arguments[FIRST_FOLDER];
    while (*end)
        end++;
    *end = folder;
    gobo_arena arena = {0};
    gobo_paths names = {0};
    bool ok = gobo_folder_list(folder, &arena, &names, error), any = false;
    for (uint32_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        if (name[0] == '.' || !gobo_text_equal(gobo_extension_of(name), GOBO_LIBRARY_SUFFIX))
            continue;
        arguments[PLUGIN] = gobo_arena_print(&arena, "%s/%s", folder, name);
        ok = arguments[PLUGIN] || gobo_error_memory(error);
        if (ok) {
            printf("%s%s\n", any ? "\n" : "", arguments[PLUGIN]);
            check_plugin(arguments, only, sum);
        }
        any = true;
    }
    arguments[PLUGIN] = folder;
    free(names.items);
    gobo_arena_free(&arena);
    return ok && (any || gobo_error_set(error, "%s holds no " GOBO_LIBRARY_SUFFIX " file", folder));
}

static int run_checks(const char **arguments, const char *only)
{
    tally sum = {0};
    gobo_error error;
    uint64_t kind = gobo_stamp_of(arguments[PLUGIN]).kind;
    if (kind == GOBO_STAMP_FILE) {
        check_plugin(arguments, only, &sum);
    } else if (kind != GOBO_STAMP_FOLDER) {
        gobo_error_format(&error, "%s: there is no such file", arguments[PLUGIN]);
        return gobo_report_failure(&error);
    } else if (!check_folder(arguments, only, &sum, &error)) {
        return gobo_report_failure(&error);
    }
    if (sum.passed + sum.failed + sum.skipped == 0)
        return misuse("no check's name contains ", only);
    printf("%u passed, %u failed, %u skipped\n", sum.passed, sum.failed, sum.skipped);
    fflush(stdout);
    return sum.failed ? gobo_report_failure(&sum.first_failure) : gobo_finish_output();
}

int gobo_command_check(int argc, char **argv)
{
    const char **arguments = calloc((size_t)argc + FIRST_FOLDER + 1, sizeof *arguments);
    if (!arguments) {
        fputs("gobo: out of memory\n", stderr);
        return GOBO_EXIT_FAILURE;
    }
    const char *only = "";
    int status = parse(argc, argv, arguments, &only);
    if (status < 0)
        status = run_checks(arguments, only);
    free(arguments);
    return status;
}
