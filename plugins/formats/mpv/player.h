/* A video player's way from a decoded frame to the screen, as libplacebo has it by default, with a
 * user shader's hooks along it. Everything here is for `record`. */
#ifndef MPV_PLAYER_H
#define MPV_PLAYER_H

#include "script.h"

#include "common/passes.h"

/* The task's parameters. The file's own follow. */
enum {
    PATH,
    VIDEO,
    FIRST_PARAMETER
};

/* The kinds of video that the source can stand for. */
enum {
    VIDEO_AUTO,
    VIDEO_RGB,
    VIDEO_YUV444,
    VIDEO_YUV420,
};

typedef struct image {
    const char *name;
    gobo_resource texture;
    uint32_t size[2];
    /* Where the picture lies in the texture, in texels. A hook's OFFSET moves it. */
    float origin[2], extent[2];
} image;

typedef struct player {
    gobo_task *task;
    const script *script;
    const gobo_shader *shaders;  /* of the script's hooks */
    const gobo_resource *tables; /* of the script's tables */
    const double *values;        /* of its parameters */
    uint32_t screen[2];
    image reference; /* the plane that others are aligned with */
    FX_LIST(image) saved;
    uint32_t pass_count;
} player;

/* A new texture that the picture fills. It is RGBA16F if the device cannot store to `format`. */
image add_image(player *self, const char *name, const uint32_t size[2], gobo_format format);

/* Whether any hook runs at that stage, or reads what it has or its size. */
bool uses_stage(const script *self, const char *stage);

/* Runs the hooks of a stage, which may replace `hooked`. */
void run_hooks(player *self, const char *stage, image *hooked);

/* From the source to encoded, premultiplied colour at the screen's size. */
gobo_resource play(player *self, gobo_resource source);

#endif
