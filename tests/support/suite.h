/* A CUnit program in a few lines. Its arguments, if any, name the tests to run. */
#ifndef GOBO_TESTS_SUITE_H
#define GOBO_TESTS_SUITE_H

#include <gobo/common.h>

#include <CUnit/Basic.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

int test_main(int argc, char **argv, const test_case *cases, size_t count);

#define TEST(function)                                                                             \
    {                                                                                              \
        .name = #function, .run = (function)                                                       \
    }
#define TEST_MAIN(...)                                                                             \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const test_case cases[] = {__VA_ARGS__};                                            \
        return test_main(argc, argv, cases, sizeof cases / sizeof *cases);                         \
    }

/* Assertions that print what they found. REQUIRE ends the test. */
#define REQUIRE(condition) ((condition) ? test_pass() : test_stop(#condition, __FILE__, __LINE__))
#define CHECK_NEAR(found, expected, tolerance)                                                     \
    test_near(found, expected, tolerance, #found, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) test_contains(text, part, __FILE__, __LINE__)
/* CHECK_ERROR(&error, BAD_VALUE, "radius"): the error has the code GOBO_ERROR_BAD_VALUE, and its
 * message contains the text, which may be "". */
#define CHECK_ERROR(error, code, part)                                                             \
    test_error(error, GOBO_ERROR_##code, part, __FILE__, __LINE__)

/* Has `end` called after the last test, while libraries are still in working order. */
void test_at_end(void (*end)(void));

void test_pass(void);
_Noreturn void test_stop(const char *what, const char *file, int line);
bool test_near(double found, double expected, double tolerance, const char *what, const char *file,
               int line);
bool test_contains(const char *text, const char *part, const char *file, int line);
bool test_error(const gobo_error *error, uint32_t code, const char *part, const char *file,
                int line);

/* Writes a file in the working directory, which CTest gives each test afresh. Returns `name`. */
const char *test_write(const char *name, const void *bytes, size_t size);
const char *test_write_text(const char *name, const char *text);

/* SplitMix64, for seeded property tests. */
uint64_t test_random(uint64_t *state);

#endif
