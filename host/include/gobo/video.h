/* Frames of video as a renderer's inputs and outputs. They cross to and from the GPU as the planes
 * that codecs use, and are converted there. A frame that goes in and comes out in one format keeps
 * its samples, the subsampled ones too. Draft: it can change in any release. */
#ifndef GOBO_VIDEO_H
#define GOBO_VIDEO_H

#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How samples stand for light. With PQ and HLG, a light of 1 is the reference white of 203 nits. */
enum {
    GOBO_TRANSFER_SRGB,
    GOBO_TRANSFER_LINEAR,
    GOBO_TRANSFER_GAMMA22,
    GOBO_TRANSFER_GAMMA28,
    GOBO_TRANSFER_PQ,
    GOBO_TRANSFER_HLG, /* as on a display of 1000 nits */
};

/* Flags of a format. */
enum {
    GOBO_VIDEO_FULL_RANGE = 1 << 0,
    GOBO_VIDEO_ALPHA = 1 << 1, /* not premultiplied. Without it, an output is laid over black */
    GOBO_VIDEO_GREY = 1 << 2,  /* there are no planes 1 and 2 */
    /* Subsampled chroma lies on the first of its pixels, and not between them. */
    GOBO_VIDEO_COSITED_X = 1 << 3,
    GOBO_VIDEO_COSITED_Y = 1 << 4,
    /* How the planes become the upright picture: mirrored first, and then transposed. */
    GOBO_VIDEO_MIRROR_X = 1 << 5,
    GOBO_VIDEO_MIRROR_Y = 1 << 6,
    GOBO_VIDEO_TRANSPOSE = 1 << 7,
    /* An output keeps colours outside the range of R, G and B wherever its samples can hold them,
     * as those of most clips do. */
    GOBO_VIDEO_UNCLAMPED = 1 << 8,
};

typedef struct gobo_video_format {
    uint32_t size;
    uint32_t flags;
    uint32_t width, height; /* of plane 0. An output takes them from the renderer's size */
    uint32_t depth;         /* from 8 to 16. Above 8, a sample is the low bits of a uint16_t */
    uint32_t transfer;
    /* Planes 1 and 2 are narrower and lower by these powers of two: up to 2, or 1 in an output. */
    uint32_t chroma_shift[2];
    /* The matrix of Y, Cb and Cr, such as BT.709's 0.2126 and 0.0722. Zeros: R, G and B. */
    float luma_red, luma_blue;
    float primaries[8]; /* the x and y of red, green, blue and white. Zeros: sRGB's */
} gobo_video_format;

typedef struct gobo_video_frame {
    uint32_t size;
    uint32_t reserved;
    const gobo_video_format *format;
    const void *planes[4]; /* the last is alpha */
    int64_t strides[4];    /* in bytes */
} gobo_video_frame;

/* As gobo_renderer_set_input: the texture `name` is the frame, upright and in linear light. */
GOBO_API bool gobo_renderer_set_video_input(gobo_renderer *renderer, const char *name,
                                            const gobo_video_frame *frame, gobo_error *error);

enum {
    GOBO_MOST_VIDEO_OUTPUTS = 8
};

/* Has frames deliver their picture in this format too, through gobo_frame_desc's `video`, which is
 * given `index`. NULL removes that output. */
GOBO_API bool gobo_renderer_set_video_output(gobo_renderer *renderer, uint32_t index,
                                             const gobo_video_format *format, gobo_error *error);

/* Whether the running graph's output has been through a tone curve, and so is no longer HDR. */
GOBO_API bool gobo_renderer_maps_tones(const gobo_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
