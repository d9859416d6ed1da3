/* What the user can do to a screen, with keys and from the inspector's menus. */
#include "layer/layer.h"

#include "command/messages.h"

#include <gobo/overlay.h>
#include <gobo/sdk.h>

#include <stdlib.h>

#define NOTICE_MS 6000

enum {
    SAVE,
    UNDO,
    REDO,
    EFFECTS,
    INSPECTOR,
    PLAY,
    NOTICE,
    CONTROL_COUNT
};

static const gobo_control controls[CONTROL_COUNT] = {
    [SAVE] = {0, GOBO_CONTROL_ACTION, "File", "Save the graph", "Ctrl+S"},
    [UNDO] = {0, GOBO_CONTROL_ACTION, "Edit", "Undo", "Ctrl+Z"},
    [REDO] = {0, GOBO_CONTROL_ACTION, "Edit", "Redo", "Ctrl+Y"},
    [EFFECTS] = {0, GOBO_CONTROL_TOGGLE, "View", "Effects"},
    [INSPECTOR] = {0, GOBO_CONTROL_ACTION, "View", "Back to the program"},
    [PLAY] = {0, GOBO_CONTROL_TOGGLE, GOBO_CONTROLS_TIMELINE, "Run or hold the effects' time"},
    [NOTICE] = {0, GOBO_CONTROL_NOTICE, NULL, "That did not work"},
};

void gobo_screen_say(gobo_layer_screen *screen, uint32_t level, const gobo_error *message)
{
    if (level == GOBO_LOG_INFO || strcmp(screen->notice.message, message->message) != 0)
        gobo_print_log(gobo_layer_options()->quiet ? screen : NULL, level, message->message);
    screen->notice = *message;
    screen->notice_level = level;
    screen->notice_end_ms = gobo_clock_ms() + NOTICE_MS;
}

static bool describe(void *user, uint32_t index, gobo_control *control)
{
    const gobo_layer_screen *screen = user;
    if (index >= CONTROL_COUNT)
        return false;
    *control = controls[index];
    control->size = sizeof *control;
    if (index == UNDO || index == REDO)
        control->unavailable = !gobo_graph_can_undo(screen->renderer, index == REDO);
    if (index == EFFECTS || index == INSPECTOR) {
        control->shortcut = gobo_hotkey_name(gobo_layer_options(), index == INSPECTOR);
        control->value = screen->effects;
    }
    if (index == PLAY)
        control->value = !screen->paused;
    if (index == NOTICE) {
        control->text = screen->notice.message;
        control->value = screen->notice_level;
        control->unavailable = gobo_clock_ms() > screen->notice_end_ms;
    }
    return true;
}

/* A file that holds anything but a graph of ours is left as it is, and the graph goes beside it. */
static void save(gobo_layer_screen *screen)
{
    const gobo_options *options = gobo_layer_options();
    bool is_file = options->graph && *gobo_extension_of(options->graph);
    const char *path = screen->saved_path ? screen->saved_path
                       : options->save    ? options->save
                       : is_file          ? options->graph
                                          : GOBO_LAYER_SAVED_GRAPH;
    gobo_error message;
    char *saved = gobo_graph_save_beside(screen->renderer, path, &message);
    if (saved) {
        gobo_error_format(&message, "saved %s", saved);
        gobo_free(screen->saved_path);
        screen->saved_path = saved;
    }
    gobo_screen_say(screen, saved ? GOBO_LOG_INFO : GOBO_LOG_ERROR, &message);
}

static void set(void *user, uint32_t index, double value, const char *text)
{
    (void)text;
    gobo_layer_screen *screen = user;
    gobo_error error;
    if (index == SAVE)
        save(screen);
    if ((index == UNDO || index == REDO) && gobo_graph_can_undo(screen->renderer, index == REDO) &&
        !gobo_graph_undo(screen->renderer, index == REDO, &error))
        gobo_screen_say(screen, GOBO_LOG_ERROR, &error);
    if (index == EFFECTS)
        screen->effects = value != 0;
    if (index == INSPECTOR)
        screen->inspector = false;
    if (index == PLAY)
        screen->paused = value == 0;
    if (index == NOTICE)
        screen->notice_end_ms = 0;
}

static void pass_on(gobo_layer_screen *screen, const gobo_input_event *event)
{
    bool claimed = gobo_overlay_input(screen->renderer, event);
    if (event->type != GOBO_INPUT_KEY || event->flags != (GOBO_INPUT_DOWN | GOBO_INPUT_CONTROL))
        return;
    if (event->code == 'S' || (!claimed && (event->code == 'Z' || event->code == 'Y')))
        set(screen, event->code == 'S' ? SAVE : event->code == 'Z' ? UNDO : REDO, 0, NULL);
}

void gobo_screen_take_input(gobo_layer_screen *screen)
{
    gobo_layer_surface *surface = screen->swapchain->surface;
    gobo_error error;
    if (surface && !surface->tried &&
        !(surface->input = gobo_input_open(&surface->window, gobo_layer_options(), &error))) {
        gobo_error_prepend(&error, "keys do not switch the effects: ");
        gobo_screen_say(screen, GOBO_LOG_WARNING, &error);
    }
    if (surface)
        surface->tried = true;
    gobo_layer_input *input = surface ? surface->input : NULL;
    if (!input)
        return;
    gobo_input_poll(input, screen->inspector && screen->has_overlay && !screen->stuck);
    for (uint32_t i = 0; screen->imported && i < input->events.count; i++)
        pass_on(screen, &input->events.items[i]);
    /* After a failure, either key first tries again. */
    if (screen->stuck &&
        (input->pressed[GOBO_HOTKEY_EFFECTS] || input->pressed[GOBO_HOTKEY_INSPECTOR])) {
        screen->stuck = false;
        return;
    }
    screen->effects ^= input->pressed[GOBO_HOTKEY_EFFECTS];
    screen->inspector ^= input->pressed[GOBO_HOTKEY_INSPECTOR];
}

/* With the effects off and no inspector, no frame is drawn at all. Under the inspector, the
 * program's picture is shown in place of the graph's. */
void gobo_screen_follow_switches(gobo_layer_screen *screen)
{
    if (screen->has_overlay == screen->inspector && screen->shows_source == !screen->effects)
        return;
    gobo_renderer *renderer = screen->renderer;
    const gobo_options *options = gobo_layer_options();
    const gobo_overlay_desc *overlay =
        GOBO_DESC(gobo_overlay_desc, .scale = (float)options->ui_scale.v[0],
                  .type = screen->inspector ? gobo_overlay_find(renderer) : NULL,
                  .control = describe, .set_control = set, .user = screen);
    gobo_error error = {"no plugin draws the inspector"};
    if ((overlay->type || !screen->inspector) && gobo_overlay_set(renderer, overlay, &error) &&
        gobo_renderer_show(renderer, screen->effects ? options->show : GOBO_LAYER_TEXTURE,
                           &error) &&
        gobo_renderer_build(renderer, &error)) {
        screen->has_overlay = screen->inspector;
        screen->shows_source = !screen->effects;
        return;
    }
    gobo_screen_say(screen, GOBO_LOG_ERROR, &error);
    screen->inspector = screen->has_overlay;
    screen->effects = !screen->shows_source;
}
