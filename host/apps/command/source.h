/* What an --input reads: a picture, or something that gives one picture after another. */
#ifndef GOBO_APPS_COMMAND_SOURCE_H
#define GOBO_APPS_COMMAND_SOURCE_H

#include "command/decoder.h"
#include "command/options.h"
#include "video/clips.h"

typedef enum gobo_source_kind {
    GOBO_SOURCE_PICTURE,
    GOBO_SOURCE_FOLDER,
    /* The rest are frames in time. */
    GOBO_SOURCE_NUMBERED,
    GOBO_SOURCE_RAW,
    GOBO_SOURCE_CLIP,
} gobo_source_kind;

typedef struct gobo_source {
    const char *path;
    gobo_source_kind kind;
    /* It holds frame `number`. That of a folder is an index into `files`. */
    int32_t first, number;
    bool fresh; /* the renderer has not been given that frame */
    bool ended; /* it has been asked for a frame beyond its last */
    gobo_image picture;

    gobo_arena arena;
    gobo_paths files; /* of numbered pictures or a folder */
    gobo_decoder *decoder;
    uint32_t failures; /* of a folder's files, which have been reported */

    const gobo_clips_api *clips;
    gobo_clip *clip;
} gobo_source;

/* Loads the module that reads and writes video. NULL on failure. */
const gobo_clips_api *gobo_clips_load(const char *path, gobo_error *error);

/* Reads its first frame. `range` has the numbered pictures that are wanted, or is NULL. Close it
 * even if this fails. */
bool gobo_source_open(gobo_source *source, const char *path, const gobo_options *options,
                      const gobo_numbers *range, gobo_error *error);
void gobo_source_close(gobo_source *source);

/* Goes on to a frame, or to its last and sets `ended`. It never goes back. A folder reports the
 * files that it cannot read, and goes on to the next that it can. */
bool gobo_source_seek(gobo_source *source, int32_t number, gobo_error *error);
/* Likewise, to the frame that is shown that long after its first. A clip has a rate of its own. */
bool gobo_source_follow(gobo_source *source, double seconds, double rate, gobo_error *error);

/* Gives its frame to the renderer, as the texture `name`. */
bool gobo_source_give(const gobo_source *source, gobo_renderer *renderer, const char *name,
                      gobo_error *error);
/* The size of its frame, upright. With `square`, it is stretched until its pixels are. */
void gobo_source_size(const gobo_source *source, bool square, uint32_t *width, uint32_t *height);
/* The number of its last frame, which for a clip is a guess. GOBO_LAST_FRAME if nothing tells. */
int32_t gobo_source_last(const gobo_source *source);

#endif
