/* bench_soak [SWAPS [PERIOD [VERSIONS]]]: swaps plugins in one run, while it edits and undoes. A
 * fifth of the builds are bad at the probe, and one in PERIOD crashes later. A process is renewed
 * after VERSIONS. It makes the folder ./soak to work in.
 *
 * Several plugins, the lanes, are rebuilt side by side, so that no swap waits for a file to settle.
 * Each picture must show every lane's expected version and mark. Each new process undoes and redoes
 * the whole history, and compares it with the soak's own account. */
#include "footprint.h"
#include "lane.h"

#include <gobo/crash.h>
#include <gobo/edit.h>
#include <gobo/overlay.h>
#include <gobo/recovery.h>
#include <gobo/sdk.h>

#include <stdlib.h>
#include <unistd.h>

enum {
    LANES = 4,
    UNDO_STEPS = 200,
    SWAPS_PER_EDIT = 10,
    EDITS_PER_UNDO = 7,
    PARTS = 10,
    SAMPLES_PER_PART = 20,
    PATIENCE_MS = 300000,
};

#define MOST_GROWTH 1.25 /* of the peak, from the first half of the run to the second */

typedef struct lane {
    uint32_t good;    /* the last good version */
    uint32_t written; /* the version in its file; 0 once that has had its outcome */
    uint32_t fault;   /* of that build */
    bool is_doomed;   /* that build runs, and will crash */
} lane;

typedef struct marks {
    uint32_t of[LANES];
} marks;

/* All that passes from one process to the next. */
typedef struct account {
    lane lanes[LANES];
    marks now, history[UNDO_STEPS];
    uint32_t steps, edits;
    uint32_t written, taken, refused, crashed, processes;
    footprint peaks[PARTS];
    double started_ms;
} account;

typedef struct soak {
    uint32_t swaps, period;
    gobo_renderer *renderer;
    gobo_journal *journal;
    account it;
    char *library;
    size_t library_size;
    gobo_error error;
} soak;

typedef struct text {
    char chars[32];
} text;

static text format(const char *before, uint32_t number, const char *after)
{
    text it;
    snprintf(it.chars, sizeof it.chars, "%s%u%s", before, number, after);
    return it;
}

/* ---- Builds ---- */

/* Crashes come in every other stretch of five periods, so that processes also live to be renewed.
 * Most bad builds leave the probe alive, since starting it takes as long as dozens of swaps. */
static uint32_t fault_of(const soak *self, uint32_t number)
{
    if (number % 5 == 0)
        return number % 500 == 100 ? LANE_CRASHES : number % 500 == 5 ? LANE_NEWER_ABI : LANE_FAILS;
    uint32_t place = (number - 1) % (10 * self->period);
    bool is_calm = self->swaps >= 10 * self->period && place < 5 * self->period;
    uint32_t gap = self->swaps >= 10 * self->period ? self->period / 2 : self->period;
    return !is_calm && place % gap == gap - 2 ? LANE_CRASHES_LATER : LANE_SOUND;
}

static bool write_lane(soak *self, uint32_t index, uint32_t version, uint32_t fault)
{
    char *place = memmem(self->library, self->library_size, LANE_MARK, sizeof LANE_MARK);
    memcpy(place, &(lane_recipe){LANE_MARK, index, version, fault}, sizeof(lane_recipe));
    return gobo_file_write(format("plugins/lane_", index, ".so").chars, self->library,
                           self->library_size, &self->error);
}

/* ---- Edits ---- */

static bool set_mark(void *user, gobo_renderer *renderer, gobo_error *error)
{
    uint32_t edit = *(const uint32_t *)user;
    return gobo_graph_set_param(renderer, format("lane_", edit % LANES, "").chars, "mark",
                                format("", edit, "").chars, error);
}

static bool edit(soak *self)
{
    account *it = &self->it;
    if (++it->edits % EDITS_PER_UNDO == 0) {
        it->now = it->history[--it->steps];
        return gobo_graph_undo(self->renderer, false, &self->error);
    }
    if (it->steps == UNDO_STEPS)
        memmove(it->history, it->history + 1, --it->steps * sizeof(marks));
    it->history[it->steps++] = it->now;
    it->now.of[it->edits % LANES] = it->edits;
    return gobo_graph_try(self->renderer, set_mark, &it->edits, &self->error);
}

/* ---- Pictures ---- */

static void keep(soak *self)
{
    gobo_journal_put(self->journal, "account", &self->it, sizeof self->it);
    gobo_renderer_checkpoint(self->renderer);
}

static void count(soak *self, lane *done, uint32_t *outcomes)
{
    account *it = &self->it;
    *done = (lane){done->good, .fault = done->fault};
    ++*outcomes;
    uint64_t all = it->taken + it->refused + it->crashed;
    if (all % GOBO_MAX(self->swaps / (PARTS * SAMPLES_PER_PART), 1) == 0)
        footprint_measure(&it->peaks[(all - 1) * PARTS / self->swaps], "temporary");
    if (all % (self->swaps / PARTS) == 0) {
        const footprint *peak = &it->peaks[(all - 1) * PARTS / self->swaps];
        printf("%7u swaps, %5.0f s: at most %.0f MiB of memory, and %.0f MiB of files\n",
               (uint32_t)all, (gobo_clock_ms() - it->started_ms) / 1000, peak->memory, peak->files);
        fflush(stdout);
    }
}

static bool look(soak *self, const marks *expected)
{
    gobo_image picture;
    if (!gobo_renderer_capture(self->renderer, 0, 0, &picture, &self->error))
        return false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < LANES; i++) {
        lane *one = &self->it.lanes[i];
        const float *pixel = (const float *)picture.pixels + (size_t)4 * i;
        uint32_t version = (uint32_t)pixel[0], mark = (uint32_t)pixel[1];
        if (version == one->written && one->fault == LANE_SOUND && version) {
            one->good = version;
            count(self, one, &self->it.taken);
        }
        one->is_doomed |= version && version == one->written && one->fault == LANE_CRASHES_LATER;
        uint32_t due = one->is_doomed ? one->written : one->good;
        ok = (version == due && mark == expected->of[i]) ||
             gobo_error_as(&self->error, OTHER,
                           "lane %u: expected version %u and mark %u, found %u and %u", i, due,
                           expected->of[i], version, mark);
    }
    gobo_image_free(&picture);
    return ok;
}

static bool check_history(soak *self)
{
    const account *it = &self->it;
    for (uint32_t step = it->steps; step-- > 0;)
        if (!gobo_graph_undo(self->renderer, false, &self->error) ||
            !look(self, &it->history[step]))
            return false;
    if (gobo_graph_can_undo(self->renderer, false))
        return gobo_error_as(&self->error, OTHER, "more than %u steps to undo", it->steps);
    for (uint32_t step = 0; step < it->steps; step++)
        if (!gobo_graph_undo(self->renderer, true, &self->error))
            return false;
    return look(self, &it->now);
}

static bool note_refusal(soak *self)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(self->renderer, &stats);
    const char *name = strstr(stats.last_refusal, "/lane_");
    lane *one = name ? &self->it.lanes[name[strlen("/lane_")] - '0'] : NULL;
    if (!one || one->fault == LANE_SOUND || one->fault == LANE_CRASHES_LATER)
        return gobo_error_as(&self->error, OTHER, "%s", stats.last_refusal);
    if (one->written) /* a new process refuses again what the last one has */
        count(self, one, &self->it.refused);
    return true;
}

/* ---- The run ---- */

static bool is_doomed(const soak *self)
{
    bool any = false;
    for (uint32_t i = 0; i < LANES; i++)
        any |= self->it.lanes[i].is_doomed;
    return any;
}

static bool rebuild_lanes(soak *self)
{
    for (uint32_t i = 0; i < LANES && self->it.written < self->swaps; i++) {
        lane *one = &self->it.lanes[i];
        if (one->written)
            continue;
        one->written = ++self->it.written;
        one->fault = fault_of(self, one->written);
        if (!write_lane(self, i, one->written, one->fault) ||
            (one->written % SWAPS_PER_EDIT == 0 && !edit(self)))
            return false;
    }
    keep(self);
    return true;
}

static bool is_finished(const soak *self)
{
    return self->it.taken + self->it.refused + self->it.crashed == self->swaps;
}

/* Returns early, with success, once the process is worn. */
static bool swap(soak *self)
{
    double progress_ms = gobo_clock_ms();
    for (uint32_t found = GOBO_POLL_CHANGED; !is_finished(self);) {
        if (found & (GOBO_POLL_CHANGED | GOBO_POLL_REFUSED)) {
            if ((found & GOBO_POLL_REFUSED && !note_refusal(self)) ||
                (found & GOBO_POLL_CHANGED && !look(self, &self->it.now)) || !rebuild_lanes(self))
                return false;
            progress_ms = gobo_clock_ms();
        }
        while (is_doomed(self))
            if (!look(self, &self->it.now))
                return false;
        if (found & GOBO_POLL_WORN)
            return true;
        if (gobo_clock_ms() - progress_ms > PATIENCE_MS)
            return gobo_error_as(&self->error, TIMEOUT, "a build has had no outcome");
        gobo_sleep_ms(0.1);
        found = gobo_renderer_poll(self->renderer);
    }
    return true;
}

static bool begin(soak *self)
{
    gobo_error graph = {"{\"gobo\": 1, \"textures\": {\"row\": {\"format\": \"rgba32f\", "
                        "\"size\": \"output\", \"clear\": 0}}, \"tasks\": ["};
    for (uint32_t i = 0; i < LANES; i++)
        gobo_error_format(
            &graph,
            "%s%s{\"name\": \"lane_%u\", \"type\": \"lane_%u\", \"inputs\": {\"target\": \"%s\"}}",
            graph.message, i ? ", " : "", i, i,
            i ? format("lane_", i - 1, ".output").chars : "row");
    gobo_error_format(&graph, "%s], \"output\": \"lane_%u.output\"}", graph.message, LANES - 1);
    self->it.started_ms = gobo_clock_ms();
    return gobo_graph_parse(self->renderer, graph.message, &self->error);
}

static bool resume(soak *self, const gobo_recovery *recovery)
{
    if (is_doomed(self) != (gobo_recovery_news(recovery) != NULL))
        return gobo_error_as(&self->error, OTHER, "the last process did not end as planned");
    for (lane *one = self->it.lanes; one < self->it.lanes + LANES; one++)
        if (one->is_doomed)
            count(self, one, &self->it.crashed);
    return gobo_graph_recall(self->renderer, self->journal, &self->error);
}

static bool conclude(soak *self)
{
    const account *it = &self->it;
    footprint halves[2] = {{0}};
    for (uint32_t i = 0; i < PARTS; i++) {
        footprint *half = &halves[i >= PARTS / 2];
        half->memory = GOBO_MAX(half->memory, it->peaks[i].memory);
        half->files = GOBO_MAX(half->files, it->peaks[i].files);
    }
    printf(
        "%u swaps in %u processes: %u taken, %u refused at the probe, %u crashed later; %u edits "
        "and undos, none lost\n",
        self->swaps, it->processes, it->taken, it->refused, it->crashed, it->edits);
    return (halves[1].memory <= halves[0].memory * MOST_GROWTH &&
            halves[1].files <= halves[0].files * MOST_GROWTH + 1) ||
           gobo_error_as(&self->error, LIMIT, "the second half took more room than the first");
}

static bool open_renderer(soak *self, gobo_recovery *recovery)
{
    self->renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_WATCH | GOBO_RENDERER_OWN_PLUGINS,
                  .plugin_folders = GOBO_NAMES("plugins"), .recovery = recovery),
        &self->error);
    return self->renderer && gobo_renderer_guard(self->renderer, NULL, &self->error) &&
           gobo_renderer_set_size(self->renderer, LANES, 1, &self->error) &&
           gobo_renderer_set_picture(self->renderer, GOBO_PICTURE_LINEAR, &self->error);
}

static bool prepare(soak *self, bool is_first)
{
    gobo_arena arena = {0};
    self->library = gobo_file_read(gobo_path_installed(&arena, "tests/bench/soak/lane.so"), 1 << 30,
                                   &self->library_size, &self->error);
    gobo_arena_free(&arena);
    bool ok = self->library && (!is_first || gobo_folder_make("plugins", &self->error));
    for (uint32_t i = 0; ok && is_first && i < LANES; i++)
        ok = write_lane(self, i, 0, LANE_SOUND);
    return ok;
}

static int run(void *user, gobo_recovery *recovery)
{
    soak *self = user;
    self->journal = gobo_recovery_journal(recovery);
    if (!self->journal) {
        fputs("bench_soak cannot run under a debugger\n", stderr);
        return EXIT_FAILURE;
    }
    bool is_first = !gobo_journal_read(self->journal, "account", &self->it, sizeof self->it);
    self->it.processes++;
    bool ok = prepare(self, is_first) && open_renderer(self, recovery) &&
              (is_first ? begin(self) : resume(self, recovery)) &&
              gobo_renderer_build(self->renderer, &self->error);
    if (ok)
        keep(self);
    ok = ok && check_history(self) && swap(self) &&
         (!is_finished(self) || (check_history(self) && conclude(self)));
    if (!ok)
        fprintf(stderr, "bench_soak: %s\n", self->error.message);
    if (ok && !is_finished(self))
        gobo_recovery_renew(recovery);
    gobo_recovery_end(recovery, NULL);
    gobo_renderer_destroy(self->renderer);
    free(self->library);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Only the first process finds TMPDIR elsewhere. */
static bool enter_folder(void)
{
    char *temporary = realpath("temporary", NULL);
    const char *named = getenv("TMPDIR");
    bool is_inside = temporary && named && strcmp(named, temporary) == 0;
    free(temporary);
    if (is_inside)
        return true;
    bool ok =
        gobo_folder_make("soak", NULL) && chdir("soak") == 0 && gobo_folder_make("temporary", NULL);
    temporary = ok ? realpath("temporary", NULL) : NULL;
    ok = temporary && setenv("TMPDIR", temporary, 1) == 0;
    free(temporary);
    return ok;
}

int main(int argc, char **argv)
{
    uint32_t numbers[] = {100000, 1000, 0};
    for (int i = 1; i < argc && i <= (int)GOBO_COUNT(numbers); i++)
        numbers[i - 1] = (uint32_t)strtoul(argv[i], NULL, 10);
    soak self = {.swaps = numbers[0], .period = numbers[1]};
    if (!self.swaps || self.swaps % PARTS || !self.period || self.period % 10 || !enter_folder()) {
        fputs("usage: bench_soak [SWAPS [PERIOD [VERSIONS]]], where it can make the folder soak. "
              "The first two are multiples of 10.\n",
              stderr);
        return 2;
    }
    return gobo_recovery_run(GOBO_DESC(gobo_recovery_desc, .most_versions = numbers[2],
                                       .arguments = (const char *const *)argv + 1, .run = run,
                                       .user = &self));
}
