/* Animations. */
#include "scene/gltf/reader.h"

#include "scene/maths.h"

#include <stdlib.h>
#include <string.h>

static const float *get_keys(const gltf_at *at, const char *key, gltf_accessor *accessor)
{
    if (accessor->keys)
        return accessor->keys;
    float *keys = gltf_allocate_lasting(at, accessor->count, accessor->width * sizeof(float));
    if (!keys)
        return NULL;
    gltf_read_floats(accessor, NULL, accessor->count, keys, accessor->width);
    if (!gobo_floats_within(keys, (size_t)accessor->count * accessor->width, FLT_MAX))
        gltf_report(at, key, "a value is not finite");
    accessor->keys = keys;
    return keys;
}

static bool read_times(const gltf_at *sampler, gobo_channel *channel)
{
    gltf_require(sampler, "input");
    gltf_accessor *input = gltf_get_accessor(sampler, "input", 1, 1);
    const float *times = input ? get_keys(sampler, "input", input) : NULL;
    if (!times)
        return false;
    for (uint32_t i = 1; !input->checked_as_times && i < input->count; i++)
        if (times[i] < times[i - 1])
            return gltf_fail(sampler, "input", "times must increase, but %g follows %g", times[i],
                             times[i - 1]);
    input->checked_as_times = true;
    channel->times = times;
    channel->key_count = input->count;
    return true;
}

static bool read_values(const gltf_at *sampler, gobo_channel *channel)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    uint32_t width = channel->path == GOBO_PATH_WEIGHTS ? 1 : channel->width;
    channel->interpolation = gltf_choice(sampler, "interpolation", interpolations);
    gltf_require(sampler, "output");
    gltf_accessor *output = gltf_get_accessor(sampler, "output", width, width);
    if (!output)
        return false;
    uint64_t expected = (uint64_t)channel->key_count * (channel->width / width) *
                        (channel->interpolation == GOBO_KEYS_CUBIC ? 3 : 1);
    if (output->count != expected)
        return gltf_fail(sampler, "output", "expected %llu elements for %u keys, found %u",
                         (unsigned long long)expected, channel->key_count, output->count);
    channel->values = get_keys(sampler, "output", output);
    return !sampler->reader->failed;
}

static void follow_pointer(const gltf_at *target, gobo_channel *channel)
{
    gltf_reader *reader = target->reader;
    gltf_at holder, extension = gltf_extension(target, "KHR_animation_pointer", &holder);
    const char *pointer = gltf_string(&extension, "pointer");
    if (!pointer || gltf_aim_channel(reader, pointer, channel))
        return;
    channel->width = 0;
    if (!reader->has_ignored_a_pointer)
        gltf_warn(&extension, "pointer",
                  "%.100s cannot be animated, and is ignored with any others like it", pointer);
    reader->has_ignored_a_pointer = true;
}

/* False also for a channel that changes nothing here. */
static bool read_channel(const gltf_at *at, gobo_clip *clip, gobo_channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    gltf_at target = gltf_object(at, "target");
    uint32_t index = gltf_whole(at, "sampler", 0), count = gltf_count(at->parent, "samplers");
    if (!gltf_require(at, "sampler") || !gltf_require(&target, "path"))
        return false;
    if (index >= count)
        return gltf_fail(at, "sampler", "%u is out of range: \"samplers\" holds %u", index, count);
    gltf_at sampler = gltf_item(at->parent, "samplers", index);
    if (!read_times(&sampler, channel))
        return false;
    clip->duration = fmax(clip->duration, channel->times[channel->key_count - 1]);
    channel->target = gltf_index(&target, "node", "nodes");
    if (channel->target == GOBO_NO_INDEX) {
        follow_pointer(&target, channel);
    } else {
        const uint32_t widths[] = {3, 4, 3,
                                   at->reader->scene->nodes.items[channel->target].weight_count};
        channel->path = gltf_choice(&target, "path", paths);
        channel->width = widths[channel->path];
    }
    return channel->width && read_values(&sampler, channel);
}

static void note_rest(const gltf_at *at, uint32_t index)
{
    gobo_scene *scene = at->reader->scene;
    const gobo_node *node = &scene->nodes.items[index];
    float *weights = gltf_allocate_lasting(at, node->weight_count, sizeof(float));
    if (weights && node->weight_count)
        memcpy(weights, node->weights, node->weight_count * sizeof(float));
    if (!GOBO_PUSH(scene->rests, (gobo_rest){index, gobo_node_transform(node), weights}))
        gltf_report_memory(at);
}

static void read_clip(const gltf_at *at, bool *animated)
{
    gobo_scene *scene = at->reader->scene;
    uint32_t count = gltf_count(at, "channels");
    gobo_clip clip = {.name = gltf_string(at, "name")};
    clip.channels = gltf_allocate_lasting(at, count, sizeof *clip.channels);
    for (uint32_t i = 0; clip.channels && i < count; i++) {
        gltf_at item = gltf_item(at, "channels", i);
        gobo_channel channel = {0};
        if (!read_channel(&item, &clip, &channel))
            continue;
        if (channel.path >= GOBO_PATH_VISIBLE) {
            gobo_properties rest = gobo_scene_properties(scene, channel.path, channel.target);
            memcpy(channel.rest, (char *)&rest + channel.offset, channel.width * sizeof(float));
        } else if (!animated[channel.target]) {
            note_rest(&item, channel.target);
            animated[channel.target] = true;
        }
        clip.channels[clip.channel_count++] = channel;
    }
    if (clip.channels)
        qsort(clip.channels, clip.channel_count, sizeof *clip.channels, gobo_channel_order);
    clip.is_loop = gobo_clip_is_loop(&clip);
    if (!gobo_scene_keep_name(scene, &clip.name, "", NULL) || !GOBO_PUSH(scene->clips, clip))
        gltf_report_memory(at);
}

void gltf_read_clips(gltf_reader *reader)
{
    gobo_scene *scene = reader->scene;
    bool *animated = gltf_allocate_scratch(&reader->root, scene->nodes.count, sizeof *animated);
    for (uint32_t i = 0; animated && i < gltf_count(&reader->root, "animations"); i++) {
        gltf_at item = gltf_item(&reader->root, "animations", i);
        read_clip(&item, animated);
    }
    scene->playing_count = GOBO_MIN(scene->clips.count, 1);
}
