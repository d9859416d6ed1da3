#include "model.h"

#include <stdio.h>
#include <string.h>

static json_t *parse(const char *open, const char *text, const char *close)
{
    gobo_arena arena = {0};
    char *copy = gobo_arena_print(&arena, "%s%s%s", open, text, close);
    REQUIRE(copy);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *json = json_loads(copy, JSON_DECODE_ANY, &error);
    if (!json)
        fprintf(stderr, "%s in %s\n", error.text, copy);
    gobo_arena_free(&arena);
    REQUIRE(json);
    return json;
}

static bool is_index(const char *step)
{
    return *step >= '0' && *step <= '9';
}

static void put(json_t *parent, const char *step, size_t length, json_t *value)
{
    size_t index = strtoul(step, NULL, 10);
    if (!value)
        REQUIRE(!json_object_deln(parent, step, length));
    else if (!is_index(step))
        REQUIRE(!json_object_setn_new(parent, step, length, value));
    else if (index < json_array_size(parent))
        REQUIRE(!json_array_set_new(parent, index, value));
    else
        REQUIRE(!json_array_append_new(parent, value));
}

static void set_json(model *m, const char *path, json_t *value)
{
    json_t *parent = m->json;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        size_t length = (size_t)(slash - path);
        json_t *child = is_index(path) ? json_array_get(parent, strtoul(path, NULL, 10))
                                       : json_object_getn(parent, path, length);
        if (!child) {
            child = is_index(slash + 1) ? json_array() : json_object();
            put(parent, path, length, child);
        }
        parent = child;
    }
    put(parent, path, strlen(path), value);
}

void model_set(model *m, const char *path, const char *json)
{
    set_json(m, path, json ? parse("", json, "") : NULL);
}

void model_start(model *m, const char *members)
{
    *m = (model){.json = parse("{", members, "}")};
    model_set(m, "asset/version", "'2.0'");
}

void model_start_triangle(model *m)
{
    model_start(m, "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}]");
    MODEL_FLOATS(m, ATTRIBUTE "POSITION", "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static uint32_t append(model *m, const char *list, json_t *item)
{
    char path[64];
    uint32_t index = (uint32_t)json_array_size(json_object_get(m->json, list));
    snprintf(path, sizeof path, "%s/%u", list, index);
    set_json(m, path, item);
    return index;
}

uint32_t model_view(model *m, const void *bytes, size_t size)
{
    size_t offset = m->size;
    m->size = (size_t)gobo_align(offset + size, 4);
    REQUIRE(m->size <= sizeof m->bytes);
    memcpy(m->bytes + offset, bytes, size);
    set_json(m, "buffers/0/byteLength", json_integer((json_int_t)m->size));
    return append(
        m, "bufferViews",
        json_pack("{sisisi}", "buffer", 0, "byteOffset", (int)offset, "byteLength", (int)size));
}

uint32_t model_accessor(model *m, const char *path, uint32_t type, const char *shape,
                        const void *bytes, size_t size)
{
    size_t width = shape[0] == 'S' ? 1 : shape[0] == 'M' ? 16 : (size_t)(shape[3] - '0');
    int count = (int)(size / width / gltf_component_size(type));
    uint32_t index = append(m, "accessors",
                            json_pack("{sisisssi}", "bufferView", (int)model_view(m, bytes, size),
                                      "componentType", (int)type, "type", shape, "count", count));
    if (path)
        set_json(m, path, json_integer(index));
    return index;
}

void model_texture(model *m, uint32_t index, const char *file, const char *uri,
                   const unsigned char *rgba, uint32_t width)
{
    gobo_image image = {.width = width, .height = 1, .pixels = (void *)rgba};
    REQUIRE(gobo_image_save(file, &image, NULL));
    REQUIRE(append(m, "images", json_pack("{ss}", "uri", uri)) == index);
    append(m, "textures", json_pack("{si}", "source", (int)index));
}

static void save_glb(const model *m, const char *name)
{
    char *text = json_dumps(m->json, JSON_COMPACT);
    FILE *file = fopen(name, "wb");
    REQUIRE(text && file);
    uint32_t padded = (uint32_t)gobo_align(strlen(text), 4), size = (uint32_t)m->size;
    fwrite((uint32_t[]){0x46546c67, 2, 28 + padded + size, padded, 0x4e4f534a}, 4, 5, file);
    fprintf(file, "%-*s", (int)padded, text);
    fwrite((uint32_t[]){size, 0x4e4942}, 4, 2, file);
    fwrite(m->bytes, 1, size, file);
    free(text);
    REQUIRE(!fclose(file));
}

static void save_seed(const model *m, const char *folder)
{
    char *text = json_dumps(m->json, JSON_COMPACT), name[1024];
    REQUIRE(text);
    uint64_t hash = gobo_hash(gobo_hash(GOBO_HASH_SEED, text, strlen(text)), m->bytes, m->size);
    snprintf(name, sizeof name, "%s/%016llx.glb", folder, (unsigned long long)hash);
    free(text);
    save_glb(m, name);
}

const char *model_save(model *m, const char *name)
{
    const char *seeds = getenv("GOBO_TEST_SEEDS");
    if (!strstr(name, ".glb")) {
        model_set(m, "buffers/0/uri", "'model.bin'");
        test_write("model.bin", m->bytes, m->size);
        REQUIRE(!json_dump_file(m->json, name, JSON_INDENT(1)));
        model_set(m, "buffers/0/uri", NULL);
    } else {
        save_glb(m, name);
    }
    if (seeds && json_array_size(json_object_get(m->json, "nodes")) < 100)
        save_seed(m, seeds);
    return name;
}

static void note_warning(void *user, uint32_t level, const char *message)
{
    model *m = user;
    size_t used = strlen(m->warnings);
    snprintf(m->warnings + used, sizeof m->warnings - used, "%s\n", message);
    m->warning_count += level == GOBO_LOG_WARNING;
}

bool model_load_file(model *m, const char *name)
{
    gobo_scene_options options = {
        .size = sizeof options, .scene = m->scene_choice, .log = note_warning, .user = m};
    gobo_scene_release(m->scene);
    m->warning_count = 0;
    *m->warnings = *m->error.message = 0;
    m->scene = gobo_scene_load(name, &options, &m->error);
    m->data = m->scene ? gobo_scene_update(m->scene, &m->error) : NULL;
    return m->data != NULL;
}

const gobo_scene_data *model_load(model *m)
{
    if (!model_load_file(m, model_save(m, "model.glb")))
        fprintf(stderr, "%s\n", m->error.message);
    REQUIRE(m->data);
    return m->data;
}

void model_check_refused_as(model *m, uint32_t code, const char *path, const char *cause)
{
    char start[256];
    snprintf(start, sizeof start, "model.glb: %s: ", path);
    CU_ASSERT(!model_load_file(m, model_save(m, "model.glb")));
    CHECK_CONTAINS(m->error.message, start);
    test_error(&m->error, code, cause, __FILE__, __LINE__);
}

void model_set_time(model *m, double time)
{
    gobo_scene_set_time(m->scene, time);
    m->data = gobo_scene_update(m->scene, &m->error);
    REQUIRE(m->data);
}

void model_end(model *m)
{
    gobo_scene_release(m->scene);
    json_decref(m->json);
}

void model_check_floats(const float *found, const double *expected, size_t count, const char *file,
                        int line)
{
    REQUIRE(found);
    for (size_t i = 0; i < count; i++) {
        char what[32];
        snprintf(what, sizeof what, "element %zu", i);
        test_near(found[i], expected[i], 1e-4, what, file, line);
    }
}
