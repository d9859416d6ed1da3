/* Sets the sun's direction, colour and size, in a way that keys can change. */
#include <gobo/lighting.h>

enum {
    DIRECTION,
    TURN,
    COLOR,
    LUX,
    INTENSITY,
    SIZE
};

static const gobo_param params[] = {
    [DIRECTION] = {.name = "direction",
                   .doc = "Towards the sun, of any length; 0: as the scene has it",
                   .type = GOBO_PARAM_VECTOR,
                   .initial = "0,0,0"},
    [TURN] = {.name = "turn", .doc = "Degrees further about the vertical", .initial = "0"},
    [COLOR] = {.name = "color",
               .doc = "Of its light; 0: as the scene has it",
               .type = GOBO_PARAM_COLOR,
               .initial = "0,0,0",
               .max = 1e6},
    [LUX] = {.name = "lux",
             .doc = "Its illuminance; 0: as the scene has it",
             .initial = "0",
             .max = 1e9},
    [INTENSITY] = {.name = "intensity", .doc = "Multiplies its light", .initial = "1", .max = 1e6},
    [SIZE] = {.name = "size",
              .doc = "Its diameter in degrees, which softens shadows and highlights. The real "
                     "sun's is 0.53",
              .initial = "0",
              .max = 45},
};

static void adjust(gobo_task *task, gobo_daylight *daylight)
{
    const float radians_per_degree = 0.017453293f;
    daylight->flags |= GOBO_DAYLIGHT_NEEDS_SUN;
    memcpy(daylight->to_sun, gobo_vector(task, DIRECTION), sizeof daylight->to_sun);
    memcpy(daylight->sun_color, gobo_vector(task, COLOR), sizeof daylight->sun_color);
    daylight->sun_turn = gobo_float(task, TURN) * radians_per_degree;
    daylight->sun_lux = gobo_float(task, LUX);
    daylight->sun_gain = gobo_float(task, INTENSITY);
    daylight->sun_size = gobo_float(task, SIZE) * radians_per_degree;
}

static gobo_status record(gobo_task *task)
{
    gobo_scene_data_of(task)->adjust_daylight(task, adjust);
    gobo_provide_global(task, GOBO_WIDE_SUN, gobo_add_buffer(task, .name = "mark", .bytes = 4), 0);
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "sun", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE_DATA),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "sun", .stage = GOBO_STAGE_BEFORE_SCENE, .priority = -400,
                    .doc =
                        "Sets the sun's direction, colour and size, and adds one if there is none",
                    .tables = GOBO_TABLES(GOBO_PARAMS(params)), .record = record)))
