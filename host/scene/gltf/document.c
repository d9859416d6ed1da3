/* From a file's bytes to JSON that this reader understands: GLB, the version, the extensions. */
#include "scene/gltf/reader.h"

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
        return gltf_fail(root, NULL, "GLB version %u is not supported, only 2", version);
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
    reader->root.json = json_loadb((const char *)text.data, text.size,
                                   JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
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
        return gltf_fail(&asset, "version", "glTF %.20s is not supported, only 2.0", version);
    return !least || !strcmp(least, "2.0") ||
           gltf_fail(&asset, "minVersion", "glTF %.20s is not supported, only 2.0", least);
}

/* NULL if this build reads the extension. */
static const char *why_unsupported(const char *name)
{
    static const char *const built_in[] = {
        "EXT_mesh_gpu_instancing", "KHR_lights_punctual",
        "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
        "KHR_materials_ior",       "KHR_materials_sheen",
        "KHR_materials_specular",  "KHR_materials_transmission",
        "KHR_materials_unlit",     "KHR_materials_volume",
        "KHR_mesh_quantization",   "KHR_node_visibility",
        "KHR_texture_transform",
    };
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
        if (!strcmp(name, built_in[i]))
            return NULL;
    if (!strcmp(name, "KHR_draco_mesh_compression"))
        return GOBO_HAS_DRACO ? NULL : "needs Draco, which this build of Gobo lacks";
    if (!strcmp(name, "EXT_meshopt_compression"))
        return GOBO_HAS_MESHOPT ? NULL : "needs meshoptimizer, which this build of Gobo lacks";
    if (!strcmp(name, "EXT_texture_webp"))
        return gobo_webp_available() ? NULL : "needs libwebp, which this build of Gobo lacks";
    return "is not supported";
}

static void check_extensions(const gltf_at *root, const char *list, bool required)
{
    json_t *seen = json_object();
    for (uint32_t i = 0; i < gltf_count(root, list); i++) {
        gltf_at element = gltf_element(root, list, i);
        const char *name = gltf_string(&element, NULL), *why = name ? why_unsupported(name) : NULL;
        if (!why || json_object_get(seen, name))
            continue;
        if (required)
            gltf_report(&element, NULL, "the file requires %.100s, which %s", name, why);
        else if (json_object_set_new_nocheck(seen, name, json_null()))
            gltf_report(root, NULL, "out of memory");
        else
            gltf_warn(&element, NULL, "%.100s %s, and is ignored", name, why);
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
