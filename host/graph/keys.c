/* A document's keys, and the curves through them. */
#include "graph/keys.h"

#include "base/number.h"
#include "plugin/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LATEST_KEY 1e9
/* A frame's time is a quotient, and so can fall a rounding error short of the key that it means. */
#define TIME_SLACK 1e-9

const char *const gobo_ease_names[] = {"linear", "smooth", "step", NULL};

const gobo_param gobo_camera_params[GOBO_CAMERA_PARAM_COUNT] = {
    {"eye", .min = -1e18, .max = 1e18, GOBO_PARAM_VECTOR, GOBO_PARAM_POSITION, 3},
    {"target", .min = -1e18, .max = 1e18, GOBO_PARAM_VECTOR, GOBO_PARAM_POSITION, 3},
    {"fov", .min = 0.001, .max = 179},
    {"orbit"},
};

gobo_key_name gobo_key_name_of(const gobo_setting *key)
{
    gobo_key_name name = {""};
    const char *at = strrchr(key->name, '@');
    snprintf(name.param, sizeof name.param, "%.*s", (int)(at - key->name), key->name);
    gobo_number_read(at + 1, &name.time);
    return name;
}

bool gobo_entry_has_keys(const gobo_entry *entry, const char *param)
{
    for (uint32_t i = 0; i < entry->keys.count; i++)
        if (gobo_text_equal(gobo_key_name_of(&entry->keys.items[i]).param, param))
            return true;
    return false;
}

bool gobo_keys_put(gobo_settings *keys, const char *param, double time, const char *text,
                   uint32_t ease, bool replaces, gobo_error *error)
{
    if (!gobo_name_check(param, error))
        return false;
    if (!(fabs(time) <= LATEST_KEY))
        return gobo_error_as(error, BAD_VALUE, "%s: a key's time must be from -1e9 to 1e9 seconds",
                             param);
    if (ease > GOBO_EASE_STEP)
        return gobo_error_as(error, BAD_VALUE, "%s: %u is no GOBO_EASE_*", param, ease);
    char name[GOBO_LONGEST_NAME + 1 + sizeof(gobo_number_text)];
    snprintf(name, sizeof name, "%s@%s", param, gobo_double_text(time == 0 ? 0 : time).text);
    const gobo_setting *present = gobo_settings_named(keys, name);
    if (!text && !present)
        return gobo_error_as(error, NOT_FOUND, "there is no key %s", name);
    if (!text)
        return gobo_settings_put(keys, present->name, NULL);
    present = present && strcmp(present->name, name) == 0 ? present : NULL;
    if (present && !replaces)
        return gobo_error_as(error, DUPLICATE, "the key %s is given twice", name);
    if (!present && keys->count >= GOBO_MOST_KEYS)
        return gobo_error_as(error, LIMIT, "more than the limit of %d keys", GOBO_MOST_KEYS);
    if (!gobo_settings_put(keys, name, text))
        return gobo_error_memory(error);
    gobo_settings_named(keys, name)->ease = (uint8_t)ease;
    return true;
}

/* ---- Curves ---- */

/* The last key at or before that time, or else the first. */
static uint32_t key_at(const gobo_track *track, double time)
{
    uint32_t low = 0, high = track->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (track->keys[middle].time <= time + TIME_SLACK)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static double secant(const gobo_track_key *key, int component)
{
    return (key[1].numbers[component] - key->numbers[component]) / (key[1].time - key->time);
}

/* The slope of a smooth curve at a key. It is the weighted harmonic mean of the two secants, which
 * keeps the curve monotone (Fritsch and Butland, 1984). */
static double slope_at(const gobo_track *track, uint32_t index, int component)
{
    const gobo_track_key *key = &track->keys[index];
    if (!index || index + 1 == track->count || key[-1].setting->ease == GOBO_EASE_STEP ||
        key->setting->ease == GOBO_EASE_STEP)
        return 0;
    double before = secant(key - 1, component), after = secant(key, component);
    double past = key->time - key[-1].time, ahead = key[1].time - key->time;
    return before * after > 0
               ? 3 * (past + ahead) / ((past + 2 * ahead) / before + (2 * past + ahead) / after)
               : 0;
}

void gobo_track_numbers(const gobo_track *track, double time, double numbers[4])
{
    uint32_t index = key_at(track, time);
    const gobo_track_key *key = &track->keys[index];
    memcpy(numbers, key->numbers, sizeof key->numbers);
    if (time <= key->time || index + 1 == track->count || key->setting->ease == GOBO_EASE_STEP)
        return;
    double span = key[1].time - key->time, t = (time - key->time) / span;
    for (int i = 0; i < 4; i++) {
        double from = key->numbers[i], to = key[1].numbers[i], step = (to - from) * t;
        if (key->setting->ease == GOBO_EASE_SMOOTH)
            step = step * t * (3 - 2 * t) +
                   span * t * (1 - t) *
                       (slope_at(track, index, i) * (1 - t) - slope_at(track, index + 1, i) * t);
        numbers[i] = fmax(fmin(from + step, fmax(from, to)), fmin(from, to));
    }
}

gobo_value gobo_track_value(const gobo_track *track, double time)
{
    if (!gobo_param_is_numbers(track->param))
        return track->keys[key_at(track, time)].value;
    double numbers[4];
    gobo_track_numbers(track, time, numbers);
    return gobo_value_from_numbers(track->param, numbers);
}

uint32_t gobo_track_jumps(const gobo_track *track, double time)
{
    uint32_t jumps = 0;
    for (uint32_t i = key_at(track, time); i-- > 0;)
        jumps += track->keys[i].setting->ease == GOBO_EASE_STEP &&
                 !gobo_value_equal(&track->keys[i].value, &track->keys[i + 1].value);
    return jumps;
}
