/* The Interactive Shader Format. Expected values follow from its specification. */
#include "effect_rig.h"

#define IMAGE "{\"NAME\": \"inputImage\", \"TYPE\": \"image\"}"

static void start_filter(const char *path, const char *text)
{
    start_wired("isf", write_quoted(path, text), "'source': 'picture'");
}

static void images_are_encoded_and_start_at_the_bottom(void)
{
    start_filter("read.fs",
                 "/*{'INPUTS': [" IMAGE "]}*/\n"
                 "void main() {\n"
                 "    gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).r,\n"
                 "        IMG_PIXEL(inputImage, vec2(.5, .5)).g,\n"
                 "        isf_FragNormCoord.y * IMG_SIZE(inputImage).x / RENDERSIZE.x, .5);\n"
                 "}\n");
    rig_render(1, 0);
    CHECK_ENCODED(3, 0, 3.0 / WIDTH, 0.75, 3.5 / HEIGHT);
    CHECK_NEAR(rig_pixel(3, 0)[3], 0.5, 1e-3);
}

static void every_type_of_input_arrives(void)
{
    start_filter(
        "inputs.fs",
        "/*{'ISFVSN': '2', 'INPUTS': [\n"
        " {'NAME': 'file', 'TYPE': 'float', 'MIN': 0, 'MAX': 0.2},\n"
        " {'NAME': 'smooth', 'TYPE': 'bool', 'DEFAULT': 1},\n"
        " {'NAME': 'mode', 'TYPE': 'long', 'VALUES': [2, 5], 'LABELS': ['Low', 'High'], 'DEFAULT': "
        "5},\n"
        " {'NAME': 'at', 'TYPE': 'point2D', 'DEFAULT': [3, 0.1], 'MIN': [0, 0], 'MAX': [1, 1]},\n"
        " {'NAME': 'tint', 'TYPE': 'color', 'DEFAULT': [0, 0, 0.3, 1]},\n"
        " {'NAME': 'flash', 'TYPE': 'event'},\n"
        " {'NAME': 'wave', 'TYPE': 'audio', 'MAX': 4}, {'NAME': 'fft', 'TYPE': 'audioFFT'}]}*/\n"
        "void main() {\n"
        "    float sound = IMG_NORM_PIXEL(wave, vec2(.5)).r + IMG_NORM_PIXEL(fft, vec2(.5)).r;\n"
        "    gl_FragColor = vec4(smooth ? file + at.y : 0., float(mode) / 10. + float(flash) / "
        "4.,\n"
        "                        tint.b + sound / IMG_SIZE(wave).x, tint.a);\n"
        "}\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.5, 0.425);
    rig_set("fx.file_2=0.2");
    rig_set("fx.mode=low");
    rig_set("fx.flash=true");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.45, 0.425);
    rig_set("fx.mode=5");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.5, 0.425);
}

static void passes_have_their_sizes_and_precision(void)
{
    start_filter(
        "passes.fs",
        "/*{'INPUTS': [{'NAME': 'rows', 'TYPE': 'float', 'DEFAULT': 2}], 'PASSES': [\n"
        " {'TARGET': 'fine', 'FLOAT': true, 'WIDTH': 'max(floor($WIDTH / 3), 1, -2^2)',\n"
        "  'HEIGHT': '$rows * (1 + 0.5)'}, {'TARGET': 'coarse'}, {'TARGET': 'coarse'}, {}]}*/\n"
        "void main() {\n"
        "    vec4 a = IMG_THIS_NORM_PIXEL(fine), b = IMG_THIS_NORM_PIXEL(coarse);\n"
        "    gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE, 0, 0)\n"
        "                 : PASSINDEX == 1 ? vec4(7) : PASSINDEX == 2 ? b * .6\n"
        "                 : vec4(a.xy / 10., b.b, 1);\n"
        "}\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.3, 0.6);
    rig_set("fx.rows=4");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.6, 0.6);
}

#define COUNTER(scale)                                                                             \
    "void main() {\n"                                                                              \
    "    float so_far = IMG_NORM_PIXEL(total, vv_FragNormCoord).r;\n"                              \
    "    gl_FragColor = PASSINDEX == 0 ? vec4(so_far + 1.)\n"                                      \
    "                 : vec4(so_far * " scale ", float(FRAMEINDEX) / 10., TIME, 1);\n"             \
    "}\n"

static void persistent_buffers_outlast_frames_and_swaps(void)
{
    start_filter(
        "count.fs",
        "/*{'PASSES': [{'TARGET': 'total', 'PERSISTENT': true, 'FLOAT': true}, {}]}*/\n" COUNTER(
            ".1"));
    rig_render(3, 0.25);
    CHECK_ENCODED(0, 0, 0.3, 0.2, 0.25);
    rig_set("fx.file=%s",
            write_quoted("first.fs", "/*{'PERSISTENT_BUFFERS': {'total': {'FLOAT': 1}},\n"
                                     " 'PASSES': [{'TARGET': 'total'}, {}]}*/\n" COUNTER(".2")));
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.8, 0.3, 0);
}

static void persistent_buffers_are_resized_with_their_contents(void)
{
    start_filter(
        "ramp.fs",
        "/*{'INPUTS': [{'NAME': 'rows', 'TYPE': 'float', 'DEFAULT': 4, 'MAX': 9}], 'PASSES':\n"
        " [{'TARGET': 'ramp', 'PERSISTENT': 1, 'FLOAT': 1, 'HEIGHT': '$rows'}, {}]}*/\n"
        "void main() {\n"
        "    vec4 held = IMG_THIS_NORM_PIXEL(ramp);\n"
        "    gl_FragColor = PASSINDEX == 1 ? vec4(held.rg, IMG_SIZE(ramp).y / 10., 1)\n"
        "                 : FRAMEINDEX == 0 ? vec4(isf_FragNormCoord.y, .1, 0, 1)\n"
        "                 : held + vec4(0, .1, 0, 0);\n"
        "}\n");
    rig_render(2, 0);
    rig_set("fx.rows=8");
    rig_render(1, 0);
    CHECK_ENCODED(0, 1, 2.5 / HEIGHT, 0.3, 0.8);
    rig_set("fx.rows=2");
    rig_render(2, 0);
    CHECK_NEAR(to_srgb(rig_pixel(0, 1)[1]), 0.5, 0.5 / 255);
}

static void a_vertex_shader_hands_on_varyings(void)
{
    test_write_text("moved.vs",
                    "varying vec2 offsets[2]; out mat2 turn; flat out int count;\n"
                    "void main() {\n"
                    "    isf_vertShaderInit();\n"
                    "    gl_Position.y = gl_Position.y * .5 + .5;\n"
                    "    offsets[1] = isf_FragNormCoord; turn = mat2(level); count = 2;\n"
                    "}\n");
    start_filter("moved.fs",
                 "/*{'INPUTS': [{'NAME': 'level', 'TYPE': 'float', 'DEFAULT': 0.3}]}*/\n"
                 "flat in int count; in mat2 turn; varying vec2 unwritten, offsets[2];\n"
                 "void main() {\n"
                 "    gl_FragColor = vec4(offsets[1] + unwritten, turn[1][1] * float(count), 1);\n"
                 "}\n");
    rig_render(1, 0);
    CHECK_ENCODED(1, 0, 1.5 / WIDTH, 0.75, 0.6);
    CHECK_NEAR(rig_pixel(1, 2)[3], 0, 0);
}

static void pictures_are_imported_and_transitions_wired(void)
{
    write_column("two rows.png", 0x330000, 0x990000);
    write_quoted(
        "mix.fs",
        "/*{'IMPORTED': {'rows': {'PATH': './two rows.png'}}, 'INPUTS': [\n"
        " {'NAME': 'endImage', 'TYPE': 'image'}, {'NAME': 'startImage', 'TYPE': 'image'}]}*/\n"
        "void main() {\n"
        "    gl_FragColor = vec4(IMG_PIXEL(rows, vec2(.5, .5)).r,\n"
        "        IMG_THIS_PIXEL(startImage).g, IMG_THIS_PIXEL(endImage).b, 1);\n"
        "}\n");
    start_wired("isf", "mix.fs", "'source': 'picture', 'to': 'grey'");
    rig_render(1, 0);
    CHECK_ENCODED(0, 2, 0.6, 0.5, 0.25);
}

static void a_generator_needs_no_source(void)
{
    write_quoted("ramp.fs",
                 "/*{}*/ void main() { gl_FragColor = vec4(gl_FragCoord.xy / 8., 2, 1); }");
    start_wired("isf", "ramp.fs", "");
    rig_render(1, 0);
    CHECK_ENCODED(7, 0, 7.5 / 8, 3.5 / 8, 1);
}

static void errors_give_the_line_and_cause(void)
{
#define MAIN "\nvoid main() {}\n"
    static const char *const cases[][3] = {
        {"a.fs", "/*{\n}*/\nvoid main() {\n oops; }\n", "a.fs:4: error: 'oops'"},
        {"b.fs", "\n/*{\n'INPUTS': [}*/" MAIN, "b.fs:3: the JSON is not valid"},
        {"c.fs", "/*{'INPUTS': [\n{'NAME': 'x', 'TYPE': 'int'}]}*/" MAIN,
         "c.fs:2: x: expected the TYPE"},
        {"d.fs", "/*{'INPUTS': [{'NAME': 'x; int y', 'TYPE': 'bool'}]}*/" MAIN, "expected a name"},
        {"e.fs", "/*{'PASSES': [{'TARGET': 't',\n'WIDTH': '$wide'}]}*/" MAIN,
         "e.fs:2: $wide: after $"},
        {"f.fs", "/*{'INPUTS': [" IMAGE "], 'PASSES': [{'TARGET': 'inputImage'}]}*/" MAIN,
         "cannot be a TARGET"},
        {"g.fs", "hunter2" MAIN, "g.fs:1: an ISF file starts with"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start_filter(cases[i][0], cases[i][1]);
        CHECK_REFUSED(MALFORMED, cases[i][2]);
    }
    start_filter("h.fs", "/*{'PASSES': [{'TARGET': 't', 'WIDTH': '1 / 0'}]}*/" MAIN);
    CHECK_REFUSED(LIMIT, "the buffer 't' would have a side of inf");
}

TEST_MAIN(TEST(images_are_encoded_and_start_at_the_bottom), TEST(every_type_of_input_arrives),
          TEST(passes_have_their_sizes_and_precision),
          TEST(persistent_buffers_outlast_frames_and_swaps),
          TEST(persistent_buffers_are_resized_with_their_contents),
          TEST(a_vertex_shader_hands_on_varyings),
          TEST(pictures_are_imported_and_transitions_wired), TEST(a_generator_needs_no_source),
          TEST(errors_give_the_line_and_cause))
