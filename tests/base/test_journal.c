#include "suite.h"

#include <gobo/journal.h>

#include <stdlib.h>
#include <string.h>

enum {
    COMMITS = 5
};

static gobo_journal *open_journal(const char *folder)
{
    gobo_journal *journal = gobo_journal_open(folder, NULL);
    REQUIRE(journal);
    return journal;
}

/* Commit n sets "count" and "twin" to n, and has "odd" only if n is odd. */
static void a_file_cut_anywhere_holds_a_whole_commit(void)
{
    gobo_journal *journal = open_journal("deep/whole");
    uint64_t ends[COMMITS + 1] = {0};
    for (int n = 1; n <= COMMITS; n++) {
        gobo_journal_put(journal, "count", &n, sizeof n);
        gobo_journal_put_text(journal, "odd", n % 2 ? "yes" : NULL);
        gobo_journal_put(journal, "twin", &n, sizeof n);
        REQUIRE(gobo_journal_commit(journal, NULL));
        ends[n] = gobo_stamp_of("deep/whole/journal").size;
    }
    gobo_journal_close(journal, false);
    size_t size;
    char *bytes = gobo_file_read("deep/whole/journal", 1 << 20, &size, NULL);
    REQUIRE(bytes && gobo_folder_make("cut", NULL));
    int expected = 0;
    for (size_t kept = 0; kept <= size; kept++) {
        expected += expected < COMMITS && kept == ends[expected + 1];
        test_write("cut/journal", bytes, kept);
        journal = open_journal("cut");
        int count = 0, twin = 0;
        gobo_journal_read(journal, "count", &count, sizeof count);
        gobo_journal_read(journal, "twin", &twin, sizeof twin);
        CU_ASSERT(count == expected && twin == expected);
        CU_ASSERT_EQUAL(gobo_journal_get(journal, "odd", NULL) != NULL, expected % 2 == 1);
        gobo_journal_close(journal, false);
    }
    CU_ASSERT_EQUAL(expected, COMMITS);
    free(bytes);
}

static void the_file_stays_small(void)
{
    gobo_journal *journal = open_journal("busy");
    gobo_journal_put_text(journal, "old", "stays");
    int value[4096] = {0};
    for (value[0] = 1; value[0] <= 500; value[0]++) { /* 8 MB in all */
        gobo_journal_put(journal, "new", value, sizeof value);
        REQUIRE(gobo_journal_commit(journal, NULL));
        CU_ASSERT(gobo_stamp_of("busy/journal").size < 2 << 20);
    }
    gobo_journal_close(journal, false);
    journal = open_journal("busy");
    CU_ASSERT(gobo_journal_read(journal, "new", value, sizeof value) && value[0] == 500);
    CU_ASSERT_STRING_EQUAL(gobo_journal_get(journal, "old", NULL), "stays");
    gobo_journal_close(journal, true);
    CU_ASSERT_EQUAL(gobo_stamp_of("busy").kind, GOBO_STAMP_MISSING);
}

static void one_that_is_open_is_refused(void)
{
    gobo_journal *journal = open_journal("held");
    gobo_error error;
    CU_ASSERT_PTR_NULL(gobo_journal_open("held", &error));
    CHECK_ERROR(&error, SYSTEM, "cannot lock the folder held");
    gobo_journal_close(journal, true);
}

TEST_MAIN(TEST(a_file_cut_anywhere_holds_a_whole_commit), TEST(the_file_stays_small),
          TEST(one_that_is_open_is_refused))
