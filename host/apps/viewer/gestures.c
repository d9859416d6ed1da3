/* Events go to the overlay first, and what it does not claim moves the camera or is a shortcut. */
#include "viewer/viewer.h"

#include "viewer/camera.h"

#include <string.h>

#define SUN_DEGREES_PER_HEIGHT 120.0
#define FLY_RADII_PER_SECOND 0.35
#define FLY_HURRY 4.0
#define SHORTEST_TAP 0.05 /* seconds */

enum {
    LEFT,
    RIGHT,
    MIDDLE
};

static void drag(gobo_viewer *viewer, double right, double down)
{
    if (viewer->drag == GOBO_DRAG_SUN) {
        gobo_viewer_move_sun(viewer, viewer->sun[0] - right * SUN_DEGREES_PER_HEIGHT,
                             viewer->sun[1] - down * SUN_DEGREES_PER_HEIGHT);
        return;
    }
    gobo_view *view = gobo_viewer_free_view(viewer);
    if (viewer->drag == GOBO_DRAG_ORBIT)
        gobo_camera_orbit(view, right, down);
    else if (viewer->drag == GOBO_DRAG_LOOK)
        gobo_camera_look(view, right, down);
    else
        gobo_camera_pan(view, right, down);
    gobo_viewer_apply_view(viewer);
}

static void move(gobo_viewer *viewer, const gobo_input_event *event)
{
    double height = gobo_overlay_picture(viewer->session.renderer).height;
    if (viewer->drag > GOBO_DRAG_PANEL)
        drag(viewer, (event->x - viewer->cursor[0]) / height,
             (event->y - viewer->cursor[1]) / height);
    viewer->cursor[0] = event->x;
    viewer->cursor[1] = event->y;
}

static gobo_drag drag_for(uint32_t button, uint32_t modifiers)
{
    if (button == RIGHT)
        return GOBO_DRAG_LOOK;
    if (button == MIDDLE || modifiers & GOBO_INPUT_SHIFT)
        return GOBO_DRAG_PAN;
    return modifiers & GOBO_INPUT_CONTROL ? GOBO_DRAG_SUN : GOBO_DRAG_ORBIT;
}

static void press_button(gobo_viewer *viewer, uint32_t button, bool down, bool claimed)
{
    if (down && !viewer->drag && button <= MIDDLE) {
        viewer->drag = claimed ? GOBO_DRAG_PANEL : drag_for(button, viewer->modifiers);
        viewer->drag_button = button;
    } else if (!down && button == viewer->drag_button) {
        viewer->drag = GOBO_DRAG_NONE;
    }
}

static void press_key(gobo_viewer *viewer, const gobo_viewer_event *key, bool down, bool claimed)
{
    if (!down)
        viewer->held &= ~key->flies;
    /* An effect can claim the keyboard for as long as it runs, so saving and quitting go first. */
    bool is_reserved = viewer->modifiers == GOBO_INPUT_CONTROL &&
                       (key->event.code == 'S' || key->event.code == 'Q');
    bool answers = viewer->question != GOBO_QUESTION_NONE;
    if (!down || (claimed && !is_reserved && !answers) || key->repeats)
        return;
    if (!(viewer->modifiers & GOBO_INPUT_CONTROL)) {
        viewer->held |= key->flies;
        viewer->tapped |= key->flies;
    }
    if (key->event.code)
        gobo_viewer_shortcut(viewer, key->event.code, viewer->modifiers);
}

/* Returns whether the event may change the graph, or what the overlay claims. */
static bool act(gobo_viewer *viewer, const gobo_viewer_event *queued)
{
    gobo_renderer *renderer = viewer->session.renderer;
    gobo_input_event event = queued->event;
    bool down = event.flags & GOBO_INPUT_DOWN;
    viewer->modifiers = event.flags & ~(uint32_t)GOBO_INPUT_DOWN;
    if (event.type == GOBO_INPUT_BUTTON) {
        event.x = viewer->cursor[0];
        event.y = viewer->cursor[1];
    }
    bool claimed =
        (event.type != GOBO_INPUT_KEY || event.code) && gobo_overlay_input(renderer, &event);
    if (gobo_graph_reads_input(renderer))
        gobo_viewer_redraw(viewer);
    if (viewer->overlay)
        gobo_viewer_redraw_panels(viewer);

    switch (event.type) {
    case GOBO_INPUT_MOVE: move(viewer, &event); return false;
    case GOBO_INPUT_BUTTON: press_button(viewer, event.code, down, claimed); return claimed;
    case GOBO_INPUT_KEY:
        press_key(viewer, queued, down, claimed);
        return down && event.code &&
               (claimed ? event.code == GOBO_KEY_ENTER || event.code == GOBO_KEY_ESCAPE ||
                              event.code == GOBO_KEY_TAB
                        : !queued->repeats);
    case GOBO_INPUT_WHEEL:
        if (!claimed) {
            gobo_camera_zoom(gobo_viewer_free_view(viewer), event.y);
            gobo_viewer_apply_view(viewer);
        }
        return false;
    default: return false;
    }
}

/* Frames can be slow. So that a key which follows a click into a field is not taken for a shortcut,
 * nor a Save done before the edit that preceded it, such a press waits for the overlay's frame. */
void gobo_viewer_take_input(gobo_viewer *viewer)
{
    uint32_t taken = 0;
    for (bool unsettled = false; taken < viewer->events.count; taken++) {
        const gobo_viewer_event *next = &viewer->events.items[taken];
        if (unsettled && next->event.flags & GOBO_INPUT_DOWN)
            break;
        unsettled |= act(viewer, next) && viewer->overlay;
    }
    viewer->events.count -= taken;
    if (viewer->events.count)
        memmove(viewer->events.items, viewer->events.items + taken,
                viewer->events.count * sizeof *viewer->events.items);
}

void gobo_viewer_fly(gobo_viewer *viewer, double seconds)
{
    uint32_t keys = viewer->held | viewer->tapped;
    if (!keys)
        return;
    double centre[3], step[3];
    double length = gobo_viewer_bounds(viewer, centre) * FLY_RADII_PER_SECOND *
                    (viewer->modifiers & GOBO_INPUT_SHIFT ? FLY_HURRY : 1) *
                    (viewer->tapped ? SHORTEST_TAP : seconds);
    for (int axis = 0; axis < 3; axis++)
        step[axis] = length * ((double)(keys >> (2 * axis + 1) & 1) - (keys >> 2 * axis & 1));
    viewer->tapped = 0;
    gobo_camera_fly(gobo_viewer_free_view(viewer), step);
    gobo_viewer_apply_view(viewer);
}
