#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 128
};

struct gobo_name_slot {
    const char *name;
    void *value;
};

static unsigned char fold(char c)
{
    return (unsigned char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

bool gobo_text_equal(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return fold(*a) == fold(*b);
}

char *gobo_text_copy(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

/* Levenshtein's distance. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (fold(*a) != fold(b[j - 1]));
            diagonal = row[j];
            row[j] = GOBO_MIN(replace, GOBO_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void gobo_suggestion_offer(gobo_suggestion *suggestion, const char *name)
{
    size_t length = strlen(name), wanted = strlen(suggestion->wanted);
    if (length > LONGEST_COMPARED || wanted > LONGEST_COMPARED)
        return;
    size_t distance = edit_distance(suggestion->wanted, name, length);
    bool close = distance <= (GOBO_MAX(length, wanted) + 1) / 2 ||
                 (wanted >= 3 && strstr(name, suggestion->wanted));
    if (close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

const char *gobo_suggestion_hint(gobo_suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", suggestion->best);
    return suggestion->hint;
}

static struct gobo_name_slot *slot_of(const gobo_names *names, const char *name)
{
    uint64_t hash = GOBO_HASH_SEED;
    for (const char *c = name; *c; c++)
        hash = gobo_hash(hash, &(unsigned char){fold(*c)}, 1);
    size_t at = (size_t)(hash ^ hash >> 32) & (names->capacity - 1);
    while (names->slots[at].name && !gobo_text_equal(names->slots[at].name, name))
        at = (at + 1) & (names->capacity - 1);
    return &names->slots[at];
}

void *gobo_names_find(const gobo_names *names, const char *name)
{
    return names->count ? slot_of(names, name)->value : NULL;
}

bool gobo_names_put(gobo_names *names, const char *name, void *value)
{
    if (names->count * 2 >= names->capacity) {
        gobo_names grown = {.count = names->count, .capacity = GOBO_MAX(names->capacity * 2, 16)};
        grown.slots = calloc(grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return false;
        for (size_t i = 0; i < names->capacity; i++)
            if (names->slots[i].name)
                *slot_of(&grown, names->slots[i].name) = names->slots[i];
        free(names->slots);
        *names = grown;
    }
    struct gobo_name_slot *slot = slot_of(names, name);
    names->count += !slot->name;
    *slot = (struct gobo_name_slot){name, value};
    return true;
}

void gobo_names_free(gobo_names *names)
{
    free(names->slots);
    *names = (gobo_names){0};
}
