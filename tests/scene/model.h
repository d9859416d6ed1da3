/* Small glTF files, made in a test. Their JSON is written with ' in place of ". */
#ifndef GOBO_TESTS_SCENE_MODEL_H
#define GOBO_TESTS_SCENE_MODEL_H

#include "scene/gltf/reader.h"
#include "suite.h"

typedef struct model {
    json_t *json;
    unsigned char bytes[4096]; /* of buffer 0 */
    size_t size;

    /* What loading it gave. */
    gobo_scene *scene;
    const gobo_scene_data *data;
    gobo_error error;
    char warnings[4096];
    uint32_t warning_count;
    uint32_t scene_choice;
} model;

/* Starts from these top-level members, without their braces. */
void model_start(model *m, const char *members);
/* Starts from one node with one primitive, whose POSITION, accessor 0, is the triangle 0,0,0 to
 * 1,0,0 to 0,1,0. */
void model_start_triangle(model *m);
/* Sets the value at a path such as "nodes/0/scale", making what is missing. NULL removes it. */
void model_set(model *m, const char *path, const char *json);
#define PRIMITIVE "meshes/0/primitives/0/"
#define ATTRIBUTE PRIMITIVE "attributes/"

/* Appends a buffer view. */
uint32_t model_view(model *m, const void *bytes, size_t size);
/* Appends a view and an accessor, and sets `path`, unless NULL, to the accessor's index. */
uint32_t model_accessor(model *m, const char *path, uint32_t type, const char *shape,
                        const void *bytes, size_t size);
#define MODEL_DATA(m, path, c_type, type, shape, ...)                                              \
    model_accessor(m, path, type, shape, (c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}))
#define MODEL_FLOATS(m, path, shape, ...) MODEL_DATA(m, path, float, GLTF_FLOAT, shape, __VA_ARGS__)

/* Saves a picture of one row, and makes it image and texture `index`, under `uri`. */
void model_texture(model *m, uint32_t index, const char *file, const char *uri,
                   const unsigned char *rgba, uint32_t width);

/* A GLB if the name says so; otherwise JSON beside model.bin. Returns `name`. With GOBO_TEST_SEEDS
 * naming a folder, it leaves a copy there for the fuzzer. */
const char *model_save(model *m, const char *name);
bool model_load_file(model *m, const char *name);
/* Saves and loads, and ends the test if that fails. */
const gobo_scene_data *model_load(model *m);
/* Checks that loading fails with a code, and a message that has the file's name, then `path`, and
 * `cause`. */
void model_check_refused_as(model *m, uint32_t code, const char *path, const char *cause);
#define model_check_refused(m, path, cause)                                                        \
    model_check_refused_as(m, GOBO_ERROR_MALFORMED, path, cause)
/* Poses it and updates `data`. */
void model_set_time(model *m, double time);
void model_end(model *m);

void model_check_floats(const float *found, const double *expected, size_t count, const char *file,
                        int line);
#define CHECK_FLOATS(found, ...)                                                                   \
    model_check_floats(found, (double[]){__VA_ARGS__},                                             \
                       sizeof((double[]){__VA_ARGS__}) / sizeof(double), __FILE__, __LINE__)

#endif
