/* Broken files get a message with the file and the JSON path. */
#include "model.h"

#include "base/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void one_wrong_value(void)
{
    static const struct {
        const char *where, *value, *path, *cause;
        uint32_t code; /* 0: GOBO_ERROR_MALFORMED */
    } cases[] = {
        {"asset/version", "'1.0'", "asset.version", "glTF 1.0 is not supported",
         GOBO_ERROR_UNSUPPORTED},
        {"asset", NULL, "asset.version", "not a glTF file"},
        {"extensionsRequired", "['VENDOR_magic']", "extensionsRequired[0]", "VENDOR_magic",
         GOBO_ERROR_UNSUPPORTED},
        {"scene", "4", "scene", "4 is out of range"},
        {"scenes/0/nodes/0", "1", "scenes[0].nodes[0]", "1 is out of range"},
        {"nodes/0/mesh", "-1", "nodes[0].mesh", "whole number"},
        {"nodes/0/mesh", "0.5", "nodes[0].mesh", "whole number"},
        {"nodes/0/mesh", "'0'", "nodes[0].mesh", "expected a number, found a string"},
        {"nodes/0/camera", "0", "nodes[0].camera", "out of range"},
        {"nodes/0/skin", "0", "nodes[0].skin", "out of range"},
        {"nodes/0/scale", "[1, 2]", "nodes[0].scale", "expected 3 numbers, found 2"},
        {"nodes/0/children", "[0]", "nodes[0].children", "cycle"},
        {"nodes", "[{}, {'children': [2]}, {'children': [1]}]", "nodes[2].children", "cycle"},
        {"nodes", "[{'children': [1]}, {'children': [2]}, {'children': [1]}]",
         "nodes[2].children[0]", "cycle"},
        {"nodes/0/extensions/KHR_lights_punctual/light", "0",
         "nodes[0].extensions.KHR_lights_punctual.light", "out of range"},
        {"extensions/KHR_lights_punctual/lights/0/type", "'area'",
         "extensions.KHR_lights_punctual.lights[0].type", "directional, point or spot"},
        {"cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 45}}",
         "cameras[0].perspective", "field of view"},
        {PRIMITIVE "mode", "7", "meshes[0].primitives[0].mode", "0 to 6"},
        {PRIMITIVE "material", "0", "meshes[0].primitives[0].material", "out of range"},
        {PRIMITIVE "indices", "0", "meshes[0].primitives[0].indices", "SCALAR"},
        {ATTRIBUTE "NORMAL", "9", "meshes[0].primitives[0].attributes.NORMAL", "out of range"},
        {"accessors/0/count", "4", "accessors[0]", "need 48 bytes, but bufferViews[0] has 36"},
        {"accessors/0/count", "4000000000", "accessors[0].count", "limit", GOBO_ERROR_LIMIT},
        {"accessors/0/count", "1e30", "accessors[0].count", "whole number"},
        {"accessors/0/byteOffset", "4294967292", "accessors[0]", "out of range"},
        {"accessors/0/componentType", "5124", "accessors[0].componentType", "5124"},
        {"accessors/0", "{'componentType': 5126, 'type': 'VEC3', 'count': 200000000}",
         "meshes[0].primitives[0]", "limit of 256 MiB", GOBO_ERROR_LIMIT},
        {"bufferViews/0/byteOffset", "4294967290", "bufferViews[0]", "out of range"},
        {"bufferViews/0/byteStride", "4", "accessors[0]", "byteStride is 4"},
        {"buffers/0/byteLength", "40", "buffers[0].byteLength", "cut short"},
        {"buffers/0/uri", "'gone.bin'", "buffers[0].uri", "gone.bin", GOBO_ERROR_NOT_FOUND},
        {"buffers/0/uri", "'http://models.invalid/a.bin'", "buffers[0].uri", "network",
         GOBO_ERROR_NOT_ALLOWED},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model m;
        model_start_triangle(&m);
        model_set(&m, cases[i].where, cases[i].value);
        model_check_refused_as(&m, cases[i].code ? cases[i].code : GOBO_ERROR_MALFORMED,
                               cases[i].path, cases[i].cause);
        model_end(&m);
    }
}

static void wrong_data(void)
{
    model m;
    model_start_triangle(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "NORMAL", "VEC3", 0, 0, 1);
    model_check_refused(&m, "meshes[0].primitives[0].attributes.NORMAL", "POSITION has 3");
    MODEL_FLOATS(&m, ATTRIBUTE "POSITION", "VEC3", 0, 0, 0, 1, NAN, 0, 0, 1, 0);
    model_check_refused(&m, "meshes[0].primitives[0].attributes.POSITION", "not finite");
    MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 0, 1, 3);
    model_check_refused(&m, "meshes[0].primitives[0].indices", "element 2 is 3, out of range");
    model_end(&m);
}

static void cut_at_every_length(void)
{
    const char *const names[] = {"model.glb", "model.gltf"};
    model m;
    model_start_triangle(&m);
    for (int i = 0; i < 2; i++) {
        size_t size;
        void *whole = gobo_file_read(model_save(&m, names[i]), 1 << 20, &size, NULL);
        REQUIRE(whole && model_load_file(&m, names[i]));
        for (size_t length = 0; length < size; length++) {
            CU_ASSERT(!model_load_file(&m, test_write("part", whole, length)));
            CHECK_ERROR(&m.error, MALFORMED, i == 0 && length >= 4 ? "part: cut short" : "part: ");
        }
        free(whole);
    }
    model_end(&m);
}

static void text_as_editors_save_it(void)
{
    model m;
    model_start(&m, "");
    CU_ASSERT(model_load_file(
        &m, test_write_text("a.GLTF", "\xef\xbb\xbf{\r\n\"asset\": {\"version\": "
                                      "\"2.0\"},\r\n\"scene\": 0.0, \"scenes\": [{}]}\r\n")));
    CHECK_CONTAINS(m.warnings, "nothing to draw");
    CU_ASSERT(!model_load_file(&m, test_write("wide.gltf", "\xff\xfe{\0}\0", 6)));
    CHECK_ERROR(&m.error, MALFORMED, "UTF-16");
    CU_ASSERT(!model_load_file(&m, test_write_text("comma.gltf", "{\n\"asset\": {},\n}")));
    CHECK_ERROR(&m.error, MALFORMED, "line 3");
    CU_ASSERT(!model_load_file(&m, "gone.gltf"));
    CHECK_ERROR(&m.error, NOT_FOUND, "gone.gltf");
    model_end(&m);
}

static void an_optional_extension_warns_once(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "extensionsUsed", "['VENDOR_magic', 'KHR_materials_ior', 'VENDOR_magic']");
    model_load(&m);
    CU_ASSERT_EQUAL(m.warning_count, 1);
    CHECK_CONTAINS(m.warnings, "VENDOR_magic");
    model_end(&m);
}

static void nest(model *m, int from, int to)
{
    for (int i = from; i < to; i++) {
        char path[32], index[16];
        snprintf(path, sizeof path, "nodes/%d/children/0", i - 1);
        snprintf(index, sizeof index, "%d", i);
        model_set(m, path, index);
        snprintf(path, sizeof path, "nodes/%d", i);
        model_set(m, path, "{'mesh': 0, 'translation': [1, 0, 0]}");
    }
}

static void nesting_up_to_the_limit(void)
{
    model m;
    model_start_triangle(&m);
    nest(&m, 1, GOBO_SCENE_DEPTH_LIMIT);
    const gobo_scene_data *data = model_load(&m);
    CHECK_NEAR(data->origin[0] + data->bounds.max[0], GOBO_SCENE_DEPTH_LIMIT, 1e-3);
    nest(&m, GOBO_SCENE_DEPTH_LIMIT, GOBO_SCENE_DEPTH_LIMIT + 1);
    model_check_refused_as(&m, GOBO_ERROR_LIMIT, "nodes[4096]", "limit of 4096 levels");
    model_end(&m);
}

static void a_transform_that_overflows_hides_its_instance(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "nodes",
              "[{'children': [1], 'scale': [1e30, 1e30, 1]}, {'mesh': 0, 'scale': [1e30, 1, 1]}]");
    const gobo_instance_data *instance = model_load(&m)->instances.items;
    CU_ASSERT(instance->flags & GOBO_INSTANCE_HIDDEN);
    CHECK_FLOATS(instance->world.row[0], 1, 0, 0, 0);
    model_end(&m);
}

TEST_MAIN(TEST(one_wrong_value), TEST(wrong_data), TEST(cut_at_every_length),
          TEST(text_as_editors_save_it), TEST(an_optional_extension_warns_once),
          TEST(nesting_up_to_the_limit), TEST(a_transform_that_overflows_hides_its_instance))
