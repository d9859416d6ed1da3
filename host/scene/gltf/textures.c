/* Images, samplers and textures. A picture that cannot be had costs a warning, not the scene. */
#include "scene/gltf/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { /* OpenGL's numbers */
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_LINEAR_MIPMAP_LINEAR = 9987,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648
};

static void *copy_view(const gltf_at *at, size_t *size)
{
    const gltf_view *view = gltf_get_view(at);
    void *bytes = view ? gltf_allocate(at, view->bytes.size, 1) : NULL;
    if (bytes) {
        *size = view->bytes.size;
        memcpy(bytes, view->bytes.data, *size);
    }
    return bytes;
}

static gobo_scene_id read_image(const gltf_at *at)
{
    gltf_reader *reader = at->reader;
    const char *uri = gltf_string(at, "uri");
    uint32_t first = uri ? gltf_first_with_uri(at, reader->image_uris, uri, at->index) : at->index;
    if (first != at->index)
        return reader->images[first].id;
    gobo_error error = {"it has neither a uri nor a bufferView"};
    size_t size = 0;
    void *bytes = gltf_has(at, "bufferView") ? copy_view(at, &size)
                  : uri                      ? gltf_fetch(at, uri, &size, &error)
                                             : NULL;
    char name[256];
    bool in_file = uri && strncmp(uri, "data:", 5) != 0;
    if (in_file)
        snprintf(name, sizeof name, "%s", uri);
    else
        gltf_path(at, NULL, name, sizeof name);
    gobo_scene_id id = 0;
    if (bytes)
        id = gobo_scene_add_encoded_image(reader->scene, name, bytes, size, &error);
    if (bytes && !id && in_file)
        gobo_error_prepend(&error, "%s: ", name);
    if (!id && gobo_error_code(&error) == GOBO_ERROR_MEMORY)
        gltf_report_memory(at);
    else if (!id)
        gltf_warn(at, NULL, "%s; using a neutral stand-in", error.message);
    return id;
}

static gobo_scene_id get_source(const gltf_at *at)
{
    uint32_t index = gltf_index(at, "source", "images");
    if (index == GOBO_NO_INDEX)
        return 0;
    gltf_picture *image = &at->reader->images[index];
    gltf_at own = gltf_item(&at->reader->root, "images", index);
    if (!image->tried)
        *image = (gltf_picture){true, read_image(&own)};
    return image->id;
}

static uint32_t read_wrap(const gltf_at *at, const char *key)
{
    uint32_t wrap = gltf_whole(at, key, GL_REPEAT);
    if (wrap == GL_CLAMP_TO_EDGE)
        return GOBO_SCENE_CLAMP;
    if (wrap == GL_MIRRORED_REPEAT)
        return GOBO_SCENE_MIRROR;
    if (wrap != GL_REPEAT)
        gltf_warn(at, key, "%u is not a way to wrap; repeating", wrap);
    return GOBO_SCENE_REPEAT;
}

static uint32_t read_filter(const gltf_at *at, const char *key, uint32_t *mips)
{
    uint32_t filter = gltf_whole(at, key, GL_LINEAR_MIPMAP_LINEAR);
    *mips = GOBO_SCENE_LINEAR;
    if (filter == GL_NEAREST || filter == GL_LINEAR)
        *mips = GOBO_SCENE_NO_MIPS;
    else if (filter == GL_NEAREST_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_NEAREST)
        *mips = GOBO_SCENE_NEAREST;
    else if (filter != GL_NEAREST_MIPMAP_LINEAR && filter != GL_LINEAR_MIPMAP_LINEAR)
        gltf_warn(at, key, "%u is not a filter; using a linear one", filter);
    bool nearest = filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST ||
                   filter == GL_NEAREST_MIPMAP_LINEAR;
    return nearest ? GOBO_SCENE_NEAREST : GOBO_SCENE_LINEAR;
}

static gobo_scene_id read_texture(const gltf_at *at)
{
    gobo_scene_texture texture = {.size = sizeof texture};
    uint32_t index = gltf_index(at, "sampler", "samplers"), unused;
    if (index != GOBO_NO_INDEX) {
        gltf_at sampler = gltf_item(&at->reader->root, "samplers", index);
        texture.wrap_u = read_wrap(&sampler, "wrapS");
        texture.wrap_v = read_wrap(&sampler, "wrapT");
        texture.mag_filter = read_filter(&sampler, "magFilter", &unused);
        texture.min_filter = read_filter(&sampler, "minFilter", &texture.mip_filter);
    }
    gltf_at holder, webp = gltf_extension(at, "EXT_texture_webp", &holder);
    if (!gltf_has(at, "source") && !gltf_has(&webp, "source"))
        gltf_warn(at, NULL, "no source that Gobo can read; using a neutral stand-in");
    texture.image = get_source(&webp);
    if (!texture.image)
        texture.image = get_source(at);
    if (!texture.image)
        return 0;
    gobo_error error;
    gobo_scene_id id = gobo_scene_add_texture(at->reader->scene, &texture, &error);
    if (!id)
        gltf_report_error(at, NULL, &error);
    return id;
}

gobo_scene_id gltf_get_texture(const gltf_at *at)
{
    uint32_t index = gltf_required_index(at, "index", "textures");
    if (index == GOBO_NO_INDEX)
        return 0;
    gltf_picture *texture = &at->reader->textures[index];
    gltf_at own = gltf_item(&at->reader->root, "textures", index);
    if (!texture->tried)
        *texture = (gltf_picture){true, read_texture(&own)};
    return texture->id;
}
