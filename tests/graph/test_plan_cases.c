/* What the compiler decides for small graphs, with no GPU. */
#include "plan_builder.h"
#include "plan_checker.h"
#include "suite.h"

static plan_builder b;
static gobo_plan *plan;

static uint32_t texture(uint64_t bytes)
{
    return builder_resource(&b, (gobo_plan_resource){.bytes = bytes});
}

/* Adds a pass with one use, and returns that use. */
static uint32_t pass_with(uint32_t resource, usage how)
{
    builder_pass(&b, false);
    builder_use(&b, resource, how);
    return b.uses.count - 1;
}

static uint32_t output_with(uint32_t resource, usage how)
{
    builder_pass(&b, true);
    builder_use(&b, resource, how);
    return b.uses.count - 1;
}

/* `pattern` has a character per pass: '1' if it is enabled. */
static void derive(const char *pattern)
{
    bool enabled[64] = {0};
    for (uint32_t p = 0; p < b.passes.count; p++)
        enabled[p] = pattern[p] == '1';
    if (!plan)
        plan = builder_compile(&b);
    gobo_plan_derive(plan, enabled);
    gpu_model gpu = {0};
    CU_ASSERT_PTR_NULL(check_places(plan, b.most_heap_bytes));
    CU_ASSERT_PTR_NULL(check_results(plan, enabled));
    CU_ASSERT_PTR_NULL(check_hazards(&gpu, plan));
    free(gpu.accesses.items);
}

static void finish(void)
{
    gobo_plan_destroy(plan);
    plan = NULL;
    builder_free(&b);
}

static const gobo_plan_step *step_of(uint32_t pass)
{
    uint32_t i = 0;
    while (i < plan->step_count && plan->steps[i].pass != pass)
        i++;
    REQUIRE(i < plan->step_count);
    return &plan->steps[i];
}

static const gobo_plan_barrier *barriers_of(uint32_t pass, uint32_t count)
{
    REQUIRE(step_of(pass)->barrier_count == count);
    return &plan->barriers[step_of(pass)->first_barrier];
}

static void an_empty_graph_has_no_steps(void)
{
    derive("");
    CU_ASSERT(plan->step_count == 0 && plan->heap_count == 0);
    finish();
}

static void a_dead_end_gets_no_memory(void)
{
    uint32_t kept = texture(100), dead = texture(5000);
    pass_with(kept, COLOR);
    pass_with(dead, COLOR);
    output_with(kept, SAMPLE_FRAGMENT);
    derive("111");
    CU_ASSERT(plan->states[1] == GOBO_PLAN_NEVER_NEEDED && plan->heap_bytes == 100);
    derive("110");
    CU_ASSERT(plan->states[0] == GOBO_PLAN_NOT_NEEDED && plan->states[2] == GOBO_PLAN_NOT_ENABLED);
    finish();
}

static void an_overwrite_hides_earlier_writers_only_while_it_runs(void)
{
    uint32_t t = texture(1);
    pass_with(t, COLOR);
    builder_pass(&b, false);
    builder_overwrite(&b, t, COLOR);
    uint32_t last = pass_with(t, COLOR);
    output_with(t, SAMPLE_FRAGMENT);
    derive("1111");
    CU_ASSERT(plan->states[0] == GOBO_PLAN_NOT_NEEDED &&
              plan->ops[1].load == GOBO_PLAN_LOAD_DISCARD);
    derive("1011");
    CU_ASSERT(plan->states[0] == GOBO_PLAN_RUNS && plan->ops[last].load == GOBO_PLAN_LOAD);
    derive("0011");
    CU_ASSERT(plan->ops[last].load == GOBO_PLAN_LOAD_CLEAR && plan->clear_count == 0);
    derive("0001");
    CU_ASSERT(plan->clear_count == 1 && plan->steps[0].clear_count == 1);
    finish();
}

static void depth_is_stored_only_for_a_later_reader(void)
{
    uint32_t depth = texture(1);
    uint32_t write = output_with(depth, DEPTH), test = output_with(depth, DEPTH_TEST);
    output_with(depth, SAMPLE_FRAGMENT);
    derive("111");
    CU_ASSERT(plan->ops[write].store == GOBO_PLAN_STORE &&
              plan->ops[test].store == GOBO_PLAN_STORE_NONE);
    derive("100");
    CU_ASSERT(plan->ops[write].store == GOBO_PLAN_STORE_DISCARD);
    finish();
}

static void only_the_last_draw_resolves(void)
{
    uint32_t samples = texture(400), resolved = texture(100), unread = texture(7);
    for (int i = 0; i < 2; i++) {
        pass_with(samples, COLOR);
        builder_use(&b, resolved, RESOLVE);
        builder_use(&b, unread, RESOLVE);
    }
    output_with(resolved, SAMPLE_FRAGMENT);
    derive("111");
    CU_ASSERT(!plan->ops[1].resolves && plan->ops[4].resolves && !plan->ops[5].resolves);
    CU_ASSERT(plan->ops[3].store == GOBO_PLAN_STORE_DISCARD && plan->heap_bytes == 500);
    derive("101");
    CU_ASSERT(plan->ops[1].resolves);
    finish();
}

static void a_second_reader_waits_only_in_a_new_stage(void)
{
    uint32_t t = texture(1);
    pass_with(t, IMAGE_WRITE);
    output_with(t, SAMPLE_FRAGMENT);
    output_with(t, SAMPLE_FRAGMENT);
    output_with(t, SAMPLE_VERTEX);
    derive("1111");
    const gobo_plan_barrier *first = barriers_of(1, 1), *second = barriers_of(3, 1);
    CU_ASSERT(first->from_stages == GOBO_PLAN_STAGE_COMPUTE &&
              first->from_access == GOBO_PLAN_STORAGE_WRITE);
    CU_ASSERT(first->to_stages == GOBO_PLAN_STAGE_FRAGMENT &&
              first->to_access == GOBO_PLAN_SAMPLED_READ);
    CU_ASSERT(step_of(2)->barrier_count == 0);
    CU_ASSERT(second->from_stages == GOBO_PLAN_STAGE_FRAGMENT && second->from_access == 0);
    finish();
}

static void barriers_cover_runs_of_mips_and_layers(void)
{
    uint32_t t = builder_resource(&b, (gobo_plan_resource){.mips = 4, .layers = 4, .bytes = 1});
    builder_pass(&b, false);
    builder_overwrite(&b, t, COPY_TO);
    output_with(t, SAMPLE_COMPUTE);
    builder_pass(&b, false);
    gobo_plan_use *part = builder_use(&b, t, COLOR);
    part->mip = part->mips = part->layer = part->layers = 1;
    output_with(t, SAMPLE_COMPUTE);
    derive("1111");
    CU_ASSERT(barriers_of(1, 1)->range.mips == 4 && barriers_of(1, 1)->range.layers == 4);
    CU_ASSERT(BITS_OF(barriers_of(3, 1)->range) == subresource_bits(1, 1, 1, 1));
    finish();
}

static void a_culled_transient_passes_on_what_it_would_have_waited_for(void)
{
    uint32_t first = texture(8), second = texture(8), third = texture(8);
    builder_pass(&b, true);
    builder_overwrite(&b, first, IMAGE_WRITE);
    output_with(second, DEPTH);
    output_with(third, COLOR);
    derive("111");
    CU_ASSERT(plan->heap_bytes == 8 && barriers_of(2, 2)[1].from_stages == GOBO_PLAN_STAGE_DEPTH);
    derive("101");
    const gobo_plan_barrier *global = &barriers_of(2, 2)[1];
    CU_ASSERT(global->range.resource == GOBO_PLAN_NONE &&
              global->from_stages == GOBO_PLAN_STAGE_COMPUTE &&
              global->from_access == GOBO_PLAN_STORAGE_WRITE);
    finish();
}

static void heaps_keep_to_their_limit(void)
{
    b.most_heap_bytes = 100;
    builder_pass(&b, true);
    for (int i = 0; i < 4; i++)
        builder_use(&b, texture(i ? 45 : 250), IMAGE_WRITE);
    derive("1");
    CU_ASSERT(plan->heap_count == 3 && plan->heap_bytes == 250 + 3 * 45);
    finish();
}

static void a_chain_of_any_length_needs_two_textures(void)
{
    enum {
        LENGTH = 200000
    };
    for (uint32_t i = 0; i < LENGTH; i++) {
        builder_pass(&b, i + 1 == LENGTH);
        builder_overwrite(&b, texture(1000), COLOR);
        if (i)
            builder_use(&b, i - 1, SAMPLE_FRAGMENT);
    }
    plan = builder_compile(&b);
    CU_ASSERT(plan->heap_bytes == 2000 && plan->unaliased_bytes == UINT64_C(1000) * LENGTH);
    finish();
}

TEST_MAIN(TEST(an_empty_graph_has_no_steps), TEST(a_dead_end_gets_no_memory),
          TEST(an_overwrite_hides_earlier_writers_only_while_it_runs),
          TEST(depth_is_stored_only_for_a_later_reader), TEST(only_the_last_draw_resolves),
          TEST(a_second_reader_waits_only_in_a_new_stage),
          TEST(barriers_cover_runs_of_mips_and_layers),
          TEST(a_culled_transient_passes_on_what_it_would_have_waited_for),
          TEST(heaps_keep_to_their_limit), TEST(a_chain_of_any_length_needs_two_textures))
