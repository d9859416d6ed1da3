/* Typed reads of the JSON, with errors that say where. */
#include "scene/gltf/reader.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_ROOM = 256,
    /* What any file may unpack to, and how much more each of its bytes earns. Real files stay far
     * below; the limit is for counts that nothing in the file stands behind. */
    FREE_MEBIBYTES = 256,
    GROWTH_LIMIT = 1000
};

static void append_step(char *text, size_t room, const char *key, uint32_t index)
{
    size_t used = strlen(text);
    if (key && index != GOBO_NO_INDEX)
        snprintf(text + used, room - used, "%s%s[%u]", used ? "." : "", key, index);
    else if (key)
        snprintf(text + used, room - used, "%s%s", used ? "." : "", key);
}

void gltf_path(const gltf_at *at, const char *key, char *text, size_t room)
{
    *text = 0;
    if (at->parent)
        gltf_path(at->parent, NULL, text, room);
    append_step(text, room, at->key, at->index);
    append_step(text, room, key, GOBO_NO_INDEX);
}

static void locate(gobo_error *message, const gltf_at *at, const char *key)
{
    char path[PATH_ROOM];
    gltf_path(at, key, path, sizeof path);
    gobo_error_prepend(message, "%s: %s%s", at->reader->path, path, *path ? ": " : "");
}

void gltf_report_as(const gltf_at *at, const char *key, uint32_t code, const char *format, ...)
{
    if (at->reader->failed)
        return;
    at->reader->failed = true;
    va_list args;
    va_start(args, format);
    gobo_error_vwrite(at->reader->error, code, format, args);
    va_end(args);
    locate(at->reader->error, at, key);
}

void gltf_report_error(const gltf_at *at, const char *key, const gobo_error *error)
{
    uint32_t code = gobo_error_code(error);
    bool is_the_files = code == GOBO_ERROR_BAD_VALUE || code == GOBO_ERROR_OTHER;
    gltf_report_as(at, key, is_the_files ? GOBO_ERROR_MALFORMED : code, "%s", error->message);
}

void gltf_warn(const gltf_at *at, const char *key, const char *format, ...)
{
    if (at->reader->failed)
        return;
    gobo_error message;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&message, format, args);
    va_end(args);
    locate(&message, at, key);
    gobo_logger_say(&at->reader->scene->logger, GOBO_LOG_WARNING, "%s", message.message);
}

static json_t *find(const gltf_at *at, const char *key)
{
    json_t *json = key ? json_object_get(at->json, key) : at->json;
    return at->reader->failed || json_is_null(json) ? NULL : json;
}

static json_t *find_typed(const gltf_at *at, const char *key, json_type type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "an object",    [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number",    [JSON_REAL] = "a number",  [JSON_TRUE] = "true or false",
        [JSON_FALSE] = "true or false", [JSON_NULL] = "null",
    };
    json_t *json = find(at, key);
    if (!json || json_typeof(json) == type || (type == JSON_TRUE && json_is_false(json)))
        return json;
    gltf_report(at, key, "expected %s, found %s", names[type], names[json_typeof(json)]);
    return NULL;
}

bool gltf_has(const gltf_at *at, const char *key)
{
    return find(at, key) != NULL;
}

bool gltf_require(const gltf_at *at, const char *key)
{
    return find(at, key) || gltf_fail(at, key, "missing");
}

gltf_at gltf_object(const gltf_at *at, const char *key)
{
    return (gltf_at){at->reader, at, key, GOBO_NO_INDEX, find_typed(at, key, JSON_OBJECT)};
}

gltf_at gltf_extension(const gltf_at *at, const char *name, gltf_at *holder)
{
    *holder = gltf_object(at, "extensions");
    return gltf_object(holder, name);
}

uint32_t gltf_count(const gltf_at *at, const char *key)
{
    return (uint32_t)json_array_size(find_typed(at, key, JSON_ARRAY));
}

gltf_at gltf_element(const gltf_at *at, const char *key, uint32_t index)
{
    gltf_at element = {at->reader, at, key, index, json_array_get(find(at, key), index)};
    gltf_require(&element, NULL);
    return element;
}

gltf_at gltf_item(const gltf_at *at, const char *key, uint32_t index)
{
    gltf_at item = gltf_element(at, key, index);
    item.json = find_typed(&item, NULL, JSON_OBJECT);
    return item;
}

bool gltf_bool(const gltf_at *at, const char *key, bool fallback)
{
    json_t *json = find_typed(at, key, JSON_TRUE);
    return json ? json_is_true(json) : fallback;
}

const char *gltf_string(const gltf_at *at, const char *key)
{
    return json_string_value(find_typed(at, key, JSON_STRING));
}

static double number(const gltf_at *at, const char *key, double fallback)
{
    json_t *json = find_typed(at, key, JSON_REAL);
    return json ? json_real_value(json) : fallback;
}

uint32_t gltf_whole(const gltf_at *at, const char *key, uint32_t fallback)
{
    if (!gltf_has(at, key))
        return fallback;
    double value = number(at, key, fallback);
    if (value >= 0 && value < UINT32_MAX && value == floor(value))
        return (uint32_t)value;
    gltf_report(at, key, "expected a whole number from 0 to %u, found %.17g", UINT32_MAX - 1,
                value);
    return fallback;
}

float gltf_float(const gltf_at *at, const char *key, float fallback)
{
    return (float)fmax(-FLT_MAX, fmin(number(at, key, fallback), FLT_MAX));
}

static bool has_numbers(const gltf_at *at, const char *key, uint32_t count)
{
    uint32_t found = gltf_count(at, key);
    return gltf_has(at, key) &&
           (found == count || gltf_fail(at, key, "expected %u numbers, found %u", count, found));
}

void gltf_floats(const gltf_at *at, const char *key, float *out, uint32_t count)
{
    for (uint32_t i = has_numbers(at, key, count) ? 0 : count; i < count; i++) {
        gltf_at element = gltf_element(at, key, i);
        out[i] = gltf_float(&element, NULL, 0);
    }
}

void gltf_doubles(const gltf_at *at, const char *key, double *out, uint32_t count)
{
    for (uint32_t i = has_numbers(at, key, count) ? 0 : count; i < count; i++) {
        gltf_at element = gltf_element(at, key, i);
        out[i] = number(&element, NULL, 0);
    }
}

uint32_t gltf_choice(const gltf_at *at, const char *key, const char *const *names)
{
    const char *text = gltf_string(at, key);
    if (!text)
        return 0;
    for (uint32_t i = 0; names[i]; i++)
        if (!strcmp(text, names[i]))
            return i;
    char list[PATH_ROOM] = "";
    for (uint32_t i = 0; names[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 !i             ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    gltf_report(at, key, "expected %s, found \"%.60s\"", list, text);
    return 0;
}

uint32_t gltf_index(const gltf_at *at, const char *key, const char *list)
{
    uint32_t index = gltf_whole(at, key, GOBO_NO_INDEX);
    uint32_t count = index == GOBO_NO_INDEX ? 0 : gltf_count(&at->reader->root, list);
    if (index != GOBO_NO_INDEX && index >= count)
        gltf_report(at, key, "%u is out of range: \"%s\" holds %u", index, list, count);
    return at->reader->failed ? GOBO_NO_INDEX : index;
}

uint32_t gltf_required_index(const gltf_at *at, const char *key, const char *list)
{
    gltf_require(at, key);
    return gltf_index(at, key, list);
}

bool gltf_charge(const gltf_at *at, uint64_t count, uint64_t size)
{
    gltf_reader *reader = at->reader;
    uint64_t limit = ((uint64_t)FREE_MEBIBYTES << 20) + reader->bytes_read * GROWTH_LIMIT;
    limit = GOBO_MIN(limit, SIZE_MAX / 2);
    if (size && count > (limit - reader->bytes_made) / size)
        return gltf_fail_as(at, NULL, LIMIT,
                            "the file would unpack to more than the limit of %d MiB plus %d times "
                            "its size",
                            FREE_MEBIBYTES, GROWTH_LIMIT);
    reader->bytes_made += count * size;
    return !reader->failed;
}

void *gltf_allocate(const gltf_at *at, uint64_t count, size_t size)
{
    if (!gltf_charge(at, count, size))
        return NULL;
    void *block = calloc(count ? (size_t)count : 1, size);
    if (!block)
        gltf_report_memory(at);
    return block;
}

static void *allocate_in(gobo_arena *arena, const gltf_at *at, uint64_t count, size_t size)
{
    if (!gltf_charge(at, count, size))
        return NULL;
    void *block = gobo_arena_alloc(arena, (size_t)count, size);
    if (!block)
        gltf_report_memory(at);
    return block;
}

void *gltf_allocate_scratch(const gltf_at *at, uint64_t count, size_t size)
{
    return allocate_in(&at->reader->arena, at, count, size);
}

void *gltf_allocate_lasting(const gltf_at *at, uint64_t count, size_t size)
{
    return allocate_in(&at->reader->scene->arena, at, count, size);
}
