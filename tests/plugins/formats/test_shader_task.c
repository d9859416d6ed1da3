/* The shader task: effects of one GLSL file. */
#include "rig.h"

#include <math.h>

enum {
    WIDTH = 4,
    HEIGHT = 2
};

#define GRAPH(inputs)                                                                              \
    "{'gobo': 1, 'output': 'fx.output', 'textures': {'picture': {},"                               \
    " 'grey': {'clear': [0.25, 0.25, 0.25, 1]}}, 'tasks': [{'name': 'fx', 'type': 'shader',"       \
    " 'inputs': {'source': 'picture'" inputs "}}]}"

/* The source's texel x, y is (x / 4, y / 2, 0.5, 1). Each shader gets a file of its own. */
static void start(const char *graph, const char *file, const char *code)
{
    float pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x], (float[]){(float)x / WIDTH, (float)y / HEIGHT, 0.5f, 1},
                   sizeof pixels[y][x]);
    rig_start(graph, WIDTH, HEIGHT);
    rig_input("picture", WIDTH, HEIGHT, pixels[0][0]);
    rig_set("fx.file=%s", test_write_text(file, code));
}

static double from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void check_pixel(uint32_t x, uint32_t y, double red, double green, double blue)
{
    CHECK_NEAR(rig_pixel(x, y)[0], red, 2e-3);
    CHECK_NEAR(rig_pixel(x, y)[1], green, 2e-3);
    CHECK_NEAR(rig_pixel(x, y)[2], blue, 2e-3);
}

static void uniforms_become_parameters_and_ports(void)
{
    start(GRAPH(", 'extra': 'grey'"), "gain.glsl",
          "uniform float gain = 0.5; // [0, 2] How bright\n"
          "uniform vec3 tint = vec3(1.0, 0.5f, 0); // [color]\n"
          "uniform int steps = 1;\n"
          "uniform bool addExtra;\n"
          "uniform sampler2D Extra;\n"
          "/* uniform mat4 unused; */\n"
          "void main() {\n"
          "    vec3 color = source_load(gobo_pixel()).rgb * tint * gain * steps;\n"
          "    if (addExtra) color += Extra_load(gobo_pixel()).rgb;\n"
          "    result_store(gobo_pixel(), vec4(color, 1));\n"
          "}\n");
    rig_set("fx.gain=0.25");
    rig_render(1, 0);
    check_pixel(2, 1, 0.125, 0.0625, 0);
    rig_set("fx.tint=0,1,1");
    rig_set("fx.steps=2");
    rig_set("fx.addExtra=true");
    rig_render(1, 0);
    check_pixel(2, 1, 0.25, 0.5, 0.5);
}

static void main_image_has_shadertoys_inputs(void)
{
    start(GRAPH(""), "toy.glsl",
          "void mainImage(out vec4 color, in vec2 at) {\n"
          "    color = vec4(at / iResolution.xy, iTime, 0);\n"
          "}\n");
    rig_render(1, 0.75);
    check_pixel(0, 0, from_srgb(0.5 / WIDTH), from_srgb(1.5 / HEIGHT), from_srgb(0.75));
    check_pixel(3, 1, from_srgb(3.5 / WIDTH), from_srgb(0.5 / HEIGHT), from_srgb(0.75));
    CHECK_NEAR(rig_pixel(0, 0)[3], 1, 0);
}

static void channels_come_back_unchanged(void)
{
    start(GRAPH(", 'channel3': 'grey'"), "channels.glsl",
          "uniform sampler2D iChannel0;\n"
          "void mainImage(out vec4 color, in vec2 at) {\n"
          "    vec2 uv = at / iResolution.xy;\n"
          "    color = texture(iChannel0, uv) + texture(iChannel1, uv) + texture(iChannel2, uv);\n"
          "    color.b = texture(iChannel3, uv).b;\n"
          "}\n");
    rig_render(1, 0);
    check_pixel(1, 0, 0.25, 0, 0.25);
    check_pixel(3, 1, 0.75, 0.5, 0.25);
}

static void a_compute_shader_can_have_its_own_layout(void)
{
    start(GRAPH(""), "bare.glsl",
          "#version 450\n"
          "layout(local_size_x = 2, local_size_y = 1) in;\n"
          "layout(binding = 0) uniform sampler2D picture;\n"
          "layout(binding = 1) uniform writeonly image2D target;\n"
          "void main() {\n"
          "    ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n"
          "    imageStore(target, p, texelFetch(picture, p, 0).grba);\n"
          "}\n");
    rig_render(1, 0);
    check_pixel(3, 1, 0.5, 0.75, 0.5);
}

static void errors_give_the_users_file_and_line(void)
{
    test_write_text("part.glsl", "\r\n\r\nfloat half_of(float x) { return y; }\r\n");
    static const char *const cases[][3] = {
        {"a \"b\".glsl", "#include <gobo/noise.glsl>\n/*\n*/\nvoid main() { oops; }\n",
         "a \"b\".glsl:4: error: 'oops'"},
        {"whole.glsl", "#include \"part.glsl\"\nvoid main() {}\n", "part.glsl:3: error: 'y'"},
        {"matrix.glsl", "\nuniform mat4 m;\nvoid main() {}\n", "matrix.glsl:2: a uniform must be"},
        {"range.glsl", "uniform float a = 3; // [0, 1]\nvoid main() {}\n",
         "range.glsl:1: a parameter's default"},
        {"lost.glsl", "#include \"absent.glsl\"\n", "absent.glsl"},
        {"plural.glsl", "uniform sampler2D normals;\nvoid main() {}\n", "depth, normal, velocity"},
        {"pushed.glsl", "\nlayout(push_constant) uniform S { float a; };\nvoid main() {}\n",
         "pushed.glsl:2: nothing"},
        {"twice.glsl",
         "GOBO_TEXTURE(0, other)\n"
         "void main() { result_store(ivec2(0), source_at(vec2(0)) + other_at(vec2(1))); }\n",
         "share binding 0"},
        {"empty.glsl", "float nothing;\n", "empty.glsl has neither"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start(GRAPH(""), cases[i][0], cases[i][1]);
        CHECK_CONTAINS(rig_refusal(), cases[i][2]);
    }
}

/* A graph file can name any file, and a shader include any. */
static void errors_quote_no_other_kind_of_file(void)
{
    test_write_text("passwords", "\nhunter2 main hunter2;\n");
    static const char *const cases[][3] = {
        {"notes.txt", "the main password:\n#error hunter2\n", "notes.txt has neither"},
        {"program.c", "#include <hunter2.h>\nint main() {}\n", "program.c has neither"},
        {"nosy.glsl", "#include \"passwords\"\nvoid main() {}\n", "passwords:2: error"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start(GRAPH(""), cases[i][0], cases[i][1]);
        CU_ASSERT_PTR_NULL(strstr(rig_refusal(), "hunter2"));
        CHECK_ERROR(RIG_ERROR, MALFORMED, cases[i][2]);
    }
}

static void history_is_the_frame_before(void)
{
    start("{'gobo': 1, 'output': 'fx.output', 'textures': {'picture': {}, 'last': {'keep': "
          "'history'}},"
          " 'tasks': [{'name': 'fx', 'type': 'shader', 'inputs': {'source': 'picture', 'last': "
          "'last'}},"
          " {'type': 'copy', 'inputs': {'source': 'fx.output', 'target': 'last'}}]}",
          "count.glsl",
          "uniform sampler2D last;\n"
          "void main() { result_store(gobo_pixel(), last_load(gobo_pixel()) + 0.125); }\n");
    rig_render(5, 0);
    check_pixel(1, 1, 0.625, 0.625, 0.625);
}

static void main_image_reads_samplers_from_the_top_left(void)
{
    start(GRAPH(", 'mask': 'picture'"), "mask.glsl",
          "#include <gobo/color.glsl>\n"
          "uniform sampler2D mask;\n"
          "void mainImage(out vec4 color, vec2 at) {\n"
          "    color.rgb = gobo_to_srgb(mask_load(ivec2(3, 1)).rgb * 4.0);\n"
          "}\n");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(0, 0)[0], 3, 0.01);
    CHECK_NEAR(rig_pixel(0, 0)[1], 2, 0.01);
}

TEST_MAIN(TEST(uniforms_become_parameters_and_ports), TEST(main_image_has_shadertoys_inputs),
          TEST(channels_come_back_unchanged), TEST(a_compute_shader_can_have_its_own_layout),
          TEST(errors_give_the_users_file_and_line), TEST(errors_quote_no_other_kind_of_file),
          TEST(history_is_the_frame_before), TEST(main_image_reads_samplers_from_the_top_left))
