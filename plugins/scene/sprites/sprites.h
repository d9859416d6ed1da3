/* What the types sprites and particles share. */
#ifndef SPRITES_H
#define SPRITES_H

#include <gobo/effect.h>
#include <gobo/ext/scene.h>

extern const gobo_task_type particles_type;

/* As in <gobo/sprite.glsl>. */
typedef struct sprite {
    float position[3], size;
    float color[4];
    float angle, cell, reserved[2];
} sprite;

enum {
    MOST_SPRITES = 1 << 20
};

/* The first ports of both. */
enum {
    TARGET,
    DEPTH,
    OUTPUT,
    SHARED_PORT_COUNT
};

#define SHARED_PORTS                                                                               \
    {.name = "target", .doc = "The picture to draw over", .formats = GOBO_FORMATS_COLOR},          \
        GOBO_DEPTH_PORT,                                                                           \
    {                                                                                              \
        .name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT                           \
    }

/* The first parameters of both, which say how sprites look. */
enum {
    PICTURE,
    SHEET,
    INTENSITY,
    LIGHTING,
    ADDITIVE,
    SOFTNESS,
    SORT,
    SHARED_PARAM_COUNT
};

/* clang-format off */
#define SHARED_PARAMS(usual_intensity, usual_additive)                                             \
    {.name = "file", .doc = "A picture; without one, a soft disc", .type = GOBO_PARAM_FILE},       \
    {.name = "sheet", .doc = "The columns and rows of cells in the picture",                       \
     .type = GOBO_PARAM_VECTOR, .components = 2, .initial = "1,1", .min = 1, .max = 256},          \
    {.name = "intensity", .doc = "Times a white card in the scene's daylight, or at least 1 nit", \
     .initial = (usual_intensity), .max = 1e6},                                                    \
    {.name = "lighting", .doc = "From shining by themselves, to being lit and shadowed",           \
     .initial = "0", .max = 1},                                                                    \
    {.name = "additive", .doc = "From covering what is behind, to only adding light",              \
     .initial = (usual_additive), .max = 1},                                                       \
    {.name = "softness", .doc = "How far before a surface they fade, as a share of their size",    \
     .initial = "0.25", .max = 10},                                                                \
    {.name = "sort", .doc = "Draw them from back to front, unless they are wholly additive",       \
     .type = GOBO_PARAM_BOOL, .initial = "true"}
/* clang-format on */

/* [frame] A length that suits the scene: a tenth of its diagonal, or 1 without one. */
float sprites_usual_length(gobo_task *task, const gobo_scene_api *scene);

#endif
