/* Accessors, primitive modes, compression, and the normals and tangents that the reader makes. */
#include "model.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <meshoptimizer.h>

static const gobo_primitive_data *load_primitive(model *m)
{
    REQUIRE(model_load(m)->primitives.count);
    return m->data->primitives.items;
}

static const float *corner(const gobo_primitive_data *p, const float *array, int width, uint32_t i)
{
    REQUIRE(array && i < p->index_count);
    return array + (size_t)p->indices[i] * width;
}

static void indices_of_every_width(void)
{
    model m;
    model_start_triangle(&m);
    for (int width = 0; width < 3; width++) {
        if (width == 0)
            MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 2, 0, 1);
        else if (width == 1)
            MODEL_DATA(&m, PRIMITIVE "indices", uint16_t, GLTF_UNSIGNED_SHORT, "SCALAR", 2, 0, 1);
        else
            MODEL_DATA(&m, PRIMITIVE "indices", uint32_t, GLTF_UNSIGNED_INT, "SCALAR", 2, 0, 1);
        const gobo_primitive_data *p = load_primitive(&m);
        CU_ASSERT_EQUAL(p->index_count, 3);
        CHECK_FLOATS(corner(p, p->positions, 3, 0), 0, 1, 0);
        CHECK_FLOATS(corner(p, p->positions, 3, 2), 1, 0, 0);
    }
    model_end(&m);
}

static void interleaved_attributes(void)
{
    model m;
    model_start_triangle(&m);
    /* The view ends with the last element, short of a whole stride. */
    const float vertices[] = {0, 0, 5, 0.1f, 0.2f, 9, 1, 0, 5, 0.3f, 0.4f, 9, 0, 1, 5, 0.5f, 0.6f};
    model_view(&m, vertices, sizeof vertices);
    model_set(&m, "bufferViews/1/byteStride", "24");
    model_set(&m, "accessors/0/bufferView", "1");
    model_set(
        &m, "accessors/1",
        "{'bufferView': 1, 'byteOffset': 12, 'componentType': 5126, 'type': 'VEC2', 'count': 3}");
    model_set(&m, ATTRIBUTE "TEXCOORD_0", "1");
    const gobo_primitive_data *p = load_primitive(&m);
    CHECK_FLOATS(p->positions, 0, 0, 5, 1, 0, 5, 0, 1, 5);
    CHECK_FLOATS(p->uvs[0], 0.1, 0.2, 0.3, 0.4, 0.5, 0.6);
    model_end(&m);
}

static void quantized_and_normalized_attributes(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "extensionsRequired", "['KHR_mesh_quantization']");
    MODEL_DATA(&m, ATTRIBUTE "POSITION", int16_t, GLTF_SHORT, "VEC3", -300, 0, 0, 7, 0, 0, 0, 32767,
               0);
    MODEL_DATA(&m, ATTRIBUTE "NORMAL", int8_t, GLTF_BYTE, "VEC3", 0, 0, -128, 127, 0, 0, 60, 80, 0);
    MODEL_DATA(&m, ATTRIBUTE "TEXCOORD_0", uint8_t, GLTF_UNSIGNED_BYTE, "VEC2", 0, 255, 51, 0, 0,
               0);
    MODEL_DATA(&m, ATTRIBUTE "TEXCOORD_1", int16_t, GLTF_SHORT, "VEC2", -32768, -32767, 32767, 0, 0,
               0);
    MODEL_DATA(&m, ATTRIBUTE "COLOR_0", uint16_t, GLTF_UNSIGNED_SHORT, "VEC3", 65535, 13107, 0, 0,
               0, 0, 0, 0, 0);
    for (int i = 2; i <= 5; i++) {
        char path[32];
        snprintf(path, sizeof path, "accessors/%d/normalized", i);
        model_set(&m, path, "true");
    }
    const gobo_primitive_data *p = load_primitive(&m);
    CHECK_FLOATS(p->positions, -300, 0, 0, 7, 0, 0, 0, 32767, 0);
    CHECK_FLOATS(p->normals, 0, 0, -1, 1, 0, 0, 0.6, 0.8, 0);
    CHECK_FLOATS(p->uvs[0], 0, 1, 0.2, 0);
    CHECK_FLOATS(p->uvs[1], -1, -1, 1, 0);
    CHECK_FLOATS(p->colors, 1, 0.2, 0, 1);
    model_end(&m);
}

static void sparse_accessors(void)
{
    model m;
    model_start_triangle(&m);
    model_view(&m, (uint16_t[]){0, 2}, 4);
    model_view(&m, (float[]){4, 5, 6, 7, 8, 9}, 24);
    model_set(&m, "accessors/0/sparse",
              "{'count': 2, 'indices': {'bufferView': 1, 'componentType': 5123},"
              " 'values': {'bufferView': 2}}");
    CHECK_FLOATS(load_primitive(&m)->positions, 4, 5, 6, 1, 0, 0, 7, 8, 9);
    model_set(&m, "accessors/0/bufferView", NULL);
    CHECK_FLOATS(load_primitive(&m)->positions, 4, 5, 6, 0, 0, 0, 7, 8, 9);
    model_set(&m, "accessors/0/count", "2");
    model_check_refused(&m, "accessors[0].sparse.indices", "2 is out of range");
    model_end(&m);
}

static void every_mode_becomes_a_list(void)
{
    static const struct {
        uint32_t topology;
        const char *corners;
    } modes[] = {
        {GOBO_SCENE_POINTS, "01234"},        {GOBO_SCENE_LINES, "0123"},
        {GOBO_SCENE_LINES, "0112233440"},    {GOBO_SCENE_LINES, "01122334"},
        {GOBO_SCENE_TRIANGLES, "012"},       {GOBO_SCENE_TRIANGLES, "012132234"},
        {GOBO_SCENE_TRIANGLES, "120230340"},
    };
    model m;
    model_start_triangle(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "POSITION", "VEC3", 0, 0, 0, 1, 1, 0, 2, 0, 0, 3, 1, 0, 4, 0, 0);
    for (int mode = 0; mode < 7; mode++) {
        model_set(&m, PRIMITIVE "mode", (char[]){(char)('0' + mode), 0});
        const gobo_primitive_data *p = load_primitive(&m);
        CU_ASSERT_EQUAL(p->topology, modes[mode].topology);
        CU_ASSERT_EQUAL(p->normals != NULL, p->topology == GOBO_SCENE_TRIANGLES);
        REQUIRE(p->index_count == strlen(modes[mode].corners));
        for (uint32_t i = 0; i < p->index_count; i++)
            CHECK_FLOATS(corner(p, p->positions, 3, i), modes[mode].corners[i] - '0');
    }
    model_end(&m);
}

static void only_drawn_vertices_are_kept(void)
{
    model m;
    model_start_triangle(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "POSITION", "VEC3", 99, 99, 99, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 1, 2, 3);
    CU_ASSERT_EQUAL(load_primitive(&m)->vertex_count, 3);
    CHECK_FLOATS(m.data->bounds.max, 1, 1, 0);
    model_end(&m);
}

static void missing_normals_are_flat_also_when_morphed(void)
{
    model m;
    model_start_triangle(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "POSITION", "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 0, 1, 2, 0, 2, 3);
    MODEL_FLOATS(&m, PRIMITIVE "targets/0/POSITION", "VEC3", 0, 0, 0, 0, 0, 0, 0, -1, -1, 0, 0, 0);
    const gobo_primitive_data *p = load_primitive(&m);
    for (uint32_t i = 0; i < 6; i++)
        CHECK_FLOATS(corner(p, p->normals, 3, i), i >= 3, 0, i < 3);
    CHECK_FLOATS(corner(p, p->target_normals, 3, 0), 0, 1, -1);
    model_end(&m);
}

static void start_normal_mapped(model *m)
{
    model_start_triangle(m);
    model_texture(m, 0, "normal.png", "normal.png", (unsigned char[]){128, 128, 255, 255}, 1);
    model_set(m, "materials/0/normalTexture/index", "0");
    model_set(m, PRIMITIVE "material", "0");
}

static void tangents_follow_the_uvs_and_split_at_a_mirror(void)
{
    model m;
    start_normal_mapped(&m);
    /* An upright picture on the right of x = 0, and its mirror image on the left. */
    MODEL_FLOATS(&m, ATTRIBUTE "POSITION", "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0);
    MODEL_FLOATS(&m, ATTRIBUTE "NORMAL", "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_0", "VEC2", 0, 1, 1, 1, 0, 0, 1, 1);
    MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 0, 1, 2, 0, 2, 3);
    const gobo_primitive_data *p = load_primitive(&m);
    CU_ASSERT_EQUAL(p->vertex_count, 6);
    for (uint32_t i = 0; i < 6; i++)
        CHECK_FLOATS(corner(p, p->tangents, 4, i), i < 3 ? 1 : -1, 0, 0, i < 3 ? 1 : -1);
    model_end(&m);
}

static void check_frames(const gobo_primitive_data *p)
{
    for (uint32_t i = 0; i < p->index_count; i++) {
        const float *n = corner(p, p->normals, 3, i), *t = corner(p, p->tangents, 4, i);
        CHECK_NEAR(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 1, 1e-5);
        CHECK_NEAR(t[0] * t[0] + t[1] * t[1] + t[2] * t[2], 1, 1e-5);
        CHECK_NEAR(n[0] * t[0] + n[1] * t[1] + n[2] * t[2], 0, 1e-5);
        CHECK_NEAR(fabsf(t[3]), 1, 0);
    }
}

static void collapsed_or_missing_uvs_still_give_a_frame(void)
{
    model m;
    start_normal_mapped(&m);
    check_frames(load_primitive(&m));
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_0", "VEC2", 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f);
    check_frames(load_primitive(&m));
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_0", "VEC2", NAN, 0, INFINITY, 0, 0, 1e-30f);
    check_frames(load_primitive(&m));
    CHECK_FLOATS(m.data->primitives.items->uvs[0], 0, 0, 0, 0, 0, 0);
    model_end(&m);
}

static void broken_normals_and_tangents_are_mended(void)
{
    model m;
    start_normal_mapped(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "NORMAL", "VEC3", 0, 0, 0, NAN, 0, 1, 0, 0, 3);
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_0", "VEC2", 0, 1, 1, 1, 0, 0);
    MODEL_FLOATS(&m, ATTRIBUTE "TANGENT", "VEC4", NAN, NAN, NAN, NAN, 0, 0, 1, 1, 0, 2, 0, -1);
    const gobo_primitive_data *p = load_primitive(&m);
    CHECK_FLOATS(p->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    CHECK_FLOATS(p->tangents, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, -1);
    model_end(&m);
}

static void draco_compression(void)
{
    /* Draco's encoder made this of a 2 x 1 rectangle, with bytes x / 2, y, 0.2, 1 as colours. */
    model m;
    model_start(
        &m,
        "'extensionsRequired': ['KHR_draco_mesh_compression'], 'nodes': [{'mesh': 0}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'COLOR_0': 1}, 'extensions':"
        " {'KHR_draco_mesh_compression': {'bufferView': 0,"
        "  'attributes': {'POSITION': 0, 'COLOR_0': 1}}}}]}],"
        "'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': 4},"
        " {'componentType': 5121, 'type': 'VEC4', 'count': 4, 'normalized': true}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 125}], 'buffers': [{'byteLength': 125, 'uri':"
        "'data:application/octet-stream;base64,RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAw"
        "AAAgECAgQAAQEBAQEADQMBIAEQIwEQAwAUkAiA/wcAAQAAAAD/DwAAAAAAAAAAAAAAAAAAAAAAQAwBAQEBAmcBLA"
        "EMAQT/iwEEBQBOPceHAAAAAP8AAAA='}]");
    const gobo_primitive_data *p = load_primitive(&m);
    CU_ASSERT_EQUAL(p->index_count, 6);
    CHECK_NEAR(p->bounds.max[0], 2, 1e-3);
    CHECK_NEAR(p->bounds.max[1], 1, 1e-3);
    for (uint32_t i = 0; i < p->index_count; i++) {
        const float *at = corner(p, p->positions, 3, i);
        CHECK_FLOATS(corner(p, p->colors, 4, i), roundf(at[0] / 2), roundf(at[1]), 0.2, 1);
        CHECK_FLOATS(corner(p, p->normals, 3, i), 0, 0, 1);
    }
    model_set(&m, "bufferViews/0/byteLength", "40");
    model_check_refused(&m,
                        "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView",
                        "cannot decode");
    model_end(&m);
}

/* Appends a view of three elements in the fallback buffer, with `packed` as its real data. */
static void compress(model *m, const void *packed, size_t size, const char *members)
{
    char path[32], json[512];
    snprintf(json, sizeof json,
             "{'buffer': 1, 'byteLength': 36, 'extensions': {'EXT_meshopt_compression':"
             " {'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, 'count': 3, %s}}}",
             m->size, size, members);
    snprintf(path, sizeof path, "bufferViews/%u", model_view(m, packed, size));
    model_set(m, path, json);
}

static void meshopt_compression(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "extensionsRequired", "['EXT_meshopt_compression']");
    unsigned char packed[512];
    /* The filter's words are a signed exponent of 8 bits over a mantissa of 24: 3 and 1/2. */
    const uint32_t filtered[9] = {0, 0, 0, 0x00000003, 0, 0, 0, 0xFF000001, 0};
    compress(&m, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12),
             "'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL', 'byteStride': 12");
    compress(&m, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, (unsigned[]){0, 2, 1}, 3),
             "'mode': 'TRIANGLES', 'byteStride': 2");
    model_set(&m, "buffers/1", "{'byteLength': 36}");
    model_set(&m, "accessors/0/bufferView", "1");
    model_set(&m, "accessors/1",
              "{'bufferView': 2, 'componentType': 5123, 'type': 'SCALAR', 'count': 3}");
    model_set(&m, PRIMITIVE "indices", "1");
    const gobo_primitive_data *p = load_primitive(&m);
    CHECK_FLOATS(p->bounds.max, 3, 0.5, 0);
    CHECK_FLOATS(p->normals, 0, 0, -1);
    model_set(&m, "bufferViews/2/extensions/EXT_meshopt_compression/byteStride", "3");
    model_check_refused(&m, "bufferViews[2].extensions.EXT_meshopt_compression.byteStride",
                        "3 does not suit");
    model_set(&m, "bufferViews/1/extensions/EXT_meshopt_compression/byteLength", "5");
    model_check_refused(&m, "bufferViews[1].extensions.EXT_meshopt_compression", "damaged");
    model_end(&m);
}

TEST_MAIN(TEST(indices_of_every_width), TEST(interleaved_attributes),
          TEST(quantized_and_normalized_attributes), TEST(sparse_accessors),
          TEST(every_mode_becomes_a_list), TEST(only_drawn_vertices_are_kept),
          TEST(missing_normals_are_flat_also_when_morphed),
          TEST(tangents_follow_the_uvs_and_split_at_a_mirror),
          TEST(collapsed_or_missing_uvs_still_give_a_frame),
          TEST(broken_normals_and_tangents_are_mended), TEST(draco_compression),
          TEST(meshopt_compression))
