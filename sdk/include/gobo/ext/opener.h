/* The files that a task type opens. A type offers this table from its `extension`, and then
 * `--add FILE` and the viewer's drop target make a task of it, named after the file. */
#ifndef GOBO_EXT_OPENER_H
#define GOBO_EXT_OPENER_H

#include <gobo/plugin.h>

#define GOBO_EXT_OPENER "gobo.opener/1"

/* Among an opener's extensions, this stands for any folder. */
#define GOBO_OPENS_FOLDERS "/"

/* How sure an opener is. Any value up to 100 will do. */
enum {
    GOBO_MATCH_NO = 0,
    GOBO_MATCH_FALLBACK = 10, /* it takes what no other type claims */
    GOBO_MATCH_EXTENSION = 50,
    GOBO_MATCH_CONTENT = 90, /* the content has the format's own marks */
};

/* A file or folder that the user wants to open. */
typedef struct gobo_candidate {
    uint32_t size;
    gobo_bool is_folder;
    const char *path;
    /* A file's bytes, without a byte order mark and followed by a zero. Of a folder, the names in
     * it, each followed by a newline. */
    const char *text;
    uint64_t bytes;
    char stage[256]; /* `test` may name the stage for the task here; empty: the type's usual one */
    gobo_bool has_priority; /* and it may set this, for `priority` to replace the type's */
    int32_t priority;
} gobo_candidate;

typedef struct gobo_opener_api {
    uint32_t size;
    uint32_t reserved;
    const char *const *extensions; /* such as ".glsl", which matches in any letter case */
    const char *param;             /* the GOBO_PARAM_FILE that takes the path; NULL: "file" */
    /* Any thread, with no task. Returns a GOBO_MATCH_* for a candidate that has one of the
     * extensions. The surest type opens it, and among equals the first by id.
     * NULL: GOBO_MATCH_EXTENSION. */
    uint32_t (*test)(gobo_candidate *candidate);
} gobo_opener_api;

#endif
