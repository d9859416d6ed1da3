/* Playing clips, by appendix C of the glTF specification. */
#include "scene/maths.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Where a time falls: `part` of the way from `key` to `next`, which are `span` seconds apart. */
typedef struct moment {
    size_t key, next;
    double part, span;
} moment;

static moment find_moment(const gobo_channel *channel, float time)
{
    const float *times = channel->times;
    size_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    if (high == channel->key_count || time <= times[low] ||
        channel->interpolation == GOBO_KEYS_STEP)
        return (moment){low, low, 0, 0};
    double span = (double)times[high] - times[low];
    return (moment){low, high, ((double)time - times[low]) / span, span};
}

static double sample(const gobo_channel *channel, const moment *at, size_t component)
{
    const float *values = channel->values + component;
    size_t width = channel->width;
    double t = at->part;
    if (channel->interpolation != GOBO_KEYS_CUBIC)
        return values[at->key * width] * (1 - t) + values[at->next * width] * t;
    const float *from = values + at->key * 3 * width, *to = values + at->next * 3 * width;
    double eased = t * t * (3 - 2 * t);
    return from[width] * (1 - eased) + to[width] * eased +
           at->span * t * (1 - t) * (from[2 * width] * (1 - t) - to[0] * t);
}

/* The result need not be of unit length: a node's matrix does not depend on that. */
static void sample_rotation(const gobo_channel *channel, const moment *at, float out[4])
{
    if (channel->interpolation != GOBO_KEYS_LINEAR) {
        for (size_t i = 0; i < 4; i++)
            out[i] = (float)sample(channel, at, i);
        return;
    }
    const float *from = channel->values + at->key * 4, *to = channel->values + at->next * 4;
    const double nearly_parallel = 1 - 1e-6;
    double cosine = 0, before = 1 - at->part, after = at->part;
    for (int i = 0; i < 4; i++)
        cosine += (double)from[i] * to[i];
    if (fabs(cosine) < nearly_parallel) {
        double angle = acos(fabs(cosine));
        before = sin(angle * before) / sin(angle);
        after = sin(angle * after) / sin(angle);
    }
    for (int i = 0; i < 4; i++)
        out[i] = (float)(from[i] * before + to[i] * (cosine < 0 ? -after : after));
}

static bool sample_floats(const gobo_channel *channel, const moment *at, float *values)
{
    bool changed = false;
    for (size_t i = 0; i < channel->width; i++) {
        float value = (float)fmax(-GOBO_COORDINATE_LIMIT,
                                  fmin(sample(channel, at, i), GOBO_COORDINATE_LIMIT));
        changed |= value != values[i];
        values[i] = value;
    }
    return changed;
}

static bool sample_transform(const gobo_channel *channel, const moment *at, gobo_node *node)
{
    gobo_scene_transform next = gobo_node_transform(node);
    if (channel->path == GOBO_PATH_ROTATION)
        sample_rotation(channel, at, next.rotation);
    bool changed = next.rotation[3] != node->rotation[3];
    for (size_t i = 0; i < 3; i++) {
        if (channel->path == GOBO_PATH_TRANSLATION)
            next.translation[i] = sample(channel, at, i);
        else if (channel->path == GOBO_PATH_SCALE)
            next.scale[i] = (float)sample(channel, at, i);
        changed |= next.translation[i] != node->translation[i] || next.scale[i] != node->scale[i] ||
                   next.rotation[i] != node->rotation[i];
    }
    if (changed)
        gobo_node_set_transform(node, &next);
    return changed;
}

static void move_node(gobo_scene *scene, const gobo_channel *channel, float time)
{
    gobo_node *node = &scene->nodes.items[channel->target];
    if (node->removed)
        return;
    moment at = find_moment(channel, time);
    if (channel->path == GOBO_PATH_WEIGHTS
            ? sample_floats(channel, &at, node->weights + channel->offset)
            : sample_transform(channel, &at, node))
        gobo_scene_mark_node(scene, channel->target);
}

/* Applies the channels from `first` on that share its target at once, since one value can limit
 * another. With no time, they return to rest. Returns the channel after them. */
static const gobo_channel *change_properties(gobo_scene *scene, const gobo_channel *first,
                                             const gobo_channel *end, const float *time)
{
    gobo_properties next = gobo_scene_properties(scene, first->path, first->target);
    bool changed = !time;
    const gobo_channel *channel = first;
    for (; channel < end && channel->path == first->path && channel->target == first->target;
         channel++) {
        float *values = (float *)((char *)&next + channel->offset);
        moment at = find_moment(channel, time ? *time : 0);
        if (time)
            changed |= sample_floats(channel, &at, values);
        else
            memcpy(values, channel->rest, channel->width * sizeof *values);
    }
    if (changed)
        gobo_scene_set_properties(scene, first->path, first->target, &next);
    return channel;
}

static void apply_channels(gobo_scene *scene, const gobo_clip *clip, const float *time)
{
    for (uint32_t i = 0; i < clip->channel_count;) {
        const gobo_channel *channel = &clip->channels[i++];
        if (channel->path >= GOBO_PATH_VISIBLE)
            i = (uint32_t)(change_properties(scene, channel, clip->channels + clip->channel_count,
                                             time) -
                           clip->channels);
        else if (time)
            move_node(scene, channel, *time);
    }
}

/* A rotation is the same as its negative. */
static bool ends_where_it_began(const gobo_channel *channel)
{
    const double nearly = 1e-4;
    const moment first = {0}, last = {channel->key_count - 1, channel->key_count - 1};
    double apart = 0, opposite = 0;
    for (size_t i = 0; i < channel->width; i++) {
        apart += fabs(sample(channel, &first, i) - sample(channel, &last, i));
        opposite += fabs(sample(channel, &first, i) + sample(channel, &last, i));
    }
    return apart < nearly || (channel->path == GOBO_PATH_ROTATION && opposite < nearly);
}

bool gobo_clip_is_loop(const gobo_clip *clip)
{
    for (uint32_t i = 0; i < clip->channel_count; i++)
        if (!ends_where_it_began(&clip->channels[i]))
            return false;
    return true;
}

/* A clip shows its last key at exactly its duration, and starts again after it. Only a loop runs
 * before time 0, so that the frames of a warm-up lead into the first pose. */
static double rounds_played(const gobo_clip *clip, double time)
{
    bool outside = clip->duration > 0 && (time < 0 ? clip->is_loop : (float)time > clip->duration);
    return outside ? floor(time / clip->duration) : 0;
}

static float time_within(const gobo_clip *clip, double time)
{
    return (float)fmax(time - rounds_played(clip, time) * clip->duration, 0);
}

static void apply_clips(gobo_scene *scene)
{
    scene->data.restarts = 0;
    for (uint32_t i = 0; i < scene->playing_count; i++) {
        const gobo_clip *clip = &scene->clips.items[scene->first_playing + i];
        scene->data.restarts += clip->is_loop ? 0 : rounds_played(clip, scene->time);
        apply_channels(scene, clip, &(float){time_within(clip, scene->time)});
    }
}

int gobo_channel_order(const void *left, const void *right)
{
    const gobo_channel *a = left, *b = right;
    if (a->path != b->path)
        return a->path < b->path ? -1 : 1;
    return (a->target > b->target) - (a->target < b->target);
}

/* A node jumps at a step key, and when a clip that does not bring it back starts again. */
static uint64_t hash_jumps(uint64_t hash, const gobo_clip *clip, uint32_t node, double time)
{
    for (uint32_t path = 0; path < GOBO_PATH_WEIGHTS && clip->channel_count; path++) {
        const gobo_channel *channel =
            bsearch(&(gobo_channel){node, path}, clip->channels, clip->channel_count,
                    sizeof *channel, gobo_channel_order);
        if (channel && channel->interpolation == GOBO_KEYS_STEP) {
            size_t key = find_moment(channel, time_within(clip, time)).key;
            hash = gobo_hash(hash, channel->values + key * channel->width,
                             channel->width * sizeof(float));
        } else if (channel && !ends_where_it_began(channel)) {
            hash = gobo_hash(hash, &(double){rounds_played(clip, time)}, sizeof(double));
        }
    }
    return hash;
}

uint64_t gobo_scene_shot(const gobo_scene *scene, uint32_t node)
{
    uint64_t hash = gobo_hash(GOBO_HASH_SEED, &node, sizeof node);
    for (; node != GOBO_NO_INDEX; node = scene->nodes.items[node].parent)
        for (uint32_t i = 0; i < scene->playing_count; i++)
            hash =
                hash_jumps(hash, &scene->clips.items[scene->first_playing + i], node, scene->time);
    return hash | 1;
}

void gobo_scene_set_time(gobo_scene *scene, double time)
{
    if (!scene || !isfinite(time))
        return;
    scene->time = time;
    apply_clips(scene);
    if (scene->animate)
        scene->animate(scene->animate_user, scene, time);
}

void gobo_scene_set_animate(gobo_scene *scene, gobo_scene_animate_fn animate,
                            void (*destroy)(void *user), void *user)
{
    if (scene->destroy_animate && (!user || scene->animate_user != user))
        scene->destroy_animate(scene->animate_user);
    scene->animate = animate;
    scene->destroy_animate = destroy;
    scene->animate_user = user;
}

uint32_t gobo_scene_clip_count(const gobo_scene *scene)
{
    return scene ? scene->clips.count : 0;
}

const char *gobo_scene_clip_name(const gobo_scene *scene, uint32_t clip)
{
    return clip < gobo_scene_clip_count(scene) ? scene->clips.items[clip].name : NULL;
}

double gobo_scene_clip_duration(const gobo_scene *scene, uint32_t clip)
{
    return clip < gobo_scene_clip_count(scene) ? scene->clips.items[clip].duration : 0;
}

static void return_to_rest(gobo_scene *scene)
{
    for (uint32_t i = 0; i < scene->clips.count; i++)
        apply_channels(scene, &scene->clips.items[i], NULL);
    for (uint32_t i = 0; i < scene->rests.count; i++) {
        const gobo_rest *rest = &scene->rests.items[i];
        gobo_node *node = &scene->nodes.items[rest->node];
        if (node->removed)
            continue;
        gobo_node_set_transform(node, &rest->transform);
        if (node->weight_count)
            memcpy(node->weights, rest->weights, node->weight_count * sizeof(float));
        gobo_scene_mark_node(scene, rest->node);
    }
}

static const char *name_of_clip(const gobo_scene *scene, uint32_t index)
{
    return scene->clips.items[index].name;
}

bool gobo_scene_play(gobo_scene *scene, const char *clip, gobo_error *error)
{
    uint32_t count = scene->clips.count;
    clip = clip ? clip : "none";
    uint32_t chosen = gobo_scene_choose(scene, "clip", clip, count, name_of_clip, error);
    bool all = gobo_text_equal(clip, "all");
    if (chosen == GOBO_NO_INDEX && !all && !gobo_text_equal(clip, "none"))
        return false;
    if (!gobo_scene_keep_name(scene, &clip, scene->chosen_clip, error))
        return false;
    scene->chosen_clip = clip;
    scene->first_playing = chosen == GOBO_NO_INDEX ? 0 : chosen;
    scene->playing_count = chosen != GOBO_NO_INDEX ? 1 : all ? count : 0;
    return_to_rest(scene);
    apply_clips(scene);
    /* The default view frames the pose at time 0. */
    if (scene->time == 0 && count && gobo_scene_update(scene, NULL))
        scene->framed = scene->data.bounds;
    return true;
}

void gobo_scene_inherit(gobo_scene *scene, const gobo_scene *old)
{
    gobo_error error;
    if (old->chosen_clip && !gobo_scene_play(scene, old->chosen_clip, &error))
        gobo_logger_say(&scene->logger, GOBO_LOG_WARNING, "%s", error.message);
    gobo_scene_turn_sun(scene, old->sun_azimuth, old->sun_elevation);
}
