/* The host's pass that turns any texture into a picture. */
#ifndef GOBO_RENDERER_BUILD_CONVERT_H
#define GOBO_RENDERER_BUILD_CONVERT_H

#include "vulkan/frame/exec.h"

enum {
    GOBO_CONVERT_GREY = 1 << 0,       /* the first channel stands for all three */
    GOBO_CONVERT_STRAIGHTEN = 1 << 1, /* divides by alpha */
    GOBO_CONVERT_ENCODE = 1 << 2,     /* to sRGB */
    GOBO_CONVERT_NEAREST = 1 << 3,
    GOBO_CONVERT_DISPLAY = 1 << 4,     /* a glow on a transparent background gets an alpha */
    GOBO_CONVERT_IS_STRAIGHT = 1 << 5, /* the source's colour is not multiplied by its alpha */
};

typedef struct gobo_conversion {
    gobo_engine *engine;
    gobo_build_pass *pass; /* its `user` is this */
    gobo_resource picture;
    uint32_t flags; /* frame */
    int32_t slice;
    bool idle;    /* frame: the pass only keeps the source needed */
    bool exposed; /* the pre-exposure is divided out */
} gobo_conversion;

/* Adds a pass of the host's that calls `execute`. NULL fails the build, here and below. */
gobo_build_pass *gobo_host_pass(gobo_build *build, uint32_t kind, const char *name,
                                void (*execute)(gobo_cmd *cmd, void *user), void *user);

/* Adds a texture and the pass of the same name that fills it from one mip and layer or slice of
 * `source`. The flags and the exposure are at first those that its format and meaning call for.
 * A picture of GOBO_FORMAT_RGBA8 is always encoded. */
gobo_conversion *gobo_convert(gobo_res *source, uint32_t mip, uint32_t layer,
                              const gobo_texture_desc *picture);

#endif
