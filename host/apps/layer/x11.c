/* Input on X11, over a connection of our own. The hotkeys come as raw events, which arrive whatever
 * the program has grabbed. The inspector gets the mouse and keys from an invisible child window
 * that covers the program's, so the program does not act on them as well. That window hears
 * nothing while the program has a grab, and then raw events stand in. */
#include "layer/input.h"

#include <xcb/xinput.h>
#include <xkbcommon/xkbcommon-x11.h>

#include <stdlib.h>
#include <string.h>

enum {
    MOST_MISSED = 32,
    ARROW_GLYPH = 68, /* in the cursor font; its mask follows it */
    LAYOUT_SHIFT = 13 /* in an event's state */
};

/* Raw events of the keyboard or of the pointer, which the cover has not been seen to get. */
typedef struct missed {
    uint32_t count;
    struct {
        uint8_t type, detail; /* as in the core protocol, whose numbers have the same order */
    } events[MOST_MISSED];
} missed;

typedef struct x11 {
    gobo_layer_input input;
    xcb_connection_t *connection;
    xcb_window_t window, cover;
    uint8_t xinput; /* the extension's opcode */
    bool covered;
    missed keys, pointer;
} x11;

static xcb_window_t parent_of(const x11 *self, xcb_window_t window)
{
    xcb_query_tree_reply_t *tree =
        xcb_query_tree_reply(self->connection, xcb_query_tree(self->connection, window), NULL);
    xcb_window_t parent = tree && tree->parent != tree->root ? tree->parent : XCB_NONE;
    free(tree);
    return parent;
}

static bool is_within(const x11 *self, xcb_window_t inner, xcb_window_t outer)
{
    while (inner && inner != outer)
        inner = parent_of(self, inner);
    return inner;
}

/* Some programs draw into a child of the window that has the focus. With no window manager, keys go
 * to the window under the pointer. */
static bool has_focus(const x11 *self)
{
    xcb_connection_t *connection = self->connection;
    xcb_get_input_focus_reply_t *reply =
        xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL);
    xcb_query_pointer_reply_t *pointer =
        xcb_query_pointer_reply(connection, xcb_query_pointer(connection, self->window), NULL);
    xcb_window_t focus = reply && pointer ? reply->focus : XCB_NONE;
    if (focus && (focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus == pointer->root)) {
        xcb_query_pointer_reply_t *top =
            xcb_query_pointer_reply(connection, xcb_query_pointer(connection, pointer->root), NULL);
        focus = top ? top->child : XCB_NONE;
        free(top);
    }
    free(pointer);
    free(reply);
    return focus && (is_within(self, self->window, focus) || is_within(self, focus, self->window));
}

static void read_keymap(x11 *self)
{
    gobo_input_set_keymap(&self->input, xkb_x11_keymap_new_from_device(
                                            self->input.context, self->connection,
                                            xkb_x11_get_core_keyboard_device_id(self->connection),
                                            XKB_KEYMAP_COMPILE_NO_FLAGS));
}

static void take_raw(x11 *self, const xcb_input_raw_key_press_event_t *event)
{
    if (event->extension != self->xinput)
        return;
    uint8_t type = (uint8_t)(event->event_type - XCB_INPUT_RAW_KEY_PRESS + XCB_KEY_PRESS);
    missed *list = type <= XCB_KEY_RELEASE ? &self->keys : &self->pointer;
    bool repeats = type == XCB_MOTION_NOTIFY && list->count;
    if (self->covered && !repeats && list->count < MOST_MISSED) {
        list->events[list->count].type = type;
        list->events[list->count++].detail = (uint8_t)event->detail;
    }
    if (type != XCB_KEY_PRESS || event->flags & XCB_INPUT_KEY_EVENT_FLAGS_KEY_REPEAT)
        return;
    uint32_t hotkey = gobo_input_hotkey(&self->input, event->detail);
    if (hotkey < GOBO_HOTKEYS && has_focus(self))
        self->input.pressed[hotkey] ^= true;
}

static void take_button(gobo_layer_input *input, const xcb_button_press_event_t *event, bool down)
{
    /* From button 1: left, middle, right, and then the wheel up, down, left and right. */
    static const uint32_t buttons[] = {0, 2, 1};
    static const float notches[][2] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    uint32_t index = event->detail - 1u;
    if (index < 3)
        gobo_input_add(input, (gobo_input_event){.type = GOBO_INPUT_BUTTON,
                                                 .x = event->event_x,
                                                 .y = event->event_y,
                                                 .code = buttons[index],
                                                 .flags = down ? GOBO_INPUT_DOWN : 0u});
    else if (index < 7 && down)
        gobo_input_add(input, (gobo_input_event){.type = GOBO_INPUT_WHEEL,
                                                 .x = notches[index - 3][0],
                                                 .y = notches[index - 3][1]});
}

/* Events of keys, buttons, motion and entering all start as this one does. */
static void take_on_cover(x11 *self, uint8_t type, const xcb_button_press_event_t *event)
{
    gobo_layer_input *input = &self->input;
    if (input->keyboard)
        xkb_state_update_mask(input->keyboard, event->state & UINT8_MAX, 0, 0, 0, 0,
                              event->state >> LAYOUT_SHIFT & 3);
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE)
        gobo_input_add_key(input, event->detail, type == XCB_KEY_PRESS);
    else if (type == XCB_BUTTON_PRESS || type == XCB_BUTTON_RELEASE)
        take_button(input, event, type == XCB_BUTTON_PRESS);
    else
        gobo_input_add(
            input,
            (gobo_input_event){.type = GOBO_INPUT_MOVE, .x = event->event_x, .y = event->event_y});
}

static void take_events(x11 *self)
{
    for (xcb_generic_event_t *event; (event = xcb_poll_for_event(self->connection)); free(event)) {
        uint8_t type = event->response_type & INT8_MAX;
        if (type == XCB_GE_GENERIC)
            take_raw(self, (const xcb_input_raw_key_press_event_t *)event);
        if (type >= XCB_KEY_PRESS && type <= XCB_MOTION_NOTIFY)
            (type <= XCB_KEY_RELEASE ? &self->keys : &self->pointer)->count = 0;
        if (type >= XCB_KEY_PRESS && type <= XCB_ENTER_NOTIFY)
            take_on_cover(self, type, (const xcb_button_press_event_t *)event);
        if (type == XCB_MAPPING_NOTIFY)
            read_keymap(self);
    }
}

/* The cover's own event follows each raw one, so after a round trip it is here or never comes. */
static void take_missed(x11 *self, missed *list)
{
    uint32_t count = list->count;
    xcb_connection_t *connection = self->connection;
    xcb_query_pointer_reply_t *pointer =
        count
            ? xcb_query_pointer_reply(connection, xcb_query_pointer(connection, self->window), NULL)
            : NULL;
    if (!pointer)
        return;
    take_events(self);
    count = GOBO_MIN(count, list->count);
    bool is_ours = count && pointer->child == self->cover && has_focus(self);
    for (uint32_t i = 0; is_ours && i < count; i++)
        take_on_cover(self, list->events[i].type,
                      &(xcb_button_press_event_t){.detail = list->events[i].detail,
                                                  .event_x = pointer->win_x,
                                                  .event_y = pointer->win_y,
                                                  .state = pointer->mask});
    list->count -= count;
    memmove(list->events, list->events + count, list->count * sizeof *list->events);
    free(pointer);
}

static void select_raw_events(const x11 *self)
{
    const uint32_t others =
        XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS |
        XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE | XCB_INPUT_XI_EVENT_MASK_RAW_MOTION;
    struct {
        xcb_input_event_mask_t head;
        uint32_t bits;
    } mask = {{XCB_INPUT_DEVICE_ALL_MASTER, 1},
              XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | (self->covered ? others : 0)};
    xcb_input_xi_select_events(self->connection,
                               xcb_setup_roots_iterator(xcb_get_setup(self->connection)).data->root,
                               1, &mask.head);
}

static void poll_x11(gobo_layer_input *input)
{
    x11 *self = (x11 *)input;
    if (self->covered != input->capturing) {
        self->covered = input->capturing;
        (self->covered ? xcb_map_window : xcb_unmap_window)(self->connection, self->cover);
        select_raw_events(self);
        xcb_flush(self->connection);
    }
    take_events(self);
    take_missed(self, &self->pointer);
    take_missed(self, &self->keys);
}

/* The server destroys all that we made. */
static void close_x11(gobo_layer_input *input)
{
    xcb_disconnect(((x11 *)input)->connection);
}

gobo_layer_input *gobo_x11_create(void)
{
    x11 *self = malloc(sizeof *self);
    if (self)
        *self = (x11){{poll_x11, close_x11}};
    return (gobo_layer_input *)self;
}

static bool listen_to_keys(x11 *self)
{
    xcb_connection_t *connection = self->connection;
    const xcb_query_extension_reply_t *extension =
        xcb_get_extension_data(connection, &xcb_input_id);
    if (!extension || !extension->present ||
        !xkb_x11_setup_xkb_extension(connection, XKB_X11_MIN_MAJOR_XKB_VERSION,
                                     XKB_X11_MIN_MINOR_XKB_VERSION, 0, NULL, NULL, NULL, NULL))
        return false;
    self->xinput = extension->major_opcode;
    free(xcb_input_xi_query_version_reply(connection, xcb_input_xi_query_version(connection, 2, 2),
                                          NULL));
    select_raw_events(self);
    read_keymap(self);
    return true;
}

/* Its parent clips it, so it needs no resizing. It has an arrow, as games often hide theirs. */
static bool make_cover(x11 *self)
{
    xcb_connection_t *connection = self->connection;
    xcb_font_t font = xcb_generate_id(connection);
    xcb_cursor_t arrow = xcb_generate_id(connection);
    xcb_open_font(connection, font, strlen("cursor"), "cursor");
    xcb_create_glyph_cursor(connection, arrow, font, font, ARROW_GLYPH, ARROW_GLYPH + 1, 0, 0, 0,
                            UINT16_MAX, UINT16_MAX, UINT16_MAX);
    const uint32_t values[] = {XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE |
                                   XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE |
                                   XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_ENTER_WINDOW,
                               arrow};
    self->cover = xcb_generate_id(connection);
    xcb_generic_error_t *failure = xcb_request_check(
        connection,
        xcb_create_window_checked(connection, 0, self->cover, self->window, 0, 0, INT16_MAX / 2,
                                  INT16_MAX / 2, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                                  XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK | XCB_CW_CURSOR, values));
    bool made = !failure;
    free(failure);
    return made;
}

bool gobo_x11_open(gobo_layer_input *input, uint32_t window, gobo_error *error)
{
    x11 *self = (x11 *)input;
    self->window = window;
    self->connection = xcb_connect(NULL, NULL);
    if (xcb_connection_has_error(self->connection))
        return gobo_error_as(error, DEVICE, "the display that DISPLAY names cannot be reached");
    if (!listen_to_keys(self))
        return gobo_error_as(error, UNSUPPORTED, "the X server lacks XInput or XKB");
    return make_cover(self) ||
           gobo_error_as(error, NOT_FOUND, "the window is not on the display that DISPLAY names");
}
