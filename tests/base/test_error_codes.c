#include "suite.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

static void a_code_survives_prefixes_and_copies(void)
{
    gobo_error error = {0}, copy = {0};
    CHECK_ERROR(&error, NONE, "");
    CU_ASSERT_FALSE(gobo_error_as(&error, BAD_VALUE, "found %d", 3));
    gobo_error_prefix(&error, "task '%s': ", "blur");
    gobo_error_copy(&copy, &error);
    CHECK_ERROR(&copy, BAD_VALUE, "task 'blur': found 3");
}

static void long_text_leaves_the_code_alone(void)
{
    gobo_error error;
    for (int length = 2040; length < 2052; length++) {
        gobo_error_as(&error, LIMIT, "%*s", length, "x");
        CHECK_ERROR(&error, LIMIT, length <= 2046 ? " x" : " ...");
        gobo_error_prefix(&error, "before: ");
        CHECK_ERROR(&error, LIMIT, "before: ");
    }
}

static void errno_chooses_the_code(void)
{
    gobo_error error;
    gobo_error_errno(&error, ENOENT, "cannot read %s", "a.png");
    CHECK_ERROR(&error, NOT_FOUND, "cannot read a.png: ");
    CHECK_CONTAINS(error.message, strerror(ENOENT));
    gobo_error_errno(&error, EACCES, "cannot write");
    CHECK_ERROR(&error, NOT_ALLOWED, "");
    gobo_error_errno(&error, ENOSPC, "cannot write");
    CHECK_ERROR(&error, SYSTEM, "");
}

TEST_MAIN(TEST(a_code_survives_prefixes_and_copies), TEST(long_text_leaves_the_code_alone),
          TEST(errno_chooses_the_code))
