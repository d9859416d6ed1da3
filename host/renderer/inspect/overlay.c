/* The overlay's life, and the input that passes from the program to tasks. */
#include "renderer/inspect/inspect.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gobo_inspect *gobo_inspect_of(gobo_renderer *renderer, gobo_error *error)
{
    if (!renderer->inspect)
        renderer->inspect = calloc(1, sizeof *renderer->inspect);
    if (!renderer->inspect)
        gobo_error_memory(error);
    return renderer->inspect;
}

static void destroy(gobo_inspect *inspect)
{
    if (!inspect)
        return;
    gobo_steps_clear(&inspect->undo);
    gobo_steps_clear(&inspect->redo);
    gobo_arena_free(&inspect->edit_text);
    gobo_trials_clear(&inspect->trials);
    free(inspect->clipboard);
    free(inspect->copied);
    free(inspect->edits.items);
    free(inspect->overlay.events.items);
    free(inspect->graph.events.items);
    free(inspect);
}

static const void *find_extension(const char *id)
{
    if (strcmp(id, GOBO_EXT_INPUT) == 0)
        return &gobo_input_table;
    return strcmp(id, GOBO_EXT_INSPECT) == 0 ? &gobo_inspect_table : NULL;
}

const gobo_renderer_tools gobo_inspect_tools = {find_extension, destroy};

gobo_renderer *gobo_inspect_caller(gobo_task *task, const char *call)
{
    gobo_node *node = gobo_node_of(task);
    return gobo_node_may(node, GOBO_PHASE_FRAME, call) ? gobo_renderer_of(node->runtime) : NULL;
}

const char *gobo_overlay_find(const gobo_renderer *renderer)
{
    const gobo_catalog *catalog = gobo_modules_catalog(renderer->modules);
    const gobo_task_type *best = NULL;
    for (uint32_t i = 0; i < catalog->count; i++) {
        const gobo_task_type *type = &catalog->types[i]->vtable;
        if (type->extension && type->extension(GOBO_EXT_OVERLAY) &&
            (!best || type->priority < best->priority))
            best = type;
    }
    return best ? best->id : NULL;
}

uint32_t gobo_inspect_thumbnail_width(const gobo_inspect *inspect, double width)
{
    const double LEAST = 16, MOST = 512;
    return width > 0 ? (uint32_t)fmin(fmax(width * fmax(inspect->desc.scale, 1), LEAST), MOST) : 0;
}

static uint32_t first_thumbnail_width(const gobo_inspect *inspect, const gobo_type *type)
{
    gobo_overlay_api api;
    gobo_struct_read(&api, sizeof api,
                     type && type->vtable.extension ? type->vtable.extension(GOBO_EXT_OVERLAY)
                                                    : NULL);
    return gobo_inspect_thumbnail_width(inspect, api.thumbnail_width);
}

bool gobo_overlay_set(gobo_renderer *renderer, const gobo_overlay_desc *desc, gobo_error *error)
{
    gobo_overlay_desc ours;
    gobo_struct_read(&ours, sizeof ours, desc);
    gobo_inspect *inspect = gobo_inspect_of(renderer, error);
    const gobo_type *found =
        ours.type ? gobo_catalog_find(gobo_modules_catalog(renderer->modules), ours.type, error)
                  : NULL;
    if (!inspect || (ours.type && !found))
        return false;
    inspect->desc = ours;
    inspect->desc.type = NULL;
    const char *type = ours.type ? ours.type : "";
    if (strcmp(type, renderer->draft.setup.overlay) != 0) {
        if (!gobo_draft_change(&renderer->draft, error))
            return false;
        snprintf(renderer->draft.setup.overlay, sizeof renderer->draft.setup.overlay, "%s", type);
        renderer->draft.setup.thumbnail_width = first_thumbnail_width(inspect, found);
        *renderer->draft.setup.wipe = 0;
        inspect->picture = (gobo_input_area){0};
    }
    return true;
}

gobo_input_area gobo_overlay_picture(const gobo_renderer *renderer)
{
    const uint32_t *size = renderer->draft.setup.size;
    return renderer->inspect && renderer->inspect->picture.width > 0
               ? renderer->inspect->picture
               : (gobo_input_area){0, 0, (float)size[0], (float)size[1]};
}

/* From the window's pixels to those of the graph's picture. */
static void to_picture(const gobo_renderer *renderer, float *x, float *y)
{
    gobo_input_area area = gobo_overlay_picture(renderer);
    *x = (*x - area.x) * ((float)renderer->draft.setup.size[0] / area.width);
    *y = (*y - area.y) * ((float)renderer->draft.setup.size[1] / area.height);
}

/* The graph's claims last through frames that draw only the overlay. */
static uint64_t frames_seen(const gobo_renderer *renderer, const gobo_listener *by)
{
    return by == &renderer->inspect->graph ? renderer->engine.runtime.frame
                                           : renderer->engine.device->submitted;
}

static bool is_claimed(const gobo_renderer *renderer, const gobo_listener *by, uint32_t type)
{
    const gobo_inspect *inspect = renderer->inspect;
    if (by->claims_frame + 1 != frames_seen(renderer, by))
        return false;
    if (type == GOBO_INPUT_KEY || type == GOBO_INPUT_TEXT)
        return by->keyboard_claimed;
    float cursor[2] = {inspect->cursor[0], inspect->cursor[1]};
    if (by == &inspect->graph)
        to_picture(renderer, &cursor[0], &cursor[1]);
    for (uint32_t i = 0; i < by->area_count; i++) {
        const gobo_input_area *area = &by->areas[i];
        float x = cursor[0] - area->x, y = cursor[1] - area->y;
        if (x >= 0 && y >= 0 && x < area->width && y < area->height)
            return true;
    }
    return false;
}

/* Of several moves in a row only the last matters, so the list stays short between frames. */
static bool pass_on(gobo_listener *to, const gobo_input_event *event)
{
    if (event->type == GOBO_INPUT_MOVE && to->events.count &&
        to->events.items[to->events.count - 1].type == GOBO_INPUT_MOVE)
        to->events.count--;
    return GOBO_PUSH(to->events, *event);
}

bool gobo_overlay_input(gobo_renderer *renderer, const gobo_input_event *event)
{
    gobo_inspect *inspect = gobo_inspect_of(renderer, NULL);
    if (!inspect)
        return false;
    gobo_input_event ours;
    gobo_struct_read(&ours, sizeof ours, event);
    uint64_t frame = renderer->engine.device->submitted;
    if (inspect->events_frame != frame)
        inspect->overlay.events.count = inspect->graph.events.count = 0;
    inspect->events_frame = frame;
    gobo_input_event for_graph = ours;
    if (ours.type == GOBO_INPUT_MOVE || ours.type == GOBO_INPUT_BUTTON) {
        to_picture(renderer, &for_graph.x, &for_graph.y);
        inspect->cursor[0] = ours.x;
        inspect->cursor[1] = ours.y;
    }
    bool for_overlay = is_claimed(renderer, &inspect->overlay, ours.type);
    bool is_press = ours.type == GOBO_INPUT_WHEEL || ours.type == GOBO_INPUT_TEXT ||
                    ours.flags & GOBO_INPUT_DOWN;
    return pass_on(&inspect->overlay, &ours) &&
           ((for_overlay && is_press) || pass_on(&inspect->graph, &for_graph)) &&
           (for_overlay || is_claimed(renderer, &inspect->graph, ours.type));
}

bool gobo_graph_reads_input(const gobo_renderer *renderer)
{
    const gobo_inspect *inspect = renderer->inspect;
    return inspect && inspect->graph_listened &&
           inspect->graph_listened == renderer->engine.runtime.frame;
}

static gobo_listener *listener_of(gobo_inspect *inspect, gobo_task *task)
{
    return gobo_node_of(task)->top->entry ? &inspect->graph : &inspect->overlay;
}

static gobo_bool get_event(gobo_task *task, uint32_t index, gobo_input_event *event)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "event");
    gobo_inspect *inspect = renderer ? renderer->inspect : NULL;
    if (!inspect)
        return false;
    const gobo_listener *listener = listener_of(inspect, task);
    if (listener == &inspect->graph)
        inspect->graph_listened = renderer->engine.runtime.frame + 1;
    if (inspect->events_frame != renderer->engine.device->submitted ||
        index >= listener->events.count)
        return false;
    gobo_struct_write(event, &listener->events.items[index], sizeof *event);
    return true;
}

static void claim(gobo_task *task, const gobo_input_area *areas, uint32_t count, gobo_bool keyboard)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "claim");
    if (!renderer || !renderer->inspect)
        return;
    gobo_listener *by = listener_of(renderer->inspect, task);
    if (by->claims_frame != frames_seen(renderer, by)) {
        by->claims_frame = frames_seen(renderer, by);
        by->area_count = 0;
        by->keyboard_claimed = false;
    }
    for (uint32_t i = 0; i < count && by->area_count < GOBO_MOST_AREAS; i++)
        by->areas[by->area_count++] = areas[i];
    by->keyboard_claimed |= keyboard != 0;
}

static float get_scale(gobo_task *task)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "scale");
    float scale = renderer && renderer->inspect ? renderer->inspect->desc.scale : 0;
    return scale > 0 ? scale : 1;
}

static void place_picture(gobo_task *task, const gobo_input_area *area)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "place_picture");
    if (renderer && renderer->inspect && !gobo_node_of(task)->top->entry)
        renderer->inspect->picture = area && area->height > 0 ? *area : (gobo_input_area){0};
}

static const char *get_clipboard(gobo_task *task)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "clipboard");
    const gobo_inspect *inspect = renderer ? renderer->inspect : NULL;
    const char *text = !inspect                  ? NULL
                       : inspect->desc.clipboard ? inspect->desc.clipboard(inspect->desc.user)
                                                 : inspect->clipboard;
    return text ? text : "";
}

static void set_clipboard(gobo_task *task, const char *text)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "set_clipboard");
    gobo_inspect *inspect = renderer ? renderer->inspect : NULL;
    if (inspect && inspect->desc.set_clipboard)
        inspect->desc.set_clipboard(inspect->desc.user, text ? text : "");
    else if (inspect && !gobo_text_assign(&inspect->clipboard, text))
        gobo_node_fail_memory(gobo_node_of(task));
}

const gobo_input_api gobo_input_table = {
    .size = sizeof(gobo_input_api),
    .event = get_event,
    .claim = claim,
    .scale = get_scale,
    .place_picture = place_picture,
    .clipboard = get_clipboard,
    .set_clipboard = set_clipboard,
};
