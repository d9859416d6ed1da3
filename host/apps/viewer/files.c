/* What the viewer opens and saves, and the questions that go with that. */
#include "viewer/viewer.h"

#include "command/messages.h"
#include "command/progress.h"
#include "command/shell.h"

#include <gobo/plugins.h>

#include <stdio.h>
#include <string.h>

enum {
    NEW_NAME_BYTES = 64,
    FOLDER_BYTES = 4096,
};

static const struct {
    const char *label, *answers[4];
} questions[] = {
    [GOBO_QUESTION_PLUGIN] = {"Load this plugin?", {"Load", "Cancel"}},
    [GOBO_QUESTION_FOLDER] = {"Allow this folder?", {"Allow", "Cancel"}},
    [GOBO_QUESTION_QUIT] = {"Quit?", {"Save", "Discard", "Cancel"}},
    [GOBO_QUESTION_RESTORE] = {"Restore unsaved edits?", {"Restore", "Discard", "Later"}},
};

void gobo_viewer_describe_question(const gobo_viewer *viewer, gobo_control *control)
{
    control->label = questions[viewer->question].label;
    control->text = viewer->question_text.message;
    control->choices = questions[viewer->question].answers;
}

static void ask(gobo_viewer *viewer, gobo_question question)
{
    viewer->question = question;
    if (!viewer->overlay) {
        gobo_error line;
        gobo_error_format(&line, "%s\nPress Y in the window for '%s', or Escape to cancel.",
                          viewer->question_text.message, questions[question].answers[0]);
        gobo_print_log(NULL, GOBO_LOG_INFO, line.message);
    }
    gobo_viewer_redraw_panels(viewer);
}

static const char *keep(gobo_viewer *viewer, const char *path)
{
    return gobo_arena_print(&viewer->session.arena, "%s", path);
}

static bool load_graph(void *path, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_load(renderer, path, error);
}

/* ---- Scenes ---- */

/* The list ends with NULL. */
static bool allow(gobo_viewer *viewer, const char *folder)
{
    gobo_paths *allowed = &viewer->allowed;
    if (!folder || !GOBO_RESERVE(*allowed, (size_t)allowed->count + 2))
        return false;
    allowed->items[allowed->count++] = folder;
    allowed->items[allowed->count] = NULL;
    return true;
}

static bool show_scene(gobo_viewer *viewer, gobo_scene *scene, bool is_first, gobo_error *error)
{
    gobo_session *session = &viewer->session;
    gobo_renderer_set_scene(session->renderer, scene);
    gobo_scene_release(scene);
    /* The demo's graph is tuned to the demo. */
    if (!viewer->scene_path && !viewer->graph_path && !viewer->modified &&
        !session->options->graph &&
        gobo_graph_try(session->renderer, load_graph, (char[]){"default"}, NULL)) {
        session->graph = "default";
        gobo_viewer_note_graph(viewer, true);
    }
    viewer->scene_path = viewer->asked_path;
    gobo_viewer_keep_scene(viewer);
    bool ok = !is_first || gobo_session_pose_scene(session, error);
    gobo_viewer_note_scene(viewer, true);
    if (is_first) {
        gobo_viewer_pose_scene(viewer);
        gobo_viewer_read_notes(viewer, session->options);
    }
    return ok;
}

/* Loads `asked_path`. The folder that it lacks joins `allowed`, which only a yes puts to use. */
static bool load_scene(gobo_viewer *viewer, gobo_error *error)
{
    const gobo_options *options = viewer->session.options;
    bool is_first = viewer->asked_path == options->subject;
    char folder[FOLDER_BYTES] = "";
    gobo_scene_options desc = gobo_session_scene_options(options);
    desc.scene = is_first ? desc.scene : 0;
    desc.allowed_folders = viewer->allowed.count ? viewer->allowed.items : NULL;
    desc.folder_to_allow = folder;
    desc.folder_to_allow_room = sizeof folder;
    gobo_scene *scene = gobo_scene_load(viewer->asked_path, &desc, error);
    if (scene)
        return show_scene(viewer, scene, is_first, error);
    if (!*folder)
        return false;
    if (!allow(viewer, keep(viewer, folder)))
        return gobo_error_memory(error);
    gobo_print_log(NULL, GOBO_LOG_ERROR, error->message);
    gobo_error_format(&viewer->question_text,
                      "%s names a file outside its own folder, in\n\n%s\n\nIf you allow it, this "
                      "scene can put any file below that folder into the picture.",
                      gobo_file_name_of(viewer->asked_path), folder);
    ask(viewer, GOBO_QUESTION_FOLDER);
    return true;
}

bool gobo_viewer_open_scene(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    const gobo_options *options = viewer->session.options;
    viewer->question = GOBO_QUESTION_NONE;
    viewer->asked_path = path == options->subject ? path : keep(viewer, path);
    viewer->allowed.count = 0;
    bool ok = viewer->asked_path != NULL;
    for (uint32_t i = 0; ok && i < options->allow.count; i++)
        ok = allow(viewer, options->allow.items[i]);
    return ok ? load_scene(viewer, error) : gobo_error_memory(error);
}

/* ---- Other files ---- */

static bool open_environment(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    if (!gobo_session_set_env(&viewer->session, path, error))
        return false;
    gobo_viewer_redraw(viewer);
    return true;
}

static bool insert_file(void *path, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_insert_file(renderer, path, NULL, error) != NULL;
}

static bool open_effect(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    gobo_renderer *renderer = viewer->session.renderer;
    if (!gobo_graph_file_type(renderer, path, error)) {
        if (gobo_error_code(error) == GOBO_ERROR_WRONG_KIND)
            gobo_error_as(error, WRONG_KIND,
                          "%s; other files to open end in .gltf, .glb, .hdr, .exr, .json "
                          "or " GOBO_LIBRARY_SUFFIX,
                          error->message);
        return false;
    }
    if (!gobo_graph_try(renderer, insert_file, (void *)path, error))
        return false;
    viewer->playing |= !viewer->scene_path && !viewer->session.options->time.given;
    gobo_viewer_note_graph(viewer, false);
    return true;
}

/* JSON that is no whole graph can still be an effect. */
static bool open_json(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    gobo_renderer *renderer = viewer->session.renderer;
    if (!gobo_graph_try(renderer, load_graph, (void *)path, error))
        return gobo_graph_file_type(renderer, path, NULL) && open_effect(viewer, path, error);
    viewer->graph_path = keep(viewer, path);
    gobo_viewer_read_notes(viewer, NULL);
    gobo_viewer_note_graph(viewer, true);
    return true;
}

static bool open_plugin(gobo_viewer *viewer, const char *path, gobo_error *error)
{
    viewer->question = GOBO_QUESTION_NONE;
    viewer->asked_path = keep(viewer, path);
    if (!viewer->asked_path)
        return gobo_error_memory(error);
    gobo_error_format(&viewer->question_text,
                      "%s\n\nA plugin is native code. It runs with your rights, so load it only if "
                      "you trust it.",
                      path);
    ask(viewer, GOBO_QUESTION_PLUGIN);
    return true;
}

static void report_opening(gobo_viewer *viewer, const char *path, bool ok, const gobo_error *error)
{
    if (gobo_viewer_check(viewer, ok, error) && viewer->question == GOBO_QUESTION_NONE &&
        !*viewer->missing.message)
        gobo_viewer_say(viewer, GOBO_LOG_INFO, "Opened %s", path);
}

void gobo_viewer_open(gobo_viewer *viewer, const char *path)
{
    typedef bool (*open_fn)(gobo_viewer * viewer, const char *path, gobo_error *error);
    static const struct {
        const char *extension;
        open_fn open;
    } kinds[] = {
        {".gltf", gobo_viewer_open_scene},
        {".glb", gobo_viewer_open_scene},
        {".hdr", open_environment},
        {".exr", open_environment},
        {".json", open_json},
        {GOBO_LIBRARY_SUFFIX, open_plugin},
    };
    open_fn open = open_effect;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (gobo_text_equal(gobo_extension_of(path), kinds[i].extension))
            open = kinds[i].open;
    gobo_error error;
    gobo_progress_say("opening %s", gobo_file_name_of(path));
    report_opening(viewer, path, open(viewer, path, &error), &error);
}

/* ---- Saving and closing ---- */

/* A name in the working folder that no file has. */
static void new_name(char name[NEW_NAME_BYTES], const char *extension)
{
    unsigned number = 0;
    do
        snprintf(name, NEW_NAME_BYTES, "gobo-%03u.%s", ++number, extension);
    while (gobo_stamp_of(name).kind != GOBO_STAMP_MISSING);
}

static void print_text_option(const char *name, const char *value)
{
    gobo_arena arena = {0};
    const char *word = value ? gobo_shell_quote(&arena, value) : NULL;
    if (word)
        fprintf(stderr, " %s %s", name, word);
    gobo_arena_free(&arena);
}

/* gobo render takes neither the camera nor the time from a graph's notes. */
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
    print_text_option("--env", session->env ? session->env : session->options->env ? "none" : NULL);
    print_text_option("--variant", session->options->variant);
    fputs(session->options->transparent ? " --transparent" : "", stderr);
    if (viewer->clips.chosen + 2 < viewer->clips.count)
        fprintf(stderr, " --clip %u", viewer->clips.chosen);
    else if (viewer->clips.count > 2)
        fprintf(stderr, " --clip %s", viewer->clips.names[viewer->clips.chosen]);
    if (!viewer->view_is_free && viewer->cameras.chosen)
        fprintf(stderr, " --camera %s\n", viewer->camera_index);
    else
        fprintf(stderr, " --eye %.12g,%.12g,%.12g --target %.12g,%.12g,%.12g --fov %.7g\n",
                view.eye[0], view.eye[1], view.eye[2], view.target[0], view.target[1],
                view.target[2], view.fov / GOBO_RADIANS_PER_DEGREE);
}

bool gobo_viewer_save(gobo_viewer *viewer, const char *path)
{
    char name[NEW_NAME_BYTES];
    new_name(name, "json");
    path = path ? path : viewer->graph_path ? viewer->graph_path : name;
    gobo_renderer *renderer = viewer->session.renderer;
    gobo_error error;
    char *saved = gobo_viewer_write_notes(viewer, &error)
                      ? gobo_graph_save_beside(renderer, path, &error)
                      : NULL;
    if (!saved)
        return gobo_viewer_check(viewer, false, &error);
    print_view_options(viewer);
    if (strcmp(saved, path) == 0)
        gobo_viewer_say(viewer, GOBO_LOG_INFO, "Saved %s", saved);
    else
        gobo_viewer_say(viewer, GOBO_LOG_WARNING,
                        "Saved %s. %s is left as it was, since it holds what this window has not "
                        "read.",
                        saved, path);
    /* From now on, the graph is that file's, and follows it. */
    gobo_viewer_check(
        viewer, gobo_graph_load(renderer, saved, &error) && gobo_renderer_build(renderer, &error),
        &error);
    viewer->graph_path = keep(viewer, saved);
    gobo_free(saved);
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

void gobo_viewer_offer(gobo_viewer *viewer)
{
    if (!viewer->offered || viewer->question != GOBO_QUESTION_NONE)
        return;
    gobo_error_format(&viewer->question_text,
                      "When the viewer last ended, this graph had changes that were not saved.");
    ask(viewer, GOBO_QUESTION_RESTORE);
}

void gobo_viewer_answer(gobo_viewer *viewer, uint32_t answer)
{
    gobo_question question = viewer->question;
    viewer->question = GOBO_QUESTION_NONE;
    gobo_error error;
    if (question == GOBO_QUESTION_QUIT)
        viewer->quit = answer == 1 || (answer == 0 && gobo_viewer_save(viewer, NULL));
    else if (question == GOBO_QUESTION_RESTORE)
        gobo_viewer_answer_offer(viewer, answer);
    else if (question == GOBO_QUESTION_FOLDER && answer == 0)
        report_opening(viewer, viewer->asked_path, load_scene(viewer, &error), &error);
    else if (question == GOBO_QUESTION_PLUGIN && answer == 0)
        gobo_viewer_check(
            viewer, gobo_renderer_add_plugin(viewer->session.renderer, viewer->asked_path, &error),
            &error);
    gobo_viewer_redraw_panels(viewer);
}
