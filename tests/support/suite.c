#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void (*at_end)(void);

void test_at_end(void (*end)(void))
{
    at_end = end;
}

static bool is_named(int argc, char **argv, const char *name)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc < 2;
}

int test_main(int argc, char **argv, const test_case *cases, size_t count)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (is_named(argc, argv, cases[i].name))
            CU_add_test(suite, cases[i].name, cases[i].run);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_failures() == 0 && CU_get_number_of_tests_run() > 0;
    if (at_end)
        at_end();
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

void test_pass(void)
{
    CU_PASS("required");
}

void test_stop(const char *what, const char *file, int line)
{
    CU_assertImplementation(CU_FALSE, (unsigned)line, what, file, "", CU_TRUE);
    abort(); /* CUnit has jumped out of the test */
}

bool test_near(double found, double expected, double tolerance, const char *what, const char *file,
               int line)
{
    char text[512];
    snprintf(text, sizeof text, "%s is %g, not %g within %g", what, found, expected, tolerance);
    return CU_assertImplementation(fabs(found - expected) <= tolerance, (unsigned)line, text, file,
                                   "", CU_FALSE);
}

bool test_contains(const char *text, const char *part, const char *file, int line)
{
    char report[2560];
    snprintf(report, sizeof report, "\"%s\" lacks \"%s\"", text ? text : "(null)", part);
    return CU_assertImplementation(text && strstr(text, part), (unsigned)line, report, file, "",
                                   CU_FALSE);
}

bool test_error(const gobo_error *error, uint32_t code, const char *part, const char *file,
                int line)
{
    char report[2560];
    uint32_t found = gobo_error_code(error);
    snprintf(report, sizeof report, "\"%s\" has the code %u, not %u", error->message, found, code);
    return CU_assertImplementation(found == code, (unsigned)line, report, file, "", CU_FALSE) &&
           test_contains(error->message, part, file, line);
}

const char *test_write(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    REQUIRE(file);
    bool whole = fwrite(bytes, 1, size, file) == size;
    REQUIRE(fclose(file) == 0 && whole);
    return name;
}

const char *test_write_text(const char *name, const char *text)
{
    return test_write(name, text, strlen(text));
}

uint64_t test_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}
