/* An ISF file's passes, and the buffers that they draw into. */
#include "isf.h"
#include "size.h"

#include <math.h>

enum {
    MOST_PASSES = 256,
    LARGEST_SIDE = 65536,
};

typedef struct measuring {
    gobo_task *task;
    fx_size whole;
} measuring;

/* A new size needs a new build, so a parameter that an expression names asks for one. */
static bool note_variable(void *user, const char *name, double *value)
{
    web_effect *effect = user;
    *value = 1;
    if (strcmp(name, "WIDTH") == 0 || strcmp(name, "HEIGHT") == 0)
        return true;
    uint32_t index = web_find_param(effect, name);
    if (index == WEB_NONE || effect->params.items[index].components)
        return false;
    effect->params.items[index].flags |= GOBO_PARAM_REBUILD;
    return true;
}

static bool find_variable(void *user, const char *name, double *value)
{
    const measuring *m = user;
    const web_effect *effect = m->task->state;
    if (strcmp(name, "WIDTH") == 0 || strcmp(name, "HEIGHT") == 0) {
        *value = *name == 'W' ? m->whole.width : m->whole.height;
        return true;
    }
    uint32_t index = web_find_param(effect, name);
    const int32_t *choices = effect->uniforms.items[index].values;
    *value = choices ? choices[gobo_int(m->task, index)] : (double)gobo_float(m->task, index);
    return true;
}

static bool measure_side(measuring *m, const web_image *buffer, const char *expression,
                         uint32_t *side)
{
    /* Parameters are floats, so 100 * $tenths can fall just short of a whole number. */
    const double rounding = 1e-4;
    double value = *side;
    if (expression)
        isf_evaluate(expression, &(isf_variables){find_variable, m}, &value);
    if (!(value <= LARGEST_SIDE))
        return !gobo_fail_with(m->task, GOBO_ERROR_LIMIT,
                               "%s: the buffer '%s' would have a side of %g, from \"%s\"",
                               gobo_text(m->task, WEB_FILE_PARAM), buffer->name, value, expression);
    *side = (uint32_t)fmax(value + rounding, 1);
    return true;
}

static bool measure(gobo_task *task, const web_image *buffer, fx_size *size)
{
    measuring m = {task, *size};
    return measure_side(&m, buffer, buffer->width, &size->width) &&
           measure_side(&m, buffer, buffer->height, &size->height);
}

static bool read_side(isf_file *file, const json_t *value, const char **expression)
{
    if (!json_is_string(value) && !json_is_number(value))
        return true;
    *expression =
        fx_print(file->effect->task, "%s",
                 json_is_string(value)
                     ? json_string_value(value)
                     : fx_number_text((float)fmin(fmax(json_number_value(value), 0), 1e9)).text);
    double unused;
    const char *problem =
        *expression
            ? isf_evaluate(*expression, &(isf_variables){note_variable, file->effect}, &unused)
            : NULL;
    return problem ? isf_refuse(file, *expression, problem) : *expression != NULL;
}

static bool is_set(const json_t *object, const char *key)
{
    double number;
    return isf_number(json_object_get(object, key), &number) && number > 0;
}

/* Several passes, and ISF 1's PERSISTENT_BUFFERS, can each say something of one buffer. */
static uint32_t describe_buffer(isf_file *file, const char *given, const json_t *facts,
                                bool is_persistent)
{
    web_effect *effect = file->effect;
    const char *name = isf_name(file, "TARGET", given);
    uint32_t index = name ? web_find_image(effect, name) : WEB_NONE;
    if (name && index == WEB_NONE) {
        index = web_add_image(effect, &(web_image){name, .format = GOBO_FORMAT_RGBA8});
        if (!isf_declare_image(file, "sampler2D", name, index))
            return WEB_NONE;
    }
    if (index == WEB_NONE)
        return WEB_NONE;
    web_image *buffer = &effect->images.items[index];
    buffer->is_persistent |=
        is_persistent || is_set(facts, "PERSISTENT") || is_set(facts, "persistent");
    if (is_set(facts, "FLOAT"))
        buffer->format = GOBO_FORMAT_RGBA32F;
    bool ok =
        (buffer->kind == WEB_BUFFER || isf_refuse(file, name, "an input cannot be a TARGET")) &&
        read_side(file, json_object_get(facts, "WIDTH"), &buffer->width) &&
        read_side(file, json_object_get(facts, "HEIGHT"), &buffer->height);
    return ok ? index : WEB_NONE;
}

static bool read_persistent_buffers(isf_file *file)
{
    json_t *buffers = json_object_get(file->header, "PERSISTENT_BUFFERS"), *item;
    const char *key;
    size_t index;
    json_object_foreach(buffers, key,
                        item) if (describe_buffer(file, key, item, true) == WEB_NONE) return false;
    json_array_foreach(buffers, index,
                       item) if (describe_buffer(file, json_string_value(item), NULL, true) ==
                                 WEB_NONE) return false;
    return true;
}

bool isf_read_passes(isf_file *file)
{
    web_effect *effect = file->effect;
    const json_t *passes = json_object_get(file->header, "PASSES");
    size_t count = json_array_size(passes);
    if (passes && !json_is_array(passes) && !json_is_null(passes))
        return isf_refuse(file, "PASSES", "expected a list");
    if (count > MOST_PASSES)
        return !gobo_fail_with(effect->task, GOBO_ERROR_LIMIT,
                               "%s: an effect can have at most %d passes", file->path, MOST_PASSES);
    effect->measure = measure;
    bool ok = read_persistent_buffers(file);
    for (uint32_t i = 0; ok && (i == 0 || i < count); i++) {
        const json_t *facts = json_array_get(passes, i);
        const char *target = json_string_value(json_object_get(facts, "TARGET"));
        web_pass pass = {fx_print(effect->task, "pass %u", i), WEB_RESULT, .number = i};
        if (target && *target)
            pass.target = describe_buffer(file, target, facts, false);
        ok = pass.target != WEB_NONE && web_add_pass(effect, &pass);
    }
    return ok;
}
