/* How long frames and passes take. */
#include "vulkan/frame/internal.h"

static uint32_t index_of(const gobo_engine *engine, const gobo_flight *flight)
{
    return (uint32_t)(flight - engine->flights);
}

void gobo_timings_realize(gobo_build *build)
{
    const gobo_engine *engine = gobo_engine_of(build->host);
    gobo_realized *realized = build->realized;
    if (!engine->timings || !engine->device->timestamps)
        return;
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = build->order_count + 1};
    realized->ticks = gobo_node_alloc(build->host, info.queryCount, sizeof(uint64_t));
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT && !build->failed; i++) {
        realized->timed[i] = gobo_node_alloc(build->host, build->order_count, sizeof(uint32_t));
        if (!GOBO_VK(engine->device, &build->error, vkCreateQueryPool, &info, NULL,
                     &realized->clocks[i]))
            build->failed = true;
    }
}

void gobo_timings_begin(gobo_engine *engine, gobo_build *build)
{
    uint32_t flight = index_of(engine, engine->flight);
    VkQueryPool clock = build->realized->clocks[flight];
    for (uint32_t i = 0; i < build->order_count; i++)
        build->order[i]->cpu_ms = 0;
    if (!clock)
        return;
    build->realized->timed_count[flight] = 0;
    engine->device->vk.vkCmdResetQueryPool(engine->flight->commands, clock, 0,
                                           build->order_count + 1);
    engine->device->vk.vkCmdWriteTimestamp2(engine->flight->commands,
                                            VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT, clock, 0);
}

void gobo_timings_mark(gobo_engine *engine, gobo_build *build, uint32_t pass, double began_ms)
{
    gobo_realized *realized = build->realized;
    uint32_t flight = index_of(engine, engine->flight);
    build->order[pass]->cpu_start_ms = began_ms - engine->began_ms;
    build->order[pass]->cpu_ms = gobo_clock_ms() - began_ms;
    if (!realized->clocks[flight] || gobo_build_fused_into(build, pass))
        return;
    realized->timed[flight][realized->timed_count[flight]++] = pass;
    engine->device->vk.vkCmdWriteTimestamp2(
        engine->flight->commands, VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT, realized->clocks[flight],
        realized->timed_count[flight]);
}

static bool read_clock(const gobo_device *device, VkQueryPool clock, uint32_t count,
                       uint64_t *ticks, gobo_error *error)
{
    return GOBO_VK(device, error, vkGetQueryPoolResults, clock, 0, count, count * sizeof *ticks,
                   ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
}

static double between(const gobo_device *device, uint64_t start, uint64_t end)
{
    return end > start ? (double)(end - start) * device->properties.limits.timestampPeriod * 1e-6
                       : 0;
}

bool gobo_timings_read(gobo_engine *engine, const gobo_flight *flight, gobo_error *error)
{
    const gobo_device *device = engine->device;
    const gobo_build *build = flight->build;
    const gobo_realized *realized = build->realized;
    uint32_t index = index_of(engine, flight), count = realized->timed_count[index];
    uint64_t frame[2];
    if (!flight->clock)
        return true;
    if (!read_clock(device, flight->clock, 2, frame, error))
        return false;
    engine->gpu_ms = between(device, frame[0], frame[1]);
    if (!realized->clocks[index])
        return true;
    if (!read_clock(device, realized->clocks[index], count + 1, realized->ticks, error))
        return false;
    for (uint32_t i = 0; i < build->order_count; i++)
        build->order[i]->gpu_ms = 0;
    for (uint32_t i = 0; i < count; i++) {
        gobo_build_pass *pass = build->order[realized->timed[index][i]];
        pass->gpu_start_ms = between(device, frame[0], realized->ticks[i]);
        pass->gpu_ms = between(device, realized->ticks[i], realized->ticks[i + 1]);
    }
    return true;
}
