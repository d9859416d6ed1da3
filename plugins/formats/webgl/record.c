/* Turns an effect's images and passes into the graph's. */
#include "webgl/effect.h"

#include "keyboard.frag.h"

typedef struct recorder {
    gobo_task *task;
    const web_effect *effect;
    web_build *build;
    gobo_resource source;
    bool reads_source;
    /* For each image: what a pass that read it now would see, and a persistent buffer's history. */
    gobo_resource latest[WEB_MOST_IMAGES], kept[WEB_MOST_IMAGES];
    uint32_t last_pass[WEB_MOST_IMAGES];
} recorder;

static gobo_format float_format_for(gobo_task *task, gobo_resource like)
{
    gobo_format format = like ? gobo_info(task, like).format : GOBO_FORMAT_DEFAULT;
    bool is_precise = format == GOBO_FORMAT_RGBA32F || format == GOBO_FORMAT_RG32F ||
                      format == GOBO_FORMAT_R32F || format == GOBO_FORMAT_D32F;
    return is_precise ? GOBO_FORMAT_RGBA32F : GOBO_FORMAT_RGBA16F;
}

/* The other hosts' screens clamp what is drawn. Light before the tone curve must not be. */
static gobo_format result_format(const recorder *r)
{
    gobo_task *task = r->task;
    bool is_light =
        r->source && strcmp(gobo_info(task, r->source).meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    if (r->effect->is_unclamped || is_light)
        return float_format_for(task, r->source);
    bool has_16_bits = task->gpu->format_can(task, GOBO_FORMAT_RGBA16) & GOBO_CAN_TARGET;
    return has_16_bits ? GOBO_FORMAT_RGBA16 : GOBO_FORMAT_RGBA8;
}

static void note_persistent(recorder *r, const char *name, const gobo_texture_desc *desc)
{
    const uint64_t fnv_prime = 0x100000001b3;
    const uint32_t facts[] = {desc->format, desc->width, desc->height, desc->mips};
    for (const char *c = name; *c; c++)
        r->build->buffers = (r->build->buffers ^ (uint8_t)*c) * fnv_prime;
    for (uint32_t i = 0; i < (desc->rescales ? 1 : GOBO_COUNT(facts)); i++)
        r->build->buffers = (r->build->buffers ^ facts[i]) * fnv_prime;
}

static gobo_resource add_buffer(recorder *r, uint32_t index, uint32_t keep)
{
    const web_image *image = &r->effect->images.items[index];
    fx_size size =
        image->cube_size ? (fx_size){image->cube_size, image->cube_size} : r->build->size;
    if (r->effect->measure && !r->effect->measure(r->task, image, &size))
        return 0;
    gobo_texture_desc desc = {.size = sizeof desc,
                              .name = image->name,
                              .format = index == WEB_RESULT ? result_format(r) : image->format,
                              .width = size.width,
                              .height = size.height,
                              .shape = image->cube_size ? GOBO_SHAPE_CUBE : GOBO_SHAPE_2D,
                              .mips = image->has_mips ? GOBO_ALL_MIPS : 1,
                              .keep = keep,
                              .rescales = r->effect->rescales_buffers};
    if (keep)
        note_persistent(r, image->name, &desc);
    return r->task->graph->add_texture(r->task, &desc);
}

static gobo_resource add_input(recorder *r, const web_image *image)
{
    gobo_resource input = gobo_input(r->task, image->port);
    r->reads_source |= image->port == GOBO_EFFECT_SOURCE;
    if (!input && image->if_unwired)
        gobo_fail_with(r->task, GOBO_ERROR_MISSING, "%s", image->if_unwired);
    if (!input || image->kind == WEB_RAW_PORT)
        return input ? input : r->effect->images.items[WEB_BLACK].picture;
    fx_size size = fx_size_of(r->task, input);
    gobo_resource copy = gobo_add_texture(
        r->task, .name = image->name, .format = float_format_for(r->task, input),
        .width = size.width, .height = size.height, .mips = image->has_mips ? GOBO_ALL_MIPS : 1);
    return fx_import(r->task, input, copy, FX_BOTTOM_UP | r->effect->import_flags);
}

static void push_keys(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass)
{
    (void)pass;
    gobo_push(cmd, &((const web_effect *)task->state)->live.keys);
}

static gobo_resource add_keyboard(recorder *r)
{
    gobo_resource keys = gobo_add_texture(r->task, .name = "keyboard", .format = GOBO_FORMAT_R8,
                                          .width = WEB_KEYS, .height = 3);
    fx_add_pass(r->task, &(fx_pass){.name = "keyboard",
                                    .fragment = &keyboard_frag,
                                    .target = keys,
                                    .bind = push_keys});
    return keys;
}

/* Inputs are prepared when a pass first needs them. */
static gobo_resource texture_of(recorder *r, uint32_t index)
{
    const web_image *image = &r->effect->images.items[index];
    if (r->latest[index])
        return r->latest[index];
    switch (image->kind) {
    case WEB_PORT:
    case WEB_RAW_PORT: return r->latest[index] = add_input(r, image);
    case WEB_KEYBOARD: return r->latest[index] = add_keyboard(r);
    case WEB_PICTURE: return image->picture;
    default: return r->effect->images.items[WEB_BLACK].picture;
    }
}

/* Each pass draws into a texture of its own, so it can read what its target held before. */
static void add_pass(recorder *r, uint32_t index)
{
    const web_pass *pass = &r->effect->passes.items[index];
    gobo_resource reads[GOBO_SLOTS];
    for (uint32_t i = 0; i < pass->reads.count; i++)
        reads[i] = texture_of(r, pass->reads.items[i].image);

    bool is_kept = r->kept[pass->target] && r->last_pass[pass->target] == index;
    gobo_resource target = is_kept ? r->kept[pass->target] : add_buffer(r, pass->target, 0);
    uint32_t faces = r->effect->images.items[pass->target].cube_size ? WEB_CUBE_FACES : 1;
    for (uint32_t face = 0; face < faces; face++) {
        /* A vertex shader can move the rectangle, and leave texels out. */
        bool has_vertices = pass->vertex.code != NULL;
        gobo_pass added =
            fx_add_pass(r->task, &(fx_pass){.name = pass->name,
                                            .vertex = has_vertices ? &pass->vertex : NULL,
                                            .compute = pass->compute.code ? &pass->compute : NULL,
                                            .fragment = pass->compute.code ? NULL : &pass->fragment,
                                            .target_slot = GOBO_EFFECT_OUTPUT,
                                            .vertices = has_vertices ? 6 : 3,
                                            .target = target,
                                            .layer = face,
                                            .clear = has_vertices || (pass->discards && !is_kept),
                                            .keep = !has_vertices && pass->discards && is_kept,
                                            .bind = web_bind_uniforms,
                                            .index = pass->number + face});
        for (uint32_t i = 0; i < pass->reads.count; i++)
            gobo_read(r->task, added, pass->reads.items[i].slot, reads[i],
                      .sampler = pass->reads.items[i].sampler,
                      .mips = pass->reads.items[i].uses_mips ? 0 : 1);
    }
    fx_add_mips(r->task, target);
    r->latest[pass->target] = target;
}

/* With no file, the task changes nothing. */
static void add_identity(gobo_task *task, gobo_resource source)
{
    if (source)
        task->graph->add_copy(task, GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER), source,
                              gobo_effect_output(task));
    else
        gobo_resolve(task, GOBO_EFFECT_OUTPUT,
                     gobo_add_texture(task, .name = "output", .sizing = GOBO_SIZE_OUTPUT));
}

gobo_status web_record(gobo_task *task)
{
    const web_effect *effect = task->state;
    recorder r = {task, effect, task->build, gobo_input(task, GOBO_EFFECT_SOURCE)};
    if (!effect->passes.count) {
        add_identity(task, r.source);
        return GOBO_OK;
    }
    bool follows_source = r.source && (effect->has_source_size ||
                                       gobo_info(task, r.source).sizing != GOBO_SIZE_FIXED);
    r.build->size = follows_source ? fx_size_of(task, r.source) : fx_output_size(task);
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);

    for (uint32_t i = 0; i < effect->passes.count; i++) {
        uint32_t target = effect->passes.items[i].target;
        r.last_pass[target] = i;
        if (effect->images.items[target].is_persistent && !r.kept[target]) {
            r.kept[target] = add_buffer(&r, target, GOBO_KEEP_HISTORY);
            r.latest[target] = gobo_previous(task, r.kept[target]);
        }
    }
    for (uint32_t i = 0; i < effect->passes.count; i++)
        add_pass(&r, i);
    /* A lone mainImage keeps the alpha of a source that it does not sample, if there is one. */
    bool keeps_alpha =
        effect->export_flags & FX_AS_IS && r.source && !gobo_info(task, r.source).is_blank;
    uint32_t generated = r.reads_source || keeps_alpha ? 0 : FX_GENERATED;
    fx_export(task, GOBO_EFFECT_OUTPUT,
              r.latest[effect->passes.items[effect->passes.count - 1].target], r.source,
              FX_BOTTOM_UP | generated | effect->export_flags);
    return GOBO_OK;
}
