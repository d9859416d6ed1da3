/* Every access is compared with every earlier one. This is stricter than Vulkan in one way: a
 * barrier orders only accesses to the memory that it names, as in the validation layer. */
#include "plan_checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    STAGES = 8,
    ALL_STAGES = (1 << STAGES) - 1
};

/* To one subresource, in one stage; a layout transition is a write in no stage. */
typedef struct gpu_access {
    uint32_t frame, resource, bit;
    uint16_t stage, writes;
    uint16_t ordered; /* the stages in which later work waits for it */
    bool available;
    uint16_t visible[STAGES];
} gpu_access;

typedef struct frame {
    gpu_model *gpu;
    const gobo_plan *plan;
    uint8_t (*layouts)[SUBRESOURCES];
    const char *fault;
} frame;

static void expect(frame *f, bool holds, const char *fault)
{
    if (!holds && !f->fault)
        f->fault = fault;
}

static bool touches(const frame *f, const gpu_access *a, uint32_t resource, uint32_t bits)
{
    return a->resource == resource ? (a->bit & bits) != 0
                                   : share_memory(f->plan, a->resource, resource);
}

static bool waits_for(const gobo_plan_barrier *b, const gpu_access *a)
{
    return b->from_stages & (a->stage | a->ordered);
}

static void make_visible(gpu_access *a, const gobo_plan_barrier *b)
{
    for (int s = 0; s < STAGES; s++)
        if (b->to_stages >> s & 1)
            a->visible[s] |= b->to_access;
}

static void remember(frame *f, gpu_access access, uint32_t bits)
{
    access.frame = f->gpu->frame;
    for (access.bit = 1; access.bit <= bits; access.bit <<= 1)
        if (bits & access.bit && !GOBO_PUSH(f->gpu->accesses, access))
            abort();
}

static bool is_global(const gobo_plan_barrier *b)
{
    return b->range.resource == GOBO_PLAN_NONE;
}

/* The barriers of a batch do not chain to one another. */
static void apply_batch(frame *f, gpu_access *a, const gobo_plan_barrier *batch, uint32_t count)
{
    for (const gobo_plan_barrier *b = batch; b < batch + count; b++)
        if (b->from_stages & a->stage && (b->from_access & a->writes) == a->writes &&
            (is_global(b) || (b->range.resource == a->resource && BITS_OF(b->range) & a->bit)))
            a->available = true;
    uint16_t ordered = a->ordered;
    for (const gobo_plan_barrier *b = batch; b < batch + count; b++) {
        if (!is_global(b) && !touches(f, a, b->range.resource, BITS_OF(b->range)))
            continue;
        if (b->from_layout != b->to_layout)
            expect(f, waits_for(b, a) && (a->available || !a->writes),
                   "a layout transition races an earlier access");
        if (!waits_for(b, a))
            continue;
        ordered |= b->to_stages;
        if (a->available)
            make_visible(a, b);
    }
    a->ordered = ordered;
}

static void submit_barriers(frame *f, const gobo_plan_barrier *batch, uint32_t count)
{
    for (uint32_t i = 0; i < f->gpu->accesses.count; i++)
        apply_batch(f, &f->gpu->accesses.items[i], batch, count);
    for (const gobo_plan_barrier *b = batch; b < batch + count; b++) {
        if (is_global(b))
            continue;
        uint32_t bits = BITS_OF(b->range);
        for (const gobo_plan_barrier *other = batch; other < b; other++)
            expect(f, other->range.resource != b->range.resource || !(BITS_OF(other->range) & bits),
                   "a subresource is in two barriers of one batch");
        for (int s = 0; s < SUBRESOURCES; s++)
            if (bits >> s & 1) {
                uint8_t *layout = &f->layouts[b->range.resource][s];
                expect(f, *layout == b->from_layout, "a barrier starts from the wrong layout");
                *layout = b->to_layout;
            }
        if (b->from_layout != b->to_layout) {
            gpu_access transition = {.resource = b->range.resource,
                                     .writes = GOBO_PLAN_WRITES,
                                     .ordered = b->to_stages,
                                     .available = true};
            make_visible(&transition, b);
            remember(f, transition, bits);
        }
    }
}

static void check_use(frame *f, const gobo_plan_use *use)
{
    uint32_t bits = BITS_OF(*use);
    for (int s = 0; s < SUBRESOURCES; s++)
        expect(f, !(bits >> s & 1) || f->layouts[use->resource][s] == use->layout,
               "a subresource is used in the wrong layout");
    for (uint32_t i = 0; i < f->gpu->accesses.count; i++) {
        const gpu_access *a = &f->gpu->accesses.items[i];
        if (!(a->writes || use->access & GOBO_PLAN_WRITES) || !touches(f, a, use->resource, bits))
            continue;
        expect(f, !(use->stages & ~a->ordered), "an access does not wait for an earlier one");
        for (int s = 0; a->writes && s < STAGES; s++)
            expect(f, !(use->stages >> s & 1 && use->access & ~a->visible[s]),
                   "an earlier write is not visible to an access");
    }
}

static void submit_use(frame *f, const gobo_plan_use *use)
{
    for (int s = 0; s < STAGES; s++)
        if (use->stages >> s & 1)
            remember(f,
                     (gpu_access){.resource = use->resource,
                                  .stage = (uint16_t)(1 << s),
                                  .writes = use->access & GOBO_PLAN_WRITES},
                     BITS_OF(*use));
}

/* A barrier holds up no stage and no access that the pass does not have on that resource. */
static void check_exact(frame *f, const gobo_plan_step *step, const gobo_plan_pass *pass)
{
    for (uint32_t i = step->first_barrier; i < step->first_barrier + step->barrier_count; i++) {
        const gobo_plan_barrier *b = &f->plan->barriers[i];
        unsigned stages = 0, access = 0;
        for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
            const gobo_plan_use *use = &f->plan->input.uses[u];
            if (is_global(b) ||
                (use->resource == b->range.resource && BITS_OF(*use) & BITS_OF(b->range))) {
                stages |= use->stages;
                access |= use->access;
            }
        }
        expect(f, !(b->to_stages & ~stages) && !(b->to_access & ~access), "a barrier is too wide");
    }
}

static void submit_step(frame *f, const gobo_plan_step *step)
{
    const gobo_plan *plan = f->plan;
    expect(f, step->barrier_count <= plan->most_barriers, "a step has too many barriers");
    submit_barriers(f, &plan->barriers[step->first_barrier], step->barrier_count);
    for (uint32_t c = step->first_clear; c < step->first_clear + step->clear_count; c++) {
        gobo_plan_range range = plan->clears[c];
        bool texture = plan->input.resources[range.resource].kind == GOBO_PLAN_TEXTURE;
        gobo_plan_use clear = {range.resource,
                               range.mip,
                               range.mips,
                               range.layer,
                               range.layers,
                               GOBO_PLAN_STAGE_TRANSFER,
                               GOBO_PLAN_TRANSFER_WRITE,
                               texture ? GOBO_PLAN_LAYOUT_COPY_TARGET : GOBO_PLAN_LAYOUT_UNDEFINED};
        check_use(f, &clear);
        submit_use(f, &clear);
    }
    if (step->pass == GOBO_PLAN_NONE)
        return;
    const gobo_plan_pass *pass = &plan->input.passes[step->pass];
    check_exact(f, step, pass);
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++)
        if (!is_skipped_resolve(plan, u))
            check_use(f, &plan->input.uses[u]);
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++)
        if (!is_skipped_resolve(plan, u))
            submit_use(f, &plan->input.uses[u]);
}

/* Two frames are in flight: the one before last has been waited for. */
static void begin_frame(frame *f)
{
    gpu_model *gpu = f->gpu;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gpu->accesses.count; i++)
        if (gpu->accesses.items[i].frame == gpu->frame)
            gpu->accesses.items[kept++] = gpu->accesses.items[i];
    gpu->accesses.count = kept;
    gpu->frame++;
    gobo_plan_barrier between = {{GOBO_PLAN_NONE}, ALL_STAGES, UINT16_MAX, ALL_STAGES, UINT16_MAX};
    submit_barriers(f, &between, 1);
}

static bool is_external_texture(const gobo_plan_resource *resource)
{
    return resource->external && resource->kind == GOBO_PLAN_TEXTURE;
}

const char *check_hazards(gpu_model *gpu, const gobo_plan *plan)
{
    frame f = {gpu, plan, calloc(plan->input.resource_count + 1, sizeof *f.layouts)};
    if (!f.layouts)
        abort();
    for (uint32_t r = 0; r < plan->input.resource_count; r++)
        if (is_external_texture(&plan->input.resources[r]))
            memset(f.layouts[r], GOBO_PLAN_LAYOUT_EXTERNAL, SUBRESOURCES);
    begin_frame(&f);
    for (uint32_t i = 0; i < plan->step_count && !f.fault; i++)
        submit_step(&f, &plan->steps[i]);
    for (uint32_t r = 0; r < plan->input.resource_count; r++)
        for (int s = 0; is_external_texture(&plan->input.resources[r]) && s < SUBRESOURCES; s++)
            expect(&f, f.layouts[r][s] == GOBO_PLAN_LAYOUT_EXTERNAL,
                   "an external texture is not handed back");
    free(f.layouts);
    return f.fault;
}
