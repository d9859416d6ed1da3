#include "command/encoder.h"

#include "command/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 64,
    /* Jobs beyond one per thread, so that a thread never waits for the renderer to copy. */
    SPARE_JOBS = 2,
    /* Large pictures get fewer jobs than there are threads. */
    MOST_BYTES = 1 << 30,
};

/* Jobs are reused, because fresh memory costs a page fault for every 4 KiB. */
typedef struct job {
    enum {
        JOB_FREE,
        JOB_WAITING,
        JOB_TAKEN
    } state;
    uint64_t turn;
    GOBO_ARRAY(char) path;
    gobo_image picture;
    gobo_channels channels; /* if it has a count, its values take the place of the pixels */
    size_t bytes;
} job;

struct gobo_encoder {
    gobo_thread *threads[MOST_THREADS];
    uint32_t thread_count;
    gobo_image_save_options options;
    gobo_lock *lock; /* guards what follows, and each job's state */
    job jobs[MOST_THREADS + SPARE_JOBS];
    uint64_t added, started, finished;
    bool draining, closing, failed;
    gobo_error error;
};

static bool write_raw(const gobo_image *picture, gobo_error *error)
{
    gobo_image converted = {0};
    if (picture->format != GOBO_IMAGE_RGBA8) {
        if (!gobo_image_convert(picture, GOBO_IMAGE_RGBA8, &converted, error))
            return false;
        picture = &converted;
    }
    size_t pixels = (size_t)picture->width * picture->height;
    bool ok = (fwrite(picture->pixels, 4, pixels, stdout) == pixels && fflush(stdout) == 0) ||
              gobo_error_errno(error, errno, "cannot write to standard output");
    gobo_image_free(&converted);
    return ok;
}

static bool save(const gobo_encoder *encoder, const job *work, gobo_error *error)
{
    if (work->channels.count)
        return gobo_channels_save(work->path.items, &work->channels, error);
    if (gobo_output_is_raw(work->path.items))
        return write_raw(&work->picture, error);
    return gobo_image_save_with(work->path.items, &work->picture, &encoder->options, error);
}

static job *oldest_waiting(gobo_encoder *encoder)
{
    job *oldest = NULL;
    for (job *work = encoder->jobs; work < encoder->jobs + MOST_THREADS + SPARE_JOBS; work++)
        if (work->state == JOB_WAITING && (!oldest || work->turn < oldest->turn))
            oldest = work;
    return oldest;
}

/* With the lock taken. */
static void fail(gobo_encoder *encoder, const gobo_error *error)
{
    if (!encoder->failed)
        encoder->error = *error;
    encoder->failed = true;
}

static void work_off(void *user)
{
    gobo_encoder *encoder = user;
    gobo_lock_take(encoder->lock);
    while (!encoder->closing && !encoder->failed) {
        job *work = oldest_waiting(encoder);
        if (!work) {
            gobo_lock_wait(encoder->lock);
            continue;
        }
        work->state = JOB_TAKEN;
        encoder->started++;
        gobo_lock_give(encoder->lock);
        gobo_error error;
        bool saved = save(encoder, work, &error);
        gobo_lock_take(encoder->lock);
        if (!saved)
            fail(encoder, &error);
        work->state = JOB_FREE;
        encoder->finished++;
        gobo_lock_wake(encoder->lock);
    }
    gobo_lock_give(encoder->lock);
}

gobo_encoder *gobo_encoder_create(uint32_t threads, uint32_t depth, gobo_error *error)
{
    gobo_encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder) {
        encoder->options = (gobo_image_save_options){sizeof encoder->options, depth};
        encoder->lock = gobo_lock_create();
    }
    for (uint32_t i = 0; encoder && encoder->lock && i < threads && i < MOST_THREADS; i++) {
        encoder->threads[i] = gobo_thread_start(work_off, encoder);
        encoder->thread_count += encoder->threads[i] != NULL;
    }
    if (encoder && encoder->thread_count)
        return encoder;
    gobo_encoder_destroy(encoder);
    gobo_error_as(error, SYSTEM, "cannot start a thread to write pictures");
    return NULL;
}

void gobo_encoder_destroy(gobo_encoder *encoder)
{
    if (!encoder)
        return;
    if (encoder->lock) {
        gobo_lock_take(encoder->lock);
        encoder->closing = true;
        gobo_lock_wake(encoder->lock);
        gobo_lock_give(encoder->lock);
    }
    for (uint32_t i = 0; i < MOST_THREADS; i++)
        gobo_thread_join(encoder->threads[i]);
    for (uint32_t i = 0; i < MOST_THREADS + SPARE_JOBS; i++) {
        free(encoder->jobs[i].path.items);
        free(encoder->jobs[i].picture.pixels);
    }
    gobo_lock_destroy(encoder->lock);
    free(encoder);
}

/* NULL once the encoder has failed. */
static job *take_free_job(gobo_encoder *encoder, size_t bytes)
{
    size_t usable = GOBO_MIN(encoder->thread_count + SPARE_JOBS, MOST_BYTES / bytes + 1);
    job *found = NULL;
    gobo_lock_take(encoder->lock);
    while (!encoder->failed && !found) {
        for (size_t i = 0; i < usable && !found; i++)
            found = encoder->jobs[i].state == JOB_FREE ? &encoder->jobs[i] : NULL;
        if (found)
            found->state = JOB_TAKEN;
        else
            gobo_lock_wait(encoder->lock);
    }
    gobo_lock_give(encoder->lock);
    return found;
}

static bool prepare_job(job *work, const char *path, size_t bytes)
{
    if (work->bytes != bytes) {
        free(work->picture.pixels);
        work->picture.pixels = malloc(bytes);
        work->bytes = work->picture.pixels ? bytes : 0;
    }
    if (!work->bytes || !path || !GOBO_RESERVE(work->path, strlen(path) + 1))
        return false;
    memcpy(work->path.items, path, strlen(path) + 1);
    work->channels.count = 0;
    return true;
}

static void hand_over(gobo_encoder *encoder, job *work, bool filled)
{
    gobo_lock_take(encoder->lock);
    if (!filled) {
        gobo_error error;
        gobo_error_memory(&error);
        fail(encoder, &error);
    } else if (!encoder->draining) {
        work->state = JOB_WAITING;
        work->turn = encoder->added++;
    }
    gobo_lock_wake(encoder->lock);
    gobo_lock_give(encoder->lock);
}

void gobo_encoder_add(gobo_encoder *encoder, const char *path, const gobo_image *picture)
{
    size_t channel = picture->format == GOBO_IMAGE_RGBA8 ? 1 : sizeof(float);
    size_t bytes = (size_t)picture->width * picture->height * 4 * channel;
    job *work = take_free_job(encoder, bytes);
    if (!work)
        return;
    bool prepared = prepare_job(work, path, bytes);
    if (prepared)
        work->picture =
            (gobo_image){picture->width, picture->height, picture->format,
                         .pixels = memcpy(work->picture.pixels, picture->pixels, bytes)};
    hand_over(encoder, work, prepared);
}

void gobo_encoder_add_channels(gobo_encoder *encoder, const char *path,
                               const gobo_channels *channels,
                               void (*fill)(void *user, float *values), void *user)
{
    size_t bytes = (size_t)channels->width * channels->height * channels->count * sizeof(float);
    job *work = take_free_job(encoder, bytes);
    if (!work)
        return;
    bool prepared = prepare_job(work, path, bytes);
    if (prepared) {
        fill(user, work->picture.pixels);
        work->channels = *channels;
        work->channels.values = work->picture.pixels;
    }
    hand_over(encoder, work, prepared);
}

bool gobo_encoder_check(gobo_encoder *encoder, bool wait, gobo_error *error)
{
    gobo_lock_take(encoder->lock);
    while (wait && !encoder->failed && encoder->finished < encoder->added)
        gobo_lock_wait(encoder->lock);
    bool ok = !encoder->failed || gobo_error_copy(error, &encoder->error);
    gobo_lock_give(encoder->lock);
    return ok;
}

/* A picture that has failed leaves others being written, so those are waited for as well. */
void gobo_encoder_drain(gobo_encoder *encoder)
{
    gobo_lock_take(encoder->lock);
    encoder->draining = true;
    while (encoder->finished < (encoder->failed ? encoder->started : encoder->added))
        gobo_lock_wait(encoder->lock);
    gobo_lock_give(encoder->lock);
}
