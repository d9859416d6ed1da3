/* The defocus of a thin lens. Every point is spread over its circle of confusion, by gathering:
 * what lies in front of a pixel is laid over the blur of the pixel's own surface. */
#include <gobo/chain.h>
#include <gobo/ext/past.h>

#include "circles.comp.h"
#include "combine.comp.h"
#include "focus.comp.h"
#include "gather.comp.h"
#include "prepare.comp.h"
#include "spread_tiles.comp.h"
#include "tiles.comp.h"

/* These match shaders/effects/depth_of_field/settings.glsl. */
enum {
    DEPTH = GOBO_EFFECT_NEXT,
    SLOT_FOCUS,
    SLOT_CIRCLES,
    SLOT_TILES,
    SLOT_BACK,
    SLOT_FRONT,
    SLOT_COVER
};

typedef struct settings {
    float focus_distance, f_stop, sensor_height;
    float blur, max_blur;
    int32_t samples;
    uint32_t is_new;
} settings;

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT};

enum {
    FOCUS_DISTANCE,
    F_STOP,
    SENSOR_HEIGHT,
    BLUR,
    MAX_BLUR,
    SAMPLES
};

static const gobo_param params[] = {
    {.name = "focus_distance",
     .initial = "0",
     .min = 0,
     .max = 1e9,
     .doc = "In the scene's units; 0: focus on what is near the picture's centre"},
    {.name = "f_stop",
     .initial = "0",
     .min = 0,
     .max = 128,
     .doc = "The focal length over the aperture's diameter; 0: use `blur`"},
    {.name = "sensor_height",
     .initial = "0.024",
     .min = 1e-6,
     .max = 1e6,
     .doc = "In the scene's units. With the field of view, it gives the focal length"},
    {.name = "blur",
     .initial = "0.012",
     .min = 0,
     .max = 1,
     .doc = "With no f_stop: the blur's radius at infinity, as a share of the picture's height"},
    {.name = "max_blur",
     .initial = "0.03",
     .min = 0,
     .max = 0.1,
     .doc = "The largest radius, as a share of the picture's height"},
    {.name = "samples",
     .type = GOBO_PARAM_INT,
     .initial = "128",
     .min = 16,
     .max = 1024,
     .doc = "The most reads for one circle"},
};

enum {
    SMALL_PICTURE = 540, /* up to this height, the blur is gathered at full size */
    TILE_SIZE = 8,
    PASS_FOCUS = GOBO_CHAIN_PASSES,
};

typedef struct build {
    gobo_chain chain;
    gobo_resource focus;
    bool only_circles;
} build;

static gobo_resource add_texture(gobo_task *task, const char *name, gobo_format format, float scale)
{
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    scale *= gobo_info(task, source).height <= SMALL_PICTURE ? 1.0f : 0.5f;
    return gobo_add_texture(task, .name = name, .like = source, .format = format, .scale = scale);
}

static void record_focus(gobo_task *task, build *b)
{
    b->focus = gobo_add_buffer(task, .name = "focus", .bytes = sizeof(float[4]),
                               .keep = GOBO_KEEP_PERSISTENT);
    gobo_pass pass = gobo_add_pass(task, .name = "focus", .id = PASS_FOCUS);
    gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
    gobo_write(task, pass, SLOT_FOCUS, b->focus);
    gobo_add_pipeline(task, pass, .compute = &focus_comp);
}

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE), depth = gobo_input(task, DEPTH);
    gobo_resource colors = add_texture(task, "colors", GOBO_FORMAT_RGBA16F, 1);
    gobo_resource circles = add_texture(task, "circles", GOBO_FORMAT_R16F, 1);
    gobo_resource tiles = add_texture(task, "tiles", GOBO_FORMAT_R16F, 1.0f / TILE_SIZE);
    gobo_resource nearby = add_texture(task, "nearby tiles", GOBO_FORMAT_R16F, 1.0f / TILE_SIZE);
    gobo_resource back = add_texture(task, "back", GOBO_FORMAT_RGBA16F, 1);
    gobo_resource front = add_texture(task, "front", GOBO_FORMAT_RGBA16F, 1);
    gobo_resource cover = add_texture(task, "cover", GOBO_FORMAT_R16F, 1);
    record_focus(task, b);

    gobo_pass pass = gobo_chain_add(task, &b->chain, "prepare", &prepare_comp, source, colors);
    gobo_read(task, pass, DEPTH, depth);
    gobo_read(task, pass, SLOT_FOCUS, b->focus);
    gobo_overwrite(task, pass, SLOT_CIRCLES, circles);

    gobo_chain_add(task, &b->chain, "tiles", &tiles_comp, circles, tiles);
    pass = gobo_chain_add(task, &b->chain, "spread tiles", &spread_tiles_comp, tiles, nearby);
    gobo_read(task, pass, SLOT_CIRCLES, circles);

    pass = gobo_chain_add(task, &b->chain, "gather", &gather_comp, colors, back);
    gobo_read(task, pass, SLOT_CIRCLES, circles);
    gobo_read(task, pass, SLOT_TILES, nearby);
    gobo_overwrite(task, pass, SLOT_FRONT, front);
    gobo_overwrite(task, pass, SLOT_COVER, cover);

    pass =
        gobo_chain_add(task, &b->chain, "combine", &combine_comp, source, gobo_effect_output(task));
    gobo_read(task, pass, DEPTH, depth);
    gobo_read(task, pass, SLOT_FOCUS, b->focus);
    gobo_read(task, pass, SLOT_CIRCLES, circles);
    gobo_read(task, pass, SLOT_BACK, back);
    gobo_read(task, pass, SLOT_FRONT, front);
    gobo_read(task, pass, SLOT_COVER, cover);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *b = task->build;
    settings s = {
        .focus_distance = gobo_float(task, FOCUS_DISTANCE),
        .f_stop = gobo_float(task, F_STOP),
        .sensor_height = gobo_float(task, SENSOR_HEIGHT),
        .blur = gobo_float(task, BLUR),
        .max_blur = gobo_float(task, MAX_BLUR),
        .samples = b->only_circles ? 0 : gobo_int(task, SAMPLES),
        .is_new = id == PASS_FOCUS && gobo_info(task, b->focus).is_new,
    };
    gobo_push(cmd, &s);
    if (id == PASS_FOCUS)
        cmd->api->dispatch(cmd, 1, 1, 1);
    else
        gobo_chain_dispatch(cmd, &b->chain, id);
}

/* Automatic focus racks at a speed of 5 (focus.comp), so in this time it has come within a
 * four-thousandth of the way. */
static void get_past(gobo_task *task, gobo_past *past)
{
    past->seconds = gobo_float(task, FOCUS_DISTANCE) == 0 ? 1.7f : 0;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

static const gobo_task_type depth_of_field = {
    .size = sizeof(gobo_task_type),
    .id = "depth_of_field",
    .doc = "Blurs what is out of focus, as a thin lens does, with automatic focus",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .priority = -300,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
    .extension = extension,
};

/* ---- The circles alone. The ports keep their places, and the lens its parameters. ---- */

static const gobo_port circle_ports[] = {
    {.name = "output",
     .doc = "Each circle's radius in pixels, which is negative in front of the focus",
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_focus",
     .doc = "The distance in focus, as a float",
     .kind = GOBO_BUFFER,
     .flags = GOBO_PORT_OUTPUT},
    [DEPTH] = GOBO_DEPTH_PORT,
};

static gobo_status record_circles(gobo_task *task)
{
    build *b = task->build;
    gobo_resource depth = gobo_input(task, DEPTH);
    gobo_resource circles = gobo_add_texture(task, .name = "output", .like = depth,
                                             .format = GOBO_FORMAT_R32F, .samples = 1);
    record_focus(task, b);
    gobo_pass pass = gobo_chain_add(task, &b->chain, "circles", &circles_comp, depth, circles);
    gobo_read(task, pass, DEPTH, depth);
    gobo_read(task, pass, SLOT_FOCUS, b->focus);
    gobo_resolve(task, 0, circles);
    gobo_resolve(task, 1, b->focus);
    b->only_circles = true;
    return GOBO_OK;
}

static const gobo_task_type circle_of_confusion = {
    .size = sizeof(gobo_task_type),
    .id = "circle_of_confusion",
    .doc = "How far the lens of depth_of_field would blur each pixel, for a blur of your own",
    .stage = GOBO_STAGE_AFTER_TRANSPARENT,
    .tables = GOBO_TABLES(GOBO_PORTS(circle_ports), .params = params, .param_count = SAMPLES,
                          .param_stride = sizeof *params),
    .build_size = sizeof(build),
    .record = record_circles,
    .execute = execute,
    .extension = extension,
};

GOBO_PLUGIN(.name = "depth_of_field", .version = "1.0",
            .types = GOBO_TYPES(&circle_of_confusion, &depth_of_field))
