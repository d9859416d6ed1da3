#include "common/text.h"

#include <stdlib.h>

static bool reserve(fx_text *out, size_t more)
{
    if (out->failed || out->length + more < out->capacity)
        return !out->failed;
    size_t capacity = 2 * (out->length + more) + 256;
    char *bytes = realloc(out->bytes, capacity);
    out->failed = !bytes;
    if (bytes) {
        out->bytes = bytes;
        out->capacity = capacity;
    }
    return !out->failed;
}

static GOBO_PRINTF(1, 0) size_t printed_length(const char *format, va_list args)
{
    va_list copy;
    va_copy(copy, args);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return length > 0 ? (size_t)length : 0;
}

void fx_text_add(fx_text *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t length = printed_length(format, args);
    if (reserve(out, length)) {
        vsnprintf(out->bytes + out->length, length + 1, format, args);
        out->length += length;
    }
    va_end(args);
}

void fx_text_append(fx_text *out, const char *bytes, size_t length)
{
    if (!reserve(out, length))
        return;
    if (length)
        memcpy(out->bytes + out->length, bytes, length);
    out->length += length;
    out->bytes[out->length] = 0;
}

char *fx_keep(gobo_task *task, const char *bytes, size_t length)
{
    char *copy = task->host->alloc(task, length + 1);
    return copy && length ? memcpy(copy, bytes, length) : copy;
}

char *fx_print(gobo_task *task, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t length = printed_length(format, args);
    char *text = task->host->alloc(task, length + 1);
    if (text)
        vsnprintf(text, length + 1, format, args);
    va_end(args);
    return text;
}

/* The capacity is not stored: it is the count, rounded up to a power of two. */
bool fx_make_room(gobo_task *task, void *items_address, uint32_t count, size_t item_bytes)
{
    if (count & (count - 1))
        return true;
    void *old, *items = task->host->alloc(task, (count ? 2 * (uint64_t)count : 1) * item_bytes);
    if (!items)
        return false;
    memcpy(&old, items_address, sizeof old);
    if (count)
        memcpy(items, old, count * item_bytes);
    memcpy(items_address, &items, sizeof items);
    return true;
}

char *fx_read_text(gobo_task *task, const char *path)
{
    uint64_t size = 0;
    const char *bytes = task->host->read_file(task, path, &size);
    if (!bytes)
        return NULL;
    if (strlen(bytes) != size) {
        gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                       "%s: expected text in UTF-8, but it has zero bytes, as UTF-16 does", path);
        return NULL;
    }
    char *text = task->host->alloc(task, size + 1), *out = text;
    if (!text)
        return NULL;
    for (const char *c = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes; *c; c++)
        if (*c != '\r')
            *out++ = *c;
        else if (c[1] != '\n')
            *out++ = '\n';
    return text;
}

char *fx_path_beside(gobo_task *task, const char *path, const char *name)
{
    bool absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    size_t folder = absolute ? 0 : strlen(path);
    while (folder && path[folder - 1] != '/' && path[folder - 1] != '\\')
        folder--;
    char *joined = fx_print(task, "%.*s%s", (int)folder, path, name);
    for (char *c = joined ? joined + folder : NULL; c && *c; c++)
        if (*c == '\\')
            *c = '/';
    return joined;
}

bool fx_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path), count = strlen(suffix);
    if (length < count)
        return false;
    for (const char *c = path + length - count; *c; c++, suffix++)
        if ((*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c) != *suffix)
            return false;
    return true;
}
