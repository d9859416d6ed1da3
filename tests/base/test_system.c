#include "suite.h"

#include "base/process.h"

#include <gobo/system.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static bool is_same_file(const char *a, const char *b)
{
    gobo_arena arena = {0};
    bool same = strcmp(gobo_path_key(&arena, a), gobo_path_key(&arena, b)) == 0;
    gobo_arena_free(&arena);
    return same;
}

static void keys_see_through_links_to_files_that_do_not_exist_yet(void)
{
    REQUIRE(gobo_folder_make("real", NULL) && symlink("real", "alias") == 0 &&
            symlink("new.png", "real/link.png") == 0);
    CU_ASSERT(is_same_file("real/new.png", "./alias/../real/new.png"));
    CU_ASSERT(is_same_file("real/new.png", "alias/link.png"));
    CU_ASSERT_FALSE(is_same_file("real/new.png", "new.png"));
    CU_ASSERT_FALSE(is_same_file("real/new.png", "real/other.png"));

    REQUIRE(gobo_file_write("alias/link.png", "abc", 3, NULL));
    CU_ASSERT_EQUAL(gobo_stamp_of("real/new.png").size, 3);
    CU_ASSERT(is_same_file("real/new.png", "alias/link.png"));
}

static void failures_of_files_have_codes(void)
{
    gobo_error error;
    size_t size;
    CU_ASSERT_PTR_NULL(gobo_file_read("absent", 16, &size, &error));
    CHECK_ERROR(&error, NOT_FOUND, "absent");
    CU_ASSERT_PTR_NULL(gobo_file_read(test_write_text("long", "12345"), 4, &size, &error));
    CHECK_ERROR(&error, LIMIT, "long");
    CU_ASSERT_FALSE(gobo_file_write("absent/file", "", 0, &error));
    CHECK_ERROR(&error, NOT_FOUND, "absent/file");
}

static void measure_stack(void *bytes)
{
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, bytes);
    pthread_attr_destroy(&attributes);
}

static void threads_do_not_rely_on_the_default_stack(void)
{
    pthread_attr_t small;
    REQUIRE(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 << 10) == 0 &&
            pthread_setattr_default_np(&small) == 0);
    pthread_attr_destroy(&small);
    size_t bytes = 0;
    gobo_thread_join(gobo_thread_start(measure_stack, &bytes));
    CU_ASSERT(bytes >= 8 << 20);
}

static void a_childs_output_is_kept_in_tmpdir(void)
{
    REQUIRE(gobo_folder_make("elsewhere", NULL) && setenv("TMPDIR", "elsewhere", 1) == 0);
    const char *arguments[] = {"/bin/sh", "-c", "readlink /proc/self/fd/1", NULL}, *bytes;
    gobo_process *child = gobo_process_start(arguments, NULL);
    REQUIRE(child);
    size_t size;
    CU_ASSERT_EQUAL(gobo_process_receive(child, -1, &bytes, &size), GOBO_HUNG_UP);
    gobo_error output;
    gobo_process_end(child, NULL, &output);
    CHECK_CONTAINS(output.message, "/elsewhere/gobo-output-");
    CHECK_CONTAINS(output.message, "(deleted)");
}

TEST_MAIN(TEST(keys_see_through_links_to_files_that_do_not_exist_yet),
          TEST(failures_of_files_have_codes), TEST(threads_do_not_rely_on_the_default_stack),
          TEST(a_childs_output_is_kept_in_tmpdir))
