#include "viewer/viewer.h"

#include "command/messages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOTICE_SECONDS = 5,
    ERROR_SECONDS = 20,
    /* The timeline's length where no clip gives one: shaders and the demo move with time too. */
    USUAL_SECONDS = 60,
};

void gobo_viewer_redraw_panels(gobo_viewer *viewer)
{
    viewer->panels_due = true;
}

void gobo_viewer_redraw(gobo_viewer *viewer)
{
    viewer->frames_due = gobo_session_settling_frames(&viewer->session) + 1;
    viewer->changed = true;
}

void gobo_viewer_say(gobo_viewer *viewer, uint32_t level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    gobo_error_vwrite(&viewer->notice, GOBO_ERROR_OTHER, format, args);
    va_end(args);
    viewer->notice_level = level;
    viewer->notice_is_of_frame = false;
    viewer->notice_end = glfwGetTime() + (level == GOBO_LOG_INFO ? NOTICE_SECONDS : ERROR_SECONDS);
    gobo_print_log(viewer->session.options->quiet ? viewer : NULL, level, viewer->notice.message);
    gobo_viewer_redraw_panels(viewer);
}

void gobo_viewer_forget_error(gobo_viewer *viewer)
{
    bool has_own_end = isinf(viewer->notice_end) && !viewer->notice_is_of_frame;
    if (viewer->notice_level != GOBO_LOG_ERROR || !*viewer->notice.message || has_own_end)
        return;
    *viewer->notice.message = 0;
    gobo_viewer_redraw_panels(viewer);
}

bool gobo_viewer_check(gobo_viewer *viewer, bool ok, const gobo_error *error)
{
    if (!ok)
        gobo_viewer_say(viewer, GOBO_LOG_ERROR, "%s", error->message);
    return ok;
}

static void show_title(const gobo_viewer *viewer)
{
    gobo_error title;
    gobo_error_format(
        &title, "%s%s%s%s - Gobo", viewer->scene_path ? gobo_file_name_of(viewer->scene_path) : "",
        viewer->scene_path ? " - " : "",
        viewer->graph_path ? gobo_file_name_of(viewer->graph_path) : viewer->session.graph,
        viewer->modified ? "*" : "");
    glfwSetWindowTitle(viewer->window, title.message);
}

/* Only the files of --stats and --trace are written without a look at what they hold. */
static void note_reads(gobo_viewer *viewer)
{
    gobo_error error;
    if (viewer->session.options->stats || viewer->session.options->trace)
        gobo_viewer_check(viewer, gobo_session_note_reads(&viewer->session, &error), &error);
}

/* The notice stays until it is dismissed, or the plugins have come. */
static void note_missing(gobo_viewer *viewer)
{
    gobo_error all = {""};
    const char *one;
    for (uint32_t i = 0; (one = gobo_graph_missing(viewer->session.renderer, i)); i++)
        gobo_error_format(&all, "%s%s%s", all.message, i ? "\n" : "", one);
    if (strcmp(all.message, viewer->missing.message) == 0)
        return;
    if (*all.message) {
        gobo_viewer_say(viewer, GOBO_LOG_WARNING, "%s", all.message);
        viewer->notice_end = INFINITY;
    } else if (strcmp(viewer->notice.message, viewer->missing.message) == 0) {
        *viewer->notice.message = 0;
    }
    viewer->missing = all;
}

void gobo_viewer_note_graph(gobo_viewer *viewer, bool saved)
{
    note_missing(viewer);
    note_reads(viewer);
    char *text = gobo_graph_text(viewer->session.renderer, NULL);
    gobo_viewer_cut_notes(text);
    viewer->modified =
        !saved && (!text || !viewer->saved_text || strcmp(text, viewer->saved_text) != 0);
    gobo_free(saved ? viewer->own_saved_text : text);
    if (saved)
        viewer->saved_text = viewer->own_saved_text = text;
    gobo_viewer_keep_graph(viewer);
    show_title(viewer);
    gobo_viewer_redraw(viewer);
}

/* The compiler's errors stay over the picture until they are dismissed or mended. The terminal has
 * had them already. */
void gobo_viewer_follow_project(gobo_viewer *viewer, uint32_t found)
{
    gobo_workshop *shop = viewer->session.workshop;
    uint32_t news = gobo_workshop_poll(shop, viewer->session.renderer, found);
    bool building = news & GOBO_WORKSHOP_BUILDING;
    if (news & GOBO_WORKSHOP_ADDED)
        gobo_viewer_note_graph(viewer, !viewer->modified);
    if (!(news & GOBO_WORKSHOP_NEWS) && building == viewer->shows_building)
        return;
    viewer->shows_building = building;
    viewer->notice_is_of_frame = false;
    const char *errors = gobo_workshop_errors(shop);
    gobo_error_format(&viewer->notice, "%s",
                      building ? "Building the project..."
                      : errors ? errors
                               : viewer->missing.message);
    viewer->notice_level = errors && !building ? GOBO_LOG_ERROR : GOBO_LOG_INFO;
    viewer->notice_end = INFINITY;
    gobo_viewer_redraw_panels(viewer);
}

/* ---- The camera ---- */

static float aspect_of(const gobo_viewer *viewer)
{
    return (float)viewer->session.width / (float)viewer->session.height;
}

gobo_view *gobo_viewer_free_view(gobo_viewer *viewer)
{
    gobo_view *view = &viewer->view;
    gobo_key key = {.size = sizeof key};
    if (gobo_graph_key(viewer->session.renderer, NULL, 0, &key))
        viewer->view_is_free = gobo_renderer_get_view(viewer->session.renderer, view, NULL);
    if (!viewer->view_is_free)
        viewer->view_is_free =
            gobo_view_resolve(viewer->scene, view, aspect_of(viewer), view, NULL);
    view->flags |= GOBO_VIEW_HOLD;
    view->near_plane = view->far_plane = 0;
    return view;
}

void gobo_viewer_apply_view(gobo_viewer *viewer)
{
    gobo_error error;
    gobo_viewer_check(
        viewer, gobo_renderer_set_view(viewer->session.renderer, &viewer->view, &error), &error);
    gobo_viewer_redraw(viewer);
}

/* The first choice is the view that the viewer started with. */
void gobo_viewer_choose_camera(gobo_viewer *viewer, uint32_t choice)
{
    const gobo_options *options = viewer->session.options;
    bool first_scene = viewer->scene == viewer->session.posed;
    viewer->view = first_scene && !choice ? gobo_options_view(options)
                                          : (gobo_view){.size = sizeof(gobo_view)};
    snprintf(viewer->camera_index, sizeof viewer->camera_index, "%u",
             viewer->cameras.indices[choice]);
    if (choice)
        viewer->view.camera = viewer->camera_index;
    viewer->cameras.chosen = choice;
    viewer->view_is_free = false;
    viewer->cut = true;
    gobo_viewer_apply_view(viewer);
}

double gobo_viewer_bounds(const gobo_viewer *viewer, double centre[3])
{
    double min[3], max[3], radius = 0;
    gobo_scene_bounds(viewer->scene, min, max);
    for (int i = 0; i < 3; i++) {
        centre[i] = (min[i] + max[i]) / 2;
        radius = hypot(radius, max[i] - centre[i]);
    }
    return radius > 0 ? radius : 1;
}

/* ---- The scene ---- */

static void turn_sun(gobo_scene *scene, double turn, double raise)
{
    gobo_scene_turn_sun(scene, (float)(turn * GOBO_RADIANS_PER_DEGREE),
                        (float)(raise * GOBO_RADIANS_PER_DEGREE));
}

void gobo_viewer_move_sun(gobo_viewer *viewer, double turn, double raise)
{
    raise = fmax(-90, fmin(raise, 90));
    turn_sun(viewer->scene, turn - viewer->sun[0], raise - viewer->sun[1]);
    viewer->sun[0] = remainder(turn, 360);
    viewer->sun[1] = raise;
    gobo_viewer_redraw(viewer);
}

static void add_choice(gobo_choices *choices, const char *name, const char *kind, uint32_t index)
{
    char *text = choices->text[choices->count];
    if (*name)
        snprintf(text, GOBO_CHOICE_BYTES, "%s", name);
    else
        snprintf(text, GOBO_CHOICE_BYTES, "%s %u", kind, index);
    choices->indices[choices->count] = index;
    choices->names[choices->count++] = text;
    choices->names[choices->count] = NULL;
}

static void list_cameras(gobo_viewer *viewer)
{
    gobo_choices *cameras = &viewer->cameras;
    cameras->count = 0;
    add_choice(cameras, "Starting view", NULL, 0);
    for (uint32_t i = 0; cameras->count < GOBO_MOST_CHOICES; i++) {
        const char *label = gobo_scene_camera_label(viewer->scene, i);
        if (!label)
            break;
        char index[16];
        snprintf(index, sizeof index, "%u", i);
        gobo_view view = {.size = sizeof view, .camera = index};
        if (gobo_view_resolve(viewer->scene, &view, 1, &view, NULL)) /* it may be on no node */
            add_choice(cameras, label, "Camera", i);
    }
}

static void list_clips(gobo_viewer *viewer)
{
    gobo_choices *clips = &viewer->clips;
    uint32_t count = GOBO_MIN(gobo_scene_clip_count(viewer->scene), GOBO_MOST_CHOICES - 2);
    clips->count = 0;
    for (uint32_t i = 0; i < count; i++)
        add_choice(clips, gobo_scene_clip_name(viewer->scene, i), "Clip", i);
    add_choice(clips, "all", NULL, 0);
    add_choice(clips, "none", NULL, 0);
}

double gobo_viewer_loop_end(const gobo_viewer *viewer)
{
    double last_key = gobo_graph_last_key(viewer->session.renderer);
    return last_key > 0 && viewer->duration != USUAL_SECONDS ? fmax(last_key, viewer->duration)
                                                             : last_key;
}

void gobo_viewer_choose_clip(gobo_viewer *viewer, uint32_t choice)
{
    uint32_t all = viewer->clips.count - 2;
    char index[16];
    snprintf(index, sizeof index, "%u", choice);
    gobo_scene_play(viewer->scene, choice < all ? index : viewer->clips.names[choice], NULL);
    viewer->clips.chosen = choice;
    viewer->duration = 0;
    for (uint32_t i = 0; i < all; i++)
        if (choice == i || choice == all)
            viewer->duration = fmax(viewer->duration, gobo_scene_clip_duration(viewer->scene, i));
    if (viewer->duration <= 0)
        viewer->duration = USUAL_SECONDS;
    gobo_viewer_redraw(viewer);
}

void gobo_viewer_note_scene(gobo_viewer *viewer, bool fresh)
{
    gobo_scene *scene = gobo_renderer_scene(viewer->session.renderer);
    if (scene == viewer->scene)
        return;
    gobo_scene_release(viewer->scene);
    viewer->scene = gobo_scene_retain(scene);
    note_reads(viewer);
    list_cameras(viewer);
    list_clips(viewer);
    gobo_viewer_choose_clip(
        viewer, !fresh && viewer->clips.chosen < viewer->clips.count ? viewer->clips.chosen : 0);
    if (fresh) {
        viewer->sun[0] = viewer->sun[1] = viewer->time = 0;
        viewer->playing = gobo_scene_clip_count(scene) || !viewer->scene_path;
    }
    turn_sun(scene, viewer->sun[0], viewer->sun[1]);
    if (fresh || viewer->cameras.chosen >= viewer->cameras.count)
        gobo_viewer_choose_camera(viewer, 0);
    show_title(viewer);
}

/* The clip that --clip names, as one of the viewer's choices. */
static uint32_t first_clip(const gobo_choices *clips, const char *clip)
{
    for (uint32_t i = 0; clip && i < clips->count; i++)
        if (gobo_text_equal(clips->names[i], clip))
            return i;
    unsigned long index = clip ? strtoul(clip, NULL, 10) : 0;
    return index < clips->count ? (uint32_t)index : 0;
}

void gobo_viewer_pose_scene(gobo_viewer *viewer)
{
    const gobo_options *options = viewer->session.options;
    gobo_viewer_choose_clip(viewer, first_clip(&viewer->clips, options->clip));
    memcpy(viewer->sun, options->sun.v, sizeof viewer->sun);
    viewer->time = options->time.v[0];
    viewer->playing &= !options->time.given;
}
