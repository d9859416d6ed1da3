/* GLFW's events go to the overlay first, and what it does not claim moves the camera. */
#include "app/viewer/viewer.h"

#include "app/viewer/camera.h"

#define SUN_DEGREES_PER_HEIGHT 120.0
#define FLY_RADII_PER_SECOND 0.35
#define FLY_HURRY 4.0
#define LONGEST_PASTE 1024
#define SHORTEST_TAP 0.05 /* seconds */

/* By their place on the keyboard: minus and plus for right, up and forward. */
static const int fly_keys[] = {GLFW_KEY_A, GLFW_KEY_D, GLFW_KEY_Q,
                               GLFW_KEY_E, GLFW_KEY_S, GLFW_KEY_W};

static gobo_viewer *viewer_of(GLFWwindow *window)
{
    return glfwGetWindowUserPointer(window);
}

static bool send(gobo_viewer *viewer, gobo_input_event event)
{
    event.size = sizeof event;
    event.time = glfwGetTime();
    event.flags |= viewer->modifiers;
    if (gobo_graph_reads_input(viewer->session.renderer))
        gobo_viewer_redraw(viewer);
    return gobo_overlay_input(viewer->session.renderer, &event);
}

static void note_modifiers(gobo_viewer *viewer, int mods)
{
    viewer->modifiers = (mods & GLFW_MOD_SHIFT ? GOBO_INPUT_SHIFT : 0u) |
                        (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) ? GOBO_INPUT_CONTROL : 0u) |
                        (mods & GLFW_MOD_ALT ? GOBO_INPUT_ALT : 0u);
}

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

/* GLFW gives screen units, which on some systems are several pixels each. */
static void on_move(GLFWwindow *window, double x, double y)
{
    gobo_viewer *viewer = viewer_of(window);
    int units, pixels;
    glfwGetWindowSize(window, NULL, &units);
    glfwGetFramebufferSize(window, NULL, &pixels);
    if (!units || !pixels)
        return;
    float to_x = (float)(x * pixels / units), to_y = (float)(y * pixels / units);
    if (viewer->drag > GOBO_DRAG_PANEL)
        drag(viewer, (double)(to_x - viewer->cursor[0]) / pixels,
             (double)(to_y - viewer->cursor[1]) / pixels);
    viewer->cursor[0] = to_x;
    viewer->cursor[1] = to_y;

    send(viewer, (gobo_input_event){.type = GOBO_INPUT_MOVE, .x = to_x, .y = to_y});
    if (viewer->has_inspector)
        gobo_viewer_redraw_panels(viewer);
}

static gobo_drag drag_for(int button, uint32_t modifiers)
{
    if (button == GLFW_MOUSE_BUTTON_RIGHT)
        return GOBO_DRAG_LOOK;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || modifiers & GOBO_INPUT_SHIFT)
        return GOBO_DRAG_PAN;
    return modifiers & GOBO_INPUT_CONTROL ? GOBO_DRAG_SUN : GOBO_DRAG_ORBIT;
}

static void on_button(GLFWwindow *window, int button, int action, int mods)
{
    gobo_viewer *viewer = viewer_of(window);
    bool down = action == GLFW_PRESS;
    note_modifiers(viewer, mods);
    bool claimed = send(viewer, (gobo_input_event){.type = GOBO_INPUT_BUTTON,
                                                   .x = viewer->cursor[0],
                                                   .y = viewer->cursor[1],
                                                   .code = (uint32_t)button,
                                                   .flags = down ? GOBO_INPUT_DOWN : 0u});
    if (down && !viewer->drag && button <= GLFW_MOUSE_BUTTON_MIDDLE) {
        viewer->drag = claimed ? GOBO_DRAG_PANEL : drag_for(button, viewer->modifiers);
        viewer->drag_button = button;
    } else if (!down && button == viewer->drag_button) {
        viewer->drag = GOBO_DRAG_NONE;
    }
    gobo_viewer_redraw_panels(viewer);
}

static void on_wheel(GLFWwindow *window, double x, double y)
{
    gobo_viewer *viewer = viewer_of(window);
    gobo_viewer_redraw_panels(viewer);
    if (send(viewer, (gobo_input_event){.type = GOBO_INPUT_WHEEL, .x = (float)x, .y = (float)y}))
        return;
    gobo_camera_zoom(gobo_viewer_free_view(viewer), y);
    gobo_viewer_apply_view(viewer);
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

/* The input extension has no clipboard, so pasted text is typed. */
static void paste(gobo_viewer *viewer)
{
    const unsigned char *text = (const unsigned char *)glfwGetClipboardString(viewer->window);
    uint32_t modifiers = viewer->modifiers;
    viewer->modifiers = 0;
    for (size_t i = 0; text && text[i] && i < LONGEST_PASTE;) {
        uint32_t code = text[i++], more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC0;
        code &= more ? 0x3Fu >> more : 0x7F;
        for (; more && (text[i] & 0xC0) == 0x80; more--)
            code = code << 6 | (text[i++] & 0x3F);
        send(viewer, (gobo_input_event){.type = GOBO_INPUT_TEXT, .code = code});
    }
    viewer->modifiers = modifiers;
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
    uint32_t code = code_of(key, scancode);
    if (!code)
        return;
    bool claimed = send(viewer, (gobo_input_event){.type = GOBO_INPUT_KEY,
                                                   .code = code,
                                                   .flags = down ? GOBO_INPUT_DOWN : 0u});
    gobo_viewer_redraw_panels(viewer);
    if (claimed && down && code == 'V' && viewer->modifiers == GOBO_INPUT_CONTROL)
        paste(viewer);
    bool pressed = action == GLFW_PRESS && !claimed;
    for (uint32_t i = 0; i < sizeof fly_keys / sizeof *fly_keys; i++) {
        uint32_t bit = key == fly_keys[i] ? 1u << i : 0;
        if (pressed && !(viewer->modifiers & GOBO_INPUT_CONTROL)) {
            viewer->held |= bit;
            viewer->tapped |= bit;
        } else if (!down) {
            viewer->held &= ~bit;
        }
    }
    if (pressed)
        gobo_viewer_shortcut(viewer, code, viewer->modifiers);
}

static void on_text(GLFWwindow *window, unsigned int code)
{
    send(viewer_of(window), (gobo_input_event){.type = GOBO_INPUT_TEXT, .code = code});
    gobo_viewer_redraw_panels(viewer_of(window));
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
