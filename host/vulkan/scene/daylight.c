/* What the graph's tasks ask of the sun and of the environment. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <string.h>

static float finite_or_zero(float number)
{
    return isfinite(number) ? number : 0;
}

static void make_harmless(gobo_daylight *daylight)
{
    const float most_lux = 1e18f, widest = 1.6f;
    daylight->environment_turn = finite_or_zero(daylight->environment_turn);
    daylight->sun_turn = finite_or_zero(daylight->sun_turn);
    daylight->sun_size = fminf(fmaxf(daylight->sun_size, 0), widest);
    daylight->sun_lux = fminf(fmaxf(daylight->sun_lux, 0), most_lux);
    daylight->sun_gain = fminf(fmaxf(daylight->sun_gain, 0), most_lux);
    for (int i = 0; i < 3; i++) {
        daylight->to_sun[i] = finite_or_zero(daylight->to_sun[i]);
        daylight->sun_color[i] = fminf(fmaxf(daylight->sun_color[i], 0), most_lux);
    }
}

void gobo_world_follow_daylight(gobo_world *world, gobo_build *build)
{
    gobo_daylight wanted = {sizeof wanted, .sun_gain = 1};
    for (uint32_t i = 0; build->has_daylight && i < build->nodes.count; i++) {
        gobo_node *node = build->nodes.items[i];
        if (!node->adjust_daylight || node->top->disabled)
            continue;
        gobo_call call = gobo_node_call_of(node, "adjust_daylight");
        gobo_call_enter(&build->runtime->calls->frame, &call);
        node->adjust_daylight(&node->task, &wanted);
        gobo_call_leave(&build->runtime->calls->frame);
    }
    make_harmless(&wanted);
    gobo_daylight *held = &world->lights.daylight;
    world->state.environment_version += wanted.environment_turn != held->environment_turn;
    world->lights.unarranged |= memcmp((const char *)&wanted, (char *)held, sizeof wanted) != 0;
    *held = wanted;
}

static void turn_about_vertical(float direction[3], float angle)
{
    float c = cosf(angle), s = sinf(angle), x = direction[0];
    direction[0] = c * x + s * direction[2];
    direction[2] = c * direction[2] - s * x;
}

void gobo_daylight_aim(const gobo_daylight *daylight, bool is_the_scenes, float direction[3])
{
    const float *toward = daylight->to_sun;
    double length = hypot(hypot((double)toward[0], toward[1]), toward[2]);
    for (int i = 0; length > 0 && i < 3; i++)
        direction[i] = (float)(-toward[i] / length);
    float turn =
        daylight->sun_turn + (length > 0 || is_the_scenes ? 0 : daylight->environment_turn);
    if (turn != 0)
        turn_about_vertical(direction, turn);
}

void gobo_daylight_tint(const gobo_daylight *daylight, gobo_light *sun)
{
    const float most = 1e18f, *wanted = daylight->sun_color;
    float own = fmaxf(sun->color[0], fmaxf(sun->color[1], sun->color[2]));
    double lux = (double)daylight->sun_gain * (daylight->sun_lux > 0 ? daylight->sun_lux : own);
    bool colored = wanted[0] > 0 || wanted[1] > 0 || wanted[2] > 0;
    for (int i = 0; own > 0 && i < 3; i++) /* a hidden sun stays dark */
        sun->color[i] = (float)fmin(colored ? lux * wanted[i] : lux / own * sun->color[i], most);
    sun->spread = tanf(daylight->sun_size / 2);
}
