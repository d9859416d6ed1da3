/* GLSL behaves as it does in WebGL. Each shader's comment works out what it must give. */
#include "effect_rig.h"

static void run(const char *file, const char *code)
{
    start_effect("shader", file, code);
    rig_render(1, 0);
}

static void variables_start_at_zero(void)
{
    run("zero.glsl",
        "struct Ray { vec2 at; float hits[2]; } first;\n"
        "float total, parts[3];\n"
        "void add(out float sum, float step) { sum += step; }\n"
        "float nothing(bool ever) { if (ever) return 1.; }\n"
        "void mainImage(out vec4 o, vec2 p) {\n"
        "    for (int outer; outer < 2; outer++)\n"
        "        for (float i, step = .05; i < 2.; i++) {\n"
        "            Ray ray; highp float[2] pair;\n"
        "            ray.hits[1] += step; pair[0] += step;\n"
        "            total += ray.hits[1] + pair[0];\n" /* 4 x 0.1 */
        "        }\n"
        "    float kept = .7; add(kept, .2);\n"
        "    o += vec4(total, kept, .1 + nothing(p.x < 0.) + parts[2] + first.at.y, 1);\n"
        "}\n");
    CHECK_ENCODED(1, 1, 0.4, 0.2, 0.1);
}

static void y_points_up(void)
{
    run("up.glsl", "void mainImage(out vec4 o, vec2 p) {\n"
                   "    o = vec4(gl_FragCoord.y / 8., dFdy(p.y) * .5,\n"
                   "             texelFetch(iChannel0, ivec2(0), 0).g, 1);\n"
                   "}\n");
    CHECK_ENCODED(0, 0, (HEIGHT - 0.5) / 8, 0.5, (HEIGHT - 1.0) / HEIGHT);
}

static void names_and_macros_are_the_users(void)
{
    run("names.glsl",
        "#define a .2\n#define y .4\n#define x 1\n#define color 2\n#define rgb 3\n"
        "#define SUM(m, n) /* over\n two lines */ (m + n)\n"
        "struct buffer { float sampler, shared; };\n"
        "float filter(buffer sample) { return SUM(sample.sampler, sample.shared); }\n"
        "#define mainImage(o, p) float flat = a, texture = y;"
        " o = vec4(flat, texture2D(iChannel1, p).r + texture, filter(buffer(a, y)), x)\n");
    CHECK_ENCODED(0, 0, 0.2, 0.4, 0.6);
}

static void a_file_can_define_what_its_host_lacks(void)
{
    run("own.glsl",
        "precision mediump float;\n"
        "#extension GL_OES_standard_derivatives : require\n"
        "#if !defined(GL_ES) || __VERSION__ != 300\n#error this is WebGL 2\n#endif\n"
        "float round(float v) { return v + .1; }\n"
        "float distance(vec2 p, vec2 q) { return 2. * distance(p.x, q.x); }\n"
        "int max(int p, int q) { return p > q ? p : q; }\n"
        "float max(float p, float q, float r) { return max(p, max(q, r)); }\n"
        "void mainImage(out vec4 o, vec2 p) {\n"
        "    mediump float fine = 4096. + p.x;\n" /* a half float would lose the fraction */
        "    o = vec4(round(.2), distance(vec2(.1, 9), vec2(.3, 0)),\n"
        "             max(0., fract(fine), .1) * float(max(1, 0)), 1);\n"
        "}\n");
    CHECK_ENCODED(0, 0, 0.3, 0.4, 0.5);
}

static void a_macros_argument_can_be_empty(void)
{
    run("empty.glsl",
        "#define TWICE(v) HALF() * 2. v\n#define HALF(v) (.1 v)\n#define NAMED(s) tone##s\n"
        "void mainImage(out vec4 o, vec2 p) {\n"
        "    float NAMED() = .5; o = vec4(TWICE( ), TWICE(+ .1), tone, 1);\n"
        "}\n");
    CHECK_ENCODED(0, 0, 0.2, 0.3, 0.5);
}

static void whole_powers_of_negative_numbers_work(void)
{
    run("powers.glsl", "const float EIGHT = pow(2., 3.), FOUR = pow(-2., 2.);\n"
                       "void mainImage(out vec4 o, const vec2 p) {\n"
                       "    float list[int(pow(2., 3.))];\n"
                       "    o = vec4(pow(-p.x, 2.0), -pow(-p.x, 3.), FOUR / EIGHT + list[7], 1);\n"
                       "}\n");
    CHECK_ENCODED(0, 0, 0.25, 0.125, 0.5);
}

static void defaults_are_constant_expressions(void)
{
    run("defaults.glsl", "const float THIRD = 1. / 3.;\n"
                         "#define MODE 2\n"
                         "#if MODE == 1\nuniform float level = 0.9;\nuniform mat4 never;\n"
                         "#else\nuniform float level = 1.0/2.0; // [0, 1] A half\n#endif\n"
                         "uniform int n = 0x10, m = 1 << 2;\n"
                         "uniform vec2 pair =\n    vec2(THIRD, cos(0.)) * .6;\n"
                         "uniform bool on = MODE > 1;\n"
                         "void mainImage(out vec4 o, vec2 p) {\n"
                         "    o = vec4(on ? level : 0., float(n + m) / 100., pair.y - pair.x, 1);\n"
                         "}\n");
    CHECK_ENCODED(0, 0, 0.5, 0.2, 0.4);
    rig_set("fx.level=0.25");
    rig_set("fx.m=14");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.25, 0.3, 0.4);
}

static void lines_survive_branches_and_includes(void)
{
    test_write_text("unused.glsl", "\n\n\n\n\n");
    start_effect("shader", "lines.glsl",
                 "#if 0\n#include \"unused.glsl\"\n#endif\n"
                 "#define LONG 1 + \\\n 2\n"
                 "uniform float level =\n .5;\n"
                 "void mainImage(out vec4 o, vec2 p) { float sum;\n"
                 "    o = oops;\n}\n");
    CHECK_REFUSED(MALFORMED, "lines.glsl:9: error: 'oops'");
}

TEST_MAIN(TEST(variables_start_at_zero), TEST(y_points_up), TEST(names_and_macros_are_the_users),
          TEST(a_file_can_define_what_its_host_lacks), TEST(whole_powers_of_negative_numbers_work),
          TEST(a_macros_argument_can_be_empty), TEST(defaults_are_constant_expressions),
          TEST(lines_survive_branches_and_includes))
