/* What the viewer opens and saves, and the questions that go with that. */
#include "apps/viewer/viewer.h"

#include "base/folder.h"
#include "base/library.h"
#include "base/path.h"
#include "base/text.h"

#include <gobo/plugins.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    NEW_NAME_BYTES = 64
};

static void remember(char **slot, const char *path)
{
    char *copy = path ? gobo_text_copy(path) : NULL;
    free(*slot);
    *slot = copy;
}

static bool load_graph(void *path, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_load(renderer, path, error);
}

static bool add_shader(void *path, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_session_add(renderer, path, NULL, error);
}

static bool open_scene(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    gobo_session *session = &viewer->session;
    gobo_scene *scene = gobo_session_load_scene(session->options, path, 0, error);
    if (!scene)
        return false;
    gobo_renderer_set_scene(session->renderer, scene);
    gobo_scene_release(scene);
    /* The demo's graph is tuned to the demo. */
    if (!viewer->scene_path && !viewer->graph_path && !viewer->modified &&
        !session->options->graph &&
        gobo_graph_try(session->renderer, load_graph, (char[]){"default"}, NULL)) {
        session->graph = "default";
        gobo_viewer_note_graph(viewer, true);
    }
    remember(&viewer->scene_path, path);
    gobo_viewer_note_scene(viewer, true);
    return true;
}

static bool open_environment(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    if (!gobo_session_set_env(viewer->session.renderer, path, error))
        return false;
    gobo_viewer_redraw(viewer);
    return true;
}

static bool open_graph(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    if (!gobo_graph_try(viewer->session.renderer, load_graph, (void *)path, error))
        return false;
    remember(&viewer->graph_path, path);
    gobo_viewer_note_graph(viewer, true);
    return true;
}

static bool open_shader(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    if (!gobo_graph_try(viewer->session.renderer, add_shader, (void *)path, error))
        return false;
    gobo_viewer_note_graph(viewer, false);
    return true;
}

static void ask(gobo_viewer *viewer, gobo_question question)
{
    viewer->question = question;
    if (!viewer->has_inspector)
        fprintf(stderr, "gobo: %s\ngobo: press Y in the window for '%s', or Escape to cancel\n",
                viewer->question_text.message, gobo_viewer_answers(viewer)[0]);
    gobo_viewer_redraw_panels(viewer);
}

static bool open_plugin(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    remember(&viewer->plugin_path, path);
    if (!viewer->plugin_path)
        return gobo_error_memory(error);
    gobo_error_format(&viewer->question_text,
                      "%s\n\nA plugin is native code. It runs with your rights, so load it only if "
                      "you trust it.",
                      path);
    ask(viewer, GOBO_QUESTION_PLUGIN);
    return true;
}

void gobo_viewer_open(gobo_viewer *viewer, const char *path)
{
    static const struct {
        const char *extension;
        bool (*open)(gobo_viewer *viewer, const char *path, gobo_error *error);
    } kinds[] = {
        {".gltf", open_scene},
        {".glb", open_scene},
        {".hdr", open_environment},
        {".exr", open_environment},
        {".json", open_graph},
        {".glsl", open_shader},
        {GOBO_LIBRARY_SUFFIX, open_plugin},
    };
    gobo_error error;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!gobo_text_equal(gobo_extension_of(path), kinds[i].extension))
            continue;
        if (gobo_viewer_check(viewer, kinds[i].open(viewer, path, &error), &error) &&
            kinds[i].open != open_plugin)
            gobo_viewer_say(viewer, GOBO_LOG_INFO, "Opened %s", path);
        return;
    }
    gobo_viewer_say(viewer, GOBO_LOG_ERROR,
                    "%s: expected .gltf, .glb, .hdr, .exr, .json, .glsl or " GOBO_LIBRARY_SUFFIX,
                    path);
}

/* A name in the working folder that no file has. */
static void new_name(char name[NEW_NAME_BYTES], const char *extension)
{
    unsigned number = 0;
    do
        snprintf(name, NEW_NAME_BYTES, "gobo-%03u.%s", ++number, extension);
    while (gobo_stamp_of(name).kind != GOBO_STAMP_MISSING);
}

/* A graph file holds neither the camera nor the time. */
static void print_view_options(const gobo_viewer *viewer)
{
    const gobo_session *session = &viewer->session;
    gobo_view view = {.size = sizeof view};
    if (session->options->quiet ||
        !gobo_view_resolve(viewer->scene, &viewer->view,
                           (float)session->width / (float)session->height, &view, NULL))
        return;
    fprintf(stderr, "gobo: this view is --size %ux%u --resolution %g --time %.9g --sun %.9g,%.9g",
            session->width, session->height, viewer->resolution, viewer->time, viewer->sun[0],
            viewer->sun[1]);
    if (viewer->clips.chosen + 2 < viewer->clips.count)
        fprintf(stderr, " --clip %u", viewer->clips.chosen);
    else if (viewer->clips.count > 2)
        fprintf(stderr, " --clip %s", viewer->clips.names[viewer->clips.chosen]);
    if (!viewer->view_is_free && viewer->cameras.chosen)
        fprintf(stderr, " --camera %s\n", viewer->camera_index);
    else
        fprintf(stderr, " --eye %.12g,%.12g,%.12g --target %.12g,%.12g,%.12g --fov %.9g\n",
                view.eye[0], view.eye[1], view.eye[2], view.target[0], view.target[1],
                view.target[2], view.fov / GOBO_RADIANS_PER_DEGREE);
}

bool gobo_viewer_save(gobo_viewer *viewer, const char *path)
{
    char name[NEW_NAME_BYTES];
    new_name(name, "json");
    path = path ? path : viewer->graph_path ? viewer->graph_path : name;
    gobo_error error;
    if (!gobo_viewer_check(viewer, gobo_graph_save(viewer->session.renderer, path, &error), &error))
        return false;
    print_view_options(viewer);
    gobo_viewer_say(viewer, GOBO_LOG_INFO, "Saved %s", path);
    /* From now on, the graph is that file's, and follows it. */
    gobo_renderer *renderer = viewer->session.renderer;
    gobo_viewer_check(
        viewer, gobo_graph_load(renderer, path, &error) && gobo_renderer_build(renderer, &error),
        &error);
    remember(&viewer->graph_path, path);
    gobo_viewer_note_graph(viewer, true);
    return true;
}

void gobo_viewer_save_screenshot(void *viewer, int32_t number, const gobo_image *picture)
{
    (void)number;
    char name[NEW_NAME_BYTES];
    new_name(name, "png");
    gobo_error error;
    if (gobo_viewer_check(viewer, gobo_image_save(name, picture, &error), &error))
        gobo_viewer_say(viewer, GOBO_LOG_INFO, "Saved %s", name);
}

/* Closing a second time is an answer too. */
void gobo_viewer_close(gobo_viewer *viewer)
{
    viewer->quit = !viewer->modified || viewer->question == GOBO_QUESTION_QUIT;
    if (viewer->quit)
        return;
    gobo_error_format(&viewer->question_text, "The graph has changes that are not saved.");
    ask(viewer, GOBO_QUESTION_QUIT);
}

const char *const *gobo_viewer_answers(const gobo_viewer *viewer)
{
    static const char *const plugin[] = {"Load", "Cancel", NULL};
    static const char *const quit[] = {"Save", "Discard", "Cancel", NULL};
    return viewer->question == GOBO_QUESTION_QUIT ? quit : plugin;
}

void gobo_viewer_answer(gobo_viewer *viewer, uint32_t answer)
{
    gobo_error error;
    if (viewer->question == GOBO_QUESTION_QUIT)
        viewer->quit = answer == 1 || (answer == 0 && gobo_viewer_save(viewer, NULL));
    else if (viewer->question == GOBO_QUESTION_PLUGIN && answer == 0)
        gobo_viewer_check(
            viewer, gobo_renderer_add_plugin(viewer->session.renderer, viewer->plugin_path, &error),
            &error);
    viewer->question = GOBO_QUESTION_NONE;
    gobo_viewer_redraw_panels(viewer);
}
