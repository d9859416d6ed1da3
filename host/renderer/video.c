/* The embedding API's frames of video. */
#include "renderer/renderer.h"

#include "renderer/build/output.h"
#include "renderer/build/planes.h"

#include <string.h>

static bool read_format(const gobo_video_format *theirs, uint32_t most_shift,
                        gobo_video_format *format, gobo_error *error)
{
    gobo_struct_read(format, sizeof *format, theirs);
    format->size = sizeof *format;
    if (format->depth < 8 || format->depth > 16)
        return gobo_error_as(error, BAD_VALUE, "expected a depth from 8 to 16, but it is %u",
                             format->depth);
    if (format->transfer > GOBO_TRANSFER_HLG || format->flags >= 2 * GOBO_VIDEO_UNCLAMPED)
        return gobo_error_as(error, BAD_VALUE, "a video format has an unknown transfer or flag");
    if (format->chroma_shift[0] > most_shift || format->chroma_shift[1] > most_shift)
        return gobo_error_as(error, UNSUPPORTED, "chroma is subsampled by more than %u",
                             1u << most_shift);
    float red = format->luma_red, blue = format->luma_blue;
    return (red == 0 && blue == 0) || (red > 0 && blue > 0 && red + blue < 1) ||
           gobo_error_as(error, BAD_VALUE, "%g and %g are no weights of red and blue in luma", red,
                         blue);
}

static bool is_same_format(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(gobo_video_format)) == 0;
}

static bool upload(gobo_renderer *renderer, gobo_object *buffer, const gobo_video_frame *frame,
                   const gobo_plane_layout *layout, gobo_error *error)
{
    unsigned char *mapped = gobo_copies_refill(&renderer->engine.copies, buffer, error);
    for (uint32_t i = 0; mapped && i < 4; i++)
        for (uint32_t y = 0; y < layout->rows[i]; y++)
            memcpy(mapped + layout->offsets[i] + (size_t)y * layout->strides[i],
                   (const char *)frame->planes[i] + y * frame->strides[i], layout->row_bytes[i]);
    return mapped != NULL;
}

bool gobo_renderer_set_video_input(gobo_renderer *renderer, const char *name,
                                   const gobo_video_frame *theirs, gobo_error *error)
{
    gobo_video_frame frame;
    gobo_import import = {0};
    gobo_struct_read(&frame, sizeof frame, theirs);
    if (!gobo_name_check(name, error) || !read_format(frame.format, 2, &import.video, error) ||
        !gobo_renderer_check_size(renderer, import.video.width, import.video.height, error))
        return false;
    gobo_plane_layout layout = gobo_plane_layout_of(&import.video);
    if (layout.bytes > renderer->engine.runtime.most_buffer_bytes)
        return gobo_error_as(error, LIMIT, "a frame of %llu MiB is more than this device can read",
                             (unsigned long long)(layout.bytes >> 20));
    for (uint32_t i = 0; i < 4; i++)
        if (layout.rows[i] && !frame.planes[i])
            return gobo_error_as(error, MISSING, "input '%s': the frame lacks plane %u", name, i);

    const gobo_import *present = gobo_renderer_running_import(renderer, name);
    if (present && is_same_format(&present->video, &import.video))
        return upload(renderer, present->picture, &frame, &layout, error);
    import.picture = gobo_object_create(renderer->engine.device,
                                        &(gobo_object_desc){name, .bytes = layout.bytes}, error);
    bool ok = import.picture && upload(renderer, import.picture, &frame, &layout, error) &&
              gobo_renderer_put_import(renderer, name, &import, error);
    gobo_object_release(import.picture);
    return ok;
}

bool gobo_renderer_set_video_output(gobo_renderer *renderer, uint32_t index,
                                    const gobo_video_format *theirs, gobo_error *error)
{
    gobo_video_format format = {0};
    if (index >= GOBO_MOST_VIDEO_OUTPUTS)
        return gobo_error_as(error, LIMIT, "more than the limit of %d video outputs",
                             GOBO_MOST_VIDEO_OUTPUTS);
    if (theirs && !read_format(theirs, 1, &format, error))
        return false;
    gobo_video_format *present = &renderer->draft.setup.videos[index];
    if (!is_same_format(present, &format) && !gobo_draft_change(&renderer->draft, error))
        return false;
    *present = format;
    return true;
}

bool gobo_renderer_maps_tones(const gobo_renderer *renderer)
{
    const gobo_build *build = renderer->builder.live;
    return build && gobo_output_maps_tones(build);
}
