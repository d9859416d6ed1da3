#include "apps/command/session.h"

#include "apps/command/messages.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "base/thread.h"

#include <gobo/crash.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
    NAME_BYTES = 256,
    LARGEST_SHADER = 1 << 24,
};

/* The shipped graph that works on a picture, and the texture that it reads. */
#define IMAGE_GRAPH "image"
#define IMAGE_TEXTURE "source"

static void *quiet_of(const gobo_options *options)
{
    return options->quiet ? (void *)options : NULL;
}

static void show_progress(void *quiet, const char *what, uint32_t done, uint32_t total)
{
    if (!quiet && done < total)
        gobo_print_status("%s %u/%u", what, done, total);
    else if (!quiet)
        gobo_print_status("%s", "");
}

gobo_scene *gobo_session_load_scene(const gobo_options *options, const char *path, uint32_t index,
                                    gobo_error *error)
{
    gobo_scene_options desc = {.size = sizeof desc,
                               .scene = index,
                               .log = gobo_print_log,
                               .progress = show_progress,
                               .user = quiet_of(options)};
    return gobo_scene_load(path, &desc, error);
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
                   !options->frames.given && !options->time.given;
    return (!options->clip && !at_rest) || gobo_scene_play(scene, options->clip, error);
}

bool gobo_session_set_env(gobo_renderer *renderer, const char *env, gobo_error *error)
{
    if (gobo_text_equal(env, "none"))
        return gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_NONE, NULL, error);
    gobo_image image;
    bool ok = gobo_image_load(env, &image, error) &&
              gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_IMAGE, &image, error);
    gobo_image_free(&image);
    return ok;
}

/* ---- Edits ---- */

static bool is_shader(const char *what)
{
    return gobo_text_equal(gobo_extension_of(what), ".glsl");
}

/* The stage that a shader names in a line "#pragma stage NAME". Reading it is the task's job, so a
 * file that cannot be read just names none. */
static const char *usual_stage(const char *path, char stage[NAME_BYTES])
{
    size_t size;
    char *text = gobo_file_read(path, LARGEST_SHADER, &size, NULL);
    bool found = false;
    for (const char *line = text; line && !found; line = strchr(line + 1, '\n')) {
        found = sscanf(line, " #pragma stage %255s", stage) == 1;
        if (!*line)
            break;
    }
    free(text);
    return found ? stage : NULL;
}

bool gobo_session_add(gobo_renderer *renderer, const char *what, const char *stage,
                      gobo_error *error)
{
    bool shader = is_shader(what);
    if (!shader && strchr(what, '.') && gobo_stamp_of(what).kind == GOBO_STAMP_FILE)
        return gobo_error_set(error,
                              "%s is a file: a shader's name must end in .glsl, and a plugin is "
                              "added by its task type, with --plugins naming its folder",
                              what);
    char named[NAME_BYTES];
    stage = shader && !stage ? usual_stage(what, named) : stage;
    const char *stem = shader ? gobo_file_name_of(what) : what;
    size_t length = shader ? (size_t)(gobo_extension_of(stem) - stem) : strlen(stem);
    char name[NAME_BYTES + 16];
    int end = snprintf(name, sizeof name, "%.*s", (int)GOBO_MIN(length, NAME_BYTES), stem);
    for (unsigned copy = 2; gobo_graph_task_type(renderer, name); copy++)
        snprintf(name + end, sizeof name - (size_t)end, "_%u", copy);
    return gobo_graph_insert_task(renderer, name, shader ? "shader" : what, stage, error) &&
           (!shader || gobo_graph_set_param(renderer, name, "file", what, error));
}

/* The first --add of a type that the graph holds under that name takes over that task. */
static bool add(gobo_renderer *renderer, const char *argument, gobo_names *added, gobo_arena *arena,
                gobo_error *error)
{
    const char *at = is_shader(argument) ? NULL : strrchr(argument, '@');
    const char *stage = at ? at + 1 : NULL;
    const char *what =
        at ? gobo_arena_print(arena, "%.*s", (int)(at - argument), argument) : argument;
    bool repeated = what && gobo_names_find(added, what);
    if (!what || !gobo_names_put(added, what, added))
        return gobo_error_memory(error);
    const char *type = gobo_graph_task_type(renderer, what);
    if (repeated || !type || !gobo_text_equal(type, what))
        return gobo_session_add(renderer, what, stage, error);
    return gobo_graph_set_enabled(renderer, what, true, error) &&
           (!stage || gobo_graph_set_stage(renderer, what, stage, error));
}

static bool set(gobo_renderer *renderer, const char *argument, gobo_arena *arena, gobo_error *error)
{
    char *task = gobo_arena_print(arena, "%s", argument);
    if (!task)
        return gobo_error_memory(error);
    char *value = strchr(task, '=');
    for (char *end = value++; *end == '=' || *end == ' '; end--) /* a dot comes before them */
        *end = 0;
    value += strspn(value, " ");
    char *param = strrchr(task, '.');
    *param++ = 0;
    return gobo_graph_set_param(renderer, task, param, value, error);
}

static bool edit_graph(gobo_renderer *renderer, const gobo_options *options, gobo_error *error)
{
    gobo_arena arena = {0};
    gobo_names added = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->add.count; i++)
        ok = add(renderer, options->add.items[i], &added, &arena, error) ||
             gobo_error_prefix(error, "--add: ");
    for (uint32_t i = 0; ok && i < options->set.count; i++)
        ok = set(renderer, options->set.items[i], &arena, error) ||
             gobo_error_prefix(error, "--set: ");
    for (uint32_t i = 0; ok && i < options->enable.count; i++)
        ok = gobo_graph_set_enabled(renderer, options->enable.items[i], true, error) ||
             gobo_error_prefix(error, "--enable: ");
    for (uint32_t i = 0; ok && i < options->disable.count; i++)
        ok = gobo_graph_set_enabled(renderer, options->disable.items[i], false, error) ||
             gobo_error_prefix(error, "--disable: ");
    gobo_names_free(&added);
    gobo_arena_free(&arena);
    return ok && (!options->show || gobo_renderer_show(renderer, options->show, error));
}

/* ---- Opening ---- */

/* Returns the path of NAME=IMAGE. */
static const char *split_input(const char *argument, char name[NAME_BYTES + 1])
{
    const char *equals = strchr(argument, '=');
    snprintf(name, NAME_BYTES + 1, "%.*s",
             equals ? (int)GOBO_MIN(equals - argument, NAME_BYTES) : NAME_BYTES,
             equals ? argument : IMAGE_TEXTURE);
    return equals ? equals + 1 : argument;
}

/* Without a scene, the first picture gives the size, and is what the graph `image` works on. */
static bool import(gobo_session *session, const char *argument, bool first, gobo_error *error)
{
    char name[NAME_BYTES + 1];
    gobo_image image;
    bool ok = gobo_image_load(split_input(argument, name), &image, error) &&
              gobo_renderer_set_input(session->renderer, name, &image, error);
    if (ok && first && gobo_text_equal(session->graph, IMAGE_GRAPH) &&
        !gobo_text_equal(name, IMAGE_TEXTURE))
        ok = gobo_renderer_set_input(session->renderer, IMAGE_TEXTURE, &image, error);
    if (ok && first && !session->options->subject && !session->options->size.given) {
        session->width = image.width;
        session->height = image.height;
    }
    gobo_image_free(&image);
    return ok || gobo_error_prefix(error, "--input: ");
}

static bool configure(gobo_session *session, gobo_error *error)
{
    const gobo_options *options = session->options;
    gobo_renderer *renderer = session->renderer;
    if (!gobo_graph_load(renderer, session->graph, error))
        return false;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        if (!import(session, options->inputs.items[i], i == 0, error))
            return false;
    gobo_renderer_set_transparent(renderer, options->transparent);
    gobo_view view = gobo_options_view(options);
    return gobo_session_pose_scene(session, error) && edit_graph(renderer, options, error) &&
           gobo_renderer_set_view(renderer, &view, error) &&
           gobo_renderer_set_size(renderer, session->width, session->height, error) &&
           (!options->resolution.given ||
            gobo_renderer_set_resolution(renderer, (float)options->resolution.v[0], 0, error)) &&
           (!options->env || gobo_session_set_env(renderer, options->env, error));
}

typedef struct scene_job {
    const gobo_session *session;
    gobo_scene *scene;
    gobo_error error;
} scene_job;

static void make_scene(void *user)
{
    scene_job *job = user;
    const gobo_options *options = job->session->options;
    uint32_t index = options->scene.given ? (uint32_t)options->scene.v[0] + 1 : 0;
    if (options->subject)
        job->scene = gobo_session_load_scene(options, options->subject, index, &job->error);
    else if (gobo_text_equal(job->session->graph, IMAGE_GRAPH))
        job->scene = gobo_scene_create(&job->error);
    else
        job->scene = gobo_scene_demo(&job->error);
}

static gobo_renderer *make_renderer(const gobo_options *options,
                                    const struct gobo_vulkan_desc *vulkan, gobo_error *error)
{
    bool viewing = options->command == GOBO_COMMAND_VIEW;
    gobo_renderer_desc desc = {
        .size = sizeof desc,
        .flags = (options->validate ? GOBO_RENDERER_VALIDATE : 0u) |
                 (options->no_alias ? GOBO_RENDERER_NO_ALIAS : 0u) |
                 (options->no_cull ? GOBO_RENDERER_NO_CULL : 0u) |
                 (options->watch || viewing ? GOBO_RENDERER_WATCH : 0u) |
                 (options->stats || options->trace || viewing ? GOBO_RENDERER_TIMINGS : 0u),
        .device = options->device,
        .plugin_folders = options->plugins.items,
        .log = gobo_print_log,
        .log_user = quiet_of(options),
        .vulkan = vulkan,
    };
    return gobo_renderer_create(&desc, error);
}

bool gobo_session_open(gobo_session *session, const gobo_options *options,
                       const struct gobo_vulkan_desc *vulkan, gobo_error *error)
{
    *session = (gobo_session){
        .options = options,
        .graph = options->graph          ? options->graph
                 : options->subject      ? "default"
                 : options->inputs.count ? IMAGE_GRAPH
                                         : "demo",
        .width = options->size.given ? (uint32_t)options->size.v[0] : DEFAULT_WIDTH,
        .height = options->size.given ? (uint32_t)options->size.v[1] : DEFAULT_HEIGHT,
    };

    /* Reading the scene and opening the device each take a while, so they overlap. */
    scene_job job = {.session = session};
    gobo_thread *thread = gobo_thread_start(make_scene, &job);
    if (!thread)
        make_scene(&job);
    session->renderer = make_renderer(options, vulkan, error);
    gobo_thread_join(thread);
    if (!job.scene && options->subject && gobo_image_can_save(options->subject, NULL, NULL))
        return gobo_error_set(error, "%s is no scene; to work on a picture, give it to --input",
                              options->subject);
    if (!job.scene)
        return gobo_error_set(error, "%s", job.error.message);
    if (session->renderer) {
        gobo_renderer_report_crashes(session->renderer);
        gobo_renderer_set_scene(session->renderer, job.scene);
    }
    gobo_scene_release(job.scene);
    return session->renderer && configure(session, error);
}

bool gobo_session_build(gobo_session *session, gobo_error *error)
{
    if (!gobo_renderer_build(session->renderer, error))
        return false;
    const gobo_words *inputs = &session->options->inputs;
    for (uint32_t i = gobo_text_equal(session->graph, IMAGE_GRAPH); i < inputs->count; i++) {
        char name[NAME_BYTES + 1];
        split_input(inputs->items[i], name);
        gobo_error warning;
        gobo_error_format(&warning, "--input: nothing in the picture comes from the texture '%s'",
                          name);
        if (!gobo_graph_uses_texture(session->renderer, name))
            gobo_print_log(NULL, GOBO_LOG_WARNING, warning.message);
    }
    return true;
}

void gobo_session_close(gobo_session *session)
{
    if (session->renderer)
        gobo_renderer_destroy(session->renderer);
    gobo_scene_release(session->posed);
    *session = (gobo_session){0};
}
