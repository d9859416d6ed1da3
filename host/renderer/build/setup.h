/* What a build depends on beside the document, the catalog and the scene. */
#ifndef GOBO_RENDERER_BUILD_SETUP_H
#define GOBO_RENDERER_BUILD_SETUP_H

#include "vulkan/frame/engine.h"

#include <gobo/ext/inspect.h>

enum {
    GOBO_MOST_IMPORTS = 32,
    GOBO_NAME_BYTES = GOBO_LONGEST_NAME + 1
};

/* A picture or an image of the program's, as a graph texture. */
typedef struct gobo_import {
    char name[GOBO_NAME_BYTES];
    gobo_object *picture;
    gobo_video_format video;  /* with a size, `picture` is a buffer that holds such planes */
    gobo_vulkan_target first; /* its meaning is kept below */
    char meaning[GOBO_NAME_BYTES];
    void (*get)(void *user, gobo_vulkan_target *image);
    void *user;
} gobo_import;

/* Copies one mip and layer of a resource, as it is after a pass, into an RGBA32F texture that later
 * tasks find as "tap". If the build lacks either name, there is no such texture. */
typedef struct gobo_tap {
    char pass[GOBO_NAME_BYTES], resource[GOBO_NAME_BYTES];
    uint32_t mip, layer;
} gobo_tap;

typedef struct gobo_setup {
    uint32_t size[2];
    float max_resolution;
    uint32_t encoding;
    bool light;    /* frames can deliver the scene's light */
    bool delivers; /* a frame has asked for its picture or light, beside an import's */
    bool presents; /* frames can draw into the program's image */
    gobo_video_format videos[GOBO_MOST_VIDEO_OUTPUTS]; /* no size: there is no such output */
    char show[GOBO_NAME_BYTES];
    char layers[GOBO_MOST_LAYERS][GOBO_NAME_BYTES];
    uint32_t layer_count;
    gobo_tap tap;
    /* A task type that runs last, named after itself and outside the document. Its "source" is the
     * graph's output, and its "output" goes to the window but not into pictures. */
    char overlay[GOBO_NAME_BYTES];
    uint32_t thumbnail_width;   /* 0: the overlay gets no thumbnails */
    char wipe[GOBO_NAME_BYTES]; /* the task that the overlay compares, if any */
    float wipe_edge;            /* from 0 to 1; it changes with no build */
    gobo_import imports[GOBO_MOST_IMPORTS];
    uint32_t import_count;
} gobo_setup;

/* A setup holds a reference to each of its pictures. Zero is an empty one. */
void gobo_setup_copy(gobo_setup *copy, const gobo_setup *setup);
void gobo_setup_clear(gobo_setup *setup);

#endif
