/* Material variants, specular-glossiness, further layers, and animation through pointers. */
#include "model.h"

#define EXTENSION(name) "materials/0/extensions/KHR_materials_" #name

static const gobo_scene_material *material_of(const model *m)
{
    return &m->data->materials.items[m->data->primitives.items->material].values;
}

static void start_painted(model *m)
{
    model_start_triangle(m);
    model_set(m, "materials", "[{'name': 'plain'}]");
    model_set(m, PRIMITIVE "material", "0");
    model_texture(m, 0, "white.png", "white.png", (unsigned char[]){255, 255, 255, 255}, 1);
}

static void check_variant(const char *path, const char *variant, const char *material)
{
    gobo_error error;
    gobo_scene *scene = gobo_scene_load(
        path, &(gobo_scene_options){sizeof(gobo_scene_options), .variant = variant}, &error);
    REQUIRE(scene);
    CU_ASSERT_STRING_EQUAL(gobo_scene_object_names(scene, 0).material, material);
    CU_ASSERT_STRING_EQUAL(gobo_scene_variant_name(scene, 1), "Beach");
    CU_ASSERT(!gobo_scene_variant_name(scene, 3));
    gobo_scene_options options = gobo_scene_load_options(scene);
    gobo_scene *again = gobo_scene_load(path, &options, &error);
    gobo_scene_release(scene);
    REQUIRE(again);
    CU_ASSERT_STRING_EQUAL(gobo_scene_object_names(again, 0).material, material);
    gobo_scene_release(again);
}

static void a_variant_is_chosen_by_name_or_index(void)
{
    model m;
    start_painted(&m);
    model_set(&m, "materials", "[{'name': 'plain'}, {'name': 'dark'}, {'name': 'sand'}]");
    model_set(&m, "extensionsRequired", "['KHR_materials_variants']");
    model_set(&m, "extensions/KHR_materials_variants/variants",
              "[{'name': 'Night'}, {'name': 'Beach'}, {'name': 'Other'}]");
    model_set(&m, PRIMITIVE "extensions/KHR_materials_variants/mappings",
              "[{'material': 1, 'variants': [0]}, {'material': 2, 'variants': [7, 1]}]");
    const char *path = model_save(&m, "shoe.gltf");
    check_variant(path, NULL, "plain");
    check_variant(path, "beach", "sand");
    check_variant(path, "0", "dark");
    check_variant(path, "Other", "plain");
    CU_ASSERT(!gobo_scene_load(
        path, &(gobo_scene_options){sizeof(gobo_scene_options), .variant = "Day"}, &m.error));
    CHECK_ERROR(&m.error, UNKNOWN_NAME,
                "no variant 'Day'; the scene has these: 0 'Night', 1 'Beach'");
    model_end(&m);
}

static void specular_glossiness_replaces_its_fallback(void)
{
    model m;
    start_painted(&m);
    model_set(&m, "extensionsRequired", "['KHR_materials_pbrSpecularGlossiness']");
    model_set(&m, "materials/0/pbrMetallicRoughness",
              "{'baseColorFactor': [1, 0, 0, 0.5], 'baseColorTexture': {'index': 0},"
              " 'metallicRoughnessTexture': {'index': 0}}");
    model_set(&m, EXTENSION(pbrSpecularGlossiness),
              "{'specularFactor': [0.5, 0.25, 0], 'glossinessFactor': 0.75,"
              " 'specularGlossinessTexture': {'index': 0}}");
    model_load(&m);
    const gobo_scene_material *it = material_of(&m);
    CHECK_FLOATS(it->base_color, 1, 1, 1, 1);
    CHECK_FLOATS(it->specular_color, 0.5, 0.25, 0);
    CHECK_FLOATS(((float[]){it->metallic, it->roughness, it->ior}), 0, 0.25, 0);
    CU_ASSERT(it->flags & GOBO_SCENE_GLOSS_IN_ALPHA &&
              it->maps[GOBO_SCENE_MAP_SPECULAR_COLOR].texture);
    CU_ASSERT(!it->maps[GOBO_SCENE_MAP_BASE_COLOR].texture &&
              !it->maps[GOBO_SCENE_MAP_METALLIC_ROUGHNESS].texture);
    model_end(&m);
}

static void further_layers_have_their_values_and_defaults(void)
{
    model m;
    start_painted(&m);
    model_set(&m, EXTENSION(dispersion), "{'dispersion': 2}");
    model_set(&m, EXTENSION(iridescence),
              "{'iridescenceFactor': 0.5, 'iridescenceThicknessMaximum': 900,"
              " 'iridescenceThicknessTexture': {'index': 0}}");
    model_set(&m, EXTENSION(anisotropy), "{'anisotropyStrength': 0.25, 'anisotropyRotation': -1}");
    model_set(
        &m, EXTENSION(diffuse_transmission),
        "{'diffuseTransmissionFactor': 0.75, 'diffuseTransmissionColorTexture': {'index': 0}}");
    model_load(&m);
    const gobo_scene_material *it = material_of(&m);
    CHECK_FLOATS(((float[]){it->dispersion, it->iridescence, it->iridescence_ior, it->anisotropy,
                            it->anisotropy_rotation, it->diffuse_transmission}),
                 2, 0.5, 1.3, 0.25, -1, 0.75);
    CHECK_FLOATS(it->iridescence_thickness, 100, 900);
    CHECK_FLOATS(it->diffuse_transmission_color, 1, 1, 1);
    CU_ASSERT(it->iridescence_thickness_map.texture && it->diffuse_transmission_color_map.texture &&
              !it->iridescence_map.texture);
    CU_ASSERT_EQUAL(m.data->images.items->uses, GOBO_IMAGE_AS_COLOR | GOBO_IMAGE_AS_DATA);
    CU_ASSERT(m.data->primitives.items->tangents != NULL);
    model_end(&m);
}

/* A channel with keys at 0 and 2 seconds. Returns the path at which to give their values. */
static const char *point_at(model *m, uint32_t channel, const char *pointer)
{
    static char path[64];
    char json[400];
    snprintf(path, sizeof path, "animations/0/channels/%u", channel);
    snprintf(json, sizeof json,
             "{'sampler': %u, 'target': {'path': 'pointer', 'extensions':"
             " {'KHR_animation_pointer': {'pointer': '%s'}}}}",
             channel, pointer);
    model_set(m, path, json);
    snprintf(path, sizeof path, "animations/0/samplers/%u/input", channel);
    MODEL_FLOATS(m, path, "SCALAR", 0, 2);
    snprintf(path, sizeof path, "animations/0/samplers/%u/output", channel);
    return path;
}

static void pointers_animate_materials(void)
{
    model m;
    start_painted(&m);
    model_set(&m, "materials/0/emissiveFactor", "[1, 0.5, 0]");
    model_set(&m, "materials/0/normalTexture", "{'index': 0}");
    MODEL_FLOATS(&m, point_at(&m, 0, "/materials/0/pbrMetallicRoughness/baseColorFactor"), "VEC4",
                 0, 0, 1, 1, 1, 0.5f, 0, 1);
    MODEL_FLOATS(
        &m,
        point_at(&m, 1, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength"),
        "SCALAR", 0, 8);
    MODEL_FLOATS(&m, point_at(&m, 2, "/nodes/0/translation"), "VEC3", 0, 0, 0, 6, 0, 0);
    MODEL_FLOATS(
        &m, point_at(&m, 3, "/materials/0/normalTexture/extensions/KHR_texture_transform/scale"),
        "VEC2", 1, 1, 5, 3);
    MODEL_FLOATS(&m, point_at(&m, 4, "/materials/0/normalTexture/scale"), "SCALAR", 0, 0.5f);
    model_load(&m);
    model_set_time(&m, 1);
    CHECK_FLOATS(material_of(&m)->base_color, 0.5, 0.25, 0.5, 1);
    CHECK_FLOATS(material_of(&m)->emissive, 4, 2, 0);
    CHECK_FLOATS(material_of(&m)->maps[GOBO_SCENE_MAP_NORMAL].scale, 3, 2);
    CHECK_FLOATS(&material_of(&m)->maps[GOBO_SCENE_MAP_NORMAL].strength, 0.25);
    CHECK_FLOATS(m.data->instances.items->world.row[0], 1, 0, 0, 3);
    CU_ASSERT_EQUAL(m.data->changed.materials.count, 1);
    CU_ASSERT_EQUAL(m.warning_count, 0);
    REQUIRE(gobo_scene_play(m.scene, "none", &m.error));
    model_set_time(&m, 1);
    CHECK_FLOATS(material_of(&m)->base_color, 1, 1, 1, 1);
    CHECK_FLOATS(material_of(&m)->emissive, 1, 0.5, 0);
    model_end(&m);
}

static void pointers_animate_lights_cameras_and_visibility(void)
{
#define SPOT "/extensions/KHR_lights_punctual/lights/0/"
    model m;
    model_start_triangle(&m);
    model_set(&m, "extensions/KHR_lights_punctual/lights",
              "[{'type': 'spot', 'color': [0, 0, 0], 'intensity': 7}]");
    model_set(&m, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    model_set(&m, "nodes/0/extensions/KHR_lights_punctual/light", "0");
    model_set(&m, "nodes/0/camera", "0");
    MODEL_FLOATS(&m, point_at(&m, 0, SPOT "spot/innerConeAngle"), "SCALAR", 0, 1.2f);
    MODEL_FLOATS(&m, point_at(&m, 1, "/cameras/0/perspective/yfov"), "SCALAR", 1, 0.5f);
    MODEL_FLOATS(&m, point_at(&m, 2, SPOT "spot/outerConeAngle"), "SCALAR", 0.1f, 1.3f);
    MODEL_FLOATS(&m, point_at(&m, 3, SPOT "color"), "VEC3", 0, 0, 0, 0, 1, 0);
    MODEL_DATA(&m, point_at(&m, 4, "/nodes/0/extensions/KHR_node_visibility/visible"), uint8_t,
               GLTF_UNSIGNED_BYTE, "SCALAR", 1, 0);
    model_set(&m, "animations/0/samplers/4/interpolation", "'STEP'");
    model_load(&m);
    CHECK_FLOATS(m.data->lights.items->color, 0, 0, 0);
    model_set_time(&m, 1);
    const gobo_light_data *spot = m.data->lights.items;
    CHECK_FLOATS(((float[]){spot->inner_angle, spot->outer_angle, spot->intensity, spot->color[1]}),
                 0.6, 0.7, 7, 0.5);
    gobo_view_data view;
    REQUIRE(gobo_scene_view(m.scene, NULL, 1, &view, &m.error));
    CHECK_FLOATS(&view.fov, 0.75);
    CU_ASSERT(!(m.data->instances.items->flags & GOBO_INSTANCE_HIDDEN));
    model_set_time(&m, 2);
    CU_ASSERT(m.data->instances.items->flags & GOBO_INSTANCE_HIDDEN);
    model_end(&m);
}

static void a_pointer_moves_one_weight(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, PRIMITIVE "targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    model_set(&m, "meshes/0/weights", "[0.25, 0]");
    MODEL_FLOATS(&m, point_at(&m, 0, "/nodes/0/weights/1"), "SCALAR", 0, 1);
    model_load(&m);
    model_set_time(&m, 1);
    CHECK_FLOATS(m.data->weights.items, 0.25, 0.5);
    model_end(&m);
}

static void other_pointers_get_one_warning(void)
{
    static const char *const pointers[] = {"/materials/0/doubleSided",
                                           "/materials/1/alphaCutoff",
                                           "/nodes/0/weights/0",
                                           "/nodes/4294967296/scale",
                                           "/nodes/0x/scale",
                                           "/cameras",
                                           ""};
    model m;
    start_painted(&m);
    for (uint32_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        MODEL_FLOATS(&m, point_at(&m, i, pointers[i]), "SCALAR", 0, 1);
    model_load(&m);
    CU_ASSERT_EQUAL(m.warning_count, 1);
    CHECK_CONTAINS(m.warnings, "/materials/0/doubleSided cannot be animated");
    MODEL_FLOATS(&m, point_at(&m, 0, "/materials/0/emissiveFactor"), "SCALAR", 0, 1);
    model_check_refused(&m, "animations[0].samplers[0].output", "3");
    model_end(&m);
}

TEST_MAIN(TEST(a_variant_is_chosen_by_name_or_index),
          TEST(specular_glossiness_replaces_its_fallback),
          TEST(further_layers_have_their_values_and_defaults), TEST(pointers_animate_materials),
          TEST(pointers_animate_lights_cameras_and_visibility), TEST(a_pointer_moves_one_weight),
          TEST(other_pointers_get_one_warning))
