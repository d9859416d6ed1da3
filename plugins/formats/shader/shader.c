/* An effect made of one GLSL file: a compute shader, or a mainImage as Shadertoy has them. It shows
 * how an instance describes ports and parameters of its own. docs/shaders.md is the manual. */
#include "source.h"

#include <gobo/effect.h>

#include <stdlib.h>

#include "channel.comp.h"
#include "identity.comp.h"

/* The file's textures and uniforms follow these. */
enum {
    CHANNEL1 = GOBO_EFFECT_NEXT,
    FIRST_TEXTURE = CHANNEL1 + CHANNELS - 1
};
enum {
    PATH,
    FIRST_UNIFORM
};

/* Passes. One that prepares a channel has the channel's number. */
enum {
    MAIN_PASS = CHANNELS
};

#define CHANNEL_PORT(number)                                                                       \
    {                                                                                              \
        .name = "channel" #number, .doc = "A mainImage's iChannel" #number "; black if unwired",   \
        .flags = GOBO_PORT_OPTIONAL, .formats = GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH            \
    }

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, CHANNEL_PORT(1), CHANNEL_PORT(2),
                                  CHANNEL_PORT(3)};

static const gobo_param params[] = {
    [PATH] = {.name = "file",
              .doc = "The GLSL file, whose uniforms become further parameters and ports",
              .type = GOBO_PARAM_FILE},
};

typedef struct state {
    shader_source shader;
    gobo_shader spirv;
    gobo_resource black;
} state;

typedef struct build {
    gobo_resource inputs[CHANNELS], channels[CHANNELS];
    gobo_bool is_color[CHANNELS];
} build;

static gobo_status init(gobo_task *task)
{
    state *self = task->state;
    shader_source *shader = &self->shader;
    if (!*gobo_text(task, PATH)) {
        self->spirv = identity_comp;
        return GOBO_OK;
    }
    text code = {0};
    shader->task = task;
    bool ok = source_read(shader, gobo_text(task, PATH), &code) &&
              source_compile(shader, &code, &self->spirv);
    free(code.bytes);
    if (!ok)
        return GOBO_FAILED;
    task->host->describe(task,
                         GOBO_TABLES(.ports = shader->textures, .port_count = shader->texture_count,
                                     .port_stride = sizeof(gobo_port), .params = shader->uniforms,
                                     .param_count = shader->uniform_count,
                                     .param_stride = sizeof(gobo_param)));
    if (shader->is_image)
        self->black = gobo_create_texture(task, .name = "black", .width = 1, .height = 1);
    return GOBO_OK;
}

/* A mainImage samples its channels directly, so each becomes a texture as Shadertoy's are: with no
 * spare texels, with its first row at the bottom, and with sRGB-encoded colour. */
static gobo_resource add_channel(gobo_task *task, uint32_t channel)
{
    static const char *const names[CHANNELS] = {"channel 0", "channel 1", "channel 2", "channel 3"};
    const state *self = task->state;
    build *made = task->build;
    gobo_resource input = gobo_input(task, channel ? CHANNEL1 + channel - 1 : GOBO_EFFECT_SOURCE);
    if (!input || !(self->shader.channels & 1u << channel))
        return self->black;

    gobo_resource_info info = gobo_info(task, input);
    bool fixed = info.sizing == GOBO_SIZE_FIXED, depth = info.family == GOBO_FORMATS_DEPTH;
    made->inputs[channel] = input;
    made->is_color[channel] =
        !depth && (!*info.meaning || strstr(info.meaning, GOBO_MEANING_COLOR));
    made->channels[channel] = gobo_add_texture(
        task, .name = names[channel], .format = GOBO_FORMAT_RGBA16F,
        .sizing = fixed ? GOBO_SIZE_FIXED : GOBO_SIZE_OUTPUT, .scale = fixed ? 0 : info.scale,
        .width = fixed ? info.width : 0, .height = fixed ? info.height : 0);
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE, .name = names[channel], .id = channel);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, input);
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, made->channels[channel]);
    gobo_add_pipeline(task, pass, .compute = &channel_comp);
    return made->channels[channel];
}

static gobo_status record(gobo_task *task)
{
    const state *self = task->state;
    for (uint32_t i = 0; i < self->shader.texture_count; i++)
        if (!gobo_input(task, FIRST_TEXTURE + i))
            return gobo_fail(
                task,
                "nothing is wired to the sampler '%s'; wire it in a graph file, or name "
                "it source, depth, normal, velocity, albedo or material",
                self->shader.textures[i].name);
    bool is_image = self->shader.is_image;
    gobo_resource channels[CHANNELS];
    for (uint32_t i = 0; is_image && i < CHANNELS; i++)
        channels[i] = add_channel(task, i);

    /* A mainImage may take derivatives, which only a fragment shader has. */
    gobo_resource output = gobo_effect_output(task);
    gobo_pass pass = gobo_add_pass(task, .kind = is_image ? GOBO_PASS_RASTER : GOBO_PASS_COMPUTE,
                                   .id = MAIN_PASS);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    for (uint32_t i = 0; i < self->shader.texture_count; i++)
        gobo_read(task, pass, FIRST_TEXTURE_SLOT + i, gobo_input(task, FIRST_TEXTURE + i));
    if (!is_image) {
        /* Not an overwrite: a user's shader may leave texels out. */
        gobo_write(task, pass, GOBO_EFFECT_OUTPUT, output);
        gobo_add_pipeline(task, pass, .compute = &self->spirv);
        return GOBO_OK;
    }
    for (uint32_t i = 0; i < CHANNELS; i++)
        gobo_read(task, pass, FIRST_CHANNEL_SLOT + i, channels[i],
                  .sampler = i ? GOBO_SAMPLER_REPEAT : 0);
    gobo_color_target(task, pass, output);
    gobo_add_pipeline(task, pass, .fragment = &self->spirv);
    return GOBO_OK;
}

static void bind_uniforms(gobo_task *task, gobo_cmd *cmd, const shader_source *shader)
{
    union {
        float v[4];
        int32_t i;
    } rows[MOST_UNIFORMS + 1] = {0};
    gobo_resource_info output = gobo_info(task, gobo_output(task, GOBO_EFFECT_OUTPUT));
    rows[0].v[0] = (float)output.width;
    rows[0].v[1] = (float)output.height;
    rows[0].v[2] = gobo_exposure_of(task, gobo_input(task, GOBO_EFFECT_SOURCE));
    for (uint32_t i = 0; i < shader->uniform_count; i++) {
        uint32_t type = shader->uniforms[i].type;
        if (type == GOBO_PARAM_INT || type == GOBO_PARAM_BOOL)
            rows[i + 1].i = gobo_int(task, FIRST_UNIFORM + i);
        else
            memcpy(rows[i + 1].v, gobo_vector(task, FIRST_UNIFORM + i), sizeof rows->v);
    }
    gobo_bind_data(cmd, UNIFORMS_SLOT, rows, sizeof rows);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const state *self = task->state;
    const build *made = task->build;
    if (id != MAIN_PASS) {
        struct {
            gobo_bool is_color;
            float exposure;
        } push = {made->is_color[id], gobo_exposure_of(task, made->inputs[id])};
        gobo_push(cmd, &push);
        gobo_dispatch_over(cmd, made->channels[id]);
        return;
    }
    bind_uniforms(task, cmd, &self->shader);
    if (self->shader.is_image)
        cmd->api->draw(cmd, 3, 1, 0);
    else
        gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "shader", .version = "1.0",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "shader", .doc = "An effect written as one GLSL file",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .state_size = sizeof(state), .build_size = sizeof(build),
                               .init = init, .record = record, .execute = execute)))
