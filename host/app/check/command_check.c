/* gobo check: has gobo-probe run each check of the conformance suite, and prints the verdicts. */
#include "app/commands.h"
#include "platform/folder.h"
#include "platform/probe_protocol.h"
#include "probe/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TITLE(function, title) title,
static const char *const titles[] = {GOBO_CHECKS(TITLE)};
#define CHECK_COUNT (sizeof titles / sizeof *titles)

static const char usage[] =
    "Usage: gobo check FILE [OPTION]...\n"
    "Runs the conformance suite on a plugin, each check in a process of its own.\n\n"
    "  --plugins DIR         Where to find task types that it uses; repeatable\n"
    "  --graph NAME|FILE     A graph that holds its tasks, if they need special wiring\n"
    "  --only CHECK          Run just the checks whose names contain this\n"
    "  --device NAME|INDEX   Which GPU to use\n";

/* The places of gobo-probe's arguments. Plugin folders follow. */
enum {
    PROGRAM,
    MODE,
    INDEX,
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

static gobo_answer run_check(const char **arguments, size_t index, gobo_error *why)
{
    char number[8];
    snprintf(number, sizeof number, "%zu", index);
    arguments[INDEX] = number;
    gobo_process *process = gobo_probe_start(arguments, why);
    gobo_answer answer = process ? gobo_probe_await(&process, NULL, why) : GOBO_ANSWER_FAILED;
    gobo_process_end(process, NULL, NULL);
    arguments[INDEX] = NULL;
    return answer;
}

static int run_checks(const char **arguments, const char *only)
{
    unsigned passed = 0, failed = 0, skipped = 0;
    bool loads = true;
    gobo_error first = {""};
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (!strstr(titles[i], only))
            continue;
        gobo_error why = {"the plugin does not load"};
        gobo_answer answer = loads ? run_check(arguments, i, &why) : GOBO_ANSWER_SKIPPED;
        bool fails = answer != GOBO_ANSWER_PASSED && answer != GOBO_ANSWER_SKIPPED;
        /* The first check does little but load the plugin. */
        loads = loads && answer != GOBO_ANSWER_UNLOADED && (i > 0 || answer != GOBO_ANSWER_FAILED);
        if (fails && !failed)
            gobo_error_format(&first, "%s: %s", titles[i], why.message);
        failed += fails;
        passed += answer == GOBO_ANSWER_PASSED;
        skipped += answer == GOBO_ANSWER_SKIPPED;
        printf("%s  %s%s%s\n",
               fails                          ? "FAIL"
               : answer == GOBO_ANSWER_PASSED ? "PASS"
                                              : "SKIP",
               titles[i], why.message[0] ? ": " : "", why.message);
        fflush(stdout);
    }
    if (passed + failed + skipped == 0)
        return misuse("no check's name contains ", only);
    printf("%u passed, %u failed, %u skipped\n", passed, failed, skipped);
    fflush(stdout);
    if (failed)
        fprintf(stderr, "gobo: %s: %s\n", arguments[PLUGIN], first.message);
    return failed ? GOBO_EXIT_FAILURE : GOBO_EXIT_SUCCESS;
}

int gobo_command_check(int argc, char **argv)
{
    const char **arguments = calloc((size_t)argc + FIRST_FOLDER + 1, sizeof *arguments);
    if (!arguments) {
        fputs("gobo: out of memory\n", stderr);
        return GOBO_EXIT_FAILURE;
    }
    const char *only = "";
    arguments[MODE] = "check";
    arguments[DEVICE] = arguments[GRAPH] = "";
    int status = parse(argc, argv, arguments, &only);
    if (status < 0 && gobo_stamp_of(arguments[PLUGIN]).kind != GOBO_STAMP_FILE) {
        fprintf(stderr, "gobo: %s: there is no such file\n", arguments[PLUGIN]);
        status = GOBO_EXIT_FAILURE;
    }
    if (status < 0)
        status = run_checks(arguments, only);
    free(arguments);
    return status;
}
