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
    render("//!HOOK LUMA\n//!COMPONENTS 1\nvec4 hook() { return vec4(0, 0.35, 0, 0); }\n"
           "//!HOOK LUMA\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0).yyyy; }\n"
           "//!HOOK ALPHA\nvec4 hook() { return vec4(0.75); }\n");
    CHECK_NEAR(rig_pixel(4, 2)[3], 0.75, 0.001);
    CHECK_NEAR(to_srgb(rig_pixel(4, 2)[0]), 0.35 / 0.75, 0.002);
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

static void signed_narrow_and_packed_formats_keep_their_values(void)
{
    render(MAIN_HOOK
           "//!BIND I\n//!BIND U\n//!BIND S\n//!BIND WIDE\n//!BIND B\n//!BIND TEN\n"
           "vec4 hook() {\n"
           "    ivec4 i = texelFetch(I, 0, 0);\n"
           "    vec2 s = texture(S, 0.5).xy;\n"
           "    if (gl_FragCoord.x < 1.0)\n"
           "        return vec4(-i.x, i.z + i.w, texelFetch(U, 0, 0).y / 40u, 0) / 10.0;\n"
           "    return gl_FragCoord.x < 2.0 ? -vec4(s, texture(WIDE, 0.5).x, 0)\n"
           "        : vec4(texture(B, 0.5).r, texture(TEN, 0.5).ga, 0);\n"
           "}\n"
           "//!TEXTURE I\n//!SIZE 1\n//!FORMAT rgb16i\nfdff 0000 0500\n"
           "//!TEXTURE U\n//!SIZE 1\n//!FORMAT rg8u\n00c8\n"
           "//!TEXTURE S\n//!SIZE 1\n//!FORMAT rg8s\n80c0\n"
           "//!TEXTURE WIDE\n//!SIZE 1\n//!FORMAT r16s\n00e0\n"
           "//!TEXTURE B\n//!SIZE 1\n//!FORMAT bgra8\n000033ff\n"
           "//!TEXTURE TEN\n//!SIZE 1\n//!FORMAT rgb10a2\n00000880\n");
    CHECK_ENCODED(0, 0, 0.3, 0.6, 0.5);
    CHECK_ENCODED(1, 0, 1, 64 / 127.0, 8192 / 32767.0);
    CHECK_ENCODED(2, 0, 0.2, 512 / 1023.0, 2 / 3.0);
}

static void storage_can_have_one_dimension(void)
{
    render(MAIN_HOOK "//!BIND LEAST\n//!BIND ROW\n//!SAVE UNUSED\n"
                     "vec4 hook() {\n"
                     "    int x = int(gl_FragCoord.x), last = imageSize(ROW) - 1;\n"
                     "    imageAtomicMin(LEAST, 1, 3 - x);\n"
                     "    if (gl_FragCoord.y < 1.0)\n"
                     "        imageStore(ROW, last - x, vec4(x) / 10.0);\n"
                     "    return vec4(0);\n"
                     "}\n" MAIN_HOOK "//!BIND LEAST\n//!BIND ROW\n"
                     "vec4 hook() {\n"
                     "    return vec4(imageLoad(ROW, 2).x, imageLoad(LEAST, 1).x / -10.0,\n"
                     "                HOOKED_tex(HOOKED_pos).b, 1);\n"
                     "}\n"
                     "//!TEXTURE LEAST\n//!SIZE 2\n//!FORMAT r32i\n//!STORAGE\n\n"
                     "//!TEXTURE ROW\n//!SIZE 8\n//!FORMAT r32f\n//!STORAGE\n");
    CHECK_ENCODED(0, 0, 0.5, 0.4, 0.5);
}

static uint32_t count_passes(gobo_renderer *renderer, const char *name)
{
    uint32_t count = 0;
    gobo_pass_stats pass = {sizeof pass};
    for (uint32_t i = 0; gobo_renderer_pass_stats(renderer, i, &pass); i++)
        count += strstr(pass.name, name) != NULL;
    return count;
}

/* A and B share a pass, though both define `tap`. C has a function that could clash, and the second
 * STEP reads what the first saves. B also reads past the edge, and between texels. */
static void hooks_with_the_same_reads_share_a_pass(void)
{
#define LAYER(name) MAIN_HOOK "//!DESC layer\n//!SAVE " name "\n"
#define STEP LAYER("A") "//!BIND A\nvec4 hook() { return A_texOff(0) + 0.1; }\n"
    gobo_renderer *renderer = start_effect(
        "mpv", "fx.hook",
        LAYER("A") "#define tap HOOKED_texOff(vec2(1, 0))\nvec4 hook() { return tap; }\n" LAYER(
            "B") "#define tap(y) HOOKED_texOff(vec2(0, y)) // a remark\n"
                 "vec4 hook()\n{\n    return tap(9) - tap(-0.5);\n}\n" LAYER(
                     "C") "float tap() { return 0.3; }\nvec4 hook() { return vec4(tap()); }\n" STEP
                     STEP MAIN_HOOK "//!BIND A\n//!BIND B\n//!BIND C\n"
                          "vec4 hook() { return vec4(A_texOff(0).r, B_texOff(0).g, C_texOff(0).b, "
                          "1); }\n");
    rig_render(1, 0);
    CHECK_ENCODED(2, 1, 3.0 / WIDTH + 0.2, (HEIGHT - 1 - 0.5) / HEIGHT, 0.3);
    CHECK_NEAR(count_passes(renderer, "layer"), 4, 0);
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
          TEST(signed_narrow_and_packed_formats_keep_their_values),
          TEST(storage_can_have_one_dimension), TEST(hooks_with_the_same_reads_share_a_pass),
          TEST(parameters_reach_code_and_conditions), TEST(errors_give_the_line))
