/* A weighted sum of each pixel's neighbours. */
#include "filters.h"

#include "common/text.h"

#include <math.h>

#include "convolution.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    KERNEL,
    NORMALIZE,
    BIAS,
    AMOUNT
};

static const gobo_param params[] = {
    {.name = "kernel",
     .doc = "sharpen, edges, emboss, gaussian, box, or a square of 1 to 15 weights a side, an odd "
            "number, in rows from the top left",
     .type = GOBO_PARAM_STRING,
     .initial = "sharpen"},
    {.name = "normalize",
     .doc = "Divide by the sum of the weights, unless that is 0",
     .type = GOBO_PARAM_BOOL,
     .initial = "true"},
    {.name = "bias", .doc = "Is added to the colour", .initial = "0"},
    {.name = "amount", .doc = "From the source to the result", .initial = "1", .max = 10},
};

static const char *const presets[][2] = {
    {"sharpen", "0 -1 0; -1 5 -1; 0 -1 0"}, {"edges", "-1 -1 -1; -1 8 -1; -1 -1 -1"},
    {"emboss", "-2 -1 0; -1 1 1; 0 1 2"},   {"gaussian", "1 2 1; 2 4 2; 1 2 1"},
    {"box", "1 1 1; 1 1 1; 1 1 1"},
};

enum {
    LONGEST_SIDE = 15,
    WEIGHTS_SLOT = GOBO_EFFECT_NEXT
};

typedef struct build {
    float weights[LONGEST_SIDE * LONGEST_SIDE];
    uint32_t side;
    float sum; /* 0 if the weights cancel */
} build;

static gobo_status read_kernel(gobo_task *task, const char *text, build *kernel)
{
    const char *separators = " \t\r\n,;[]";
    const double heaviest = 1e9;
    uint32_t count = 0;
    double sum = 0, magnitude = 0, weight;
    for (const char *at = text; *(at += strspn(at, separators)); count++) {
        const char *start = at;
        if (!fx_parse_number(&at, &weight) || !strchr(separators, *at) || fabs(weight) > heaviest)
            return gobo_fail_with(task, GOBO_ERROR_BAD_VALUE,
                                  "kernel: expected sharpen, edges, emboss, gaussian, box or "
                                  "numbers up to 1e9, found '%.40s'",
                                  start);
        if (count < GOBO_COUNT(kernel->weights))
            kernel->weights[count] = (float)weight;
        sum += weight;
        magnitude += fabs(weight);
    }
    kernel->side = (uint32_t)sqrt(count);
    kernel->sum = fabs(sum) > 1e-9 * magnitude ? (float)sum : 0;
    if (kernel->side * kernel->side != count || kernel->side % 2 == 0 ||
        kernel->side > LONGEST_SIDE)
        return gobo_fail_with(task, GOBO_ERROR_BAD_VALUE,
                              "kernel: expected 1, 9, 25 and so on up to 225 weights, found %u",
                              (unsigned)count);
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    const char *text = gobo_text(task, KERNEL);
    for (uint32_t i = 0; i < GOBO_COUNT(presets); i++)
        if (strlen(text) == strlen(presets[i][0]) && fx_has_suffix(text, presets[i][0]))
            text = presets[i][1];
    gobo_effect_record(task, &convolution_comp, GOBO_COUNT(ports));
    return read_kernel(task, text, task->build);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    const build *kernel = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    struct {
        uint32_t side;
        float scale, bias, amount;
        gobo_bool straight, is_mean;
    } push = {kernel->side, gobo_int(task, NORMALIZE) && kernel->sum != 0 ? 1 / kernel->sum : 1,
              gobo_float(task, BIAS) * gobo_exposure_of(task, source), gobo_float(task, AMOUNT),
              gobo_is_straight(task, source)};
    push.is_mean = fabsf(kernel->sum * push.scale - 1) < 1e-4f;
    gobo_push(cmd, &push);
    gobo_bind_data(cmd, WEIGHTS_SLOT, kernel->weights, sizeof kernel->weights);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type convolution_type = {
    .size = sizeof(gobo_task_type),
    .id = "convolution",
    .doc = "Filters the picture with a kernel of weights",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = 100,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
};
