/* All that the user can do to the viewer, as one table for the inspector's menus, its help and the
 * keyboard. */
#include "viewer/viewer.h"

#include "viewer/camera.h"

#include <gobo/interop.h>

#include <math.h>

enum {
    OPEN,
    SAVE,
    SAVE_AS,
    SCREENSHOT,
    QUIT,
    UNDO,
    REDO,
    FRAME_SCENE,
    NEXT_CAMERA,
    CAMERA,
    VSYNC,
    RESOLUTION,
    SUN_TURN,
    SUN_RAISE,
    PLAY,
    CLIP,
    TIME,
    NOTICE,
    QUESTION,
    FIRST_HINT,
};

#define CTRL GOBO_INPUT_CONTROL
#define TIMELINE GOBO_CONTROLS_TIMELINE

static const struct {
    uint32_t kind;
    const char *group, *label, *shortcut;
    uint32_t key, modifiers;
    double min, max;
    const char *unit;
} table[] = {
    [OPEN] = {GOBO_CONTROL_OPEN, "File", "Open...", "Ctrl+O"},
    [SAVE] = {GOBO_CONTROL_ACTION, "File", "Save the graph", "Ctrl+S", 'S', CTRL},
    [SAVE_AS] = {GOBO_CONTROL_SAVE, "File", "Save the graph as..."},
    [SCREENSHOT] = {GOBO_CONTROL_ACTION, "File", "Screenshot", "P", 'P'},
    [QUIT] = {GOBO_CONTROL_ACTION, "File", "Quit", "Ctrl+Q", 'Q', CTRL},
    [UNDO] = {GOBO_CONTROL_ACTION, "Edit", "Undo", "Ctrl+Z", 'Z', CTRL},
    [REDO] = {GOBO_CONTROL_ACTION, "Edit", "Redo", "Ctrl+Y", 'Y', CTRL},
    [FRAME_SCENE] = {GOBO_CONTROL_ACTION, "View", "Frame the scene", "F", 'F'},
    [NEXT_CAMERA] = {GOBO_CONTROL_ACTION, "View", "Next camera", "C", 'C'},
    [CAMERA] = {GOBO_CONTROL_CHOICE, "View", "Camera"},
    [VSYNC] = {GOBO_CONTROL_TOGGLE, "View", "Vsync", "V", 'V'},
    [RESOLUTION] = {GOBO_CONTROL_SLIDER, "View", "Resolution", .min = 0.25, .max = 2, .unit = "x"},
    [SUN_TURN] = {GOBO_CONTROL_SLIDER, "View", "Turn the sun", .min = -180, .max = 180,
                  .unit = "deg"},
    [SUN_RAISE] = {GOBO_CONTROL_SLIDER, "View", "Raise the sun", .min = -90, .max = 90,
                   .unit = "deg"},
    [PLAY] = {GOBO_CONTROL_TOGGLE, TIMELINE, "Play or pause", "Space", GOBO_KEY_SPACE},
    [CLIP] = {GOBO_CONTROL_CHOICE, TIMELINE, "Animation clip"},
    [TIME] = {GOBO_CONTROL_SLIDER, TIMELINE, "Time", .unit = "s"},
    [NOTICE] = {GOBO_CONTROL_NOTICE, NULL, "That did not work"},
    [QUESTION] = {GOBO_CONTROL_QUESTION},
    [FIRST_HINT] = {GOBO_CONTROL_HINT, NULL, "Orbit", "Left drag"},
    {GOBO_CONTROL_HINT, NULL, "Pan", "Middle or Shift + left drag"},
    {GOBO_CONTROL_HINT, NULL, "Zoom", "Wheel"},
    {GOBO_CONTROL_HINT, NULL, "Look around", "Right drag"},
    {GOBO_CONTROL_HINT, NULL, "Fly; faster with Shift", "W A S D, Q E"},
    {GOBO_CONTROL_HINT, NULL, "Move the sun", "Ctrl + left drag"},
    {GOBO_CONTROL_HINT, NULL, "Open a scene, graph or effect", "Drop a file"},
};

#define COUNT (sizeof table / sizeof *table)

bool gobo_viewer_control(void *user, uint32_t index, gobo_control *control)
{
    const gobo_viewer *viewer = user;
    if (index >= COUNT)
        return false;
    *control = (gobo_control){.size = sizeof *control,
                              .kind = table[index].kind,
                              .group = table[index].group,
                              .label = table[index].label,
                              .shortcut = table[index].shortcut,
                              .text = table[index].unit,
                              .min = table[index].min,
                              .max = table[index].max};
    switch (index) {
    case SAVE_AS: control->text = viewer->graph_path ? viewer->graph_path : "graph.json"; break;
    case UNDO:
    case REDO:
        control->unavailable = !gobo_graph_can_undo(viewer->session.renderer, index == REDO);
        break;
    case CAMERA:
        control->choices = viewer->cameras.names;
        control->value = viewer->cameras.chosen;
        break;
    case VSYNC: control->value = viewer->vsync; break;
    case RESOLUTION: control->value = viewer->resolution; break;
    case SUN_TURN:
    case SUN_RAISE: control->value = viewer->sun[index - SUN_TURN]; break;
    case PLAY: control->value = viewer->playing; break;
    case CLIP:
        control->choices = viewer->clips.names;
        control->value = viewer->clips.chosen;
        control->unavailable = gobo_scene_clip_count(viewer->scene) < 2;
        break;
    case TIME:
        control->max = fmax(viewer->duration, gobo_graph_last_key(viewer->session.renderer));
        control->value = viewer->playing ? fmod(viewer->time, control->max) : viewer->time;
        control->max = fmax(control->max, control->value);
        break;
    case NOTICE:
        control->text = viewer->notice.message;
        control->value = viewer->notice_level;
        control->unavailable = !*viewer->notice.message;
        break;
    case QUESTION:
        gobo_viewer_describe_question(viewer, control);
        control->unavailable = viewer->question == GOBO_QUESTION_NONE;
        break;
    default: break;
    }
    return true;
}

static void frame_scene(gobo_viewer *viewer)
{
    double centre[3], radius = gobo_viewer_bounds(viewer, centre);
    gobo_camera_frame(gobo_viewer_free_view(viewer), centre, radius,
                      (double)viewer->session.width / viewer->session.height);
    viewer->cut = true;
    gobo_viewer_apply_view(viewer);
}

static void undo(gobo_viewer *viewer, bool redo)
{
    gobo_error error;
    if (!gobo_viewer_check(viewer, gobo_graph_undo(viewer->session.renderer, redo, &error), &error))
        return;
    gobo_viewer_forget_error(viewer);
    gobo_viewer_note_graph(viewer, false);
}

static void set_resolution(gobo_viewer *viewer, float resolution)
{
    gobo_renderer *renderer = viewer->session.renderer;
    gobo_error error;
    if (gobo_viewer_check(viewer, gobo_renderer_set_resolution(renderer, resolution, 0, &error),
                          &error))
        viewer->resolution = resolution;
    gobo_viewer_redraw(viewer);
}

/* Values come from a plugin, and may be anything. */
static uint32_t pick(double value, uint32_t count)
{
    return value >= 0 && value < count ? (uint32_t)value : count - 1;
}

void gobo_viewer_set_control(void *user, uint32_t index, double value, const char *text)
{
    gobo_viewer *viewer = user;
    const gobo_choices *cameras = &viewer->cameras;
    gobo_viewer_redraw_panels(viewer);
    if (!isfinite(value))
        return;
    switch (index) {
    case OPEN: gobo_viewer_open(viewer, text ? text : ""); break;
    case SAVE: gobo_viewer_save(viewer, NULL); break;
    case SAVE_AS: gobo_viewer_save(viewer, text); break;
    case SCREENSHOT: viewer->screenshot_due = true; break;
    case QUIT: gobo_viewer_close(viewer); break;
    case UNDO:
    case REDO: undo(viewer, index == REDO); break;
    case FRAME_SCENE: frame_scene(viewer); break;
    case NEXT_CAMERA:
        gobo_viewer_choose_camera(viewer, (cameras->chosen + 1) % cameras->count);
        break;
    case CAMERA: gobo_viewer_choose_camera(viewer, pick(value, cameras->count)); break;
    case VSYNC:
        viewer->vsync = value != 0;
        gobo_renderer_set_vsync(viewer->session.renderer, viewer->vsync);
        break;
    case RESOLUTION: set_resolution(viewer, (float)value); break;
    case SUN_TURN: gobo_viewer_move_sun(viewer, value, viewer->sun[1]); break;
    case SUN_RAISE: gobo_viewer_move_sun(viewer, viewer->sun[0], value); break;
    case CLIP: gobo_viewer_choose_clip(viewer, pick(value, viewer->clips.count)); break;
    case PLAY:
    case TIME:
        viewer->playing = index == PLAY && value != 0;
        viewer->time = index == TIME ? value : viewer->time;
        gobo_viewer_redraw(viewer);
        break;
    case NOTICE: *viewer->notice.message = 0; break;
    case QUESTION: gobo_viewer_answer(viewer, pick(value, UINT32_MAX)); break;
    default: break;
    }
}

void gobo_viewer_shortcut(gobo_viewer *viewer, uint32_t key, uint32_t modifiers)
{
    if (viewer->question != GOBO_QUESTION_NONE && !modifiers) {
        if (key == 'Y' || key == GOBO_KEY_ESCAPE)
            gobo_viewer_answer(viewer, key == 'Y' ? 0 : UINT32_MAX);
        return;
    }
    if (key == 'Z' && modifiers == (CTRL | GOBO_INPUT_SHIFT)) {
        key = table[REDO].key;
        modifiers = CTRL;
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        gobo_control control;
        if (table[i].key == key && table[i].modifiers == modifiers &&
            gobo_viewer_control(viewer, i, &control) && !control.unavailable)
            gobo_viewer_set_control(viewer, i, control.value == 0, NULL);
    }
}
