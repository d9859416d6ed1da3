/* The suite passes sound plugins, and each of its checks has a faulty plugin that fails it. */
#include "subject.h"

#include "base/folder.h"

#include <gobo/check.h>
#include <gobo/sdk.h>
#include <gobo/testing.h>

typedef struct tally {
    uint32_t verdicts[3];
    gobo_error failure; /* the first */
} tally;

static void count(void *user, const char *title, uint32_t verdict, const gobo_error *why)
{
    (void)title;
    tally *sum = user;
    if (sum->verdicts[verdict]++ == 0 && verdict == GOBO_CHECK_FAILED)
        sum->failure = *why;
}

static tally check(const char *library, const char *trait, const char *only, const char *folder)
{
    tally sum = {0};
    blob_write("checked.so", blob_subject(library, 1, trait));
    REQUIRE(gobo_check_plugin(GOBO_DESC(gobo_check_desc, .path = "checked.so", .only = only,
                                        .plugin_folders = GOBO_NAMES(folder), .report = count,
                                        .user = &sum),
                              NULL));
    return sum;
}

static void expect_passes(tally sum, uint32_t passes)
{
    if (sum.verdicts[GOBO_CHECK_FAILED])
        test_stop(sum.failure.message, __FILE__, __LINE__);
    CU_ASSERT_EQUAL(sum.verdicts[GOBO_CHECK_PASSED], passes);
}

static void a_sound_plugin_passes(void)
{
    expect_passes(check("subject", "sound", NULL, NULL), 12);
}

static void each_check_finds_its_fault(void)
{
    static const char *const cases[][4] = {
        {"subject", "undocumented", "description", "parameter 'gain' has no `doc`"},
        {"exporting", "sound", "exports", "also exports 'subject_helper'"},
        {"unique", "sound", "unique symbols", "is a unique symbol"},
        {"static_tls", "sound", "unique symbols", "uses static TLS"},
        {"subject", "undeclared", "undeclared access", "aside"},
        {"subject", "raw_exit_frame", "undeclared access", "_exit(0) was called in the plugin"},
        {"subject", "shares_gain", "two instances", "a second instance changes"},
        {"subject", "counts_records", "repeated record", "how often `record` ran"},
        {"subject", "keeps_size", "resize", "a size that it had before"},
        {"subject", "no_pass_through", "disabled passes", "blank while it is disabled"},
        {"subject", "divides", "parameter extremes", "with gain=0"},
        {"subject", "global_frames", "swap", "changes its picture"},
        {"subject", "leaks_textures", "leaks", "pile up"},
        {"subject", "leaks_vulkan", "Vulkan validation", "VkFence"},
    };
    for (size_t i = 0; i < GOBO_COUNT(cases); i++) {
        tally sum = check(cases[i][0], cases[i][1], cases[i][2], NULL);
        if (!sum.verdicts[GOBO_CHECK_FAILED])
            test_stop(cases[i][3], __FILE__, __LINE__);
        CHECK_ERROR(&sum.failure, PLUGIN_MISUSE, cases[i][3]);
    }
    if (gobo_heap_bytes()) { /* a sanitizer's heap is not counted */
        tally sum = check("subject", "leaks_memory", "leaks", NULL);
        CHECK_ERROR(&sum.failure, PLUGIN_MISUSE, "the heap grows with each instance");
    }
}

static void what_cannot_run_is_tried_once(void)
{
    tally sum = check("subject", "crash_constructor", NULL, NULL);
    CHECK_ERROR(&sum.failure, PLUGIN_REFUSED, "while being loaded");
    CU_ASSERT_EQUAL(sum.verdicts[GOBO_CHECK_SKIPPED], 11);
    sum = check("subject", "crash_frame", NULL, NULL);
    CHECK_ERROR(&sum.failure, PLUGIN_REFUSED, "in the plugin 'subject'");
    CU_ASSERT_EQUAL(sum.verdicts[GOBO_CHECK_SKIPPED], 8);

    gobo_error error;
    blob_write("helper.so", blob_built("libhelper"));
    CU_ASSERT_FALSE(gobo_check_plugin(GOBO_DESC(gobo_check_desc, .path = "helper.so"), &error));
    CHECK_ERROR(&error, PLUGIN_REFUSED, "not a plugin");
    CU_ASSERT_FALSE(gobo_check_plugin(GOBO_DESC(gobo_check_desc, .path = "absent.so"), &error));
    CHECK_ERROR(&error, NOT_FOUND, "absent.so");
}

static void a_library_with_only_an_extension_is_opened_and_closed(void)
{
    expect_passes(check("provider", "sound", NULL, NULL), 12);
    tally sum = check("provider", "crash_close", "rendering", NULL);
    CHECK_ERROR(&sum.failure, PLUGIN_REFUSED, "during `close`");
    sum = check("provider", "fails_open", "rendering", NULL);
    CHECK_ERROR(&sum.failure, PLUGIN_FAILED, "it will not open");
}

static void a_user_of_an_extension_needs_its_provider(void)
{
    tally sum = check("subject", "uses_number", "rendering", NULL);
    CHECK_ERROR(&sum.failure, MISSING, "checked.so needs the extension 'test.number/1'");
    REQUIRE(gobo_folder_make("others", NULL));
    blob_write("others/provider.so", blob_built("provider"));
    expect_passes(check("subject", "uses_number", "rendering", "others"), 1);
    expect_passes(check("subject", "uses_number", "swap", "others"), 1);
}

TEST_MAIN(TEST(a_sound_plugin_passes), TEST(each_check_finds_its_fault),
          TEST(what_cannot_run_is_tried_once),
          TEST(a_library_with_only_an_extension_is_opened_and_closed),
          TEST(a_user_of_an_extension_needs_its_provider))
