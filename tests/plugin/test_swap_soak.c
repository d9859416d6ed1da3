/* Many swaps in one run, a fifth of them bad: GOBO_TEST_SWAPS of them, or 40. */
#include "host.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static double resident_kib(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtod(strchr(line, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / 1024;
}

static void write_bad_build(int round)
{
    static const char *const traits[] = {"crash_frame",      "port_renamed", "newer_abi",
                                         "exit_constructor", "bad_shader",   "crash_record"};
    enum {
        TRAITS = sizeof traits / sizeof *traits
    };
    int choice = round % (TRAITS + 2);
    blob library = choice == TRAITS
                       ? blob_built("missing_symbol")
                       : blob_subject("subject", 0, choice < TRAITS ? traits[choice] : "sound");
    library.size -= choice > TRAITS ? 100 : 0;
    blob_write(SUBJECT, library);
}

/* Old builds go in the background. */
static uint32_t settled_objects(host *self, uint32_t expected)
{
    for (int tries = 0; tries < 100 && (!tries || host_stats(self).gpu_objects > expected); tries++)
        host_idle(self, 100);
    return host_stats(self).gpu_objects;
}

static void swaps_lose_no_frame_and_leak_nothing(void)
{
    const char *asked = getenv("GOBO_TEST_SWAPS");
    int swaps = asked ? (int)strtol(asked, NULL, 10) : 40, taken = 0;
    host_prepare();
    host *self = host_start("subject");
    uint32_t objects = settled_objects(self, UINT32_MAX), files = 0;
    double memory = 0;
    for (int swap = 1; swap <= swaps; swap++) {
        if (swap % 5 == 0) {
            write_bad_build(swap / 5);
            EXPECT_REFUSED(self, "refused");
        } else {
            subject_write(SUBJECT, swap + 1, "sound");
            EXPECT_TAKEN(self, swap + 1);
            taken++;
        }
        REQUIRE(self->count == (float)self->frames);
        if (swap == swaps / 2 + 1) {
            memory = resident_kib();
            files = count_names("/proc/self/fd");
            taken = 0;
        }
    }
    CU_ASSERT_EQUAL(settled_objects(self, objects), objects);
    CU_ASSERT(count_names("/proc/self/fd") <= files + 2); /* a probe may be starting */
    gobo_stats stats = host_stats(self);
    CU_ASSERT_EQUAL(stats.swaps_refused, (uint32_t)swaps / 5);
    CU_ASSERT_EQUAL(stats.swaps_accepted + stats.swaps_refused, (uint32_t)swaps);
    printf("\n%u swaps taken, %u refused, %d frames, %u validation messages, %u GPU objects; "
           "%.0f KiB of memory for each version taken\n",
           stats.swaps_accepted, stats.swaps_refused, self->frames, stats.validation_messages,
           stats.gpu_objects, (resident_kib() - memory) / taken);
    host_stop(self);
    CU_ASSERT_EQUAL(count_names("temporary"), 0);
}

TEST_MAIN(TEST(swaps_lose_no_frame_and_leak_nothing))
