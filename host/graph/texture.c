/* Checking a texture's description, and working out its size. */
#include "graph/internal.h"

#include <math.h>
#include <string.h>

static uint32_t scaled(double size, double scale)
{
    return (uint32_t)fmin(fmax(1, round(size * scale)), UINT32_MAX);
}

void gobo_texture_content(const gobo_res *texture, const uint32_t output[2], float resolution,
                          uint32_t content[2])
{
    double scale = (double)texture->scale * (texture->sizing == GOBO_SIZE_SCENE ? resolution : 1);
    bool fixed = texture->sizing == GOBO_SIZE_FIXED;
    content[0] = fixed ? texture->width : scaled(output[0], scale);
    content[1] = fixed ? texture->height : scaled(output[1], scale);
}

static void choose_size(const gobo_build *build, const gobo_texture_desc *desc,
                        const gobo_res *like, gobo_res *texture)
{
    bool given = desc->width || desc->height;
    bool inherited = like && !given && desc->sizing == GOBO_SIZE_DEFAULT;
    texture->sizing = desc->sizing ? desc->sizing
                      : given      ? GOBO_SIZE_FIXED
                      : like       ? like->sizing
                                   : GOBO_SIZE_SCENE;
    texture->scale = (desc->scale != 0 ? desc->scale : 1) * (inherited ? like->scale : 1);
    if (texture->sizing == GOBO_SIZE_FIXED) {
        texture->width = scaled(like && !given ? like->width : desc->width, texture->scale);
        texture->height = scaled(like && !given ? like->height : desc->height, texture->scale);
        texture->scale = 1;
    }
    gobo_texture_content(texture, build->output_size, build->max_resolution, texture->content);
    texture->width = texture->content[0];
    texture->height = texture->content[1];
}

static uint32_t supported_samples(const gobo_runtime *runtime, uint32_t wanted)
{
    uint32_t samples = 1;
    for (uint32_t count = 2; count <= 64 && count <= wanted; count *= 2)
        if (runtime->sample_counts & count)
            samples = count;
    return samples;
}

static const char *find_fault(const gobo_texture_desc *desc, const gobo_res *texture)
{
    bool flat = desc->shape == GOBO_SHAPE_2D && texture->layers == 1 && texture->mips == 1;
    if (desc->shape == GOBO_SHAPE_CUBE &&
        (texture->layers % 6 || texture->width != texture->height))
        return "a cube is square, and has 6 layers or a multiple";
    if (desc->shape == GOBO_SHAPE_3D && gobo_formats[texture->format].family == GOBO_FORMATS_DEPTH)
        return "a 3D texture cannot have a depth format";
    if (desc->samples > 1 && !flat)
        return "a multisampled texture is 2D, with one mip and one layer";
    return NULL;
}

bool gobo_texture_describe(gobo_node *node, const gobo_texture_desc *desc, gobo_res *texture)
{
    const gobo_runtime *runtime = node->runtime;
    const char *name = desc->name ? desc->name : "texture";
    const gobo_res *like =
        desc->like ? gobo_node_resource_of_kind(node, desc->like, GOBO_TEXTURE, "like") : NULL;
    if (desc->format >= GOBO_FORMAT_COUNT || desc->sizing > GOBO_SIZE_FIXED ||
        desc->shape > GOBO_SHAPE_3D || desc->keep > GOBO_KEEP_PERSISTENT)
        gobo_node_fail_as(
            node, BAD_VALUE,
            "texture '%s': its format, sizing, shape or keep is none that this host knows", name);
    if (!(desc->scale >= 0) || isinf(desc->scale))
        gobo_node_fail_as(node, BAD_VALUE, "texture '%s': expected a scale above 0, but it is %g",
                          name, desc->scale);
    if (*node->failed)
        return false;

    texture->format = desc->format ? desc->format : like ? like->format : GOBO_FORMAT_RGBA16F;
    texture->meaning = like && !desc->format ? like->meaning : "";
    texture->shape = desc->shape;
    texture->layers = desc->layers ? desc->layers : desc->shape == GOBO_SHAPE_CUBE ? 6 : 1;
    texture->keep = desc->keep;
    texture->rescales = desc->rescales && desc->keep == GOBO_KEEP_HISTORY &&
                        desc->shape == GOBO_SHAPE_2D &&
                        gobo_formats[texture->format].family & GOBO_FORMATS_COLOR;
    texture->samples = supported_samples(runtime, desc->samples);
    memcpy(texture->clear, desc->clear, sizeof texture->clear);
    choose_size(node->build, desc, like, texture);

    bool volume = desc->shape == GOBO_SHAPE_3D;
    uint32_t longest =
        GOBO_MAX(GOBO_MAX(texture->width, texture->height), volume ? texture->layers : 1);
    uint32_t all_mips = 1;
    while (longest >> all_mips && all_mips < 31)
        all_mips++;
    texture->mips = GOBO_MIN(GOBO_MAX(desc->mips, 1), all_mips);

    uint32_t most = volume ? runtime->most_3d_size : runtime->most_size;
    const char *fault = find_fault(desc, texture);
    if (longest > most || (!volume && texture->layers > runtime->most_layers))
        gobo_node_fail_as(
            node, LIMIT,
            "texture '%s' would be %u x %u x %u, but the device's limits are %u texels "
            "a side and %u layers",
            name, texture->width, texture->height, texture->layers, most, runtime->most_layers);
    else if (fault)
        gobo_node_fail_as(node, BAD_VALUE, "texture '%s': %s", name, fault);
    return !*node->failed;
}

bool gobo_build_is_whole(const gobo_build *build, const gobo_res *texture)
{
    return texture->sizing != GOBO_SIZE_SCENE || build->runtime->fixed_resolution;
}

bool gobo_build_same_size(const gobo_build *build, const gobo_res *a, const gobo_res *b)
{
    if (a->kind != GOBO_TEXTURE || b->kind != GOBO_TEXTURE || a->width != b->width ||
        a->height != b->height)
        return false;
    if (gobo_build_is_whole(build, a) && gobo_build_is_whole(build, b))
        return true;
    /* The previous side of a history has the last frame's content size. */
    return a->sizing == b->sizing && a->scale == b->scale && a->origin != GOBO_ORIGIN_PREVIOUS &&
           b->origin != GOBO_ORIGIN_PREVIOUS;
}
