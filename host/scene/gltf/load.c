/* The order in which a file is read. */
#include "scene/gltf/reader.h"

#include "base/file.h"
#include "base/thread.h"
#include "scene/geometry.h"

#include <stdlib.h>

static void *make_table(gltf_reader *reader, const char *list, size_t size)
{
    return gltf_allocate_scratch(&reader->root, gltf_count(&reader->root, list), size);
}

static bool make_tables(gltf_reader *reader)
{
    reader->buffers = make_table(reader, "buffers", sizeof *reader->buffers);
    reader->views = make_table(reader, "bufferViews", sizeof *reader->views);
    reader->accessors = make_table(reader, "accessors", sizeof *reader->accessors);
    reader->images = make_table(reader, "images", sizeof *reader->images);
    reader->textures = make_table(reader, "textures", sizeof *reader->textures);
    reader->materials = make_table(reader, "materials", sizeof *reader->materials);
    reader->meshes = make_table(reader, "meshes", sizeof *reader->meshes);
    reader->skins = make_table(reader, "skins", sizeof *reader->skins);
    reader->buffer_uris = json_object();
    reader->image_uris = json_object();
    if (!reader->buffer_uris || !reader->image_uris)
        gltf_report_memory(&reader->root);
    return !reader->failed;
}

static void free_sources(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->blocks.count; i++)
        free(reader->blocks.items[i]);
    free((void *)reader->blocks.items);
    free(reader->numbers.items);
    json_decref(reader->root.json);
    json_decref(reader->buffer_uris);
    json_decref(reader->image_uris);
    gobo_arena_free(&reader->arena);
    reader->root.json = NULL;
}

typedef struct finishing {
    gobo_scene_data *data;
    atomic_bool failed;
} finishing;

static void finish_primitive(void *user, uint32_t index)
{
    finishing *work = user;
    gobo_primitive_data *primitive = &work->data->primitives.items[index];
    const gobo_scene_material *material = &work->data->materials.items[primitive->material].values;
    if (!gobo_primitive_finish(primitive, gobo_scene_normal_map(material)))
        work->failed = true;
}

static void check_joints(gltf_reader *reader, uint32_t index)
{
    const gobo_scene *scene = reader->scene;
    const gobo_node *node = &scene->nodes.items[index];
    if (node->carries[GOBO_CARRIES_SKIN] == GOBO_NO_INDEX)
        return;
    uint32_t count = scene->skins.items[node->carries[GOBO_CARRIES_SKIN]].joint_count;
    const gobo_index_list *list = &scene->meshes.items[node->carries[GOBO_CARRIES_MESH]].primitives;
    const gltf_at at = {reader, &reader->root, "nodes", index, NULL};
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t needed = scene->data.primitives.items[list->items[i]].joint_count;
        if (needed > count)
            gltf_report(&at, "skin",
                        "primitive %u of the mesh uses joint %u, out of range for "
                        "the skin's %u",
                        i, needed - 1, count);
    }
}

/* Nothing here needs the file any more, so its memory is free for what is generated. */
static void finish(gltf_reader *reader)
{
    gobo_scene *scene = reader->scene;
    finishing work = {.data = &scene->data};
    gobo_parallel_for(scene->data.primitives.count, finish_primitive, &work);
    if (work.failed)
        gltf_report_memory(&reader->root);
    for (uint32_t i = 0; i < scene->nodes.count && !reader->failed; i++)
        check_joints(reader, i);
    if (reader->failed)
        return;
    gobo_scene_set_time(scene, 0);
    gobo_error error;
    if (!gobo_scene_update(scene, &error))
        gltf_report_error(&reader->root, "nodes", &error);
    else if (!scene->data.instances.count)
        gltf_warn(&reader->root, NULL, "the scene has nothing to draw");
}

static bool start(gltf_reader *reader)
{
    const gobo_scene_options *options = &reader->options;
    gobo_scene *scene = reader->scene = gobo_scene_create(NULL);
    const char *path = reader->path;
    if (!scene || !gobo_scene_keep_name(scene, &path, NULL, NULL) || !GOBO_PUSH(scene->files, path))
        return gltf_fail_memory(&reader->root);
    scene->logger = (gobo_logger){options->log, options->user};
    scene->progress = options->progress;
    scene->choice = options->scene;
    return gltf_allow_folders(reader, options->allowed_folders);
}

gobo_scene *gltf_read(const char *path, void *bytes, size_t size, bool sealed,
                      const gobo_scene_options *options, gobo_error *error)
{
    gltf_reader reader = {.path = path, .sealed = sealed, .error = error, .bytes_read = size};
    gobo_struct_read(&reader.options, sizeof reader.options, options);
    reader.root = (gltf_at){.reader = &reader, .index = GOBO_NO_INDEX};
    if (start(&reader) && gltf_open_document(&reader, (gobo_bytes){bytes, size}) &&
        make_tables(&reader)) {
        if (!reader.binary_chunk.data) {
            free(bytes);
            bytes = NULL;
        }
        gltf_choose_variant(&reader);
        gltf_read_lights(&reader);
        gltf_read_cameras(&reader);
        gltf_read_nodes(&reader, reader.options.scene);
        gltf_read_clips(&reader);
    }
    free(bytes);
    free_sources(&reader);
    if (!reader.failed)
        finish(&reader);
    if (!reader.failed)
        return reader.scene;
    gobo_scene_release(reader.scene);
    return NULL;
}

gobo_scene *gobo_scene_load(const char *path, const gobo_scene_options *options, gobo_error *error)
{
    gobo_scene_options own;
    gobo_struct_read(&own, sizeof own, options);
    if (own.folder_to_allow && own.folder_to_allow_room)
        *own.folder_to_allow = 0;
    size_t size;
    void *bytes = gobo_file_read(path ? path : "", GLTF_FILE_LIMIT, &size, error);
    return bytes ? gltf_read(path, bytes, size, false, options, error) : NULL;
}

gobo_scene_options gobo_scene_load_options(const gobo_scene *scene)
{
    return (gobo_scene_options){.size = sizeof(gobo_scene_options),
                                .scene = scene->choice,
                                .log = scene->logger.write,
                                .progress = scene->progress,
                                .user = scene->logger.user,
                                .allowed_folders = scene->allowed_folders,
                                .variant = scene->chosen_variant};
}
