#include "video/internal.h"

bool gobo_queue_open(gobo_frame_queue *queue, gobo_error *error)
{
    for (int i = 0; i < GOBO_QUEUED_FRAMES; i++)
        if (!(queue->frames[i] = av_frame_alloc()))
            return gobo_error_memory(error);
    return (queue->lock = gobo_lock_create()) || gobo_error_memory(error);
}

void gobo_queue_close(gobo_frame_queue *queue)
{
    for (int i = 0; i < GOBO_QUEUED_FRAMES; i++)
        av_frame_free(&queue->frames[i]);
    gobo_lock_destroy(queue->lock);
}

AVFrame *gobo_queue_back(gobo_frame_queue *queue)
{
    gobo_lock_take(queue->lock);
    while (!queue->ended && queue->pushed - queue->popped == GOBO_QUEUED_FRAMES)
        gobo_lock_wait(queue->lock);
    AVFrame *frame = queue->ended ? NULL : queue->frames[queue->pushed % GOBO_QUEUED_FRAMES];
    gobo_lock_give(queue->lock);
    return frame;
}

AVFrame *gobo_queue_front(gobo_frame_queue *queue, uint32_t after)
{
    gobo_lock_take(queue->lock);
    uint64_t wanted = queue->popped + after;
    while (!queue->ended && queue->pushed <= wanted)
        gobo_lock_wait(queue->lock);
    AVFrame *frame = queue->pushed > wanted ? queue->frames[wanted % GOBO_QUEUED_FRAMES] : NULL;
    gobo_lock_give(queue->lock);
    return frame;
}

static void count(gobo_frame_queue *queue, uint64_t *counter)
{
    gobo_lock_take(queue->lock);
    ++*counter;
    gobo_lock_wake(queue->lock);
    gobo_lock_give(queue->lock);
}

void gobo_queue_push(gobo_frame_queue *queue)
{
    count(queue, &queue->pushed);
}

void gobo_queue_pop(gobo_frame_queue *queue)
{
    count(queue, &queue->popped);
}

void gobo_queue_end(gobo_frame_queue *queue, const gobo_error *failure)
{
    gobo_lock_take(queue->lock);
    if (failure && !queue->failed)
        queue->error = *failure;
    queue->failed |= failure != NULL;
    queue->ended = true;
    gobo_lock_wake(queue->lock);
    gobo_lock_give(queue->lock);
}

bool gobo_queue_check(gobo_frame_queue *queue, gobo_error *error)
{
    gobo_lock_take(queue->lock);
    bool ok = !queue->failed || gobo_error_copy(error, &queue->error);
    gobo_lock_give(queue->lock);
    return ok;
}
