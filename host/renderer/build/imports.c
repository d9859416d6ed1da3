#include "renderer/build/imports.h"

#include "renderer/build/convert.h"
#include "renderer/build/planes.h"

#include "decode.comp.h"
#include "encode.comp.h"

#include <gobo/sdk.h>

/* How encode.comp lays a texel out in four bytes. */
enum {
    NOT_PACKED,
    PACKED_RGBA8,
    PACKED_BGRA8,
    PACKED_RGB10A2,
    PACKED_BGR10A2,
};

typedef struct image_format {
    VkFormat vulkan;
    gobo_format stand_in; /* if gobo/format.h lacks it: one that is sampled in the same way */
    uint32_t packing;
    bool srgb;
} image_format;

static image_format format_of(const gobo_import *import)
{
    static const image_format formats[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, .packing = PACKED_RGBA8},
        {VK_FORMAT_R8G8B8A8_SRGB, .packing = PACKED_RGBA8, .srgb = true},
        {VK_FORMAT_B8G8R8A8_UNORM, .packing = PACKED_BGRA8},
        {VK_FORMAT_B8G8R8A8_SRGB, .packing = PACKED_BGRA8, .srgb = true},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, .packing = PACKED_RGB10A2},
        {VK_FORMAT_A2R10G10B10_UNORM_PACK32, GOBO_FORMAT_RGB10A2, PACKED_BGR10A2},
        {VK_FORMAT_A8B8G8R8_UNORM_PACK32, GOBO_FORMAT_RGBA8, PACKED_RGBA8},
        {VK_FORMAT_A8B8G8R8_SRGB_PACK32, GOBO_FORMAT_RGBA8_SRGB, PACKED_RGBA8, true},
        {VK_FORMAT_R5G6B5_UNORM_PACK16, GOBO_FORMAT_RGBA8},
        {VK_FORMAT_B5G6R5_UNORM_PACK16, GOBO_FORMAT_RGBA8},
        {VK_FORMAT_X8_D24_UNORM_PACK32, GOBO_FORMAT_D32F},
        {VK_FORMAT_D24_UNORM_S8_UINT, GOBO_FORMAT_D32F_S8},
        {VK_FORMAT_D16_UNORM_S8_UINT, GOBO_FORMAT_D32F_S8},
    };
    for (size_t i = 0; i < GOBO_COUNT(formats); i++)
        if ((uint32_t)formats[i].vulkan == import->first.format)
            return formats[i];
    return (image_format){(VkFormat)import->first.format};
}

static gobo_format texture_format(const gobo_import *import)
{
    image_format format = format_of(import);
    return format.stand_in ? format.stand_in : gobo_format_from_vk(format.vulkan);
}

static bool is_depth(const gobo_import *import)
{
    return gobo_formats[texture_format(import)].family == GOBO_FORMATS_DEPTH ||
           import->first.encoding == GOBO_ENCODING_FORWARD_DEPTH;
}

bool gobo_import_check(gobo_import *import, gobo_error *error)
{
    gobo_vulkan_target *image = &import->first;
    uint32_t family = gobo_formats[texture_format(import)].family;
    bool is_color = image->flags || (image->encoding && image->encoding <= GOBO_ENCODING_PQ);
    if (!texture_format(import))
        return gobo_error_as(error, UNSUPPORTED, "VkFormat %u cannot be imported", image->format);
    if (image->encoding > GOBO_ENCODING_FORWARD_DEPTH)
        return gobo_error_as(error, BAD_VALUE, "%u is no GOBO_ENCODING_*", image->encoding);
    if (is_color ? is_depth(import) || !(family & GOBO_FORMATS_COLOR)
                 : image->encoding && !(family & (GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH)))
        return gobo_error_as(error, WRONG_KIND, "its encoding and flags do not suit VkFormat %u",
                             image->format);
    const char *meaning = image->meaning     ? image->meaning
                          : is_depth(import) ? GOBO_MEANING_SCREEN_DEPTH
                          : is_color         ? GOBO_MEANING_COLOR
                                             : "";
    image->meaning = NULL;
    return snprintf(import->meaning, sizeof import->meaning, "%s", meaning) < GOBO_NAME_BYTES ||
           gobo_error_as(error, LIMIT, "its meaning is longer than %d bytes", GOBO_LONGEST_NAME);
}

static gobo_res *resource_of(const gobo_build *build, gobo_resource handle)
{
    return handle ? build->resources.items[(uint32_t)handle] : NULL;
}

static const char *name_for(gobo_build *build, const char *step, const gobo_import *import)
{
    const char *name = gobo_arena_print(&build->arena, "%s %s", step, import->name);
    if (!name)
        gobo_node_fail_memory(build->host);
    return name;
}

/* ---- Decoding and encoding ---- */

/* The specialisation constants of shaders/encodings.glsl. */
typedef struct coding {
    uint32_t encoding, opaque, packing;
} coding;

typedef struct coder {
    const gobo_pass_use *result;
    gobo_engine *exposed_by; /* if the source is scene colour that the result is not */
} coder;

static void run_coder(gobo_cmd *cmd, void *user)
{
    const coder *it = user;
    float scale = it->exposed_by ? 1 / it->exposed_by->runtime.frame_block.pre_exposure : 1;
    gobo_push(cmd, &scale);
    gobo_dispatch_over(cmd, gobo_res_handle(it->result->resource));
}

static gobo_build_pass *add_coder(gobo_build *build, const char *name, const gobo_shader *shader,
                                  coding how, gobo_res *source, gobo_resource result)
{
    gobo_task *host = &build->host->task;
    coder *it = gobo_node_alloc(build->host, 1, sizeof *it);
    gobo_build_pass *added =
        it ? gobo_host_pass(build, GOBO_PASS_COMPUTE, name, run_coder, it) : NULL;
    if (!added)
        return NULL;
    added->flags = GOBO_PASS_PER_PIXEL;
    gobo_pass pass = gobo_handle(GOBO_TAG_PASS, build->serial, added->index);
    gobo_read(host, pass, 0, gobo_res_handle(source), .mips = 1,
              .sampler = GOBO_SAMPLER_NEAREST | GOBO_SAMPLER_NEAREST_MIP);
    gobo_overwrite(host, pass, 1, result);
    gobo_add_pipeline(host, pass, .compute = shader, .constant_count = 3,
                      .constants = (const uint32_t[]){how.encoding, how.opaque, how.packing});
    it->result = added->last_use;
    return added;
}

/* ---- Reading ---- */

static gobo_res *add_image(gobo_build *build, const gobo_import *import, const char *name)
{
    gobo_task *host = &build->host->task;
    gobo_supplier *supplier = gobo_node_alloc(build->host, 1, sizeof *supplier);
    gobo_res *image = resource_of(
        build, host->graph->import_texture(
                   host,
                   GOBO_DESC(gobo_texture_desc, .name = name, .format = texture_format(import),
                             .width = import->first.width, .height = import->first.height),
                   0));
    if (!image || !supplier)
        return NULL;
    *supplier = (gobo_supplier){import->get, import->user, import->first, import->first.format};
    supplier->opaque = import->first.flags & GOBO_IMPORT_OPAQUE && format_of(import).srgb;
    image->supplier = supplier;
    return image;
}

/* An image that tasks cannot use as it is gets a decoded copy, which is culled if none does. */
static gobo_res *add_readable_image(gobo_build *build, const gobo_import *import)
{
    image_format format = format_of(import);
    coding how = {import->first.encoding, (import->first.flags & GOBO_IMPORT_OPAQUE) != 0};
    if (format.srgb && how.encoding == GOBO_ENCODING_SRGB)
        how.encoding = GOBO_ENCODING_PLAIN; /* the sampler decodes it */
    if (!how.encoding && !import->first.flags && !format.stand_in)
        return add_image(build, import, import->name);

    gobo_res *image = add_image(build, import, name_for(build, "image", import));
    if (!image)
        return NULL;
    gobo_format decoded = is_depth(import)                       ? GOBO_FORMAT_R32F
                          : image->format == GOBO_FORMAT_RGBA32F ? GOBO_FORMAT_RGBA32F
                                                                 : GOBO_FORMAT_RGBA16F;
    gobo_resource copy = gobo_add_texture(&build->host->task, .name = import->name,
                                          .like = gobo_res_handle(image), .format = decoded);
    add_coder(build, name_for(build, "decode", import), &decode_comp, how, image, copy);
    return resource_of(build, copy);
}

void gobo_imports_add(gobo_build *build)
{
    const gobo_setup *setup = build->setup;
    for (uint32_t i = 0; i < setup->import_count; i++) {
        const gobo_import *import = &setup->imports[i];
        gobo_res *texture = import->video.size ? gobo_planes_add_input(build, import)
                            : import->picture
                                ? gobo_node_add_object(build->host, import->picture, import->name)
                                : add_readable_image(build, import);
        if (texture)
            texture->meaning = import->picture ? GOBO_MEANING_COLOR : import->meaning;
        gobo_build_name_source(build, import->name, texture);
    }
}

/* ---- Writing ---- */

/* The bytes of a packed texture are the image's texels, so they are copied as they are. */
static void copy_bytes(gobo_cmd *cmd, void *user)
{
    (void)user;
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_res *from = exec->pass->uses->resource, *to = exec->pass->uses->next->resource;
    const VkImageSubresourceLayers whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageCopy all = {whole, {0}, whole, {0}, {to->width, to->height, 1}};
    exec->vk->vkCmdCopyImage(exec->commands, from->object->image,
                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to->object->image,
                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all);
}

static void add_copy(gobo_build *build, const gobo_import *import, gobo_resource from,
                     gobo_resource to, bool packed)
{
    gobo_build_pass *pass =
        gobo_host_pass(build, GOBO_PASS_TRANSFER, name_for(build, "copy to", import),
                       packed ? copy_bytes : NULL, NULL);
    if (!pass)
        return;
    pass->flags = GOBO_PASS_SIDE_EFFECT;
    pass->is_copy = !packed;
    gobo_pass_add_use(pass->node, pass,
                      &(gobo_use_desc){.access = GOBO_COPY_SOURCE, .resource = from});
    gobo_pass_add_use(pass->node, pass,
                      &(gobo_use_desc){.access = GOBO_COPY_TARGET, .resource = to});
}

/* Anything but plain colour at the image's size is first made that. */
static gobo_res *fit(gobo_build *build, const gobo_import *import, gobo_res *picture,
                     const gobo_res *image)
{
    const gobo_format_facts *format = &gobo_formats[picture->format];
    if (picture->width == image->width && picture->height == image->height &&
        picture->sizing != GOBO_SIZE_SCENE && picture->shape == image->shape && picture != image &&
        format->family & GOBO_FORMATS_COLOR && format->channels > 1)
        return picture;
    gobo_conversion *conversion =
        gobo_convert(picture, 0, 0,
                     GOBO_DESC(gobo_texture_desc, .name = name_for(build, "fit", import),
                               .like = gobo_res_handle(image), .format = GOBO_FORMAT_RGBA16F));
    if (!conversion)
        return NULL;
    conversion->flags &= ~(uint32_t)GOBO_CONVERT_STRAIGHTEN;
    return resource_of(build, conversion->picture);
}

static gobo_res *image_of(gobo_build *build, const gobo_import *import)
{
    gobo_res *texture = gobo_names_find(&build->sources, import->name);
    const char *name = texture->supplier ? NULL : name_for(build, "image", import);
    return name ? gobo_names_find(&build->resource_names, name) : texture;
}

static void write_image(gobo_build *build, const gobo_import *import, gobo_res *picture)
{
    gobo_res *image = image_of(build, import);
    if (!(picture = fit(build, import, picture, image)))
        return;
    image_format format = format_of(import);
    bool stores = import->first.flags & GOBO_IMPORT_STORAGE &&
                  build->runtime->format_can[image->format] & GOBO_CAN_STORE;
    coding how = {format.srgb ? GOBO_ENCODING_SRGB : import->first.encoding,
                  (import->first.flags & GOBO_IMPORT_OPAQUE) != 0,
                  stores ? NOT_PACKED : format.packing};
    const char *name = name_for(build, "encode", import);
    gobo_resource whole = gobo_res_handle(image), encoded = whole;
    if (!stores)
        encoded = gobo_add_texture(&build->host->task, .name = name, .like = whole,
                                   .format = how.packing ? GOBO_FORMAT_RGBA8
                                             : picture->format == GOBO_FORMAT_RGBA32F
                                                 ? GOBO_FORMAT_RGBA32F
                                                 : GOBO_FORMAT_RGBA16F);
    gobo_build_pass *pass = add_coder(build, name, &encode_comp, how, picture, encoded);
    if (!pass)
        return;
    if (strcmp(picture->meaning, GOBO_MEANING_SCENE_COLOR) == 0)
        ((coder *)pass->user)->exposed_by = gobo_engine_of(build->host);
    if (stores)
        pass->flags |= GOBO_PASS_SIDE_EFFECT;
    else
        add_copy(build, import, encoded, whole, how.packing != NOT_PACKED);
}

void gobo_imports_write(gobo_build *build, gobo_res *picture)
{
    const gobo_setup *setup = build->setup;
    for (uint32_t i = 0; i < setup->import_count && !build->failed; i++)
        if (setup->imports[i].first.flags & GOBO_IMPORT_OUTPUT)
            write_image(build, &setup->imports[i], picture);
}

bool gobo_imports_have_output(const gobo_setup *setup)
{
    for (uint32_t i = 0; i < setup->import_count; i++)
        if (setup->imports[i].first.flags & GOBO_IMPORT_OUTPUT)
            return true;
    return false;
}

/* ---- Sampling an image in place of its decoded copy ---- */

/* The host's own copies and its decoding name their textures only through their uses. */
static bool needs_copy(const gobo_build_pass *pass, const gobo_pass_use *use)
{
    return pass->is_copy ? use->access == GOBO_COPY_SOURCE
                         : pass->execute == run_coder && use->access == GOBO_WRITE;
}

static bool is_only_sampled(const gobo_build *build, const gobo_res *copy)
{
    for (uint32_t i = 0; i < build->passes.count; i++)
        for (const gobo_pass_use *use = build->passes.items[i]->uses; use; use = use->next)
            if (use->resource == copy && use->access != GOBO_READ &&
                !needs_copy(build->passes.items[i], use))
                return false;
    return true;
}

/* Tasks hold the copy's handle, so the two resources trade their natures, and the host's passes
 * follow. The copy is then made only while a disabled task passes it through. */
static void trade_places(gobo_build *build, gobo_res *image, gobo_res *copy)
{
    for (uint32_t i = 0; i < build->passes.count; i++)
        for (gobo_pass_use *use = build->passes.items[i]->uses; use; use = use->next)
            if (use->resource == image ||
                (use->resource == copy && needs_copy(build->passes.items[i], use)))
                use->resource = use->attached = use->resource == image ? copy : image;
    const gobo_res was = *image;
    image->origin = copy->origin;
    image->format = copy->format;
    image->meaning = copy->meaning;
    image->supplier = NULL;
    copy->origin = was.origin;
    copy->format = was.format;
    copy->supplier = was.supplier;
}

void gobo_imports_skip_decoding(gobo_build *build)
{
    const gobo_setup *setup = build->setup;
    for (uint32_t i = 0; i < setup->import_count && !build->failed; i++) {
        const gobo_import *import = &setup->imports[i];
        if (!format_of(import).srgb || import->first.encoding > GOBO_ENCODING_SRGB)
            continue;
        gobo_res *image = image_of(build, import),
                 *copy = gobo_names_find(&build->sources, import->name);
        if (image != copy && is_only_sampled(build, copy))
            trade_places(build, image, copy);
    }
}
