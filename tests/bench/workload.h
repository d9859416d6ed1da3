/* What Gobo and a peer are both asked to draw: a glTF file, a field of cubes, or footage.h's frame.
 */
#ifndef GOBO_BENCH_WORKLOAD_H
#define GOBO_BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct workload {
    const char *file;   /* NULL: the field */
    const char *shader; /* an mpv user shader, which doubles the frame */
    const char *table;  /* a .cube table, which follows a tone curve */
    uint32_t width, height;
    uint32_t cubes, movers; /* the first `movers` cubes move in every frame */
    uint32_t lamps;
    bool start_only; /* what counts is the time to the first picture */

    bool in_compute; /* for libplacebo alone: it draws no triangles */

    /* For Gobo alone. */
    const char *graph;   /* "plain", "full", or what gobo_graph_load takes */
    char **settings;     /* of which it takes each TASK.PARAM=VALUE; ends with NULL */
    const char *without; /* a task to remove, or NULL */
    bool timings;

    double eye[3], target[3];
} workload;

enum {
    WORKLOAD_FOV_DEGREES = 60,
    WORKLOAD_SHADOW_SIZE = 2048,
    CUBE_VERTICES = 24,
    CUBE_INDICES = 36,
    FIELD_WIDTH = 40,
};

static const float workload_sun_direction[3] = {0.3f, -1, -0.25f};
static const float workload_sun_lux = 8, workload_ambient_nits = 0.5f;
static const float field_color[3] = {0.16f, 0.14f, 0.12f}, field_roughness = 0.6f;

/* From -1 to 1 along each axis. */
typedef struct cube_mesh {
    float positions[CUBE_VERTICES][3], normals[CUBE_VERTICES][3];
    uint32_t indices[CUBE_INDICES];
} cube_mesh;

typedef struct cube_place {
    float centre[3], scale[3];
} cube_place;

typedef struct field_lamp {
    float position[3], color[3], candela, range;
} field_lamp;

void workload_aim(workload *work);
cube_mesh field_mesh(void);
/* Index `cubes` is the floor. */
cube_place field_cube(const workload *work, uint32_t index, int32_t frame);
field_lamp field_lamp_at(const workload *work, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
