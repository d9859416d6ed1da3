#include "plan_builder.h"

#include "suite.h"

#define STAGE(name) .stages = GOBO_PLAN_STAGE_##name
#define LAYOUT(name) .layout = GOBO_PLAN_LAYOUT_##name
#define TARGET (GOBO_PLAN_WRITE | GOBO_PLAN_ATTACHMENT)
#define STORAGE (GOBO_PLAN_STORAGE_READ | GOBO_PLAN_STORAGE_WRITE)

static const gobo_plan_use USAGES[] = {
    [SAMPLE_VERTEX] = {STAGE(VERTEX), GOBO_PLAN_SAMPLED_READ, LAYOUT(READ)},
    [SAMPLE_FRAGMENT] = {STAGE(FRAGMENT), GOBO_PLAN_SAMPLED_READ, LAYOUT(READ)},
    [SAMPLE_COMPUTE] = {STAGE(COMPUTE), GOBO_PLAN_SAMPLED_READ, LAYOUT(READ)},
    [IMAGE_READ] = {STAGE(COMPUTE), GOBO_PLAN_STORAGE_READ, LAYOUT(GENERAL)},
    [IMAGE_WRITE] = {STAGE(COMPUTE), STORAGE, LAYOUT(GENERAL), GOBO_PLAN_WRITE},
    [COLOR] = {STAGE(COLOR), GOBO_PLAN_COLOR_READ | GOBO_PLAN_COLOR_WRITE, LAYOUT(TARGET), TARGET},
    [DEPTH] = {STAGE(DEPTH), GOBO_PLAN_DEPTH_READ | GOBO_PLAN_DEPTH_WRITE, LAYOUT(TARGET), TARGET},
    [DEPTH_TEST] = {STAGE(DEPTH), GOBO_PLAN_DEPTH_READ, LAYOUT(READ), GOBO_PLAN_ATTACHMENT},
    [RESOLVE] = {STAGE(COLOR), GOBO_PLAN_COLOR_WRITE, LAYOUT(TARGET),
                 GOBO_PLAN_WRITE | GOBO_PLAN_OVERWRITE | GOBO_PLAN_RESOLVE},
    [COPY_FROM] = {STAGE(TRANSFER), GOBO_PLAN_TRANSFER_READ, LAYOUT(COPY_SOURCE)},
    [COPY_TO] = {STAGE(TRANSFER), GOBO_PLAN_TRANSFER_WRITE, LAYOUT(COPY_TARGET), GOBO_PLAN_WRITE},
    [INDIRECT] = {STAGE(INDIRECT), GOBO_PLAN_INDIRECT_READ},
    [INDEX] = {STAGE(INDEX), GOBO_PLAN_INDEX_READ},
    [UNIFORM_VERTEX] = {STAGE(VERTEX), GOBO_PLAN_UNIFORM_READ},
    [UNIFORM_FRAGMENT] = {STAGE(FRAGMENT), GOBO_PLAN_UNIFORM_READ},
    [BUFFER_READ_VERTEX] = {STAGE(VERTEX), GOBO_PLAN_STORAGE_READ},
    [BUFFER_READ_FRAGMENT] = {STAGE(FRAGMENT), GOBO_PLAN_STORAGE_READ},
    [BUFFER_WRITE] = {STAGE(COMPUTE), STORAGE, .flags = GOBO_PLAN_WRITE},
    [BUFFER_FILL] = {STAGE(TRANSFER), GOBO_PLAN_TRANSFER_WRITE, .flags = GOBO_PLAN_WRITE},
    [VALUE_READ] = {0},
    [VALUE_WRITE] = {.flags = GOBO_PLAN_WRITE},
};

static void must(bool had_memory)
{
    if (!had_memory)
        abort();
}

uint32_t builder_resource(plan_builder *b, gobo_plan_resource resource)
{
    resource.mips = GOBO_MAX(resource.mips, 1);
    resource.layers = GOBO_MAX(resource.layers, 1);
    resource.alignment = GOBO_MAX(resource.alignment, 1);
    must(GOBO_PUSH(b->resources, resource));
    return b->resources.count - 1;
}

uint32_t builder_pass(plan_builder *b, bool side_effect)
{
    gobo_plan_pass pass = {b->uses.count, .side_effect = side_effect, .conditional = true};
    must(GOBO_PUSH(b->passes, pass));
    return b->passes.count - 1;
}

gobo_plan_use *builder_use(plan_builder *b, uint32_t resource, usage how)
{
    gobo_plan_use use = USAGES[how];
    use.resource = resource;
    use.mips = b->resources.items[resource].mips;
    use.layers = b->resources.items[resource].layers;
    must(GOBO_PUSH(b->uses, use));
    b->passes.items[b->passes.count - 1].use_count++;
    return &b->uses.items[b->uses.count - 1];
}

gobo_plan_use *builder_overwrite(plan_builder *b, uint32_t resource, usage how)
{
    gobo_plan_use *use = builder_use(b, resource, how);
    use->flags |= GOBO_PLAN_OVERWRITE;
    return use;
}

static uint32_t below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(test_random(seed) % limit);
}

static bool one_in(uint64_t *seed, uint32_t n)
{
    return below(seed, n) == 0;
}

/* Screen-sized textures at four scales in five formats, among sizes that nothing else has. */
static uint32_t random_resource(plan_builder *b, uint64_t *seed)
{
    gobo_plan_resource resource = {.external = one_in(seed, 12), .mips = 1, .layers = 1};
    resource.kind = one_in(seed, 5) ? GOBO_PLAN_BUFFER : GOBO_PLAN_TEXTURE;
    if (one_in(seed, 20))
        resource.kind = GOBO_PLAN_VALUE;
    if (resource.kind == GOBO_PLAN_TEXTURE) {
        resource.mips = (uint16_t)(one_in(seed, 4) ? 2 + below(seed, 3) : 1);
        resource.layers = (uint16_t)(one_in(seed, 6) ? 2 + below(seed, 3) : 1);
    }
    resource.bytes = UINT64_C(1920) * 1080 << below(seed, 5);
    resource.bytes >>= 2 * below(seed, 4);
    if (resource.kind == GOBO_PLAN_BUFFER || one_in(seed, 4))
        resource.bytes = 1 + below(seed, 1u << (16 + below(seed, 10)));
    resource.bytes = resource.bytes * resource.layers * (resource.mips > 1 ? 4 : 3) / 3;
    resource.alignment = resource.kind == GOBO_PLAN_BUFFER ? 256 : 1024u << 3 * below(seed, 3);
    return builder_resource(b, resource);
}

/* Mostly a recent one, as in a chain of effects; sometimes one from long ago. */
static uint32_t earlier_resource(const plan_builder *b, uint64_t *seed)
{
    uint32_t reach = one_in(seed, 6) ? b->resources.count : GOBO_MIN(b->resources.count, 4);
    return b->resources.count - 1 - below(seed, reach);
}

static bool conflict(const gobo_plan_use *a, const gobo_plan_use *b)
{
    bool overlap = a->resource == b->resource && a->mip < b->mip + b->mips &&
                   b->mip < a->mip + a->mips && a->layer < b->layer + b->layers &&
                   b->layer < a->layer + a->layers;
    bool both_write = a->flags & b->flags & GOBO_PLAN_WRITE;
    return overlap && (a->layout != b->layout || both_write);
}

static void random_use(plan_builder *b, uint64_t *seed, uint32_t r, bool write)
{
    static const usage choices[3][2][6] = {
        [GOBO_PLAN_TEXTURE] = {{SAMPLE_VERTEX, SAMPLE_FRAGMENT, SAMPLE_COMPUTE, IMAGE_READ,
                                DEPTH_TEST, COPY_FROM},
                               {IMAGE_WRITE, COLOR, COLOR, DEPTH, RESOLVE, COPY_TO}},
        [GOBO_PLAN_BUFFER] = {{INDIRECT, INDEX, UNIFORM_VERTEX, UNIFORM_FRAGMENT,
                               BUFFER_READ_VERTEX, BUFFER_READ_FRAGMENT},
                              {BUFFER_WRITE, BUFFER_WRITE, BUFFER_WRITE, BUFFER_WRITE, BUFFER_FILL,
                               BUFFER_FILL}},
    };
    uint8_t kind = b->resources.items[r].kind;
    usage of_value = write ? VALUE_WRITE : VALUE_READ;
    gobo_plan_use *use = builder_use(
        b, r, kind == GOBO_PLAN_VALUE ? of_value : choices[kind][write][below(seed, 6)]);
    if (write && one_in(seed, 2))
        use->flags |= GOBO_PLAN_OVERWRITE;
    if (one_in(seed, 2)) {
        use->mip = (uint16_t)below(seed, use->mips);
        use->mips = (uint16_t)(1 + below(seed, use->mips - use->mip));
        use->layer = (uint16_t)below(seed, use->layers);
        use->layers = (uint16_t)(1 + below(seed, use->layers - use->layer));
    }
    gobo_plan_pass *pass = &b->passes.items[b->passes.count - 1];
    for (const gobo_plan_use *other = &b->uses.items[pass->first_use]; other < use; other++)
        if (conflict(other, use)) {
            b->uses.count--;
            pass->use_count--;
            return;
        }
}

void builder_random(plan_builder *b, uint64_t *seed, uint32_t pass_count)
{
    random_resource(b, seed);
    for (uint32_t p = 0; p < pass_count; p++) {
        builder_pass(b, p + 1 == pass_count || one_in(seed, 16));
        b->passes.items[p].conditional = !one_in(seed, 3);
        for (uint32_t reads = 1 + below(seed, 3); reads; reads--)
            random_use(b, seed, earlier_resource(b, seed), false);
        for (uint32_t writes = one_in(seed, 4) ? 3 : 1; writes; writes--)
            random_use(b, seed,
                       one_in(seed, 3) ? earlier_resource(b, seed) : random_resource(b, seed),
                       true);
    }
}

gobo_plan *builder_compile(const plan_builder *b)
{
    gobo_plan_input input = {
        .resources = b->resources.items,
        .passes = b->passes.items,
        .uses = b->uses.items,
        .resource_count = b->resources.count,
        .pass_count = b->passes.count,
        .use_count = b->uses.count,
        .no_alias = b->no_alias,
        .no_cull = b->no_cull,
    };
    gobo_plan *plan = gobo_plan_create(&input, NULL);
    must(plan && gobo_plan_place(plan, b->most_heap_bytes ? b->most_heap_bytes : UINT64_MAX, NULL));
    return plan;
}

void builder_free(plan_builder *b)
{
    free(b->resources.items);
    free(b->passes.items);
    free(b->uses.items);
    *b = (plan_builder){0};
}
