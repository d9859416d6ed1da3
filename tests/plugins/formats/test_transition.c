/* GL Transitions. */
#include "effect_rig.h"

static void it_goes_from_the_source_to_the_other_picture(void)
{
    test_write_text("rise.glsl",
                    "vec4 transition(vec2 uv) {\n"
                    "    return uv.y < progress ? getToColor(uv) * vec4(ratio, 1, 1, 1)\n"
                    "                           : getFromColor(uv);\n"
                    "}\n");
    start_wired("transition", "rise.glsl", "'source': 'picture', 'to': 'grey'");
    rig_render(1, 0);
    CHECK_ENCODED(2, 3, 0.25, 0.75, 0.5);
    rig_set("fx.progress=0.5");
    rig_render(1, 0);
    CHECK_ENCODED(2, 1, 0.25, 0.25, 0.5);
    CHECK_ENCODED(2, 2, 0.25 * WIDTH / HEIGHT, 0.25, 0.25);
}

static void comments_give_defaults(void)
{
    start_effect("transition", "defaults.glsl",
                 "uniform float a; // = 0.1 ; // the first\n"
                 "uniform float b /* = 1./5. */;\n"
                 "uniform vec2 c /*= vec2(.1, .2)*/, d /* = vec2(.05) */;\n"
                 "uniform ivec2 e, f; // = ivec2(3, 4)\n"
                 "uniform bool g; // = true\n"
                 "uniform int unset;\n"
                 "vec4 transition(vec2 uv) {\n"
                 "    return vec4(a + b, c.y + d.x, g ? float(e.x + f.y + unset) / 10. : 0., 1);\n"
                 "}\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.25, 0.7);
    rig_set("fx.e=1,1");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.25, 0.5);
}

static void a_sampler_is_a_port_and_no_source_is_needed(void)
{
    test_write_text(
        "luma.glsl",
        "uniform sampler2D lumaMap;\n"
        "vec4 transition(vec2 uv) { return texture2D(lumaMap, uv) + getFromColor(uv); }\n");
    start_wired("transition", "luma.glsl", "'lumamap': 'picture'");
    rig_render(1, 0);
    CHECK_ENCODED(6, 1, 0.75, 0.25, 0.5);
}

static void errors_give_the_line(void)
{
    start_effect("transition", "bad.glsl",
                 "\nuniform float a; // = oops\nvec4 transition(vec2 uv) { return vec4(a); }\n");
    CHECK_REFUSED(MALFORMED, "bad.glsl:2: error: 'oops'");
    start_effect("transition", "other.txt", "hunter2\n");
    CHECK_REFUSED(MALFORMED, "other.txt has no function vec4 transition");
}

TEST_MAIN(TEST(it_goes_from_the_source_to_the_other_picture), TEST(comments_give_defaults),
          TEST(a_sampler_is_a_port_and_no_source_is_needed), TEST(errors_give_the_line))
