#include "command/listing.h"

#include "command/frame_name.h"
#include "command/messages.h"

#include <stdlib.h>
#include <string.h>

typedef GOBO_ARRAY(int32_t) numbers;

bool gobo_name_is_picture(const char *path)
{
    return gobo_has_extension(path, ".png.jpg.jpeg.jpe.jfif.webp.tif.tiff.hdr.exr");
}

bool gobo_name_is_video(const char *path)
{
    return gobo_has_extension(path, ".mp4.m4v.mov.3gp.mkv.webm.avi.ts.mts.m2ts.mpg.mpeg.vob.flv.ogv"
                                    ".wmv.mxf.nut.dv.ivf.y4m.h264.hevc.m3u8");
}

bool gobo_list_pictures(const char *folder, bool quiet, gobo_arena *arena, gobo_paths *paths,
                        gobo_error *error)
{
    if (!gobo_folder_list(folder, arena, paths, error))
        return false;
    const char *slash = *gobo_file_name_of(folder) ? "/" : "", *example = NULL;
    uint32_t count = 0, others = 0;
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *name = paths->items[i];
        const char *path = gobo_arena_print(arena, "%s%s%s", folder, slash, name);
        if (!path)
            return gobo_error_memory(error);
        uint64_t kind = gobo_stamp_of(path).kind;
        if (*name == '.')
            continue;
        if (kind <= GOBO_STAMP_FILE && gobo_name_is_picture(name))
            paths->items[count++] = path;
        else if (!others++)
            example = path;
    }
    paths->count = count;
    if (count && others && !quiet) {
        gobo_error note;
        gobo_error_format(&note, "left out what is not named as a picture: %s%s", example,
                          others > 1 ? gobo_arena_print(arena, " and %u more", others - 1) : "");
        gobo_print_log(NULL, GOBO_LOG_INFO, note.message);
    }
    return count || gobo_error_as(error, NOT_FOUND, "%s holds no pictures", folder);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

/* Two names whose numbers differ in every digit show where the number lies. */
static bool find_numbers(const char *pattern, gobo_arena *arena, numbers *found, gobo_error *error)
{
    const char *own = gobo_file_name_of(pattern);
    const char *one = gobo_frame_name_in(arena, own, 1111111111),
               *two = gobo_frame_name_in(arena, own, 2000000000);
    const char *whole = gobo_frame_name_in(arena, pattern, 0);
    const char *folder =
        whole ? gobo_arena_print(arena, "%.*s.", (int)(gobo_file_name_of(whole) - whole), whole)
              : NULL;
    if (!one || !two || !folder)
        return gobo_error_memory(error);
    if (gobo_frame_name_fields(own) != 1 || gobo_frame_name_fields(pattern) != 1)
        return gobo_error_as(error, BAD_VALUE,
                             "%s: expected one place for the number, in the file's own name",
                             pattern);
    size_t before = 0;
    while (one[before] == two[before])
        before++;
    size_t around = strlen(one) - strlen("1111111111");
    gobo_paths names = {0};
    bool ok = gobo_folder_list(folder, arena, &names, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        if (strlen(name) <= around)
            continue;
        char digits[16];
        snprintf(digits, sizeof digits, "%.*s", (int)(strlen(name) - around), name + before);
        long long number = strtoll(digits, NULL, 10);
        char *expected =
            llabs(number) <= GOBO_LAST_FRAME ? gobo_frame_name(own, (int32_t)number) : NULL;
        if (expected && strcmp(expected, name) == 0)
            ok = GOBO_PUSH(*found, (int32_t)number) || gobo_error_memory(error);
        free(expected);
    }
    free(names.items);
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, compare_numbers);
    return ok &&
           (found->count || gobo_error_as(error, NOT_FOUND, "no file is named like %s", pattern));
}

static bool list_run(const char *pattern, const numbers *found, int32_t from, int32_t to,
                     gobo_arena *arena, gobo_paths *paths, int32_t *first, gobo_error *error)
{
    uint32_t at = 0;
    *first = found->items[0];
    while (at + 1 < found->count && found->items[at] < from) {
        at++;
        *first = found->items[at] == found->items[at - 1] + 1 ? *first : found->items[at];
    }
    int32_t missing = from;
    while (at < found->count && found->items[at++] == missing)
        missing++;
    if (missing == from || missing <= GOBO_MIN(to, found->items[found->count - 1]))
        return gobo_error_as(error, NOT_FOUND, "%s is missing; the files run from %d to %d",
                             gobo_frame_name_in(arena, pattern, missing), found->items[0],
                             found->items[found->count - 1]);
    for (int32_t number = *first; number < missing && number <= to; number++) {
        const char *path = gobo_frame_name_in(arena, pattern, number);
        if (!path || !GOBO_PUSH(*paths, path))
            return gobo_error_memory(error);
    }
    return true;
}

bool gobo_list_numbered(const char *pattern, const gobo_numbers *range, gobo_arena *arena,
                        gobo_paths *paths, int32_t *first, gobo_error *error)
{
    numbers found = {0};
    bool ok = find_numbers(pattern, arena, &found, error) &&
              list_run(pattern, &found, range ? (int32_t)range->v[0] : found.items[0],
                       range ? (int32_t)range->v[1] : INT32_MAX, arena, paths, first, error);
    free(found.items);
    return ok;
}
