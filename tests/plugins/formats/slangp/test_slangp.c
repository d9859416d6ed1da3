/* RetroArch presets. The expected values follow from the slang shader specification. */
#include "../effect_rig.h"

/* `members` join the uniform block, and `colour` is the fragment's. */
static void write_shader(const char *path, const char *members, const char *declarations,
                         const char *colour)
{
    char text[2048];
    snprintf(text, sizeof text,
             "#version 450\n"
             "layout(binding = 0) uniform Block { mat4 MVP; %s };\n"
             "#pragma stage vertex\n"
             "layout(location = 0) in vec4 Position; layout(location = 1) in highp vec2 TexCoord;\n"
             "layout(location = 0) out vec2 uv;\n"
             "void main() { gl_Position = MVP * Position; uv = TexCoord; }\n"
             "#pragma stage fragment\n"
             "layout(location = 0) in vec2 uv;\n"
             "layout(location = 0) out vec4 color;\n"
             "layout(binding = 1) uniform sampler2D Source;\n"
             "%s\n"
             "void main() { color = vec4(%s, 0.0); }\n",
             members, declarations, colour);
    write_quoted(path, text);
}

static void start(const char *preset)
{
    start_wired("slangp", write_quoted("fx.slangp", preset), "'source': 'picture'");
}

static void passes_have_their_sizes_and_the_last_fills_the_screen(void)
{
    write_shader("copy.slang", "", "", "texture(Source, uv).rgb");
    write_shader("sizes.slang", "vec4 FirstSize, PassOutputSize1, SourceSize, FinalViewportSize;",
                 "", "vec3(FirstSize.x + FirstSize.y, PassOutputSize1.y, SourceSize.x) / 64.0");
    start("shaders = 4\n"
          "shader0 = copy.slang\nalias0 = First\nscale_type0 = source\nscale0 = 2\n"
          "shader1 = copy.slang\nscale_type_y1 = absolute\nscale_y1 = 5\n"
          "shader2 = copy.slang\nscale_type2 = 'viewport' # a comment\nscale2 = '0.5'\n"
          "shader3 = sizes.slang\n");
    rig_render(1, 0);
    CHECK_ENCODED(7, 3, (2 * WIDTH + 2 * HEIGHT) / 64.0, 5 / 64.0, WIDTH / 2.0 / 64);

    start("shaders = 1\nshader0 = copy.slang\n");
    rig_render(1, 0);
    double blue = to_srgb(rig_pixel(1, 1)[2]) < 0.5 ? 127 : 128; /* 0.5 is a tie in 8 bits */
    CHECK_ENCODED(1, 1, 32 / 255.0, 64 / 255.0, blue / 255);
    CHECK_NEAR(rig_pixel(1, 1)[3], 1, 0);
}

static void formats_filters_and_mips_are_honoured(void)
{
    write_shader("big.slang", "", "#pragma format R16G16B16A16_SFLOAT", "4.0 * uv.x, -1.0, 0.0");
    write_shader(
        "read.slang", "", "",
        "textureLod(Source, vec2(0.5), 9.0).r / 10.0, -0.2 * textureLod(Source, uv, 0.0).g,"
        "0.6 + textureLod(Source, vec2(9), 0.0).g");
    start("shaders = 2\nshader0 = big.slang\n"
          "shader1 = read.slang\nmipmap_input1 = true\nfilter_linear1 = true\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.2, 0.6); /* a mean of 2, and a border of zeros */
}

static void integer_formats_keep_their_sign(void)
{
    write_quoted("whole.slang", "#version 450\n"
                                "#pragma format R16G16_SINT\n"
                                "layout(binding = 0) uniform Block { mat4 MVP; };\n"
                                "#pragma stage vertex\n"
                                "layout(location = 0) in vec4 Position;\n"
                                "void main() { gl_Position = MVP * Position; }\n"
                                "#pragma stage fragment\n"
                                "layout(location = 0) out ivec4 color;\n"
                                "void main() { color = ivec4(-300, 7, 0, 0); }\n");
    write_shader("read.slang", "", "layout(binding = 2) uniform isampler2D PassOutput0;",
                 "vec2(texelFetch(PassOutput0, ivec2(0), 0)) / vec2(-1000, 10), 0.0");
    start("shaders = 2\nshader0 = whole.slang\nshader1 = read.slang\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.3, 0.7, 0);
}

static void references_override_parameters_and_textures(void)
{
    write_column("dark.png", 0x000000, 0x000000);
    write_column("table.png", 0x330000, 0x660000);
    write_quoted("shared.inc", "#pragma parameter A 'One' 0.1 0.0 1.0 0.1\n"
                               "#pragma parameter B 'Two' 0.1 0.0 0.5\n");
    write_shader("show.slang", "float A, B;",
                 "#include 'shared.inc'\n#pragma include_optional 'absent.inc'\n"
                 "layout(binding = 2) uniform sampler2D Table;",
                 "texture(Table, uv).r, A, B");
    write_quoted("base.slangp", "\xef\xbb\xbfshaders = 1\r\nshader0 = '.\\show.slang'\r\n"
                                "textures = Table\r\nTable = dark.png\r\nTable_linear = false\r\n"
                                "A = 0.3\r\nB = 0.3\r\n");
    write_quoted("more.params", "A = 0.4\nB = 0.4\nTable = table.png\n");
    start("#reference 'base.slangp'\n#reference more.params\nB = 0.8\n");
    rig_render(1, 0);
    CHECK_ENCODED(0, 0, 0.2, 0.4, 0.8);
    rig_set("fx.A=0.6");
    rig_render(1, 0);
    CHECK_ENCODED(0, 3, 0.4, 0.6, 0.8);
}

static void feedback_and_history_give_earlier_frames(void)
{
    write_shader("count.slang", "",
                 "#pragma name Count\nlayout(binding = 2) uniform sampler2D CountFeedback;\n"
                 "layout(binding = 3) uniform sampler2D OriginalHistory2;",
                 "texture(CountFeedback, uv).r + 0.2, texture(OriginalHistory2, uv).g, 0.0");
    start("shaders = 1\nshader0 = count.slang\nscale_type0 = source\n");
    rig_render(2, 0);
    CHECK_ENCODED(0, 1, 0.4, 0, 0);
    rig_render(1, 0);
    CHECK_ENCODED(0, 1, 0.6, 64 / 255.0, 0);
}

static void errors_give_the_place_and_quote_only_shaders(void)
{
    const char *preset = "shaders = 1\nshader0 = bad.slang\n";
    write_quoted("part.inc", "#if 0\n#include 'empty.inc'\n#endif\nfloat f() { return oops; }\n");
    write_quoted("empty.inc", "\n\n\n");
    write_shader("bad.slang", "", "#include 'part.inc'", "vec3(f())");
    start(preset);
    CHECK_REFUSED(MALFORMED, "part.inc:4: error: 'oops'");

    write_quoted("secret", "hunter2 hunter2\n");
    write_shader("bad.slang", "", "#include 'secret'", "vec3(0)");
    start(preset);
    CHECK_REFUSED(MALFORMED, "secret:1: error: this is not valid GLSL");
    REQUIRE(!strstr(RIG_ERROR->message, "hunter2"));

    write_shader("bad.slang", "float Nobody;", "", "vec3(Nobody)");
    start(preset);
    CHECK_REFUSED(UNKNOWN_NAME, "bad.slang: pass 0 uses 'Nobody'");
    write_shader("bad.slang", "", "#include 'bad.slang'", "vec3(0)");
    start(preset);
    CHECK_REFUSED(LIMIT, "bad.slang:11: #include goes more than 32 deep");
    start("#reference fx.slangp\n");
    CHECK_REFUSED(LIMIT, "do presets refer to each other?");
    start("shaders = 1\nshader0 = bad.slang\nscale_type0 = huge\n");
    CHECK_REFUSED(MALFORMED, "fx.slangp:3: scale_type0 must be");
}

TEST_MAIN(TEST(passes_have_their_sizes_and_the_last_fills_the_screen),
          TEST(formats_filters_and_mips_are_honoured), TEST(integer_formats_keep_their_sign),
          TEST(references_override_parameters_and_textures),
          TEST(feedback_and_history_give_earlier_frames),
          TEST(errors_give_the_place_and_quote_only_shaders))
