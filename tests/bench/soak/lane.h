/* The soak makes a new build of lane.c by overwriting the recipe in its file, with no compiler. */
#ifndef GOBO_TESTS_LANE_H
#define GOBO_TESTS_LANE_H

#include <stdint.h>

#define LANE_MARK "the lane's recipe"

enum {
    LANE_SOUND,
    LANE_FAILS,     /* in its first frame */
    LANE_CRASHES,   /* likewise */
    LANE_NEWER_ABI, /* so it does not load */
    LANE_CRASHES_LATER,
};

typedef struct lane_recipe {
    char mark[sizeof LANE_MARK];
    uint32_t lane, version, fault;
} lane_recipe;

#endif
