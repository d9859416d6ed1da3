/* What the window systems share: keys by their XKB codes, and the list of events. */
#include "layer/input.h"

#include <gobo/sdk.h>

#include <stdlib.h>

gobo_layer_input *gobo_input_open(const gobo_window_ids *window, const gobo_options *options,
                                  gobo_error *error)
{
    gobo_layer_input *input = window->x11 ? gobo_x11_create() : gobo_wayland_create();
    /* Keymaps come whole from the server, so no folder of them is needed. */
    if (!input || !(input->context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES)))
        (void)gobo_error_memory(error);
    else if (gobo_hotkeys_read(options, &input->hotkeys, error) &&
             (window->x11 ? gobo_x11_open(input, window->x11, error)
                          : gobo_wayland_open(input, window, error)))
        return input;
    gobo_input_close(input);
    return NULL;
}

void gobo_input_close(gobo_layer_input *input)
{
    if (!input)
        return;
    input->close(input);
    xkb_state_unref(input->keyboard);
    xkb_context_unref(input->context);
    free(input->events.items);
    free(input);
}

void gobo_input_poll(gobo_layer_input *input, bool capture)
{
    memset(input->pressed, 0, sizeof input->pressed);
    input->events.count = 0;
    input->capturing = capture;
    input->poll(input);
}

void gobo_input_set_keymap(gobo_layer_input *input, struct xkb_keymap *keymap)
{
    xkb_state_unref(input->keyboard);
    input->keyboard = keymap ? xkb_state_new(keymap) : NULL;
    xkb_keymap_unref(keymap);
}

/* What a key is without modifiers, in the layout that is in use. */
static xkb_keysym_t plain_keysym(const gobo_layer_input *input, uint32_t keycode)
{
    const xkb_keysym_t *keysyms;
    return input->keyboard && xkb_keymap_key_get_syms_by_level(
                                  xkb_state_get_keymap(input->keyboard), keycode,
                                  xkb_state_key_get_layout(input->keyboard, keycode), 0, &keysyms)
               ? *keysyms
               : XKB_KEY_NoSymbol;
}

uint32_t gobo_input_hotkey(const gobo_layer_input *input, uint32_t keycode)
{
    uint32_t hotkey = 0;
    while (hotkey < GOBO_HOTKEYS && input->hotkeys.keysyms[hotkey] != plain_keysym(input, keycode))
        hotkey++;
    return hotkey;
}

static uint32_t modifier(const gobo_layer_input *input, const char *name, uint32_t flag)
{
    return input->keyboard &&
                   xkb_state_mod_name_is_active(input->keyboard, name, XKB_STATE_MODS_EFFECTIVE) > 0
               ? flag
               : 0;
}

static uint32_t modifiers(const gobo_layer_input *input)
{
    return modifier(input, XKB_MOD_NAME_SHIFT, GOBO_INPUT_SHIFT) |
           modifier(input, XKB_MOD_NAME_CTRL, GOBO_INPUT_CONTROL) |
           modifier(input, XKB_MOD_NAME_ALT, GOBO_INPUT_ALT);
}

void gobo_input_add(gobo_layer_input *input, gobo_input_event event)
{
    event.size = sizeof event;
    event.time = gobo_clock_ms() / 1000;
    event.flags |= modifiers(input);
    if (input->capturing)
        (void)GOBO_PUSH(input->events, event); /* without memory, the user has to click again */
}

/* 0 for a key that the input extension has no code for. */
static uint32_t code_of(xkb_keysym_t keysym)
{
    static const uint32_t named[][2] = {{XKB_KEY_BackSpace, GOBO_KEY_BACKSPACE},
                                        {XKB_KEY_Tab, GOBO_KEY_TAB},
                                        {XKB_KEY_Return, GOBO_KEY_ENTER},
                                        {XKB_KEY_KP_Enter, GOBO_KEY_ENTER},
                                        {XKB_KEY_Escape, GOBO_KEY_ESCAPE},
                                        {XKB_KEY_Delete, GOBO_KEY_DELETE},
                                        {XKB_KEY_Left, GOBO_KEY_LEFT},
                                        {XKB_KEY_Right, GOBO_KEY_RIGHT},
                                        {XKB_KEY_Up, GOBO_KEY_UP},
                                        {XKB_KEY_Down, GOBO_KEY_DOWN},
                                        {XKB_KEY_Home, GOBO_KEY_HOME},
                                        {XKB_KEY_End, GOBO_KEY_END},
                                        {XKB_KEY_Page_Up, GOBO_KEY_PAGE_UP},
                                        {XKB_KEY_Page_Down, GOBO_KEY_PAGE_DOWN}};
    for (size_t i = 0; i < GOBO_COUNT(named); i++)
        if (named[i][0] == keysym)
            return named[i][1];
    if (keysym >= XKB_KEY_F1 && keysym <= XKB_KEY_F12)
        return keysym - XKB_KEY_F1 + GOBO_KEY_F1;
    keysym = xkb_keysym_to_upper(keysym);
    return keysym >= XKB_KEY_space && keysym <= XKB_KEY_Z ? keysym : 0;
}

void gobo_input_add_key(gobo_layer_input *input, uint32_t keycode, bool down)
{
    if (!input->keyboard || gobo_input_hotkey(input, keycode) < GOBO_HOTKEYS)
        return;
    uint32_t code = code_of(plain_keysym(input, keycode));
    uint32_t text = xkb_state_key_get_utf32(input->keyboard, keycode);
    if (code)
        gobo_input_add(input, (gobo_input_event){.type = GOBO_INPUT_KEY,
                                                 .code = code,
                                                 .flags = down ? GOBO_INPUT_DOWN : 0u});
    if (down && text >= ' ' && text != GOBO_KEY_DELETE && !(modifiers(input) & ~GOBO_INPUT_SHIFT))
        gobo_input_add(input, (gobo_input_event){.type = GOBO_INPUT_TEXT, .code = text});
}
