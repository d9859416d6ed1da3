/* The task my_effect: it turns the picture into shades of one colour. */
#include <gobo/effect.h>

#include "effect.comp.h" /* made by the build; defines effect_comp */

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

/* The parameters' places in their table. */
enum {
    TINT,
    STRENGTH
};

static const gobo_param params[] = {
    {.name = "tint", .doc = "What white becomes", .initial = "1,0.7,0.4", .type = GOBO_PARAM_COLOR},
    {.name = "strength", .doc = "How much to tint", .initial = "0.8", .max = 1},
};

/* At every build: says what the pass reads and writes. */
static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &effect_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

/* In every frame: hands the parameters to the shader, and runs it. */
static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const float *tint = gobo_vector(task, TINT);
    struct {
        float tint[3], strength;
    } settings = {{tint[0], tint[1], tint[2]}, gobo_float(task, STRENGTH)};
    gobo_push(cmd, &settings);
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "my_effect", .version = GOBO_PROJECT_VERSION,
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "my_effect", .doc = "Tints the picture",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports),
                                                                     GOBO_PARAMS(params)),
                                               .record = record, .execute = execute)),
            .author = "Your name", .license = "Your licence", .url = "https://example.com")
