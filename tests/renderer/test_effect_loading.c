/* A task type that opens files: finding it, what it can read, and its settings as its file changes.
 */
#include "rig.h"

#include "base/file.h"
#include "base/folder.h"
#include "renderer/renderer.h"

#include <gobo/ext/files.h>
#include <gobo/ext/opener.h>

#include <stdlib.h>

/* The type "knobs" opens ".knobs" files that start with "knobs". Each further word names a
 * parameter, or with a leading > an input. The type "rest" takes every other such file. */
static struct {
    void (*setup)(gobo_task *task, const gobo_files_api *files);
    float first; /* the first described parameter, in the latest frame */
    bool memory_is_new;
    gobo_resource picture; /* to output, if `setup` loads one */
    uint32_t mip;
} seen;

static const gobo_port ports[] = {{.name = "source", .flags = GOBO_PORT_OPTIONAL},
                                  {.name = "output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_param params[] = {{.name = "file", .type = GOBO_PARAM_FILE}};

static gobo_status init(gobo_task *task)
{
    uint64_t bytes;
    const char *text = task->host->read_file(task, gobo_text(task, 0), &bytes);
    char *words = text ? task->host->alloc(task, bytes + 1) : NULL;
    gobo_param *knobs = task->host->alloc(task, bytes * sizeof *knobs);
    if (!words || !knobs)
        return GOBO_FAILED;
    memcpy(words, text, bytes);
    gobo_port input = {.flags = GOBO_PORT_OPTIONAL};
    uint32_t count = 0;
    for (char *word = strtok(strchr(words, ' '), " "); word; word = strtok(NULL, " "))
        *(*word == '>' ? &input.name : &knobs[count++].name) = word + (*word == '>');
    task->host->describe(task, GOBO_TABLES(.params = knobs, .param_count = count,
                                           .param_stride = sizeof *knobs, .ports = &input,
                                           .port_count = input.name != NULL,
                                           .port_stride = sizeof input));
    seen.picture = 0;
    if (seen.setup)
        seen.setup(task, task->host->extension(task, GOBO_EXT_FILES));
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource *memory = task->build;
    *memory = gobo_add_buffer(task, .name = "memory", .bytes = 4, .keep = GOBO_KEEP_PERSISTENT);
    gobo_resource output = gobo_add_texture(task, .name = "output");
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = *memory);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = output);
    if (seen.picture)
        gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = seen.picture);
    gobo_resolve(task, 1, output);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    seen.first = gobo_float(task, 1);
    seen.memory_is_new = gobo_info(task, *(gobo_resource *)task->build).is_new;
    if (seen.picture)
        cmd->api->copy(cmd, GOBO_REGION(seen.picture, .mip = seen.mip),
                       GOBO_REGION(gobo_output(task, 1)));
}

static uint32_t test_knobs(gobo_candidate *file)
{
    if (strstr(file->text, "early"))
        snprintf(file->stage, sizeof file->stage, GOBO_STAGE_BEFORE_OPAQUE);
    return strncmp(file->text, "knobs", 5) == 0 ? GOBO_MATCH_CONTENT : GOBO_MATCH_NO;
}

static const gobo_opener_api openers[] = {
    {sizeof(gobo_opener_api), .extensions = GOBO_NAMES(".knobs", ".dials", GOBO_OPENS_FOLDERS),
     .test = test_knobs},
    {sizeof(gobo_opener_api), .extensions = GOBO_NAMES(".knobs")}};

static const void *knobs_extension(const char *id)
{
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &openers[0] : NULL;
}

static const void *rest_extension(const char *id)
{
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &openers[1] : NULL;
}

#define TYPE(name)                                                                                 \
    GOBO_TASK_TYPE(.id = #name, .stage = GOBO_STAGE_AFTER_TONEMAP, .init = init, .record = record, \
                   .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),                  \
                   .build_size = sizeof(gobo_resource), .execute = execute,                        \
                   .extension = name##_extension)
static const gobo_plugin plugin = {sizeof plugin, .name = "knobs",
                                   .types = GOBO_TYPES(TYPE(knobs), TYPE(rest))};

static gobo_renderer *start(const char *text)
{
    static bool registered;
    gobo_renderer *renderer = rig_start("image", 1, 2);
    RIG_OK(registered || gobo_renderer_register(renderer, &plugin, RIG_ERROR));
    registered = true;
    seen.setup = NULL;
    RIG_OK(gobo_graph_insert_file(renderer, test_write_text("fx.knobs", text), NULL, RIG_ERROR));
    return renderer;
}

static void on_built(void *user, const gobo_error *refusal)
{
    (void)user;
    CHECK_CONTAINS("", refusal ? refusal->message : "");
}

/* Saves fx.knobs, has it swapped in as the watcher would, and draws a frame. */
static void swap_in(gobo_renderer *renderer, const char *text)
{
    const char *path = test_write_text("fx.knobs", text);
    gobo_proposal proposal = {.changed_files = &path, .changed_file_count = 1, .done = on_built};
    REQUIRE(gobo_builder_propose(&renderer->builder, &proposal));
    while (gobo_renderer_poll(renderer) & GOBO_POLL_BUSY)
        gobo_sleep_ms(1);
    rig_render(1, 0);
}

static void check_graph_text(const gobo_renderer *renderer, const char *part, bool present)
{
    char *text = gobo_graph_text(renderer, RIG_ERROR);
    REQUIRE(text);
    if (present)
        CHECK_CONTAINS(text, part);
    else
        CU_ASSERT_PTR_NULL(strstr(text, part));
    gobo_free(text);
}

static void the_surest_type_opens_a_file(void)
{
    gobo_renderer *renderer = start("knobs gain");
    test_write_text("FX.KNOBS", "\xEF\xBB\xBFknobs early");
    RIG_OK(gobo_graph_insert_file(renderer, "FX.KNOBS", NULL, RIG_ERROR));
    check_graph_text(renderer, "\"FX_2\", \"type\": \"knobs\", \"stage\": \"before_opaque\"", true);
    CHECK_CONTAINS(gobo_graph_file_type(renderer, test_write_text("b.knobs", "?"), NULL), "rest");
    RIG_OK(gobo_folder_make("tabs.v2", RIG_ERROR));
    test_write_text("tabs.v2/knobs", "");
    CHECK_CONTAINS(gobo_graph_insert_file(renderer, "tabs.v2/", NULL, NULL), "tabs.v2");

    CU_ASSERT(!gobo_graph_insert_file(renderer, test_write_text("c.dials", "?"), NULL, RIG_ERROR));
    CHECK_ERROR(rig_error(), WRONG_KIND, "what knobs reads");
    CU_ASSERT(!gobo_graph_insert_file(renderer, test_write_text("d.txt", "?"), NULL, RIG_ERROR));
    CHECK_ERROR(rig_error(), WRONG_KIND, ".dials");
    CU_ASSERT(!gobo_graph_insert_file(renderer, "absent.knobs", NULL, RIG_ERROR));
    CHECK_ERROR(rig_error(), NOT_FOUND, "absent.knobs");
}

static void settings_wait_until_they_fit_again(void)
{
    gobo_renderer *renderer = start("knobs gain >mask");
    rig_set("fx.gain=3");
    RIG_OK(gobo_graph_connect(renderer, "fx", "mask", "source", RIG_ERROR));
    rig_render(1, 0);
    swap_in(renderer, "knobs level >matte");
    CU_ASSERT(seen.first == 0 && !seen.memory_is_new);
    CHECK_CONTAINS(rig_log(), "no parameter 'gain'");
    check_graph_text(renderer, "\"gain\": 3 }, \"unused\": [\"mask\", \"gain\"]", true);
    RIG_OK(gobo_graph_save(renderer, "saved.json", RIG_ERROR));

    renderer = rig_start("saved.json", 1, 2);
    rig_render(1, 0);
    swap_in(renderer, "knobs gain >mask");
    CU_ASSERT(seen.first == 3);
    check_graph_text(renderer, "unused", false);
    check_graph_text(renderer, "\"mask\": \"source\"", true);

    start("knobs gain");
    rig_set("fx.gian=3");
    rig_refusal();
    CHECK_ERROR(rig_error(), UNKNOWN_NAME, "did you mean 'gain'");
}

static void a_thousand_parameters_can_differ_in_case(void)
{
    static char text[16 * 1100] = "knobs Gamma GAMMA";
    for (int i = 0; i < 1049; i++)
        snprintf(text + strlen(text), 16, " Knob_%d", i);
    gobo_renderer *renderer = start(text);
    rig_set("fx.Gamma=1");
    rig_set("fx.GAMMA=2");
    for (int i = 0; i < 1049; i++)
        rig_set("fx.knob_%d=%d", i, i);
    RIG_OK(gobo_graph_save(renderer, "many.json", RIG_ERROR));
    renderer = rig_start("many.json", 1, 2);
    rig_render(1, 0);
    CU_ASSERT(seen.first == 1);
    rig_set("fx.Knob_7=0.5");
    check_graph_text(renderer, "\"knob_7\"", false);
    check_graph_text(renderer, "\"GAMMA\": 2", true);
}

static void saving_keeps_what_it_has_not_read(void)
{
    RIG_OK(gobo_graph_save(start("knobs gain"), "mine.json", RIG_ERROR));
    gobo_renderer *renderer = rig_start("mine.json", 1, 2);
    for (int i = 0; i < 2; i++) {
        rig_set("fx.gain=%d", i);
        RIG_OK(gobo_graph_save(renderer, "mine.json", RIG_ERROR));
    }
    test_write_text("mine.json", "{half an edit");
    test_write_text("mine-2.json", "{another");
    CU_ASSERT(!gobo_graph_save(renderer, "./mine.json", RIG_ERROR));
    CHECK_ERROR(rig_error(), WOULD_OVERWRITE, "mine.json");
    char *beside = gobo_graph_save_beside(renderer, "mine.json", RIG_ERROR);
    CHECK_CONTAINS(beside, "mine-3.json");
    gobo_free(beside);
    CU_ASSERT(gobo_stamp_of("mine.json").size == strlen("{half an edit"));
}

/* Code 188 is 0.503 in linear light. */
static const char *write_picture(const char *path)
{
    unsigned char pixels[] = {188, 0, 0, 255, 0, 0, 0, 255};
    RIG_OK(gobo_image_save(path, &(gobo_image){1, 2, GOBO_IMAGE_RGBA8, 0, pixels}, RIG_ERROR));
    return path;
}

static uint32_t picture_flags;

static void load_it(gobo_task *task, const gobo_files_api *files)
{
    seen.picture = files->load_picture(
        task, GOBO_DESC(gobo_picture_desc, .path = "p.png", .flags = picture_flags));
}

static void note_path(void *found, const char *path)
{
    *(bool *)found |= strcmp(path, "p.png") == 0;
}

static void tasks_load_pictures(void)
{
    static const struct {
        uint32_t flags;
        float top;
    } cases[] = {{0, 0.503f},
                 {GOBO_LOAD_RAW, 188 / 255.0f},
                 {GOBO_LOAD_FLIP, 0},
                 {GOBO_LOAD_MIPS, 0.503f / 2},
                 {GOBO_LOAD_MIPS | GOBO_LOAD_RAW, 94 / 255.0f}};
    write_picture("p.png");
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        gobo_renderer *renderer = start("knobs gain");
        seen.setup = load_it;
        picture_flags = cases[i].flags;
        seen.mip = picture_flags & GOBO_LOAD_MIPS ? 1 : 0;
        CHECK_NEAR(rig_render(1, 0)[0], cases[i].top, 2e-3);
        bool listed = false;
        gobo_graph_list_files(renderer, note_path, &listed);
        CU_ASSERT(listed);
    }
}

static void look_around(gobo_task *task, const gobo_files_api *files)
{
    CU_ASSERT(files->test_path(task, "absent") == GOBO_PATH_NOTHING);
    CU_ASSERT(files->test_path(task, "fx.knobs") == GOBO_PATH_FILE);
    CU_ASSERT(!files->list_folder(task, "absent") && !files->read_cache(task, "key", NULL));
    files->write_cache(task, "key", "abc", 3);
    const char *const *names = files->list_folder(task, "cache/gobo");
    CU_ASSERT(names && strcmp(names[0], "knobs-key") == 0 && !names[1]);
    uint64_t bytes = 0;
    const char *entry = files->read_cache(task, "key", &bytes);
    CU_ASSERT(entry && bytes == 3 && strcmp(entry, "abc") == 0);
    test_write_text("cache/gobo/knobs-key", "a damaged entry");
    CU_ASSERT(!files->read_cache(task, "key", &bytes));
}

static void tasks_look_for_files_and_cache_results(void)
{
    start("knobs gain");
    setenv("XDG_CACHE_HOME", "cache", 1);
    seen.setup = look_around;
    rig_render(1, 0);
    CU_ASSERT(gobo_stamp_of("cache/gobo/knobs-key").kind == GOBO_STAMP_FILE);
}

static void a_texture_names_a_picture(void)
{
    RIG_OK(gobo_folder_make("art", RIG_ERROR));
    write_picture("art/t.png");
    test_write_text(
        "art/g.json",
        "{\"gobo\": 1, \"output\": \"t\", \"textures\": {\"t\": {\"file\": \"t.png\"}}}");
    gobo_renderer *renderer = rig_start("art/g.json", 1, 2);
    CHECK_NEAR(rig_render(1, 0)[0], 0.503, 2e-3);
    check_graph_text(renderer, "\"file\": \"art/t.png\"", true);
    rig_input("t", 1, 1, (float[]){2, 2, 2, 1});
    CHECK_NEAR(rig_render(1, 0)[0], 2, 1e-3);

    rig_start("{'gobo': 1, 'output': 't', 'textures': {'t': {'file': 'art/t.png', 'meaning': "
              "'material'}}}",
              1, 2);
    CHECK_NEAR(rig_render(1, 0)[0], 188 / 255.0, 2e-3);
    rig_start("{'gobo': 1, 'output': 't', 'textures': {'t': {'file': 'absent.png'}}}", 1, 2);
    rig_refusal();
    CHECK_ERROR(rig_error(), NOT_FOUND, "texture 't'");
}

TEST_MAIN(TEST(the_surest_type_opens_a_file), TEST(settings_wait_until_they_fit_again),
          TEST(a_thousand_parameters_can_differ_in_case), TEST(saving_keeps_what_it_has_not_read),
          TEST(tasks_load_pictures), TEST(tasks_look_for_files_and_cache_results),
          TEST(a_texture_names_a_picture))
