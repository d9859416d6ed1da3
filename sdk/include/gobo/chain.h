/* Helpers for effects of several compute passes, each of which fills one texture.
 * C or C++20. Keep a gobo_chain in the task's `build` block. Its passes take the ids 0, 1, 2 and so
 * on. */
#ifndef GOBO_CHAIN_H
#define GOBO_CHAIN_H

#include <gobo/effect.h>

enum {
    GOBO_CHAIN_PASSES = 32
};

typedef struct gobo_chain {
    uint32_t count, reserved;
    gobo_resource results[GOBO_CHAIN_PASSES];
} gobo_chain;

/* [record] A pass whose shader reads `source` and fills `result`, as <gobo/effect.glsl> names
 * them. Returns the pass, for more uses from slot GOBO_EFFECT_NEXT on. */
static inline gobo_pass gobo_chain_add(gobo_task *task, gobo_chain *chain, const char *name,
                                       const gobo_shader *shader, gobo_resource source,
                                       gobo_resource result)
{
    if (chain->count == GOBO_CHAIN_PASSES) {
        gobo_fail(task, "a chain holds at most %d passes", GOBO_CHAIN_PASSES);
        return 0;
    }
    gobo_pass pass =
        gobo_add_pass(task, .name = name, .id = chain->count, .flags = GOBO_PASS_PER_PIXEL);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, result);
    gobo_add_pipeline(task, pass, .compute = shader);
    chain->results[chain->count++] = result;
    return pass;
}

/* [execute] One invocation for each texel of that pass's result. */
static inline void gobo_chain_dispatch(gobo_cmd *cmd, const gobo_chain *chain, uint32_t id)
{
    gobo_dispatch_over(cmd, chain->results[id]);
}

/* [frame] Texels of a texture per pixel that it stands for, to scale lengths that users give in
 * pixels. A picture of a fixed size has its own pixels. */
static inline float gobo_texels_per_pixel(gobo_task *task, gobo_resource texture)
{
    gobo_resource_info info = gobo_info(task, texture);
    if (info.sizing == GOBO_SIZE_FIXED)
        return 1.0f;
    return (float)info.height / (float)task->frame->output[1];
}

#endif
