/* From frei0r's fixed parameters to those of an effect. */
#include "effect.h"

#include <math.h>
#include <string.h>

#define SPACES " \t\r\n"
#define BETWEEN SPACES ";"
/* MLT takes text with an = for keyframes, and FFmpeg ends an option at a colon. */
#define SIGNS "=:"

typedef struct target {
    const char *task, *param;
} target;

/* `name` is TASK.PARAM or, unless the effect is a graph, PARAM. It is cut in two. */
static bool find_target(const gobo_effect *effect, char *name, target *found, gobo_error *error)
{
    char *dot = strrchr(name, '.');
    *found = dot ? (target){name, dot + 1} : (target){effect->task, name};
    if (dot)
        *dot = 0;
    return found->task ||
           gobo_error_as(error, MISSING, "in a graph, write TASK.%s, with the task's name", name);
}

/* How long the name and its sign are, if a setting starts here. Otherwise 0. */
static size_t head_length(const char *text)
{
    size_t name = strcspn(text, BETWEEN SIGNS), sign = name + strspn(text + name, SPACES);
    return name && text[sign] && strchr(SIGNS, text[sign]) ? sign + 1 : 0;
}

/* A value lasts until the next name, so a path may have spaces in it. */
static size_t value_length(const char *text)
{
    for (size_t length = 0, gap = 0;; gap = strspn(text + length, BETWEEN)) {
        if (!text[length + gap] || (gap && head_length(text + length + gap)))
            return length;
        length += gap + strcspn(text + length + gap, BETWEEN);
    }
}

bool gobo_effect_apply_settings(gobo_effect *effect, const char *text, gobo_error *error)
{
    while (*(text += strspn(text, BETWEEN))) {
        size_t head = head_length(text);
        if (!head)
            return gobo_error_as(error, MALFORMED,
                                 "settings: expected NAME=VALUE, or in MLT NAME:VALUE, found '%s'",
                                 text);
        char *name =
            gobo_arena_print(&effect->arena, "%.*s", (int)strcspn(text, BETWEEN SIGNS), text);
        text += head + strspn(text + head, SPACES);
        size_t length = value_length(text);
        const char *value = gobo_arena_print(&effect->arena, "%.*s", (int)length, text);
        text += length;
        target it;
        if (!name || !value)
            return gobo_error_memory(error);
        if (!find_target(effect, name, &it, error) ||
            !gobo_graph_set_param(effect->renderer, it.task, it.param, value, error))
            return gobo_error_prefix(error, "settings: ");
    }
    return true;
}

/* A name in the same letter case comes first, since a file's parameters can differ only in that. */
static const gobo_param *find_param(const gobo_effect *effect, target it)
{
    gobo_tables tables = {.size = sizeof tables};
    const gobo_param *found = NULL;
    bool runs = gobo_graph_task_tables(effect->renderer, it.task, &tables);
    for (size_t i = 0; runs && i < tables.param_count; i++) {
        const gobo_param *param =
            (const void *)((const char *)tables.params + i * tables.param_stride);
        if (found ? strcmp(param->name, it.param) == 0 : gobo_text_equal(param->name, it.param))
            found = param;
    }
    return found;
}

/* `share` is from 0 to 1. A parameter with no range takes it as it is. */
static bool slide(gobo_effect *effect, target it, double share, gobo_error *error)
{
    const gobo_param *param = find_param(effect, it);
    uint32_t type = param ? param->type : GOBO_PARAM_FLOAT;
    if (type == GOBO_PARAM_STRING || type == GOBO_PARAM_FILE)
        return gobo_error_as(error, WRONG_KIND, "'%s' is text, which no slider can set", it.param);
    double value = param && param->min < param->max && isfinite(param->max - param->min)
                       ? fmin(param->min + share * (param->max - param->min), param->max)
                       : share;
    char number[32];
    snprintf(number, sizeof number, "%.17g", type == GOBO_PARAM_INT ? round(value) : value);
    const char *text = type == GOBO_PARAM_BOOL ? (share < 0.5 ? "false" : "true") : number;
    if (type == GOBO_PARAM_ENUM) {
        uint32_t last = 0;
        while (param->choices[last + 1])
            last++;
        text = param->choices[lround(share * last)];
    }
    return gobo_graph_set_param(effect->renderer, it.task, it.param, text, error);
}

bool gobo_effect_apply_numbers(gobo_effect *effect, const gobo_order *order, gobo_error *error)
{
    const gobo_frei0r_request *request = &order->request;
    for (uint32_t i = 0; request->inputs == 2 && i < effect->tasks.count; i++) {
        target it = {effect->tasks.items[i], "progress"};
        if (find_param(effect, it) && !slide(effect, it, request->progress, error))
            return false;
    }
    for (uint32_t i = 0; i < GOBO_SLIDERS; i++) {
        gobo_error name;
        gobo_error_format(&name, "%s", order->texts[GOBO_TEXT_SLIDER + i]);
        target it;
        if (*name.message && !(find_target(effect, name.message, &it, error) &&
                               slide(effect, it, request->sliders[i], error)))
            return gobo_error_prefix(error, "name%u: ", i + 1);
    }
    return true;
}
