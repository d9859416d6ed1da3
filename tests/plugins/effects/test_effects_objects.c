/* Effects on chosen objects, sprites, particles and the compute task. The stage's picture is 40
 * pixels high, so at a distance of 4, a unit is 10 pixels. */
#include "stage.h"

enum {
    SIZE = 40,
    MIDDLE = SIZE / 2
};

static void add_card(const char *name, float x, float z, float half, float grey)
{
    stage_quad(XYZ(x, 0, z), XYZ(half, 0, 0), XYZ(0, half, 0),
               (gobo_scene_material){
                   .name = name, .base_color = {0, 0, 0, 1}, .emissive = {grey, grey, grey}});
}

/* The chosen card covers pixels 10 to 29, and a nearer one hides all that lies right of 25. */
static void start(const char *type)
{
    stage_scene(type, SIZE, SIZE);
    add_card("chosen", 0, -4, 1, 0.5f);
    add_card("screen", 1.25f, -2, 1, 0.25f);
    rig_set("fx.query=material=chosen");
}

/* For a type that has a "target" in place of a "source". */
static void start_over(const char *tasks)
{
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'fx.output', 'textures': {'color': {'clear': [0, 0, 0, 1]}},"
             " 'tasks': [{'name': 'scene', 'type': 'object_renderer',"
             "            'inputs': {'target': 'color', 'depth': 'scene_depth'}}, %s]}",
             tasks);
    for (char *quote = graph; (quote = strchr(quote, '\''));)
        *quote = '"';
    stage_scene("blur", SIZE, SIZE);
    RIG_OK(gobo_graph_parse(stage_renderer(), graph, RIG_ERROR));
}

static double red_at(uint32_t x)
{
    return rig_pixel(x, MIDDLE)[0];
}

/* A Gaussian blur of a straight edge, that far outside it. */
static double blurred_edge(double outside, double radius)
{
    return erfc(outside / radius / sqrt(2)) / 2;
}

static void a_glow_is_the_blurred_emission(void)
{
    start_over("{'name': 'fx', 'type': 'glow_layer', 'inputs': {'target': 'color'},"
               " 'params': {'query': 'material=chosen', 'radius': 2, 'intensity': 2}}");
    add_card("chosen", 0, -4, 1, 0.5f);
    add_card("screen", 1.25f, -2, 1, 0.25f);
    rig_render(1, 0);
    CHECK_NEAR(red_at(8), blurred_edge(1.5, 2), 0.01);
    CHECK_NEAR(red_at(26), 0.25 + blurred_edge(1.5, 2), 0.01);
    CHECK_NEAR(red_at(37), 0.25, 0.001);
    rig_set("fx.occlusion=false");
    rig_render(1, 0);
    CHECK_NEAR(red_at(31), 0.25 + blurred_edge(1.5, 2), 0.01);
}

static void a_highlight_lies_along_the_silhouette(void)
{
    start("highlight_layer");
    rig_set("fx.color=1,0,0,1");
    rig_set("fx.radius=2");
    rig_render(1, 0);
    CHECK_NEAR(red_at(8), pow(2 * blurred_edge(1.5, 2), 2), 0.015);
    CHECK_NEAR(red_at(17), 0.5, 0.002);
    CHECK_NEAR(red_at(37), 0.25, 0.001);
}

static void an_outline_knows_where_it_is_hidden(void)
{
    start("selection_outline");
    rig_set("fx.color=1,0,0,1");
    rig_set("fx.hidden_color=0,0,0,0.5");
    rig_render(1, 0);
    const double expected[][2] = {{7, 0},     {8, 1},      {9, 1},    {10, 0.5},
                                  {25, 0.25}, {31, 0.125}, {32, 0.25}};
    for (uint32_t i = 0; i < GOBO_COUNT(expected); i++)
        CHECK_NEAR(red_at((uint32_t)expected[i][0]), expected[i][1], 0.001);
}

static void boxes_follow_their_objects(void)
{
    start("bounding_boxes");
    rig_set("fx.width=2");
    rig_set("fx.hidden_color=0,0,0,1");
    rig_render(1, 0);
    const double expected[][2] = {{8, 0}, {9, 1}, {10, 1}, {11, 0.5}, {25, 0.25}, {29, 0}, {30, 0}};
    for (uint32_t i = 0; i < GOBO_COUNT(expected); i++)
        CHECK_NEAR(red_at((uint32_t)expected[i][0]), expected[i][1], 0.01);
}

static void a_utility_layer_ignores_the_scenes_depth(void)
{
    start_over("{'name': 'fx', 'type': 'utility_layer', 'inputs': {'target': 'color'},"
               " 'params': {'query': 'material=chosen'}}");
    add_card("chosen", 0, -4, 1, 0.5f);
    add_card("screen", 1.25f, -2, 1, 0);
    rig_render(1, 0);
    CU_ASSERT(red_at(15) > 0.1);
    CHECK_NEAR(red_at(28), red_at(15), 0.01);
    CHECK_NEAR(red_at(32), 0, 0);
}

static void only_objects_that_touch_are_blended(void)
{
    start("mesh_blending");
    add_card("beside", -2, -4, 1, 1);
    rig_set("fx.query=*");
    rig_set("fx.width=0.5");
    rig_render(1, 0);
    CHECK_NEAR(red_at(9) + red_at(10), 1.5, 0.03);
    CHECK_NEAR(red_at(9) - red_at(10), 0, 0.11);
    CHECK_NEAR(red_at(3), 1, 0);
    CHECK_NEAR(red_at(24), 0.5, 0);
    rig_set("fx.query=!material=beside,*");
    rig_render(1, 0);
    CHECK_NEAR(red_at(10), 0.5, 0);
}

static void a_shifted_camera_has_parallax(void)
{
    start_over("{'name': 'eye', 'type': 'view_camera', 'params': {'shift': 0.5, 'convergence': 8}},"
               "{'type': 'clear', 'inputs': {'target': 'color'}},"
               "{'name': 'fx', 'type': 'object_renderer',"
               " 'inputs': {'target': 'color', 'camera': 'eye.output'}}");
    add_card("", 0.05f, -4, 0.5f, 1);
    rig_render(1, 0);
    CHECK_NEAR(stage_moments(SIZE, SIZE, 0).mean[0], 20.5 - 0.5 * SIZE * (1.0 / 4 - 1.0 / 8), 0.01);
}

static void a_sprite_plays_its_sheet(void)
{
    uint8_t cells[2][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}};
    RIG_OK(gobo_image_save("sheet.png", &(gobo_image){2, 1, .pixels = cells}, RIG_ERROR));
    start_over(
        "{'name': 'fx', 'type': 'sprites', 'inputs': {'target': 'color'}, 'params':"
        " {'file': 'sheet.png', 'sheet': [2, 1], 'rate': 1, 'size': 2, 'position': [0, 0, -4]}}");
    add_card("screen", 1.25f, -2, 1, 0.25f);
    for (int time = 0; time < 3; time++) {
        rig_render(1, time);
        CHECK_NEAR(red_at(10), 1 - time % 2, 0.002);
        CHECK_NEAR(rig_pixel(10, MIDDLE)[1], time % 2, 0.002);
        CHECK_NEAR(red_at(9), 0, 0);
        CHECK_NEAR(red_at(27), 0.25, 0);
    }
}

static void a_sprite_is_as_bright_as_white_in_the_sun(void)
{
    start_over("{'type': 'sun', 'params': {'lux': 50000, 'color': [1, 1, 1]}},"
               "{'name': 'fx', 'type': 'sprites', 'inputs': {'target': 'scene.output'},"
               " 'params': {'file': 'white.png', 'size': 2, 'position': [0, 0, -4]}}");
    RIG_OK(gobo_image_save(
        "white.png", &(gobo_image){1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}}, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(red_at(MIDDLE), 50000 / acos(-1), 50);
}

static void a_particle_falls_against_drag(void)
{
    start_over(
        "{'name': 'fx', 'type': 'particles', 'inputs': {'target': 'color'}, 'params':"
        " {'count': 1, 'scale': 1, 'position': [-1, 0, -4], 'velocity': [2, 0, 0], 'drag': 0.5,"
        "  'gravity': [0, -2, 0], 'spread': 0, 'turbulence': 0, 'variation': 0, 'size': 0.8,"
        "  'start': 5, 'cycles': 1}}");
    rig_render(1, 6);
    moments dot = stage_moments(SIZE, SIZE, 0);
    double coasted = (1 - exp(-0.5)) / 0.5;
    CHECK_NEAR(dot.mean[0], MIDDLE + 10 * (2 * coasted - 1), 0.05);
    CHECK_NEAR(dot.mean[1], MIDDLE + 10 * 2 * (1 - coasted) / 0.5, 0.05);
    for (int time = 3; time <= 9; time += 6) {
        rig_render(1, time);
        CHECK_NEAR(stage_moments(SIZE, SIZE, 0).sum, 0, 0);
    }
}

/* Sixteen piles of sprites, in a scrambled order. Each is as red as its pile's nearest is. */
static void computed_sprites_are_sorted(void)
{
    test_write_text("piles.comp",
                    "#include <gobo/sprite.glsl>\n"
                    "uniform int count;\n"
                    "layout(std430, binding = 0) writeonly buffer Rows { gobo_sprite rows[]; };\n"
                    "void main() {\n"
                    "    uint i = gl_GlobalInvocationID.x, rank = i * 997u % uint(count);\n"
                    "    float z = 2.0 + 0.001 * float(rank);\n"
                    "    vec2 at = vec2(rank % 4u, rank / 4u % 4u) * 0.25 - 0.3625;\n"
                    "    if (i < rows.length())\n"
                    "        rows[i] = gobo_sprite(vec3(at, -1) * z, 0.2 * z, vec4(rank < 16u, 0, "
                    "0, 1), 0, 0);\n"
                    "}\n");
    start_over(
        "{'name': 'make', 'type': 'compute', 'params': {'file': 'piles.comp', 'count': 1500}},"
        "{'name': 'fx', 'type': 'sprites',"
        " 'inputs': {'target': 'color', 'sprites': 'make.output_rows'}}");
    rig_render(1, 0);
    for (uint32_t pile = 0; pile < 16; pile++)
        CHECK_NEAR(rig_pixel(5 + pile % 4 * 10, 4 + pile / 4 * 10)[0], 1, 0.002);
}

static void buffers_go_from_shader_to_shader(void)
{
    test_write_text("count.comp", "uniform float step = 2.0;\n"
                                  "layout(binding = 0) buffer Sums { float sums[100]; };\n"
                                  "void main() { uint i = gl_GlobalInvocationID.x;\n"
                                  "              if (i < 100u) sums[i] += step * float(i); }\n");
    test_write_text(
        "show.comp",
        "layout(binding = 0) readonly buffer Values { float values[]; };\n"
        "void main() { result_store(gobo_pixel(), vec4(values[80 + gobo_pixel().x])); }\n");
    start_over("{'name': 'count', 'type': 'compute', 'params': {'file': 'count.comp'}},"
               "{'name': 'fx', 'type': 'compute', 'params': {'file': 'show.comp'},"
               " 'inputs': {'values': 'count.output_sums'}}");
    rig_render(3, 0);
    CHECK_NEAR(red_at(19), 3 * 2 * 99, 0);
    gobo_past past = {sizeof past};
    gobo_graph_past(stage_renderer(), &past);
    CU_ASSERT(past.flags & GOBO_PAST_ALL);
    CU_ASSERT_STRING_EQUAL(gobo_graph_file_type(stage_renderer(), "show.comp", RIG_ERROR),
                           "compute");

    test_write_text("more.comp",
                    "layout(binding = 0) readonly buffer Values { float values[101]; };\n"
                    "void main() { result_store(gobo_pixel(), vec4(values[100])); }\n");
    rig_set("fx.file=more.comp");
    CHECK_CONTAINS(rig_refusal(), "needs a buffer of 404 bytes, but gets one of 400");
}

TEST_MAIN(TEST(a_glow_is_the_blurred_emission), TEST(a_highlight_lies_along_the_silhouette),
          TEST(an_outline_knows_where_it_is_hidden), TEST(boxes_follow_their_objects),
          TEST(a_utility_layer_ignores_the_scenes_depth), TEST(only_objects_that_touch_are_blended),
          TEST(a_shifted_camera_has_parallax), TEST(a_sprite_plays_its_sheet),
          TEST(a_sprite_is_as_bright_as_white_in_the_sun), TEST(a_particle_falls_against_drag),
          TEST(computed_sprites_are_sorted), TEST(buffers_go_from_shader_to_shader))
