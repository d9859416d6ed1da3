/* usage: layer_grab WINDOW
 * Grabs the pointer and the keyboard for a window, as games do, says so, and holds them. */
#include <xcb/xcb.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    xcb_connection_t *x = xcb_connect(NULL, NULL);
    xcb_window_t window = argc > 1 ? (xcb_window_t)strtoul(argv[1], NULL, 0) : XCB_NONE;
    const uint8_t async = XCB_GRAB_MODE_ASYNC;
    xcb_grab_pointer_reply_t *pointer = xcb_grab_pointer_reply(
        x, xcb_grab_pointer(x, 1, window, 0, async, async, window, XCB_NONE, XCB_CURRENT_TIME),
        NULL);
    xcb_grab_keyboard_reply_t *keyboard = xcb_grab_keyboard_reply(
        x, xcb_grab_keyboard(x, 1, window, XCB_CURRENT_TIME, async, async), NULL);
    puts(pointer && keyboard && !pointer->status && !keyboard->status ? "grabbed" : "failed");
    fflush(stdout);
    free(pointer);
    free(keyboard);
    for (xcb_generic_event_t *event; (event = xcb_wait_for_event(x));)
        free(event);
    xcb_disconnect(x);
    return EXIT_SUCCESS;
}
