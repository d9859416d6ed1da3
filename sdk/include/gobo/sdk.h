/* Short calls over the ABI's tables. Nothing here is ABI: it all compiles into the plugin.
 *
 * A macro that takes `...` takes designated initialisers for the struct that its table entry
 * takes, and fills in the size. In C++ that needs C++20, and the members in the order of their
 * declaration. From older C++, pass gobo_make<gobo_pass_desc>() and the like to the tables. */
#ifndef GOBO_SDK_H
#define GOBO_SDK_H

#include <gobo/graph.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define GOBO_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* ---- Describing a plugin ---- */

/* The version of the CMake project, where gobo_add_package() has defined it. */
#ifndef GOBO_PROJECT_VERSION
#define GOBO_PROJECT_VERSION ""
#endif

#ifdef __cplusplus
#include <gobo/cxx.h>
#else
/* A pointer to a struct that has its size set, and a list of names that ends with NULL. */
#define GOBO_DESC(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define GOBO_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define GOBO_PORTS(array)                                                                          \
    .ports = (array), .port_count = GOBO_COUNT(array), .port_stride = sizeof(gobo_port)
#define GOBO_PARAMS(array)                                                                         \
    .params = (array), .param_count = GOBO_COUNT(array), .param_stride = sizeof(gobo_param)
/* GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)) */
#define GOBO_TABLES(...) GOBO_DESC(gobo_tables, __VA_ARGS__)
#define GOBO_TASK_TYPE(...) GOBO_DESC(gobo_task_type, __VA_ARGS__)
#define GOBO_TYPES(...) ((const gobo_task_type *const[]){__VA_ARGS__, NULL})
#define GOBO_EXTENSIONS(...) ((const gobo_extension *const[]){__VA_ARGS__, NULL})

/* A pointer to a region, and to a use that is bound to a slot. */
#define GOBO_REGION(...) (&(gobo_region){.resource = __VA_ARGS__})
#define GOBO_BOUND_USE(how, extra, at, ...)                                                        \
    GOBO_DESC(gobo_use_desc, .access = (how), .flags = GOBO_USE_BIND | (extra), .slot = (at),      \
              .resource = __VA_ARGS__)
#endif

/* Defines the library's export: GOBO_PLUGIN(.name = "glow", .types = GOBO_TYPES(&glow)) */
#define GOBO_PLUGIN(...)                                                                           \
    static const gobo_plugin gobo_this_plugin = {.size = sizeof(gobo_plugin), __VA_ARGS__};        \
    const gobo_plugin *gobo_plugin_entry(uint32_t host_abi)                                        \
    {                                                                                              \
        (void)host_abi;                                                                            \
        return &gobo_this_plugin;                                                                  \
    }

/* ---- The host ---- */

static inline GOBO_PRINTF(2, 3) gobo_status gobo_fail(gobo_task *task, const char *format, ...)
{
    char message[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    return task->host->fail(task, message);
}

static inline GOBO_PRINTF(3, 4) gobo_status
    gobo_fail_with(gobo_task *task, uint32_t code, const char *format, ...)
{
    char message[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    bool host_has_codes = task->host->size > offsetof(gobo_host_api, fail_with);
    return host_has_codes ? task->host->fail_with(task, code, message)
                          : task->host->fail(task, message);
}

static inline GOBO_PRINTF(3, 4) void gobo_log(gobo_task *task, uint32_t level, const char *format,
                                              ...)
{
    char message[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    task->host->log(task, level, message);
}

static inline const gobo_value *gobo_value_of(gobo_task *task, uint32_t param)
{
    return task->host->param(task, param);
}

static inline float gobo_float(gobo_task *task, uint32_t param)
{
    return gobo_value_of(task, param)->v[0];
}

/* Also of a bool or an enum. */
static inline int32_t gobo_int(gobo_task *task, uint32_t param)
{
    return gobo_value_of(task, param)->i;
}

/* Four floats, of a vector or a colour. */
static inline const float *gobo_vector(gobo_task *task, uint32_t param)
{
    return gobo_value_of(task, param)->v;
}

static inline const char *gobo_text(gobo_task *task, uint32_t param)
{
    return gobo_value_of(task, param)->text;
}

/* [frame] From the scene's own coordinates, as in its file, to the world that is rendered. */
static inline void gobo_to_world(const gobo_task *task, const double scene[3], float world[3])
{
    for (int i = 0; i < 3; i++)
        world[i] = (float)(scene[i] - task->frame->origin[i] - task->frame->origin_rest[i]);
}

/* [frame] The way back. */
static inline void gobo_to_scene(const gobo_task *task, const float world[3], double scene[3])
{
    for (int i = 0; i < 3; i++)
        scene[i] = (double)world[i] + task->frame->origin_rest[i] + task->frame->origin[i];
}

/* For an extension's functions: copies a struct that starts with its size, from a caller built
 * against any SDK. Members that it lacks become zero, as all do for NULL. */
static inline void gobo_copy_struct(void *ours, uint32_t our_size, const void *theirs)
{
    uint32_t size = theirs ? *(const uint32_t *)theirs : 0;
    memset(ours, 0, our_size);
    if (size)
        memcpy(ours, theirs, size < our_size ? size : our_size);
    memcpy(ours, &our_size, sizeof our_size);
}

/* ---- Resources ---- */

#define gobo_add_texture(task, ...)                                                                \
    (task)->graph->add_texture(task, GOBO_DESC(gobo_texture_desc, __VA_ARGS__))
#define gobo_add_buffer(task, ...)                                                                 \
    (task)->graph->add_buffer(task, GOBO_DESC(gobo_buffer_desc, __VA_ARGS__))
#define gobo_create_texture(task, ...)                                                             \
    (task)->gpu->create_texture(task, GOBO_DESC(gobo_texture_desc, __VA_ARGS__))
#define gobo_create_buffer(task, ...)                                                              \
    (task)->gpu->create_buffer(task, GOBO_DESC(gobo_buffer_desc, __VA_ARGS__))

static inline gobo_resource gobo_input(gobo_task *task, uint32_t port)
{
    return task->graph->input(task, port);
}

static inline gobo_resource gobo_output(gobo_task *task, uint32_t port)
{
    return task->graph->output(task, port);
}

static inline void gobo_resolve(gobo_task *task, uint32_t port, gobo_resource resource)
{
    task->graph->resolve(task, port, resource);
}

/* A built-in handle such as "view", or a scene output as "scene_N"; 0 if there is none so far. */
static inline gobo_resource gobo_find(gobo_task *task, const char *name)
{
    return task->graph->find(task, name);
}

static inline void gobo_provide_global(gobo_task *task, const char *name, gobo_resource resource,
                                       gobo_sampler sampler)
{
    task->graph->provide_global(task, name, resource, sampler);
}

static inline gobo_resource gobo_previous(gobo_task *task, gobo_resource history)
{
    return task->graph->previous(task, history);
}

static inline gobo_resource_info gobo_info(gobo_task *task, gobo_resource resource)
{
    gobo_resource_info info;
    info.size = sizeof info;
    task->gpu->info(task, resource, &info);
    return info;
}

/* [frame] What light is multiplied by in this texture: the pre-exposure for scene colour, else 1.
 */
static inline float gobo_exposure_of(gobo_task *task, gobo_resource texture)
{
    bool scene = strcmp(gobo_info(task, texture).meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    return scene ? task->frame->pre_exposure : 1.0f;
}

/* ---- Passes ---- */

#define gobo_add_pass(task, ...)                                                                   \
    (task)->graph->add_pass(task, GOBO_DESC(gobo_pass_desc, __VA_ARGS__))
#define gobo_use(task, pass, ...)                                                                  \
    (task)->graph->use(task, pass, GOBO_DESC(gobo_use_desc, __VA_ARGS__))
#define gobo_add_pipeline(task, pass, ...)                                                         \
    (task)->gpu->add_pipeline(task, pass, GOBO_DESC(gobo_pipeline_desc, __VA_ARGS__))

/* The three usual uses, each bound to a slot: read; write part; write all of the content. */
#define gobo_read(task, pass, at, ...)                                                             \
    (task)->graph->use(task, pass, GOBO_BOUND_USE(GOBO_READ, 0, at, __VA_ARGS__))
#define gobo_write(task, pass, at, ...)                                                            \
    (task)->graph->use(task, pass, GOBO_BOUND_USE(GOBO_WRITE, 0, at, __VA_ARGS__))
#define gobo_overwrite(task, pass, at, ...)                                                        \
    (task)->graph->use(task, pass, GOBO_BOUND_USE(GOBO_WRITE, GOBO_USE_OVERWRITE, at, __VA_ARGS__))

/* A raster pass's next colour target, and its depth. */
#define gobo_color_target(task, pass, ...)                                                         \
    gobo_use(task, pass, .access = GOBO_COLOR_TARGET, .resource = __VA_ARGS__)
#define gobo_depth_target(task, pass, ...)                                                         \
    gobo_use(task, pass, .access = GOBO_DEPTH_TARGET, .resource = __VA_ARGS__)

/* While the task is disabled, `output` is a copy of `source`. */
static inline void gobo_pass_through(gobo_task *task, gobo_resource source, gobo_resource output)
{
    gobo_pass_desc desc = {sizeof desc, GOBO_PASS_TRANSFER, "pass through", 0,
                           GOBO_PASS_WHEN_DISABLED};
    task->graph->add_copy(task, &desc, source, output);
}

/* ---- Sub-tasks ---- */

static inline gobo_task *gobo_subtask(gobo_task *task, const char *name, const char *type)
{
    return task->graph->subtask(task, name, type);
}

static inline void gobo_connect(gobo_task *task, gobo_task *sub, const char *port,
                                gobo_resource resource)
{
    task->graph->connect(task, sub, port, resource);
}

static inline void gobo_set(gobo_task *task, gobo_task *sub, const char *param, const char *text)
{
    task->graph->set_text(task, sub, param, text);
}

static inline void gobo_forward(gobo_task *task, uint32_t own, gobo_task *sub, const char *param)
{
    task->graph->forward(task, sub, param, gobo_value_of(task, own));
}

/* Records a sub-task without its disabled passes, and returns its "output". */
static inline gobo_resource gobo_record_subtask(gobo_task *task, gobo_task *sub)
{
    task->graph->record_subtask(task, sub, 0);
    return task->graph->subtask_output(task, sub, "output");
}

/* ---- Commands ---- */

#define gobo_push(cmd, pointer) (cmd)->api->push(cmd, pointer, sizeof *(pointer))

/* Binds a copy of some bytes to a slot, for this pass. */
static inline void gobo_bind_data(gobo_cmd *cmd, uint32_t slot, const void *data, uint64_t bytes)
{
    gobo_region region;
    void *memory = cmd->api->upload(cmd, bytes, &region);
    if (memory) {
        memcpy(memory, data, (size_t)bytes);
        cmd->api->bind(cmd, slot, &region, 0);
    }
}

static inline void gobo_dispatch_over(gobo_cmd *cmd, gobo_resource texture)
{
    cmd->api->dispatch_over(cmd, texture, 0);
}

#endif
