/* gobo new: copies the installed template, under a new name. */
#include "command/commands.h"

#include <gobo/system.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_MARK "my_effect"
#define PREFIX_MARK "@GOBO_PREFIX@"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define PLAIN_IN_SHELL LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+-"

enum {
    LONGEST_NAME = 64,
    LARGEST_TEMPLATE_FILE = 1 << 20
};

static const char usage[] = "Usage: gobo new NAME\n"
                            "Makes ./NAME, a CMake project that builds NAME" GOBO_LIBRARY_SUFFIX
                            " with the effect task NAME, and its test.\n"
                            "NAME is lower case letters, digits, _ and dots.\n";

typedef struct project {
    gobo_arena arena;
    const char *folder, *name;
    const char *prefix; /* of this install */
} project;

/* `text` with each `mark` replaced. NULL, also for a NULL `text`, if memory ran out. */
static const char *replace(gobo_arena *arena, const char *text, const char *mark, const char *with)
{
    const char *done = "";
    for (const char *at; done && text && (at = strstr(text, mark)); text = at + strlen(mark))
        done = gobo_arena_print(arena, "%s%.*s%s", done, (int)(at - text), text, with);
    return done && text ? gobo_arena_print(arena, "%s%s", done, text) : NULL;
}

static bool copy_file(project *made, const char *template, const char *file, gobo_error *error)
{
    gobo_arena *arena = &made->arena;
    const char *from = gobo_arena_print(arena, "%s/%s", template, file);
    const char *name = replace(arena, file, NAME_MARK, made->name);
    const char *to = name ? gobo_arena_print(arena, "%s/%s", made->folder, name) : NULL;
    if (!from || !to)
        return gobo_error_memory(error);
    size_t size;
    char *contents = gobo_file_read(from, LARGEST_TEMPLATE_FILE, &size, error);
    if (!contents)
        return false;
    const char *text =
        replace(arena, replace(arena, contents, NAME_MARK, made->name), PREFIX_MARK, made->prefix);
    free(contents);
    return text ? gobo_file_write(to, text, strlen(text), error) : gobo_error_memory(error);
}

static bool make_project(project *made, gobo_error *error)
{
    const char *template = gobo_path_installed(&made->arena, "share/gobo/template");
    made->prefix = gobo_path_installed(&made->arena, "");
    if (!template || !made->prefix)
        return gobo_error_as(error, NOT_FOUND, "cannot find where Gobo is installed");
    if (gobo_stamp_of(made->folder).kind != GOBO_STAMP_MISSING)
        return gobo_error_as(error, WOULD_OVERWRITE, "%s exists already; it has been left as it is",
                             made->folder);
    gobo_paths files = {0};
    bool started = gobo_folder_list(template, &made->arena, &files, error) &&
                   gobo_folder_make(made->folder, error);
    bool ok = started;
    for (uint32_t i = 0; ok && i < files.count; i++)
        ok = copy_file(made, template, files.items[i], error);
    if (started && !ok)
        gobo_path_remove(made->folder);
    free(files.items);
    return ok;
}

static const char *quoted(gobo_arena *arena, const char *word)
{
    if (!word || !word[strspn(word, PLAIN_IN_SHELL)])
        return word;
    const char *inside = replace(arena, word, "'", "'\\''");
    return inside ? gobo_arena_print(arena, "'%s'", inside) : NULL;
}

/* A Gobo that runs from its build folder is not on the PATH. */
static const char *own_command(project *made)
{
    const char *path = getenv("PATH");
    const char *bin = gobo_path_installed(&made->arena, "bin");
    const char *at = path && bin ? strstr(path, bin) : NULL;
    if (at && (!at[strlen(bin)] || at[strlen(bin)] == GOBO_PATH_SEPARATOR))
        return "gobo";
    return quoted(&made->arena, gobo_path_installed(&made->arena, "bin/gobo"));
}

static void print_next_steps(project *made)
{
    const char *folder = quoted(&made->arena, made->folder), *gobo = own_command(made);
    if (!folder || !gobo)
        return;
    printf("Made %s. Next:\n\n"
           "  cd %s\n"
           "  cmake -B build && cmake --build build\n"
           "  ctest --test-dir build --output-on-failure\n"
           "  %s view --plugins build --add %s\n\n"
           "Leave the window open, edit effect.comp or %s.c, and run 'cmake --build build':\n"
           "the picture changes. With no display, use 'render --watch -o out.png' for 'view'.\n",
           made->folder, folder, gobo, made->name, made->name);
}

static void warn_of_namesake(project *made)
{
    const char *relative =
        gobo_arena_print(&made->arena, "lib/gobo/plugins/%s" GOBO_LIBRARY_SUFFIX, made->name);
    const char *bundled = relative ? gobo_path_installed(&made->arena, relative) : NULL;
    if (bundled && gobo_stamp_of(bundled).kind == GOBO_STAMP_FILE)
        fprintf(stderr,
                "gobo: note: Gobo has a task type '%s' too; with --plugins, yours takes its place "
                "in every graph\n",
                made->name);
}

static bool check_name(const char *name, gobo_error *error)
{
    size_t length = strlen(name);
    if (length && length <= LONGEST_NAME && name[0] != '.' && name[length - 1] != '.' &&
        strspn(name, LOWER "0123456789_.") == length)
        return true;
    return gobo_error_as(error, BAD_VALUE,
                         "'%s' cannot name a task: use up to %d lower case letters, digits, _ and "
                         "inner dots, as in 'soft_glow' or 'acme.glow'",
                         name, LONGEST_NAME);
}

int gobo_command_new(int argc, char **argv)
{
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
        return GOBO_EXIT_SUCCESS;
    }
    if (argc != 2 || argv[1][0] == '-') {
        fprintf(stderr, "gobo: new takes one name and no options\n%s", usage);
        return GOBO_EXIT_USAGE;
    }
    for (size_t end = strlen(argv[1]); end > 1 && argv[1][end - 1] == '/';)
        argv[1][--end] = 0;
    project made = {.folder = argv[1], .name = gobo_file_name_of(argv[1])};
    gobo_error error;
    int status = !check_name(made.name, &error) ? GOBO_EXIT_USAGE
                 : make_project(&made, &error)  ? GOBO_EXIT_SUCCESS
                                                : GOBO_EXIT_FAILURE;
    if (status == GOBO_EXIT_SUCCESS) {
        warn_of_namesake(&made);
        print_next_steps(&made);
    } else {
        fprintf(stderr, "gobo: %s\n", error.message);
    }
    gobo_arena_free(&made.arena);
    return status;
}
