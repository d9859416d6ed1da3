/* What a saved graph keeps of the viewer, as notes under "view": the camera, the sun and the
 * environment. The first two apply only to the scene that they were saved with. */
#include "viewer/viewer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FARTHEST 1e18 /* as for the camera's keys */

static bool view_is_given(const gobo_options *options)
{
    return options->camera || options->eye.given || options->target.given || options->fov.given;
}

/* With no numbers, it removes the note. */
static bool put_numbers(gobo_renderer *renderer, const char *name, const double *numbers, int count,
                        gobo_error *error)
{
    gobo_error text = {""};
    for (int i = 0; i < count; i++)
        gobo_error_format(&text, "%s%s%.12g", text.message, i ? "," : "", numbers[i]);
    return gobo_graph_set_note(renderer, name, count ? text.message : NULL, error);
}

bool gobo_viewer_write_notes(gobo_viewer *viewer, gobo_error *error)
{
    const gobo_session *session = &viewer->session;
    gobo_renderer *renderer = session->renderer;
    bool is_scenes = !viewer->view_is_free && viewer->cameras.chosen;
    bool is_own = viewer->view_is_free || (!is_scenes && viewer->scene == session->posed &&
                                           view_is_given(session->options));
    gobo_view view = {.size = sizeof view};
    is_own =
        is_own && gobo_view_resolve(viewer->scene, &viewer->view,
                                    (float)session->width / (float)session->height, &view, NULL);
    bool is_dark = !session->env && session->options->env;
    return gobo_graph_set_note(renderer, "scene_file", viewer->scene_path, error) &&
           gobo_graph_set_note(renderer, "camera", is_scenes ? viewer->camera_index : NULL,
                               error) &&
           put_numbers(renderer, "eye", view.eye, is_own ? 3 : 0, error) &&
           put_numbers(renderer, "target", view.target, is_own ? 3 : 0, error) &&
           put_numbers(renderer, "up", view.up, is_own ? 3 : 0, error) &&
           put_numbers(renderer, "fov",
                       &(double){round(view.fov / GOBO_RADIANS_PER_DEGREE * 1e4) / 1e4},
                       is_own && view.fov > 0, error) &&
           put_numbers(renderer, "half_height", &(double){view.half_height},
                       is_own && view.half_height > 0, error) &&
           put_numbers(renderer, "sun", viewer->sun,
                       viewer->sun[0] != 0 || viewer->sun[1] != 0 ? 2 : 0, error) &&
           gobo_graph_set_note(renderer, "environment_file", session->env, error) &&
           gobo_graph_set_note(renderer, "environment", is_dark ? "none" : NULL, error);
}

/* False, with the numbers as they were, unless the note holds that many. */
static bool get_numbers(const gobo_renderer *renderer, const char *name, double *numbers, int count)
{
    char *text = gobo_graph_note(renderer, name), *next = text;
    double read[3];
    for (int i = 0; next && i < count; i++) {
        const char *start = next;
        read[i] = strtod(start, &next);
        bool ends = next > start && *next == (i + 1 < count ? ',' : 0);
        next = ends && fabs(read[i]) <= FARTHEST ? next + 1 : NULL;
    }
    bool ok = next != NULL;
    if (ok)
        memcpy(numbers, read, (size_t)count * sizeof *read);
    gobo_free(text);
    return ok;
}

static bool is_saved_scene(const gobo_viewer *viewer)
{
    gobo_arena arena = {0};
    char *saved = gobo_graph_note(viewer->session.renderer, "scene_file");
    const char *then = saved ? gobo_path_key(&arena, saved) : "";
    const char *now = viewer->scene_path ? gobo_path_key(&arena, viewer->scene_path) : "";
    bool is_same = then && now && strcmp(then, now) == 0;
    gobo_arena_free(&arena);
    gobo_free(saved);
    return is_same;
}

static void read_camera(gobo_viewer *viewer)
{
    const gobo_renderer *renderer = viewer->session.renderer;
    double index = -1, fov = 0, half_height = 0;
    get_numbers(renderer, "camera", &index, 1);
    for (uint32_t i = 1; i < viewer->cameras.count; i++)
        if (viewer->cameras.indices[i] == index)
            gobo_viewer_choose_camera(viewer, i);
    gobo_view view = {.size = sizeof view, .flags = GOBO_VIEW_EYE | GOBO_VIEW_TARGET};
    get_numbers(renderer, "up", view.up, 3);
    get_numbers(renderer, "fov", &fov, 1);
    get_numbers(renderer, "half_height", &half_height, 1);
    view.fov = (float)(fov * GOBO_RADIANS_PER_DEGREE);
    view.half_height = (float)half_height;
    if (!get_numbers(renderer, "eye", view.eye, 3) ||
        !get_numbers(renderer, "target", view.target, 3) ||
        !gobo_view_resolve(viewer->scene, &view, 1, &view, NULL))
        return;
    viewer->view = view;
    viewer->view_is_free = viewer->cut = true;
    gobo_viewer_apply_view(viewer);
}

static void read_environment(gobo_viewer *viewer)
{
    gobo_session *session = &viewer->session;
    char *path = gobo_graph_note(session->renderer, "environment_file");
    char *word = gobo_graph_note(session->renderer, "environment");
    const char *env = path ? path : word && gobo_text_equal(word, "none") ? word : NULL;
    gobo_error error;
    if (env && !gobo_session_set_env(session, env, &error))
        gobo_viewer_say(viewer, GOBO_LOG_WARNING, "The saved environment is left out: %s",
                        error.message);
    gobo_free(path);
    gobo_free(word);
}

void gobo_viewer_read_notes(gobo_viewer *viewer, const gobo_options *first)
{
    double sun[2];
    if (!first || !first->env)
        read_environment(viewer);
    if (!is_saved_scene(viewer))
        return;
    if (!first || !view_is_given(first))
        read_camera(viewer);
    if ((!first || !first->sun.given) && get_numbers(viewer->session.renderer, "sun", sun, 2))
        gobo_viewer_move_sun(viewer, sun[0], sun[1]);
}

void gobo_viewer_cut_notes(char *text)
{
    char *end = text ? strstr(text, ",\n  \"view\": ") : NULL;
    if (end)
        memcpy(end, "\n}\n", sizeof "\n}\n");
}
