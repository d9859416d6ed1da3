/* What an effect's shaders are told in each frame: its number, the mouse, keys and parameters. */
#include "webgl/effect.h"

#include <gobo/ext/input.h>
#include <gobo/ext/past.h>
#include <gobo/ext/state.h>

#include <math.h>

/* The rows of web_live.keys. */
enum {
    DOWN,
    PRESSED,
    TOGGLED
};

/* JavaScript's key codes, where they differ from Gobo's. */
enum {
    BROWSER_SHIFT = 16,
    BROWSER_CONTROL,
    BROWSER_ALT,
    BROWSER_F1 = 112,
};

static uint32_t browser_code(uint32_t key)
{
    switch (key) {
    case GOBO_KEY_PAGE_UP: return 33;
    case GOBO_KEY_PAGE_DOWN: return 34;
    case GOBO_KEY_END: return 35;
    case GOBO_KEY_HOME: return 36;
    case GOBO_KEY_LEFT: return 37;
    case GOBO_KEY_UP: return 38;
    case GOBO_KEY_RIGHT: return 39;
    case GOBO_KEY_DOWN: return 40;
    case GOBO_KEY_DELETE: return 46;
    default: return key >= GOBO_KEY_F1 ? key - GOBO_KEY_F1 + BROWSER_F1 : key;
    }
}

static void set_key(web_live *live, uint32_t code, bool down)
{
    uint32_t word = code / 32, bit = 1u << code % 32;
    if (code >= WEB_KEYS || down == ((live->keys[DOWN][word] & bit) != 0))
        return;
    live->keys[DOWN][word] ^= bit;
    if (down) {
        live->keys[PRESSED][word] |= bit;
        live->keys[TOGGLED][word] ^= bit;
    }
}

static void take_event(web_live *live, const gobo_input_event *event, const uint32_t window[2])
{
    bool down = event->flags & GOBO_INPUT_DOWN;
    bool is_left = event->type == GOBO_INPUT_BUTTON && event->code == 0;
    if (is_left)
        live->is_dragging = down;
    if (live->is_dragging && (is_left || event->type == GOBO_INPUT_MOVE)) {
        live->pointer[0] = event->x / (float)window[0];
        live->pointer[1] = 1 - event->y / (float)window[1];
    }
    if (is_left && down) {
        memcpy(live->click, live->pointer, sizeof live->click);
        live->is_click_new = true;
    }
    if (event->type == GOBO_INPUT_KEY) {
        set_key(live, browser_code(event->code), down);
        set_key(live, BROWSER_SHIFT, event->flags & GOBO_INPUT_SHIFT);
        set_key(live, BROWSER_CONTROL, event->flags & GOBO_INPUT_CONTROL);
        set_key(live, BROWSER_ALT, event->flags & GOBO_INPUT_ALT);
    }
}

static void take_input(gobo_task *task, web_effect *effect)
{
    effect->live.is_click_new = false;
    memset(effect->live.keys[PRESSED], 0, sizeof effect->live.keys[PRESSED]);
    const gobo_input_api *input = task->host->extension(task, GOBO_EXT_INPUT);
    gobo_input_event event = {.size = sizeof event};
    for (uint32_t i = 0; input && input->event(task, i, &event); i++)
        take_event(&effect->live, &event, task->frame->output);
    if (input && effect->reads_keys)
        input->claim(task, NULL, 0, true);
}

void web_event(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)id, (void)event;
    web_effect *effect = task->state;
    web_live *live = &effect->live;
    const web_build *build = task->build;
    /* Effects with feedback fill their buffers in frame 0, so that must be when the buffers are
     * new: when the effect is added to a running graph, or the window changes size. */
    if (!effect->reads_past)
        live->frame = task->frame->number;
    else
        live->frame = live->buffers == build->buffers ? live->frame + live->has_drawn : 0;
    live->has_drawn = false;
    live->buffers = effect->reads_past ? build->buffers : 0;

    for (uint32_t i = 0; i < effect->uniforms.count; i++) {
        bool is_set = effect->uniforms.items[i].is_event && gobo_int(task, i);
        live->fires[i] = is_set && !live->was_set[i];
        live->was_set[i] = is_set;
    }
    if (effect->reads_mouse || effect->reads_keys)
        take_input(task, effect);
}

typedef union row {
    float v[4];
    int32_t i[4];
} row;

/* As on Shadertoy: xy is where the pointer was last dragged, and zw where it was pressed. z is
 * positive while the button is down, and w only in the frame of the press. */
static row mouse_row(const web_live *live, fx_size size)
{
    const float scale[2] = {(float)size.width, (float)size.height};
    const bool is_positive[2] = {live->is_dragging, live->is_click_new};
    const float rounding = 1e-3f; /* keeps a whole pixel from falling into the one before */
    row mouse;
    for (int axis = 0; axis < 2; axis++) {
        float click = floorf(live->click[axis] * scale[axis] + rounding);
        mouse.v[axis] = floorf(live->pointer[axis] * scale[axis] + rounding);
        mouse.v[2 + axis] = is_positive[axis] ? click : 0 - click;
    }
    return mouse;
}

static row param_row(gobo_task *task, const web_effect *effect, uint32_t index)
{
    const web_uniform *uniform = &effect->uniforms.items[index];
    const gobo_value *value = gobo_value_of(task, index);
    switch (effect->params.items[index].type) {
    case GOBO_PARAM_ENUM: return (row){.i = {uniform->values[value->i]}};
    case GOBO_PARAM_INT: return (row){.i = {value->i}};
    case GOBO_PARAM_BOOL:
        return (row){.i = {uniform->is_event ? effect->live.fires[index] : value->i}};
    default: return (row){.v = {value->v[0], value->v[1], value->v[2], value->v[3]}};
    }
}

void web_bind_uniforms(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass)
{
    web_effect *effect = task->state;
    const web_build *build = task->build;
    effect->live.has_drawn = true;
    row rows[WEB_FIRST_PARAM_ROW + WEB_MOST_PARAMS];
    fx_size size = fx_size_of(task, pass->target);
    rows[WEB_PASS_ROW] = (row){.v = {(float)size.width, (float)size.height}};
    rows[WEB_PASS_ROW].i[2] = (int32_t)pass->index;
    rows[WEB_PASS_ROW].i[3] = effect->live.frame;
    rows[WEB_MOUSE_ROW] = mouse_row(&effect->live, build->size);
    for (uint32_t i = 0; i < effect->params.count; i++)
        rows[WEB_FIRST_PARAM_ROW + i] = param_row(task, effect, i);
    gobo_bind_data(cmd, WEB_UNIFORMS_SLOT, rows,
                   (WEB_FIRST_PARAM_ROW + effect->params.count) * sizeof *rows);
}

enum {
    LIVE_VERSION = 1
};

static uint64_t save(gobo_task *task, void *data, uint64_t capacity)
{
    const web_effect *effect = task->state;
    if (capacity >= sizeof effect->live)
        memcpy(data, &effect->live, sizeof effect->live);
    return sizeof effect->live;
}

static gobo_status load(gobo_task *task, uint32_t version, const void *data, uint64_t bytes)
{
    web_effect *effect = task->state;
    if (version != LIVE_VERSION || bytes != sizeof effect->live)
        return GOBO_FAILED;
    memcpy(&effect->live, data, sizeof effect->live);
    return GOBO_OK;
}

static void get_past(gobo_task *task, gobo_past *past)
{
    if (((const web_effect *)task->state)->reads_past)
        past->flags = GOBO_PAST_ALL;
}

const void *web_extension(const char *id)
{
    static const gobo_state_api state = {sizeof state, LIVE_VERSION, save, load};
    static const gobo_past_api past = {.size = sizeof past, .get = get_past};
    if (strcmp(id, GOBO_EXT_STATE) == 0)
        return &state;
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}
