/* Eight per-pixel effects from eight libraries, with the conversion to sRGB bytes, beside one
 * hand-written shader that does the same. A figure is the GPU's time for those passes. */
#include "../bench.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>
#include <gobo/system.h>

#include <math.h>
#include <stdlib.h>

enum {
    FUSED,
    ALONE,
    BY_HAND,
    WAYS
};

enum {
    LOOKS = 8,
    MOST_SAMPLES = 61,
    MOST_DIFFERENCE = 2, /* the hand-written shader rounds nothing to half floats */
};

typedef struct contest {
    gobo_renderer *renderers[WAYS];
    gobo_image pictures[WAYS];
    double ms[WAYS][MOST_SAMPLES];
    gobo_error error;
} contest;

static bool add_after(gobo_renderer *renderer, const char *type, char output[32], gobo_error *error)
{
    bool ok = gobo_graph_add_task(renderer, type, type, NULL, error) &&
              (!*output || gobo_graph_connect(renderer, type, "source", output, error));
    snprintf(output, 32, "%s.output", type);
    return ok;
}

static bool set_up(const bench *self, contest *it, int way)
{
    char folder[PATH_MAX + 64], output[32] = "", look[16];
    snprintf(folder, sizeof folder, "%s/../tests/bench/fusion/plugins", self->folder);
    uint32_t flags = GOBO_RENDERER_OWN_PLUGINS | GOBO_RENDERER_TIMINGS |
                     (way == FUSED ? 0 : GOBO_RENDERER_NO_FUSE);
    gobo_renderer *renderer = it->renderers[way] = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = flags, .plugin_folders = GOBO_NAMES(folder)),
        &it->error);
    bool ok = renderer && add_after(renderer, "pattern", output, &it->error);
    for (int i = 0; ok && i < (way == BY_HAND ? 1 : LOOKS); i++) {
        snprintf(look, sizeof look, "look_%d", i);
        ok = add_after(renderer, way == BY_HAND ? "by_hand" : look, output, &it->error);
    }
    return ok && gobo_graph_set_output(renderer, output, &it->error) &&
           gobo_renderer_set_size(renderer, 2 * self->width, 2 * self->height, &it->error) &&
           gobo_renderer_set_picture(
               renderer, way == BY_HAND ? GOBO_PICTURE_LINEAR : GOBO_PICTURE_SRGB8, &it->error) &&
           gobo_renderer_capture(renderer, 0, 0, &it->pictures[way], &it->error);
}

/* The hand-written shader's bytes come back as floats. */
static bool agree(contest *it, int way)
{
    const unsigned char *bytes = it->pictures[way].pixels;
    const gobo_image *by_hand = &it->pictures[BY_HAND];
    const float *floats = by_hand->pixels;
    size_t count = (size_t)by_hand->width * by_hand->height * 4, i = 0;
    while (i < count && fabsf(floats[i] * 255 - (float)bytes[i]) < MOST_DIFFERENCE + 0.5f)
        i++;
    if (i < count)
        gobo_error_format(&it->error, "the effects and the hand-written shader differ");
    return i == count;
}

static void ignore_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)user, (void)number, (void)picture;
}

/* An output conversion that runs alone does so only for a picture that is wanted. */
static bool time_frame(contest *it, int way, int sample)
{
    gobo_renderer *renderer = it->renderers[way];
    gobo_frame_desc frame = {sizeof frame, .picture = way == ALONE ? ignore_picture : NULL};
    for (int i = 0; i < 2; i++)
        if (!gobo_renderer_render(renderer, &frame, &it->error))
            return false;
    if (!gobo_renderer_finish(renderer, &it->error))
        return false;
    gobo_pass_stats pass = {.size = sizeof pass};
    for (uint32_t i = 0; gobo_renderer_pass_stats(renderer, i, &pass); i++)
        if (way == BY_HAND ? strcmp(pass.name, "by_hand") == 0
                           : strstr(pass.name, "look_") || strcmp(pass.name, "output") == 0)
            it->ms[way][sample] += pass.gpu_ms;
    return true;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void rows_fusion(bench *self)
{
    contest it = {0};
    int samples = self->software ? 5 : MOST_SAMPLES;
    bool ok = set_up(self, &it, FUSED) && set_up(self, &it, ALONE) && set_up(self, &it, BY_HAND) &&
              agree(&it, FUSED) && agree(&it, ALONE);
    for (int i = 0; ok && i < samples * WAYS; i++)
        ok = time_frame(&it, i % WAYS, i / WAYS);
    double medians[WAYS];
    for (int way = 0; way < WAYS; way++) {
        qsort(it.ms[way], (size_t)samples, sizeof(double), compare_times);
        medians[way] = ok ? it.ms[way][samples / 2] : NAN;
        gobo_image_free(&it.pictures[way]);
        gobo_renderer_destroy(it.renderers[way]);
    }
    if (!ok)
        fprintf(stderr, "gobo_bench: %s\n", it.error.message);
    self->failed |= !ok;
    char name[64];
    snprintf(name, sizeof name, "fused, at %ux%u", 2 * self->width, 2 * self->height);
    table_add(self, (figure){name, "ms", medians[FUSED], "by hand", medians[BY_HAND],
                             self->software ? 0 : 1.10});
    table_add(self, (figure){"a pass each", "ms", medians[ALONE], "by hand", medians[BY_HAND]});
}
