/* Blends one texture into another. It works in compute where the target's format allows, and reads
 * the target itself, so that no mode depends on what the device's blending can do. */
#include <gobo/sdk.h>

#include <float.h>

#include "from_copy.comp.h"
#include "from_copy.frag.h"
#include "in_place.comp.h"

/* The inputs are also the shaders' slots. */
enum {
    SOURCE,
    TARGET,
    TRANSMITTANCE,
    OUTPUT
};
enum {
    BACKDROP_SLOT = 3
};
enum {
    MODE,
    OPACITY
};

static const gobo_port ports[] = {
    [SOURCE] = {.name = "source",
                .doc = "The picture to lay on top, stretched to the target's size",
                .formats = GOBO_FORMATS_COLOR},
    [TARGET] = {.name = "target", .doc = "The picture to change", .formats = GOBO_FORMATS_COLOR},
    [TRANSMITTANCE] = {.name = "transmittance",
                       .doc = "For the mode of that name, RGB; without it, the source's alpha",
                       .flags = GOBO_PORT_OPTIONAL,
                       .formats = GOBO_FORMATS_COLOR},
    [OUTPUT] = {.name = "output", .doc = "The target, blended", .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    [MODE] = {.name = "mode",
              .doc = "How to combine them; transmittance is target x transmittance + source",
              .type = GOBO_PARAM_ENUM,
              .initial = "alpha",
              .choices = GOBO_NAMES("add", "alpha", "premultiplied", "multiply", "screen", "min",
                                    "max", "transmittance")},
    [OPACITY] = {.name = "opacity",
                 .doc = "From the target as it was, to the full blend",
                 .initial = "1",
                 .max = 1},
};

static const float HALF_MAX = 65504.0f;

typedef struct build {
    bool by_compute;
    float limit;
} build;

typedef struct settings {
    int32_t mode;
    float opacity, source_exposure, target_exposure, limit;
    gobo_bool has_transmittance;
} settings;

static gobo_resource add_backdrop(gobo_task *task, gobo_resource target)
{
    gobo_resource backdrop = gobo_add_texture(task, .name = "backdrop", .like = target);
    task->graph->add_copy(
        task, GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER, .name = "keep target"), target,
        backdrop);
    return backdrop;
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    gobo_resource source = gobo_input(task, SOURCE), target = gobo_input(task, TARGET);
    gobo_resource transmittance = gobo_input(task, TRANSMITTANCE);
    gobo_resource_info info = gobo_info(task, target);
    self->by_compute = info.can & GOBO_CAN_STORE;
    self->limit =
        info.format >= GOBO_FORMAT_R32F && info.format <= GOBO_FORMAT_RGBA32F ? FLT_MAX : HALF_MAX;
    bool in_place = self->by_compute && info.format == GOBO_FORMAT_RGBA16F;
    gobo_resource backdrop = in_place ? 0 : add_backdrop(task, target);

    gobo_pass pass =
        gobo_add_pass(task, .kind = self->by_compute ? GOBO_PASS_COMPUTE : GOBO_PASS_RASTER);
    gobo_read(task, pass, SOURCE, source);
    gobo_read(task, pass, TRANSMITTANCE, transmittance ? transmittance : source);
    if (backdrop)
        gobo_read(task, pass, BACKDROP_SLOT, backdrop);
    if (in_place) {
        gobo_write(task, pass, TARGET, target);
        gobo_add_pipeline(task, pass, .compute = &in_place_comp);
    } else if (self->by_compute) {
        gobo_overwrite(task, pass, TARGET, target);
        gobo_add_pipeline(task, pass, .compute = &from_copy_comp);
    } else {
        gobo_color_target(task, pass, target, .flags = GOBO_USE_OVERWRITE);
        gobo_add_pipeline(task, pass, .fragment = &from_copy_frag);
    }
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    const build *self = task->build;
    settings push = {
        .mode = gobo_int(task, MODE),
        .opacity = gobo_float(task, OPACITY),
        .source_exposure = gobo_exposure_of(task, gobo_input(task, SOURCE)),
        .target_exposure = gobo_exposure_of(task, gobo_input(task, TARGET)),
        .limit = self->limit,
        .has_transmittance = gobo_input(task, TRANSMITTANCE) != 0,
    };
    gobo_push(cmd, &push);
    if (self->by_compute)
        gobo_dispatch_over(cmd, gobo_input(task, TARGET));
    else
        cmd->api->draw(cmd, 3, 1, 0);
}

GOBO_PLUGIN(.name = "blend", .version = "1.0",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "blend", .doc = "Blends one picture into another",
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(build), .record = record, .execute = execute)))
