/* Seeded random graphs on Vulkan, under synchronisation validation. With aliasing and culling they
 * must give the same pixels as without, while frames are in flight and the running set changes. */
#include "lab.h"

#include "renderer/renderer.h"

enum {
    GRAPHS = 100,
    FRAMES = 4,
    TASKS = 3,
    GATES = 8,
    MOST_TEXTURES = 40
};

typedef struct pool {
    struct entry {
        gobo_resource resource;
        uint32_t mips, layers;
        bool drawn_only; /* multisampled, or not storable on every device */
    } textures[MOST_TEXTURES];
    uint32_t count;
    gobo_resource depth, numbers;
    uint64_t seed;
} pool;

static uint32_t below(pool *p, uint32_t limit)
{
    return (uint32_t)(test_random(&p->seed) % limit);
}

static struct entry *new_texture(gobo_task *task, pool *p)
{
    static const gobo_format formats[] = {GOBO_FORMAT_RGBA16F, GOBO_FORMAT_RGBA8,
                                          GOBO_FORMAT_RGBA32F};
    struct entry *e = &p->textures[p->count++];
    bool multisampled = below(p, 6) == 0;
    *e = (struct entry){.mips = 1, .layers = 1, .drawn_only = multisampled};
    if (!multisampled) {
        e->mips = below(p, 3) ? 1 : 3;
        e->layers = below(p, 4) ? 1 : 2;
    }
    gobo_texture_desc desc = {
        sizeof desc,         formats[multisampled ? 0 : below(p, 3)], "t", .mips = e->mips,
        .layers = e->layers, .samples = multisampled ? 4 : 1};
    desc.scale = 0.5f * (float)(1 + below(p, 4));
    desc.clear[0] = 0.125f * (float)below(p, 8);
    e->resource = task->graph->add_texture(task, &desc);
    return e;
}

static struct entry *old_texture(pool *p)
{
    uint32_t reach = below(p, 4) ? GOBO_MIN(p->count, 3) : p->count;
    return &p->textures[p->count - 1 - below(p, reach)];
}

static lab_part part_of(pool *p, const struct entry *e)
{
    lab_part part = {e->resource};
    part.mip = below(p, 2) ? 0 : below(p, e->mips);
    part.layer = below(p, e->layers);
    return part;
}

static lab_part input_for(pool *p, lab_part out)
{
    lab_part part = part_of(p, old_texture(p));
    bool same = part.resource == out.resource && part.mip == out.mip && part.layer == out.layer;
    return same ? (lab_part){0} : part;
}

static void add_depth_or_numbers(gobo_task *task, pool *p, lab_op op)
{
    if (below(p, 2)) {
        op.kind = GOBO_PASS_RASTER;
        op.depth = p->depth;
        op.z = op.value;
        op.left_half = below(p, 2);
        lab_add(task, &op);
        gobo_resource t = gobo_add_texture(task, .name = "tested");
        LAB_DRAW(task, .out = {t}, .value = 0.5f, .depth = p->depth, .depth_read_only = true,
                 .z = 0.1f);
        p->textures[p->count++] = (struct entry){t, 1, 1};
        return;
    }
    gobo_resource texel = gobo_add_texture(task, .name = "texel", .format = GOBO_FORMAT_RGBA32F,
                                           .width = 1, .height = 1);
    LAB_COMPUTE(task, .a = input_for(p, op.out), .out = {texel});
    LAB_COPY(task, .a = {texel}, .out = {p->numbers}, .gate = op.gate, .overwrite = true);
}

static void add_random_pass(gobo_task *task, pool *p)
{
    lab_op op = {.gain = 0.3f, .ramp = 0.2f};
    op.value = 0.01f * (float)below(p, 30);
    op.gate = below(p, 2) ? 1 + below(p, GATES) : 0;
    if (below(p, 6) == 0) {
        add_depth_or_numbers(task, p, op);
        return;
    }
    const struct entry *target = below(p, 2) ? old_texture(p) : new_texture(task, p);
    op.out = part_of(p, target);
    op.a = input_for(p, op.out);
    op.b = below(p, 6) ? input_for(p, op.out) : (lab_part){p->depth};
    op.numbers = below(p, 3) ? 0 : p->numbers;
    op.kind = target->drawn_only ? GOBO_PASS_RASTER : below(p, 3);
    if (op.kind == GOBO_PASS_TRANSFER && !op.a.resource)
        op.kind = GOBO_PASS_COMPUTE;
    op.overwrite = below(p, 2);
    op.left_half = !op.overwrite && op.kind == GOBO_PASS_COMPUTE;
    op.add = !op.overwrite;
    lab_add(task, &op);
}

static gobo_status record(gobo_task *task)
{
    pool p = {.seed = (uint64_t)gobo_int(task, LAB_STEPS)};
    p.depth = gobo_add_texture(task, .name = "depth", .format = GOBO_FORMAT_D32F);
    p.numbers = gobo_add_buffer(task, .name = "numbers", .bytes = 16 + 4000 * below(&p, 3));
    gobo_resource source = gobo_input(task, LAB_SOURCE);
    gobo_resource history =
        gobo_add_texture(task, .name = "history", .keep = GOBO_KEEP_HISTORY,
                         .clear = {(float)(gobo_int(task, LAB_STEPS) % 1000) / 1000});
    LAB_DRAW(task, .a = {source}, .b = {gobo_previous(task, history)},
             .out = {new_texture(task, &p)->resource}, .gain = 0.5f);
    for (uint32_t passes = 3 + below(&p, 12); passes; passes--)
        add_random_pass(task, &p);
    lab_part none = {0}, kept = input_for(&p, none), last = input_for(&p, none);
    LAB_COMPUTE(task, .a = kept, .out = {history}, .overwrite = true);
    LAB_FINISH(task, .a = last, .b = {source}, .gain = 0.5f);
    if (source)
        gobo_pass_through(task, source, gobo_output(task, LAB_OUTPUT));
    return GOBO_OK;
}

static void hash_picture(void *hashes, int32_t number, const gobo_image *picture)
{
    size_t bytes = (size_t)picture->width * picture->height * 4 * sizeof(float);
    ((uint64_t *)hashes)[number] = gobo_hash(GOBO_HASH_SEED, picture->pixels, bytes);
}

static const char GRAPH[] =
    "{\"gobo\": 1, \"output\": \"t2.output\", \"tasks\": [{\"name\": \"t0\", \"type\": \"random\"},"
    "{\"name\": \"t1\", \"type\": \"random\", \"inputs\": {\"source\": \"t0.output\"}},"
    "{\"name\": \"t2\", \"type\": \"random\", \"inputs\": {\"source\": \"t1.output\"}}]}";
static const char *const TASK_NAMES[TASKS] = {"t0", "t1", "t2"};

static void build_graph(gobo_renderer *renderer, unsigned graph)
{
    RIG_OK(gobo_graph_parse(renderer, "{\"gobo\": 1, \"tasks\": []}", RIG_ERROR));
    RIG_OK(gobo_graph_parse(renderer, GRAPH, RIG_ERROR));
    for (unsigned t = 0; t < TASKS; t++) {
        char seed[16];
        snprintf(seed, sizeof seed, "%u", graph * TASKS + t);
        RIG_OK(gobo_graph_set_param(renderer, TASK_NAMES[t], "steps", seed, RIG_ERROR));
    }
    RIG_OK(gobo_renderer_build(renderer, RIG_ERROR));
}

static bool render_frames(gobo_renderer *renderer, uint64_t seed, uint64_t hashes[FRAMES])
{
    bool ok = true;
    for (int32_t frame = 0; ok && frame < FRAMES; frame++) {
        for (int gate = 1; gate <= GATES; gate++)
            lab.closed[gate] = test_random(&seed) % 3 == 0;
        RIG_OK(gobo_graph_set_enabled(renderer, TASK_NAMES[1], test_random(&seed) % 4, RIG_ERROR));
        ok = gobo_renderer_render(renderer,
                                  GOBO_DESC(gobo_frame_desc, .number = frame,
                                            .picture = hash_picture, .picture_user = hashes),
                                  RIG_ERROR);
    }
    return gobo_renderer_finish(renderer, RIG_ERROR) && ok;
}

static gobo_renderer *make_renderer(uint32_t flags)
{
    static bool defined;
    if (!defined)
        LAB_DEFINE(.id = "random", .record = record);
    defined = true;
    gobo_renderer *renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = flags | GOBO_RENDERER_OWN_PLUGINS), RIG_ERROR);
    RIG_OK(renderer);
    lab_teach(renderer);
    RIG_OK(gobo_renderer_set_size(renderer, 24, 16, RIG_ERROR));
    RIG_OK(gobo_renderer_set_picture(renderer, GOBO_PICTURE_LINEAR, RIG_ERROR));
    return renderer;
}

static void aliasing_and_culling_change_no_pixel(void)
{
    gobo_renderer *plain = make_renderer(GOBO_RENDERER_NO_ALIAS | GOBO_RENDERER_NO_CULL);
    gobo_renderer *tested = make_renderer(GOBO_RENDERER_VALIDATE);
    uint64_t heaps = 0, unaliased = 0;
    unsigned changing = 0;
    for (unsigned graph = 0; graph < GRAPHS; graph++) {
        uint64_t expected[FRAMES] = {0}, found[FRAMES] = {0};
        build_graph(plain, graph);
        build_graph(tested, graph);
        RIG_OK(render_frames(plain, graph, expected));
        RIG_OK(render_frames(tested, graph, found));
        if (memcmp(expected, found, sizeof found) != 0)
            printf("graph %u differs\n", graph);
        REQUIRE(memcmp(expected, found, sizeof found) == 0);
        gobo_stats stats = {.size = sizeof stats};
        gobo_renderer_stats(tested, &stats);
        CU_ASSERT(stats.transient_bytes <= stats.peak_live_bytes * 11 / 10);
        heaps += stats.transient_bytes;
        unaliased += stats.unaliased_bytes;
        changing += found[0] != found[FRAMES - 1];
    }
    CU_ASSERT(heaps < unaliased * 2 / 3 && changing > GRAPHS / 2); /* or little was tested */
    gobo_renderer_destroy(plain);
    gobo_renderer_destroy(tested);
}

/* The plan is derived again only when the running set changes, so a change to it lasts. */
static void validation_catches_a_removed_barrier(void)
{
    gobo_renderer *renderer = make_renderer(GOBO_RENDERER_VALIDATE);
    build_graph(renderer, 1);
    RIG_OK(gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .number = 0), RIG_ERROR));
    gobo_plan *plan = renderer->builder.live->plan;
    gobo_plan_barrier *barrier = plan->barriers;
    while (barrier < plan->barriers + plan->barrier_count &&
           !(barrier->from_access == GOBO_PLAN_STORAGE_WRITE &&
             barrier->to_access == GOBO_PLAN_SAMPLED_READ))
        barrier++;
    REQUIRE(barrier < plan->barriers + plan->barrier_count);
    barrier->from_stages = barrier->from_access = 0;
    CU_ASSERT(
        !(gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .number = 1), RIG_ERROR) &&
          gobo_renderer_finish(renderer, RIG_ERROR)));
    CHECK_CONTAINS(rig_error()->message, "SYNC-HAZARD");
    gobo_renderer_destroy(renderer);
}

TEST_MAIN(TEST(aliasing_and_culling_change_no_pixel), TEST(validation_catches_a_removed_barrier))
