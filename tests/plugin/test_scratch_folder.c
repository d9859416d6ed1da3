/* The folder of private copies can be deleted, and can lie on a file system with no locks. */
#include "host.h"

#include "base/folder.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_bool is_nfs;

/* Takes the place of the C library's. NFS locks only what is open for writing, so never a folder.
 */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): its are reserved */
int flock(int file, int operation)
{
    errno = EBADF;
    return is_nfs ? -1 : (int)syscall(SYS_flock, file, operation);
}

static void clean_temporary_files(void)
{
    gobo_path_remove("temporary");
    REQUIRE(gobo_folder_make("temporary", NULL));
}

static void swaps_go_on_after_it_is_deleted(void)
{
    host_prepare();
    blob_write("plugins/wrapper.so", blob_built("wrapper"));
    host *self = host_start("wrapper");
    clean_temporary_files();
    subject_write(SUBJECT, 2, "sound");
    EXPECT_TAKEN(self, 2);

    /* A crash ends the probe, and the next one needs the copies of all libraries again. */
    clean_temporary_files();
    subject_write(SUBJECT, 9, "crash_frame");
    EXPECT_REFUSED(self, "in its first frames");
    subject_write(SUBJECT, 9, "crash_record");
    EXPECT_REFUSED(self, "during `record`");
    subject_write(SUBJECT, 3, "sound");
    EXPECT_TAKEN(self, 3);
    CU_ASSERT_PTR_NULL(strstr(self->log, "no trial frames"));
    host_stop(self);
    CU_ASSERT_EQUAL(count_names("temporary"), 0);
}

static void it_needs_no_locks(void)
{
    host_prepare();
    is_nfs = true;
    gobo_scratch_folder *first = gobo_scratch_folder_create(NULL);
    gobo_scratch_folder *second = gobo_scratch_folder_create(NULL);
    is_nfs = false;
    CU_ASSERT(first && second);
    CU_ASSERT_EQUAL(count_names("temporary"), 2);
    gobo_scratch_folder_destroy(first);
    gobo_scratch_folder_destroy(second);
    CU_ASSERT_EQUAL(count_names("temporary"), 0);
}

TEST_MAIN(TEST(swaps_go_on_after_it_is_deleted), TEST(it_needs_no_locks))
