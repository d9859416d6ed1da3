/* The viewer's window and its loop, which draws only while something changes. */
#include "viewer/viewer.h"

#include "command/commands.h"
#include "command/messages.h"
#include "command/progress.h"

#include <gobo/interop.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How long the loop sleeps between looks at the files that it watches. */
#define IDLE_SECONDS 0.05
#define BUSY_SECONDS 0.005
#define LONGEST_STEP 0.25 /* of the clock, so that a stall does not throw the camera */

static VkResult create_surface(void *window, VkInstance instance, VkSurfaceKHR *surface)
{
    return glfwCreateWindowSurface(instance, window, NULL, surface);
}

static bool explain_glfw(const char *what, gobo_error *error)
{
    const char *reason = NULL;
    glfwGetError(&reason);
    return gobo_error_as(error, DEVICE, "%s (%s); 'gobo render -o picture.png' needs no display",
                         what, reason ? reason : "no reason given");
}

static bool open_session(gobo_viewer *viewer, gobo_error *error)
{
#ifdef GLFW_PLATFORM
    /* Wayland cannot be reached without these, and its library prints an error when it is tried. */
    if (!getenv("XDG_RUNTIME_DIR") && !getenv("WAYLAND_DISPLAY") && !getenv("WAYLAND_SOCKET") &&
        glfwPlatformSupported(GLFW_PLATFORM_X11))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return explain_glfw("there is no display to open a window on", error);
    uint32_t count = 0;
    const char **needed = glfwGetRequiredInstanceExtensions(&count);
    const char *extensions[16] = {0};
    if (!needed || count >= sizeof extensions / sizeof *extensions)
        return explain_glfw("no Vulkan driver can draw into a window", error);
    memcpy(extensions, needed, count * sizeof *needed);

    /* It stays hidden until the graph has been built, so that a mistake shows no window. */
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    viewer->window = glfwCreateWindow(1, 1, "Gobo", NULL, NULL);
    if (!viewer->window)
        return explain_glfw("cannot open a window", error);
    gobo_vulkan_desc vulkan = {.size = sizeof vulkan,
                               .instance_extensions = extensions,
                               .create_surface = create_surface,
                               .user = viewer->window};
    return gobo_viewer_resume_options(viewer, error) &&
           gobo_session_open(&viewer->session, &viewer->options, &vulkan, error);
}

static float scale_of(const gobo_viewer *viewer)
{
    const gobo_numbers *given = &viewer->session.options->ui_scale;
    float scale = 1;
    glfwGetWindowContentScale(viewer->window, &scale, NULL);
    return given->given ? (float)given->v[0] : fmaxf(scale, 1);
}

static const char *get_clipboard(void *viewer)
{
    return glfwGetClipboardString(((const gobo_viewer *)viewer)->window);
}

static void set_clipboard(void *viewer, const char *text)
{
    glfwSetClipboardString(((const gobo_viewer *)viewer)->window, text);
}

static bool set_overlay(gobo_viewer *viewer, gobo_error *error)
{
    viewer->scale = scale_of(viewer);
    gobo_overlay_desc desc = {.size = sizeof desc,
                              .scale = viewer->scale,
                              .type = viewer->overlay,
                              .control = gobo_viewer_control,
                              .set_control = gobo_viewer_set_control,
                              .user = viewer,
                              .clipboard = get_clipboard,
                              .set_clipboard = set_clipboard};
    return gobo_overlay_set(viewer->session.renderer, &desc, error);
}

/* Without --size, the window follows the display's scale, and fits on it. */
static void size_window(const gobo_viewer *viewer)
{
    double width = viewer->session.width, height = viewer->session.height, factor = 1;
    int units = 1, pixels = 1, room_width = 0, room_height = 0;
    glfwGetWindowSize(viewer->window, &units, NULL);
    glfwGetFramebufferSize(viewer->window, &pixels, NULL);
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    if (monitor)
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &room_width, &room_height);
    if (pixels > units)
        factor = (double)units / pixels;
    if (!viewer->session.options->size.given && room_width && room_height)
        factor = fmin(factor * viewer->scale, fmin(room_width / width, room_height / height));
    glfwSetWindowSize(viewer->window, (int)fmax(width * factor, 1), (int)fmax(height * factor, 1));
}

static void start_overlay(gobo_viewer *viewer)
{
    const char *type = gobo_overlay_find(viewer->session.renderer);
    viewer->overlay = type ? gobo_arena_print(&viewer->session.arena, "%s", type) : NULL;
    gobo_error error = {"no plugin draws them"};
    if (set_overlay(viewer, &error) && viewer->overlay)
        return;
    gobo_error_prefix(&error, "the window has no panels: ");
    gobo_print_log(NULL, GOBO_LOG_WARNING, error.message);
    viewer->overlay = NULL;
}

static bool claim_save(gobo_session *session, gobo_error *error)
{
    gobo_claim claim = {"--save", session->options->save};
    if (!claim.path)
        return true;
    if (gobo_stamp_of(claim.path).size && gobo_graph_can_save(session->renderer, claim.path, NULL))
        claim.may = GOBO_REPLACES_GRAPH;
    return gobo_run_files_claim(&session->files, &claim, error);
}

static bool start(gobo_viewer *viewer, gobo_error *error)
{
    gobo_session *session = &viewer->session;
    const gobo_options *options = session->options;
    start_overlay(viewer);
    viewer->vsync = !options->no_vsync;
    gobo_renderer_set_vsync(session->renderer, viewer->vsync);
    gobo_viewer_resume_size(viewer);
    if (!gobo_session_build(session, error) || !claim_save(session, error))
        return false;
    session->sized_by_input = false; /* from here on, the window gives the size */

    const char *graph = session->graph;
    bool is_file = *gobo_extension_of(graph) || gobo_file_name_of(graph) != graph;
    viewer->graph_path = options->save ? options->save : is_file ? graph : NULL;
    viewer->scene_path = options->subject;
    viewer->resolution = options->resolution.given ? (float)options->resolution.v[0] : 1;
    gobo_viewer_note_scene(viewer, true);
    gobo_viewer_note_graph(viewer, true);
    if (!session->scene_withheld)
        gobo_viewer_pose_scene(viewer);
    else if (!gobo_viewer_open_scene(viewer, options->subject, error))
        return false;
    gobo_viewer_read_notes(viewer, options);
    /* A picture stands still, but an effect on it may move with time. */
    viewer->playing &= !options->inputs.count || options->add.count;

    size_window(viewer);
    gobo_viewer_resume(viewer);
    gobo_viewer_listen(viewer);
    glfwShowWindow(viewer->window);
    return true;
}

/* False while there is nothing to draw into. */
static bool follow_window(gobo_viewer *viewer)
{
    gobo_session *session = &viewer->session;
    int width = 0, height = 0;
    glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(viewer->window, GLFW_ICONIFIED))
        return false;
    gobo_error error;
    if (viewer->scale != scale_of(viewer)) {
        gobo_viewer_check(viewer, set_overlay(viewer, &error), &error);
        gobo_viewer_redraw_panels(viewer);
    }
    if (session->width != (uint32_t)width || session->height != (uint32_t)height) {
        session->width = (uint32_t)width;
        session->height = (uint32_t)height;
        gobo_viewer_check(
            viewer,
            gobo_renderer_set_size(session->renderer, session->width, session->height, &error) &&
                gobo_renderer_build(session->renderer, &error),
            &error);
        gobo_viewer_redraw(viewer);
    }
    return true;
}

/* Returns GOBO_POLL_* bits. */
static uint32_t follow_files(gobo_viewer *viewer)
{
    uint32_t found = gobo_renderer_poll(viewer->session.renderer);
    if (found & GOBO_POLL_CHANGED) {
        gobo_viewer_forget_error(viewer);
        gobo_viewer_note_scene(viewer, false);
        gobo_viewer_note_graph(viewer, !viewer->modified);
    }
    if (found & GOBO_POLL_REFUSED)
        gobo_viewer_keep_graph(viewer);
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(viewer->session.renderer, &stats);
    if (found & GOBO_POLL_REFUSED || (viewer->shows_refusal && !stats.last_refusal))
        gobo_viewer_redraw_panels(viewer);
    viewer->shows_refusal = stats.last_refusal != NULL;
    gobo_viewer_follow_project(viewer, found);
    if (found & GOBO_POLL_BUSY || !viewer->frame)
        gobo_progress_say(viewer->frame ? "trying a change" : "rendering the first frame");
    else
        gobo_progress_rest();
    return found;
}

static void apply_edits(gobo_viewer *viewer)
{
    gobo_error error;
    gobo_progress_say("building the graph");
    uint32_t done = gobo_overlay_update(viewer->session.renderer, &error);
    if (done & GOBO_OVERLAY_EDITED) {
        gobo_viewer_forget_error(viewer);
        gobo_viewer_note_graph(viewer, false);
    }
    if (done & GOBO_OVERLAY_REDRAW)
        gobo_viewer_redraw_panels(viewer);
    gobo_viewer_check(viewer, !(done & GOBO_OVERLAY_REJECTED), &error);
}

static bool draw_graph(gobo_viewer *viewer, gobo_error *error)
{
    gobo_frame_desc frame = {
        .size = sizeof frame,
        .number = viewer->frame,
        .time = viewer->time,
        .picture = viewer->screenshot_due ? gobo_viewer_save_screenshot : NULL,
        .picture_user = viewer,
        .cut = viewer->cut,
    };
    viewer->frame = viewer->frame < INT32_MAX ? viewer->frame + 1 : 0;
    viewer->cut = viewer->screenshot_due = viewer->changed = false;
    viewer->frames_due -= viewer->frames_due > 0;
    return gobo_trace_render(&viewer->trace, &viewer->session, &frame, error);
}

static bool is_due(const gobo_viewer *viewer)
{
    return viewer->events.count || viewer->playing || viewer->frames_due ||
           viewer->screenshot_due || viewer->panels_due || viewer->results_due;
}

/* While the picture only settles, the panels come first, since they alone are quick to draw. While
 * nothing plays, waiting for a frame costs nothing, and the next has its timings and readbacks. */
static bool draw(gobo_viewer *viewer, gobo_error *error)
{
    gobo_renderer *renderer = viewer->session.renderer;
    bool asked = viewer->panels_due;
    bool whole = viewer->playing || viewer->changed || viewer->screenshot_due ||
                 (viewer->frames_due && !asked) || !gobo_overlay_can_render(renderer);
    viewer->panels_due = false;
    bool ok = (whole ? draw_graph(viewer, error) : gobo_overlay_render(renderer, error)) &&
              (viewer->playing || gobo_renderer_finish(renderer, error));
    if (ok && whole && viewer->notice_is_of_frame)
        gobo_viewer_forget_error(viewer);
    viewer->results_due = ok && (whole || asked) && gobo_overlay_can_render(renderer);
    return ok;
}

/* A task that fails in a frame can be mended while the viewer runs. Nothing else can. */
static bool survive(gobo_viewer *viewer, gobo_error *error)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(viewer->session.renderer, &stats);
    if ((viewer->frame == 1 && !viewer->session.workshop) || stats.validation_messages ||
        gobo_error_is_lost_device(error) || !gobo_renderer_finish(viewer->session.renderer, error))
        return false;
    viewer->playing = false;
    if (strcmp(viewer->notice.message, error->message) != 0)
        gobo_viewer_check(viewer, false, error);
    viewer->notice_is_of_frame = true;
    viewer->notice_end = INFINITY;
    return true;
}

/* A file that the user has opened since can be that of --stats, which then is not written. */
static bool write_stats(gobo_viewer *viewer, gobo_error *error)
{
    if (gobo_stats_write(&viewer->session, error))
        return true;
    if (gobo_error_code(error) != GOBO_ERROR_WOULD_OVERWRITE)
        return false;
    if (strcmp(viewer->notice.message, error->message) != 0)
        gobo_viewer_check(viewer, false, error);
    return true;
}

static void advance(gobo_viewer *viewer, double seconds)
{
    double end = gobo_viewer_loop_end(viewer);
    viewer->time += seconds;
    if (end > 0 && viewer->time > end) {
        viewer->time = fmod(viewer->time, end);
        viewer->cut = true;
    }
}

static bool loop(gobo_viewer *viewer, gobo_error *error)
{
    double last = glfwGetTime();
    while (!viewer->quit && !gobo_console_interrupted()) {
        double now = glfwGetTime(), seconds = now - last;
        last = now;
        if (*viewer->notice.message && now > viewer->notice_end) {
            *viewer->notice.message = 0;
            gobo_viewer_redraw_panels(viewer);
        }
        uint32_t found = follow_files(viewer);
        gobo_viewer_offer(viewer);
        gobo_viewer_take_input(viewer);
        gobo_viewer_fly(viewer, fmin(seconds, LONGEST_STEP));
        gobo_viewer_keep_moment(viewer);
        if (found & GOBO_POLL_WORN && viewer->drag == GOBO_DRAG_NONE && !viewer->quit) {
            gobo_session_renew(&viewer->session);
            break;
        }
        if (!follow_window(viewer) || !is_due(viewer)) {
            glfwWaitEventsTimeout(found & GOBO_POLL_BUSY ? BUSY_SECONDS : IDLE_SECONDS);
            continue;
        }
        if (viewer->playing && viewer->frame)
            advance(viewer, seconds);
        if (!draw(viewer, error) && !survive(viewer, error))
            return false;
        apply_edits(viewer);
        glfwPollEvents();
        if (!is_due(viewer) && !write_stats(viewer, error))
            return false;
    }
    return gobo_renderer_finish(viewer->session.renderer, error) &&
           gobo_stats_write(&viewer->session, error);
}

static void destroy(gobo_viewer *viewer)
{
    gobo_session_close(&viewer->session);
    gobo_scene_release(viewer->scene);
    glfwTerminate();
    gobo_free(viewer->own_saved_text);
    gobo_arena_free(&viewer->arena);
    free(viewer->resumed_scene.items);
    free(viewer->events.items);
    free(viewer->allowed.items);
    free(viewer);
}

static int view(const gobo_options *options)
{
    gobo_error error = {"out of memory"};
    gobo_viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer)
        return gobo_report_failure(&error);
    gobo_console_catch_interrupts();
    viewer->command_line = options;
    viewer->options = *options;
    bool ok = open_session(viewer, &error) && start(viewer, &error) && loop(viewer, &error);
    gobo_journal_close(viewer->unsaved, viewer->quit);
    gobo_journal_close(viewer->offered, false);
    viewer->unsaved = viewer->offered = NULL;
    gobo_recovery_end(options->recovery, ok || viewer->quit ? NULL : &error);
    ok &= gobo_trace_finish(&viewer->trace, &viewer->session, ok ? &error : NULL);
    destroy(viewer);
    return ok ? GOBO_EXIT_SUCCESS : gobo_report_failure(&error);
}

static int view_and_recover(const gobo_options *options)
{
    return gobo_session_run(options, view);
}

int gobo_command_view(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_VIEW, argc, argv, view_and_recover);
}
