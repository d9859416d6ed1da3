/* clear, copy, blend and mipmaps, against formulas. */
#include "rig.h"

#include <math.h>

static void check_pixel(uint32_t x, uint32_t y, const double expected[4], double tolerance)
{
    for (int channel = 0; channel < 4; channel++)
        CHECK_NEAR(rig_pixel(x, y)[channel], expected[channel], tolerance);
}

static void clear_sets_each_target(void)
{
    gobo_renderer *renderer = rig_start(
        "{'gobo': 1, 'output': 'wipe.output', 'textures': {'a': {'format': 'rgba16f'},"
        " 'b': {'format': 'rgba8', 'scale': 0.5}, 'c': {'format': 'rgba32f', 'mips': 2}, 'z': "
        "{'format': 'd32f_s8'}},"
        " 'tasks': [{'name': 'wipe', 'type': 'clear', 'params': {'depth': 0.75, 'stencil': 3},"
        "  'inputs': {'target': 'a', 'target_1': 'b', 'target_2': 'c', 'depth': 'z'}}]}",
        7, 5);
    const char *const outputs[] = {"wipe.output", "wipe.output_1", "wipe.output_2"};
    for (int i = 0; i < 3; i++) {
        RIG_OK(gobo_renderer_show(renderer, outputs[i], RIG_ERROR));
        for (int red = 0; red < 2; red++) {
            rig_set("wipe.color=%d,0.2,0.4,1", red);
            rig_render(1, 0);
            check_pixel(6, 4, (double[]){red, 0.2, 0.4, 1}, 1e-3);
        }
    }
    RIG_OK(gobo_renderer_show(renderer, "wipe.output_depth", RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 0.75, 1e-6);

    rig_start("{'gobo': 1, 'output': 'a', 'textures': {'a': {}}, 'tasks': [{'name': 'wipe', "
              "'type': 'clear'}]}",
              1, 1);
    CHECK_CONTAINS(rig_refusal(), "nothing to clear");
}

/* With a sun this bright, the pre-exposure is far from 1. */
static void scene_colour_is_cleared_and_blended_as_light(void)
{
    gobo_renderer *renderer =
        rig_start("{'gobo': 1, 'output': 'mix.output', 'textures': {'a': {'meaning': "
                  "'color.scene'}, 'b': {}},"
                  " 'tasks': [{'name': 'back', 'type': 'clear', 'inputs': {'target': 'a'}, "
                  "'params': {'color': [200000, 0, 0, 1]}},"
                  "  {'name': 'tint', 'type': 'clear', 'inputs': {'target': 'b'}, 'params': "
                  "{'color': [0, 3000, 0, 1]}},"
                  "  {'name': 'mix', 'type': 'blend', 'inputs': {'source': 'tint.output', "
                  "'target': 'back.output'}, 'params': {'mode': 'add'}}]}",
                  2, 2);
    gobo_scene *scene = gobo_scene_create(RIG_ERROR);
    RIG_OK(scene);
    gobo_scene_id sun =
        gobo_scene_add_light(scene, GOBO_DESC(gobo_scene_light, .intensity = 100000), RIG_ERROR);
    RIG_OK(gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .light = sun), RIG_ERROR));
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    const float *pixel = rig_render(1, 0);
    CHECK_NEAR(pixel[0], 200000, 400);
    CHECK_NEAR(pixel[1], 3000, 6);
}

static const char *const modes[] = {"add",    "alpha", "premultiplied", "multiply",
                                    "screen", "min",   "max",           "transmittance"};

static double blended(uint32_t mode, double source, double alpha, double target)
{
    const double results[] = {source + target,
                              source * alpha + target * (1 - alpha),
                              source + target * (1 - alpha),
                              source * target,
                              1 - (1 - source) * (1 - target),
                              fmin(source, target),
                              fmax(source, target),
                              source + target * alpha};
    return results[mode];
}

static gobo_renderer *start_blend(const char *format)
{
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'mix.output', 'textures': {'a': {'format': '%s'}, 'b': "
             "{'scale': 0.5}, 'c': {}},"
             " 'tasks': [{'name': 'back', 'type': 'clear', 'inputs': {'target': 'a'}, 'params': "
             "{'color': [0.5, 0.25, 0.125, 1]}},"
             "  {'name': 'top', 'type': 'clear', 'inputs': {'target': 'b'}, 'params': {'color': "
             "[0.1, 0.4, 0.6, 0.75]}},"
             "  {'name': 'air', 'type': 'clear', 'inputs': {'target': 'c'}, 'params': {'color': "
             "[0.2, 0.5, 1, 1]}},"
             "  {'name': 'mix', 'type': 'blend', 'inputs': {'source': 'top.output', 'target': "
             "'back.output'}}]}",
             format);
    return rig_start(graph, 9, 3);
}

static void blend_follows_each_formula_in_each_format(void)
{
    const struct {
        const char *name;
        double tolerance;
    } formats[] = {{"rgba16f", 1.5e-3},
                   {"rgba32f", 5e-4},
                   {"rgba8", 5e-3},
                   {"rgba8_srgb", 8e-3},
                   {"r11g11b10f", 2e-2}};
    const double source[] = {0.1, 0.4, 0.6}, target[] = {0.5, 0.25, 0.125};
    for (uint32_t format = 0; format < GOBO_COUNT(formats); format++) {
        start_blend(formats[format].name);
        for (uint32_t i = 0; i < 2 * GOBO_COUNT(modes); i++) {
            double opacity = i % 2 ? 0.3 : 1;
            rig_set("mix.mode=%s", modes[i / 2]);
            rig_set("mix.opacity=%g", opacity);
            rig_render(1, 0);
            for (int c = 0; c < 3; c++)
                CHECK_NEAR(rig_pixel(8, 2)[c],
                           (1 - opacity) * target[c] +
                               opacity * blended(i / 2, source[c], 0.75, target[c]),
                           formats[format].tolerance);
        }
    }
}

static void blend_takes_a_transmittance_for_each_channel(void)
{
    gobo_renderer *renderer = start_blend("rgba16f");
    RIG_OK(gobo_graph_connect(renderer, "mix", "transmittance", "air.output", RIG_ERROR));
    rig_set("mix.mode=transmittance");
    rig_render(1, 0);
    check_pixel(0, 0, (double[]){0.5 * 0.2 + 0.1, 0.25 * 0.5 + 0.4, 0.125 + 0.6, 1}, 1.5e-3);
    RIG_OK(gobo_graph_set_enabled(renderer, "mix", false, RIG_ERROR));
    rig_render(1, 0);
    check_pixel(0, 0, (double[]){0.5, 0.25, 0.125, 1}, 0);
}

/* Red is x squared, and green is y. */
static void import_ramp(uint32_t width, uint32_t height)
{
    float pixels[15 * 9][4];
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            memcpy(pixels[y * width + x], (float[]){(float)(x * x), (float)y, 0, 1},
                   sizeof *pixels);
    rig_input("ramp", width, height, pixels[0]);
}

static void copy_scales(void)
{
    const char *graph =
        "{'gobo': 1, 'output': 'copy.output', 'textures': {'ramp': {}, 'a': {'format': 'rgba32f'}},"
        " 'tasks': [{'name': 'copy', 'type': 'copy', 'inputs': {'source': 'ramp', 'target': "
        "'a'}}]}";
    rig_start(graph, 15, 9);
    import_ramp(15, 9);
    rig_render(1, 0);
    check_pixel(13, 7, (double[]){169, 7, 0, 1}, 0);

    rig_start(graph, 3, 3);
    import_ramp(15, 9);
    rig_render(1, 0);
    check_pixel(1, 2, (double[]){(25 + 36 + 49 + 64 + 81) / 5.0, 7, 0, 1}, 1e-4);

    rig_start(graph, 30, 18);
    import_ramp(15, 9);
    rig_render(1, 0);
    check_pixel(5, 4, (double[]){0.75 * 4 + 0.25 * 9, 1.75, 0, 1}, 1e-4);
}

/* A task that shows the last mip of its source. */
static const gobo_port last_mip_ports[] = {
    {.name = "source", .doc = "Has mips"},
    {.name = "output", .doc = "Its last mip", .flags = GOBO_PORT_OUTPUT}};

static gobo_status record_last_mip(gobo_task *task)
{
    gobo_resource source = gobo_input(task, 0),
                  output = gobo_add_texture(task, .name = "output", .format = GOBO_FORMAT_RGBA32F);
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .id = gobo_info(task, source).mips - 1);
    gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = source);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = output);
    gobo_resolve(task, 1, output);
    return GOBO_OK;
}

static void copy_last_mip(gobo_task *task, gobo_cmd *cmd, uint32_t mip)
{
    cmd->api->copy(cmd, GOBO_REGION(gobo_input(task, 0), .mip = mip),
                   GOBO_REGION(gobo_output(task, 1)));
}

static const gobo_plugin last_mip = {
    .size = sizeof last_mip,
    .name = "last_mip",
    .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "last_mip", .doc = "Shows the last mip",
                                       .tables = GOBO_TABLES(GOBO_PORTS(last_mip_ports)),
                                       .record = record_last_mip, .execute = copy_last_mip))};

static void mipmaps_cover_every_texel_of_an_odd_size(void)
{
    RIG_OK(gobo_renderer_register(start_blend("rgba16f"), &last_mip, RIG_ERROR));
    rig_start("{'gobo': 1, 'output': 'last.output', 'textures': {'ramp': {}},"
              " 'tasks': [{'name': 'mips', 'type': 'mipmaps', 'inputs': {'target': 'ramp'}},"
              "  {'name': 'last', 'type': 'last_mip', 'inputs': {'source': 'mips.output'}}]}",
              1, 1);
    import_ramp(15, 9);
    rig_render(1, 0);
    check_pixel(0, 0, (double[]){14 * 29 / 6.0, 4, 0, 1}, 0.15);
    rig_set("mips.filter=max");
    rig_render(1, 0);
    check_pixel(0, 0, (double[]){14 * 14, 8, 0, 1}, 0);
    rig_set("mips.filter=min");
    rig_render(1, 0);
    check_pixel(0, 0, (double[]){0, 0, 0, 1}, 0);
}

TEST_MAIN(TEST(clear_sets_each_target), TEST(scene_colour_is_cleared_and_blended_as_light),
          TEST(blend_follows_each_formula_in_each_format),
          TEST(blend_takes_a_transmittance_for_each_channel), TEST(copy_scales),
          TEST(mipmaps_cover_every_texel_of_an_odd_size))
