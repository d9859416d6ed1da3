/* KHR_materials_variants. Only the materials of the chosen variant are read. */
#include "scene/gltf/reader.h"

#define VARIANTS "KHR_materials_variants"

static const char *name_of(const gobo_scene *scene, uint32_t index)
{
    return scene->variants.items[index];
}

const char *gobo_scene_variant_name(const gobo_scene *scene, uint32_t index)
{
    return scene && index < scene->variants.count ? name_of(scene, index) : NULL;
}

void gltf_choose_variant(gltf_reader *reader)
{
    gobo_scene *scene = reader->scene;
    gltf_at holder, extension = gltf_extension(&reader->root, VARIANTS, &holder);
    for (uint32_t i = 0; i < gltf_count(&extension, "variants"); i++) {
        gltf_at variant = gltf_item(&extension, "variants", i);
        const char *name = gltf_string(&variant, "name");
        if (!gobo_scene_keep_name(scene, &name, "", NULL) || !GOBO_PUSH(scene->variants, name))
            gltf_report_memory(&variant);
    }
    reader->variant = GOBO_NO_INDEX;
    scene->chosen_variant = reader->options.variant;
    if (!scene->chosen_variant || reader->failed)
        return;
    gobo_error error;
    reader->variant = gobo_scene_choose(scene, "variant", scene->chosen_variant,
                                        scene->variants.count, name_of, &error);
    if (reader->variant == GOBO_NO_INDEX)
        gltf_report_as(&reader->root, NULL, GOBO_ERROR_UNKNOWN_NAME, "%s", error.message);
    else if (!gobo_scene_keep_name(scene, &scene->chosen_variant, NULL, NULL))
        gltf_report_memory(&reader->root);
}

gltf_material gltf_material_of_primitive(const gltf_at *at)
{
    uint32_t chosen = at->reader->variant;
    gltf_at holder, extension = gltf_extension(at, VARIANTS, &holder);
    for (uint32_t i = 0; chosen != GOBO_NO_INDEX && i < gltf_count(&extension, "mappings"); i++) {
        gltf_at mapping = gltf_item(&extension, "mappings", i);
        for (uint32_t j = 0; j < gltf_count(&mapping, "variants"); j++) {
            gltf_at variant = gltf_element(&mapping, "variants", j);
            if (gltf_whole(&variant, NULL, GOBO_NO_INDEX) == chosen &&
                gltf_require(&mapping, "material"))
                return gltf_get_material(&mapping);
        }
    }
    return gltf_get_material(at);
}
