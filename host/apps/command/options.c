#include "command/options.h"

#include "command/commands.h"
#include "command/edits.h"
#include "command/frame_name.h"
#include "command/messages.h"

#include <gobo/image.h>
#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

enum {
    RENDER = GOBO_COMMAND_RENDER,
    VIEW = GOBO_COMMAND_VIEW,
    GRAPH = GOBO_COMMAND_GRAPH,
    LIST = GOBO_COMMAND_LIST,
    CHECK = GOBO_COMMAND_CHECK,
    RUN = GOBO_COMMAND_RUN,
    INSTALL = GOBO_COMMAND_INSTALL,
    DRAW = RENDER | VIEW | GRAPH,
    ALL = DRAW | LIST | CHECK | INSTALL,
};

#define FARTHEST 1e30

typedef struct option {
    uint32_t commands;
    const char *name, *value, *doc;
    size_t offset;
    /* False if `text` is not what `value` describes. NULL: a flag. */
    bool (*parse)(const struct option *option, const char *text, void *field);
    uint32_t count;
    bool whole;
    double min, max;
} option;

static bool parse_text(const option *row, const char *text, void *field)
{
    (void)row;
    *(const char **)field = text;
    return *text;
}

/* parse_option has made room. */
static bool parse_word(const option *row, const char *text, void *field)
{
    gobo_words *words = field;
    return parse_text(row, text, &words->items[words->count++]);
}

static bool parse_setting(const option *row, const char *text, void *field)
{
    size_t name = strcspn(text, "=");
    return text[name] && strcspn(text, ".") + 1 < name && parse_word(row, text, field);
}

static bool parse_key(const option *row, const char *text, void *field)
{
    gobo_key_option key;
    return gobo_key_option_parse(text, &key) && parse_word(row, text, field);
}

static bool parse_assignment(const option *row, const char *text, void *field)
{
    return *text != '=' && strchr(text, '=') && parse_word(row, text, field);
}

static bool in_range(const option *row, gobo_numbers *numbers)
{
    for (uint32_t i = 0; i < row->count; i++)
        if (numbers->v[i] < row->min || numbers->v[i] > row->max ||
            (row->whole && numbers->v[i] != floor(numbers->v[i])))
            return false;
    numbers->given = true;
    return true;
}

/* Reads all of `text` as `count` finite decimal numbers, with one of `separators` between them. */
static bool read_numbers(const char *text, const char *separators, double *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || end > text + strspn(text, " +-.0123456789eE") || !isfinite(numbers[i]))
            return false;
        end += strspn(end, " ");
        if (i + 1 < count ? !*end || !strchr(separators, *end) : *end != 0)
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_numbers(const option *row, const char *text, void *field)
{
    gobo_numbers *numbers = field;
    return read_numbers(text, ",", numbers->v, row->count) && in_range(row, numbers);
}

/* X,Y,Z, or degrees from +Z towards +X and above the horizon. */
static bool parse_direction(const option *row, const char *text, void *field)
{
    double *v = ((gobo_numbers *)field)->v;
    if (!read_numbers(text, ",", v, 2))
        return parse_numbers(row, text, field) && (v[0] != 0 || v[1] != 0 || v[2] != 0);
    double azimuth = v[0] * GOBO_RADIANS_PER_DEGREE, elevation = v[1] * GOBO_RADIANS_PER_DEGREE;
    v[0] = sin(azimuth) * cos(elevation);
    v[1] = sin(elevation);
    v[2] = cos(azimuth) * cos(elevation);
    return in_range(row, field);
}

static bool parse_depth(const option *row, const char *text, void *field)
{
    (void)row;
    uint32_t *depth = field;
    *depth = strcmp(text, "8") == 0 ? 8 : strcmp(text, "16") == 0 ? 16 : 0;
    return *depth;
}

static bool parse_size(const option *row, const char *text, void *field)
{
    gobo_numbers *size = field;
    return read_numbers(text, "xX", size->v, 2) && in_range(row, size);
}

static bool parse_frames(const option *row, const char *text, void *field)
{
    gobo_numbers *frames = field;
    if (read_numbers(text, "", frames->v, 1))
        frames->v[1] = frames->v[0];
    else if (!read_numbers(text, ":", frames->v, 2))
        return false;
    return frames->v[0] <= frames->v[1] && in_range(row, frames);
}

/* Also a fraction, since 29.97 is really 30000/1001. */
static bool parse_rate(const option *row, const char *text, void *field)
{
    gobo_numbers *rate = field;
    if (!read_numbers(text, "/", rate->v, 2) || rate->v[1] == 0)
        return parse_numbers(row, text, field);
    rate->v[0] /= rate->v[1];
    return in_range(row, rate);
}

static bool parse_format(const option *row, const char *text, void *field)
{
    static const char *const formats[] = {"text", "json", "dot"};
    (void)row;
    uint32_t *format = field;
    for (*format = 0; *format < GOBO_COUNT(formats); ++*format)
        if (gobo_text_equal(text, formats[*format]))
            return true;
    return false;
}

#define WHOLE true
#define REAL false
#define AT(member) offsetof(gobo_options, member)

/* A row with no name is a heading. */
static const option table[] = {
    {DRAW | CHECK | RUN, NULL, NULL, "Output"},
    {RENDER, "--output", "FILE", "A picture, a video, a folder, or - for raw RGBA8; repeatable",
     AT(outputs), parse_word},
    {RENDER, "--layer", "NAME,...[=FILE]",
     "depth, normal, velocity, albedo, cryptomatte, all or TASK.PORT; repeatable", AT(layers),
     parse_word},
    {CHECK, "--output", "DIR", "Save each effect's picture in this folder", AT(picture_folder),
     parse_text},
    {RENDER, "--depth", "8|16", "Bits in a channel of a PNG (default: 8)", AT(depth), parse_depth},
    {CHECK, "--size", "WxH", "The size that effects render (default: 256x192)", AT(size),
     parse_size, 2, WHOLE, 1, 65536},
    {GRAPH, "--format", "text|json|dot", "How to print the graph (default: text)", AT(format),
     parse_format},
    {DRAW, "--size", "WxH", "The picture's size (default: 1280x720)", AT(size), parse_size, 2,
     WHOLE, 1, 65536},
    {DRAW, "--resolution", "F", "Texels per output pixel for the scene (default: 1)",
     AT(resolution), parse_numbers, 1, REAL, 0.0625, 4},
    {DRAW | RUN, "--show", "TASK.PORT", "Output that texture, as it is after that task", AT(show),
     parse_text},
    {VIEW | RUN, "--save", "FILE", "Where Save writes the graph (default: its own file)", AT(save),
     parse_text},
    {VIEW, "--ui-scale", "F", "The panels' size (default: the display's scale)", AT(ui_scale),
     parse_numbers, 1, REAL, 0.5, 4},
    {RUN, "--ui-scale", "F", "The inspector's size (default: 1)", AT(ui_scale), parse_numbers, 1,
     REAL, 0.5, 4},
    {RUN, "--inspect", NULL, "Start with the inspector shown", AT(inspect)},
    {RUN, "--effects-key", "KEY", "Switches the effects off and on (default: F7)", AT(effects_key),
     parse_text},
    {RUN, "--inspector-key", "KEY", "Shows and hides the inspector (default: F8)",
     AT(inspector_key), parse_text},
    {VIEW, "--no-vsync", NULL, "Do not wait for the display's refresh", AT(no_vsync)},

    {DRAW | RUN, NULL, NULL, "Graph"},
    {RUN, "--graph", "FILE", "A graph that reads the texture 'source' (default: image)", AT(graph),
     parse_text},
    {RUN, "--input", "NAME=IMAGE", "Import a picture as the texture NAME; repeatable", AT(inputs),
     parse_word},
    {DRAW, "--graph", "NAME|FILE",
     "default, volumetric, traced, studio, demo, minimal, image or a file", AT(graph), parse_text},
    {DRAW | RUN, "--add", "TYPE|FILE[@STAGE]", "Insert a task or an effect file; repeatable",
     AT(add), parse_word},
    {DRAW | RUN, "--wire", "TASK.PORT=SOURCE", "Connect an input; repeatable", AT(wire),
     parse_setting},
    {DRAW | RUN, "--set", "TASK.PARAM=VALUE", "Set a parameter, a vector as 1,2,3; repeatable",
     AT(set), parse_setting},
    {DRAW | RUN, "--key", "TASK.PARAM@SECONDS[:EASE]=VALUE",
     "A key, also of camera.eye, target, fov or orbit; repeatable", AT(keys), parse_key},
    {DRAW | RUN, "--disable", "TASK", "Switch a task off; repeatable", AT(disable), parse_word},
    {DRAW | RUN, "--enable", "TASK", "Switch a task on; repeatable", AT(enable), parse_word},
    {DRAW, "--input", "NAME=PATH",
     "A picture, video, in%04d.png, folder, or - for raw RGBA8; repeatable", AT(inputs),
     parse_word},
    {DRAW, "--input-size", "WxH", "The size of raw frames (default: that of --size)",
     AT(input_size), parse_size, 2, WHOLE, 1, 65536},

    {DRAW, NULL, NULL, "Scene"},
    {DRAW, "--allow", "DIR", "The scene may also read below this folder; repeatable", AT(allow),
     parse_word},
    {DRAW, "--camera", "NAME|INDEX", "One of the scene's cameras (default: its first)", AT(camera),
     parse_text},
    {DRAW, "--eye", "X,Y,Z", "Where the camera stands", AT(eye), parse_numbers, 3, REAL, -FARTHEST,
     FARTHEST},
    {DRAW, "--target", "X,Y,Z", "What it looks at (default: the scene's centre)", AT(target),
     parse_numbers, 3, REAL, -FARTHEST, FARTHEST},
    {DRAW, "--fov", "DEG", "Its vertical field of view", AT(fov), parse_numbers, 1, REAL, 0.001,
     179},
    {DRAW, "--env", "FILE.hdr|none", "The environment's light and background", AT(env), parse_text},
    {DRAW, "--env-turn", "DEG", "Turn the environment about the vertical", AT(env_turn),
     parse_numbers, 1, REAL, -360, 360},
    {DRAW, "--env-blur", "F", "Blur it as a background, from 0 to 1", AT(env_blur), parse_numbers,
     1, REAL, 0, 1},
    {DRAW, "--ground", NULL, "A floor that shows only shadows and reflections", AT(ground)},
    {DRAW, "--transparent", NULL, "Leave the background's alpha at 0", AT(transparent)},
    {DRAW, "--sun", "TURN,RAISE", "Move the sun, in degrees", AT(sun), parse_numbers, 2, REAL, -360,
     360},
    {DRAW, "--sun-direction", "AZIMUTH,ELEVATION|X,Y,Z", "Where the sun stands", AT(sun_direction),
     parse_direction, 3, REAL, -FARTHEST, FARTHEST},
    {DRAW, "--sun-color", "R,G,B", "The colour of its light", AT(sun_color), parse_numbers, 3, REAL,
     0, 1e6},
    {DRAW, "--sun-size", "DEG", "Its diameter, which softens shadows", AT(sun_size), parse_numbers,
     1, REAL, 0, 45},
    {DRAW, "--scene", "INDEX", "One of the file's scenes, from 0", AT(scene), parse_numbers, 1,
     WHOLE, 0, 1e6},
    {DRAW, "--variant", "NAME|INDEX", "One of the file's sets of materials", AT(variant),
     parse_text},
    {DRAW, "--clip", "NAME|INDEX", "The animation to play, or all or none (default: 0)", AT(clip),
     parse_text},
    {DRAW, "--time", "SECONDS", "The time of a still, or of frame 0", AT(time), parse_numbers, 1,
     REAL, -1e9, 1e9},

    {RENDER, NULL, NULL, "Sequences"},
    {RENDER, "--frames", "A:B", "Frames A to B inclusive, to a name such as out%04d.png",
     AT(frames), parse_frames, 2, WHOLE, -GOBO_LAST_FRAME, GOBO_LAST_FRAME},
    {RENDER, "--fps", "N", "Frames per second (default: 30)", AT(fps), parse_rate, 1, REAL, 0.001,
     1e6},
    {RENDER, "--turntable", NULL, "Orbit once over the frames, as a loop", AT(turntable)},
    {RENDER, "--turntable-frames", "N", "Orbit once in N frames from frame 0, however it is split",
     AT(turntable_frames), parse_numbers, 1, WHOLE, 1, GOBO_LAST_FRAME},
    {RENDER, "--warmup", "N", "Unsaved frames first (default: what the tasks need)", AT(warmup),
     parse_numbers, 1, WHOLE, 0, GOBO_LONGEST_WARMUP},
    {RENDER, "--resume", NULL, "Skip the frames whose files are whole", AT(resume)},

    {RENDER, NULL, NULL, "Video: .mp4, .mov, .mkv and .webm"},
    {RENDER, "--codec", "NAME", "One of FFmpeg's (default: h264, or vp9 in .webm)", AT(codec),
     parse_text},
    {RENDER, "--codec-option", "NAME=VALUE", "One of that encoder's, such as crf=23; repeatable",
     AT(codec_options), parse_assignment},
    {RENDER, "--pixel-format", "NAME", "One of FFmpeg's (default: the nearest to the input's)",
     AT(pixel_format), parse_text},

    {CHECK | INSTALL, NULL, NULL, "Checks"},
    {INSTALL, "--force", NULL, "Install it even if a check fails", AT(force)},
    {CHECK, "--only", "TEXT", "Just the checks and effect files whose names hold this", AT(only),
     parse_text},
    {CHECK | INSTALL, "--graph", "NAME|FILE",
     "A graph that wires a plugin's tasks, if they need one", AT(graph), parse_text},
    {CHECK, "--input", "IMAGE", "What effects work on (default: a test pattern)", AT(inputs),
     parse_word},
    {CHECK, "--time", "SECONDS", "The time that effects start at", AT(time), parse_numbers, 1, REAL,
     -1e9, 1e9},

    {ALL | RUN, NULL, NULL, "Running"},
    {ALL | RUN, "--plugins", "DIR", "A folder of plugins to search first; repeatable", AT(plugins),
     parse_word},
    {ALL, "--device", "NAME|INDEX", "Which GPU (default: the best, else software)", AT(device),
     parse_text},
    {RENDER | VIEW, "--watch", NULL, "Draw again when a file that the run reads changes",
     AT(watch)},
    {RENDER | VIEW, "--project", "DIR", "Build this plugin project on each save, and add its tasks",
     AT(project), parse_text},
    {RENDER | VIEW, "--no-recover", NULL, "Run in one process, which a plugin's crash ends",
     AT(no_recover)},
    {DRAW | CHECK, "--validate", NULL, "Vulkan validation; any message fails the run",
     AT(validate)},
    {RUN, "--validate", NULL, "Vulkan validation of the program and its effects", AT(validate)},
    {ALL, "--hang-limit", "SECONDS", "How long a plugin's call may take (default: 10; 0: any)",
     AT(hang_limit), parse_numbers, 1, REAL, 0, 1e6},
    {DRAW, "--no-alias", NULL, "Give every transient memory of its own", AT(no_alias)},
    {DRAW, "--no-cull", NULL, "Run passes that nothing needs", AT(no_cull)},
    {DRAW, "--no-fuse", NULL, "Run every pass alone", AT(no_fuse)},
    {DRAW, "--stats", "FILE", "Write passes, timings and memory as JSON", AT(stats), parse_text},
    {RENDER | VIEW, "--trace", "FILE", "Write CPU and GPU timings for Perfetto", AT(trace),
     parse_text},
    {LIST, "--json", NULL, "Print JSON", AT(json)},
    {ALL | RUN, "--quiet", NULL, "Print only warnings and errors", AT(quiet)},
    {ALL | RUN, "--help", NULL, "Print this", AT(help)},
};

static const struct {
    const char *letter, *name;
} short_names[] = {{"-o", "--output"}, {"-q", "--quiet"}, {"-h", "--help"}};

static int print_help(gobo_command command, const char *word)
{
    if (command == GOBO_COMMAND_RUN)
        puts("Usage: gobo run [OPTION]... [--] PROGRAM [ARGUMENT]...");
    else
        printf("Usage: gobo %s %s [OPTION]...\n", word,
               command == GOBO_COMMAND_LIST            ? "[TYPE|FILE]"
               : (uint32_t)command & (CHECK | INSTALL) ? "FILE|FOLDER"
               : command == GOBO_COMMAND_RENDER        ? "[SCENE] -o FILE"
                                                       : "[SCENE]");
    for (const option *row = table; row < table + GOBO_COUNT(table); row++) {
        if (!(row->commands & command))
            continue;
        if (!row->name) {
            printf("\n%s:\n", row->doc);
            continue;
        }
        const char *letter = "";
        for (uint32_t i = 0; i < GOBO_COUNT(short_names); i++)
            letter = strcmp(short_names[i].name, row->name) == 0 ? short_names[i].letter : letter;
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", letter, *letter ? ", " : "", row->name,
                 row->value ? row->value : "");
        printf("  %-24s %s\n", usage, row->doc);
    }
    return gobo_finish_output();
}

static const option *find_option(gobo_command command, const char *name, gobo_error *error)
{
    for (uint32_t i = 0; i < GOBO_COUNT(short_names); i++)
        name = strcmp(name, short_names[i].letter) == 0 ? short_names[i].name : name;
    gobo_suggestion nearest = {.wanted = name};
    bool elsewhere = false;
    for (const option *row = table; row < table + GOBO_COUNT(table); row++) {
        bool named = row->name && gobo_text_equal(row->name, name);
        if (named && row->commands & command)
            return row;
        elsewhere |= named;
        if (row->name && row->commands & command)
            gobo_suggestion_offer(&nearest, row->name);
    }
    if (elsewhere)
        gobo_error_as(error, UNKNOWN_NAME, "%s is not an option of this command", name);
    else
        gobo_error_as(error, UNKNOWN_NAME, "unknown option '%s'%s", name,
                      gobo_suggestion_hint(&nearest));
    return NULL;
}

static bool explain_value(const option *row, const char *text, gobo_error *error)
{
    char range[128] = "";
    if (row->count && row->max < FARTHEST)
        snprintf(range, sizeof range, " (%sfrom %.10g to %.10g%s)", row->whole ? "whole, " : "",
                 row->min, row->max, row->parse == parse_frames ? ", A first" : "");
    if (!text)
        return gobo_error_as(error, BAD_VALUE, "%s needs %s", row->name, row->value);
    return gobo_error_as(error, BAD_VALUE, "%s: expected %s%s, found '%s'", row->name, row->value,
                         range, text);
}

/* Takes one option, and its value if that is the next argument. */
static bool parse_option(gobo_options *options, char ***argv, gobo_error *error)
{
    const char *argument = **argv;
    size_t length = strcspn(argument, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)GOBO_MIN(length, sizeof name - 1), argument);
    const option *row = find_option(options->command, name, error);
    if (!row)
        return false;
    void *field = (char *)options + row->offset;
    if (!row->parse) {
        *(bool *)field = true;
        return !argument[length] || gobo_error_as(error, BAD_VALUE, "%s takes no value", row->name);
    }
    if (row->parse == parse_word || row->parse == parse_setting || row->parse == parse_assignment ||
        row->parse == parse_key) {
        gobo_words *words = field;
        if (!GOBO_RESERVE(*words, (size_t)words->count + 2))
            return gobo_error_memory(error);
    }
    const char *text = argument[length] ? argument + length + 1 : *++*argv;
    return (text && row->parse(row, text, field)) || explain_value(row, text, error);
}

bool gobo_output_is_raw(const char *output)
{
    return strcmp(output, "-") == 0;
}

bool gobo_has_extension(const char *path, const char *extensions)
{
    char one[16];
    for (; *extensions; extensions += strlen(one)) {
        snprintf(one, sizeof one, "%.*s", (int)strcspn(extensions + 1, ".") + 1, extensions);
        if (gobo_text_equal(gobo_extension_of(path), one))
            return true;
    }
    return false;
}

bool gobo_output_is_png(const char *output)
{
    return gobo_has_extension(output, ".png");
}

bool gobo_output_is_video(const char *output)
{
    return gobo_has_extension(output, ".mp4.mov.mkv.webm");
}

const char *gobo_output_field(const char *output)
{
    return strstr(gobo_file_name_of(output), "%s");
}

const char *gobo_layer_output(const char *layer)
{
    const char *equals = strchr(layer, '=');
    return equals ? equals + 1 : NULL;
}

/* A file's own name may hold an =, and a texture's name has no folder. */
const char *gobo_input_path(const char *input)
{
    const char *end = input + strcspn(input, "=/\\");
    return *end == '=' && gobo_stamp_of(input).kind == GOBO_STAMP_MISSING ? end + 1 : input;
}

static bool check_folder_output(const gobo_options *options, const char *output, gobo_error *error)
{
    if (options->frames.given)
        return gobo_error_as(error, BAD_VALUE,
                             "--frames cannot go with a folder; for numbered pictures, give "
                             "--input a name such as in%%04d.png");
    if (gobo_output_field(output))
        return gobo_image_can_save(output, NULL, error);
    uint64_t kind = gobo_stamp_of(output).kind;
    bool names_file = gobo_output_is_raw(output) || gobo_output_is_video(output) ||
                      gobo_image_can_save(output, NULL, NULL);
    return kind == GOBO_STAMP_FOLDER || (kind == GOBO_STAMP_MISSING && !names_file) ||
           gobo_error_as(error, BAD_VALUE,
                         "with a folder as --input, -o names a folder, or files as in "
                         "out/%%s.jpg; found '%s'",
                         output);
}

static bool check_output(const gobo_options *options, const char *output, gobo_error *error)
{
    if (gobo_output_is_raw(output) || gobo_output_is_video(output))
        return !options->resume ||
               gobo_error_as(error, BAD_VALUE, "--resume needs files of one frame, not -o %s",
                             output);
    bool one_frame = options->frames.v[0] == options->frames.v[1];
    if (options->frames.given && !(one_frame && !gobo_frame_name_fields(output)) &&
        !gobo_frame_name_check(output, error))
        return false;
    return gobo_image_can_save(output, NULL, NULL) ||
           gobo_error_as(error, UNSUPPORTED,
                         "cannot write '%s': a picture's name must end in .png, .jpg or .exr, and "
                         "a video's in .mp4, .mov, .mkv or .webm",
                         output);
}

static bool check_layers(const gobo_options *options, bool folder, gobo_error *error)
{
    bool has_exr = false;
    for (uint32_t i = 0; i < options->outputs.count; i++)
        has_exr |= gobo_has_extension(options->outputs.items[i], ".exr");
    for (uint32_t i = 0; i < options->layers.count; i++) {
        const char *layer = options->layers.items[i], *output = gobo_layer_output(layer);
        if (output ? !gobo_has_extension(output, ".exr") : !has_exr)
            return gobo_error_as(error, BAD_VALUE,
                                 "--layer %s: layers need an EXR file, as in -o shot.exr or "
                                 "--layer depth=depth.exr",
                                 layer);
        if (output && !(folder ? check_folder_output : check_output)(options, output, error))
            return false;
    }
    return true;
}

static bool check_outputs(const gobo_options *options, gobo_error *error)
{
    if (!options->outputs.count)
        return gobo_error_as(error, MISSING, "name the file to write, as in -o picture.png");
    if (options->resume && options->watch)
        return gobo_error_as(error, BAD_VALUE, "--resume cannot go with --watch");
    bool folder = false;
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *path = gobo_input_path(options->inputs.items[i]);
        uint64_t kind = gobo_output_is_raw(path) ? GOBO_STAMP_OTHER : gobo_stamp_of(path).kind;
        folder |= kind == GOBO_STAMP_FOLDER;
        if (kind == GOBO_STAMP_MISSING && !*gobo_extension_of(path) &&
            !gobo_frame_name_fields(path) && !*gobo_extension_of(options->outputs.items[0]))
            return gobo_error_as(error, NOT_FOUND, "--input: there is no folder %s", path);
    }
    uint32_t raw = 0, png = folder, video = 0;
    for (uint32_t i = 0; i < options->outputs.count; i++) {
        const char *output = options->outputs.items[i];
        if (!(folder ? check_folder_output : check_output)(options, output, error))
            return false;
        raw += gobo_output_is_raw(output);
        png += gobo_output_is_png(output);
        video += gobo_output_is_video(output);
    }
    if (!check_layers(options, folder, error))
        return false;
    if (raw > 1)
        return gobo_error_as(error, DUPLICATE, "-o - can be given only once");
    if (!video && (options->codec || options->codec_options.count || options->pixel_format))
        return gobo_error_as(error, BAD_VALUE,
                             "--codec, --codec-option and --pixel-format need a video to write");
    return png || options->depth <= 8 ||
           gobo_error_as(error, BAD_VALUE, "--depth 16 needs a .png to write");
}

static bool check_inputs(const gobo_options *options, gobo_error *error)
{
    uint32_t raw = 0;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        raw += gobo_output_is_raw(gobo_input_path(options->inputs.items[i]));
    if (raw > 1)
        return gobo_error_as(error, DUPLICATE, "--input - can be given only once");
    if (raw && !options->size.given && !options->input_size.given)
        return gobo_error_as(error, MISSING,
                             "--input - reads raw RGBA8 frames, and needs --size or --input-size");
    return raw || !options->input_size.given ||
           gobo_error_as(error, BAD_VALUE, "--input-size is for raw frames, which --input - reads");
}

bool gobo_options_parse(gobo_options *options, char **argv, gobo_error *error)
{
    for (bool only_files = false; *argv && !options->help; argv++) {
        if (!only_files && strcmp(*argv, "--") == 0) {
            only_files = true;
        } else if (!only_files && **argv == '-') {
            if (!parse_option(options, &argv, error))
                return false;
        } else if (options->command == GOBO_COMMAND_RUN) {
            options->program = argv;
            break;
        } else if (options->subject) {
            return gobo_error_as(error, BAD_VALUE, "expected one %s, found '%s' and '%s'",
                                 (uint32_t)options->command & DRAW ? "scene" : "name",
                                 options->subject, *argv);
        } else {
            options->subject = *argv;
        }
    }
    if (options->help)
        return true;
    if (options->camera && (options->eye.given || options->target.given))
        return gobo_error_as(error, BAD_VALUE, "--camera cannot go with --eye or --target");
    if ((options->scene.given || options->variant) && !options->subject)
        return gobo_error_as(error, BAD_VALUE, "%s chooses within a scene file, and none is named",
                             options->variant ? "--variant" : "--scene");
    if (options->turntable && !options->frames.given && !options->turntable_frames.given)
        return gobo_error_as(error, MISSING, "--turntable needs frames, as in --frames 0:119");
    options->turntable |= options->turntable_frames.given;
    if ((uint32_t)options->command & (CHECK | INSTALL) && !options->subject)
        return gobo_error_as(error, MISSING, "%s needs a plugin's file, an effect or a folder",
                             options->command == GOBO_COMMAND_CHECK ? "check" : "install");
    options->watch |= options->project != NULL;
    return check_inputs(options, error) &&
           (options->command != GOBO_COMMAND_RENDER || check_outputs(options, error));
}

void gobo_options_free(gobo_options *options)
{
    gobo_words *lists[] = {&options->outputs,       &options->add,     &options->wire,
                           &options->set,           &options->disable, &options->enable,
                           &options->inputs,        &options->allow,   &options->plugins,
                           &options->codec_options, &options->keys,    &options->layers};
    for (uint32_t i = 0; i < sizeof lists / sizeof(gobo_words *); i++)
        free(lists[i]->items);
}

int gobo_options_run(gobo_command command, int argc, char **argv,
                     int (*run)(const gobo_options *options))
{
    gobo_options options = {.command = command, .arguments = argv};
    gobo_error error;
    int status = GOBO_EXIT_USAGE;
    if (!gobo_options_parse(&options, argv + GOBO_MIN(argc, 1), &error))
        fprintf(stderr, "gobo: %s (see 'gobo %s --help')\n", error.message, argv[0]);
    else
        status = options.help ? print_help(command, argv[0]) : run(&options);
    gobo_options_free(&options);
    return status;
}

gobo_view gobo_options_view(const gobo_options *options)
{
    gobo_view view = {
        .size = sizeof view,
        .flags = (options->eye.given ? GOBO_VIEW_EYE : 0u) |
                 (options->target.given ? GOBO_VIEW_TARGET : 0u) |
                 (options->turntable ? GOBO_VIEW_ALL_ROUND : 0u),
        .camera = options->camera,
        .fov = (float)(options->fov.v[0] * GOBO_RADIANS_PER_DEGREE),
    };
    memcpy(view.eye, options->eye.v, sizeof view.eye);
    memcpy(view.target, options->target.v, sizeof view.target);
    return view;
}
