/* Changes that must simply work. */
#include "host.h"

#include "base/folder.h"

#include <gobo/effect.h>
#include <gobo/plugins.h>

#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static host *start(const char *type)
{
    host_prepare();
    return host_start(type);
}

static void write_in_chunks(host *self, blob library, bool reopening)
{
    enum {
        CHUNKS = 4
    };
    FILE *file = fopen(SUBJECT, "wb");
    for (size_t i = 0; file && i < CHUNKS; i++) {
        size_t from = library.size * i / CHUNKS, to = library.size * (i + 1) / CHUNKS;
        fwrite(library.bytes + from, 1, to - from, file);
        fflush(file);
        if (reopening) {
            fclose(file);
            host_idle(self, i + 1 < CHUNKS ? 50 : 0);
            file = fopen(SUBJECT, "ab");
            continue;
        }
        host_idle(self, i + 1 < CHUNKS ? 100 : 0);
    }
    free(library.bytes);
    REQUIRE(file && fclose(file) == 0);
}

static void ways_of_writing_the_file(void)
{
    host *self = start("subject");
    subject_write(SUBJECT, 2, "sound");
    host_draw(self);
    CHECK_NEAR(self->version, 1, 0);
    EXPECT_TAKEN(self, 2);
    CU_ASSERT(host_stats(self).last_swap_ms > 0);

    for (int reopening = 0; reopening < 2; reopening++) {
        write_in_chunks(self, blob_subject("subject", 30 + reopening, "sound"), reopening);
        EXPECT_TAKEN(self, 30 + reopening);
    }

    subject_write("older.so", 4, "sound");
    REQUIRE(utimes("older.so", (struct timeval[2]){{.tv_sec = 1000}, {.tv_sec = 1000}}) == 0);
    REQUIRE(rename("older.so", SUBJECT) == 0);
    EXPECT_TAKEN(self, 4);

    REQUIRE(chmod(SUBJECT, 0755) == 0);
    host_idle(self, 200);
    CU_ASSERT_EQUAL(host_stats(self).swaps_accepted, 4);

    for (int version = 5; version <= 9; version++) {
        subject_write(SUBJECT, version, "sound");
        host_idle(self, version < 9 ? version * 5 : 0);
    }
    while (self->version != 9)
        REQUIRE(host_wait(self) == GOBO_POLL_CHANGED);
    CU_ASSERT_EQUAL(host_stats(self).swaps_refused, 0);
    CHECK_NEAR(self->count, self->frames, 0);
    host_stop(self);
}

static void parameters_and_state_carry_over(void)
{
    host *self = start("subject");
    subject_write(SUBJECT, 2, "new_default");
    EXPECT_TAKEN(self, 2);
    CHECK_NEAR(self->gain, 7, 0);

    REQUIRE(gobo_graph_set_param(self->renderer, "task", "gain", "2.5", NULL));
    subject_write(SUBJECT, 3, "bias_added");
    EXPECT_TAKEN(self, 3);
    CHECK_NEAR(self->gain, 2.5, 0);
    subject_write(SUBJECT, 4, "gain_retyped");
    EXPECT_TAKEN(self, 4);
    CHECK_NEAR(self->gain, 1, 0);
    CHECK_CONTAINS(self->log, "gain");
    CU_ASSERT_PTR_NULL(strstr(self->log, "no trial frames"));
    REQUIRE(gobo_graph_set_param(self->renderer, "task", "gain", "3", NULL));
    subject_write(SUBJECT, 5, "gain_removed");
    EXPECT_TAKEN(self, 5);
    REQUIRE(gobo_renderer_set_size(self->renderer, 4, 4, NULL));

    subject_write(SUBJECT, 6, "state_2");
    EXPECT_TAKEN(self, 6);
    CHECK_NEAR(self->count, self->frames, 0);
    subject_write(SUBJECT, 7, "sound");
    EXPECT_TAKEN(self, 7);
    CHECK_NEAR(self->count, 1, 0);
    CHECK_CONTAINS(self->log, "unknown state");
    host_stop(self);
}

static void libraries_with_needs_of_their_own(void)
{
    host *self = start("subject");
    for (int version = 2; version <= 3; version++) {
        blob_write(SUBJECT, blob_subject("thread_local", version, "sound"));
        EXPECT_TAKEN(self, 200 + version);
    }
    REQUIRE(gobo_folder_make("libraries", NULL));
    blob_write("libraries/libhelper.so", blob_built("libhelper"));
    blob_write(SUBJECT, blob_subject("dependent", 4, "sound"));
    EXPECT_TAKEN(self, 104);
    host_stop(self);
    CU_ASSERT_EQUAL(count_names("libraries"), 1);
    CU_ASSERT_EQUAL(count_names("temporary"), 0);
}

static void composites_two_hosts_and_a_read_only_folder(void)
{
    host_prepare();
    blob_write("plugins/wrapper.so", blob_built("wrapper"));
    REQUIRE(chmod("plugins", 0555) == 0);
    gobo_stamp folder = gobo_stamp_of("plugins");
    host *first = host_start("wrapper"), *second = host_start(NULL);
    subject_write(SUBJECT, 2, "sound");
    EXPECT_TAKEN(first, 2);
    EXPECT_TAKEN(second, 2);
    host_stop(first);
    subject_write(SUBJECT, 3, "sound");
    EXPECT_TAKEN(second, 3);
    host_stop(second);
    /* Permissions do not hold root back, but the folder's date shows any write. */
    CU_ASSERT_EQUAL(gobo_stamp_of("plugins").written_ns, folder.written_ns);
    REQUIRE(chmod("plugins", 0755) == 0);
}

static void libraries_come_and_go(void)
{
    host *self = start("subject");
    REQUIRE(unlink(SUBJECT) == 0);
    host_write_graph("other", WIRED);
    EXPECT_REFUSED(self, "unknown task type 'other'");
    subject_write("plugins/dropped.so", 2, "other_id");
    while (self->version != 2)
        REQUIRE(host_wait(self) == GOBO_POLL_CHANGED);
    CU_ASSERT_PTR_NULL(host_stats(self).last_refusal);

    host_write_graph("subject", WIRED);
    EXPECT_TAKEN(self, 1);
    subject_write("elsewhere.so", 3, "sound");
    REQUIRE(gobo_renderer_add_plugin(self->renderer, "elsewhere.so", NULL));
    EXPECT_TAKEN(self, 3);
    subject_write("elsewhere.so", 4, "sound");
    EXPECT_TAKEN(self, 4);
    host_stop(self);
}

static void a_graph_and_a_plugin_that_need_each_other(void)
{
    host *self = start("subject");
    test_write_text("graph.json", "{\"gobo\": 1, \"tasks\": [");
    EXPECT_REFUSED(self, "graph.json");
    host_write_graph("subject", WIRED ", \"params\": {\"gain\": 4}");
    EXPECT_TAKEN(self, 1);
    CHECK_NEAR(self->gain, 4, 0);
    host_write_graph("subject", WIRED ", \"params\": {\"gian\": 5}");
    EXPECT_REFUSED(self, "did you mean 'gain'");

    host_write_graph("subject", "\"inputs\": {\"picture\": \"black\"}");
    EXPECT_REFUSED(self, "picture");
    subject_write(SUBJECT, 2, "port_renamed");
    EXPECT_TAKEN(self, 2);
    CHECK_NEAR(self->count, self->frames, 0);
    host_stop(self);
}

static gobo_status pass_on(gobo_task *task)
{
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, gobo_input(task, GOBO_EFFECT_SOURCE));
    return GOBO_OK;
}

static void a_graph_with_linked_in_tasks_is_still_probed(void)
{
    static const gobo_port ports[] = {GOBO_EFFECT_PORTS};
    host *self = start("subject");
    const gobo_task_type *type =
        GOBO_TASK_TYPE(.id = "own", .record = pass_on, .tables = GOBO_TABLES(GOBO_PORTS(ports)));
    gobo_renderer *renderer = self->renderer;
    REQUIRE(gobo_renderer_register(renderer, GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(type)), 0));
    REQUIRE(gobo_graph_add_task(renderer, "own", "own", "task", NULL) &&
            gobo_graph_connect(renderer, "own", "source", "black", NULL) &&
            gobo_graph_connect(renderer, "task", "source", "own.output", NULL));
    host_draw(self);
    subject_write(SUBJECT, 2, "crash_frame");
    EXPECT_REFUSED(self, "in its first frames");
    subject_write(SUBJECT, 3, "sound");
    EXPECT_TAKEN(self, 3);
    host_stop(self);
}

TEST_MAIN(TEST(ways_of_writing_the_file), TEST(parameters_and_state_carry_over),
          TEST(libraries_with_needs_of_their_own),
          TEST(composites_two_hosts_and_a_read_only_folder), TEST(libraries_come_and_go),
          TEST(a_graph_and_a_plugin_that_need_each_other),
          TEST(a_graph_with_linked_in_tasks_is_still_probed))
