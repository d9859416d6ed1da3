/* Keys: the values that a parameter or the camera has at certain times.
 *
 * A document holds each key as a setting named "PARAM@SECONDS". A build reads those into tracks,
 * which frames evaluate. */
#ifndef GOBO_GRAPH_KEYS_H
#define GOBO_GRAPH_KEYS_H

#include "graph/document.h"

#include <gobo/key.h>

/* The spellings of GOBO_EASE_*, ending with NULL. */
extern const char *const gobo_ease_names[];

/* What the camera's keys can name. */
enum {
    GOBO_CAMERA_EYE,
    GOBO_CAMERA_TARGET,
    GOBO_CAMERA_FOV,
    GOBO_CAMERA_ORBIT,
    GOBO_CAMERA_PARAM_COUNT
};
extern const gobo_param gobo_camera_params[GOBO_CAMERA_PARAM_COUNT];

/* ---- In a document ---- */

typedef struct gobo_key_name {
    char param[GOBO_LONGEST_NAME + 1];
    double time;
} gobo_key_name;

gobo_key_name gobo_key_name_of(const gobo_setting *key);
bool gobo_entry_has_keys(const gobo_entry *entry, const char *param);
/* Adds or replaces a key, or with a NULL text removes it. `replaces` false refuses to replace. */
bool gobo_keys_put(gobo_settings *keys, const char *param, double time, const char *text,
                   uint32_t ease, bool replaces, gobo_error *error);

/* ---- In a build ---- */

typedef struct gobo_track_key {
    double time;
    double numbers[4];
    gobo_value value;
    const gobo_setting *setting;
    uint32_t param; /* its index */
} gobo_track_key;

/* One parameter's keys, in order of time. It has at least one. */
typedef struct gobo_track {
    const gobo_param *param;
    const gobo_track_key *keys;
    uint32_t count;
} gobo_track;

typedef struct gobo_tracks {
    gobo_track *items;
    uint32_t count;
} gobo_tracks;

gobo_value gobo_track_value(const gobo_track *track, double time);
/* The same for a parameter of numbers, with a double's precision. */
void gobo_track_numbers(const gobo_track *track, double time, double numbers[4]);
/* How many of the jumps that step keys make lie at or before that time. */
uint32_t gobo_track_jumps(const gobo_track *track, double time);

#endif
