/* The files that task instances depend on, and the user's cache. */
#ifndef GOBO_GRAPH_TASK_FILES_H
#define GOBO_GRAPH_TASK_FILES_H

#include "graph/build.h"

#include <gobo/ext/files.h>

/* [setup] Notes that the node's instance depends on a path. False fails the node. */
bool gobo_node_depend_on(gobo_node *node, const char *path, const char *call);

/* These serve the SDK's tables. */
const void *gobo_api_read_file(gobo_task *task, const char *path, uint64_t *bytes);
uint32_t gobo_api_test_path(gobo_task *task, const char *path);
const char *const *gobo_api_list_folder(gobo_task *task, const char *path);
const char *gobo_api_beside(gobo_task *task, const char *name);
const void *gobo_api_read_cache(gobo_task *task, const char *key, uint64_t *bytes);
void gobo_api_write_cache(gobo_task *task, const char *key, const void *data, uint64_t bytes);

#endif
