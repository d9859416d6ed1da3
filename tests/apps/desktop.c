/* Does to an X11 window what a file manager or a window manager would, which xdotool cannot.
 *
 *   app_desktop WINDOW drop FILE | minimise | restore | close
 *
 * Dropping follows XDND version 5. FILE is absolute, and needs no escaping in a URI. */
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    XDND_VERSION = 5
};

static Atom atom(Display *display, const char *name)
{
    return XInternAtom(display, name, False);
}

static void send_message(Display *display, Window window, const char *type, const long data[5])
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom(display, type),
                                .format = 32}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
}

static void answer(Display *display, const XSelectionRequestEvent *request, const char *path)
{
    char uris[8192];
    snprintf(uris, sizeof uris, "file://%s\r\n", path);
    XChangeProperty(display, request->requestor, request->property, request->target, 8,
                    PropModeReplace, (const unsigned char *)uris, (int)strlen(uris));
    XEvent reply = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property,
                                   .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &reply);
}

/* Returns once the window has dealt with the file. */
static void drop(Display *display, Window window, const char *path)
{
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom(display, "XdndSelection"), source, CurrentTime);
    send_message(display, window, "XdndEnter",
                 (long[5]){(long)source, XDND_VERSION << 24, (long)atom(display, "text/uri-list")});
    send_message(display, window, "XdndDrop", (long[5]){(long)source});
    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest)
            answer(display, &event.xselectionrequest, path);
    } while (event.type != ClientMessage ||
             event.xclient.message_type != atom(display, "XdndFinished"));
}

static void set_state(Display *display, Window window, long state)
{
    Atom name = atom(display, "WM_STATE");
    const long value[2] = {state, None};
    XChangeProperty(display, window, name, name, 32, PropModeReplace, (const unsigned char *)value,
                    2);
    (state == IconicState ? XUnmapWindow : XMapWindow)(display, window);
}

int main(int argc, char **argv)
{
    Display *display = argc > 2 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 1;
    Window window = strtoul(argv[1], NULL, 0);
    if (strcmp(argv[2], "drop") == 0 && argc > 3)
        drop(display, window, argv[3]);
    else if (strcmp(argv[2], "close") == 0)
        send_message(display, window, "WM_PROTOCOLS",
                     (long[5]){(long)atom(display, "WM_DELETE_WINDOW")});
    else
        set_state(display, window, strcmp(argv[2], "minimise") == 0 ? IconicState : NormalState);
    XCloseDisplay(display);
    return 0;
}
