/* Turns GLFW's events into the input extension's, and queues them. */
#include "viewer/viewer.h"

/* By their place on the keyboard: minus and plus for right, up and forward. */
static const int fly_keys[] = {GLFW_KEY_A, GLFW_KEY_D, GLFW_KEY_Q,
                               GLFW_KEY_E, GLFW_KEY_S, GLFW_KEY_W};

static gobo_viewer *viewer_of(GLFWwindow *window)
{
    return glfwGetWindowUserPointer(window);
}

static void enqueue(gobo_viewer *viewer, gobo_viewer_event queued)
{
    queued.event.size = sizeof queued.event;
    queued.event.time = glfwGetTime();
    queued.event.flags |= viewer->latest_modifiers;
    if (!GOBO_PUSH(viewer->events, queued))
        gobo_viewer_say(viewer, GOBO_LOG_ERROR, "out of memory");
}

static void note_modifiers(gobo_viewer *viewer, int mods)
{
    viewer->latest_modifiers =
        (mods & GLFW_MOD_SHIFT ? GOBO_INPUT_SHIFT : 0u) |
        (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) ? GOBO_INPUT_CONTROL : 0u) |
        (mods & GLFW_MOD_ALT ? GOBO_INPUT_ALT : 0u);
}

/* GLFW gives screen units, which on some systems are several pixels each. */
static void on_move(GLFWwindow *window, double x, double y)
{
    int units, pixels;
    glfwGetWindowSize(window, NULL, &units);
    glfwGetFramebufferSize(window, NULL, &pixels);
    if (units && pixels)
        enqueue(viewer_of(window), (gobo_viewer_event){{.type = GOBO_INPUT_MOVE,
                                                        .x = (float)(x * pixels / units),
                                                        .y = (float)(y * pixels / units)}});
}

/* A cursor that has left is over nothing, unless it is dragging. */
static void on_enter(GLFWwindow *window, int entered)
{
    for (int button = 0; button <= GLFW_MOUSE_BUTTON_MIDDLE; button++)
        entered |= glfwGetMouseButton(window, button) == GLFW_PRESS;
    if (!entered)
        on_move(window, -1, -1);
}

static void on_button(GLFWwindow *window, int button, int action, int mods)
{
    note_modifiers(viewer_of(window), mods);
    enqueue(viewer_of(window),
            (gobo_viewer_event){{.type = GOBO_INPUT_BUTTON,
                                 .code = (uint32_t)button,
                                 .flags = action == GLFW_PRESS ? GOBO_INPUT_DOWN : 0u}});
}

static void on_wheel(GLFWwindow *window, double x, double y)
{
    enqueue(viewer_of(window),
            (gobo_viewer_event){{.type = GOBO_INPUT_WHEEL, .x = (float)x, .y = (float)y}});
}

static void on_text(GLFWwindow *window, unsigned int code)
{
    enqueue(viewer_of(window), (gobo_viewer_event){{.type = GOBO_INPUT_TEXT, .code = code}});
}

/* Letters follow the keyboard's layout, so that Ctrl+Z is on the key marked Z. 0: of no use. */
static uint32_t code_of(int key, int scancode)
{
    const char *name = glfwGetKeyName(key, scancode);
    if (name && name[0] >= 'a' && name[0] <= 'z' && !name[1])
        return (uint32_t)(name[0] - 'a' + 'A');
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
        return (uint32_t)(key - GLFW_KEY_F1 + GOBO_KEY_F1);
    switch (key) {
    case GLFW_KEY_BACKSPACE: return GOBO_KEY_BACKSPACE;
    case GLFW_KEY_TAB: return GOBO_KEY_TAB;
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return GOBO_KEY_ENTER;
    case GLFW_KEY_ESCAPE: return GOBO_KEY_ESCAPE;
    case GLFW_KEY_DELETE: return GOBO_KEY_DELETE;
    case GLFW_KEY_LEFT: return GOBO_KEY_LEFT;
    case GLFW_KEY_RIGHT: return GOBO_KEY_RIGHT;
    case GLFW_KEY_UP: return GOBO_KEY_UP;
    case GLFW_KEY_DOWN: return GOBO_KEY_DOWN;
    case GLFW_KEY_HOME: return GOBO_KEY_HOME;
    case GLFW_KEY_END: return GOBO_KEY_END;
    case GLFW_KEY_PAGE_UP: return GOBO_KEY_PAGE_UP;
    case GLFW_KEY_PAGE_DOWN: return GOBO_KEY_PAGE_DOWN;
    default: return key >= GLFW_KEY_SPACE && key <= GLFW_KEY_Z ? (uint32_t)key : 0;
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int mods)
{
    gobo_viewer *viewer = viewer_of(window);
    bool down = action != GLFW_RELEASE;
    /* X11 reports the modifiers as they were before this key. */
    int own = key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT       ? GLFW_MOD_SHIFT
              : key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL ? GLFW_MOD_CONTROL
              : key == GLFW_KEY_LEFT_ALT || key == GLFW_KEY_RIGHT_ALT         ? GLFW_MOD_ALT
                                                                              : 0;
    note_modifiers(viewer, down ? mods | own : mods & ~own);
    gobo_viewer_event queued = {{.type = GOBO_INPUT_KEY,
                                 .code = code_of(key, scancode),
                                 .flags = down ? GOBO_INPUT_DOWN : 0u},
                                .repeats = action == GLFW_REPEAT};
    for (uint32_t i = 0; i < sizeof fly_keys / sizeof *fly_keys; i++)
        queued.flies |= (uint32_t)(key == fly_keys[i]) << i;
    enqueue(viewer, queued);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    for (int i = 0; i < count; i++)
        gobo_viewer_open(viewer_of(window), paths[i]);
}

static void on_refresh(GLFWwindow *window)
{
    gobo_viewer_redraw_panels(viewer_of(window));
}

static void on_close(GLFWwindow *window)
{
    gobo_viewer_close(viewer_of(window));
}

void gobo_viewer_listen(gobo_viewer *viewer)
{
    GLFWwindow *window = viewer->window;
    glfwSetWindowUserPointer(window, viewer);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_text);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetWindowCloseCallback(window, on_close);
    double x, y;
    glfwGetCursorPos(window, &x, &y);
    on_move(window, x, y);
}
