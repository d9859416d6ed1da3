/* JSON for other programs to read. */
#ifndef GOBO_APPS_COMMAND_JSON_H
#define GOBO_APPS_COMMAND_JSON_H

#include <gobo/system.h>

#include <jansson.h>

/* Null for NULL. A path need not be UTF-8, so in text that is not, other bytes become '?'. */
json_t *gobo_json_text(const char *text);
/* Appends `item` to `*list`. If either is NULL, or that fails, `*list` becomes NULL. */
void gobo_json_append(json_t **list, json_t *item);
/* Writes a file atomically, or with a NULL path prints. Takes `root`, which is NULL if memory ran
 * out. */
bool gobo_json_write(const char *path, json_t *root, gobo_error *error);

#endif
