#include "command/parcel.h"

#include "command/messages.h"
#include "command/progress.h"
#include "command/project.h"
#include "command/survey.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((uint64_t)1 << 30)

#ifdef _WIN32
#define TAR_READS_ZIP true
#else
#define TAR_READS_ZIP false
#endif

static bool is_below(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

static bool is_interrupted(void *unused)
{
    (void)unused;
    return gobo_console_interrupted();
}

/* `files` are relative to `from`. Links become copies, but none may lead out of `from`. */
static bool copy_files(gobo_parcel *parcel, const char *from, const gobo_paths *files,
                       gobo_error *error)
{
    uint64_t bytes = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < files->count; i++) {
        gobo_progress_say("copying %u/%u", i + 1, files->count);
        const char *name = files->items[i];
        const char *path = gobo_arena_print(&parcel->arena, "%s/%s", from, name);
        const char *real = path ? gobo_path_absolute(&parcel->arena, path) : NULL;
        const char *to = gobo_arena_print(&parcel->arena, "%s/%s", parcel->folder, name);
        if (!real || !to)
            return gobo_error_memory(error);
        if (gobo_console_interrupted())
            return gobo_error_as(error, OTHER, "interrupted");
        if (!is_below(real, from))
            return gobo_error_as(error, NOT_ALLOWED,
                                 "%s is a link to %s, outside what is installed", name, real);
        if ((bytes += gobo_stamp_of(real).size) > MOST_BYTES)
            return gobo_error_as(error, LIMIT, "it holds more than 1 GiB");
        size_t size;
        void *contents = gobo_file_read(real, MOST_BYTES, &size, error);
        ok = contents && gobo_folder_make_for(to, error) &&
             gobo_file_write(to, contents, size, error);
        free(contents);
    }
    return ok;
}

/* The part of the paths up to a slash that all share, of which there is at least one. */
static size_t shared_folder(const gobo_paths *paths)
{
    const char *first = paths->items[0];
    size_t length = (size_t)(gobo_file_name_of(first) - first);
    for (uint32_t i = 1; i < paths->count; i++)
        while (length && strncmp(paths->items[i], first, length) != 0)
            for (length--; length && first[length - 1] != '/';)
                length--;
    return length;
}

static void drop_start(gobo_paths *paths, size_t length)
{
    for (uint32_t i = 0; i < paths->count; i++)
        paths->items[i] += length;
}

/* Folders that hold only one other, as those of a package do, are left out. */
static bool gather_folder(gobo_parcel *parcel, const char *folder, gobo_error *error)
{
    gobo_paths files = {0};
    bool ok = gobo_folder_walk(folder, NULL, &parcel->arena, &files, error) &&
              (files.count || gobo_error_as(error, NOT_FOUND, "it holds no files"));
    size_t shared = ok ? shared_folder(&files) : 0;
    if (shared) {
        const char *inner =
            gobo_arena_print(&parcel->arena, "%s/%.*s", folder, (int)shared - 1, files.items[0]);
        ok = (folder = inner) || gobo_error_memory(error);
        drop_start(&files, shared);
    }
    ok = ok && copy_files(parcel, folder, &files, error);
    free(files.items);
    return ok;
}

/* Runs a program that fills `unpacked`, which is one of its arguments. */
static bool gather_from(gobo_parcel *parcel, const char *const *arguments, const char *unpacked,
                        gobo_error *error)
{
    const char *printed;
    if (!gobo_folder_make(unpacked, error))
        return false;
    if (!gobo_program_run(arguments, is_interrupted, NULL, &parcel->arena, &printed, error))
        return *printed && gobo_error_as(error, MALFORMED, "%s: %.*s", error->message,
                                         (int)strcspn(printed + strspn(printed, "\n"), "\n"),
                                         printed + strspn(printed, "\n"));
    return gather_folder(parcel, unpacked, error);
}

static bool gather_build(gobo_parcel *parcel, const char *build, const char *unpacked,
                         gobo_error *error)
{
    if (gather_from(parcel,
                    (const char *[]){"cmake", "--install", build, "--prefix", unpacked, NULL},
                    unpacked, error))
        return true;
    return gobo_error_code(error) == GOBO_ERROR_NOT_FOUND &&
           gobo_error_as(error, NOT_FOUND, "%s; gobo_add_package() gives a project an install rule",
                         error->message);
}

static bool gather_project(gobo_parcel *parcel, const char *folder, const char *unpacked,
                           gobo_error *error)
{
    gobo_progress_say("building the project");
    const char *said, *build = gobo_arena_print(&parcel->arena, "%s/build", folder);
    if (!build)
        return gobo_error_memory(error);
    if (gobo_project_build(&(gobo_build_job){folder, true, is_interrupted}, &parcel->arena, &said,
                           error))
        return gather_build(parcel, build, unpacked, error);
    return *said && gobo_error_as(error, OTHER, "the project does not build:\n%s", said);
}

/* With what is named after it: glow.so takes glow.png and the folder glow along. */
static bool gather_library(gobo_parcel *parcel, const char *path, gobo_error *error)
{
    const char *own = gobo_file_name_of(path);
    const char *folder = gobo_arena_print(&parcel->arena, "%.*s", (int)(own - path - 1), path);
    const char *namesake =
        gobo_arena_print(&parcel->arena, "%.*s", (int)(gobo_extension_of(path) - path), path);
    if (!folder || !namesake)
        return gobo_error_memory(error);
    const char *stem = gobo_file_name_of(namesake);
    gobo_paths names = {0}, below = {0}, files = {0};
    bool ok = gobo_folder_list(folder, &parcel->arena, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        const char *sibling = gobo_arena_print(&parcel->arena, "%s/%s", folder, name);
        if (sibling && gobo_stamp_of(sibling).kind == GOBO_STAMP_FILE &&
            gobo_extension_of(name) == name + strlen(stem) &&
            strncmp(name, stem, strlen(stem)) == 0)
            ok = GOBO_PUSH(files, name) || gobo_error_memory(error);
    }
    if (ok && gobo_stamp_of(namesake).kind == GOBO_STAMP_FOLDER &&
        !gobo_folder_is_project(namesake))
        ok = gobo_folder_walk(namesake, NULL, &parcel->arena, &below, error);
    for (uint32_t i = 0; ok && i < below.count; i++) {
        const char *name = gobo_arena_print(&parcel->arena, "%s/%s", stem, below.items[i]);
        ok = (name && GOBO_PUSH(files, name)) || gobo_error_memory(error);
    }
    ok = ok && copy_files(parcel, folder, &files, error);
    free(names.items);
    free(below.items);
    free(files.items);
    return ok;
}

typedef struct reading {
    gobo_arena *arena;
    gobo_paths files;
    const char *installed, *shaders; /* where files lie that the copy finds without help */
    bool failed;
} reading;

static void note_file(void *user, const char *path)
{
    reading *state = user;
    path = gobo_path_absolute(state->arena, path);
    state->failed |= !path;
    if (path && gobo_stamp_of(path).kind == GOBO_STAMP_FILE && !gobo_name_is_library(path) &&
        !is_below(path, state->installed) && !is_below(path, state->shaders))
        state->failed |= !GOBO_PUSH(state->files, path);
}

/* Loading it shows what it includes, and the files keep their places relative to one another. */
static bool gather_effect(gobo_parcel *parcel, const gobo_options *options, const char *path,
                          gobo_error *error)
{
    gobo_arena *arena = &parcel->arena;
    const char *work = parcel->work, *shaders = gobo_path_installed(arena, "share/gobo/shaders");
    reading state = {arena,
                     .installed = gobo_arena_print(arena, "%.*s",
                                                   (int)(gobo_file_name_of(work) - work - 1), work),
                     .shaders = shaders};
    if (!state.installed || !shaders || !GOBO_PUSH(state.files, path))
        return gobo_error_memory(error);
    gobo_effect_bench bench;
    bool ok = gobo_effect_bench_open(&bench, options, error);
    if (ok && gobo_effect_bench_load(&bench, options->subject, error))
        gobo_graph_list_files(bench.session.renderer, note_file, &state);
    else
        ok = ok && options->force && gobo_error_code(error) != GOBO_ERROR_WRONG_KIND;
    gobo_session_close(&bench.session);
    size_t shared = shared_folder(&state.files);
    const char *folder = gobo_arena_print(arena, "%.*s", shared ? (int)shared - 1 : 0, path);
    drop_start(&state.files, shared);
    parcel->effect = gobo_arena_print(arena, "%s/%s", parcel->folder, path + shared);
    ok = ok && ((folder && parcel->effect && !state.failed) || gobo_error_memory(error)) &&
         copy_files(parcel, folder, &state.files, error);
    free(state.files.items);
    return ok;
}

/* An archive's name loses its extensions, and its version and platform. */
static const char *name_of_archive(gobo_arena *arena, const char *path)
{
    char *name = gobo_arena_print(arena, "%s", gobo_file_name_of(path));
    for (int i = 0; name && i < 2; i++)
        if (!i || gobo_has_extension(name, ".tar"))
            name[gobo_extension_of(name) - name] = 0;
    for (char *dash = name; dash && (dash = strchr(dash, '-')); dash++)
        if (dash > name && dash[1] >= '0' && dash[1] <= '9')
            return gobo_arena_print(arena, "%.*s", (int)(dash - name), name);
    return name;
}

bool gobo_parcel_gather(gobo_parcel *parcel, const gobo_options *options, gobo_error *error)
{
    gobo_arena *arena = &parcel->arena;
    const char *path = gobo_path_absolute(arena, options->subject);
    const char *unpacked = gobo_arena_print(arena, "%s/unpacked", parcel->work);
    parcel->folder = gobo_arena_print(arena, "%s/new", parcel->work);
    if (!path || !unpacked || !parcel->folder)
        return gobo_error_memory(error);
    const char *own = gobo_file_name_of(path);
    if (gobo_stamp_of(path).kind == GOBO_STAMP_FOLDER) {
        const char *above = gobo_arena_print(arena, "%.*s", (int)(own - path - 1), path);
        bool is_build = gobo_folder_is_build(path);
        parcel->name = is_build && above ? gobo_file_name_of(above) : own;
        return is_build                       ? gather_build(parcel, path, unpacked, error)
               : gobo_folder_is_project(path) ? gather_project(parcel, path, unpacked, error)
                                              : gather_folder(parcel, path, error);
    }
    bool is_archive = gobo_has_extension(path, ".zip.tar.tgz.gz.xz.bz2.zst");
    parcel->name = is_archive
                       ? name_of_archive(arena, path)
                       : gobo_arena_print(arena, "%.*s", (int)(gobo_extension_of(own) - own), own);
    if (!parcel->name)
        return gobo_error_memory(error);
    if (!is_archive)
        return gobo_name_is_library(path) ? gather_library(parcel, path, error)
                                          : gather_effect(parcel, options, path, error);
    gobo_progress_say("unpacking %s", own);
    const char *const tar[] = {"tar", "-xf", path, "-C", unpacked, NULL};
    const char *const unzip[] = {"unzip", "-qq", "-o", "-P", "", path, "-d", unpacked, NULL};
    return gather_from(parcel, gobo_has_extension(path, ".zip") && !TAR_READS_ZIP ? unzip : tar,
                       unpacked, error);
}
