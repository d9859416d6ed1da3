/* From recorded passes to the compiler's input. */
#include "graph/internal.h"

typedef struct access_facts {
    uint16_t stages; /* 0: the pass's shaders */
    uint16_t access;
    uint8_t layout, flags;
} access_facts;

static const access_facts facts[] = {
    [GOBO_READ] = {0, GOBO_PLAN_SAMPLED_READ, GOBO_PLAN_LAYOUT_READ},
    [GOBO_READ_STORAGE] = {0, GOBO_PLAN_STORAGE_READ, GOBO_PLAN_LAYOUT_GENERAL},
    [GOBO_WRITE] = {0, GOBO_PLAN_STORAGE_READ | GOBO_PLAN_STORAGE_WRITE, GOBO_PLAN_LAYOUT_GENERAL,
                    GOBO_PLAN_WRITE},
    [GOBO_COLOR_TARGET] = {GOBO_PLAN_STAGE_COLOR, GOBO_PLAN_COLOR_READ | GOBO_PLAN_COLOR_WRITE,
                           GOBO_PLAN_LAYOUT_TARGET, GOBO_PLAN_WRITE | GOBO_PLAN_ATTACHMENT},
    [GOBO_DEPTH_TARGET] = {GOBO_PLAN_STAGE_DEPTH, GOBO_PLAN_DEPTH_READ | GOBO_PLAN_DEPTH_WRITE,
                           GOBO_PLAN_LAYOUT_TARGET, GOBO_PLAN_WRITE | GOBO_PLAN_ATTACHMENT},
    [GOBO_DEPTH_TEST] = {GOBO_PLAN_STAGE_DEPTH, GOBO_PLAN_DEPTH_READ, GOBO_PLAN_LAYOUT_READ,
                         GOBO_PLAN_ATTACHMENT},
    [GOBO_COPY_SOURCE] = {GOBO_PLAN_STAGE_TRANSFER, GOBO_PLAN_TRANSFER_READ,
                          GOBO_PLAN_LAYOUT_COPY_SOURCE},
    [GOBO_COPY_TARGET] = {GOBO_PLAN_STAGE_TRANSFER, GOBO_PLAN_TRANSFER_WRITE,
                          GOBO_PLAN_LAYOUT_COPY_TARGET, GOBO_PLAN_WRITE},
    [GOBO_INDICES] = {GOBO_PLAN_STAGE_INDEX, GOBO_PLAN_INDEX_READ},
    [GOBO_ARGUMENTS] = {GOBO_PLAN_STAGE_INDIRECT, GOBO_PLAN_INDIRECT_READ},
};

static uint16_t shader_stages(const gobo_build_pass *pass, const gobo_res *resource)
{
    if (pass->kind != GOBO_PASS_RASTER)
        return GOBO_PLAN_STAGE_COMPUTE;
    /* With no pipeline of ours, the pass is raw Vulkan, and its shaders are unknown. */
    bool vertex = resource->kind == GOBO_BUFFER || pass->vertex_textures || !pass->pipelines;
    return GOBO_PLAN_STAGE_FRAGMENT | (vertex ? GOBO_PLAN_STAGE_VERTEX : 0);
}

static gobo_plan_use lower_use(const gobo_build_pass *pass, const gobo_pass_use *use)
{
    const gobo_res *resource = use->attached;
    const access_facts *fact = &facts[use->access];
    gobo_plan_use lowered = {resource->index, use->mip,    use->mips,
                             use->layer,      use->layers, .flags = fact->flags};
    if (fact->flags & GOBO_PLAN_WRITE && use->flags & (GOBO_USE_OVERWRITE | GOBO_USE_CLEAR))
        lowered.flags |= GOBO_PLAN_OVERWRITE;
    if (!gobo_res_has_memory(resource) || resource->fused)
        return lowered;
    bool buffer = resource->kind == GOBO_BUFFER;
    lowered.stages = fact->stages ? fact->stages : shader_stages(pass, resource);
    lowered.access = buffer && use->access == GOBO_READ
                         ? GOBO_PLAN_UNIFORM_READ | GOBO_PLAN_STORAGE_READ
                         : fact->access;
    lowered.layout = buffer ? GOBO_PLAN_LAYOUT_UNDEFINED : fact->layout;
    return lowered;
}

/* Vulkan counts every resolve, of depth too, as colour output. */
static gobo_plan_use lower_resolve(gobo_plan_use target, const gobo_res *resolved)
{
    target.resource = resolved->index;
    target.stages |= GOBO_PLAN_STAGE_COLOR;
    target.access |= GOBO_PLAN_COLOR_READ | GOBO_PLAN_COLOR_WRITE;
    target.flags = GOBO_PLAN_WRITE | GOBO_PLAN_OVERWRITE | GOBO_PLAN_RESOLVE;
    return target;
}

static uint32_t lower_pass(gobo_build_pass *pass, gobo_plan_use *uses, uint32_t count)
{
    for (gobo_pass_use *use = pass->uses; use; use = use->next) {
        use->plan_use = count;
        use->attached->accesses |= 1u << use->access;
        uses[count++] = lower_use(pass, use);
        if (use->attached == use->resource)
            continue;
        if (pass->index >= use->resource->single_from)
            gobo_node_fail(pass->node,
                           "pass '%s' draws into '%s' multisampled, but an earlier pass was then "
                           "declared to write it with one sample",
                           pass->name, use->resource->name);
        if (gobo_access_writes(use->access)) {
            uses[count] = lower_resolve(uses[count - 1], use->resource);
            if (use->access == GOBO_DEPTH_TARGET) {
                uses[count - 1].stages = uses[count].stages;
                uses[count - 1].access |= GOBO_PLAN_COLOR_READ;
            }
            use->resource->accesses |= 1u << use->access;
            count++;
        }
    }
    return count;
}

static void put_in_order(gobo_build *build, gobo_build_pass *pass)
{
    if (!pass->dropped && !pass->after && !pass->before)
        build->order[build->order_count++] = pass;
}

static bool may_follow(const gobo_build_pass *pass, const gobo_build_pass *earlier)
{
    return pass->after ? earlier == pass->after : earlier->index < pass->before->first_pass;
}

/* A task's disabled passes go after its others. Only one set runs, so results are the same, and an
 * output that both write does not begin to live early. */
static void order_passes(gobo_build *build)
{
    gobo_build_pass **passes = build->passes.items;
    uint32_t count = build->passes.count;
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && passes[end]->node->top == passes[first]->node->top; end++)
            if (!(passes[end]->flags & GOBO_PASS_WHEN_DISABLED))
                put_in_order(build, passes[end]);
        for (uint32_t i = first; i < end; i++)
            if (passes[i]->flags & GOBO_PASS_WHEN_DISABLED)
                put_in_order(build, passes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!passes[i]->after && !passes[i]->before)
            continue;
        uint32_t at = build->order_count++;
        for (; at > 0 && !may_follow(passes[i], build->order[at - 1]); at--)
            build->order[at] = build->order[at - 1];
        build->order[at] = passes[i];
    }
}

static gobo_plan_resource lower_resource(const gobo_res *resource)
{
    return (gobo_plan_resource){
        .kind = resource->fused                  ? GOBO_PLAN_VALUE
                : resource->kind == GOBO_TEXTURE ? GOBO_PLAN_TEXTURE
                : resource->kind == GOBO_BUFFER  ? GOBO_PLAN_BUFFER
                                                 : GOBO_PLAN_VALUE,
        .external = !gobo_res_is_transient(resource),
        .mips = (uint16_t)resource->mips,
        .layers = (uint16_t)(resource->shape == GOBO_SHAPE_3D ? 1 : resource->layers),
    };
}

void gobo_build_plan(gobo_build *build)
{
    gobo_node *host = build->host;
    gobo_plan_destroy(build->plan);
    build->plan = NULL;
    size_t most_uses = 0;
    for (uint32_t i = 0; i < build->passes.count; i++)
        for (const gobo_pass_use *use = build->passes.items[i]->uses; use; use = use->next)
            most_uses += use->attached == use->resource ? 1 : 2;
    build->plan_resources =
        gobo_node_alloc(host, build->resources.count, sizeof(gobo_plan_resource));
    gobo_plan_pass *passes = gobo_node_alloc(host, build->passes.count, sizeof *passes);
    gobo_plan_use *uses = gobo_node_alloc(host, most_uses, sizeof *uses);
    if (!build->plan_resources || !passes || !uses)
        return;

    uint32_t use_count = 0;
    for (uint32_t i = 0; i < build->order_count; i++) {
        gobo_build_pass *pass = build->order[i];
        uint32_t first = use_count;
        use_count = lower_pass(pass, uses, first);
        bool conditional =
            pass->node != host || pass->flags & GOBO_PASS_CONDITIONAL || build->first_overlay_pass;
        passes[i] =
            (gobo_plan_pass){first, use_count - first, (pass->flags & GOBO_PASS_SIDE_EFFECT) != 0,
                             conditional, pass->runs_in[1]};
    }
    for (uint32_t i = 0; i < build->resources.count; i++)
        build->plan_resources[i] = lower_resource(build->resources.items[i]);
    gobo_plan_input input = {build->plan_resources,
                             passes,
                             uses,
                             build->resources.count,
                             build->order_count,
                             use_count,
                             build->runtime->no_alias,
                             build->runtime->no_cull};
    if (!build->failed && !(build->plan = gobo_plan_create(&input, &build->error)))
        build->failed = true;
}

void gobo_build_compile(gobo_build *build)
{
    if (build->failed || !(build->order = gobo_node_alloc(build->host, build->passes.count,
                                                          sizeof(gobo_build_pass *))))
        return;
    gobo_build_redirect_early_reads(build);
    order_passes(build);
    gobo_build_plan(build);
    if (!build->failed)
        gobo_build_check_inputs(build);
}

const char *gobo_build_fused_into(const gobo_build *build, uint32_t place)
{
    const uint8_t *states = build->plan->states;
    const gobo_build_pass *pass = build->order[place];
    uint32_t last = pass->runs_in[states[pass->runs_in[0]] != GOBO_PLAN_RUNS];
    return pass->fused && last != place && states[place] == GOBO_PLAN_RUNS &&
                   states[last] == GOBO_PLAN_RUNS
               ? build->order[last]->name
               : NULL;
}
