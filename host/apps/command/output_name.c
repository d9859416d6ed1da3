#include "command/output_name.h"

#include "command/frame_name.h"

#include <string.h>

static size_t stem_length(const char *path)
{
    return (size_t)(gobo_extension_of(path) - path);
}

/* The files are sorted, so those that start with one stem and a dot lie together. */
static bool shares_stem(const gobo_paths *files, int64_t index)
{
    const char *path = files->items[index];
    size_t length = stem_length(path);
    for (int step = -1; step <= 1; step += 2)
        for (int64_t i = index + step;
             i >= 0 && i < files->count && strncmp(files->items[i], path, length + 1) == 0;
             i += step)
            if (stem_length(files->items[i]) == length)
                return true;
    return false;
}

/* A file that changes its format drops its old extension, unless only that tells it from another.
 */
static const char *name_for_file(const gobo_paths *files, int32_t index, const char *output,
                                 gobo_arena *arena)
{
    const char *name = gobo_file_name_of(files->items[index]), *field = gobo_output_field(output);
    int stem = (int)(shares_stem(files, index) ? strlen(name) : stem_length(name));
    if (field)
        return gobo_arena_print(arena, "%.*s%.*s%s", (int)(field - output), output, stem, name,
                                field + strlen("%s"));
    const char *slash = *gobo_file_name_of(output) ? "/" : "";
    if (gobo_image_can_save(name, NULL, NULL))
        return gobo_arena_print(arena, "%s%s%s", output, slash, name);
    return gobo_arena_print(arena, "%s%s%.*s%s", output, slash, stem, name,
                            gobo_has_extension(name, ".hdr") ? ".exr" : ".png");
}

const char *gobo_output_name(const gobo_session *session, const char *output, int32_t number,
                             gobo_arena *arena)
{
    if (gobo_session_has_folder(session))
        return name_for_file(&session->lead->files, number, output, arena);
    return session->sequence ? gobo_frame_name_in(arena, output, number) : output;
}
