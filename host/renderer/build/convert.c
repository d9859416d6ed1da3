#include "renderer/build/convert.h"

#include "convert.comp.h"
#include "convert_integer_slice.comp.h"
#include "convert_integers.comp.h"
#include "convert_signed.comp.h"
#include "convert_signed_slice.comp.h"
#include "convert_slice.comp.h"

#include <gobo/sdk.h>

gobo_build_pass *gobo_host_pass(gobo_build *build, uint32_t kind, const char *name,
                                void (*execute)(gobo_cmd *cmd, void *user), void *user)
{
    gobo_pass handle = gobo_add_pass(&build->host->task, .kind = kind, .name = name);
    if (!handle)
        return NULL;
    gobo_build_pass *pass = build->passes.items[(uint32_t)handle];
    pass->execute = execute;
    pass->user = user;
    return pass;
}

static void execute(gobo_cmd *cmd, void *user)
{
    const gobo_conversion *it = user;
    if (it->idle && !it->pass->fused) /* a fused one dispatches for the others too */
        return;
    struct {
        float scale;
        uint32_t flags;
        int32_t slice;
    } settings = {it->exposed ? 1 / it->engine->runtime.frame_block.pre_exposure : 1, it->flags,
                  it->slice};
    gobo_push(cmd, &settings);
    gobo_dispatch_over(cmd, it->picture);
}

gobo_conversion *gobo_convert(gobo_res *source, uint32_t mip, uint32_t layer,
                              const gobo_texture_desc *picture)
{
    static const gobo_shader *const shaders[2][3] = {
        {&convert_comp, &convert_integers_comp, &convert_signed_comp},
        {&convert_slice_comp, &convert_integer_slice_comp, &convert_signed_slice_comp}};
    gobo_build *build = source->node->build;
    gobo_task *host = &build->host->task;
    gobo_conversion *it = gobo_node_alloc(build->host, 1, sizeof *it);
    if (!it || !(it->pass = gobo_host_pass(build, GOBO_PASS_COMPUTE, picture->name, execute, it)))
        return NULL;
    const gobo_format_facts *format = &gobo_formats[source->format];
    bool volume = source->shape == GOBO_SHAPE_3D, bytes = picture->format == GOBO_FORMAT_RGBA8;
    int integers = format->family == GOBO_FORMATS_SINT ? 2 : format->family == GOBO_FORMATS_UINT;
    it->pass->flags = GOBO_PASS_PER_PIXEL;
    it->engine = gobo_engine_of(build->host);
    it->picture = host->graph->add_texture(host, picture);
    it->slice = (int32_t)layer;
    it->exposed = strcmp(source->meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    bool display = strcmp(source->meaning, GOBO_MEANING_DISPLAY_COLOR) == 0;
    it->flags =
        (format->channels == 1 || format->family == GOBO_FORMATS_DEPTH ? GOBO_CONVERT_GREY : 0u) |
        (integers ? GOBO_CONVERT_NEAREST : 0u) | (bytes ? GOBO_CONVERT_ENCODE : 0u) |
        (it->exposed || display ? GOBO_CONVERT_STRAIGHTEN : 0u) |
        (display ? GOBO_CONVERT_DISPLAY : 0u) |
        (strcmp(source->meaning, GOBO_MEANING_COLOR) == 0 ? GOBO_CONVERT_IS_STRAIGHT : 0u);

    gobo_pass pass = gobo_handle(GOBO_TAG_PASS, build->serial, it->pass->index);
    gobo_read(host, pass, 0, gobo_res_handle(source),
              .sampler = GOBO_SAMPLER_NEAREST | GOBO_SAMPLER_NEAREST_MIP, .mip = mip, .mips = 1,
              .layer = volume ? 0 : layer, .layers = 1);
    gobo_overwrite(host, pass, 1, it->picture);
    uint32_t plain_bytes = bytes && !it->exposed && !(it->flags & GOBO_CONVERT_GREY);
    gobo_add_pipeline(host, pass, .compute = shaders[volume][integers], .constants = &plain_bytes,
                      .constant_count = 1);
    return build->failed ? NULL : it;
}
