/* The mouse and keyboard of the window that a renderer draws into. Without a window there are no
 * events. */
#ifndef GOBO_EXT_INPUT_H
#define GOBO_EXT_INPUT_H

#include <gobo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_INPUT "gobo.input/1"

/* Types of event. */
enum {
    GOBO_INPUT_MOVE = 1, /* to x, y, in the output's pixels from its top left */
    GOBO_INPUT_BUTTON,   /* `code` is 0 for left, 1 for right and 2 for middle; at x, y */
    GOBO_INPUT_WHEEL,    /* by x, y notches; positive y is away from the user */
    GOBO_INPUT_KEY,      /* `code` is a GOBO_KEY_*, or the ASCII of a digit or a capital letter */
    GOBO_INPUT_TEXT,     /* `code` is a Unicode code point */
};

enum {
    GOBO_KEY_BACKSPACE = 8,
    GOBO_KEY_TAB = 9,
    GOBO_KEY_ENTER = 13,
    GOBO_KEY_ESCAPE = 27,
    GOBO_KEY_SPACE = 32,
    GOBO_KEY_DELETE = 127,
    GOBO_KEY_LEFT,
    GOBO_KEY_RIGHT,
    GOBO_KEY_UP,
    GOBO_KEY_DOWN,
    GOBO_KEY_HOME,
    GOBO_KEY_END,
    GOBO_KEY_PAGE_UP,
    GOBO_KEY_PAGE_DOWN,
    GOBO_KEY_F1 = 160, /* and on, to F12 */
};

/* Flags of an event. */
enum {
    GOBO_INPUT_DOWN = 1 << 0, /* of a button or key; else it was released */
    GOBO_INPUT_SHIFT = 1 << 1,
    GOBO_INPUT_CONTROL = 1 << 2,
    GOBO_INPUT_ALT = 1 << 3,
};

typedef struct gobo_input_event {
    uint32_t size;
    uint32_t type;
    double time; /* seconds, on a clock that never stops */
    float x, y;
    uint32_t code;
    uint32_t flags;
} gobo_input_event;

/* In the output's pixels. Never grows. */
typedef struct gobo_input_area {
    float x, y, width, height;
} gobo_input_area;

/* Every call is [frame]. */
typedef struct gobo_input_api {
    uint32_t size;
    uint32_t reserved;
    /* The events since the previous frame, in order. False past the last. The caller sets
     * event->size. */
    gobo_bool (*event)(gobo_task *task, uint32_t index, gobo_input_event *event);
    /* Keeps the program from acting on the mouse within these areas, of which 16 count, and with
     * `keyboard` on keys, until the next frame. */
    void (*claim)(gobo_task *task, const gobo_input_area *areas, uint32_t count,
                  gobo_bool keyboard);
    /* How much larger than at 96 dots per inch things should be drawn. */
    float (*scale)(gobo_task *task);
    /* For an overlay: where it shows the graph's picture. The graph's tasks then get the mouse in
     * that picture's own pixels. */
    void (*place_picture)(gobo_task *task, const gobo_input_area *area);
    /* The text on the clipboard, or "". It lasts until the next of these two calls. */
    const char *(*clipboard)(gobo_task *task);
    void (*set_clipboard)(gobo_task *task, const char *text);
} gobo_input_api;

#ifdef __cplusplus
}
#endif
#endif
