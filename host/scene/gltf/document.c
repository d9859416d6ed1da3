/* From a file's bytes to JSON that this reader understands: GLB, the version, the extensions. */
#include "scene/gltf/reader.h"

#include "base/json.h"

#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static uint32_t load_word(const unsigned char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static bool split_glb(gltf_reader *reader, gobo_bytes file, gobo_bytes *text)
{
    const gltf_at *root = &reader->root;
    if (file.size < GLB_HEADER_SIZE)
        return gltf_fail(root, NULL, "cut short within the GLB header");
    uint32_t version = load_word(file.data + 4), length = load_word(file.data + 8);
    if (version != 2)
        return gltf_fail_as(root, NULL, UNSUPPORTED, "GLB version %u is not supported, only 2",
                            version);
    if (length > file.size)
        return gltf_fail(root, NULL,
                         "cut short: the GLB header gives %u bytes, but the file has %zu", length,
                         file.size);
    *text = (gobo_bytes){0};
    for (uint64_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
        const unsigned char *header = file.data + at;
        gobo_bytes chunk = {header + CHUNK_HEADER_SIZE, load_word(header)};
        at += CHUNK_HEADER_SIZE + (uint64_t)chunk.size;
        if (at > length)
            return gltf_fail(root, NULL, "cut short: a GLB chunk of %zu bytes runs past the end",
                             chunk.size);
        if (!text->data && !memcmp(header + 4, "JSON", 4))
            *text = chunk;
        else if (!reader->binary_chunk.data && !memcmp(header + 4, "BIN", 4))
            reader->binary_chunk = chunk;
    }
    return text->data || gltf_fail(root, NULL, "the GLB has no JSON chunk");
}

static bool parse(gltf_reader *reader, gobo_bytes text)
{
    const gltf_at *root = &reader->root;
    if (text.size >= 3 && !memcmp(text.data, "\xef\xbb\xbf", 3))
        text = (gobo_bytes){text.data + 3, text.size - 3};
    if (memchr(text.data, 0, GOBO_MIN(text.size, 4)))
        return gltf_fail(root, NULL, "not a glTF file, or one in UTF-16: glTF must be UTF-8");
    while (text.size && !text.data[text.size - 1]) /* some exporters pad a chunk with zeros */
        text.size--;
    if (!text.size)
        return gltf_fail(root, NULL, "the file is empty");
    json_error_t error;
    reader->root.json = gobo_json_parse((const char *)text.data, text.size,
                                        JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!reader->root.json && json_error_code(&error) == json_error_out_of_memory)
        return gltf_fail_memory(root);
    if (!reader->root.json)
        return gltf_fail(root, NULL, "%s: line %d, column %d: %s",
                         json_error_code(&error) == json_error_premature_end_of_input
                             ? "cut short"
                             : "neither GLB nor valid glTF JSON",
                         error.line, error.column, error.text);
    return true;
}

static bool check_version(const gltf_at *root)
{
    gltf_at asset = gltf_object(root, "asset");
    const char *version = gltf_string(&asset, "version");
    const char *least = gltf_string(&asset, "minVersion");
    if (!version)
        return gltf_fail(&asset, "version", "missing, so this is not a glTF file");
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        return gltf_fail_as(&asset, "version", UNSUPPORTED, "glTF %.20s is not supported, only 2.0",
                            version);
    return !least || !strcmp(least, "2.0") ||
           gltf_fail_as(&asset, "minVersion", UNSUPPORTED, "glTF %.20s is not supported, only 2.0",
                        least);
}

static bool is_supported(const char *name)
{
    static const char *const supported[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_animation_pointer",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_anisotropy",
        "KHR_materials_clearcoat",
        "KHR_materials_diffuse_transmission",
        "KHR_materials_dispersion",
        "KHR_materials_emissive_strength",
        "KHR_materials_ior",
        "KHR_materials_iridescence",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_sheen",
        "KHR_materials_specular",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_materials_volume",
        "KHR_mesh_quantization",
        "KHR_node_visibility",
        "KHR_texture_transform",
    };
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++)
        if (!strcmp(name, supported[i]))
            return true;
    return false;
}

static void check_extensions(const gltf_at *root, const char *list, bool required)
{
    json_t *seen = json_object();
    for (uint32_t i = 0; i < gltf_count(root, list); i++) {
        gltf_at element = gltf_element(root, list, i);
        const char *name = gltf_string(&element, NULL);
        if (!name || is_supported(name) || json_object_get(seen, name))
            continue;
        if (required)
            gltf_report_as(&element, NULL, GOBO_ERROR_UNSUPPORTED,
                           "the file requires %.100s, which is not supported", name);
        else if (json_object_set_new_nocheck(seen, name, json_null()))
            gltf_report_memory(root);
        else
            gltf_warn(&element, NULL, "%.100s is not supported, and is ignored", name);
    }
    json_decref(seen);
}

bool gltf_open_document(gltf_reader *reader, gobo_bytes file)
{
    gobo_bytes text = file;
    bool is_glb = file.size >= 4 && !memcmp(file.data, "glTF", 4);
    if ((is_glb && !split_glb(reader, file, &text)) || !parse(reader, text) ||
        !check_version(&reader->root))
        return false;
    check_extensions(&reader->root, "extensionsRequired", true);
    check_extensions(&reader->root, "extensionsUsed", false);
    return !reader->failed;
}
