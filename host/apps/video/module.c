/* The module's one export, and FFmpeg's errors in our terms. */
#include "video/internal.h"

#include <stdatomic.h>

GOBO_EXPORT const gobo_clips_api gobo_clips = {
    .open = gobo_clip_open,
    .close = gobo_clip_close,
    .frame = gobo_clip_present,
    .peek = gobo_clip_peek,
    .advance = gobo_clip_advance,
    .create = gobo_film_create,
    .add = gobo_film_add,
    .check = gobo_film_check,
    .finish = gobo_film_finish,
    .destroy = gobo_film_destroy,
};

/* FFmpeg returns only a number, and gives the cause to one function for the whole process. */
static _Thread_local char complaint[256];

static GOBO_PRINTF(3, 0) void note(void *context, int level, const char *format, va_list args)
{
    (void)context;
    if ((level & 0xff) > AV_LOG_ERROR || *complaint) /* the upper bits are a colour */
        return;
    vsnprintf(complaint, sizeof complaint, format, args);
    complaint[strcspn(complaint, "\n")] = 0;
}

void gobo_av_listen(void)
{
    static atomic_flag listening = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&listening))
        av_log_set_callback(note);
    *complaint = 0;
}

const char *gobo_av_complaint(void)
{
    return complaint;
}

bool gobo_av_check(int result, uint32_t code, gobo_error *error)
{
    if (result >= 0)
        return true;
    bool system = result == AVERROR(ENOSPC) || result == AVERROR(EFBIG) ||
                  result == AVERROR(EDQUOT) || result == AVERROR(EPIPE);
    code = system ? GOBO_ERROR_SYSTEM : result == AVERROR(ENOMEM) ? GOBO_ERROR_MEMORY : code;
    gobo_error_write(error, code, "%s", *complaint && !system ? complaint : av_err2str(result));
    return false;
}
