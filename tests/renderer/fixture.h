/* A renderer under fault injection, with a small scene that has one of most things. */
#ifndef GOBO_TESTS_FIXTURE_H
#define GOBO_TESTS_FIXTURE_H

#include "faults.h"
#include "suite.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

#include <stdatomic.h>

enum {
    FIXTURE_SIZE = 8
};

/* Its picture is red 0.5, green the marker's version / 8, and blue 0.25. */
#define MARKER_GRAPH                                                                               \
    "{\"gobo\": 1, \"textures\": {\"color\": {}}, \"output\": \"marker.output\", \"tasks\": ["     \
    "{\"name\": \"paint\", \"type\": \"clear\", \"inputs\": {\"target\": \"color\"},"              \
    " \"params\": {\"color\": [0.5, 0, 0, 1]}},"                                                   \
    "{\"name\": \"marker\", \"type\": \"marker\", \"inputs\": {\"source\": \"paint.output\"}}]}"

typedef struct fixture {
    gobo_renderer *renderer;
    gobo_scene_id node, light, material, mesh;
    gobo_error error;
    atomic_uint validation_messages;
    atomic_bool logged_memory; /* the log has told of a lack of it */
    float picture[FIXTURE_SIZE * FIXTURE_SIZE * 4];
} fixture;

#define FIXTURE_OK(self, call)                                                                     \
    ((call) ? test_pass() : test_stop((self)->error.message, __FILE__, __LINE__))

/* Puts that version of plugins/marker.c in ./plugins, atomically. Version 3 crashes, and version 0
 * is cut short. */
void fixture_supply_marker(int version);
/* These leave a message in self->error if they fail. Call fixture_close in either case. */
bool fixture_open(fixture *self, uint32_t flags);
bool fixture_make_scene(fixture *self);
/* The built-in one is slow to make, and follows the sun. */
bool fixture_use_plain_sky(fixture *self);
/* The shipped graph `volumetric`, at its cheapest. */
bool fixture_load_large_graph(fixture *self);
/* Moves, recolours and reshapes the scene, as a function of `step`. */
bool fixture_change_scene(fixture *self, int step);
/* Draws a cut into self->picture. */
bool fixture_draw(fixture *self);
/* Requires that validation was silent, and that nothing of the host's is left on the heap. */
void fixture_close(fixture *self);

/* The version of the marker in self->picture, or 0 if that is not MARKER_GRAPH's. */
int fixture_marker_shown(const fixture *self);

#endif
