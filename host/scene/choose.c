/* Choosing a clip or a camera by what a user typed. */
#include "scene/private.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 12,
    LONGEST_LISTED = 60
};

static uint32_t parse_index(const char *text, uint32_t count)
{
    if (!*text || text[strspn(text, "0123456789")])
        return GOBO_NO_INDEX;
    unsigned long index = strtoul(text, NULL, 10);
    return index < count ? (uint32_t)index : GOBO_NO_INDEX;
}

uint32_t gobo_scene_choose(const gobo_scene *scene, const char *what, const char *wanted,
                           uint32_t count,
                           const char *(*name_of)(const gobo_scene *scene, uint32_t index),
                           gobo_error *error)
{
    uint32_t chosen = parse_index(wanted, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(name_of(scene, i), wanted))
            return i;
        if (chosen == GOBO_NO_INDEX && gobo_text_equal(name_of(scene, i), wanted))
            chosen = i;
    }
    if (chosen != GOBO_NO_INDEX)
        return chosen;
    char list[MOST_LISTED * (LONGEST_LISTED + 16)] = "none";
    size_t used = 0;
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++) {
        const char *name = name_of(scene, i), *quote = *name ? "'" : "";
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%u%s%s%.*s%s", i ? ", " : "",
                                 i, *name ? " " : "", quote, LONGEST_LISTED, name, quote);
    }
    gobo_error_as(error, UNKNOWN_NAME, "there is no %s '%s'; the scene has %s%s%s", what, wanted,
                  count ? "these: " : "", list, count > MOST_LISTED ? " and more" : "");
    return GOBO_NO_INDEX;
}
