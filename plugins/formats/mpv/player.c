/* The stages, and the player's own passes between them. */
#include "player.h"

#include <gobo/effect.h>

#include <math.h>

#include "convert.comp.h"
#include "scale.comp.h"

/* Conversions, in the order in which shaders/formats/mpv/convert.comp applies them. */
enum {
    TAKE_LUMA = 1 << 0,
    TAKE_CHROMA = 1 << 1,
    TAKE_ALPHA = 1 << 2,
    ADD_LUMA = 1 << 3,
    TO_RGB = 1 << 4,
    TO_LINEAR = 1 << 5,
    TO_SIGMOID = 1 << 6,
    FROM_SIGMOID = 1 << 7,
    FROM_LINEAR = 1 << 8,
    ADD_ALPHA = 1 << 9,
    FRAME_ALPHA = 1 << 10, /* with ADD_ALPHA: from the frame, since no hook needed the plane */
};

/* As in shaders/formats/mpv/scale.comp. */
enum {
    TRIANGLE,
    SPLINE36,
    MITCHELL
};

enum {
    LUMA_SLOT = GOBO_EFFECT_NEXT,
    ALPHA_SLOT
};

/* Conversions wait until something needs the picture, so that several take one pass. */
typedef struct picture {
    image image;
    uint32_t waiting;
    gobo_resource luma, alpha;
} picture;

typedef struct scale_settings {
    float origin, step;
} scale_settings;

static void push_scale(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass)
{
    (void)task;
    gobo_push(cmd, (const scale_settings *)pass->user);
}

static image convert(player *self, const picture *from, const uint32_t size[2], gobo_format format)
{
    image result = add_image(self, "converted", size, format);
    gobo_resource source = from->image.texture;
    gobo_pass pass = fx_add_pass(self->task, &(fx_pass){.name = "convert",
                                                        .compute = &convert_comp,
                                                        .target = result.texture,
                                                        .target_slot = GOBO_EFFECT_OUTPUT,
                                                        .constants = &from->waiting,
                                                        .constant_count = 1});
    gobo_read(self->task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_read(self->task, pass, LUMA_SLOT, from->waiting & ADD_LUMA ? from->luma : source);
    gobo_read(self->task, pass, ALPHA_SLOT, from->waiting & ADD_ALPHA ? from->alpha : source);
    return result;
}

static image *settle(player *self, picture *now)
{
    if (now->waiting)
        now->image.texture = convert(self, now, now->image.size, GOBO_FORMAT_RGBA16F).texture;
    now->waiting = 0;
    return &now->image;
}

static void run_stage(player *self, const char *stage, picture *now)
{
    if (uses_stage(self->script, stage))
        run_hooks(self, stage, settle(self, now));
}

/* Above 0 if the picture must grow along that axis to have that size, and below if it must shrink.
 */
static int growth(const image *from, const uint32_t size[2], int axis)
{
    float ratio = (float)size[axis] / from->extent[axis];
    return (ratio > 1 + 1e-6F) - (ratio < 1 - 1e-6F);
}

/* If either axis shrinks, the picture counts as shrinking. */
static int overall_growth(const image *from, const uint32_t size[2])
{
    int x = growth(from, size, 0), y = growth(from, size, 1);
    return x < 0 || y < 0 ? -1 : x + y;
}

/* Gives the picture a texture of that size, which it fills. */
static void scale(player *self, image *from, const uint32_t size[2])
{
    uint32_t kernel = overall_growth(from, size) < 0 ? MITCHELL : SPLINE36;
    for (int axis = 1; axis >= 0; axis--) {
        bool resizes = growth(from, size, axis) != 0;
        if (!resizes && from->origin[axis] == 0 && from->size[axis] == size[axis])
            continue;
        scale_settings *settings = self->task->host->alloc(self->task, sizeof *settings);
        if (!settings)
            return;
        *settings = (scale_settings){from->origin[axis], from->extent[axis] / (float)size[axis]};
        from->size[axis] = size[axis];
        from->origin[axis] = 0;
        from->extent[axis] = (float)size[axis];
        gobo_format format = gobo_info(self->task, from->texture).format;
        gobo_resource target = add_image(self, "scaled", from->size, format).texture;
        const uint32_t constants[] = {(uint32_t)axis, resizes ? kernel : TRIANGLE};
        gobo_pass pass = fx_add_pass(self->task, &(fx_pass){.name = axis ? "scale y" : "scale x",
                                                            .compute = &scale_comp,
                                                            .constants = constants,
                                                            .constant_count = GOBO_COUNT(constants),
                                                            .target = target,
                                                            .target_slot = GOBO_EFFECT_OUTPUT,
                                                            .bind = push_scale,
                                                            .user = settings});
        gobo_read(self->task, pass, GOBO_EFFECT_SOURCE, from->texture);
        from->texture = target;
    }
}

/* Brings a plane to the size and place of the reference plane. The reference keeps the fraction of
 * its offset, so that it is not filtered twice. */
static void align_plane(player *self, image *plane, const image *reference)
{
    uint32_t size[2];
    float fractions[2];
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = (uint32_t)fmaxf(roundf(reference->extent[axis]), 1);
        fractions[axis] = reference->origin[axis] - truncf(reference->origin[axis]);
        plane->origin[axis] -= fractions[axis] * plane->extent[axis] / reference->extent[axis];
    }
    scale(self, plane, size);
    memcpy(plane->origin, fractions, sizeof fractions);
}

static image take_plane(player *self, const image *frame, uint32_t conversion, uint32_t divisor)
{
    const uint32_t size[2] = {(frame->size[0] + divisor - 1) / divisor,
                              (frame->size[1] + divisor - 1) / divisor};
    return convert(self, &(picture){*frame, conversion}, size,
                   conversion == TAKE_CHROMA ? GOBO_FORMAT_RG16F : GOBO_FORMAT_R16F);
}

static gobo_resource read_alpha(player *self, const image *frame, const image *reference)
{
    bool is_scaled = uses_stage(self->script, "ALPHA_SCALED");
    if (!is_scaled && !uses_stage(self->script, "ALPHA"))
        return frame->texture;
    image alpha = take_plane(self, frame, TAKE_ALPHA, 1);
    run_hooks(self, "ALPHA", &alpha);
    if (is_scaled) {
        align_plane(self, &alpha, reference);
        run_hooks(self, "ALPHA_SCALED", &alpha);
    }
    return alpha.texture;
}

/* The stages up to NATIVE. */
static picture read_planes(player *self, const image *frame, int32_t video)
{
    bool is_rgb = video == VIDEO_RGB;
    picture now = {is_rgb ? *frame : take_plane(self, frame, TAKE_LUMA, 1)};
    run_hooks(self, is_rgb ? "RGB" : "LUMA", &now.image);
    image reference = now.image, chroma = {0};
    align_plane(self, &now.image, &reference);
    if (!is_rgb) {
        chroma = take_plane(self, frame, TAKE_CHROMA, video == VIDEO_YUV420 ? 2 : 1);
        run_hooks(self, "CHROMA", &chroma);
        align_plane(self, &chroma, &reference);
        run_hooks(self, "CHROMA_SCALED", &chroma);
    }
    now.alpha = read_alpha(self, frame, &reference);
    self->reference = now.image;
    if (!is_rgb) { /* chroma's scaler ran last, so the conversion can be fused with that */
        now.luma = now.image.texture;
        now.image.texture = chroma.texture;
        now.waiting = ADD_LUMA;
    }
    run_stage(self, "NATIVE", &now);
    now.waiting |= is_rgb ? 0 : TO_RGB;
    return now;
}

/* A picture shrinks in linear light, and grows on a sigmoid curve, which tempers ringing. One that
 * has the screen's size is left alone, offset and all, unless hooks need the scaler's stages. */
static void scale_to_screen(player *self, picture *now)
{
    const script *file = self->script;
    int direction = overall_growth(&now->image, self->screen);
    bool is_sigmoid = direction > 0 || uses_stage(file, "SIGMOID");
    bool is_linear = direction != 0 || is_sigmoid || uses_stage(file, "LINEAR");
    if (is_linear || uses_stage(file, "PREKERNEL") || uses_stage(file, "POSTKERNEL")) {
        now->waiting |= is_linear ? TO_LINEAR : 0;
        run_stage(self, "LINEAR", now);
        now->waiting |= is_sigmoid ? TO_SIGMOID : 0;
        run_stage(self, "SIGMOID", now);
        run_stage(self, "PREKERNEL", now);
        scale(self, settle(self, now), self->screen);
        run_stage(self, "POSTKERNEL", now);
        now->waiting |= is_sigmoid ? FROM_SIGMOID : 0;
    }
    run_stage(self, "SCALED", now);
    now->waiting |= is_linear ? FROM_LINEAR : 0;
}

/* The hooks are written for video, and many leave waste in alpha. So the result's alpha is that of
 * the alpha plane. */
gobo_resource play(player *self, gobo_resource source)
{
    const script *file = self->script;
    int32_t video = gobo_int(self->task, VIDEO);
    if (video == VIDEO_AUTO)
        video = uses_stage(file, "LUMA") || uses_stage(file, "CHROMA") ||
                        uses_stage(file, "CHROMA_SCALED")
                    ? VIDEO_YUV444
                    : VIDEO_RGB;
    fx_size size = fx_size_of(self->task, source);
    self->reference =
        add_image(self, "frame", (uint32_t[]){size.width, size.height}, GOBO_FORMAT_RGBA16F);
    image frame = self->reference;
    fx_import(self->task, source, frame.texture, FX_PREMULTIPLIED);

    picture now = read_planes(self, &frame, video);
    run_stage(self, "MAIN", &now);
    scale_to_screen(self, &now);
    run_stage(self, "PREOUTPUT", &now);
    run_stage(self, "OUTPUT", &now);
    now.waiting |= ADD_ALPHA | (now.alpha == frame.texture ? FRAME_ALPHA : 0);
    return settle(self, &now)->texture;
}
