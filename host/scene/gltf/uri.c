/* URIs: data in place, or a file on this machine. Nothing here can reach a network. */
#include "scene/gltf/reader.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static int hex_digit(char c)
{
    return c >= '0' && c <= '9'                 ? c - '0'
           : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10
                                                : -1;
}

/* In place. A % that starts no escape stands for itself. Returns the length. */
static size_t undo_escapes(char *text)
{
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0) {
            text[length++] = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
            at += 2;
        } else {
            text[length++] = *at;
        }
    }
    text[length] = 0;
    return length;
}

/* In place. Line breaks may come anywhere, and the padding may be left out. */
static bool undo_base64(unsigned char *text, size_t *size)
{
    enum {
        INVALID,
        SKIPPED,
        FIRST_DIGIT
    };
    static const char digits[] = LETTERS DIGITS "+/";
    unsigned char table[256] = {
        ['='] = SKIPPED, [' '] = SKIPPED, ['\r'] = SKIPPED, ['\n'] = SKIPPED};
    for (int i = 0; digits[i]; i++)
        table[(unsigned char)digits[i]] = (unsigned char)(FIRST_DIGIT + i);
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        uint32_t code = table[text[i]];
        if (code == INVALID)
            return false;
        if (code == SKIPPED)
            continue;
        bits = (bits & 0xff) << 6 | (code - FIRST_DIGIT);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[length++] = (unsigned char)(bits >> bit_count);
        }
    }
    *size = length;
    return true;
}

static void *fetch_data(const char *uri, size_t *size, gobo_error *error)
{
    static const char marker[] = ";base64,";
    const char *comma = strchr(uri, ','), *base64 = strstr(uri, marker);
    char *bytes = comma ? gobo_text_copy(comma + 1) : NULL;
    if (!bytes) {
        if (comma)
            gobo_error_memory(error);
        else
            gobo_error_as(error, MALFORMED, "a data URI needs a comma");
        return NULL;
    }
    *size = undo_escapes(bytes);
    if (base64 && base64 < comma && !undo_base64((unsigned char *)bytes, size)) {
        gobo_error_as(error, MALFORMED, "the data URI is not valid base64");
        free(bytes);
        return NULL;
    }
    return bytes;
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path)
{
    return strspn(path, LETTERS) == 1 && path[1] == ':';
}

/* Writes the scheme, or "" if there is none, and returns what follows it. */
static const char *split_scheme(const char *uri, char *scheme, size_t room)
{
    size_t length = strspn(uri, LETTERS DIGITS "+-.");
    bool any = uri[length] == ':' && length > 1;
    snprintf(scheme, room, "%.*s", any ? (int)GOBO_MIN(length, room - 1) : 0, uri);
    return any ? uri + length + 1 : uri;
}

static size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !is_slash(path[length - 1]))
        length--;
    return length;
}

/* Gives the name at `name`, within `path`, the letter case that its folder has it in. */
static void match_name(char *path, char *name)
{
    gobo_arena arena = {0};
    gobo_paths entries = {0};
    const char *folder = gobo_arena_print(&arena, "%.*s.", (int)(name - path), path), *match = NULL;
    uint32_t matches = 0;
    if (folder && gobo_folder_list(folder, &arena, &entries, NULL)) {
        for (uint32_t i = 0; i < entries.count; i++) {
            if (gobo_text_equal(entries.items[i], name)) {
                match = entries.items[i];
                matches++;
            }
        }
    }
    if (matches == 1)
        memcpy(name, match, strlen(match) + 1);
    free((void *)entries.items);
    gobo_arena_free(&arena);
}

/* A model made on Windows or macOS need not spell its files in their own letter case. */
static void match_case(char *path, char *name)
{
    for (bool last = false; !last;) {
        char *end = name + strcspn(name, "/");
        last = !*end;
        *end = 0;
        if (*name && gobo_stamp_of(path).kind == GOBO_STAMP_MISSING)
            match_name(path, name);
        *end = last ? 0 : '/';
        name = end + 1;
    }
}

/* Every path that is tried is noted, so that a missing file is watched for too. */
static void *open_beside(const gltf_at *at, const char *name, size_t *size, gobo_error *error)
{
    gltf_reader *reader = at->reader;
    gobo_scene *scene = reader->scene;
    size_t folder = is_slash(*name) || has_drive(name) ? 0 : folder_length(reader->path);
    char *path = gobo_arena_print(&scene->arena, "%.*s%s", (int)folder, reader->path, name);
    if (!path || !GOBO_PUSH(scene->files, path)) {
        gltf_report_memory(&reader->root);
        gobo_error_memory(error);
        return NULL;
    }
    for (char *letter = path + folder; *letter; letter++)
        if (*letter == '\\')
            *letter = '/';
    if (gobo_stamp_of(path).kind == GOBO_STAMP_MISSING)
        match_case(path, path + folder);
    uint64_t kind = gobo_stamp_of(path).kind;
    if (kind == GOBO_STAMP_MISSING) {
        gobo_error_write_errno(error, ENOENT, "cannot read %s", path);
        return NULL;
    }
    if (kind != GOBO_STAMP_FILE) { /* a pipe or a device might never end */
        gobo_error_write(error, GOBO_ERROR_WRONG_KIND, "%s is not a regular file", path);
        return NULL;
    }
    const char *real = gltf_admit_file(at, path);
    if (!real) {
        gobo_error_write(error, GOBO_ERROR_NOT_ALLOWED, "%s may not be read", path);
        return NULL;
    }
    void *bytes = gobo_file_read(real, GLTF_FILE_LIMIT, size, error);
    reader->bytes_read += bytes ? *size : 0;
    return bytes;
}

/* Exporters also write names unescaped, and absolute paths of the machine that they ran on. */
static void *fetch_file(const gltf_at *at, const char *written, const char *name, size_t *size,
                        gobo_error *error)
{
    void *bytes = open_beside(at, name, size, error);
    if (!bytes && strcmp(written, name) != 0)
        bytes = open_beside(at, written, size, NULL);
    if (!bytes && (is_slash(*name) || has_drive(name)))
        bytes = open_beside(at, name + folder_length(name), size, NULL);
    return bytes;
}

void *gltf_fetch(const gltf_at *at, const char *uri, size_t *size, gobo_error *error)
{
    char scheme[8];
    const char *written = split_scheme(uri, scheme, sizeof scheme);
    if (gobo_text_equal(scheme, "data"))
        return fetch_data(uri, size, error);
    bool local = !*scheme || gobo_text_equal(scheme, "file");
    if (*scheme && !strncmp(written, "///", 3))
        written += has_drive(written + 3) ? 3 : 2;
    char *name = gobo_text_copy(written);
    void *bytes = NULL;
    if (!name)
        gobo_error_memory(error);
    else if (undo_escapes(name) != strlen(name) || !*name)
        gobo_error_as(error, MALFORMED, "\"%.200s\" is not the name of a file", uri);
    else if (!local || (is_slash(name[0]) && is_slash(name[1])))
        gobo_error_as(error, NOT_ALLOWED,
                      "%.200s is not a local file, and Gobo never fetches from a network", uri);
    else if (at->reader->sealed)
        gobo_error_as(error, NOT_ALLOWED, "no other file may be read");
    else
        bytes = fetch_file(at, written, name, size, error);
    free(name);
    return bytes;
}

uint32_t gltf_first_with_uri(const gltf_at *at, json_t *uris, const char *uri, uint32_t index)
{
    if (!strncmp(uri, "data:", 5))
        return index;
    json_t *first = json_object_get(uris, uri);
    if (first)
        return (uint32_t)json_integer_value(first);
    if (json_object_set_new_nocheck(uris, uri, json_integer(index)))
        gltf_report_memory(at);
    return index;
}
