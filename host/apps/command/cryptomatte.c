#include "command/cryptomatte.h"

#include <jansson.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t rotate(uint32_t bits, int by)
{
    return bits << by | bits >> (32 - by);
}

/* Appleby's MurmurHash3, x86, 32 bits, with a seed of 0. */
static uint32_t murmur3(const char *text)
{
    size_t length = strlen(text);
    uint32_t hash = 0;
    for (size_t at = 0; at < length; at += 4) {
        uint32_t block = 0;
        for (size_t i = 0; i < 4 && at + i < length; i++)
            block |= (uint32_t)(unsigned char)text[at + i] << 8 * i;
        hash ^= rotate(block * 0xcc9e2d51u, 15) * 0x1b873593u;
        if (at + 4 <= length)
            hash = rotate(hash, 13) * 5 + 0xe6546b64u;
    }
    hash ^= (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    return hash ^ hash >> 16;
}

/* The bits of a float that is neither denormal nor infinite. */
static uint32_t id_of(const char *name)
{
    uint32_t hash = murmur3(name), exponent = hash >> 23 & 255;
    return exponent == 0 || exponent == 255 ? hash ^ 1u << 23 : hash;
}

static const char *name_of(const gobo_scene_object *object, bool by_material, char spare[32])
{
    const char *own = by_material          ? object->material_name
                      : *object->node_name ? object->node_name
                                           : object->mesh_name;
    snprintf(spare, 32, by_material ? "material_%u" : "node_%u",
             by_material ? object->material_index : object->node_index);
    return *own ? own : spare;
}

static bool describe(gobo_matte *matte, const char *layer, const json_t *manifest,
                     gobo_arena *arena)
{
    static const char *const keys[GOBO_MATTE_ATTRIBUTES] = {"name", "hash", "conversion",
                                                            "manifest"};
    char *text = json_dumps(manifest, JSON_COMPACT);
    const char *values[] = {layer, "MurmurHash3_32", "uint32_to_float32",
                            text ? gobo_arena_print(arena, "%s", text) : NULL};
    free(text);
    bool ok = true;
    for (size_t i = 0; i < GOBO_MATTE_ATTRIBUTES; i++) {
        matte->attributes[2 * i] =
            gobo_arena_print(arena, "cryptomatte/%07x/%s", id_of(layer) >> 4, keys[i]);
        matte->attributes[2 * i + 1] = values[i];
        ok = ok && matte->attributes[2 * i] && values[i];
    }
    return ok;
}

bool gobo_matte_make(gobo_matte *matte, const char *layer, bool by_material, gobo_scene *scene,
                     gobo_arena *arena, gobo_error *error)
{
    gobo_scene_object object = {.size = sizeof object};
    uint32_t count = 0;
    while (gobo_scene_get_object(scene, count, &object))
        count++;
    float *ids = gobo_arena_alloc(arena, (size_t)count + 1, sizeof *ids);
    *matte = (gobo_matte){ids, count + 1};
    json_t *manifest = json_object();
    bool ok = ids && manifest;
    for (uint32_t i = 0; ok && i < count && gobo_scene_get_object(scene, i, &object); i++) {
        char spare[32], hex[9];
        const char *name = name_of(&object, by_material, spare);
        uint32_t id = id_of(name);
        memcpy(&ids[i + 1], &id, sizeof id);
        snprintf(hex, sizeof hex, "%08x", id);
        ok = json_object_set_new(manifest, name, json_string(hex)) == 0;
    }
    ok = ok && describe(matte, layer, manifest, arena);
    json_decref(manifest);
    return ok || gobo_error_memory(error);
}

void gobo_matte_rank(const gobo_matte *matte, float pairs[GOBO_MATTE_RANKS][2])
{
    float joined[GOBO_MATTE_RANKS][2] = {{0}};
    for (int i = 0; i < GOBO_MATTE_RANKS; i++) {
        if (!(pairs[i][0] >= 1 && pairs[i][0] < (float)matte->id_count))
            continue;
        float id = matte->ids[(uint32_t)pairs[i][0]];
        int at = 0;
        while (joined[at][0] != 0 && joined[at][0] != id)
            at++;
        float share = joined[at][1] + pairs[i][1];
        for (; at && joined[at - 1][1] < share; at--)
            memcpy(joined[at], joined[at - 1], sizeof *joined);
        joined[at][0] = id;
        joined[at][1] = share;
    }
    memcpy(pairs, joined, sizeof joined);
}
