/* Helpers for effects: tasks that read the colour "source" and give a new "output". C or C++20.
 * Their shaders include <gobo/effect.glsl>. */
#ifndef GOBO_EFFECT_H
#define GOBO_EFFECT_H

#include <gobo/sdk.h>

/* An effect's first two ports, which are also its shader's first two slots. */
enum {
    GOBO_EFFECT_SOURCE,
    GOBO_EFFECT_OUTPUT,
    GOBO_EFFECT_NEXT /* the first free port and slot */
};

#define GOBO_EFFECT_PORTS                                                                          \
    {.name = "source",                                                                             \
     .doc = "The picture to work on",                                                              \
     .meaning = GOBO_MEANING_COLOR,                                                                \
     .formats = GOBO_FORMATS_COLOR},                                                               \
    {                                                                                              \
        .name = "output", .doc = "The result", .flags = GOBO_PORT_OUTPUT                           \
    }

/* Ports that need no wiring: the graph's depth, and scene outputs that it then provides. */
#define GOBO_DEPTH_PORT                                                                            \
    {                                                                                              \
        .name = "depth", .doc = "The scene's depth", .meaning = GOBO_MEANING_SCREEN_DEPTH,         \
        .fallback = "scene_depth"                                                                  \
    }
#define GOBO_NORMAL_PORT                                                                           \
    {                                                                                              \
        .name = "normal", .doc = "The scene's normals", .meaning = GOBO_MEANING_WORLD_NORMAL,      \
        .fallback = "scene_normal", .formats = GOBO_FORMATS_FLOAT                                  \
    }
#define GOBO_VELOCITY_PORT                                                                         \
    {                                                                                              \
        .name = "velocity", .doc = "The scene's motion", .meaning = GOBO_MEANING_VELOCITY,         \
        .fallback = "scene_velocity", .formats = GOBO_FORMATS_FLOAT                                \
    }

/* [record] Resolves "output" to a new texture like the source, in floats with alpha, which is a
 * copy of the source while the task is disabled. */
static inline gobo_resource gobo_effect_output(gobo_task *task)
{
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource_info info = gobo_info(task, source);
    gobo_format format =
        info.format == GOBO_FORMAT_RGBA32F ? GOBO_FORMAT_RGBA32F : GOBO_FORMAT_RGBA16F;
    gobo_resource output = gobo_add_texture(task, .format = format, .name = "output",
                                            .meaning = info.meaning, .like = source);
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, output);
    gobo_pass_through(task, source, output);
    return output;
}

/* [record] All of a one-pass effect. Each further texture input that is wired is read at the slot
 * of its port's index, up to `port_count`. Returns the pass, for more uses. */
static inline gobo_pass gobo_effect_record(gobo_task *task, const gobo_shader *shader,
                                           uint32_t port_count)
{
    gobo_pass pass = gobo_add_pass(task, .flags = GOBO_PASS_PER_PIXEL);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, gobo_effect_output(task));
    for (uint32_t port = GOBO_EFFECT_NEXT; port < port_count; port++)
        if (gobo_input(task, port))
            gobo_read(task, pass, port, gobo_input(task, port));
    gobo_add_pipeline(task, pass, .compute = shader);
    return pass;
}

/* [record and later] Whether a texture's colour is not multiplied by its alpha, as in an imported
 * picture. Scene and display colour are. */
static inline bool gobo_is_straight(gobo_task *task, gobo_resource texture)
{
    return strcmp(gobo_info(task, texture).meaning, GOBO_MEANING_COLOR) == 0;
}

/* [execute] One invocation for each texel of the output. */
static inline void gobo_effect_dispatch(gobo_task *task, gobo_cmd *cmd)
{
    gobo_dispatch_over(cmd, gobo_output(task, GOBO_EFFECT_OUTPUT));
}

#endif
