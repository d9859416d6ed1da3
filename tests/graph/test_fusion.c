/* Fused passes give the picture that they give alone, and change nothing else for users. */
#include "rig.h"

#include "renderer/renderer.h"

#include "fuse_pairs.comp.h"
#include "fuse_pixel.comp.h"
#include "fuse_tile.comp.h"

#include <gobo/effect.h>
#include <gobo/report.h>
#include <gobo/system.h>

#include <math.h>

/* The first are as in fuse_pixel.comp. */
enum {
    INVERT,
    THRESHOLD,
    UPSIDE_DOWN,
    SHIFT,
    LOOK_UP,
    FILTERED,
    CHECKERS,
    WALK,
    TILE,
    PAIRS,
    REBINDS,
    KINDS = REBINDS
};

enum {
    WIDTH = 37,
    HEIGHT = 21,
    CHAINS = 14,
    LONGEST = 7
};

enum {
    KIND,
    FORMAT,
    AMOUNT
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};
static const gobo_param params[] = {
    {.name = "kind", .doc = "-", .type = GOBO_PARAM_INT, .flags = GOBO_PARAM_REBUILD},
    {.name = "format", .doc = "-", .type = GOBO_PARAM_INT, .flags = GOBO_PARAM_REBUILD},
    {.name = "amount", .doc = "-", .initial = "1"},
};
static const gobo_format formats[] = {GOBO_FORMAT_RGBA16F, GOBO_FORMAT_RGBA32F, GOBO_FORMAT_RGBA8,
                                      GOBO_FORMAT_RG16F};

static gobo_renderer *fused, *alone;
static unsigned records;

static gobo_status record(gobo_task *task)
{
    static const uint8_t table[] = {0, 40, 90, 255, 255, 0, 30, 255, 9, 200, 0, 255, 7, 7, 7, 255};
    uint32_t kind = (uint32_t)gobo_int(task, KIND);
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource output = gobo_add_texture(
        task, .name = "output", .like = source, .format = formats[gobo_int(task, FORMAT)],
        .meaning = GOBO_MEANING_COLOR, .clear = {0.25f, 0, 1, 1});
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, output);
    gobo_pass_through(task, source, output);
    gobo_pass pass =
        gobo_add_pass(task, .flags = kind == PAIRS ? GOBO_PASS_ONE_DISPATCH : GOBO_PASS_PER_PIXEL);
    /* A linear filter can miss a texel's centre by a last bit, which a threshold would magnify. */
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, source, .sampler = GOBO_SAMPLER_NEAREST);
    if (kind == CHECKERS)
        gobo_write(task, pass, GOBO_EFFECT_OUTPUT, output);
    else
        gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    *(gobo_resource *)task->build = gobo_create_texture(
        task, .name = "table", .format = GOBO_FORMAT_RGBA8, .width = 2, .height = 2, .data = table);
    gobo_read(task, pass, GOBO_EFFECT_NEXT, *(gobo_resource *)task->build);
    gobo_add_pipeline(task, pass, .constants = &kind, .constant_count = 1,
                      .compute = kind == TILE    ? &fuse_tile_comp
                                 : kind == PAIRS ? &fuse_pairs_comp
                                                 : &fuse_pixel_comp);
    records++;
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const float amounts[2] = {gobo_float(task, AMOUNT), gobo_float(task, AMOUNT) + 1};
    gobo_push(cmd, &amounts);
    if (gobo_int(task, KIND) == REBINDS)
        cmd->api->bind(cmd, GOBO_EFFECT_SOURCE, GOBO_REGION(*(gobo_resource *)task->build), 0);
    gobo_resource_info size = gobo_info(task, gobo_output(task, GOBO_EFFECT_OUTPUT));
    if (gobo_int(task, KIND) == PAIRS)
        cmd->api->dispatch(cmd, (size.width + 15) / 16, (size.height + 7) / 8, 1);
    else
        gobo_effect_dispatch(task, cmd);
}

static const gobo_plugin plugin = {
    sizeof plugin, .name = "fuse", .version = "1",
    .types =
        GOBO_TYPES(GOBO_TASK_TYPE(.id = "op", .doc = "-", .build_size = sizeof(gobo_resource),
                                  .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                                  .record = record, .execute = execute))};

static gobo_renderer *make_renderer(uint32_t flags)
{
    static float pixels[HEIGHT][WIDTH][4];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 4; i++)
        (&pixels[0][0][0])[i] = i % 4 == 3 ? 1 : (float)(test_random(&seed) % 4096) / 4001;
    gobo_error folder;
    gobo_error_format(&folder, "%s/lib/gobo/plugins", getenv("GOBO_BUILD"));
    gobo_renderer *renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = flags | GOBO_RENDERER_OWN_PLUGINS,
                  .plugin_folders = GOBO_NAMES(folder.message)),
        RIG_ERROR);
    RIG_OK(renderer && gobo_renderer_register(renderer, &plugin, RIG_ERROR) &&
           gobo_renderer_set_size(renderer, WIDTH, HEIGHT, RIG_ERROR) &&
           gobo_renderer_set_input(renderer, "in",
                                   &(gobo_image){WIDTH, HEIGHT, GOBO_IMAGE_RGBA32F, 0, pixels},
                                   RIG_ERROR));
    return renderer;
}

static void close_renderers(void)
{
    gobo_renderer_destroy(fused);
    gobo_renderer_destroy(alone);
}

/* Makes a call on both renderers, which it knows as `it`. */
#define BOTH(call)                                                                                 \
    for (gobo_renderer *it = fused; it; it = it == fused ? alone : NULL)                           \
    RIG_OK(call)

static char latest[32];

/* The chain starts from the input, or from a copy of it that follows the resolution. */
static void start(bool follows_resolution)
{
    if (!fused) {
        test_at_end(close_renderers);
        fused = make_renderer(GOBO_RENDERER_VALIDATE | GOBO_RENDERER_WATCH);
        alone = make_renderer(GOBO_RENDERER_NO_FUSE);
    }
    BOTH(gobo_graph_parse(it,
                          "{\"gobo\": 1, \"textures\": {\"scene\": {\"format\": \"rgba16f\"}},"
                          "\"tasks\": [{\"name\": \"first\", \"type\": \"copy\","
                          "\"inputs\": {\"source\": \"in\", \"target\": \"scene\"}}]}",
                          RIG_ERROR) &&
         gobo_renderer_set_resolution(it, 1, 1, RIG_ERROR) &&
         gobo_renderer_show(it, NULL, RIG_ERROR));
    snprintf(latest, sizeof latest, follows_resolution ? "first.output" : "in");
}

static void set(const char *task, const char *param, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    BOTH(gobo_graph_set_param(it, task, param, text, RIG_ERROR));
}

static void add(const char *name, const char *type)
{
    BOTH(gobo_graph_add_task(it, name, type, NULL, RIG_ERROR) &&
         gobo_graph_connect(it, name, "source", latest, RIG_ERROR));
    snprintf(latest, sizeof latest, "%s.output", name);
    BOTH(gobo_graph_set_output(it, latest, RIG_ERROR));
}

static void add_op(const char *name, unsigned kind)
{
    add(name, "op");
    set(name, "kind", kind);
}

static void add_file(const char *name, const char *text)
{
    char path[32];
    snprintf(path, sizeof path, "%s.glsl", name);
    test_write_text(path, text);
    add(name, "shader");
    BOTH(gobo_graph_set_param(it, name, "file", path, RIG_ERROR));
}

/* The largest difference between the two renderers' bytes. */
static int difference(int32_t frame)
{
    gobo_image a, b;
    RIG_OK(gobo_renderer_capture(fused, frame, 0, &a, RIG_ERROR));
    RIG_OK(gobo_renderer_capture(alone, frame, 0, &b, RIG_ERROR));
    int most = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 4; i++)
        most = GOBO_MAX(most, abs(((uint8_t *)a.pixels)[i] - ((uint8_t *)b.pixels)[i]));
    gobo_image_free(&a);
    gobo_image_free(&b);
    return most;
}

/* The passes that ran, as "a+b c": a plus joins one to the pass that it was fused into. */
static const char *dispatches(const gobo_renderer *renderer)
{
    static char text[1024];
    gobo_pass_stats pass = {.size = sizeof pass};
    size_t used = 0;
    for (uint32_t i = 0; gobo_renderer_pass_stats(renderer, i, &pass); i++)
        if (!pass.culled && used < sizeof text)
            used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", pass.name,
                                     pass.fused_into ? "+" : " ");
    return text;
}

#define CHECK_DISPATCHES(expected)                                                                 \
    (CHECK_NEAR(difference(1), 0, 1), CHECK_CONTAINS(dispatches(fused), expected))

static uint64_t transient_bytes(const gobo_renderer *renderer)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(renderer, &stats);
    return stats.unaliased_bytes;
}

static void a_run_is_one_dispatch_with_no_textures_between(void)
{
    start(false);
    BOTH(gobo_graph_set_output(it, "in", RIG_ERROR));
    CHECK_DISPATCHES("output deliver");
    uint64_t picture_bytes = transient_bytes(fused);
    add_op("a", INVERT);
    add("tonemap", "tonemap");
    add("grade", "color_grade");
    add_op("b", LOOK_UP);
    CHECK_DISPATCHES("a+tonemap+grade+b+output deliver");
    CHECK_CONTAINS(dispatches(alone), "a tonemap grade b output deliver");
    CU_ASSERT(transient_bytes(fused) == picture_bytes);

    static const char *const reported[] = {"fused into output", "\"fused_into\": \"output\"",
                                           "fused into output"};
    for (uint32_t format = 0; format <= GOBO_REPORT_DOT; format++) {
        char *report = gobo_renderer_report(fused, format, RIG_ERROR);
        CHECK_CONTAINS(report, reported[format]);
        gobo_free(report);
    }
}

static void two_inversions_give_the_input_back(void)
{
    gobo_image before, after;
    start(false);
    BOTH(gobo_graph_set_output(it, "in", RIG_ERROR));
    RIG_OK(gobo_renderer_capture(alone, 0, 0, &before, RIG_ERROR));
    add_op("a", INVERT);
    add_op("b", INVERT);
    set("a", "format", 1);
    RIG_OK(gobo_renderer_capture(fused, 0, 0, &after, RIG_ERROR));
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 4; i++)
        CHECK_NEAR(((uint8_t *)after.pixels)[i], ((uint8_t *)before.pixels)[i], 1);
    gobo_image_free(&before);
    gobo_image_free(&after);
}

static void a_pass_that_reads_other_pixels_only_feeds(void)
{
    static const unsigned feeders[] = {SHIFT, WALK, TILE, PAIRS};
    start(false);
    add_op("a", INVERT);
    add_op("b", SHIFT);
    add_op("c", THRESHOLD);
    for (uint32_t i = 0; i < GOBO_COUNT(feeders); i++) {
        set("b", "kind", feeders[i]);
        CHECK_DISPATCHES("a b+c+output");
        BOTH(gobo_graph_set_enabled(it, "b", false, RIG_ERROR));
        CHECK_DISPATCHES("a b - pass through+c+output");
        BOTH(gobo_graph_set_enabled(it, "b", true, RIG_ERROR));
    }
}

static void switching_needs_no_build(void)
{
    static const char *const names[] = {"a", "b", "c"};
    start(true);
    add_op("a", THRESHOLD);
    add_op("b", CHECKERS);
    add_op("c", LOOK_UP);
    CHECK_DISPATCHES("first+a+b+c output"); /* the output may have to be scaled */
    unsigned before = records;
    for (int32_t on = 0; on < 8; on++) {
        for (int i = 0; i < 3; i++)
            BOTH(gobo_graph_set_enabled(it, names[i], on >> i & 1, RIG_ERROR));
        BOTH(gobo_renderer_set_resolution(it, on % 3 ? 0.6f : 1, 1, RIG_ERROR));
        CHECK_NEAR(difference(on), 0, 1);
    }
    CU_ASSERT(records == before);
}

static void a_texture_with_another_reader_is_kept(void)
{
    start(false);
    add_op("a", INVERT);
    add_op("b", FILTERED);
    add_op("c", INVERT);
    BOTH(gobo_renderer_show(it, "b.output", RIG_ERROR));
    CHECK_DISPATCHES("a+b+shown+output");
    BOTH(gobo_renderer_show(it, NULL, RIG_ERROR) &&
         gobo_graph_add_task(it, "mix", "blend", NULL, RIG_ERROR) &&
         gobo_graph_connect(it, "mix", "source", "b.output", RIG_ERROR) &&
         gobo_graph_connect(it, "mix", "target", "c.output", RIG_ERROR) &&
         gobo_graph_set_output(it, "mix.output", RIG_ERROR));
    CHECK_DISPATCHES("a+b c mix");
}

static void one_file_shaders_are_fused(void)
{
    start(false);
    add_file("a", "uniform float gain = 0.9;\n"
                  "void main() { vec2 uv = result_uv(gobo_pixel()); vec4 c = source_at(uv);\n"
                  "  uv -= 0.5; result_store(gobo_pixel(), c * (gain - dot(uv, uv))); }");
    add_file("b", "uniform float lift = 0.1;\nvec4 shade(vec4 c) { return c.bgra + lift; }");
    add_file("c", "layout(local_size_x = 4) in;\nlayout(binding = 0) uniform sampler2D s;\n"
                  "layout(binding = 1) uniform writeonly image2D r;\n"
                  "void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n"
                  "  if (any(greaterThanEqual(p, imageSize(r)))) return;\n"
                  "  imageStore(r, p, texelFetch(s, p, 0) * float(p.x) / textureSize(s, 0).x); }");
    add_file("d", "void mainImage(out vec4 c, vec2 at)\n"
                  "{ vec2 uv = at / iResolution.xy; c = texture(iChannel0, uv) * uv.y; }");
    CHECK_DISPATCHES("a+b+c+d - encode+d - Image+d - decode+output");
    BOTH(gobo_graph_set_enabled(it, "d", false, RIG_ERROR));
    CHECK_DISPATCHES("a+b+c+d - pass through+output");
}

/* Each of these changes, in a way of its own, the variable that held its own pixel. */
static void a_read_that_moves_is_seen(void)
{
    static const char *const bodies[] = {
        "for (int i = 0; i < 2; i++) { c += source_load(p) / 2; p.x++; }",
        "if (gobo_frame.number > 0) p.y = 0; c = source_load(p);",
        "move(p); c = source_load(p);",
        "at = p; for (int i = 0; i < 2; i++) c += fetch() / 2;",
        "p[gobo_frame.number] = 3; c = source_load(p);",
        "c = texelFetchOffset(source, min(p, 9), 0, ivec2(1, 0));",
        "c = source_at(result_uv(p) + step(0.5, result_uv(p)) / 256.0);",
    };
    for (uint32_t i = 0; i < GOBO_COUNT(bodies); i++) {
        char text[512], name[8];
        snprintf(name, sizeof name, "m%u", i);
        snprintf(text, sizeof text,
                 "ivec2 at; void move(inout ivec2 p) { p.y += 1; }\n"
                 "vec4 fetch() { vec4 c = source_load(at); at.x += 1; return c; }\n"
                 "void main() { ivec2 p = gobo_pixel(); vec4 c = vec4(0); %s\n"
                 "  result_store(gobo_pixel(), c); }",
                 bodies[i]);
        start(false);
        add_op("a", INVERT);
        add_file(name, text);
        CHECK_DISPATCHES("a m");
    }
}

static void what_is_no_number_becomes_black(void)
{
    start(false);
    add_file("odd",
             "uniform float zero = 0.0;\nuniform float nought = 0.0;\nvec4 shade(vec4 c)\n"
             "{ return vec4(nought / zero, 1.0 / zero, -1.0 / zero, gobo_pixel().x / zero); }");
    CHECK_DISPATCHES("odd+output");
    gobo_image picture;
    RIG_OK(gobo_renderer_capture(fused, 0, 0, &picture, RIG_ERROR));
    static const uint8_t expected[] = {0, 255, 0, 0, 0, 255, 0, 255};
    for (uint32_t i = 0; i < GOBO_COUNT(expected); i++)
        CHECK_NEAR(((const uint8_t *)picture.pixels)[i], expected[i], 0);
    gobo_image_free(&picture);
}

static void wait_for_change(void)
{
    for (double began = gobo_clock_ms(); !(gobo_renderer_poll(fused) & GOBO_POLL_CHANGED);) {
        REQUIRE(gobo_clock_ms() - began < 120e3);
        gobo_sleep_ms(1);
    }
}

static void a_swap_runs_alone_until_its_fused_pipeline_is_ready(void)
{
    start(false);
    add_op("a", INVERT);
    add_file("swapped", "vec4 shade(vec4 c) { return c; }");
    CHECK_DISPATCHES("a+swapped+output");
    gobo_renderer_poll(fused);
    test_write_text("swapped.glsl", "vec4 shade(vec4 c) { return c.gbra * 0.75; }");
    test_write_text("other.glsl", "vec4 shade(vec4 c) { return c.gbra * 0.75; }");
    RIG_OK(gobo_graph_set_param(alone, "swapped", "file", "other.glsl", RIG_ERROR));
    wait_for_change();
    CHECK_DISPATCHES("a swapped output");
    wait_for_change();
    CHECK_DISPATCHES("a+swapped+output");
}

static void binding_another_source_is_refused(void)
{
    gobo_image picture;
    start(false);
    add_op("a", INVERT);
    add_op("b", REBINDS);
    CU_ASSERT(!gobo_renderer_capture(fused, 0, 0, &picture, RIG_ERROR));
    CHECK_ERROR(rig_error(), PLUGIN_MISUSE, "GOBO_PASS_PER_PIXEL");
}

static void a_run_longer_than_a_pipeline_allows_is_split(void)
{
    start(false);
    for (unsigned i = 0; i < 24; i++) {
        char name[8];
        snprintf(name, sizeof name, "t%u", i);
        add_op(name, i % 2 ? LOOK_UP : INVERT);
    }
    CHECK_DISPATCHES("t22+t23+output");
    CHECK_CONTAINS(dispatches(fused), "t0+t1");
}

static void add_random(const char *name, uint64_t *seed)
{
    static const char *const bundled[] = {"tonemap", "color_grade", "lens", "fxaa"};
    unsigned kind = (unsigned)(test_random(seed) % (KINDS + GOBO_COUNT(bundled)));
    if (kind >= KINDS) {
        add(name, bundled[kind - KINDS]);
        return;
    }
    add_op(name, kind);
    set(name, "format", test_random(seed) % 2 ? 0 : (double)(test_random(seed) % 4));
    set(name, "amount", (double)(test_random(seed) % 100) / 70);
}

static void random_chains_give_the_same_picture(void)
{
    static const char *const names[LONGEST] = {"a", "b", "c", "d", "e", "f", "g"};
    unsigned joins = 0;
    for (uint64_t chain = 0; chain < CHAINS; chain++) {
        uint64_t seed = chain;
        uint32_t length = 2 + (uint32_t)(test_random(&seed) % (LONGEST - 1));
        start(chain % 3 == 0);
        fused->engine.fuses_rows = chain % 2; /* as on a GPU */
        for (uint32_t i = 0; i < length; i++)
            add_random(names[i], &seed);
        for (int32_t frame = 0; frame < 4; frame++) {
            if (!CHECK_NEAR(difference(frame), 0, 1)) {
                char *graph = gobo_graph_text(fused, NULL);
                printf("chain %u, frame %d: %s\n%s", (unsigned)chain, frame, dispatches(fused),
                       graph);
                gobo_free(graph);
            }
            for (const char *c = dispatches(fused); *c && !frame; c++)
                joins += *c == '+';
            for (uint32_t i = 0; i < length; i++) {
                bool on = test_random(&seed) % 3;
                BOTH(gobo_graph_set_enabled(it, names[i], on, RIG_ERROR));
            }
            BOTH(gobo_renderer_set_resolution(it, frame == 1 ? 0.7f : 1, 1, RIG_ERROR));
        }
    }
    CU_ASSERT(joins > 2 * CHAINS); /* or little was tested */
}

TEST_MAIN(TEST(a_run_is_one_dispatch_with_no_textures_between),
          TEST(two_inversions_give_the_input_back), TEST(a_pass_that_reads_other_pixels_only_feeds),
          TEST(switching_needs_no_build), TEST(a_texture_with_another_reader_is_kept),
          TEST(one_file_shaders_are_fused), TEST(a_read_that_moves_is_seen),
          TEST(what_is_no_number_becomes_black),
          TEST(a_swap_runs_alone_until_its_fused_pipeline_is_ready),
          TEST(binding_another_source_is_refused),
          TEST(a_run_longer_than_a_pipeline_allows_is_split),
          TEST(random_chains_give_the_same_picture))
