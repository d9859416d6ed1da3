/* Nearly every change of a byte only breaks the syntax, so most mutations here change one value of
 * the parsed JSON instead, or the binary chunk of a GLB, and keep the rest well formed. */
#include "fuzz.h"
#include "suite.h"

#include <jansson.h>

#include <string.h>

enum {
    GLB_JSON_START = 20,
    CHUNK_HEADER_SIZE = 8
};

/* A member of an object, or else an element of an array. */
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

typedef struct picker {
    uint64_t *seed;
    uint64_t seen;
    place chosen;
} picker;

static void offer(picker *pick, place candidate)
{
    if (test_random(pick->seed) % ++pick->seen == 0)
        pick->chosen = candidate;
    place child = {.parent = candidate.value};
    json_object_foreach(candidate.value, child.key, child.value) offer(pick, child);
    child.key = NULL;
    json_array_foreach(candidate.value, child.index, child.value) offer(pick, child);
}

static place pick_place(json_t *root, uint64_t *seed)
{
    picker pick = {.seed = seed};
    offer(&pick, (place){.value = root});
    return pick.chosen;
}

static json_t *vary(json_t *root, const json_t *old, uint64_t *seed)
{
    static const double edges[] = {-1,    0.5,  255,  256,         5120,  5121,
                                   5122,  5123, 5125, 5126,        65535, 65536,
                                   1e-30, 1e17, 3e38, 4294967294., 1e300, -1e300};
    uint64_t choice = test_random(seed) % 8, bits = test_random(seed);
    if (json_is_number(old) && choice < 3)
        return json_integer((json_int_t)(bits % 9));
    if (json_is_number(old) && choice < 5)
        return json_real(json_number_value(old) + (double)(bits % 9) - 4);
    if (json_is_number(old) && choice < 7)
        return json_real(edges[bits % (sizeof edges / sizeof *edges)]);
    uint8_t text[1024];
    size_t length = json_string_length(old);
    if (json_is_string(old) && choice < 4 && length < sizeof text) {
        memcpy(text, json_string_value(old), length);
        return json_stringn((char *)text, LLVMFuzzerMutate(text, length, sizeof text));
    }
    return json_is_boolean(old) ? json_boolean(json_is_false(old))
                                : json_deep_copy(pick_place(root, seed).value);
}

static void mutate_json(json_t *root, uint64_t *seed)
{
    place at = pick_place(root, seed), other = pick_place(root, seed);
    uint64_t choice = test_random(seed) % 8;
    if (choice == 0 && at.key)
        json_object_del(at.parent, at.key);
    else if (choice == 0)
        json_array_remove(at.parent, at.index);
    else if (choice == 1 && !at.key)
        json_array_append_new(at.parent, json_deep_copy(at.value));
    else if (choice == 1 && other.key)
        json_object_set_new(at.parent, other.key, json_deep_copy(other.value));
    else if (at.key)
        json_object_set_new(at.parent, at.key, vary(root, at.value, seed));
    else
        json_array_set_new(at.parent, at.index, vary(root, at.value, seed));
}

/* Replaces the `length` bytes of JSON at `start`. Returns their new length, or the old one. */
static size_t rewrite(uint8_t *data, size_t size, size_t room, size_t start, size_t length,
                      uint64_t *seed)
{
    json_t *root = json_loadb((char *)data + start, length, 0, NULL);
    if (root)
        mutate_json(root, seed);
    size_t written = json_dumpb(root, NULL, 0, JSON_COMPACT);
    if (written && size - length + written <= room) {
        memmove(data + start + written, data + start + length, size - start - length);
        length = json_dumpb(root, (char *)data + start, written, JSON_COMPACT);
    }
    json_decref(root);
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed, choice = test_random(&state) % 10;
    if (choice == 0 || size < GLB_JSON_START)
        return LLVMFuzzerMutate(data, size, room);
    if (memcmp(data, "glTF", 4) != 0)
        return memchr(data, 0, size) || data[0] == '#'
                   ? LLVMFuzzerMutate(data, size, room) /* no JSON */
                   : rewrite(data, size, room, 0, size, &state);
    uint32_t header[5];
    memcpy(header, data, sizeof header);
    size_t length = header[3], binary = GLB_JSON_START + length + CHUNK_HEADER_SIZE;
    if (length >= size || binary > size)
        return LLVMFuzzerMutate(data, size, room);
    if (choice < 4 && binary < size) {
        LLVMFuzzerMutate(data + binary, size - binary, size - binary);
        return size;
    }
    header[3] = (uint32_t)rewrite(data, size, room, GLB_JSON_START, length, &state);
    header[2] = (uint32_t)(size - length + header[3]);
    memcpy(data, header, sizeof header);
    return header[2];
}
