/* The frei0r plugins under a host of our own, which can seek, use threads and look for the child.
 */
#define _POSIX_C_SOURCE 200809L
#include "suite.h"

#include "apps/frei0r/timeline.h"

#include <frei0r.h>

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    SIDE = 8,
    PIXELS = SIDE * SIDE,
    THREADS = 3
};

typedef struct effect {
    void *library;
    f0r_instance_t instance;
    unsigned char seen[4]; /* the last pixel of the latest frame */
} effect;

/* POSIX lets a function's address pass through a void pointer, which ISO C does not. */
#define CALL(it, name)                                                                             \
    ((union {                                                                                      \
         void *symbol;                                                                             \
         __typeof__(name) *function;                                                               \
     }){dlsym((it)->library, #name)}                                                               \
         .function)

static void set(effect *it, const char *name, void *value)
{
    f0r_plugin_info_t plugin;
    CALL(it, f0r_get_plugin_info)(&plugin);
    for (int i = 0; i < plugin.num_params; i++) {
        f0r_param_info_t param;
        CALL(it, f0r_get_param_info)(&param, i);
        if (strcmp(param.name, name) == 0)
            CALL(it, f0r_set_param_value)(it->instance, value, i);
    }
}

static void set_text(effect *it, const char *name, const char *text)
{
    set(it, name, &text);
}

static effect start(const char *library, const char *what)
{
    setenv("GOBO_PLUGIN_PATH", TINT, 1);
    effect it = {dlopen(library, RTLD_NOW)};
    REQUIRE(it.library && CALL(&it, f0r_init)());
    REQUIRE(it.instance = CALL(&it, f0r_construct)(SIDE, SIDE));
    set_text(&it, "effect", what);
    return it;
}

static void end(effect *it)
{
    CALL(it, f0r_destruct)(it->instance);
    CALL(it, f0r_deinit)();
    dlclose(it->library);
}

/* Draws over a picture of that much red, with a second one of full green. */
static const unsigned char *draw(effect *it, double time, unsigned char red)
{
    uint32_t first[PIXELS], second[PIXELS], output[PIXELS] = {0};
    for (int i = 0; i < PIXELS; i++) {
        memcpy(&first[i], (unsigned char[]){red, 0, 0, 255}, 4);
        memcpy(&second[i], (unsigned char[]){0, 255, 0, 255}, 4);
    }
    CALL(it, f0r_update2)(it->instance, time, first, second, NULL, output);
    return memcpy(it->seen, &output[PIXELS - 1], 4);
}

static bool is(const unsigned char *pixel, int red, int green, int blue)
{
    return abs(pixel[0] - red) <= 1 && abs(pixel[1] - green) <= 1 && abs(pixel[2] - blue) <= 1;
}

/* What the plugins print, from here until the next call. */
static void check_said(const char *text)
{
    size_t size;
    fflush(stderr);
    char *said = text ? gobo_file_read("said", 1 << 16, &size, NULL) : NULL;
    if (text)
        CU_ASSERT(said && (*text ? CHECK_CONTAINS(said, text) : size == 0));
    free(said);
    REQUIRE(freopen("said", "w", stderr));
}

/* Counts this process's children, and can kill them. */
static uint32_t children(int signal)
{
    gobo_arena arena = {0};
    gobo_paths ids = {0};
    gobo_folder_list("/proc", &arena, &ids, NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < ids.count; i++) {
        size_t size;
        char *stat = gobo_file_read(gobo_arena_print(&arena, "/proc/%s/stat", ids.items[i]), 4096,
                                    &size, NULL);
        const char *name_end = stat ? strrchr(stat, ')') : NULL;
        if (name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid())
            count += kill((pid_t)strtol(stat, NULL, 10), signal) == 0;
        free(stat);
    }
    free(ids.items);
    gobo_arena_free(&arena);
    return count;
}

static void time_follows_seeks_and_history_does_not(void)
{
    effect clock = start(FILTER, EFFECTS "/clock.fs"), trail = start(FILTER, EFFECTS "/trail.fs");
    const int frames[] = {0, 1, 2, 50, 51, 7, 7, 8}, reds[] = {90, 10, 200, 30, 20, 10, 5, 0},
              trails[] = {90, 90, 200, 30, 30, 10, 5, 5};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        double time = frames[i] / 25.0;
        CU_ASSERT(
            is(draw(&clock, time, (unsigned char)reds[i]), reds[i], frames[i] * 4, frames[i] * 4));
        CU_ASSERT(is(draw(&trail, time, (unsigned char)reds[i]), trails[i], 0, 0));
    }
    end(&clock);
    end(&trail);
}

static void settings_sliders_and_files_can_change(void)
{
    size_t size;
    char *shader = gobo_file_read(EFFECTS "/clock.fs", 1 << 16, &size, NULL);
    check_said(NULL);
    effect it = start(FILTER, "");
    CU_ASSERT(is(draw(&it, 0, 100), 100, 0, 0) && !children(0));
    check_said("");
    set_text(&it, "effect", "my clock.fs");
    CU_ASSERT(is(draw(&it, 1, 100), 100, 0, 0));
    check_said("my clock.fs: there is no such file");
    test_write("my clock.fs", shader, size);
    free(shader);
    CU_ASSERT(draw(&it, 1, 100)[1] == 100);

    const char *const same[] = {"gain=2 opacity=0.2", " opacity : 0.2;GAIN = 2;\r\n",
                                "file=my clock.fs gain:2 opacity:0.2"};
    for (size_t i = 0; i < sizeof same / sizeof *same; i++) {
        set_text(&it, "settings", same[i]);
        CU_ASSERT(is(draw(&it, 0, 100), 200, 0, 0) && it.seen[3] == 51);
    }
    set_text(&it, "settings", "");
    CU_ASSERT(is(draw(&it, 0, 100), 100, 0, 0) && it.seen[3] == 255);
    set_text(&it, "name2", "gain");
    for (int tenths = 3; tenths < 9; tenths++) {
        set(&it, "value2", &(double){tenths / 10.0});
        CU_ASSERT(is(draw(&it, 0, 100), -100 + 40 * tenths, 0, 0));
    }
    check_said("");

    const char *const wrong[][3] = {{"settings", "2 opacity=1", "expected NAME=VALUE"},
                                    {"settings", "gain=9", "gain"},
                                    {"name1", "file", "no slider can set"},
                                    {"name1", "nothing", "name1: "},
                                    {"fps", "25/0", "fps: "}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        set_text(&it, wrong[i][0], wrong[i][1]);
        CU_ASSERT(is(draw(&it, 1, 100), 100, 0, 0));
        check_said(wrong[i][2]);
        set_text(&it, wrong[i][0], NULL);
    }
    set_text(&it, "fps", "12,5");
    CU_ASSERT(is(draw(&it, 2, 100), 220, 200, 100));
    end(&it);
}

static void play(void *user)
{
    effect *it = user;
    bool right = true;
    unsigned char red = it->seen[0];
    for (int frame = 0; frame < 10; frame++)
        right &= is(draw(it, frame / 25.0, red), red, frame * 4, frame * 4);
    it->seen[0] = right;
}

static void threads_and_both_plugins_share_one_child(void)
{
    effect mixer = start(MIXER, EFFECTS "/fade.glsl"), filters[THREADS];
    gobo_thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        filters[i] = start(FILTER, EFFECTS "/clock.fs");
        filters[i].seen[0] = (unsigned char)(50 * i);
        REQUIRE(threads[i] = gobo_thread_start(play, &filters[i]));
    }
    set(&mixer, "progress", &(double){0.6});
    CU_ASSERT(is(draw(&mixer, 0, 100), 40, 153, 0));
    for (int i = 0; i < THREADS; i++) {
        gobo_thread_join(threads[i]);
        CU_ASSERT(filters[i].seen[0] == true && children(0) == 1);
        end(&filters[i]);
    }
    set_text(&mixer, "effect", "absent.glsl");
    CU_ASSERT(is(draw(&mixer, 0, 100), 0, 255, 0));
    end(&mixer);
    CU_ASSERT(children(0) == 0);
}

static void the_others_outlive_a_plugin_that_fails(void)
{
    effect clock = start(FILTER, EFFECTS "/clock.fs"), bad = start(FILTER, "tint");
    const char *const faults[][2] = {{"fault=crash", "crashed"}, {"fault=exit", "exit was called"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        check_said(NULL);
        set_text(&bad, "settings", faults[i][0]);
        for (int frame = 0; frame < 8; frame++) {
            draw(&bad, frame / 25.0, 100);
            CU_ASSERT(is(draw(&clock, frame / 25.0, 100), 100, frame * 4, frame * 4));
        }
        CU_ASSERT(is(bad.seen, 100, 0, 0));
        check_said(faults[i][1]);
    }
    CU_ASSERT(children(SIGKILL) == 1);
    draw(&clock, 0, 100); /* the child may or may not have ended by now */
    set_text(&clock, "settings", "gain=2");
    CU_ASSERT(is(draw(&clock, 0, 100), 200, 0, 0));
    end(&bad);
    end(&clock);
}

static void frames_are_numbered_from_their_times(void)
{
    const double rates[] = {1, 24000 / 1001.0, 25, 30000 / 1001.0, 60, 120};
    for (size_t i = 0; i < 3 * sizeof rates / sizeof *rates; i++) {
        /* Seconds from MLT, and from FFmpeg either those or Matroska's whole milliseconds. */
        size_t host = i % 3;
        double rate = rates[i / 3];
        gobo_timeline timeline = {0};
        bool right = true;
        for (int32_t number = 0; number < 1000 && (host != 1 || rate > 1); number++) {
            gobo_frei0r_request request;
            gobo_timeline_advance(&timeline,
                                  host == 2 ? round(number / rate * 1000) : number / rate, host, 0,
                                  &request);
            right &= request.number == number && request.cut == !number &&
                     fabs(request.time - number / rate) < 0.001;
        }
        CU_ASSERT(right);
    }
}

TEST_MAIN(TEST(frames_are_numbered_from_their_times), TEST(time_follows_seeks_and_history_does_not),
          TEST(settings_sliders_and_files_can_change),
          TEST(threads_and_both_plugins_share_one_child),
          TEST(the_others_outlive_a_plugin_that_fails))
