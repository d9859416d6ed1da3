#include "renderer/build/planes.h"

#include "media/raster.h"
#include "renderer/build/convert.h"

#include "from_planes.comp.h"
#include "to_planes.comp.h"

#include <gobo/sdk.h>

#include <cglm/mat3.h>

enum {
    ROW_SAMPLES = 8,
    GROUP_SIDE = 8,
    /* As in planes.glsl, beside the format's own flags. */
    HAS_MATRIX = 1 << 16,
    OTHER_PRIMARIES = 1 << 17,
    PREMULTIPLIED = 1 << 18,
};

typedef struct planes_pass {
    gobo_engine *engine;
    gobo_video_format format;
    gobo_plane_layout layout;
    uint32_t index; /* of an output */
    gobo_resource buffer;
    uint32_t block[2]; /* the pixels of one invocation */
    uint32_t flags;
    struct {
        float primaries[3][4];
        uint32_t offsets[4], strides[4], size[2];
        float luma[2];
    } push;
} planes_pass;

gobo_plane_layout gobo_plane_layout_of(const gobo_video_format *format)
{
    gobo_plane_layout layout = {0};
    uint32_t sample = format->depth > 8 ? 2 : 1;
    for (uint32_t i = 0; i < 4; i++) {
        bool chroma = i == 1 || i == 2;
        if (chroma ? format->flags & GOBO_VIDEO_GREY : i && !(format->flags & GOBO_VIDEO_ALPHA))
            continue;
        uint32_t width = ((format->width - 1) >> (chroma ? format->chroma_shift[0] : 0)) + 1;
        layout.rows[i] = ((format->height - 1) >> (chroma ? format->chroma_shift[1] : 0)) + 1;
        layout.row_bytes[i] = width * sample;
        layout.strides[i] = (uint32_t)gobo_align(width, ROW_SAMPLES) * sample;
        layout.offsets[i] = (uint32_t)layout.bytes;
        layout.bytes += (uint64_t)layout.strides[i] * layout.rows[i];
    }
    return layout;
}

/* Sets the matrix from the format's primaries to sRGB's, or with `inverse` the other way. */
static void set_primaries(gobo_build *build, planes_pass *it, bool inverse)
{
    gobo_raster light = {.depth = 32};
    for (int i = 0; i < 8; i++)
        light.tags.primaries[i] = it->format.primaries[i];
    gobo_color_transform *transform = NULL;
    gobo_error error;
    if (!gobo_color_transform_create(&light, &transform, &error))
        gobo_node_fail_with(build->host, &error);
    if (!transform)
        return;
    mat3 matrix;
    for (int i = 0; i < 3; i++) {
        float primary[4] = {0};
        primary[i] = 1;
        gobo_color_transform_apply(transform, primary, 1);
        glm_vec3_copy(primary, matrix[i]);
    }
    gobo_color_transform_destroy(transform);
    if (inverse)
        glm_mat3_inv(matrix, matrix);
    for (int i = 0; i < 3; i++)
        glm_vec3_copy(matrix[i], it->push.primaries[i]);
    it->flags |= OTHER_PRIMARIES;
}

static planes_pass *describe(gobo_build *build, const gobo_video_format *format, bool output)
{
    planes_pass *it = gobo_node_alloc(build->host, 1, sizeof *it);
    if (!it)
        return NULL;
    *it = (planes_pass){
        .engine = gobo_engine_of(build->host),
        .format = *format,
        .layout = gobo_plane_layout_of(format),
        .block = {(output ? 4u : 1u) << format->chroma_shift[0], 1u << format->chroma_shift[1]},
        .flags = format->flags | (format->luma_red > 0 ? HAS_MATRIX : 0u),
        .push = {.size = {format->width, format->height},
                 .luma = {format->luma_red, format->luma_blue}},
    };
    memcpy(it->push.offsets, it->layout.offsets, sizeof it->push.offsets);
    memcpy(it->push.strides, it->layout.strides, sizeof it->push.strides);
    set_primaries(build, it, output);
    return it;
}

static void execute(gobo_cmd *cmd, void *user)
{
    const planes_pass *it = user;
    gobo_push(cmd, &it->push);
    cmd->api->dispatch(cmd, (it->format.width - 1) / (it->block[0] * GROUP_SIDE) + 1,
                       (it->format.height - 1) / (it->block[1] * GROUP_SIDE) + 1, 1);
}

static void add_pass(gobo_build *build, planes_pass *it, const char *name,
                     const gobo_shader *shader, gobo_resource source, gobo_resource target)
{
    gobo_task *host = &build->host->task;
    gobo_build_pass *added = gobo_host_pass(build, GOBO_PASS_COMPUTE, name, execute, it);
    if (added) /* the effects on an input can be fused with its decoding */
        added->flags = GOBO_PASS_ONE_DISPATCH;
    gobo_pass pass = added ? gobo_handle(GOBO_TAG_PASS, build->serial, added->index) : 0;
    const uint32_t constants[] = {it->flags, it->format.depth, it->format.transfer,
                                  it->format.chroma_shift[0], it->format.chroma_shift[1]};
    gobo_read(host, pass, 0, source, .sampler = GOBO_SAMPLER_NEAREST | GOBO_SAMPLER_NEAREST_MIP);
    gobo_overwrite(host, pass, 1, target);
    gobo_add_pipeline(host, pass, .compute = shader, .constants = constants,
                      .constant_count = GOBO_COUNT(constants));
}

gobo_res *gobo_planes_add_input(gobo_build *build, const gobo_import *import)
{
    const gobo_video_format *format = &import->video;
    const char *name = gobo_arena_print(&build->arena, "planes of %s", import->name);
    planes_pass *it = name ? describe(build, format, false) : NULL;
    gobo_res *planes = it ? gobo_node_add_object(build->host, import->picture, name) : NULL;
    if (!planes) {
        gobo_node_fail_memory(build->host);
        return NULL;
    }
    /* A steep curve or a change of primaries would magnify the rounding of half floats. */
    bool halves = format->depth <= 10 && format->transfer == GOBO_TRANSFER_SRGB &&
                  !(it->flags & OTHER_PRIMARIES);
    bool turned = format->flags & GOBO_VIDEO_TRANSPOSE;
    gobo_resource texture =
        gobo_add_texture(&build->host->task, .name = import->name,
                         .format = halves ? GOBO_FORMAT_RGBA16F : GOBO_FORMAT_RGBA32F,
                         .width = turned ? format->height : format->width,
                         .height = turned ? format->width : format->height);
    add_pass(build, it, name, &from_planes_comp, gobo_res_handle(planes), texture);
    return build->failed ? NULL : build->resources.items[(uint32_t)texture];
}

static gobo_bool wants_video(gobo_task *task, void *user)
{
    (void)task;
    return ((const planes_pass *)user)->engine->flight->desc.video != NULL;
}

static void deliver(gobo_cmd *cmd, void *user)
{
    const planes_pass *it = user;
    gobo_slice slice;
    if (*it->engine->first_failure.message ||
        !gobo_exec_download(gobo_exec_of(cmd), GOBO_REGION(it->buffer), &slice))
        return;
    gobo_video_frame *frame = &it->engine->flight->videos[it->index];
    *frame = (gobo_video_frame){sizeof *frame, .format = &it->format};
    for (uint32_t i = 0; i < 4; i++) {
        frame->planes[i] = it->layout.rows[i] ? slice.mapped + it->layout.offsets[i] : NULL;
        frame->strides[i] = it->layout.strides[i];
    }
}

/* The graph's output as plain colour of the output's size. Most are that already. */
static gobo_resource plain_output(gobo_build *build)
{
    const gobo_res *output = build->output;
    const gobo_format_facts *format = &gobo_formats[output->format];
    bool follows_scene = output->sizing == GOBO_SIZE_SCENE;
    if (!follows_scene && output->width == build->output_size[0] &&
        output->height == build->output_size[1] && output->layers == 1 &&
        output->shape == GOBO_SHAPE_2D && format->channels > 1 &&
        format->family & GOBO_FORMATS_COLOR &&
        strcmp(output->meaning, GOBO_MEANING_SCENE_COLOR) != 0)
        return gobo_res_handle(output);
    gobo_conversion *scaled =
        gobo_convert(build->output, 0, 0,
                     GOBO_DESC(gobo_texture_desc, .name = "video", .format = GOBO_FORMAT_RGBA32F,
                               .sizing = GOBO_SIZE_OUTPUT));
    if (scaled)
        scaled->flags &= ~(uint32_t)GOBO_CONVERT_STRAIGHTEN;
    return scaled ? scaled->picture : 0;
}

void gobo_planes_add_outputs(gobo_build *build, const gobo_setup *setup)
{
    gobo_resource source = 0;
    for (uint32_t i = 0; i < GOBO_MOST_VIDEO_OUTPUTS && !build->failed; i++) {
        gobo_video_format format = setup->videos[i];
        if (!format.size)
            continue;
        bool turned = format.flags & GOBO_VIDEO_TRANSPOSE;
        format.width = build->output_size[turned];
        format.height = build->output_size[!turned];
        planes_pass *it = describe(build, &format, true);
        const char *name = gobo_arena_print(&build->arena, "video %u", i);
        const char *delivery = gobo_arena_print(&build->arena, "deliver video %u", i);
        if (!it || !name || !delivery) {
            gobo_node_fail_memory(build->host);
            return;
        }
        if (strcmp(build->output->meaning, GOBO_MEANING_SCENE_COLOR) == 0 ||
            strcmp(build->output->meaning, GOBO_MEANING_DISPLAY_COLOR) == 0)
            it->flags |= PREMULTIPLIED;
        it->index = i;
        it->buffer = gobo_add_buffer(&build->host->task, .name = name, .bytes = it->layout.bytes);
        source = source ? source : plain_output(build);
        add_pass(build, it, name, &to_planes_comp, source, it->buffer);

        gobo_build_pass *pass = gobo_host_pass(build, GOBO_PASS_TRANSFER, delivery, deliver, it);
        if (!pass)
            return;
        pass->flags = GOBO_PASS_CONDITIONAL | GOBO_PASS_SIDE_EFFECT;
        pass->condition = wants_video;
        gobo_pass_add_use(pass->node, pass,
                          &(gobo_use_desc){.access = GOBO_COPY_SOURCE, .resource = it->buffer});
    }
}
