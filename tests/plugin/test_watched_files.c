/* Changes to files that a task has read, and to those that the program follows. */
#include "host.h"

#include "base/file.h"
#include "base/folder.h"

#include <gobo/effect.h>
#include <gobo/ext/files.h>
#include <gobo/watch.h>

#include <stdatomic.h>
#include <stdio.h>

enum {
    PARTS = 400
};

static atomic_int instances, total;

static const char *part_path(char path[32], int index)
{
    snprintf(path, 32, "parts/%d.txt", index);
    return path;
}

static void write_part(int index, const char *text)
{
    char path[32];
    test_write_text(part_path(path, index), text);
}

/* Adds up the numbers in all the parts. */
static gobo_status init(gobo_task *task)
{
    int sum = 0;
    for (int i = 0; i < PARTS; i++) {
        char path[32], *end;
        const char *text = task->host->read_file(task, part_path(path, i), NULL);
        sum += text ? (int)strtol(text, &end, 10) : 0;
        if (!text || *end)
            return gobo_fail(task, "%s holds no number", path);
    }
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    files->list_folder(task, "extras");
    total = sum;
    instances++;
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    (void)task;
    return GOBO_OK;
}

static host *start_with_parts(void)
{
    host_prepare();
    gobo_folder_make("parts", NULL);
    gobo_folder_make("extras", NULL);
    for (int i = 0; i < PARTS; i++)
        write_part(i, "1");
    host *self = host_start("subject");
    const gobo_task_type *type = GOBO_TASK_TYPE(.id = "adder", .init = init, .record = record);
    REQUIRE(gobo_renderer_register(self->renderer,
                                   GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(type)), NULL) &&
            gobo_graph_add_task(self->renderer, "adder", "adder", NULL, NULL));
    instances = 0;
    host_draw(self);
    CU_ASSERT_EQUAL(total, PARTS);
    return self;
}

static void any_of_many_files_makes_one_new_instance(void)
{
    host *self = start_with_parts();
    write_part(PARTS - 1, "11");
    EXPECT_TAKEN(self, 1);
    CU_ASSERT(total == PARTS + 10 && instances == 2);
    write_part(7, "wrong");
    EXPECT_REFUSED(self, "parts/7.txt holds no number");
    write_part(7, "");
    EXPECT_TAKEN(self, 1);
    CU_ASSERT_EQUAL(total, PARTS + 9);

    /* The worker waits for a poll, so it finds nearly all of these at once. */
    instances = 0;
    for (int i = 0; i < PARTS; i++)
        write_part(i, "2");
    while (total != 2 * PARTS)
        REQUIRE(host_wait(self) == GOBO_POLL_CHANGED);
    while (gobo_renderer_poll(self->renderer) & GOBO_POLL_BUSY)
        host_idle(self, 1);
    CU_ASSERT(instances < PARTS / 20);
    CHECK_NEAR(self->count, self->frames, 0);
    host_stop(self);
}

static void a_listed_folder_counts_by_its_names(void)
{
    host *self = start_with_parts();
    test_write_text("extras/.swap", "");
    host_idle(self, 300);
    CU_ASSERT_EQUAL(instances, 1);
    test_write_text("extras/new.txt", "");
    EXPECT_TAKEN(self, 1);
    CU_ASSERT_EQUAL(instances, 2);
    host_stop(self);
}

static void a_refusal_ends_when_its_file_is_no_longer_used(void)
{
    host *self = start_with_parts();
    write_part(0, "wrong");
    EXPECT_REFUSED(self, "parts/0.txt");
    REQUIRE(gobo_graph_remove_task(self->renderer, "adder", NULL));
    host_draw(self);
    CU_ASSERT_PTR_NULL(host_stats(self).last_refusal);

    test_write_text("graph.json", "{");
    EXPECT_REFUSED(self, "graph.json");
    REQUIRE(gobo_graph_save(self->renderer, "other.json", NULL) &&
            gobo_graph_load(self->renderer, "other.json", NULL));
    host_draw(self);
    CU_ASSERT_PTR_NULL(host_stats(self).last_refusal);
    host_stop(self);
}

/* One edit in each poll while the file is on its way, and so some after it has been read. */
static void edits_during_a_reload_are_kept(void)
{
    host_prepare();
    host *self = host_start("subject");
    host_draw(self);
    host_write_graph("subject", WIRED " ");
    int edits = 0;
    for (uint32_t news = 0; !(news & GOBO_POLL_CHANGED); gobo_sleep_ms(1)) {
        if (news & GOBO_POLL_BUSY && edits < 20) {
            char gain[16];
            snprintf(gain, sizeof gain, "%g", ++edits / 32.0);
            REQUIRE(gobo_graph_set_param(self->renderer, "task", "gain", gain, NULL));
        }
        news = gobo_renderer_poll(self->renderer);
        REQUIRE(!(news & GOBO_POLL_REFUSED));
    }
    host_draw(self);
    CU_ASSERT(edits > 0);
    CHECK_NEAR(self->gain, edits / 32.0, 0);
    host_stop(self);
}

/* The effect's first pass adds `step` to a persistent buffer, and its second shows `color`. */
static void write_effect(const char *step, const char *color)
{
    gobo_error text;
    gobo_error_format(&text,
                      "/*{\"INPUTS\": [{\"NAME\": \"level\", \"TYPE\": \"float\", \"DEFAULT\": 0}],"
                      " \"PASSES\": [{\"TARGET\": \"sum\", \"PERSISTENT\": true, \"FLOAT\": true},"
                      " {}]}*/\n"
                      "void main() {\n"
                      "    float count = IMG_THIS_PIXEL(sum).r;\n"
                      "    gl_FragColor = PASSINDEX == 0 ? vec4(count + %s, 0, 0, 1) : %s;\n"
                      "}\n",
                      step, color);
    test_write_text("counter.fs", text.message);
}

static void an_effect_keeps_its_settings_and_feedback(void)
{
    host_prepare();
    static const char *const bundled[] = {"glsl", "isf"};
    for (size_t i = 0; i < GOBO_COUNT(bundled); i++) {
        gobo_error from, to;
        gobo_error_format(&from, "../../../lib/gobo/plugins/%s", bundled[i]);
        gobo_error_format(&to, "plugins/%s.so", bundled[i]);
        blob_write(to.message, blob_built(from.message));
    }
    write_effect("1.0", "vec4(0, 0, 0, 1)");
    host_write_graph("isf", WIRED ", \"params\": {\"file\": \"counter.fs\"}");
    host *self = host_start(NULL);
    REQUIRE(gobo_graph_set_param(self->renderer, "task", "level", "1", NULL));
    while (self->frames < 5)
        host_draw(self);
    write_effect("0.0", "vec4(count > 4.5 ? 1.0 : 0.0, level, 0, 1)");
    EXPECT_TAKEN(self, 1);
    CHECK_NEAR(self->gain, 1, 0);
    host_stop(self);
}

static bool read_gain(void *renderer, const char *path, gobo_error *error)
{
    size_t size;
    char *text = gobo_file_read(path, 64, &size, error);
    bool ok = text && gobo_graph_set_param(renderer, "task", "gain", text, error);
    free(text);
    return ok;
}

static void the_program_follows_files_of_its_own(void)
{
    host_prepare();
    host *self = host_start("subject");
    gobo_renderer *renderer = self->renderer;
    REQUIRE(
        gobo_renderer_watch(renderer, test_write_text("gain.txt", "1"), read_gain, renderer, 0));
    test_write_text("gain.txt", "25");
    EXPECT_TAKEN(self, 1);
    CHECK_NEAR(self->gain, 25, 0);
    test_write_text("gain.txt", "much");
    EXPECT_REFUSED(self, "refused gain.txt: ");
    CHECK_NEAR(self->gain, 25, 0);
    test_write_text("gain.txt", "3");
    EXPECT_TAKEN(self, 1);
    CU_ASSERT_PTR_NULL(host_stats(self).last_refusal);

    REQUIRE(gobo_renderer_watch(renderer, "gain.txt", NULL, renderer, NULL));
    test_write_text("gain.txt", "44");
    host_idle(self, 300);
    CHECK_NEAR(self->gain, 3, 0);
    CU_ASSERT_EQUAL(host_stats(self).swaps_refused, 1);
    host_stop(self);
}

TEST_MAIN(TEST(any_of_many_files_makes_one_new_instance), TEST(a_listed_folder_counts_by_its_names),
          TEST(a_refusal_ends_when_its_file_is_no_longer_used),
          TEST(edits_during_a_reload_are_kept), TEST(an_effect_keeps_its_settings_and_feedback),
          TEST(the_program_follows_files_of_its_own))
