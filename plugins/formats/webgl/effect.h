/* An effect written for WebGL or old OpenGL: its parameters, images and passes.
 *
 * A format fills in a web_effect in `init`, and this library does the rest. Every texture that the
 * passes see has its bottom row first, as in OpenGL, so gl_FragCoord, dFdy and texelFetch need no
 * translation. A function that returns false, NULL or WEB_NONE has failed the task. */
#ifndef FORMATS_WEBGL_EFFECT_H
#define FORMATS_WEBGL_EFFECT_H

#include "common/compile.h"
#include "common/passes.h"

#include <gobo/effect.h>
#include <gobo/ext/files.h>
#include <gobo/ext/opener.h>

#define WEB_NONE UINT32_MAX

enum {
    WEB_MOST_PARAMS = 256,
    WEB_MOST_IMAGES = 128,
    WEB_KEYS = 256,
    WEB_CUBE_FACES = 6,
};

/* A pass's textures take the slots from the first up to that of the uniforms. */
enum {
    WEB_FIRST_SLOT = GOBO_EFFECT_NEXT,
    WEB_UNIFORMS_SLOT = GOBO_SLOTS - 1,
};

/* The rows of gobo_uniforms, which shaders/formats/webgl/inputs.glsl reads. */
enum {
    WEB_PASS_ROW,
    WEB_MOUSE_ROW,
    WEB_FIRST_PARAM_ROW,
};

/* Every format's first parameter. */
enum {
    WEB_FILE_PARAM
};

typedef enum web_image_kind {
    WEB_BUFFER,   /* passes draw into it */
    WEB_PORT,     /* an input, encoded and turned over */
    WEB_RAW_PORT, /* an input as Gobo holds it */
    WEB_PICTURE,  /* a texture of the task's own */
    WEB_KEYBOARD,
} web_image_kind;

/* The images that every effect starts with. */
enum {
    WEB_RESULT,
    WEB_BLACK,
};

typedef struct web_image {
    const char *name;
    web_image_kind kind;
    bool has_mips;

    uint32_t port;
    const char *if_unwired; /* the error; NULL: an unwired port is black */

    gobo_resource picture;

    gobo_format format;
    uint32_t cube_size;         /* 0: the buffer is flat */
    bool is_persistent;         /* until it is drawn into, it holds the last frame's contents */
    const char *width, *height; /* for the effect's `measure` */
} web_image;

typedef struct web_read {
    uint32_t image;
    gobo_sampler sampler;
    bool uses_mips;
    uint32_t slot; /* web_add_read chooses it */
} web_read;

typedef struct web_pass {
    const char *name;
    uint32_t target; /* an image; that of the last pass is the effect's output */
    uint32_t number; /* for the shader; a cube's faces count on from it */
    gobo_shader vertex, fragment, compute;
    FX_LIST(web_read) reads;
    bool discards; /* texels that it leaves out are cleared, unless the target is persistent */
} web_pass;

/* What goes with each parameter. */
typedef struct web_uniform {
    const char *name;      /* in the shader */
    const int32_t *values; /* what each choice of an enum stands for */
    bool is_event;         /* true only in the frame in which the parameter becomes so */
} web_uniform;

/* What changes from frame to frame. It is plain data, and outlives a swap. */
typedef struct web_live {
    uint64_t buffers; /* a hash of the persistent buffers that `frame` counts for */
    int32_t frame;
    bool has_drawn;             /* in that frame */
    float pointer[2], click[2]; /* as fractions of the picture, from its bottom left */
    bool is_dragging, is_click_new;
    uint32_t keys[3][WEB_KEYS / 32]; /* bits: down, pressed in this frame, toggled */
    bool was_set[WEB_MOST_PARAMS], fires[WEB_MOST_PARAMS];
} web_live;

/* A task's `state`. */
typedef struct web_effect {
    gobo_task *task; /* during `init` */
    const gobo_tables *type;
    fx_files files;
    FX_LIST(const char *) texts; /* of each file */
    FX_LIST(gobo_port) ports;    /* the type's, and then the file's */
    FX_LIST(gobo_param) params;  /* likewise */
    FX_LIST(web_uniform) uniforms;
    FX_LIST(web_image) images;
    FX_LIST(web_pass) passes;

    uint32_t import_flags, export_flags; /* FX_*, besides FX_BOTTOM_UP */
    bool is_unclamped;                   /* the result may leave the range from 0 to 1 */
    bool has_source_size;                /* and not the picture's, where the two differ */
    bool needs_samplers;                 /* an unwired `uniform sampler2D` is an error, not black */
    bool rescales_buffers;               /* a new size does not start persistent ones afresh */
    bool reads_mouse, reads_keys, reads_past;
    /* [record] Changes `size` from the effect's to the buffer's. May be NULL. */
    bool (*measure)(gobo_task *task, const web_image *buffer, fx_size *size);

    web_live live;
} web_effect;

/* A task's `build`. */
typedef struct web_build {
    fx_size size;
    uint64_t buffers;
} web_build;

/* ---- init ---- */

/* `type` has the ports "source" and "output" first, and WEB_FILE_PARAM. */
web_effect *web_begin(gobo_task *task, const gobo_tables *type);
gobo_status web_end(web_effect *effect);

/* Each returns an index. A name that is taken gets a number after it. */
uint32_t web_add_param(web_effect *effect, const gobo_param *param, const web_uniform *uniform);
uint32_t web_add_port(web_effect *effect, const gobo_port *port);
uint32_t web_add_image(web_effect *effect, const web_image *image);
/* One file, or the six faces of a cube map, with GOBO_LOAD_* flags. Each is loaded once. */
uint32_t web_add_picture(web_effect *effect, const char *const *paths, uint32_t count,
                         uint32_t flags);
/* Two rows of a silent sound, each at one level: 0 for a spectrum, and 0.5 for a wave. */
uint32_t web_add_silence(web_effect *effect, uint32_t width, const float levels[2]);

/* These give WEB_NONE for a name that they do not find, which is no failure. */
uint32_t web_find_param(const web_effect *effect, const char *uniform);
uint32_t web_find_image(const web_effect *effect, const char *name);

/* Makes the pass read an image, and returns the slot. */
uint32_t web_add_read(web_effect *effect, web_pass *pass, web_read read);
bool web_add_pass(web_effect *effect, const web_pass *pass);

/* Numbers as a parameter's `initial`. */
const char *web_numbers_text(gobo_task *task, const float *numbers, uint32_t count);
/* A copy in lower case. */
char *web_lower_case(gobo_task *task, const char *text);

/* ---- The rest of a task type ---- */

gobo_status web_record(gobo_task *task);
void web_event(gobo_task *task, uint32_t id, const gobo_event *event);
/* The tables of GOBO_EXT_STATE and GOBO_EXT_PAST. */
const void *web_extension(const char *id);
/* [execute] For an fx_pass. */
void web_bind_uniforms(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass);

/* The members that every format's gobo_task_type has. */
#define WEB_TASK_TYPE                                                                              \
    .size = sizeof(gobo_task_type), .stage = GOBO_STAGE_AFTER_TONEMAP,                             \
    .state_size = sizeof(web_effect), .build_size = sizeof(web_build), .event = web_event

#define WEB_REQUIRED_EXTENSIONS GOBO_NAMES(GOBO_EXT_GLSL, GOBO_EXT_FILES)

#define WEB_INPUT_PORT(port_name, port_doc)                                                        \
    {                                                                                              \
        .name = (port_name), .doc = (port_doc), .flags = GOBO_PORT_OPTIONAL,                       \
        .formats = GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH                                         \
    }
#define WEB_PORTS                                                                                  \
    WEB_INPUT_PORT("source", "The picture to work on; a generator needs none"),                    \
    {                                                                                              \
        .name = "output", .doc = "The result", .flags = GOBO_PORT_OUTPUT                           \
    }

#endif
