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

static void refuse_then_mend(blob bad, uint32_t code, const char *words)
{
    host *self = shared_host();
    gobo_stats before = host_stats(self);
    blob_write(SUBJECT, bad);
    EXPECT_REFUSED(self, words);
    CHECK_CONTAINS(self->log, "subject.so");
    REQUIRE(host_stats(self).last_refusal);
    CHECK_NEAR(gobo_error_code((const gobo_error *)host_stats(self).last_refusal), code, 0);

    subject_write(SUBJECT, ++version, "sound");
    EXPECT_TAKEN(self, version);
    gobo_stats after = host_stats(self);
    CU_ASSERT_EQUAL(after.swaps_refused, before.swaps_refused + 1);
    CU_ASSERT_EQUAL(after.swaps_accepted, before.swaps_accepted + 1);
    CU_ASSERT_PTR_NULL(after.last_refusal);
    CHECK_NEAR(self->count, self->frames, 0);
}

#define REFUSE_TRAIT(trait, code, words)                                                           \
    refuse_then_mend(blob_subject("subject", 999, trait), GOBO_ERROR_##code, words)

static void damaged_files(void)
{
    blob cut = blob_built("subject"), zeroed = blob_built("subject");
    cut.size /= 2;
    refuse_then_mend(cut, GOBO_ERROR_PLUGIN_REFUSED, "cut short");
    memset(zeroed.bytes + zeroed.size / 2, 0, zeroed.size - zeroed.size / 2);
    refuse_then_mend(zeroed, GOBO_ERROR_PLUGIN_REFUSED, "unwritten zeros");
}

static void libraries_that_do_not_fit(void)
{
    refuse_then_mend(blob_built("missing_symbol"), GOBO_ERROR_PLUGIN_REFUSED,
                     "undefined symbol: subject_helper");
    REFUSE_TRAIT("newer_abi", UNSUPPORTED, "needs a newer host");
    REFUSE_TRAIT("port_renamed", MISSING, "input 'picture'");
    REFUSE_TRAIT("other_id", UNKNOWN_NAME, "unknown task type 'subject'");
    REFUSE_TRAIT("bad_shader", MALFORMED, "SPIR-V");
    REFUSE_TRAIT("undeclared", PLUGIN_MISUSE, "aside");
}

static void crashes(void)
{
    REFUSE_TRAIT("crash_constructor", PLUGIN_REFUSED, "while being loaded");
    REFUSE_TRAIT("crash_create", PLUGIN_REFUSED, "task 'task', during `create`");
    REFUSE_TRAIT("crash_record", PLUGIN_REFUSED, "task 'task', during `record`");
    REFUSE_TRAIT("crash_load", PLUGIN_REFUSED, "task 'task', during `load`");
    REFUSE_TRAIT("crash_save", PLUGIN_REFUSED, "task 'task', during `save`");
    REFUSE_TRAIT("crash_destroy", PLUGIN_REFUSED, "task 'task', during `destroy`");
    REFUSE_TRAIT("crash_frame", PLUGIN_REFUSED, "task 'task', pass '");
}

static void exits(void)
{
    REFUSE_TRAIT("exit_constructor", PLUGIN_MISUSE, "while being loaded, exit(0) was called");
    REFUSE_TRAIT("quick_exit_record", PLUGIN_MISUSE, "task 'task', during `record`");
    REFUSE_TRAIT("raw_exit_frame", PLUGIN_MISUSE,
                 "in its first frames, _exit(0) was called in the plugin");
}

static void hangs(void)
{
    REFUSE_TRAIT("hang_constructor", TIMEOUT, "while being loaded, a call hung for 5 s");
    REFUSE_TRAIT("hang_record", TIMEOUT, "during `record`");
    REFUSE_TRAIT("hang_frame", TIMEOUT, "in its first frames, a call hung for 5 s");
    REFUSE_TRAIT("never_ready", TIMEOUT, "task 'task' (subject): it was not ready");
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
