#include "command/decoder.h"

#include <stdlib.h>

enum {
    MOST_THREADS = 16,
    /* Large pictures are read less far ahead. */
    MOST_BYTES = 1 << 30,
};

typedef struct slot {
    enum {
        SLOT_FREE,
        SLOT_READING,
        SLOT_READ
    } state;
    uint32_t index;
    gobo_image picture; /* no pixels: `error` says why */
    gobo_error error;
} slot;

struct gobo_decoder {
    const char *const *paths;
    uint32_t count;
    gobo_thread *threads[MOST_THREADS];
    gobo_lock *lock; /* guards what follows */
    slot slots[MOST_THREADS];
    uint32_t wanted, next;
    uint32_t reach, most_reach; /* how many pictures, from `wanted`, may be read */
    bool closing;
};

static void work(void *user)
{
    gobo_decoder *decoder = user;
    gobo_lock_take(decoder->lock);
    while (!decoder->closing) {
        uint32_t index = GOBO_MAX(decoder->next, decoder->wanted);
        slot *it = &decoder->slots[index % MOST_THREADS];
        if (index >= decoder->count || index - decoder->wanted >= decoder->reach ||
            it->state == SLOT_READING) {
            gobo_lock_wait(decoder->lock);
            continue;
        }
        decoder->next = index + 1;
        it->index = index;
        it->state = SLOT_READING;
        gobo_lock_give(decoder->lock);
        gobo_image_free(&it->picture); /* one that was skipped */
        gobo_image_import(decoder->paths[index], &it->picture, &it->error);
        uint64_t bytes = (uint64_t)it->picture.width * it->picture.height *
                         (it->picture.format == GOBO_IMAGE_RGBA8 ? 4 : 4 * sizeof(float));
        gobo_lock_take(decoder->lock);
        it->state = SLOT_READ;
        decoder->reach = (uint32_t)GOBO_MIN(MOST_BYTES / (bytes + 1) + 1, decoder->most_reach);
        gobo_lock_wake(decoder->lock);
    }
    gobo_lock_give(decoder->lock);
}

gobo_decoder *gobo_decoder_create(const char *const *paths, uint32_t count, gobo_error *error)
{
    uint32_t threads = GOBO_MIN(GOBO_MIN(gobo_cpu_count(), count), MOST_THREADS);
    gobo_decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder) {
        decoder->paths = paths;
        decoder->count = count;
        decoder->most_reach = GOBO_MIN(threads + 1, MOST_THREADS);
        decoder->lock = gobo_lock_create();
    }
    bool started = false;
    for (uint32_t i = 0; decoder && decoder->lock && i < threads; i++)
        started |= (decoder->threads[i] = gobo_thread_start(work, decoder)) != NULL;
    if (started)
        return decoder;
    gobo_decoder_destroy(decoder);
    gobo_error_as(error, SYSTEM, "cannot start a thread to read pictures");
    return NULL;
}

void gobo_decoder_destroy(gobo_decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->lock) {
        gobo_lock_take(decoder->lock);
        decoder->closing = true;
        gobo_lock_wake(decoder->lock);
        gobo_lock_give(decoder->lock);
    }
    for (uint32_t i = 0; i < MOST_THREADS; i++)
        gobo_thread_join(decoder->threads[i]);
    for (uint32_t i = 0; i < MOST_THREADS; i++)
        gobo_image_free(&decoder->slots[i].picture);
    gobo_lock_destroy(decoder->lock);
    free(decoder);
}

bool gobo_decoder_take(gobo_decoder *decoder, uint32_t index, gobo_image *picture,
                       gobo_error *error)
{
    slot *it = &decoder->slots[index % MOST_THREADS];
    gobo_lock_take(decoder->lock);
    decoder->wanted = index;
    decoder->reach = GOBO_MAX(decoder->reach, 1);
    gobo_lock_wake(decoder->lock);
    while (it->state != SLOT_READ || it->index != index)
        gobo_lock_wait(decoder->lock);
    *picture = it->picture;
    bool ok = picture->pixels || gobo_error_copy(error, &it->error);
    it->picture = (gobo_image){0};
    it->state = SLOT_FREE;
    decoder->wanted++;
    gobo_lock_wake(decoder->lock);
    gobo_lock_give(decoder->lock);
    return ok;
}
