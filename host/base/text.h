/* Copies of text, and maps from names. Comparing and suggesting names is in gobo/system.h. */
#ifndef GOBO_BASE_TEXT_H
#define GOBO_BASE_TEXT_H

#include "base/memory.h"

/* A copy on the heap, or NULL if memory ran out. */
char *gobo_text_copy(const char *text);

/* A map from names, compared as by gobo_text_equal, to pointers. Zero is empty. Keys are not
 * copied. */
typedef struct gobo_names {
    struct gobo_name_slot *slots;
    size_t count, capacity;
} gobo_names;

void *gobo_names_find(const gobo_names *names, const char *name);
/* Adds or replaces. False if memory ran out. */
bool gobo_names_put(gobo_names *names, const char *name, void *value);
void gobo_names_free(gobo_names *names);

#endif
