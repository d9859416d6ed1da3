/* The options of render, view, run, graph, list, check and install. Text points into argv, and zero
 * is "not given". */
#ifndef GOBO_APPS_COMMAND_OPTIONS_H
#define GOBO_APPS_COMMAND_OPTIONS_H

#include <gobo/scene.h>
#include <gobo/system.h>

/* Bits, so that an option can serve several commands. */
typedef enum gobo_command {
    GOBO_COMMAND_RENDER = 1 << 0,
    GOBO_COMMAND_VIEW = 1 << 1,
    GOBO_COMMAND_GRAPH = 1 << 2,
    GOBO_COMMAND_LIST = 1 << 3,
    GOBO_COMMAND_CHECK = 1 << 4,
    GOBO_COMMAND_RUN = 1 << 5,
    GOBO_COMMAND_INSTALL = 1 << 6,
} gobo_command;

/* A NULL follows the last, unless there are none. */
typedef GOBO_ARRAY(const char *) gobo_words;

/* The one to three numbers of an option. */
typedef struct gobo_numbers {
    double v[3];
    bool given;
} gobo_numbers;

typedef struct gobo_options {
    gobo_command command;
    const char *subject; /* the scene, or what to list or check */
    const char *graph, *show, *camera, *env, *clip, *variant, *device, *stats, *trace, *save, *only,
        *picture_folder, *codec, *pixel_format;
    gobo_words outputs, add, wire, set, keys, layers, disable, enable, inputs, allow, plugins,
        codec_options;
    gobo_numbers size, input_size, resolution, eye, target, fov, sun, scene, time, frames, fps,
        turntable_frames, warmup, ui_scale, hang_limit;
    gobo_numbers env_turn, env_blur, sun_direction, sun_color, sun_size;
    uint32_t format; /* GOBO_REPORT_* */
    uint32_t depth;  /* bits in a channel of a PNG */
    bool ground, turntable, transparent, watch, validate, no_alias, no_cull, no_fuse, resume,
        no_vsync, json, quiet, help;

    const char *project; /* a plugin's, to build on each save */
    bool force;

    /* Of view and of render --watch. */
    bool no_recover;
    char **arguments;               /* all of them, from the command's name on */
    struct gobo_recovery *recovery; /* or NULL */

    /* Of run. */
    char **program; /* and its arguments; ends with NULL */
    const char *effects_key, *inspector_key;
    bool inspect;
} gobo_options;

/* `options` starts as zeros but for its command. `argv` holds only arguments, and ends with NULL.
 */
bool gobo_options_parse(gobo_options *options, char **argv, gobo_error *error);
void gobo_options_free(gobo_options *options);

/* Parses the arguments and calls `run`, unless they are wrong or ask for help. Returns the exit
 * status. */
int gobo_options_run(gobo_command command, int argc, char **argv,
                     int (*run)(const gobo_options *options));

gobo_view gobo_options_view(const gobo_options *options);

/* Whether an output is "-", which is raw pixels on standard output. */
bool gobo_output_is_raw(const char *output);
bool gobo_output_is_png(const char *output);
bool gobo_output_is_video(const char *output);
/* Where the name of a folder's file goes: the %s in the output's own name, or NULL. */
const char *gobo_output_field(const char *output);
/* The FILE of a --layer, which is NAMES=FILE, or NULL if it is only NAMES. */
const char *gobo_layer_output(const char *layer);
/* The PATH of an --input, which is NAME=PATH or PATH. */
const char *gobo_input_path(const char *input);
/* `extensions` is a list such as ".png.jpg". Letter case does not matter. */
bool gobo_has_extension(const char *path, const char *extensions);

#define GOBO_LAST_FRAME 1000000000
#define GOBO_LONGEST_WARMUP 1e6 /* frames */
#define GOBO_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

#endif
