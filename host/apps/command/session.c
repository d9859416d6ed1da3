#include "command/session.h"

#include "command/edits.h"
#include "command/encoder.h"
#include "command/inputs.h"
#include "command/listing.h"
#include "command/messages.h"
#include "command/progress.h"

#include <gobo/crash.h>
#include <gobo/plugins.h>
#include <gobo/watch.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
};

#define DEMO_GRAPH "demo"

static bool works_on_picture(const gobo_session *session)
{
    return gobo_text_equal(session->graph, GOBO_IMAGE_GRAPH);
}

/* ---- The scene ---- */

static void *quiet_of(const gobo_options *options)
{
    return options->quiet ? (void *)options : NULL;
}

static void show_progress(void *unused, const char *what, uint32_t done, uint32_t total)
{
    (void)unused;
    if (done < total)
        gobo_progress_say("%s %u/%u", what, done, total);
}

gobo_scene_options gobo_session_scene_options(const gobo_options *options)
{
    return (gobo_scene_options){.size = sizeof(gobo_scene_options),
                                .scene =
                                    options->scene.given ? (uint32_t)options->scene.v[0] + 1 : 0,
                                .log = gobo_print_log,
                                .progress = show_progress,
                                .user = quiet_of(options),
                                .allowed_folders = options->allow.items,
                                .variant = options->variant};
}

bool gobo_session_pose_scene(gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    gobo_scene *scene = gobo_renderer_scene(session->renderer);
    if (scene == session->posed)
        return true;
    gobo_scene_release(session->posed);
    session->posed = gobo_scene_retain(scene);
    if (options->sun.given)
        gobo_scene_turn_sun(scene, (float)(options->sun.v[0] * GOBO_RADIANS_PER_DEGREE),
                            (float)(options->sun.v[1] * GOBO_RADIANS_PER_DEGREE));
    bool at_rest = options->subject && options->command == GOBO_COMMAND_RENDER &&
                   !session->sequence && !options->time.given;
    return (!options->clip && !at_rest) || gobo_scene_play(scene, options->clip, error);
}

typedef struct scene_job {
    const gobo_session *session;
    gobo_scene *scene;
    gobo_error error;
} scene_job;

static void make_scene(void *user)
{
    scene_job *job = user;
    job->scene =
        (works_on_picture(job->session) ? gobo_scene_create : gobo_scene_demo)(&job->error);
}

/* Hands the job's scene to the renderer, if there is one, or else explains why it failed. */
static bool take_scene(gobo_session *session, scene_job *job, gobo_error *error)
{
    const char *path = session->options->subject;
    session->scene_withheld = !job->scene && session->options->command == GOBO_COMMAND_VIEW &&
                              gobo_error_code(&job->error) == GOBO_ERROR_NOT_ALLOWED;
    if (session->scene_withheld)
        job->scene = gobo_scene_create(&job->error);
    if (!job->scene && path && (gobo_name_is_picture(path) || gobo_name_is_video(path)))
        return gobo_error_as(error, WRONG_KIND,
                             "%s is no scene; to work on a %s, give it to --input", path,
                             gobo_name_is_video(path) ? "video" : "picture");
    if (!job->scene)
        return gobo_error_copy(error, &job->error);
    if (session->renderer)
        gobo_renderer_set_scene(session->renderer, job->scene);
    gobo_scene_release(job->scene);
    return session->renderer != NULL;
}

/* ---- The environment ---- */

static bool load_env(void *user, const char *path, gobo_error *error)
{
    gobo_session *session = user;
    gobo_image image;
    bool ok =
        gobo_image_import(path, &image, error) &&
        gobo_renderer_set_environment(session->renderer, GOBO_ENVIRONMENT_IMAGE, &image, error);
    gobo_image_free(&image);
    return ok;
}

bool gobo_session_set_env(gobo_session *session, const char *env, gobo_error *error)
{
    gobo_renderer *renderer = session->renderer;
    if (gobo_text_equal(env, "none"))
        return gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_NONE, NULL, error);
    if (!load_env(session, env, error) ||
        (session->env && !gobo_renderer_watch(renderer, session->env, NULL, session, error)))
        return false;
    session->env = gobo_arena_print(&session->arena, "%s", env);
    if (!session->env || !gobo_run_files_read(&session->files, env, false))
        return gobo_error_memory(error);
    return gobo_renderer_watch(renderer, env, load_env, session, error);
}

/* ---- Files that outputs must spare ---- */

typedef struct reading {
    gobo_run_files *files;
    bool failed;
} reading;

static void note_read(void *user, const char *path)
{
    reading *state = user;
    state->failed |= !gobo_run_files_read(state->files, path, false);
}

bool gobo_session_note_reads(gobo_session *session, gobo_error *error)
{
    reading state = {&session->files};
    gobo_graph_list_files(session->renderer, note_read, &state);
    const gobo_scene *scene = gobo_renderer_scene(session->renderer);
    for (uint32_t i = 0; gobo_scene_file(scene, i); i++)
        note_read(&state, gobo_scene_file(scene, i));
    const gobo_plugins *plugins = gobo_renderer_plugins(session->renderer);
    gobo_library_info library = {.size = sizeof library};
    for (uint32_t i = 0; gobo_plugins_library(plugins, i, &library); i++)
        note_read(&state, library.file);
    return !state.failed || gobo_error_memory(error);
}

bool gobo_session_claim(gobo_session *session, const char *option, const char *path,
                        gobo_error *error)
{
    return !path || gobo_run_files_claim(&session->files, &(gobo_claim){option, path}, error);
}

/* ---- Opening ---- */

static void report_plugin_failure(void *encoder, const gobo_error *why)
{
    gobo_report_failure(why);
    if (encoder)
        gobo_encoder_drain(encoder);
}

bool gobo_session_guard(gobo_session *session, gobo_encoder *encoder, gobo_error *error)
{
    const gobo_numbers *limit = &session->options->hang_limit;
    gobo_guard_desc guard = {
        .size = sizeof guard,
        .hang_seconds = limit->given && limit->v[0] == 0 ? INFINITY : (float)limit->v[0],
        .on_failure = report_plugin_failure,
        .user = encoder,
        .flags = GOBO_GUARD_FAIL_ON_CRASH,
    };
    return gobo_renderer_guard(session->renderer, &guard, error);
}

/* The device is made while the inputs are being opened, so the outputs' names have to tell. */
static bool may_stream(const gobo_options *options)
{
    bool many = options->frames.v[1] > options->frames.v[0];
    for (uint32_t i = 0; options->inputs.count && i < options->outputs.count; i++)
        many |= strchr(options->outputs.items[i], '%') ||
                !gobo_image_can_save(options->outputs.items[i], NULL, NULL);
    return many;
}

static gobo_renderer *make_renderer(const gobo_session *session,
                                    const struct gobo_vulkan_desc *vulkan, gobo_error *error)
{
    const gobo_options *options = session->options;
    bool viewing = options->command == GOBO_COMMAND_VIEW;
    gobo_renderer_desc desc = {
        .size = sizeof desc,
        .flags = (options->validate ? GOBO_RENDERER_VALIDATE : 0u) |
                 (options->no_alias ? GOBO_RENDERER_NO_ALIAS : 0u) |
                 (options->no_cull ? GOBO_RENDERER_NO_CULL : 0u) |
                 (options->no_fuse ? GOBO_RENDERER_NO_FUSE : 0u) |
                 (may_stream(options) ? GOBO_RENDERER_COPY_QUEUES : 0u) |
                 (viewing ? GOBO_RENDERER_PASS_MISSING : GOBO_RENDERER_FIXED_RESOLUTION) |
                 (options->watch || viewing ? GOBO_RENDERER_WATCH : 0u) |
                 (options->stats || options->trace || viewing ? GOBO_RENDERER_TIMINGS : 0u),
        .device = options->device,
        .plugin_folders =
            session->workshop ? gobo_workshop_folders(session->workshop) : options->plugins.items,
        .log = gobo_print_log,
        .log_user = quiet_of(options),
        .vulkan = vulkan,
        .recovery = options->recovery,
    };
    return gobo_renderer_create(&desc, error);
}

/* NULL unless it has a graph, which then has the command line's edits. */
static const gobo_journal *kept_by_last_process(const gobo_options *options)
{
    const gobo_journal *journal = gobo_recovery_journal(options->recovery);
    return gobo_graph_is_kept(journal) ? journal : NULL;
}

static bool configure(gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    gobo_renderer *renderer = session->renderer;
    gobo_renderer_set_transparent(renderer, options->transparent);
    gobo_view view = gobo_options_view(options);
    const gobo_journal *kept = kept_by_last_process(options);
    return (kept ? gobo_graph_recall(renderer, kept, error)
                 : gobo_graph_load(renderer, session->graph, error)) &&
           gobo_inputs_start(session, error) &&
           (session->scene_withheld || (gobo_session_pose_scene(session, error) &&
                                        gobo_renderer_set_view(renderer, &view, error))) &&
           (kept || !session->workshop ||
            gobo_workshop_draft(session->workshop, renderer, error)) &&
           (kept ? gobo_renderer_show(renderer, options->show, error)
                 : gobo_edits_apply(renderer, options, error)) &&
           gobo_renderer_set_size(renderer, session->width, session->height, error) &&
           (!options->resolution.given ||
            gobo_renderer_set_resolution(renderer, (float)options->resolution.v[0], 0, error)) &&
           (!options->env || gobo_session_set_env(session, options->env, error));
}

bool gobo_may_name_effect(const char *name)
{
    char *installed = gobo_plugins_user_folder();
    bool may = gobo_stamp_of(name).kind != GOBO_STAMP_MISSING ||
               (installed && gobo_stamp_of(installed).kind == GOBO_STAMP_FOLDER);
    gobo_free(installed);
    return may;
}

/* Whether the options may name an effect file, and nothing for it to work on. */
static bool may_generate(const gobo_options *options)
{
    bool names_source = options->subject || options->project || options->graph ||
                        options->inputs.count || options->env || options->camera ||
                        options->eye.given || options->target.given || options->fov.given ||
                        options->sun.given || options->sun_direction.given || options->ground ||
                        options->turntable;
    return !names_source && options->add.count && gobo_may_name_effect(options->add.items[0]);
}

/* Effects that make a picture from nothing run alone. Any others get the demo to work on. */
static bool configure_generator(gobo_session *session, gobo_error *error)
{
    const char *first = session->options->add.items[0];
    gobo_type_info type = {.size = sizeof type};
    if (!gobo_plugins_find(gobo_renderer_plugins(session->renderer), first, &type, NULL) &&
        gobo_graph_file_type(session->renderer, first, NULL) && configure(session, error) &&
        gobo_renderer_build(session->renderer, error))
        return true;
    session->graph = DEMO_GRAPH;
    scene_job job = {.session = session};
    make_scene(&job);
    return take_scene(session, &job, error) && configure(session, error);
}

typedef struct inputs_job {
    gobo_session *session;
    bool opened;
    gobo_error error;
} inputs_job;

static void open_inputs(void *user)
{
    inputs_job *job = user;
    job->opened = gobo_inputs_open(job->session, &job->error);
}

bool gobo_session_open(gobo_session *session, const gobo_options *options,
                       const struct gobo_vulkan_desc *vulkan, gobo_error *error)
{
    const gobo_journal *kept = kept_by_last_process(options);
    bool generating = !kept && may_generate(options);
    *session = (gobo_session){
        .options = options,
        .graph = options->graph                        ? options->graph
                 : options->subject                    ? "default"
                 : options->inputs.count || generating ? GOBO_IMAGE_GRAPH
                                                       : DEMO_GRAPH,
        .width = options->size.given ? (uint32_t)options->size.v[0] : DEFAULT_WIDTH,
        .height = options->size.given ? (uint32_t)options->size.v[1] : DEFAULT_HEIGHT,
        .sized_by_input = !options->subject && !options->size.given,
    };

    if (kept && !(session->graph = gobo_arena_print(
                      &session->arena, "%s", (const char *)gobo_journal_get(kept, "graph", NULL))))
        return gobo_error_memory(error);
    gobo_progress_open(options);
    if (options->project && !(session->workshop = gobo_workshop_open(options, error)))
        return false;
    gobo_progress_say("loading the plugins, the device and the scene");

    /* Reading the scene and the inputs and opening the device each take a while, so they overlap.
     */
    scene_job job = {.session = session};
    gobo_scene_options desc = gobo_session_scene_options(options);
    gobo_scene_loading *loading =
        options->subject ? gobo_scene_load_start(options->subject, &desc) : NULL;
    gobo_thread *thread = options->subject ? NULL : gobo_thread_start(make_scene, &job);
    inputs_job inputs = {session};
    gobo_thread *reader = options->inputs.count ? gobo_thread_start(open_inputs, &inputs) : NULL;
    if (!reader)
        open_inputs(&inputs);
    session->renderer = make_renderer(session, vulkan, error);
    gobo_thread_join(reader);
    gobo_thread_join(thread);
    if (options->subject)
        job.scene = gobo_scene_load_finish(loading, &job.error);
    else if (!thread)
        make_scene(&job);
    return take_scene(session, &job, error) &&
           (inputs.opened || gobo_error_copy(error, &inputs.error)) &&
           gobo_session_guard(session, NULL, error) &&
           (generating ? configure_generator : configure)(session, error);
}

bool gobo_session_build(gobo_session *session, gobo_error *error)
{
    /* The host refuses a task that reads a missing input, but here no task would read it. */
    if (works_on_picture(session) && !session->inputs.count && !session->options->add.count)
        return gobo_error_as(error, MISSING,
                             "the graph '" GOBO_IMAGE_GRAPH "' works on a picture; give it one "
                             "with --input source=FILE");
    gobo_session_checkpoint(session);
    gobo_progress_say("building the graph, and compiling its shaders");
    bool built = gobo_renderer_build(session->renderer, error) ||
                 (gobo_workshop_retreat(session->workshop, session->renderer, error) &&
                  gobo_renderer_build(session->renderer, error));
    if (!built)
        return false;
    for (uint32_t i = works_on_picture(session); i < session->inputs.count; i++) {
        const char *name = session->inputs.items[i].name;
        gobo_error warning;
        gobo_error_format(&warning, "--input: nothing in the picture comes from the texture '%s'",
                          name);
        if (!gobo_graph_uses_texture(session->renderer, name))
            gobo_print_log(NULL, GOBO_LOG_WARNING, warning.message);
    }
    return gobo_session_note_reads(session, error) &&
           gobo_session_claim(session, "--stats", session->options->stats, error) &&
           gobo_session_claim(session, "--trace", session->options->trace, error);
}

/* A history that never settles, such as a counter's, states neither frames nor seconds. */
uint32_t gobo_session_settling_frames(const gobo_session *session)
{
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(session->renderer, &past);
    bool settles = gobo_graph_has_history(session->renderer) && (past.frames || past.seconds > 0);
    return settles ? GOBO_SETTLING_FRAMES : 0;
}

void gobo_session_close(gobo_session *session)
{
    gobo_progress_rest();
    gobo_workshop_close(session->workshop);
    if (session->renderer)
        gobo_renderer_destroy(session->renderer);
    gobo_scene_release(session->posed);
    for (uint32_t i = 0; i < session->inputs.count; i++)
        gobo_source_close(&session->inputs.items[i].source);
    gobo_run_files_free(&session->files);
    gobo_arena_free(&session->arena);
    free(session->inputs.items);
    *session = (gobo_session){0};
}
