/* Fusion: several compute passes as one dispatch, whose shader is linked from theirs.
 *
 * The passes keep their places in the plan, so culling, switching and barriers work as they do
 * without it. The textures between them become variables of the shader. Each pass's `execute` runs
 * in its turn, but what it binds and pushes is only noted, and the last one dispatches for all. */
#ifndef GOBO_VULKAN_FUSION_FUSION_H
#define GOBO_VULKAN_FUSION_FUSION_H

#include "vulkan/frame/internal.h"
#include "vulkan/fusion/module.h"

enum {
    GOBO_MOST_STAGES = 32,
    GOBO_MOST_ROWS = 4,
    GOBO_RESULT_BINDING = 0, /* of the fused shader, as is the next */
    GOBO_BLOCK_BINDING = GOBO_BINDING_GLOBALS,
    GOBO_NO_BINDING = UINT8_MAX,
};

/* One pass's part in a fusion. */
typedef struct gobo_fused_pass {
    gobo_build_pass *pass;
    uint32_t place; /* in the build's order */
    struct gobo_fusion *fusion;
    gobo_module module;
    gobo_footprint footprint;
    gobo_reflection reflection;
    gobo_pass_use *slots[GOBO_SLOTS];
    uint32_t same_size; /* a bit for each slot whose texture has the result's size */
    uint8_t result_slot;

    /* For each slot, the stage whose variable stands for its texture, or NULL. */
    const struct gobo_stage *stages[GOBO_SLOTS];
    uint8_t bindings[GOBO_BINDINGS]; /* what each of its own becomes, or GOBO_NO_BINDING */
    uint32_t push_at, rects_at;      /* in the fusion's block, if the shader reads them */
    gobo_descriptor idle[GOBO_MOST_DESCRIPTORS]; /* stand-ins for while it does not run */

    bool noted;           /* frame: it has dispatched */
    uint32_t dispatch[3]; /* frame */
} gobo_fused_pass;

/* The passes that fill one texture. */
typedef struct gobo_stage {
    gobo_res *texture;
    gobo_fused_pass *main;
    gobo_fused_pass *copy; /* the one that runs while the task is disabled, or NULL */
    bool flipped;          /* its rows run the other way than the result's */
} gobo_stage;

/* The fused shader's push constants. */
typedef struct gobo_fusion_settings {
    uint32_t size[2], allocated_size[2];
    uint32_t running; /* a bit for each stage whose main pass runs */
} gobo_fusion_settings;

typedef struct gobo_fusion {
    /* Last to first: stages[0] fills the result, which alone has memory. */
    gobo_stage stages[GOBO_MOST_STAGES];
    uint32_t stage_count;
    uint32_t group[3];
    uint32_t rows; /* the pixels of one invocation, which lie below each other */
    uint64_t key;  /* a hash of the fused shader */
    gobo_program *program;

    unsigned char *block; /* frame: each pass's push constants and sizes, as uniforms */
    uint32_t block_bytes;
    gobo_descriptor descriptors[GOBO_BINDINGS]; /* frame: by the fused shader's bindings */
    struct gobo_fusion *next;
} gobo_fusion;

/* Its main pass, or with an odd index its copy, which may be NULL. */
static inline gobo_fused_pass *gobo_fusion_pass(const gobo_fusion *fusion, uint32_t index)
{
    return index % 2 ? fusion->stages[index / 2].copy : fusion->stages[index / 2].main;
}

/* Whether its invocations write other pixels than their own. The stages after it then run wherever
 * it writes. */
static inline bool gobo_fused_scatters(const gobo_fused_pass *pass)
{
    return pass->footprint.writes[pass->result_slot] != GOBO_AT_OWN ||
           (pass->pass->flags & GOBO_PASS_ONE_DISPATCH) != 0;
}

/* Whether it needs its own work groups. Only the first stage's main pass can. */
static inline bool gobo_fused_leads(const gobo_fused_pass *pass)
{
    return !pass->module.independent || gobo_fused_scatters(pass);
}

/* members.c */
/* What is known of a pass, or NULL if it cannot be fused. A copy is read as if it were a compute
 * pass, and gobo_fused_pass_adopt then makes it one. */
gobo_fused_pass *gobo_fused_pass_read(gobo_build *build, uint32_t place, gobo_arena *arena);
/* Puts the pass into its fusion. The module and the footprint's truths are not kept. */
void gobo_fused_pass_adopt(gobo_fused_pass *it);
/* Makes a compute pass of each copy that must multiply by alpha. Returns whether there were any. */
bool gobo_copies_multiply_alpha(gobo_build *build);
/* Gives every pass its bindings and its part of the block. False if the device has too few. */
bool gobo_fusion_lay_out(gobo_fusion *fusion, const gobo_device *device);

/* link.c: the fused shader, in `arena`. It is not validated. False if memory ran out. */
bool gobo_fusion_link(const gobo_fusion *fusion, gobo_arena *arena, gobo_shader *shader);

#endif
