/* The passes of an effect from another host, and the pictures that go into and come out of it.
 *
 * Such shaders sample with UVs from 0 to 1 and know no spare texels, so every texture that they
 * see has a fixed size. Everything here is for `record`, and the passes need no `execute`. */
#ifndef FORMATS_COMMON_PASSES_H
#define FORMATS_COMMON_PASSES_H

#include "common/text.h"

typedef struct fx_size {
    uint32_t width, height;
} fx_size;

typedef struct fx_pass fx_pass;

/* A pass that fills one layer of one texture. It has a compute or a fragment shader. */
struct fx_pass {
    const char *name;
    const gobo_shader *compute, *fragment;
    const gobo_shader *vertex; /* NULL: a triangle that covers the target */
    const uint32_t *constants; /* of specialisation */
    uint32_t constant_count;
    gobo_resource target;
    uint32_t layer;
    uint32_t vertices;    /* of triangles; 0: 3 */
    bool clear;           /* the shaders may leave texels out, which are then zero */
    bool keep;            /* the texels that they leave out keep their contents instead */
    bool side_effect;     /* it runs even if nothing reads the target */
    uint32_t target_slot; /* where a compute shader has the target */
    fx_size block;        /* the texels that a work group fills; 0: one for each invocation */
    /* [execute] Binds and pushes the uniforms. May be NULL. */
    void (*bind)(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass);
    /* For `bind`. */
    const void *user;
    uint32_t index;
    gobo_resource source;
};

/* The caller declares what the pass reads, with gobo_read(). */
gobo_pass fx_add_pass(gobo_task *task, const fx_pass *desc);

/* Fills a texture's other mips from its first, in every layer. */
void fx_add_mips(gobo_task *task, gobo_resource texture);

/* The size of the picture that is being rendered, and of a texture. */
fx_size fx_output_size(gobo_task *task);
fx_size fx_size_of(gobo_task *task, gobo_resource texture);

/* How the other host holds a picture. By default its colour is sRGB-encoded, its alpha is straight
 * and its first row is the top one. */
enum {
    FX_BOTTOM_UP = 1 << 0,
    FX_PREMULTIPLIED = 1 << 1, /* the encoded colour is multiplied by alpha */
    /* The host has no alpha. A picture goes in laid over black. It comes out opaque, or with the
     * source's alpha if the frame's background is to stay transparent. */
    FX_OPAQUE = 1 << 2,
    FX_AS_IS = 1 << 3, /* colour is neither multiplied nor divided by alpha, and may be negative */
    FX_GENERATED = 1 << 4, /* out: the effect makes its picture alone, so the source is not read */
};

/* Fills `target` with `input` as the other host would hold it, and makes its mips. Depth and other
 * data are not encoded. The target's format must be one that shaders can store. Returns it. */
gobo_resource fx_import(gobo_task *task, gobo_resource input, gobo_resource target, uint32_t flags);

/* Resolves the output `port` to `result` in linear colour, at the result's size, with the meaning
 * of `source`. While the task is disabled, the output is a copy of `source`, which may be 0. */
void fx_export(gobo_task *task, uint32_t port, gobo_resource result, gobo_resource source,
               uint32_t flags);

#endif
