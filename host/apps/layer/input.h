/* The keyboard and mouse of a window that belongs to the program. */
#ifndef GOBO_APPS_LAYER_INPUT_H
#define GOBO_APPS_LAYER_INPUT_H

#include "layer/graph.h"

#include <gobo/ext/input.h>

#include <xkbcommon/xkbcommon.h>

typedef struct gobo_window_ids {
    uint32_t x11; /* or else Wayland's: */
    struct wl_display *display;
    struct wl_surface *surface;
} gobo_window_ids;

/* The start of each window system's own struct. */
typedef struct gobo_layer_input {
    void (*poll)(struct gobo_layer_input *input);
    void (*close)(struct gobo_layer_input *input);
    gobo_hotkeys hotkeys;
    struct xkb_context *context;
    struct xkb_state *keyboard; /* NULL: not known yet */
    bool capturing;

    /* Since the previous poll. */
    bool pressed[GOBO_HOTKEYS];          /* an odd number of times */
    GOBO_ARRAY(gobo_input_event) events; /* only while capturing */
} gobo_layer_input;

gobo_layer_input *gobo_input_open(const gobo_window_ids *window, const gobo_options *options,
                                  gobo_error *error);
void gobo_input_close(gobo_layer_input *input); /* accepts NULL */
/* Never waits for the user. With `capture`, the mouse and keys are the inspector's. */
void gobo_input_poll(gobo_layer_input *input, bool capture);

/* ---- For the window systems ---- */

/* Each makes its own struct, and then opens it. Its `close` is called even if that fails. */
gobo_layer_input *gobo_x11_create(void);
bool gobo_x11_open(gobo_layer_input *input, uint32_t window, gobo_error *error);
gobo_layer_input *gobo_wayland_create(void);
bool gobo_wayland_open(gobo_layer_input *input, const gobo_window_ids *window, gobo_error *error);

void gobo_input_set_keymap(gobo_layer_input *input, struct xkb_keymap *keymap); /* takes it */
/* The hotkey that a key is, or GOBO_HOTKEYS. */
uint32_t gobo_input_hotkey(const gobo_layer_input *input, uint32_t keycode);
/* These add the modifiers that `keyboard` has. */
void gobo_input_add(gobo_layer_input *input, gobo_input_event event);
void gobo_input_add_key(gobo_layer_input *input, uint32_t keycode, bool down);

#endif
