/* gobo new: makes a project from the installed templates, under a new name. */
#include "command/commands.h"
#include "command/options.h"
#include "command/shell.h"

#include <gobo/sdk.h>

#include <stdlib.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define PLAIN_IN_SHELL LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+-"

enum {
    LONGEST_NAME = 64,
    LARGEST_TEMPLATE_FILE = 1 << 20
};

static const char usage[] =
    "Usage: gobo new NAME [OPTION]...\n"
    "Makes ./NAME, a CMake project that builds NAME" GOBO_LIBRARY_SUFFIX
    " with the task type NAME.\n"
    "NAME is lower case letters, digits, _ and dots.\n\n"
    "  --lang c|c++|rust        The language of its code (default: c)\n"
    "  --kind effect|material|geometry|importer\n"
    "                           It works on the picture (default), shades objects, adds triangles\n"
    "                           to the scene, or opens a file format\n";

enum {
    C,
    CXX,
    RUST
};

static const char *const languages[] = {[C] = "c", [CXX] = "c++", [RUST] = "rust", NULL};
static const char *const kinds[] = {"effect", "material", "geometry", "importer", NULL};

typedef struct project {
    gobo_arena arena;
    const char *folder, *name;
    uint32_t language, kind;
    const char *prefix; /* of this install */
    const char *mark;   /* what stands for the name in this kind's templates */
    /* For CMakeLists.txt. Each name in the last two follows a space. */
    const char *source, *shaders, *files;
} project;

/* `text` with each `mark` replaced. NULL, also for a NULL `text`, if memory ran out. */
static const char *replace(gobo_arena *arena, const char *text, const char *mark, const char *with)
{
    const char *done = "";
    for (const char *at; done && text && (at = strstr(text, mark)); text = at + strlen(mark))
        done = gobo_arena_print(arena, "%s%.*s%s", done, (int)(at - text), text, with);
    return done && text ? gobo_arena_print(arena, "%s%s", done, text) : NULL;
}

/* The text of a file below share/gobo, or NULL. */
static const char *read_template(project *made, const char *file, gobo_error *error)
{
    const char *path =
        file ? gobo_arena_print(&made->arena, "%sshare/gobo/%s", made->prefix, file) : NULL;
    size_t size;
    char *contents = path ? gobo_file_read(path, LARGEST_TEMPLATE_FILE, &size, error) : NULL;
    const char *text = replace(&made->arena, contents, made->mark, made->name);
    if (!path || (contents && !text))
        (void)gobo_error_memory(error);
    free(contents);
    return text;
}

static bool write_file(project *made, const char *name, const char *text, gobo_error *error)
{
    const char *path = name ? gobo_arena_print(&made->arena, "%s/%s", made->folder, name) : NULL;
    if (!path || !text)
        return gobo_error_memory(error);
    return gobo_folder_make_for(path, error) && gobo_file_write(path, text, strlen(text), error);
}

static bool copy_file(project *made, const char *from, const char *to, gobo_error *error)
{
    const char *text = read_template(made, from, error);
    return text && write_file(made, to, text, error);
}

/* Of a file in the kind's folder. C++ takes the C source, which is both, unless it has its own. */
static bool copy_part(project *made, const char *folder, const char *file, gobo_error *error)
{
    gobo_arena *arena = &made->arena;
    const char *from = gobo_arena_print(arena, "%s/%s", folder, file);
    const char *name = replace(arena, file, made->mark, made->name);
    if (!name)
        return gobo_error_memory(error);
    if (gobo_has_extension(file, ".c.cpp.rs")) {
        bool is_wanted = gobo_has_extension(file, made->language == RUST  ? ".rs"
                                                  : made->language == CXX ? ".c.cpp"
                                                                          : ".c");
        made->source = made->language == RUST ? "src/lib.rs"
                                              : gobo_arena_print(arena, "%s.%s", made->name,
                                                                 made->language == C ? "c" : "cpp");
        return !is_wanted || copy_file(made, from, made->source, error);
    }
    const char **list = gobo_has_extension(file, ".comp.vert.frag") ? &made->shaders : &made->files;
    return ((*list = gobo_arena_print(arena, "%s %s", *list, name)) || gobo_error_memory(error)) &&
           copy_file(made, from, name, error);
}

/* The SDK's crate is copied, so that the project builds wherever it goes. */
static bool copy_crate_part(project *made, const char *folder, const char *file, gobo_error *error)
{
    return copy_file(made, gobo_arena_print(&made->arena, "%s/%s", folder, file),
                     gobo_arena_print(&made->arena, "gobo/%s", file), error);
}

static bool copy_folder(project *made, const char *folder,
                        bool (*copy)(project *made, const char *folder, const char *file,
                                     gobo_error *error),
                        gobo_error *error)
{
    const char *path =
        folder ? gobo_arena_print(&made->arena, "%sshare/gobo/%s", made->prefix, folder) : NULL;
    gobo_paths files = {0};
    bool ok =
        path ? gobo_folder_walk(path, NULL, &made->arena, &files, error) : gobo_error_memory(error);
    for (uint32_t i = 0; ok && i < files.count; i++)
        ok = copy(made, folder, files.items[i], error);
    free(files.items);
    return ok;
}

static bool write_cmake(project *made, gobo_error *error)
{
    static const char *const enabled[] = {[C] = "C", [CXX] = "CXX", [RUST] = "NONE"};
    gobo_arena *arena = &made->arena;
    const char *text = read_template(made, "template/CMakeLists.txt.in", error);
    if (!text)
        return false;
    bool is_rust = made->language == RUST;
    const char *contents =
        gobo_arena_print(arena, "%s %s SHADERS%s%s%s", is_rust ? "CARGO" : "WARNINGS SOURCES",
                         is_rust ? "Cargo.toml" : made->source, made->shaders,
                         *made->files ? "\n    FILES" : "", made->files);
    const char *const marks[][2] = {{"@NAME@", made->name},
                                    {"@LANGUAGE@", enabled[made->language]},
                                    {"@CONTENTS@", contents},
                                    {"@GOBO_PREFIX@", made->prefix}};
    for (uint32_t i = 0; i < GOBO_COUNT(marks); i++)
        text = marks[i][1] ? replace(arena, text, marks[i][0], marks[i][1]) : NULL;
    return write_file(made, "CMakeLists.txt", text, error);
}

static bool make_project(project *made, gobo_error *error)
{
    made->prefix = gobo_path_installed(&made->arena, "");
    made->mark = gobo_arena_print(&made->arena, "my_%s", kinds[made->kind]);
    if (!made->prefix || !made->mark)
        return gobo_error_as(error, NOT_FOUND, "cannot find where Gobo is installed");
    if (gobo_stamp_of(made->folder).kind != GOBO_STAMP_MISSING)
        return gobo_error_as(error, WOULD_OVERWRITE, "%s exists already; it has been left as it is",
                             made->folder);
    if (!gobo_folder_make(made->folder, error))
        return false;
    bool ok = copy_folder(made, gobo_arena_print(&made->arena, "template/%s", kinds[made->kind]),
                          copy_part, error) &&
              write_cmake(made, error) &&
              write_file(made, ".gitignore", "/build/\n/release/\n/target/\n", error) &&
              (made->language != RUST ||
               (copy_file(made, "template/rust/Cargo.toml", "Cargo.toml", error) &&
                copy_file(made, "template/rust/config.toml", ".cargo/config.toml", error) &&
                copy_folder(made, "rust", copy_crate_part, error)));
    if (!ok)
        gobo_path_remove(made->folder);
    return ok;
}

static const char *quoted(gobo_arena *arena, const char *word)
{
    return word && word[strspn(word, PLAIN_IN_SHELL)] ? gobo_shell_quote(arena, word) : word;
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
           "  %s dev\n\n"
           "Leave it running, and edit%s or %s: each save changes the picture. Or by hand:\n\n"
           "  cmake -B build && cmake --build build\n"
           "  ctest --test-dir build --output-on-failure\n"
           "  %s view --plugins build --add %s\n\n"
           "To use it everywhere, run '%s install .'. To hand it to someone, run\n"
           "'cmake --build build --target package'.\n",
           made->folder, folder, gobo, made->shaders, made->source, gobo, made->name, gobo);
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

static bool choose(const char *option, const char *text, const char *const *choices,
                   uint32_t *choice, gobo_error *error)
{
    gobo_error list = {""};
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (text && gobo_text_equal(text, choices[*choice]))
            return true;
        gobo_error_format(&list, "%s%s%s", list.message, *choice ? "|" : "", choices[*choice]);
    }
    return gobo_error_as(error, BAD_VALUE, "%s: expected %s, found '%s'", option, list.message,
                         text ? text : "");
}

static bool parse_option(project *made, char ***argv, gobo_error *error)
{
    char *option = **argv, *text = strchr(option, '=');
    if (text)
        *text++ = 0;
    bool is_language = strcmp(option, "--lang") == 0;
    if (!is_language && strcmp(option, "--kind") != 0)
        return gobo_error_as(error, UNKNOWN_NAME, "unknown option '%s'", option);
    const char *value = text ? text : *++*argv;
    return is_language ? choose(option, value && gobo_text_equal(value, "cpp") ? "c++" : value,
                                languages, &made->language, error)
                       : choose(option, value, kinds, &made->kind, error);
}

static bool parse(project *made, char **argv, gobo_error *error)
{
    for (argv++; *argv; argv++) {
        if (**argv == '-') {
            if (!parse_option(made, &argv, error))
                return false;
            continue;
        }
        if (made->folder)
            return gobo_error_as(error, BAD_VALUE, "expected one name, found '%s' and '%s'",
                                 made->folder, *argv);
        for (size_t end = strlen(*argv); end > 1 && (*argv)[end - 1] == '/';)
            (*argv)[--end] = 0;
        made->folder = *argv;
    }
    if (!made->folder)
        return gobo_error_as(error, MISSING, "new needs a name, as in 'gobo new soft_glow'");
    made->name = gobo_file_name_of(made->folder);
    return check_name(made->name, error);
}

int gobo_command_new(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return GOBO_EXIT_SUCCESS;
        }
    }
    project made = {.source = "", .shaders = "", .files = ""};
    gobo_error error;
    int status = !parse(&made, argv, &error)   ? GOBO_EXIT_USAGE
                 : make_project(&made, &error) ? GOBO_EXIT_SUCCESS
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
