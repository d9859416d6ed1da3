/* A plugin that exits or hangs is named, and fails the run. Each run is a process of its own. */
#include "host.h"

#include "base/file.h"

#include <gobo/crash.h>

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_MS = 1000,
    FRAMES = 3, /* the subject misbehaves in the third */
};

static void on_failure(void *user, const gobo_error *why)
{
    (void)user;
    gobo_file_write("failure", why, sizeof *why, NULL);
}

static void wait_long(void *user, int32_t number, const gobo_image *picture)
{
    (void)user, (void)number, (void)picture;
    gobo_sleep_ms(HANG_MS * 1.5);
}

static _Noreturn void render(gobo_picture_fn take_picture)
{
    gobo_renderer_desc desc = {.size = sizeof desc,
                               .flags = GOBO_RENDERER_OWN_PLUGINS,
                               .plugin_folders = (const char *const[]){"plugins", NULL}};
    gobo_guard_desc guard = {sizeof guard, HANG_MS / 1000.0f, on_failure};
    gobo_renderer *renderer = gobo_renderer_create(&desc, NULL);
    bool ok = renderer && gobo_renderer_guard(renderer, &guard, NULL) &&
              gobo_renderer_set_size(renderer, 2, 2, NULL) &&
              gobo_graph_load(renderer, "graph.json", NULL);
    for (int32_t i = 0; ok && i < FRAMES; i++) {
        gobo_frame_desc frame = {sizeof frame, i, .picture = i ? NULL : take_picture};
        ok = gobo_renderer_render(renderer, &frame, NULL);
    }
    gobo_renderer_destroy(renderer);
    exit(ok ? 0 : 2); /* with the renderer gone, this is no failure */
}

static gobo_error failure;

/* Returns the exit status, and sets `failure`. */
static int run(const char *trait, gobo_picture_fn take_picture)
{
    host_prepare();
    subject_write(SUBJECT, 1, trait);
    host_write_graph("subject", WIRED);
    remove("failure");
    fflush(NULL);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child)
        render(take_picture);
    int status;
    while (waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status)) {
        gobo_sleep_ms(HANG_MS * 1.5);
        kill(child, SIGCONT);
    }
    size_t size;
    gobo_error *written = gobo_file_read("failure", sizeof failure, &size, NULL);
    failure = written ? *written : (gobo_error){""};
    free(written);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void an_exit_with_status_0_fails_the_run(void)
{
    CU_ASSERT_EQUAL(run("exit_frame", NULL), 1);
    CHECK_ERROR(&failure, PLUGIN_MISUSE, "exit was called in the plugin 'subject' (");
    CHECK_CONTAINS(failure.message, "subject.so), task 'task', pass 'task - paint'");
    CU_ASSERT_EQUAL(run("quick_exit_record", NULL), 1);
    CHECK_ERROR(&failure, PLUGIN_MISUSE, "quick_exit was called in the plugin 'subject'");
    CHECK_CONTAINS(failure.message, "task 'task', during `record`");
    CU_ASSERT_EQUAL(run("exit_destroy", NULL), 1);
    CHECK_ERROR(&failure, PLUGIN_MISUSE, "during `destroy`");
}

static void a_hang_in_any_phase_fails_the_run(void)
{
    static const char *const cases[][2] = {{"hang_frame", "task 'task', pass 'task - paint'"},
                                           {"hang_create", "during `create`"},
                                           {"hang_record", "during `record`"},
                                           {"hang_ready", "during `is_ready`"},
                                           {"hang_destroy", "during `destroy`"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CU_ASSERT_EQUAL(run(cases[i][0], NULL), 1);
        CHECK_ERROR(&failure, TIMEOUT, cases[i][1]);
        CHECK_CONTAINS(failure.message, "in the plugin 'subject'");
    }
}

static void pauses_and_slow_work_are_no_hangs(void)
{
    CU_ASSERT_EQUAL(run("stop_frame", NULL), 0);
    CU_ASSERT_EQUAL(run("sound", wait_long), 0);
    CU_ASSERT_EQUAL(run("slow_init", NULL), 0);
    CU_ASSERT_STRING_EQUAL(failure.message, "");
}

TEST_MAIN(TEST(an_exit_with_status_0_fails_the_run), TEST(a_hang_in_any_phase_fails_the_run),
          TEST(pauses_and_slow_work_are_no_hangs))
