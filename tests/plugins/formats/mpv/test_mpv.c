/* mpv user shaders. The expected values follow from mpv's manual and from BT.709. */
#include "../effect_rig.h"

#define MAIN_HOOK "//!HOOK MAIN\n//!BIND HOOKED\n"

static void render(const char *text)
{
    start_effect("mpv", "fx.hook", text);
    rig_render(1, 0);
}

static void stages_run_in_the_players_order(void)
{
    render("//!HOOK OUTPUT\n//!BIND HOOKED\n//!BIND HALF\n"
           "vec4 hook() { return vec4(HOOKED_texOff(0).r, HALF_size / 10.0, 0); }\n"
           "//!HOOK LINEAR\n//!BIND HOOKED\n"
           "vec4 hook() { return LINEAR_tex(LINEAR_pos) * 0.5; }\n" MAIN_HOOK
           "//!SAVE HALF\n//!WIDTH HOOKED.w 2 /\n//!HEIGHT OUTPUT.h 1 -\n"
           "vec4 hook() { return vec4(0); }\n" MAIN_HOOK "//!WHEN OUTPUT.w MAIN.w >\n"
           "vec4 hook() { return vec4(0); }\n" MAIN_HOOK "//!BIND NEVER_SAVED\n"
           "vec4 hook() { return vec4(0); }\n" MAIN_HOOK
           "vec4 hook() { return HOOKED_texOff(vec2(1, 0)); }\n");
    CHECK_ENCODED(3, 0, to_srgb(from_srgb(0.5) / 2), WIDTH / 20.0, (HEIGHT - 1) / 10.0);
    CHECK_NEAR(rig_pixel(3, 0)[3], 1, 0);
}

static void luma_and_chroma_are_planes(void)
{
    render("//!HOOK LUMA\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0) + 0.1; }\n");
    CHECK_ENCODED(2, 1, 0.35, 0.35, 0.6);
    render(
        "//!HOOK CHROMA\n//!WHEN CHROMA.w LUMA.w <\nvec4 hook() { return vec4(128. / 255.); }\n");
    CHECK_ENCODED(2, 1, 0.25, 0.25, 0.5);
    rig_set("fx.video=yuv420");
    rig_render(1, 0);
    double luma = (0.2126 + 0.7152) * 0.25 + 0.0722 * 0.5;
    CHECK_ENCODED(2, 1, luma, luma, luma);
}

/* The first hook moves the picture right by a texel, and says so. The scaler, or a hook that
 * aligns, moves it back. */
static void offsets_are_undone(void)
{
#define SHIFT MAIN_HOOK "//!OFFSET 1 0\nvec4 hook() { return HOOKED_texOff(vec2(-1, 0)); }\n"
    render(SHIFT "//!HOOK POSTKERNEL\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0); }\n");
    CHECK_ENCODED(2, 1, 0.25, 0.25, 0.5);
    render(SHIFT MAIN_HOOK "//!OFFSET ALIGN\nvec4 hook() { return HOOKED_tex(HOOKED_pos); }\n");
    CHECK_ENCODED(2, 1, 0.25, 0.25, 0.5);
}

/* The scalers' kernels are even and sum to 1, so a line in linear light stays where it is. */
static void the_result_is_scaled_to_the_screen(void)
{
    render(MAIN_HOOK "//!WIDTH HOOKED.w 2 *\n"
                     "vec4 hook() { return delinearize(vec4(HOOKED_pos.xxx, 1)); }\n");
    CHECK_NEAR(rig_pixel(3, 0)[0], 3.5 / WIDTH, 0.002);
    render(MAIN_HOOK "//!WIDTH 3\n//!HEIGHT 1\nvec4 hook() { return vec4(0.2, 0.4, 0.6, 1); }\n");
    CHECK_ENCODED(5, 2, 0.2, 0.4, 0.6);
}

static void compute_and_fragment_hooks_run(void)
{
    render(MAIN_HOOK
           "//!COMPUTE 4 2 2 2\n"
           "void hook() {\n"
           "    ivec2 at = ivec2(gl_GlobalInvocationID) * ivec2(2, 1);\n"
           "    for (int i = 0; i < 2; i++)\n"
           "        imageStore(out_image, at + ivec2(i, 0), vec4(gl_WorkGroupID, 1) * .4);\n"
           "}\n" MAIN_HOOK
           "vec4 hook() { return vec4(HOOKED_texOff(0).rg, dFdy(HOOKED_pos.y), 1); }\n");
    CHECK_ENCODED(7, 1, 0.4, 0, 1.0 / HEIGHT);
    CHECK_ENCODED(1, 3, 0, 0.4, 1.0 / HEIGHT);
}

static void textures_and_buffers_hold_their_data(void)
{
    render(MAIN_HOOK "//!BIND ROW\n//!BIND HALVES\n//!BIND FIXED\n//!BIND TOTAL\n//!COMPUTE 8 4\n"
                     "void hook() {\n"
                     "    float so_far = total;\n"
                     "    barrier();\n"
                     "    total = so_far + step;\n"
                     "    imageStore(out_image, ivec2(gl_GlobalInvocationID),\n"
                     "        vec4(texture(ROW, 0.75).g, HALVES_tex(vec2(0.5)).r, so_far, 1));\n"
                     "}\n"
                     "//!TEXTURE ROW\n//!SIZE 2\n//!FORMAT rgb8\n000000 003300\n"
                     "//!TEXTURE HALVES\n//!SIZE 2 1\n//!FORMAT r16f\n//!FILTER LINEAR\n"
                     "0000803e0000403F\n"
                     "//!BUFFER FIXED\n//!VAR float step\n0000803e\n"
                     "//!BUFFER TOTAL\n//!VAR vec3 unused[2]\n//!VAR float total\n//!STORAGE\n");
    CHECK_ENCODED(0, 0, 0.2, 0.5, 0);
    rig_render(3, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.5, 0.75);
}

static void parameters_reach_code_and_conditions(void)
{
    render("//!PARAM gain\n//!TYPE float\n//!MINIMUM 0\n0.2\n\n"
           "//!PARAM mode\n//!TYPE ENUM DEFINE\nLOW\nHIGH\n\n"
           "//!PARAM count\n//!TYPE uint\n1\n\n" MAIN_HOOK "//!WHEN count\n"
           "vec4 hook() {\n#if mode == HIGH\n    return vec4(gain, 0.6, count / 10., 1);\n"
           "#else\n    return vec4(gain, 0.4, count / 10., 1);\n#endif\n}\n");
    CHECK_ENCODED(2, 1, 0.2, 0.4, 0.1);
    rig_set("fx.gain=0.8");
    rig_set("fx.mode=HIGH");
    rig_render(1, 0);
    CHECK_ENCODED(2, 1, 0.8, 0.6, 0.1);
    rig_set("fx.count=0");
    rig_render(1, 0);
    CHECK_ENCODED(2, 1, 0.25, 0.25, 0.5);
}

static void errors_give_the_line(void)
{
    static const char *const cases[][2] = {
        {"// Licence\r\n" MAIN_HOOK "\r\nvec4 hook() { return oops; }", "fx.hook:5: error: 'oops'"},
        {MAIN_HOOK "//!WIDTH 2 *\n", "fx.hook:3: expected an expression"},
        {MAIN_HOOK "//!WIDTH NONE.w\nvec4 hook() { return vec4(0); }",
         "fx.hook:3: expected a size"},
        {"//!TEXTURE T\n//!SIZE 2 2\n//!FORMAT r8\n00\n", "fx.hook:4: expected 4 bytes"},
        {"hunter2\n", "fx.hook: this is no mpv user shader"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start_effect("mpv", "fx.hook", cases[i][0]);
        CHECK_REFUSED(MALFORMED, cases[i][1]);
    }
}

TEST_MAIN(TEST(stages_run_in_the_players_order), TEST(luma_and_chroma_are_planes),
          TEST(offsets_are_undone), TEST(the_result_is_scaled_to_the_screen),
          TEST(compute_and_fragment_hooks_run), TEST(textures_and_buffers_hold_their_data),
          TEST(parameters_reach_code_and_conditions), TEST(errors_give_the_line))
