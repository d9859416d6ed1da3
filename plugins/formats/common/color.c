/* Between Gobo's linear colour and the encoded colour that other hosts' effects work on. */
#include "common/passes.h"

#include <gobo/effect.h>

#include "export.comp.h"
#include "import.comp.h"

/* These follow the FX_* flags, as in shaders/formats/common/encoding.glsl. */
enum {
    IS_DATA = 1 << 5,
    IS_STRAIGHT = 1 << 6, /* of Gobo's texture */
    HAS_SOURCE = 1 << 7,
};

enum {
    ORIGINAL_SLOT = GOBO_EFFECT_NEXT
};

static void push_exposure(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass)
{
    float exposure = pass->source ? gobo_exposure_of(task, pass->source) : 1.0f;
    gobo_push(cmd, &exposure);
}

/* The host shows and saves a texture that has no meaning without dividing it by alpha. */
static uint32_t alpha_flag(gobo_task *task, gobo_resource texture)
{
    return !*gobo_info(task, texture).meaning || gobo_is_straight(task, texture) ? IS_STRAIGHT : 0;
}

gobo_resource fx_import(gobo_task *task, gobo_resource input, gobo_resource target, uint32_t flags)
{
    gobo_resource_info info = gobo_info(task, input);
    bool is_color = info.family != GOBO_FORMATS_DEPTH &&
                    (!*info.meaning || strstr(info.meaning, GOBO_MEANING_COLOR) == info.meaning);
    flags |= (is_color ? 0 : IS_DATA) | alpha_flag(task, input);
    gobo_pass pass = fx_add_pass(task, &(fx_pass){.name = "encode",
                                                  .compute = &import_comp,
                                                  .target = target,
                                                  .target_slot = GOBO_EFFECT_OUTPUT,
                                                  .bind = push_exposure,
                                                  .constants = &flags,
                                                  .constant_count = 1,
                                                  .source = input});
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, input);
    fx_add_mips(task, target);
    return target;
}

static bool same_size(fx_size a, fx_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* Where the sizes agree, the output follows the source or the picture, as later tasks expect. */
static gobo_resource add_output(gobo_task *task, fx_size size, gobo_resource source)
{
    gobo_texture_desc desc = {sizeof desc, GOBO_FORMAT_RGBA16F, "output",
                              GOBO_MEANING_DISPLAY_COLOR};
    if (source) {
        gobo_resource_info info = gobo_info(task, source);
        desc.meaning = info.meaning;
        desc.format = info.format == GOBO_FORMAT_RGBA32F ? info.format : desc.format;
    }
    if (source && same_size(size, fx_size_of(task, source))) {
        desc.like = source;
    } else if (same_size(size, fx_output_size(task))) {
        desc.sizing = GOBO_SIZE_OUTPUT;
    } else {
        desc.width = size.width;
        desc.height = size.height;
    }
    return task->graph->add_texture(task, &desc);
}

void fx_export(gobo_task *task, uint32_t port, gobo_resource result, gobo_resource source,
               uint32_t flags)
{
    gobo_resource output = add_output(task, fx_size_of(task, result), source);
    gobo_resolve(task, port, output);
    if (source) {
        gobo_pass_through(task, source, output);
        flags |= alpha_flag(task, source);
        flags |= flags & FX_OPAQUE && !(flags & FX_GENERATED) ? HAS_SOURCE : 0;
    }
    gobo_pass pass = fx_add_pass(task, &(fx_pass){.name = "decode",
                                                  .compute = &export_comp,
                                                  .target = output,
                                                  .target_slot = GOBO_EFFECT_OUTPUT,
                                                  .bind = push_exposure,
                                                  .constants = &flags,
                                                  .constant_count = 1,
                                                  .source = source});
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, result, .mips = 1);
    gobo_read(task, pass, ORIGINAL_SLOT, flags & HAS_SOURCE ? source : result, .mips = 1);
}
