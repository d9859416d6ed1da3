/* An ISF file's inputs become parameters and ports, and its imported files pictures. */
#include "isf.h"

#include <float.h>
#include <math.h>

enum {
    USUAL_SAMPLES = 512,
    MOST_SAMPLES = 4096,
    MOST_CHOICES = 1024,
};

static const struct input_type {
    const char *name, *glsl;
    uint32_t type, components;
} input_types[] = {
    {"float", "float", GOBO_PARAM_FLOAT, 1},   {"long", "int", GOBO_PARAM_INT, 1},
    {"bool", "bool", GOBO_PARAM_BOOL, 1},      {"event", "bool", GOBO_PARAM_BOOL, 1},
    {"point2D", "vec2", GOBO_PARAM_VECTOR, 2}, {"color", "vec4", GOBO_PARAM_COLOR, 4},
};

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const char *doc_of(const isf_file *file, const json_t *input)
{
    const char *label = text_at(input, "LABEL");
    return fx_keep(file->effect->task, label, strcspn(label, "\r\n"));
}

/* Changes those of the numbers that the key gives. One number stands for all. */
static bool read_numbers(const json_t *input, const char *key, float *numbers, uint32_t count)
{
    const json_t *value = json_object_get(input, key);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        double number;
        if (isf_number(json_is_array(value) ? json_array_get(value, i) : value, &number)) {
            numbers[i] = (float)clamp(number, -FLT_MAX, FLT_MAX);
            found = true;
        }
    }
    return found;
}

/* MIN and MAX only set out a slider, so files have them backwards, or a default beyond them. */
static void read_value(const isf_file *file, const json_t *input, gobo_param *param)
{
    uint32_t count = param->components;
    float low[4] = {0}, high[4] = {1, 1, 1, 1}, values[4] = {0, 0, 0, 1};
    bool has_low = read_numbers(input, "MIN", low, count);
    bool has_high = read_numbers(input, "MAX", high, count);
    if (param->type == GOBO_PARAM_FLOAT)
        values[0] = low[0] / 2 + high[0] / 2;
    read_numbers(input, "DEFAULT", values, count);
    if (param->type == GOBO_PARAM_BOOL) {
        param->initial = values[0] != 0 ? "true" : "false";
        return;
    }
    if (param->type == GOBO_PARAM_INT)
        values[0] = (float)clamp(truncf(values[0]), -0x1p24, 0x1p24);
    param->initial = web_numbers_text(file->effect->task, values, count);
    if (!has_low || !has_high || param->type == GOBO_PARAM_COLOR)
        return;
    param->min = param->max = values[0];
    for (uint32_t i = 0; i < count; i++) {
        param->min = fmin(param->min, fminf(values[i], fminf(low[i], high[i])));
        param->max = fmax(param->max, fmaxf(values[i], fmaxf(low[i], high[i])));
    }
}

/* A choice is typed as its label or its value, so a label may not read as another choice. */
static const char *label_of(gobo_task *task, const json_t *input, const gobo_param *menu,
                            size_t index)
{
    const char *label = json_string_value(json_array_get(json_object_get(input, "LABELS"), index));
    const char *value = menu->aliases[index];
    if (!label || !*label || strcmp(label, value) == 0)
        return value;
    bool is_taken = false;
    for (size_t i = 0; menu->aliases[i]; i++)
        is_taken |= strcmp(label, menu->aliases[i]) == 0 ||
                    (i < index && strcmp(label, menu->choices[i]) == 0);
    return is_taken ? fx_print(task, "%s (%s)", label, value) : fx_print(task, "%s", label);
}

static bool read_menu(const isf_file *file, const json_t *input, gobo_param *param,
                      web_uniform *uniform)
{
    gobo_task *task = file->effect->task;
    const json_t *list = json_object_get(input, "VALUES");
    size_t count = json_array_size(list);
    if (count > MOST_CHOICES)
        return !gobo_fail_with(task, GOBO_ERROR_LIMIT, "%s: %s: a menu can have at most %d VALUES",
                               file->path, param->name, MOST_CHOICES);
    int32_t *values = task->host->alloc(task, count * sizeof *values);
    const char **labels = task->host->alloc(task, (count + 1) * sizeof *labels);
    const char **numbers = task->host->alloc(task, (count + 1) * sizeof *numbers);
    if (!values || !labels || !numbers)
        return false;
    *param = (gobo_param){param->name, param->doc, .type = GOBO_PARAM_ENUM, .choices = labels,
                          .aliases = numbers};
    uniform->values = values;
    for (size_t i = 0; i < count; i++) {
        double number;
        if (!isf_number(json_array_get(list, i), &number))
            return isf_refuse(file, param->name, "expected numbers in VALUES");
        values[i] = (int32_t)clamp(number, INT32_MIN, INT32_MAX);
        if (!(numbers[i] = fx_print(task, "%d", (int)values[i])))
            return false;
    }
    double initial = values[0];
    isf_number(json_object_get(input, "DEFAULT"), &initial);
    for (size_t i = 0; i < count; i++) {
        if (!(labels[i] = label_of(task, input, param, i)))
            return false;
        if (!param->initial && values[i] == trunc(initial))
            param->initial = labels[i];
    }
    return true;
}

static bool add_value(isf_file *file, const json_t *input, const char *name,
                      const struct input_type *type)
{
    gobo_param param = {name, doc_of(file, input), .type = type->type,
                        .components = type->components};
    web_uniform uniform = {name, .is_event = strcmp(type->name, "event") == 0};
    if (type->type != GOBO_PARAM_INT || !json_array_size(json_object_get(input, "VALUES")))
        read_value(file, input, &param);
    else if (!read_menu(file, input, &param, &uniform))
        return false;
    if (param.components == 1)
        param.components = 0;
    uint32_t index = web_add_param(file->effect, &param, &uniform);
    if (index != WEB_NONE)
        web_declare(file->effect, &file->declarations, type->glsl, name, index);
    return index != WEB_NONE;
}

/* By ISF's conventions, or else the first image. */
static const json_t *source_among(const json_t *inputs)
{
    const json_t *first = NULL, *start = NULL;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        const char *name = text_at(input, "NAME");
        if (strcmp(text_at(input, "TYPE"), "image") != 0 || strcmp(name, "endImage") == 0)
            continue;
        if (strcmp(name, "inputImage") == 0)
            return input;
        first = first ? first : input;
        start = strcmp(name, "startImage") == 0 ? input : start;
    }
    return start ? start : first;
}

static bool add_image(isf_file *file, const json_t *input, const char *name, bool is_source)
{
    web_effect *effect = file->effect;
    gobo_port port =
        WEB_INPUT_PORT(strcmp(name, "endImage") == 0 ? "to" : name, doc_of(file, input));
    web_image image = {name, WEB_PORT,
                       .port = is_source ? GOBO_EFFECT_SOURCE : web_add_port(effect, &port)};
    effect->has_source_size |= is_source;
    return isf_declare_image(file, "sampler2D", name, web_add_image(effect, &image));
}

/* There is no sound, so both channels are silent. */
static bool add_sound(isf_file *file, const json_t *input, const char *name, float level)
{
    double samples = USUAL_SAMPLES;
    isf_number(json_object_get(input, "MAX"), &samples);
    uint32_t image = web_add_silence(file->effect, (uint32_t)clamp(samples, 1, MOST_SAMPLES),
                                     (const float[]){level, level});
    return isf_declare_image(file, "sampler2D", name, image);
}

static bool add_input(isf_file *file, const json_t *input, bool is_source)
{
    const char *name = isf_name(file, "NAME", text_at(input, "NAME"));
    const char *type = text_at(input, "TYPE");
    if (!name)
        return false;
    if (web_find_param(file->effect, name) != WEB_NONE ||
        web_find_image(file->effect, name) != WEB_NONE)
        return isf_refuse(file, name, "two inputs have this name");
    for (uint32_t i = 0; i < GOBO_COUNT(input_types); i++)
        if (strcmp(type, input_types[i].name) == 0)
            return add_value(file, input, name, &input_types[i]);
    if (strcmp(type, "image") == 0)
        return add_image(file, input, name, is_source);
    if (strcmp(type, "audio") == 0 || strcmp(type, "audioFFT") == 0)
        return add_sound(file, input, name, strcmp(type, "audio") == 0 ? 0.5f : 0);
    return isf_refuse(file, name,
                      "expected the TYPE event, bool, long, float, point2D, color, image, audio or "
                      "audioFFT");
}

/* PATH is one file, or the six faces of a cube map. */
static bool add_import(isf_file *file, const char *key, const json_t *import)
{
    const char *name = isf_name(file, "NAME", key), *paths[WEB_CUBE_FACES];
    const json_t *given = json_object_get(import, "PATH");
    uint32_t count = json_array_size(given) == WEB_CUBE_FACES ? WEB_CUBE_FACES : 1;
    for (uint32_t i = 0; name && i < count; i++) {
        const char *path = json_string_value(count == 1 ? given : json_array_get(given, i));
        if (!path)
            return isf_refuse(file, name, "expected the PATH of a picture");
        if (!(paths[i] = fx_path_beside(file->effect->task, file->path, path)))
            return false;
    }
    uint32_t flags = GOBO_LOAD_RAW | (count == 1 ? GOBO_LOAD_FLIP : 0);
    return name && isf_declare_image(file, count == 1 ? "sampler2D" : "samplerCube", name,
                                     web_add_picture(file->effect, paths, count, flags));
}

bool isf_read_inputs(isf_file *file)
{
    json_t *inputs = json_object_get(file->header, "INPUTS"), *item;
    if (inputs && !json_is_array(inputs) && !json_is_null(inputs))
        return isf_refuse(file, "INPUTS", "expected a list");
    const json_t *source = source_among(inputs);
    size_t index;
    json_array_foreach(inputs, index,
                       item) if (!add_input(file, item, item == source)) return false;

    /* Early files have a list, with each NAME inside. */
    json_t *imports = json_object_get(file->header, "IMPORTED");
    const char *key;
    json_object_foreach(imports, key, item) if (!add_import(file, key, item)) return false;
    json_array_foreach(imports, index,
                       item) if (!add_import(file, text_at(item, "NAME"), item)) return false;
    return true;
}
