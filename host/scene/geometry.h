/* Making a primitive's arrays complete and safe to draw. A false result means that memory ran out.
 * Each array of a primitive is its own block on the heap. */
#ifndef GOBO_SCENE_GEOMETRY_H
#define GOBO_SCENE_GEOMETRY_H

#include "scene/scene.h"

void gobo_primitive_free(gobo_primitive_data *primitive);

/* Takes valid indices and finite positions to all that gobo_primitive_data promises. `normal_map`
 * may be NULL. It allocates only to make what is missing or broken. */
bool gobo_primitive_finish(gobo_primitive_data *primitive, const gobo_scene_map *normal_map);

/* Makes the tangents, or mends those that are broken. Making them can add vertices. */
bool gobo_primitive_make_tangents(gobo_primitive_data *primitive, uint32_t uv_set);

/* Replaces the vertices by copies of those that `sources` lists, or on failure changes nothing.
 * The indices are the caller's to adjust. */
bool gobo_primitive_gather(gobo_primitive_data *primitive, const uint32_t *sources, uint32_t count);

#endif
