/* What the viewer keeps for the process that follows a failure, besides the graph. */
#include "viewer/viewer.h"

#include <gobo/interop.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All that can change in any frame. */
typedef struct moment {
    gobo_view view;
    double time, sun[2];
    float resolution;
    int32_t frame;
    uint32_t camera, clip;
    uint32_t pixels[2];
    int position[2], size[2], maximised;
    bool view_is_free, playing, vsync;
} moment;

static gobo_journal *journal_of(const gobo_viewer *viewer)
{
    return gobo_recovery_journal(viewer->options.recovery);
}

void gobo_viewer_keep_moment(const gobo_viewer *viewer)
{
    gobo_journal *journal = journal_of(viewer);
    if (!journal)
        return;
    moment now;
    memset(&now, 0, sizeof now); /* with its padding, which the journal compares too */
    memcpy(&now.view, &viewer->view, sizeof now.view);
    memcpy(now.sun, viewer->sun, sizeof now.sun);
    now.view.camera = NULL;
    now.time = viewer->time;
    now.resolution = viewer->resolution;
    now.frame = viewer->frame;
    now.camera = viewer->cameras.chosen;
    now.clip = viewer->clips.chosen;
    now.pixels[0] = viewer->session.width;
    now.pixels[1] = viewer->session.height;
    now.view_is_free = viewer->view_is_free;
    now.playing = viewer->playing;
    now.vsync = viewer->vsync;
    glfwGetWindowPos(viewer->window, &now.position[0], &now.position[1]);
    glfwGetWindowSize(viewer->window, &now.size[0], &now.size[1]);
    now.maximised = glfwGetWindowAttrib(viewer->window, GLFW_MAXIMIZED);
    gobo_journal_put(journal, "moment", &now, sizeof now);
    gobo_journal_put_text(journal, "environment", viewer->session.env);
    gobo_journal_commit(journal, NULL); /* the next checkpoint reports a failure */
}

/* The scene's path, and then the folders that it may read, each with its zero. */
void gobo_viewer_keep_scene(const gobo_viewer *viewer)
{
    GOBO_ARRAY(char) all = {0};
    bool ok = journal_of(viewer) != NULL;
    for (uint32_t i = 0; ok && i <= viewer->allowed.count; i++) {
        const char *path = i ? viewer->allowed.items[i - 1] : viewer->scene_path;
        size_t size = strlen(path) + 1;
        if ((ok = GOBO_RESERVE(all, all.count + size)))
            memcpy(all.items + all.count, path, size);
        all.count += (uint32_t)size;
    }
    if (ok)
        gobo_journal_put(journal_of(viewer), "scene", all.items, all.count);
    free(all.items);
}

void gobo_viewer_keep_graph(gobo_viewer *viewer)
{
    gobo_journal *journal = journal_of(viewer);
    if (!viewer->has_started)
        return;
    gobo_viewer_keep_unsaved(viewer);
    if (journal) {
        gobo_journal_put_text(journal, "graph path", viewer->graph_path);
        gobo_journal_put_text(journal, "saved text", viewer->saved_text);
        gobo_journal_put_text(journal, "modified", viewer->modified ? "yes" : NULL);
    }
    const char *news = gobo_recovery_news(viewer->options.recovery);
    bool shows_news = news && strcmp(viewer->notice.message, news) == 0;
    gobo_session_checkpoint(&viewer->session);
    if (shows_news && !gobo_recovery_news(viewer->options.recovery))
        *viewer->notice.message = 0;
}

/* ---- In the next process ---- */

static const char *recall_text(gobo_viewer *viewer, const char *name)
{
    const char *text = gobo_journal_get(journal_of(viewer), name, NULL);
    return text ? gobo_arena_print(&viewer->arena, "%s", text) : NULL;
}

bool gobo_viewer_resume_options(gobo_viewer *viewer, gobo_error *error)
{
    gobo_options *options = &viewer->options;
    if (!gobo_graph_is_kept(journal_of(viewer)))
        return true;
    const char *env = recall_text(viewer, "environment");
    options->env = env ? env : options->env;
    size_t size;
    const char *kept = gobo_journal_get(journal_of(viewer), "scene", &size);
    gobo_paths *paths = &viewer->resumed_scene;
    for (size_t at = 0; at < size; at += strlen(kept + at) + 1) {
        const char *path = gobo_arena_print(&viewer->arena, "%s", kept + at);
        if (!path || !GOBO_RESERVE(*paths, (size_t)paths->count + 2))
            return gobo_error_memory(error);
        paths->items[paths->count++] = path;
    }
    if (!paths->count)
        return true;
    if (!options->subject || strcmp(options->subject, paths->items[0]) != 0) {
        options->camera = options->clip = options->variant = NULL;
        options->scene = options->eye = options->target = options->fov = (gobo_numbers){0};
    }
    options->subject = paths->items[0];
    options->allow = (gobo_words){paths->items + 1, paths->count - 1};
    return true;
}

static bool recall_moment(const gobo_viewer *viewer, moment *then)
{
    return journal_of(viewer) &&
           gobo_journal_read(journal_of(viewer), "moment", then, sizeof *then);
}

void gobo_viewer_resume_size(gobo_viewer *viewer)
{
    gobo_session *session = &viewer->session;
    moment then;
    if (!recall_moment(viewer, &then) ||
        !gobo_renderer_set_size(session->renderer, then.pixels[0], then.pixels[1], NULL))
        return;
    session->width = then.pixels[0];
    session->height = then.pixels[1];
    gobo_renderer_set_resolution(session->renderer, then.resolution, 0, NULL);
}

static void resume_moment(gobo_viewer *viewer, const moment *then)
{
    if (then->camera < viewer->cameras.count)
        gobo_viewer_choose_camera(viewer, then->camera);
    if (then->view_is_free) {
        viewer->view = then->view;
        viewer->view_is_free = true;
        gobo_viewer_apply_view(viewer);
    }
    if (then->clip < viewer->clips.count)
        gobo_viewer_choose_clip(viewer, then->clip);
    gobo_viewer_move_sun(viewer, then->sun[0], then->sun[1]);
    viewer->time = then->time;
    viewer->playing = then->playing;
    viewer->frame = then->frame;
    viewer->resolution = then->resolution;
    viewer->vsync = then->vsync;
    gobo_renderer_set_vsync(viewer->session.renderer, viewer->vsync);
    glfwSetWindowPos(viewer->window, then->position[0], then->position[1]);
    glfwSetWindowSize(viewer->window, then->size[0], then->size[1]);
    if (then->maximised)
        glfwMaximizeWindow(viewer->window);
}

void gobo_viewer_resume(gobo_viewer *viewer)
{
    moment then;
    if (recall_moment(viewer, &then))
        resume_moment(viewer, &then);
    const char *saved = NULL;
    if (journal_of(viewer) && gobo_journal_get(journal_of(viewer), "saved text", NULL)) {
        viewer->graph_path = recall_text(viewer, "graph path");
        saved = recall_text(viewer, "modified") ? recall_text(viewer, "saved text") : NULL;
    }
    viewer->saved_text = saved ? saved : viewer->saved_text;
    gobo_viewer_find_unsaved(viewer);
    viewer->has_started = true;
    gobo_viewer_note_graph(viewer, !saved);

    const char *news = gobo_recovery_news(viewer->options.recovery);
    if (news) {
        gobo_error_format(&viewer->notice, "%s", news);
        viewer->notice_level = GOBO_LOG_ERROR;
        viewer->notice_end = INFINITY;
    }
}
