/* A frame replays a compiled plan. This program is linked with --wrap, which counts the allocations
 * of the host and of nothing else. */
#include "lab.h"

#include <stdatomic.h>

static atomic_uint allocations;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    allocations++;
    return __real_realloc(memory, size);
}

static void ignore_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)user, (void)number, (void)picture;
}

static unsigned allocations_in(int frames)
{
    static int32_t number;
    for (int i = 0; i < frames; i++, number++)
        RIG_OK(gobo_renderer_render(lab.renderer,
                                    GOBO_DESC(gobo_frame_desc, .number = number,
                                              .time = number / 60.0, .picture = ignore_picture),
                                    RIG_ERROR));
    RIG_OK(gobo_renderer_finish(lab.renderer, RIG_ERROR));
    return atomic_exchange(&allocations, 0);
}

static gobo_status record(gobo_task *task)
{
    gobo_resource t = gobo_add_texture(task, .name = "t", .mips = 2),
                  samples = gobo_add_texture(task, .name = "samples", .samples = 4);
    gobo_resource history = gobo_add_texture(task, .name = "history", .keep = GOBO_KEEP_HISTORY);
    LAB_DRAW(task, .a = {gobo_previous(task, history)}, .out = {samples}, .gate = 1);
    LAB_COMPUTE(task, .a = {samples}, .out = {t, .mip = 1}, .gate = 2);
    LAB_COPY(task, .a = {t, .mip = 1}, .out = {history});
    return LAB_FINISH(task, .a = {t, .all_mips = true});
}

/* No running set but the first has been seen before it is counted. */
static void switching_allocates_nothing(void)
{
    LAB_DEFINE(.id = "busy", .record = record);
    lab_start("{'name': 'b', 'type': 'busy'},"
              "{'name': 't', 'type': 'twice', 'inputs': {'source': 'b.output'}, 'disabled': true}",
              "t.output");
    lab.closed[1] = lab.closed[2] = true;
    CU_ASSERT(allocations_in(3) > 0);
    uint32_t objects = lab_stats().gpu_objects;
    CHECK_NEAR(allocations_in(5), 0, 0);
    for (int set = 0; set < 16; set++) {
        lab.closed[1] = set & 1;
        lab.closed[2] = set & 2;
        RIG_OK(gobo_graph_set_enabled(lab.renderer, "b", set & 4, RIG_ERROR));
        RIG_OK(gobo_graph_set_enabled(lab.renderer, "t", set & 8, RIG_ERROR));
        RIG_OK(gobo_renderer_set_resolution(lab.renderer, set % 3 ? 0.6f : 1, 1, RIG_ERROR));
        CHECK_NEAR(allocations_in(2), 0, 0);
    }
    CU_ASSERT(lab_stats().gpu_objects == objects && lab.records == 1);
}

static void nor_does_the_demo(void)
{
    gobo_scene *scene = gobo_scene_demo(RIG_ERROR);
    RIG_OK(scene);
    lab.renderer = rig_start("demo", 64, 36);
    gobo_renderer_set_scene(lab.renderer, scene);
    gobo_scene_release(scene);
    allocations_in(4);
    CHECK_NEAR(allocations_in(3), 0, 0);
    const char *last = "";
    gobo_pass_stats pass = {.size = sizeof pass};
    for (uint32_t i = 0; gobo_renderer_pass_stats(lab.renderer, i, &pass); i++) {
        if (strcmp(pass.task, last) == 0 || !gobo_graph_task_type(lab.renderer, pass.task))
            continue;
        last = pass.task;
        for (int enabled = 0; enabled < 2; enabled++) {
            RIG_OK(gobo_graph_set_enabled(lab.renderer, pass.task, enabled, RIG_ERROR));
            if (!CHECK_NEAR(allocations_in(1), 0, 0))
                printf("on switching %s\n", pass.task);
        }
    }
    CU_ASSERT(last[0]);
}

TEST_MAIN(TEST(switching_allocates_nothing), TEST(nor_does_the_demo))
