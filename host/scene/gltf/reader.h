/* The glTF 2.0 reader's parts. Its public face is gobo_scene_load.
 *
 * The first failure is kept, with its JSON path, and from then on every function here returns its
 * default. So a part reads all that it needs, and checks `failed` only before it relies on a value.
 * Things are read when first referred to: what the chosen scene does not use costs nothing. */
#ifndef GOBO_SCENE_GLTF_READER_H
#define GOBO_SCENE_GLTF_READER_H

#include "media/codec.h"
#include "scene/private.h"

#include <jansson.h>

#define GLTF_FILE_LIMIT ((size_t)(SIZE_MAX > UINT32_MAX ? UINT32_MAX : INT32_MAX))

typedef struct gltf_reader gltf_reader;

/* A place in the JSON. It points to its parent, which must outlive it. */
typedef struct gltf_at {
    gltf_reader *reader;
    const struct gltf_at *parent;
    const char *key;
    uint32_t index; /* in the array at `key`, or GOBO_NO_INDEX */
    json_t *json;   /* NULL: absent or null */
} gltf_at;

enum { /* component types */
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

typedef struct gltf_view {
    gobo_bytes bytes; /* no data: not read yet */
    uint32_t stride;
} gltf_view;

typedef struct gltf_accessor {
    uint32_t count; /* zero: not read yet */
    uint32_t type, width;
    bool normalized;
    const unsigned char *data; /* NULL: zeros */
    size_t stride;
    uint32_t sparse_count, sparse_type;
    const unsigned char *sparse_indices, *sparse_values;
    const float *keys; /* as floats that last, once a clip has asked */
    bool checked_as_times;
} gltf_accessor;

typedef struct gltf_material {
    gobo_scene_id id;    /* zero: not read yet */
    uint32_t uv_sets[2]; /* the n of the TEXCOORD_n behind each of our two */
} gltf_material;

/* A texture or an image. */
typedef struct gltf_picture {
    bool tried;
    gobo_scene_id id; /* zero: unusable */
} gltf_picture;

typedef struct gltf_mesh {
    bool read;
    uint32_t index, target_count;
} gltf_mesh;

struct gltf_reader {
    gobo_scene *scene;
    const char *path;
    gobo_scene_options options;
    const char *own_folder; /* resolved, or NULL */
    bool sealed;
    gobo_error *error;
    bool failed;
    bool has_ignored_a_pointer;
    uint32_t variant; /* the chosen one, or GOBO_NO_INDEX */
    gltf_at root;
    gobo_bytes binary_chunk;
    uint64_t bytes_read, bytes_made;

    gobo_arena arena;
    GOBO_ARRAY(void *) blocks; /* freed with the reader */
    gobo_index_list numbers;   /* zeros, for renumbering vertices */
    /* By their index in the file. */
    gobo_bytes *buffers;
    gltf_view *views;
    gltf_accessor *accessors;
    gltf_picture *images, *textures;
    gltf_material *materials;
    gltf_mesh *meshes;
    uint32_t *skins; /* 1 + the scene's index */
    /* From a URI to the first buffer or image that had it. */
    json_t *buffer_uris, *image_uris;
};

/* ---- load.c, document.c ---- */

/* Fills `root` and `binary_chunk`. */
bool gltf_open_document(gltf_reader *reader, gobo_bytes file);

/* Takes over `bytes`, the contents of the file at `path`. If `sealed`, no URI can open a file. */
gobo_scene *gltf_read(const char *path, void *bytes, size_t size, bool sealed,
                      const gobo_scene_options *options, gobo_error *error);

/* ---- fields.c. A `key` of NULL means `at` itself. ---- */

void gltf_report_as(const gltf_at *at, const char *key, uint32_t code, const char *format, ...)
    GOBO_PRINTF(4, 5);
#define gltf_report(at, key, ...) gltf_report_as(at, key, GOBO_ERROR_MALFORMED, __VA_ARGS__)
#define gltf_report_memory(at) gltf_report_as(at, NULL, GOBO_ERROR_MEMORY, "out of memory")
/* Passes on the failure of another part of Gobo. A value that it refuses makes the file malformed.
 */
void gltf_report_error(const gltf_at *at, const char *key, const gobo_error *error);
/* These are false, for `return gltf_fail(...)`. */
#define gltf_fail_as(at, key, code, ...)                                                           \
    (gltf_report_as(at, key, GOBO_ERROR_##code, __VA_ARGS__), false)
#define gltf_fail(at, key, ...) gltf_fail_as(at, key, MALFORMED, __VA_ARGS__)
#define gltf_fail_memory(at) (gltf_report_memory(at), false)
void gltf_warn(const gltf_at *at, const char *key, const char *format, ...) GOBO_PRINTF(3, 4);
/* Writes such as "meshes[2].primitives[0].mode". */
void gltf_path(const gltf_at *at, const char *key, char *text, size_t room);

bool gltf_has(const gltf_at *at, const char *key);
bool gltf_require(const gltf_at *at, const char *key);
gltf_at gltf_object(const gltf_at *at, const char *key);
/* at.extensions.NAME. `holder` is room for the step between. */
gltf_at gltf_extension(const gltf_at *at, const char *name, gltf_at *holder);
uint32_t gltf_count(const gltf_at *at, const char *key); /* of an array */
gltf_at gltf_element(const gltf_at *at, const char *key, uint32_t index);
gltf_at gltf_item(const gltf_at *at, const char *key,
                  uint32_t index); /* an element that is an object */

bool gltf_bool(const gltf_at *at, const char *key, bool fallback);
const char *gltf_string(const gltf_at *at, const char *key);
uint32_t gltf_whole(const gltf_at *at, const char *key, uint32_t fallback);
float gltf_float(const gltf_at *at, const char *key, float fallback);
/* These two leave `out` alone if the array is absent. */
void gltf_floats(const gltf_at *at, const char *key, float *out, uint32_t count);
void gltf_doubles(const gltf_at *at, const char *key, double *out, uint32_t count);
/* The position of a string among `names`, which ends with NULL; 0 if absent. */
uint32_t gltf_choice(const gltf_at *at, const char *key, const char *const *names);
/* An index into the top-level array `list`; GOBO_NO_INDEX if absent, or on failure. */
uint32_t gltf_index(const gltf_at *at, const char *key, const char *list);
uint32_t gltf_required_index(const gltf_at *at, const char *key, const char *list);

/* Counts memory against what a file of this size may become. */
bool gltf_charge(const gltf_at *at, uint64_t count, uint64_t size);
/* Charged and zeroed. The first is for free(), the second goes with the reader, and the third with
 * the scene. */
void *gltf_allocate(const gltf_at *at, uint64_t count, size_t size);
void *gltf_allocate_scratch(const gltf_at *at, uint64_t count, size_t size);
void *gltf_allocate_lasting(const gltf_at *at, uint64_t count, size_t size);

/* ---- folders.c, uri.c, buffers.c, accessors.c ---- */

bool gltf_allow_folders(gltf_reader *reader, const char *const *folders);
/* The resolved path of an existing file that at.uri names. If the scene may not read it, the load
 * fails and this is NULL. */
const char *gltf_admit_file(const gltf_at *at, const char *path);

/* The bytes behind at.uri, for free(). The error gives the cause alone. */
void *gltf_fetch(const gltf_at *at, const char *uri, size_t *size, gobo_error *error);
/* For `uri` in `uris`: the index that came first, which is `index` if it is new. */
uint32_t gltf_first_with_uri(const gltf_at *at, json_t *uris, const char *uri, uint32_t index);

/* The buffer view that at.bufferView names, or NULL. */
const gltf_view *gltf_get_view(const gltf_at *at);
/* Unpacks EXT_meshopt_compression. */
bool gltf_decode_meshopt(const gltf_at *at, gobo_bytes packed, gltf_view *view);

uint32_t gltf_component_size(uint32_t type); /* 0 if it is none */
bool gltf_is_index_type(uint32_t type);
bool gltf_check_width(const gltf_at *at, const char *key, const gltf_accessor *accessor,
                      uint32_t least, uint32_t most);
/* The accessor that `key` names, of `least` to `most` components. NULL if absent, or on failure. */
gltf_accessor *gltf_get_accessor(const gltf_at *at, const char *key, uint32_t least, uint32_t most);
/* Reads the `count` elements that `rows` lists, or the first ones, `stride` floats apart. */
void gltf_read_floats(const gltf_accessor *accessor, const uint32_t *rows, uint32_t count,
                      float *out, size_t stride);
void gltf_read_indices(const gltf_accessor *accessor, uint32_t *out);

/* ---- The scene itself ---- */

/* For at.material, which may be absent. */
gltf_material gltf_get_material(const gltf_at *at);
/* Sets `variant`, before any primitive is read. */
void gltf_choose_variant(gltf_reader *reader);
gltf_material gltf_material_of_primitive(const gltf_at *at);
/* For at.index. Zero, after a warning, if its picture cannot be had. */
gobo_scene_id gltf_get_texture(const gltf_at *at);
/* Fills all that gobo_primitive_finish takes. On failure the caller still frees it. */
bool gltf_read_primitive(const gltf_at *at, gobo_primitive_data *primitive);
void gltf_read_lights(gltf_reader *reader);
void gltf_read_cameras(gltf_reader *reader);
/* `choice` is the `scene` of gobo_scene_options. */
void gltf_read_nodes(gltf_reader *reader, uint32_t choice);
/* Fills in what the node at `at` carries. */
void gltf_read_contents(const gltf_at *at, gobo_node *node);
void gltf_read_clips(gltf_reader *reader);

/* ---- pointer.c ---- */

/* What follows a step and its slash in a JSON pointer. NULL if that is NULL or starts otherwise. */
const char *gltf_pointer_after(const char *pointer, const char *step);
/* Fills in a channel's path, target, offset and width, which is 0 if the scene does not use what
 * the pointer names. False if it names nothing that can change. */
bool gltf_aim_channel(const gltf_reader *reader, const char *pointer, gobo_channel *channel);
/* The same but for the target, from the part of a pointer that lies within a material. */
bool gltf_aim_at_material(const char *pointer, gobo_channel *channel);

#endif
