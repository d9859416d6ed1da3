/* Input on Wayland. Only a window's own client hears of its input, so this binds the seat once more
 * on the program's connection, with a queue of its own. The program gets every event as well. */
#include "layer/input.h"

#include <gobo/launch.h>

#include <linux/input-event-codes.h>
#include <wayland-client.h>

#include <stdlib.h>
#include <string.h>

enum {
    SEAT_VERSION = 3,   /* the first with `release` */
    KEYCODE_OFFSET = 8, /* from the kernel's codes to XKB's */
    UNITS_PER_NOTCH = 10
};

typedef struct wayland {
    gobo_layer_input input;
    gobo_window_ids window;
    struct wl_event_queue *queue;
    struct wl_seat *seat;
    struct wl_keyboard *keyboard;
    struct wl_pointer *pointer;
    bool hovered;
    float x, y;
} wayland;

/* Listeners have the parameters that the protocol gives them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static void on_keymap(void *user, struct wl_keyboard *keyboard, uint32_t format, int32_t file,
                      uint32_t size)
{
    gobo_layer_input *input = user;
    gobo_arena arena = {0};
    const char *text = gobo_descriptor_take_text(&arena, file, size);
    if (text && format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1)
        gobo_input_set_keymap(input, xkb_keymap_new_from_string(input->context, text,
                                                                XKB_KEYMAP_FORMAT_TEXT_V1,
                                                                XKB_KEYMAP_COMPILE_NO_FLAGS));
    gobo_arena_free(&arena);
}

static void on_focus(void *user, struct wl_keyboard *keyboard, uint32_t serial,
                     struct wl_surface *surface, struct wl_array *keys)
{
}

static void on_unfocus(void *user, struct wl_keyboard *keyboard, uint32_t serial,
                       struct wl_surface *surface)
{
}

/* A program may draw into a subsurface, which never has the focus, so any of its windows counts. */
static void on_key(void *user, struct wl_keyboard *keyboard, uint32_t serial, uint32_t time,
                   uint32_t key, uint32_t state)
{
    gobo_layer_input *input = user;
    bool down = state == WL_KEYBOARD_KEY_STATE_PRESSED;
    uint32_t hotkey = gobo_input_hotkey(input, key + KEYCODE_OFFSET);
    if (hotkey < GOBO_HOTKEYS)
        input->pressed[hotkey] ^= down;
    gobo_input_add_key(input, key + KEYCODE_OFFSET, down);
}

static void on_modifiers(void *user, struct wl_keyboard *keyboard, uint32_t serial, uint32_t held,
                         uint32_t latched, uint32_t locked, uint32_t layout)
{
    const gobo_layer_input *input = user;
    if (input->keyboard)
        xkb_state_update_mask(input->keyboard, held, latched, locked, 0, 0, layout);
}

static void on_motion(void *user, struct wl_pointer *pointer, uint32_t time, wl_fixed_t x,
                      wl_fixed_t y)
{
    wayland *self = user;
    self->x = self->hovered ? (float)wl_fixed_to_double(x) : -1;
    self->y = self->hovered ? (float)wl_fixed_to_double(y) : -1;
    gobo_input_add(user, (gobo_input_event){.type = GOBO_INPUT_MOVE, .x = self->x, .y = self->y});
}

static void on_enter(void *user, struct wl_pointer *pointer, uint32_t serial,
                     struct wl_surface *surface, wl_fixed_t x, wl_fixed_t y)
{
    wayland *self = user;
    self->hovered = surface == self->window.surface;
    on_motion(user, pointer, 0, x, y);
}

static void on_leave(void *user, struct wl_pointer *pointer, uint32_t serial,
                     struct wl_surface *surface)
{
    on_enter(user, pointer, serial, NULL, 0, 0);
}

static void on_button(void *user, struct wl_pointer *pointer, uint32_t serial, uint32_t time,
                      uint32_t button, uint32_t state)
{
    const wayland *self = user;
    bool down = state == WL_POINTER_BUTTON_STATE_PRESSED;
    if (button >= BTN_LEFT && button <= BTN_MIDDLE)
        gobo_input_add(user, (gobo_input_event){.type = GOBO_INPUT_BUTTON,
                                                .x = self->x,
                                                .y = self->y,
                                                .code = button - BTN_LEFT,
                                                .flags = down ? GOBO_INPUT_DOWN : 0u});
}

static void on_axis(void *user, struct wl_pointer *pointer, uint32_t time, uint32_t axis,
                    wl_fixed_t value)
{
    float notches = (float)-wl_fixed_to_double(value) / UNITS_PER_NOTCH;
    bool vertical = axis == WL_POINTER_AXIS_VERTICAL_SCROLL;
    gobo_input_add(user, (gobo_input_event){.type = GOBO_INPUT_WHEEL,
                                            .x = vertical ? 0 : notches,
                                            .y = vertical ? notches : 0});
}

static void on_capabilities(void *user, struct wl_seat *seat, uint32_t has)
{
    static const struct wl_keyboard_listener keys = {on_keymap, on_focus, on_unfocus, on_key,
                                                     on_modifiers};
    static const struct wl_pointer_listener mouse = {on_enter, on_leave, on_motion, on_button,
                                                     on_axis};
    wayland *self = user;
    if (self->keyboard && !(has & WL_SEAT_CAPABILITY_KEYBOARD)) {
        wl_keyboard_release(self->keyboard);
        self->keyboard = NULL;
    }
    if (self->pointer && !(has & WL_SEAT_CAPABILITY_POINTER)) {
        wl_pointer_release(self->pointer);
        self->pointer = NULL;
    }
    if (!self->keyboard && has & WL_SEAT_CAPABILITY_KEYBOARD &&
        (self->keyboard = wl_seat_get_keyboard(seat)))
        wl_keyboard_add_listener(self->keyboard, &keys, self);
    if (!self->pointer && has & WL_SEAT_CAPABILITY_POINTER &&
        (self->pointer = wl_seat_get_pointer(seat)))
        wl_pointer_add_listener(self->pointer, &mouse, self);
}

static void on_seat_name(void *user, struct wl_seat *seat, const char *name)
{
}

static void on_global(void *user, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version)
{
    static const struct wl_seat_listener listener = {on_capabilities, on_seat_name};
    wayland *self = user;
    if (!self->seat && strcmp(interface, wl_seat_interface.name) == 0 && version >= SEAT_VERSION &&
        (self->seat = wl_registry_bind(registry, name, &wl_seat_interface, SEAT_VERSION)))
        wl_seat_add_listener(self->seat, &listener, self);
}

static void on_global_gone(void *user, struct wl_registry *registry, uint32_t name)
{
}

/* NOLINTEND(misc-unused-parameters) */

/* The program and its swapchain read the socket, which also fills our queue. */
static void poll_wayland(gobo_layer_input *input)
{
    const wayland *self = (const wayland *)input;
    wl_display_dispatch_queue_pending(self->window.display, self->queue);
}

static void close_wayland(gobo_layer_input *input)
{
    wayland *self = (wayland *)input;
    on_capabilities(self, self->seat, 0);
    if (self->seat)
        wl_seat_destroy(self->seat);
    if (self->queue)
        wl_event_queue_destroy(self->queue);
}

gobo_layer_input *gobo_wayland_create(void)
{
    wayland *self = malloc(sizeof *self);
    if (self)
        *self = (wayland){{poll_wayland, close_wayland}};
    return (gobo_layer_input *)self;
}

bool gobo_wayland_open(gobo_layer_input *input, const gobo_window_ids *window, gobo_error *error)
{
    static const struct wl_registry_listener listener = {on_global, on_global_gone};
    wayland *self = (wayland *)input;
    self->window = *window;
    self->queue = wl_display_create_queue(window->display);
    struct wl_display *ours = self->queue ? wl_proxy_create_wrapper(window->display) : NULL;
    if (!ours)
        return gobo_error_memory(error);
    wl_proxy_set_queue((struct wl_proxy *)ours, self->queue);
    struct wl_registry *registry = wl_display_get_registry(ours);
    wl_proxy_wrapper_destroy(ours);
    if (!registry)
        return gobo_error_memory(error);
    wl_registry_add_listener(registry, &listener, self);
    wl_display_roundtrip_queue(window->display, self->queue);
    wl_registry_destroy(registry);
    return self->seat || gobo_error_as(error, MISSING, "the compositor has no seat");
}
