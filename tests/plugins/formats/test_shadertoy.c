/* Shadertoy effects of several tabs, from an export and from a folder. */
#include "effect_rig.h"

#include <gobo/overlay.h>

#include <sys/stat.h>

#define MAIN(body) "void mainImage(out vec4 o, vec2 p) { " body " }"
#define TAB(name, type, id, inputs, code)                                                          \
    "{'name': '" name "', 'type': '" type "', 'outputs': [{'id': " id "}], 'inputs': [" inputs     \
    "], 'code': '" code "'}"
#define INPUT(channel, type, id, path, sampler)                                                    \
    "{'channel': " #channel ", 'type': '" type "', 'id': " id ", 'filepath': '" path               \
    "', 'sampler': {" sampler "}}"
#define EXPORT(tabs) "{'ver': '0.1', 'renderpass': [" tabs "]}"
#define IMAGE(inputs, body) TAB("Image", "image", "1", inputs, MAIN(body))

static gobo_renderer *start_export(const char *path, const char *json)
{
    return start_wired("shadertoy", write_quoted(path, json), "'source': 'picture'");
}

static void make_folder(const char *path)
{
#ifdef _WIN32
    REQUIRE(mkdir(path) == 0);
#else
    REQUIRE(mkdir(path, 0777) == 0);
#endif
}

/* A reads B as the last frame left it, and B reads this frame's A. So A goes -999, -998 and -997.
 */
static void buffers_are_raw_floats_that_run_in_order(void)
{
    start_export(
        "order.json",
        "[" EXPORT(IMAGE(
            INPUT(2, "buffer", "'b'", "", ""),
            "o = vec4(AT(iChannel2).x + 1000., "
            "AT(iChannel2).w, iFrame, 0) / 10.;") "," TAB("Buffer B", "buffer", "'b'",
                                                          INPUT(0, "buffer", "'a'", "", ""),
                                                          MAIN(
                                                              "o = AT(iChannel0);")) "," TAB("Soun"
                                                                                             "d",
                                                                                             "soun"
                                                                                             "d",
                                                                                             "2",
                                                                                             "",
                                                                                             "vec2 "
                                                                                             "mainS"
                                                                                             "ound("
                                                                                             "int "
                                                                                             "n, "
                                                                                             "float"
                                                                                             " t) "
                                                                                             "{ "
                                                                                             "retur"
                                                                                             "n "
                                                                                             "vec2("
                                                                                             "0); "
                                                                                             "}") "," TAB("Common",
                                                                                                          "common",
                                                                                                          "3",
                                                                                                          "",
                                                                                                          "#define AT(c) texelFetch(c, "
                                                                                                          "ivec2(p), 0)\\r\\n") "," TAB("Buffer "
                                                                                                                                        "A",
                                                                                                                                        "buffer",
                                                                                                                                        "'a'",
                                                                                                                                        INPUT(
                                                                                                                                            1,
                                                                                                                                            "buf"
                                                                                                                                            "fe"
                                                                                                                                            "r",
                                                                                                                                            "'b"
                                                                                                                                            "'",
                                                                                                                                            "",
                                                                                                                                            ""),
                                                                                                                                        MAIN(
                                                                                                                                            "o "
                                                                                                                                            "= "
                                                                                                                                            "vec"
                                                                                                                                            "4("
                                                                                                                                            "iFr"
                                                                                                                                            "ame"
                                                                                                                                            " =="
                                                                                                                                            " 0 "
                                                                                                                                            "? "
                                                                                                                                            "-99"
                                                                                                                                            "9. "
                                                                                                                                            ": "
                                                                                                                                            "AT("
                                                                                                                                            "iCh"
                                                                                                                                            "ann"
                                                                                                                                            "el1"
                                                                                                                                            ")."
                                                                                                                                            "x "
                                                                                                                                            "+ "
                                                                                                                                            "1.,"
                                                                                                                                            " 0,"
                                                                                                                                            " 0,"
                                                                                                                                            " 7)"
                                                                                                                                            ";"))) "]");
    rig_render(3, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.7, 0.2);
    CHECK_NEAR(rig_pixel(0, 0)[3], 1, 0);
}

/* The task starts late, and is not drawn at first. Its frame 0 still comes. */
static void feedback_counts_frames_from_its_start(void)
{
    gobo_renderer *renderer = start_wired("shadertoy", "", "'source': 'picture'");
    rig_render(2, 0);
    rig_set("fx.file=%s",
            write_quoted("late.json",
                         EXPORT(TAB("Buffer A", "buffer", "9", INPUT(0, "buffer", "9", "", ""),
                                    MAIN("if (iFrame > 1) discard; o = vec4(.1 * iFrame + "
                                         ".4);")) "," IMAGE(INPUT(0, "buffer", "9", "", ""),
                                                            "o = texture(iChannel0, p); o.g = "
                                                            ".1 * iFrame;"))));
    RIG_OK(gobo_graph_set_enabled(renderer, "fx", false, RIG_ERROR));
    rig_render(2, 0);
    RIG_OK(gobo_graph_set_enabled(renderer, "fx", true, RIG_ERROR));
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.4, 0, 0.4);
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(renderer, &past);
    CU_ASSERT(past.flags & GOBO_PAST_ALL);

    /* Shadertoy swaps two textures, so a texel that is left out holds the frame before last. */
    rig_render(3, 0);
    CHECK_ENCODED(0, 0, 0.5, 0.3, 0.5);
}

static void channels_have_filters_wraps_and_mips(void)
{
    start_export(
        "filters.json",
        "{'Shader': " EXPORT(
            TAB("Buf A", "buffer", "257", "", MAIN("o = vec4(floor(p.x) / 10.);")) "," IMAGE(
                INPUT(0, "buffer", "257", "", "'filter': 'nearest', 'wrap': 'repeat'") "," INPUT(
                    1, "buffer", "257", "",
                    "'filter': 'linear', 'wrap': 'clamp'") "," INPUT(2, "buffer", "257", "",
                                                                     "'filter': 'mipmap'"),
                "o.r = texture(iChannel0, vec2(1. + 2.9 / 8., .5)).r;"
                "o.g = textureLod(iChannel1, vec2(1. / 8., .5), 9.).r + texture(iChannel1, "
                "vec2(5)).r;"
                "o.b = textureLod(iChannel2, vec2(0), 9.).r;")) "}");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.05 + 0.7, 0.35);
}

static void media_lie_beside_the_export(void)
{
    write_column("rows.png", 0x330000, 0x990000);
    start_export(
        "media.json",
        EXPORT(IMAGE(
            INPUT(0, "texture", "5", "/media/a/rows.png", "'filter': 'nearest', 'vflip': 'true'") "," INPUT(
                1, "texture", "5", "/media/a/rows.png",
                "'filter': 'nearest', 'srgb': 'true'") "," INPUT(2, "webcam", "6", "",
                                                                 "") "," INPUT(3, "music", "7", "",
                                                                               ""),
            "o = vec4(texture(iChannel0, vec2(.1)).r, texture(iChannel1, vec2(.1)).r,"
            " texture(iChannel2, p / iChannelResolution[2].xy).g * texture(iChannel3, "
            "vec2(.75)).r, 1);")));
    rig_render(1, 0);
    CHECK_ENCODED(0, 3, 0.6, from_srgb(0.2), 0.75 * 0.5);

    start_export("lost.json", EXPORT(IMAGE(INPUT(1, "texture", "5", "/media/a/lost.png", ""),
                                           "o = texture(iChannel1, p);")));
    CHECK_REFUSED(MISSING,
                  "lost.png, which is not there; save it beside the effect, or wire 'channel1'");
}

static void cube_maps_and_volumes_come_from_files(void)
{
    for (int face = 0; face < 6; face++) {
        char path[32];
        snprintf(path, sizeof path, face ? "sky_%d.png" : "sky.png", face);
        uint8_t pixel[4] = {(uint8_t)(face * 51), 0, 0, 255};
        RIG_OK(gobo_image_save(path, &(gobo_image){1, 1, GOBO_IMAGE_RGBA8, .pixels = pixel},
                               RIG_ERROR));
    }
    static const uint8_t volume[] = {'B', 'I', 'N', '\n', 1, 0, 0, 0, 1, 0,  0,
                                     0,   2,   0,   0,    0, 1, 0, 0, 0, 10, 204};
    test_write("noise.bin", volume, sizeof volume);
    start_export(
        "files.json",
        EXPORT(IMAGE(
            INPUT(0, "cubemap", "5", "/media/a/sky.png",
                  "'filter': 'nearest'") "," INPUT(1, "volume", "6", "/media/a/noise.bin", ""),
            "o = vec4(texture(iChannel0, vec3(-1, 0, 0)).r, texture(iChannel0, vec3(0, -1, 0)).r,"
            " texture(iChannel1, vec3(.75)).r, 1);")));
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.6, 0.8);
}

/* The tab stores each texel's direction, so looking one up must give it back. */
static void the_cube_tab_draws_every_direction(void)
{
    start_export("cube.json",
                 EXPORT(TAB("Cube A", "cubemap", "'c'", "",
                            "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o.xyz = "
                            "ray; }") "," IMAGE(INPUT(0, "cubemap", "'c'",
                                                      "/media/previz/cubemap00.png", ""),
                                                "int i = int(p.x) % 6; vec3 ray = vec3(.2, -.3, "
                                                ".4); ray[i / 2] = i % 2 == 0 ? 1. : -1.;"
                                                "o.xyz = texture(iChannel0, ray).xyz - "
                                                "normalize(ray) + .5;")));
    rig_render(1, 0);
    for (uint32_t face = 0; face < 6; face++)
        CHECK_ENCODED(face, 0, 0.5, 0.5, 0.5);
}

static void a_folder_wires_by_comment_or_by_order(void)
{
    make_folder("tabs");
    write_column("tabs/my rows.png", 0x330000, 0x990000);
    test_write_text("tabs/Common.glsl", "uniform float step_size = 0.1;\n");
    test_write_text("tabs/Buffer A.glsl",
                    "// iChannel0: what the last frame left\n" MAIN(
                        "o = texelFetch(iChannel0, ivec2(p), 0) + step_size;"));
    test_write_text(
        "tabs/image.glsl",
        "// iChannel0: source\n"
        "// iChannel1 = Buffer A, nearest\n"
        "#iChannel2 \"file://my rows.png\"\n"
        "#iChannel2::MinFilter \"Nearest\"\n" MAIN(
            "vec2 uv = p / iResolution.xy; o = vec4(texture(iChannel0, uv).r,"
            " texture(iChannel1, uv).r + step_size, texture(iChannel2, uv + 1.).r, 1);"));
    start_wired("shadertoy", "tabs", "'source': 'picture'");
    rig_set("fx.step_size=0.2");
    rig_render(3, 0);
    CHECK_ENCODED(2, 0, 0.25, 0.8, 0.2);
}

static void send(gobo_renderer *renderer, gobo_input_event event)
{
    event.size = sizeof event;
    gobo_overlay_input(renderer, &event);
}

static void the_mouse_is_as_on_shadertoy(void)
{
    gobo_renderer *renderer = start_export(
        "mouse.json",
        EXPORT(IMAGE("", "o = vec4(iMouse.x + iMouse.y / 4., iMouse.zw, 0) / 20. + .5;")));
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.5, 0.5, 0.5);
    send(renderer,
         (gobo_input_event){.type = GOBO_INPUT_BUTTON, .x = 2, .y = 1, .flags = GOBO_INPUT_DOWN});
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.5 + 2.75 / 20, 0.6, 0.65);
    send(renderer, (gobo_input_event){.type = GOBO_INPUT_MOVE, .x = 6, .y = 4});
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.8, 0.6, 0.35);
    send(renderer, (gobo_input_event){.type = GOBO_INPUT_BUTTON, .x = 6, .y = 4});
    send(renderer, (gobo_input_event){.type = GOBO_INPUT_MOVE, .x = 1, .y = 1});
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.8, 0.4, 0.35);
}

/* 37 is the left arrow. The rows are down, just pressed and toggled. */
static void keys_are_as_on_shadertoy(void)
{
    gobo_renderer *renderer = start_export(
        "keys.json",
        EXPORT(IMAGE(INPUT(0, "keyboard", "5", "", ""),
                     "for (int i; i < 3; i++) o[i] = texelFetch(iChannel0, ivec2(37, i), 0).x;")));
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0, 0, 0);
    send(renderer, (gobo_input_event){
                       .type = GOBO_INPUT_KEY, .code = GOBO_KEY_LEFT, .flags = GOBO_INPUT_DOWN});
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 1, 1, 1);
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 1, 0, 1);
    send(renderer, (gobo_input_event){.type = GOBO_INPUT_KEY, .code = GOBO_KEY_LEFT});
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0, 0, 1);
}

static void errors_give_the_tab_and_line(void)
{
    static const char *const cases[][3] = {
        {"a.json", EXPORT(IMAGE("", "") "," TAB("Common", "common", "2", "", "\\n\\nint a = b;")),
         "a.json (Common):3: error: 'b'"},
        {"b.json", "{\n hunter2", "b.json:2: the JSON is not valid"},
        {"c.json", "{'password': 'hunter2'}", "c.json: expected a Shadertoy export"},
        {"d.json", EXPORT(IMAGE(INPUT(4, "keyboard", "5", "", ""), "")), "a channel from 0 to 3"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start_export(cases[i][0], cases[i][1]);
        CHECK_REFUSED(MALFORMED, cases[i][2]);
        CU_ASSERT_PTR_NULL(strstr(RIG_ERROR->message, "hunter2"));
    }
}

TEST_MAIN(TEST(buffers_are_raw_floats_that_run_in_order),
          TEST(feedback_counts_frames_from_its_start), TEST(channels_have_filters_wraps_and_mips),
          TEST(media_lie_beside_the_export), TEST(cube_maps_and_volumes_come_from_files),
          TEST(the_cube_tab_draws_every_direction), TEST(a_folder_wires_by_comment_or_by_order),
          TEST(the_mouse_is_as_on_shadertoy), TEST(keys_are_as_on_shadertoy),
          TEST(errors_give_the_tab_and_line))
