/* JSON as exporters write it, and when memory runs out. */
#include "model.h"

#include "base/json.h"

#include <stdio.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

static void half_a_surrogate_pair_is_replaced(void)
{
    static const char *const names[][2] = {
        {"cut \\ud83d", "cut " REPLACEMENT},
        {"\\uDE00\\uD83Dx", REPLACEMENT REPLACEMENT "x"},
        {"\\ud83d\\ud83d\\ude00", REPLACEMENT "\xf0\x9f\x98\x80"},
        {"\\ud83d\\u0041", REPLACEMENT "A"},
        {"raw \xed\xa0\xbd", "raw " REPLACEMENT},
        {"\\\\ud83d \\ud7ff", "\\ud83d \xed\x9f\xbf"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"%s\"}]}",
                 names[i][0]);
        gobo_scene *scene = gobo_scene_load(test_write_text("model.gltf", text), NULL, NULL);
        CU_ASSERT(scene && gobo_scene_find(scene, GOBO_SCENE_NODE, names[i][1]));
        gobo_scene_release(scene);
    }
}

static long allocations, first_failure, live;
static bool fails_from_then_on;

static void *allocate(size_t size)
{
    long number = allocations++;
    if (number == first_failure || (fails_from_then_on && number > first_failure))
        return NULL;
    live++;
    return malloc(size);
}

static void release(void *block)
{
    live -= block != NULL;
    free(block);
}

/* A number and a string of each length outgrow Jansson's buffer at each of their characters. */
static void running_out_of_memory_is_always_an_error(void)
{
    json_set_alloc_funcs(allocate, release);
    for (int i = 0; i < 70 * 4; i++) {
        char text[256];
        int length = 1 + i / 4;
        if (i & 1)
            snprintf(text, sizeof text, "[\"a\", 0.%0*d, {\"b\": []}]", length, 7);
        else
            snprintf(text, sizeof text, "{\"%0*d\": \"%0*d\"}", length, 7, 2 * length, 7);
        fails_from_then_on = i & 2;
        for (first_failure = 0;; first_failure++) {
            json_error_t problem;
            allocations = 0;
            json_t *root = gobo_json_parse(text, strlen(text), 0, &problem);
            bool failed = allocations > first_failure;
            CU_ASSERT(failed ? !root && json_error_code(&problem) == json_error_out_of_memory
                             : !!root);
            json_decref(root);
            CU_ASSERT_EQUAL(live, 0);
            if (!failed)
                break;
        }
    }
    json_set_alloc_funcs(malloc, free);
}

TEST_MAIN(TEST(half_a_surrogate_pair_is_replaced), TEST(running_out_of_memory_is_always_an_error))
