/* Comparing names as people type them, and suggesting the one that they meant. */
#ifndef GOBO_BASE_TEXT_H
#define GOBO_BASE_TEXT_H

#include "base/memory.h"

/* Equal but for the case of ASCII letters. */
bool gobo_text_equal(const char *a, const char *b);

/* A copy on the heap, or NULL if memory ran out. */
char *gobo_text_copy(const char *text);

/* Finds the nearest of some names: start with {.wanted = name}, offer each, then take the hint. */
typedef struct gobo_suggestion {
    const char *wanted;
    const char *best;
    size_t distance;
    char hint[192];
} gobo_suggestion;

void gobo_suggestion_offer(gobo_suggestion *suggestion, const char *name);
/* "; did you mean 'NAME'?", or "" if nothing was close. */
const char *gobo_suggestion_hint(gobo_suggestion *suggestion);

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
