/* A table from a .cube file, a built-in look, and then a few adjustments. The file is read in
 * `init`: the host makes a new instance whenever it, or its name, changes. */
#include <gobo/effect.h>

#include <stdlib.h>

#include "color_grade.comp.h"
#include "cube.h"

enum {
    SLOT_CURVE = GOBO_EFFECT_NEXT,
    SLOT_LATTICE
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    LUT_FILE,
    SPACE,
    STRENGTH,
    CONTRAST,
    SATURATION,
    TINT,
    LOOK
};

static const gobo_param params[] = {
    {.name = "file", .type = GOBO_PARAM_FILE, .initial = "", .doc = "A 1D or 3D .cube table"},
    {.name = "space",
     .type = GOBO_PARAM_ENUM,
     .initial = "srgb",
     .choices = GOBO_NAMES("srgb", "linear"),
     .doc = "The encoding that the table takes and gives"},
    {.name = "strength",
     .initial = "1",
     .min = 0,
     .max = 1,
     .doc = "How much of the table and of the look is applied"},
    {.name = "contrast", .initial = "1", .min = 0, .max = 4, .doc = "About middle grey"},
    {.name = "saturation", .initial = "1", .min = 0, .max = 4, .doc = "0 is black and white"},
    {.name = "tint",
     .type = GOBO_PARAM_COLOR,
     .initial = "1,1,1",
     .min = 0,
     .max = 16,
     .doc = "Multiplies the result"},
    {.name = "look",
     .type = GOBO_PARAM_ENUM,
     .initial = "none",
     .choices = GOBO_NAMES("none", "film"),
     .doc = "A built-in look, after any table; film has cool shadows and warm highlights"},
};

/* These match shaders/effects/color_grade/color_grade.comp. */
typedef struct domain {
    float min[3];
    uint32_t size;
    float scale[4];
} domain;

typedef struct settings {
    domain curve, lattice;
    float tint[3];
    float strength, contrast, saturation;
    uint32_t linear, straight, film;
} settings;

typedef struct state {
    gobo_resource curve, lattice;
    domain curve_domain, lattice_domain;
} state;

static domain domain_of(const cube_table *table)
{
    domain d = {.size = table->size};
    memcpy(d.min, table->min, sizeof table->min);
    for (int i = 0; i < 3 && table->size; i++)
        d.scale[i] = (float)(table->size - 1) / (table->max[i] - table->min[i]);
    return d;
}

/* A table that the file lacks gets a single entry, which the shader never reads. */
static void upload(gobo_task *task, const cube_file *cube)
{
    state *s = task->state;
    uint32_t length = cube->curve.size, side = cube->lattice.size;
    s->curve_domain = domain_of(&cube->curve);
    s->lattice_domain = domain_of(&cube->lattice);
    s->curve =
        gobo_create_buffer(task, .name = "curve", .data = length ? cube->curve.entries : NULL,
                           .bytes = sizeof(float[4]) * (length ? length : 1));
    uint32_t texels = side ? side : 1;
    s->lattice = gobo_create_texture(task, .name = "lattice", .format = GOBO_FORMAT_RGBA32F,
                                     .shape = GOBO_SHAPE_3D, .width = texels, .height = texels,
                                     .layers = texels, .data = side ? cube->lattice.entries : NULL);
}

static gobo_status init(gobo_task *task)
{
    const char *path = gobo_text(task, LUT_FILE);
    cube_file cube = {0};
    if (*path) {
        uint64_t bytes = 0;
        const char *text = task->host->read_file(task, path, &bytes);
        if (!text)
            return GOBO_FAILED;
        if (!cube_parse(text, (size_t)bytes, &cube))
            return gobo_fail(task, "%s: %s", path, cube.error);
    }
    upload(task, &cube);
    free(cube.memory);
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    const state *s = task->state;
    const uint32_t has_tables[] = {s->curve_domain.size > 0, s->lattice_domain.size > 0};
    gobo_pass pass = gobo_add_pass(task, .flags = GOBO_PASS_PER_PIXEL);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, gobo_effect_output(task));
    gobo_read(task, pass, SLOT_CURVE, s->curve);
    gobo_read(task, pass, SLOT_LATTICE, s->lattice);
    gobo_add_pipeline(task, pass, .compute = &color_grade_comp, .constants = has_tables,
                      .constant_count = GOBO_COUNT(has_tables));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    const state *s = task->state;
    settings pushed = {
        .curve = s->curve_domain,
        .lattice = s->lattice_domain,
        .strength = gobo_float(task, STRENGTH),
        .contrast = gobo_float(task, CONTRAST),
        .saturation = gobo_float(task, SATURATION),
        .film = (uint32_t)gobo_int(task, LOOK),
        .linear = (uint32_t)gobo_int(task, SPACE),
        .straight = gobo_is_straight(task, gobo_input(task, GOBO_EFFECT_SOURCE)),
    };
    memcpy(pushed.tint, gobo_vector(task, TINT), sizeof pushed.tint);
    gobo_push(cmd, &pushed);
    gobo_effect_dispatch(task, cmd);
}

static const gobo_task_type color_grade = {
    .size = sizeof(gobo_task_type),
    .id = "color_grade",
    .doc = "Applies a .cube look-up table, contrast, saturation and a tint",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = -200,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .state_size = sizeof(state),
    .init = init,
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "color_grade", .version = "1.0", .types = GOBO_TYPES(&color_grade))
