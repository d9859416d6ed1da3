/* Materials, samplers, and finding and decoding a model's pictures. */
#include "model.h"

#include "base/file.h"

#include "base/folder.h"
#include "scene/private.h"

#include <stdio.h>
#include <string.h>

static const unsigned char two_pixels[] = {10, 20, 30, 255, 200, 100, 50, 128};

static void start_textured(model *m, const char *file, const char *uri)
{
    model_start_triangle(m);
    model_texture(m, 0, file, uri, two_pixels, 2);
    model_set(m, "materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
    model_set(m, PRIMITIVE "material", "0");
}

static const gobo_scene_material *load_material(model *m)
{
    const gobo_scene_data *data = model_load(m);
    return &data->materials.items[data->primitives.items->material].values;
}

static void check_picture(model *m, const unsigned char expected[8], int tolerance)
{
    unsigned char pixels[8];
    REQUIRE(load_material(m)->maps[GOBO_SCENE_MAP_BASE_COLOR].texture);
    REQUIRE(m->data->images.items->width == 2 && m->data->images.items->height == 1);
    gobo_scene_decode_images(m->scene, &(gobo_image_job){0, pixels}, 1);
    for (int i = 0; i < 8; i++)
        CHECK_NEAR(pixels[i], expected[i], tolerance);
    CU_ASSERT_STRING_EQUAL(m->warnings, "");
}

static void no_material_is_the_default_one(void)
{
    model m;
    model_start_triangle(&m);
    const gobo_scene_material *material = load_material(&m);
    CHECK_FLOATS(material->base_color, 1, 1, 1, 1);
    CHECK_FLOATS(((float[]){material->metallic, material->roughness, material->ior,
                            material->specular, material->alpha_cutoff}),
                 1, 1, 1.5, 1, 0.5);
    CU_ASSERT_EQUAL(material->alpha_mode, GOBO_SCENE_OPAQUE);
    model_end(&m);
}

static void every_factor_and_extension(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, PRIMITIVE "material", "0");
    model_set(
        &m, "materials/0",
        "{'name': 'all', 'alphaMode': 'MASK', 'alphaCutoff': 0, 'doubleSided': true,"
        " 'emissiveFactor': [1, 0.5, 0], 'pbrMetallicRoughness':"
        " {'baseColorFactor': [0, 0, 0, 0], 'metallicFactor': 0.1, 'roughnessFactor': 0.2},"
        " 'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_ior': {'ior': 1.33},"
        " 'KHR_materials_emissive_strength': {'emissiveStrength': 40},"
        " 'KHR_materials_specular': {'specularFactor': 0, 'specularColorFactor': [2, 1, 0]},"
        " 'KHR_materials_clearcoat': {'clearcoatFactor': 0.3, 'clearcoatRoughnessFactor': 0.4},"
        " 'KHR_materials_sheen': {'sheenColorFactor': [0.1, 0.2, 0.3], 'sheenRoughnessFactor': "
        "0.5},"
        " 'KHR_materials_transmission': {'transmissionFactor': 0.6}, 'KHR_materials_volume':"
        " {'thicknessFactor': 7, 'attenuationDistance': 8, 'attenuationColor': [0.4, 0.5, 0.6]}}}");
    const gobo_scene_material *own = load_material(&m);
    CU_ASSERT_STRING_EQUAL(own->name, "all");
    CU_ASSERT_EQUAL(own->alpha_mode, GOBO_SCENE_MASK);
    CU_ASSERT(own->flags & GOBO_SCENE_DOUBLE_SIDED && own->flags & GOBO_SCENE_UNLIT);
    CHECK_FLOATS(own->base_color, 0, 0, 0, 0);
    CHECK_FLOATS(own->emissive, 40, 20, 0);
    CHECK_FLOATS(own->specular_color, 2, 1, 0);
    CHECK_FLOATS(own->sheen_color, 0.1, 0.2, 0.3);
    CHECK_FLOATS(own->attenuation_color, 0.4, 0.5, 0.6);
    const float numbers[] = {own->alpha_cutoff,
                             own->specular,
                             own->metallic,
                             own->roughness,
                             own->clearcoat,
                             own->clearcoat_roughness,
                             own->sheen_roughness,
                             own->transmission,
                             own->thickness,
                             own->attenuation_distance,
                             own->ior};
    CHECK_FLOATS(numbers, 0, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 7, 8, 1.33);
    model_end(&m);
}

static void every_map_finds_its_slot(void)
{
    static const char *const keys[GOBO_SCENE_MAP_COUNT] = {
        "pbrMetallicRoughness/baseColorTexture",
        "pbrMetallicRoughness/metallicRoughnessTexture",
        "normalTexture",
        "occlusionTexture",
        "emissiveTexture",
        "extensions/KHR_materials_specular/specularTexture",
        "extensions/KHR_materials_specular/specularColorTexture",
        "extensions/KHR_materials_clearcoat/clearcoatTexture",
        "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture",
        "extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
        "extensions/KHR_materials_sheen/sheenColorTexture",
        "extensions/KHR_materials_sheen/sheenRoughnessTexture",
        "extensions/KHR_materials_transmission/transmissionTexture",
        "extensions/KHR_materials_volume/thicknessTexture",
    };
    model m;
    start_textured(&m, "a.png", "a.png");
    for (int i = 0; i < GOBO_SCENE_MAP_COUNT; i++) {
        char path[128];
        snprintf(path, sizeof path, "materials/0/%s/index", keys[i]);
        model_set(&m, "materials/0", "{}");
        model_set(&m, path, "0");
        const gobo_scene_material *material = load_material(&m);
        for (int j = 0; j < GOBO_SCENE_MAP_COUNT; j++)
            CU_ASSERT_EQUAL(material->maps[j].texture != 0, i == j);
        bool srgb = strstr(keys[i], "ColorTexture") || strstr(keys[i], "emissive");
        CU_ASSERT_EQUAL(m.data->images.items->uses == GOBO_IMAGE_AS_COLOR, srgb);
    }
    model_end(&m);
}

static void texture_transform_and_a_high_uv_set(void)
{
    model m;
    start_textured(&m, "a.png", "a.png");
    model_set(&m, "materials/0/occlusionTexture",
              "{'index': 0, 'strength': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform':"
              " {'offset': [1, 2], 'scale': [3, 4], 'rotation': 0.5, 'texCoord': 3}}}");
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_3", "VEC2", 7, 8, 0, 0, 0, 0);
    const gobo_scene_map *map = &load_material(&m)->maps[GOBO_SCENE_MAP_OCCLUSION];
    CHECK_FLOATS(map->offset, 1, 2);
    CHECK_FLOATS(map->scale, 3, 4);
    CHECK_FLOATS(((float[]){map->rotation, map->strength}), 0.5, 0);
    CHECK_FLOATS(m.data->primitives.items->uvs[map->uv_set], 7, 8);
    model_end(&m);
}

static void samplers(void)
{
    enum {
        L = GOBO_SCENE_LINEAR,
        N = GOBO_SCENE_NEAREST,
        NONE = GOBO_SCENE_NO_MIPS
    };
    static const struct {
        const char *number;
        uint32_t filter, mips;
    } filters[] = {{"9728", N, NONE}, {"9729", L, NONE}, {"9984", N, N},
                   {"9985", L, N},    {"9986", N, L},    {"9987", L, L}};
    model m;
    start_textured(&m, "a.png", "a.png");
    model_set(&m, "textures/0/sampler", "0");
    model_set(&m, "samplers/0", "{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}");
    for (int i = 0; i < 6; i++) {
        model_set(&m, "samplers/0/minFilter", filters[i].number);
        const gobo_scene_texture *texture = model_load(&m)->textures.items;
        CU_ASSERT(texture->min_filter == filters[i].filter &&
                  texture->mip_filter == filters[i].mips);
        CU_ASSERT(texture->wrap_u == GOBO_SCENE_CLAMP && texture->wrap_v == GOBO_SCENE_MIRROR);
        CU_ASSERT_EQUAL(texture->mag_filter, GOBO_SCENE_NEAREST);
    }
    model_end(&m);
}

static void names_as_exporters_write_them(void)
{
    static const char *const names[][2] = {
        {"with space.png", "with%20space.png"},
        {"raw space.png", "raw space.png"},
        {"caf\xc3\xa9+#.png", "caf%C3%a9+%23.png"},
        {"100%.png", "100%.png"},
        {"as%20is.png", "as%20is.png"},
        {"Maps/Back.png", "Maps\\Back.png"},
        {"Maps/Case.png", "./maps/CASE.PNG"},
        {"moved.png", "C:\\Users\\artist\\moved.png"},
        {"really_png.png", "Maps/../really_png.png"},
    };
    REQUIRE(gobo_folder_make("Maps", NULL));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        model m;
        start_textured(&m, names[i][0], names[i][1]);
        check_picture(&m, two_pixels, 0);
        model_end(&m);
    }
}

static void set_embedded(model *m, const char *base64)
{
    char json[1024];
    snprintf(json, sizeof json, "'data:image/png;base64,%s'", base64);
    model_set(m, "images/0/uri", json);
}

/* Pillow wrote these. The content tells the format, whatever the URI says. */
static void pictures_of_every_kind(void)
{
    model m;
    start_textured(&m, "a.png", "a.png");
    set_embedded(&m, /* a palette of one bit, with transparency */
                 "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABAQMAAADO7O3JAAAABlBMVEUKFB7IZDJ3oLOcAAAAAnRSTlP/"
                 "gAgPs2oAAAAKSURBVHicY3AAAABCAEEpN/TvAAAAAElFTkSuQmCC");
    check_picture(&m, two_pixels, 0);
    set_embedded(&m, /* 16-bit grey */
                 "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAAAAACB2fwVAAAADUlEQVR4nGPg4jpxAgACowGl/"
                 "IsCHgAAAABJRU5ErkJggg==");
    check_picture(&m, (unsigned char[]){10, 10, 10, 255, 200, 200, 200, 255}, 0);
    set_embedded(&m, /* grey and alpha */
                 "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAQAAABeK7cBAAAADUlEQVR4nGPg+n+"
                 "iAQAFOgJS8bDKMgAAAABJRU5ErkJggg==");
    check_picture(&m, (unsigned char[]){10, 10, 10, 255, 200, 200, 200, 128}, 0);
    set_embedded(&m, /* a CMYK JPEG */
                 "/9j/7gAOQWRvYmUAZAAAAAAA/"
                 "9sAQwABAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQ"
                 "EBAQEBAQEB/8AAFAgAAQACBEMRAE0RAFkRAEsRAP/EABUAAQEAAAAAAAAAAAAAAAAAAAoI/"
                 "8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAA4EQwBNAFkASwAAPwBICHxjz+H/2Q==");
    check_picture(&m, (unsigned char[]){200, 100, 50, 255, 200, 100, 50, 255}, 1);
    set_embedded(&m, /* a progressive grey JPEG */
                 "/9j/4AAQSkZJRgABAQAAAQABAAD/"
                 "2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBA"
                 "QEBAQEBAQH/wgALCAABAAIBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAACf/aAAgBAQAAAAFIP//"
                 "EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAQUCf//EABQQAQAAAAAAAAAAAAAAAAAAAAD/"
                 "2gAIAQEABj8Cf//EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAT8hf//aAAgBAQAAABB//"
                 "8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPxB//9k=");
    check_picture(&m, (unsigned char[]){200, 200, 200, 255, 200, 200, 200, 255}, 1);
    set_embedded(&m, "UklGRiQAAABXRUJQVlA4TBcAAAAvAQAAEA9wCqgr+J7C44H/wYMKRPQ/AAA=");
    model_set(&m, "textures/0", "{'extensions': {'EXT_texture_webp': {'source': 0}}}");
    model_set(&m, "extensionsRequired", "['EXT_texture_webp']");
    check_picture(&m, two_pixels, 0);
    model_end(&m);
}

static void a_missing_picture_is_a_warning(void)
{
    static const char *const cases[][2] = {
        {"'gone.png'", "gone.png"},
        {"'text.png'", "text.png: not a PNG"},
        {"'https://textures.invalid/a.png'", "never fetches from a network"},
        {"'//textures.invalid/share/a.png'", "never fetches from a network"},
        {"'data:image/png;base64,*'", "base64"},
    };
    model m;
    start_textured(&m, "a.png", "a.png");
    test_write_text("text.png", "no picture");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model_set(&m, "images/0/uri", cases[i][0]);
        CU_ASSERT(!load_material(&m)->maps[GOBO_SCENE_MAP_BASE_COLOR].texture);
        CU_ASSERT_EQUAL(m.warning_count, 1);
        CHECK_CONTAINS(m.warnings, "model.glb: images[0]: ");
        CHECK_CONTAINS(m.warnings, cases[i][1]);
        if (i == 0)
            CU_ASSERT_STRING_EQUAL(gobo_scene_file(m.scene, 1), "gone.png");
    }
    model_end(&m);
}

static void a_picture_cut_short_is_neutral(void)
{
    size_t size;
    unsigned char pixels[8];
    model m;
    start_textured(&m, "a.png", "a.png");
    void *file = gobo_file_read("a.png", 1000, &size, NULL);
    REQUIRE(file);
    model_view(&m, file, size - 26);
    free(file);
    model_set(&m, "images/0", "{'bufferView': 1, 'mimeType': 'image/png'}");
    model_set(&m, "materials/0", "{'normalTexture': {'index': 0}}");
    REQUIRE(model_load(&m)->images.count == 1);
    gobo_scene_decode_images(m.scene, &(gobo_image_job){0, pixels}, 1);
    CU_ASSERT(!memcmp(pixels + 4, (unsigned char[]){128, 128, 255, 255}, 4));
    CHECK_CONTAINS(m.warnings, "model.glb: images[0]: unreadable PNG");
    model_end(&m);
}

static void count_progress(void *user, const char *what, uint32_t done, uint32_t total)
{
    uint32_t *calls = user;
    *calls += done == *calls + 1 && total == 2 && !strcmp(what, "textures");
}

static void shared_files_decode_once_with_progress(void)
{
    model m;
    start_textured(&m, "a.png", "a.png");
    model_texture(&m, 1, "a.png", "a.png", two_pixels, 2);
    model_texture(&m, 2, "b.jpg", "b.jpg", two_pixels, 2);
    model_set(&m, "materials/0/emissiveTexture/index", "1");
    model_set(&m, "materials/0/occlusionTexture/index", "2");
    uint32_t calls = 0;
    gobo_scene_options options = {
        .size = sizeof options, .progress = count_progress, .user = &calls};
    m.scene = gobo_scene_load(model_save(&m, "model.gltf"), &options, NULL);
    REQUIRE(m.scene && gobo_scene_update(m.scene, NULL)->images.count == 2);
    unsigned char pixels[2][8];
    gobo_scene_decode_images(m.scene, (gobo_image_job[]){{0, pixels[0]}, {1, pixels[1]}}, 2);
    CU_ASSERT_EQUAL(calls, 2);
    const char *const files[] = {"model.gltf", "a.png", "b.jpg", "model.bin"};
    for (uint32_t i = 0; i < 4; i++)
        CU_ASSERT_STRING_EQUAL(gobo_scene_file(m.scene, i), files[i]);
    CU_ASSERT_PTR_NULL(gobo_scene_file(m.scene, 4));
    model_end(&m);
}

static void pictures_decoded_ahead_are_taken_once(void)
{
    static const unsigned char other[] = {1, 2, 3, 4, 5, 6, 7, 8};
    model m;
    start_textured(&m, "a.png", "a.png");
    model_texture(&m, 1, "b.png", "b.png", other, 2);
    model_set(&m, "materials/0/occlusionTexture/index", "1");
    uint32_t calls = 0;
    gobo_scene_options options = {
        .size = sizeof options, .progress = count_progress, .user = &calls};
    m.scene = gobo_scene_load(model_save(&m, "model.gltf"), &options, NULL);
    REQUIRE(m.scene);
    atomic_bool stop = true;
    gobo_scene_decode_ahead(m.scene, &stop);
    CU_ASSERT(!calls && !m.scene->ahead.bytes);
    stop = false;
    gobo_scene_decode_ahead(m.scene, &stop);
    CU_ASSERT(calls == 2 && m.scene->ahead.size == 16);
    for (int renderer = 0; renderer < 2; renderer++) {
        unsigned char pixels[2][8] = {0};
        gobo_scene_decode_images(m.scene, &(gobo_image_job){0, pixels[0]}, 1);
        gobo_scene_decode_images(m.scene, &(gobo_image_job){1, pixels[1]}, 1);
        CU_ASSERT(!memcmp(pixels[0], two_pixels, 8) && !memcmp(pixels[1], other, 8));
        CU_ASSERT(calls == 2 && !m.scene->ahead.bytes);
    }
    model_end(&m);
}

static void loading_in_two_halves(void)
{
    model m;
    start_textured(&m, "a.png", "a.png");
    m.scene = gobo_scene_load_finish(gobo_scene_load_start(model_save(&m, "m.gltf"), NULL), NULL);
    REQUIRE(m.scene);
    unsigned char pixels[8];
    gobo_scene_decode_images(m.scene, &(gobo_image_job){0, pixels}, 1);
    CU_ASSERT(!memcmp(pixels, two_pixels, sizeof pixels));
    CU_ASSERT(!gobo_scene_load_finish(gobo_scene_load_start("absent.gltf", NULL), &m.error));
    CHECK_ERROR(&m.error, NOT_FOUND, "absent.gltf");
    model_end(&m);
}

TEST_MAIN(TEST(no_material_is_the_default_one), TEST(every_factor_and_extension),
          TEST(every_map_finds_its_slot), TEST(texture_transform_and_a_high_uv_set), TEST(samplers),
          TEST(names_as_exporters_write_them), TEST(pictures_of_every_kind),
          TEST(a_missing_picture_is_a_warning), TEST(a_picture_cut_short_is_neutral),
          TEST(shared_files_decode_once_with_progress), TEST(pictures_decoded_ahead_are_taken_once),
          TEST(loading_in_two_halves))
