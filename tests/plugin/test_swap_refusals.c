/* Builds that must be refused with the old version still rendering, and the next good one taken. */
#include "host.h"

#include <string.h>

static host *running;
static int version = 1;

static host *shared_host(void)
{
    if (!running) {
        host_prepare();
        running = host_start("subject");
    }
    return running;
}

static void refuse_then_mend(blob bad, const char *words)
{
    host *self = shared_host();
    gobo_stats before = host_stats(self);
    blob_write(SUBJECT, bad);
    EXPECT_REFUSED(self, words);
    CHECK_CONTAINS(self->log, "subject.so");
    CU_ASSERT_PTR_NOT_NULL(host_stats(self).last_refusal);

    subject_write(SUBJECT, ++version, "sound");
    EXPECT_TAKEN(self, version);
    gobo_stats after = host_stats(self);
    CU_ASSERT_EQUAL(after.swaps_refused, before.swaps_refused + 1);
    CU_ASSERT_EQUAL(after.swaps_accepted, before.swaps_accepted + 1);
    CU_ASSERT_PTR_NULL(after.last_refusal);
    CHECK_NEAR(self->count, self->frames, 0);
}

static void refuse_trait(const char *trait, const char *words)
{
    refuse_then_mend(blob_subject("subject", 999, trait), words);
}

static void damaged_files(void)
{
    blob cut = blob_built("subject"), zeroed = blob_built("subject");
    cut.size /= 2;
    refuse_then_mend(cut, "cut short");
    memset(zeroed.bytes + zeroed.size / 2, 0, zeroed.size - zeroed.size / 2);
    refuse_then_mend(zeroed, "unwritten zeros");
}

static void libraries_that_do_not_fit(void)
{
    refuse_then_mend(blob_built("missing_symbol"), "undefined symbol: subject_helper");
    refuse_trait("newer_abi", "needs a newer host");
    refuse_trait("port_renamed", "'source'");
    refuse_trait("other_id", "unknown task type 'subject'");
    refuse_trait("bad_shader", "SPIR-V");
    refuse_trait("undeclared", "aside");
}

static void crashes(void)
{
    refuse_trait("crash_constructor", "while being loaded");
    refuse_trait("crash_create", "task 'task', during `create`");
    refuse_trait("crash_record", "task 'task', during `record`");
    refuse_trait("crash_load", "task 'task', during `load`");
    refuse_trait("crash_save", "task 'task', during `save`");
    refuse_trait("crash_destroy", "task 'task', during `destroy`");
    refuse_trait("crash_frame", "task 'task', pass '");
}

static void exits(void)
{
    refuse_trait("exit_constructor", "while being loaded, exit(0) was called");
    refuse_trait("quick_exit_record", "task 'task', during `record`");
    refuse_trait("raw_exit_frame", "in its first frames, _exit(0) was called in the plugin");
}

static void hangs(void)
{
    refuse_trait("hang_constructor", "while being loaded, a call hung for 5 s");
    refuse_trait("hang_record", "during `record`");
    refuse_trait("hang_frame", "in its first frames, a call hung for 5 s");
    refuse_trait("never_ready", "task 'task' (subject): it was not ready");
}

static void stopping_in_the_middle_of_a_probe_leaves_nothing(void)
{
    host *self = shared_host();
    subject_write(SUBJECT, 999, "hang_create");
    host_idle(self, 500);
    host_stop(self);
    running = NULL;
    CU_ASSERT_EQUAL(count_names("temporary"), 0);
    CU_ASSERT_EQUAL(count_names("plugins"), 1);
}

TEST_MAIN(TEST(damaged_files), TEST(libraries_that_do_not_fit), TEST(crashes), TEST(exits),
          TEST(hangs), TEST(stopping_in_the_middle_of_a_probe_leaves_nothing))
