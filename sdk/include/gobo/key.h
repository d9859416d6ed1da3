/* A key: the value that a parameter, or the camera, has at one time. Before its first key and after
 * its last, a parameter keeps that key's value. */
#ifndef GOBO_KEY_H
#define GOBO_KEY_H

#include <stdint.h>

/* How a value goes from a key to the next. A parameter that is not numbers always steps. */
enum {
    GOBO_EASE_LINEAR,
    GOBO_EASE_SMOOTH, /* a curve that starts and ends at rest, and never overshoots a key */
    GOBO_EASE_STEP,   /* holds the value until the next key */
};

typedef struct gobo_key {
    uint32_t size;
    uint32_t ease;
    /* The camera's are "eye", "target", "fov" in degrees, and "orbit", the degrees by which the eye
     * has gone about the vertical through the target. */
    const char *param;
    double time;       /* seconds */
    const char *value; /* as typed */
} gobo_key;

#endif
