/* The files that a run reads and writes, so that no output replaces any of them. */
#ifndef GOBO_APPS_COMMAND_RUN_FILES_H
#define GOBO_APPS_COMMAND_RUN_FILES_H

#include <gobo/system.h>

/* Zero is empty. Each is a map from the keys of files. */
typedef struct gobo_run_files {
    struct json_t *read;
    struct json_t *inputs; /* the pictures of --input, which -o may replace */
    struct json_t *written;
} gobo_run_files;

/* An output that names a file. */
typedef struct gobo_claim {
    const char *option, *path;
    uint32_t index; /* among the uses of that option */
    int32_t frame;
    enum {
        GOBO_REPLACES_NOTHING,
        GOBO_REPLACES_INPUT,
        GOBO_REPLACES_GRAPH, /* the caller knows that the file holds the running graph */
    } may;
} gobo_claim;

/* The file need not exist. False if memory ran out. */
bool gobo_run_files_read(gobo_run_files *files, const char *path, bool is_input);
/* Fails if the run has read that file or another output has claimed it, under any name, or if its
 * folder is missing. An output can repeat its claim, as it must after more files have been read. */
bool gobo_run_files_claim(gobo_run_files *files, const gobo_claim *claim, gobo_error *error);
void gobo_run_files_free(gobo_run_files *files);

#endif
