/* Mattes by name, as the Cryptomatte specification 1.2 has them. */
#ifndef GOBO_APPS_COMMAND_CRYPTOMATTE_H
#define GOBO_APPS_COMMAND_CRYPTOMATTE_H

#include <gobo/scene.h>
#include <gobo/system.h>

enum {
    GOBO_MATTE_RANKS = 6,
    GOBO_MATTE_ATTRIBUTES = 4,
};

typedef struct gobo_matte {
    const float *ids; /* by the object's index plus one */
    uint32_t id_count;
    const char *attributes[2 * GOBO_MATTE_ATTRIBUTES]; /* for the file: each name, and its text */
} gobo_matte;

/* Names the scene's objects after their nodes or their materials. The matte lives in `arena`. */
bool gobo_matte_make(gobo_matte *matte, const char *layer, bool by_material, gobo_scene *scene,
                     gobo_arena *arena, gobo_error *error);

/* Turns a pixel's pairs of an object's index plus one and a share into pairs of an id and a share.
 * Objects with one name are joined, and the largest share comes first. */
void gobo_matte_rank(const gobo_matte *matte, float pairs[GOBO_MATTE_RANKS][2]);

#endif
