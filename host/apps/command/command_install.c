/* gobo install and gobo uninstall. Each thing that is installed has a subfolder of the user's
 * plugin folder. It is gathered and checked in a hidden one, which no search sees, and then moved.
 */
#include "command/commands.h"
#include "command/messages.h"
#include "command/parcel.h"
#include "command/progress.h"
#include "command/survey.h"

#include <gobo/plugins.h>

#include <stdlib.h>
#include <string.h>

typedef struct installation {
    const gobo_options *options;
    const char *home; /* the user's plugin folder */
    gobo_parcel parcel;
    const char *summary;
    bool has_plugins;
} installation;

static const char *find_home(gobo_arena *arena, gobo_error *error)
{
    char *folder = gobo_plugins_user_folder();
    const char *home = folder ? gobo_path_absolute(arena, folder) : NULL;
    gobo_free(folder);
    if (!home)
        gobo_error_as(error, NOT_FOUND, "there is no home folder; set HOME or XDG_DATA_HOME");
    return home;
}

static const char *make_hidden_folder(gobo_arena *arena, const char *home, gobo_error *error)
{
    for (unsigned number = 0;; number++) {
        const char *path = gobo_arena_print(arena, "%s/.work-%u", home, number);
        if (!path)
            (void)gobo_error_memory(error);
        else if (gobo_folder_make_for(path, error) && gobo_folder_make(path, error))
            return gobo_path_absolute(arena, path);
        if (!path || gobo_stamp_of(path).kind == GOBO_STAMP_MISSING)
            return NULL;
    }
}

/* A plugin can call itself anything. */
static bool can_name_folder(const char *name)
{
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("/\\:*?\"<>|", *c))
            return false;
    return *name && *name != '.' && strlen(name) < 200;
}

static bool is_new(const installation *job, const char *file)
{
    return strncmp(file, job->parcel.folder, strlen(job->parcel.folder)) == 0;
}

static void add_line(installation *job, const char *start, const char *rest)
{
    const char *longer =
        gobo_arena_print(&job->parcel.arena, "%s  %s%s\n", job->summary, start, rest);
    job->summary = longer ? longer : job->summary;
}

/* A single plugin gives its name to the folder, so that its next version takes its place. */
static void describe_plugins(installation *job, const gobo_plugins *plugins)
{
    gobo_library_info library = {.size = sizeof library};
    const char *name = NULL;
    for (uint32_t i = 0; gobo_plugins_library(plugins, i, &library); i++) {
        if (!is_new(job, library.file))
            continue;
        name = job->has_plugins ? NULL : gobo_arena_print(&job->parcel.arena, "%s", library.name);
        job->has_plugins = true;
        gobo_error line;
        gobo_error_format(&line, "%s%s%s%s%s%s%s", library.name, *library.version ? " " : "",
                          library.version, *library.author ? ", by " : "", library.author,
                          *library.license ? ", licence: " : "", library.license);
        add_line(job, "the plugin ", line.message);
    }
    job->parcel.name = name && can_name_folder(name) ? name : job->parcel.name;
    gobo_type_info type = {.size = sizeof type};
    for (uint32_t i = 0; gobo_plugins_type(plugins, i, &type); i++)
        if (is_new(job, type.file))
            add_line(job, type.stage ? "use it with --add " : "it has the task type ", type.id);
}

/* A task type of the same name would come first, so then the extension is needed. */
static void describe_effects(installation *job, const gobo_survey *survey)
{
    const gobo_plugins *plugins = gobo_renderer_plugins(survey->bench.session.renderer);
    if (job->has_plugins)
        return;
    const char *path = survey->found.items[0];
    const char *file =
        strcmp(path, job->parcel.folder) == 0 ? job->parcel.name : gobo_file_name_of(path);
    gobo_error stem;
    gobo_error_format(&stem, "%.*s", (int)(gobo_extension_of(file) - file), file);
    gobo_type_info type = {.size = sizeof type};
    bool is_hidden =
        file == job->parcel.name || gobo_plugins_find(plugins, stem.message, &type, NULL);
    add_line(job, survey->found.count > 1 ? "use them by name, as in --add " : "use it with --add ",
             is_hidden ? file : stem.message);
}

static bool check(installation *job, gobo_options *options, gobo_error *error)
{
    gobo_parcel *parcel = &job->parcel;
    gobo_words folders = {0};
    bool ok = GOBO_PUSH(folders, parcel->folder);
    for (uint32_t i = 0; ok && i < options->plugins.count; i++)
        ok = GOBO_PUSH(folders, options->plugins.items[i]);
    const char *unspoken = gobo_arena_print(&parcel->arena, "%s/", parcel->folder);
    ok = (ok && unspoken && GOBO_PUSH(folders, NULL)) || gobo_error_memory(error);
    options->plugins = (gobo_words){folders.items, folders.count - 1};
    options->subject = parcel->effect ? parcel->effect : parcel->folder;
    gobo_survey survey = {.options = options, .sum.unspoken = unspoken};
    if (ok && !(ok = gobo_survey_run(&survey, error)) &&
        gobo_error_code(error) == GOBO_ERROR_NOT_FOUND)
        gobo_error_as(error, NOT_FOUND, "it holds no effect, and no plugin for this system");
    if (ok && survey.sum.counts[GOBO_CHECK_FAILED] && !options->force)
        ok = gobo_error_as(error, PLUGIN_REFUSED, "a check failed; --force installs it anyway");
    if (ok) {
        describe_plugins(job, gobo_renderer_plugins(survey.bench.session.renderer));
        describe_effects(job, &survey);
    }
    gobo_survey_close(&survey);
    free(folders.items);
    return ok;
}

static bool holds_libraries(const char *folder)
{
    gobo_arena arena = {0};
    gobo_paths files = {0};
    gobo_folder_walk(folder, NULL, &arena, &files, NULL);
    bool any = false;
    for (uint32_t i = 0; i < files.count; i++)
        any |= gobo_name_is_library(files.items[i]);
    free(files.items);
    gobo_arena_free(&arena);
    return any;
}

/* Effects have no name but that of their file or folder, and many folders are called "shaders". */
static bool has_most_files_of(const char *folder, const char *earlier)
{
    gobo_arena arena = {0};
    gobo_paths files = {0};
    gobo_folder_walk(earlier, NULL, &arena, &files, NULL);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        const char *path = gobo_arena_print(&arena, "%s/%s", folder, files.items[i]);
        kept += path && gobo_stamp_of(path).kind != GOBO_STAMP_MISSING;
    }
    free(files.items);
    gobo_arena_free(&arena);
    return 2 * kept >= files.count;
}

/* An earlier version moves into the hidden folder, and back if the new one cannot take its place.
 */
static bool put_in_place(installation *job, gobo_error *error)
{
    gobo_parcel *parcel = &job->parcel;
    if (!can_name_folder(parcel->name))
        return gobo_error_as(error, BAD_VALUE, "'%s' cannot name a folder; rename it",
                             parcel->name);
    const char *place = gobo_arena_print(&parcel->arena, "%s/%s", job->home, parcel->name);
    const char *old = gobo_arena_print(&parcel->arena, "%s/old", parcel->work);
    if (!place || !old)
        return gobo_error_memory(error);
    bool replaces = gobo_stamp_of(place).kind != GOBO_STAMP_MISSING;
    if (replaces && !job->options->force &&
        holds_libraries(place) != holds_libraries(parcel->folder))
        return gobo_error_as(error, WOULD_OVERWRITE,
                             "%s named '%s' is installed; uninstall that first, or rename this",
                             holds_libraries(place) ? "a plugin" : "an effect", parcel->name);
    if (replaces && !job->options->force && !holds_libraries(place) &&
        !has_most_files_of(parcel->folder, place))
        return gobo_error_as(
            error, WOULD_OVERWRITE,
            "other effects are installed as '%s'; uninstall those first, or rename this",
            parcel->name);
    if (replaces && !gobo_path_rename(place, old, error))
        return false;
    if (!gobo_path_rename(parcel->folder, place, error)) {
        if (replaces)
            gobo_path_rename(old, place, NULL);
        return false;
    }
    gobo_progress_rest();
    if (!job->options->quiet)
        printf("Installed %s in %s%s:\n%s", parcel->name, place,
               replaces ? ", in place of the earlier one" : "", job->summary);
    return true;
}

static int install(const gobo_options *given)
{
    gobo_console_catch_interrupts();
    gobo_progress_open(given);
    /* A watching renderer loads copies, so that Windows lets the libraries' folders be moved. */
    gobo_options options = *given;
    options.watch = true;
    installation job = {given, .summary = ""};
    gobo_arena *arena = &job.parcel.arena;
    gobo_error error;
    bool ok = (gobo_stamp_of(given->subject).kind != GOBO_STAMP_MISSING ||
               gobo_error_as(&error, NOT_FOUND, "there is no such file or folder")) &&
              (job.home = find_home(arena, &error)) &&
              (job.parcel.work = make_hidden_folder(arena, job.home, &error)) &&
              gobo_parcel_gather(&job.parcel, &options, &error) && check(&job, &options, &error) &&
              put_in_place(&job, &error);
    if (job.parcel.work)
        gobo_path_remove(job.parcel.work);
    gobo_arena_free(arena);
    gobo_progress_rest();
    if (ok)
        return gobo_finish_output();
    gobo_error_prepend(&error, "%s is not installed: ", given->subject);
    return gobo_report_failure(&error);
}

int gobo_command_install(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_INSTALL, argc, argv, install);
}

/* ---- Removing ---- */

static bool has_stem(const char *file, const char *stem)
{
    return gobo_extension_of(file) == file + strlen(stem) && strncmp(file, stem, strlen(stem)) == 0;
}

/* Only what the folder lists can be chosen, so no name leads out of it. A file that was put there
 * by hand also goes by its name without the extension. */
static const char *choose(const char *home, const gobo_paths *names, const char *wanted,
                          gobo_error *error)
{
    gobo_suggestion nearest = {.wanted = wanted};
    gobo_error list = {""}, path;
    const char *loose = NULL;
    uint32_t loose_count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (*name == '.')
            continue;
        if (strcmp(name, wanted) == 0)
            return name;
        gobo_error_format(&path, "%s/%s", home, name);
        if (gobo_stamp_of(path.message).kind == GOBO_STAMP_FILE && has_stem(name, wanted)) {
            loose = name;
            loose_count++;
        }
        gobo_suggestion_offer(&nearest, name);
        gobo_error_format(&list, "%s%s%s", list.message, *list.message ? ", " : "", name);
    }
    if (loose_count == 1)
        return loose;
    gobo_error_as(error, UNKNOWN_NAME, "nothing named '%s' is installed in %s, which has %s%s",
                  wanted, home, *list.message ? list.message : "nothing",
                  gobo_suggestion_hint(&nearest));
    return NULL;
}

int gobo_command_uninstall(int argc, char **argv)
{
    static const char usage[] = "Usage: gobo uninstall NAME\n"
                                "Removes what 'gobo install' has installed under that name. 'gobo "
                                "list' ends with the names.\n";
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
        return gobo_finish_output();
    }
    if (argc != 2 || argv[1][0] == '-') {
        fputs("gobo: uninstall takes one name and no options (see 'gobo uninstall --help')\n",
              stderr);
        return GOBO_EXIT_USAGE;
    }
    gobo_arena arena = {0};
    gobo_paths names = {0};
    gobo_error error;
    const char *home = find_home(&arena, &error), *name = NULL, *work = NULL;
    bool ok = home &&
              (gobo_stamp_of(home).kind == GOBO_STAMP_MISSING ||
               gobo_folder_list(home, &arena, &names, &error)) &&
              (name = choose(home, &names, argv[1], &error)) &&
              (work = make_hidden_folder(&arena, home, &error));
    /* Moving it first removes all of it or none. */
    const char *place = ok ? gobo_arena_print(&arena, "%s/%s", home, name) : NULL;
    const char *old = ok ? gobo_arena_print(&arena, "%s/old", work) : NULL;
    ok = ok && (place && old ? gobo_path_rename(place, old, &error) : gobo_error_memory(&error));
    if (work)
        gobo_path_remove(work);
    if (ok)
        printf("Removed %s\n", place);
    free(names.items);
    gobo_arena_free(&arena);
    return ok ? gobo_finish_output() : gobo_report_failure(&error);
}
