#include "renderer/build/pictures.h"

#include "base/thread.h"

#include <gobo/image.h>
#include <gobo/sdk.h>

#include <stdlib.h>

enum {
    CUBE_FACES = 6
};

static size_t row_bytes(const gobo_image *image)
{
    return (size_t)image->width * (image->format == GOBO_IMAGE_RGBA8 ? 4 : 4 * sizeof(float));
}

static uint32_t half(uint32_t side)
{
    return GOBO_MAX(side / 2, 1);
}

/* Replaces an image with its next mip, in place. Each texel is the mean of the 2 x 2 texels at its
 * centre, as from a blit with a linear filter. */
static void halve(gobo_image *image)
{
    size_t width = image->width, height = image->height;
    image->width = half(image->width);
    image->height = half(image->height);
    unsigned char *bytes = image->pixels;
    float *floats = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height * 4; i++) {
        size_t x = i / 4 % image->width * width / image->width;
        size_t y = i / 4 / image->width * height / image->height;
        size_t at = (y * width + x) * 4 + i % 4;
        size_t right = width > 1 ? 4 : 0, down = height > 1 ? width * 4 : 0;
        if (image->format == GOBO_IMAGE_RGBA8)
            bytes[i] = (unsigned char)((bytes[at] + bytes[at + right] + bytes[at + down] +
                                        bytes[at + down + right] + 2) /
                                       4);
        else
            floats[i] =
                (floats[at] + floats[at + right] + floats[at + down] + floats[at + down + right]) /
                4;
    }
}

/* The bottom row takes the place of the top one. */
static void flip(const gobo_image *image)
{
    size_t row = row_bytes(image);
    unsigned char *top = image->pixels, *bottom = top + (image->height - 1) * row;
    for (; top < bottom; top += row, bottom -= row) {
        for (size_t i = 0; i < row; i++) {
            unsigned char byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
    }
}

static bool load_layer(const char *path, uint32_t flags, gobo_image *image, gobo_error *error)
{
    if (!(flags & GOBO_LOAD_RAW ? gobo_image_load : gobo_image_import)(path, image, error))
        return false;
    if (flags & GOBO_LOAD_FLIP)
        flip(image);
    if (flags & GOBO_LOAD_RAW || !(flags & GOBO_LOAD_MIPS) || image->format != GOBO_IMAGE_RGBA8)
        return true;
    /* Mips of colour are means of light, not of sRGB codes. */
    gobo_image codes = *image;
    *image = (gobo_image){0};
    bool converted = gobo_image_convert(&codes, GOBO_IMAGE_RGBA32F, image, error);
    gobo_image_free(&codes);
    return converted;
}

/* Each mip's layers, tightly packed, on the heap. It uses up the images. */
static void *pack(gobo_image *layers, uint32_t count, uint32_t mips)
{
    size_t bytes = 0;
    gobo_image level = layers[0];
    for (uint32_t mip = 0; mip < mips; mip++) {
        bytes += row_bytes(&level) * level.height * count;
        level.width = half(level.width);
        level.height = half(level.height);
    }
    char *data = malloc(bytes), *next = data;
    for (uint32_t i = 0; data && i < mips * count; i++) {
        gobo_image *layer = &layers[i % count];
        if (i >= count)
            halve(layer);
        memcpy(next, layer->pixels, row_bytes(layer) * layer->height);
        next += row_bytes(layer) * layer->height;
    }
    return data;
}

static gobo_resource create(gobo_task *task, const gobo_picture_desc *desc, gobo_image *layers,
                            uint32_t count)
{
    bool raw = desc->flags & GOBO_LOAD_RAW;
    gobo_texture_desc texture = {
        .size = sizeof texture,
        .format = layers->format != GOBO_IMAGE_RGBA8 ? GOBO_FORMAT_RGBA32F
                  : raw                              ? GOBO_FORMAT_RGBA8
                                                     : GOBO_FORMAT_RGBA8_SRGB,
        .name = desc->name,
        .meaning = raw ? NULL : GOBO_MEANING_COLOR,
        .width = layers->width,
        .height = layers->height,
        .mips = 1,
        .shape = desc->faces ? GOBO_SHAPE_CUBE : GOBO_SHAPE_2D,
    };
    while (desc->flags & GOBO_LOAD_MIPS && GOBO_MAX(texture.width, texture.height) >> texture.mips)
        texture.mips++;
    void *packed = NULL;
    if (count * texture.mips > 1 && !(packed = pack(layers, count, texture.mips)))
        gobo_node_fail_memory(gobo_node_of(task));
    texture.data = packed ? packed : layers->pixels;
    gobo_resource handle = task->gpu->create_texture(task, &texture);
    free(packed);
    return handle;
}

static gobo_resource load_picture(gobo_task *task, const gobo_picture_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_picture_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    gobo_image layers[CUBE_FACES] = {{0}};
    uint32_t count = desc.faces ? CUBE_FACES : 1;
    for (uint32_t i = 0; i < count && !*node->failed; i++) {
        const char *path = desc.faces ? desc.faces[i] : desc.path;
        gobo_error error;
        if (!path)
            gobo_node_fail(node, "load_picture: expected a path, or six faces");
        else if (gobo_node_depend_on(node, path, "load_picture") &&
                 !load_layer(path, desc.flags, &layers[i], &error))
            gobo_node_fail_with(node, &error);
        else if (layers[i].width != layers->width || layers[i].height != layers->height ||
                 layers[i].format != layers->format)
            gobo_node_fail_as(node, WRONG_KIND,
                              "%s: the faces of a cube map must have one size and depth", path);
    }
    gobo_resource handle = *node->failed ? 0 : create(task, &desc, layers, count);
    for (uint32_t i = 0; i < count; i++)
        gobo_image_free(&layers[i]);
    return handle;
}

typedef struct parallel_jobs {
    gobo_caller *caller;
    void (*job)(void *user, uint32_t index);
    void *user;
    atomic_bool thrown; /* then the first job that did has written `exception` */
    gobo_error exception;
} parallel_jobs;

static void run_job(void *user, uint32_t index)
{
    parallel_jobs *jobs = user;
    gobo_error why;
    if (!gobo_try_job(jobs->job, jobs->user, index, &why) && !atomic_exchange(&jobs->thrown, true))
        jobs->exception = why;
    gobo_call_progress(jobs->caller);
}

static void parallel_for(gobo_task *task, uint32_t count, void (*job)(void *user, uint32_t index),
                         void *user)
{
    gobo_node *node = gobo_node_of(task);
    parallel_jobs jobs = {&node->runtime->calls->build, job, user};
    if (gobo_node_may(node, GOBO_PHASE_SETUP | GOBO_PHASE_DECLARE | GOBO_PHASE_RECORD,
                      "parallel_for"))
        gobo_parallel_for(count, run_job, &jobs);
    if (jobs.thrown)
        gobo_node_fail_with(node, &jobs.exception);
}

const gobo_files_api gobo_files_table = {
    .size = sizeof(gobo_files_api),
    .load_picture = load_picture,
    .test_path = gobo_api_test_path,
    .list_folder = gobo_api_list_folder,
    .read_cache = gobo_api_read_cache,
    .write_cache = gobo_api_write_cache,
    .parallel_for = parallel_for,
    .beside = gobo_api_beside,
};

/* ---- A document's pictures. Each is loaded by a task of the host's, and so it is watched, and
 * kept from build to build, as any task's file is. ---- */

enum {
    PARAM_FILE,
    PARAM_FLAGS
};

static gobo_status load_for_document(gobo_task *task)
{
    gobo_resource *picture = task->state;
    *picture = load_picture(task, GOBO_DESC(gobo_picture_desc, .name = "file",
                                            .path = gobo_text(task, PARAM_FILE),
                                            .flags = (uint32_t)gobo_int(task, PARAM_FLAGS)));
    return GOBO_OK;
}

static const gobo_param loader_params[] = {{"file", "", .type = GOBO_PARAM_FILE},
                                           {"flags", "", .type = GOBO_PARAM_INT}};
static const gobo_library loader_library = {{.name = "gobo", .version = ""}, "(linked in)"};
static const gobo_type loader = {
    .vtable = {.id = "picture", .state_size = sizeof(gobo_resource), .init = load_for_document},
    .rows = {.params = loader_params, .param_count = GOBO_COUNT(loader_params)},
    .library = &loader_library,
};

gobo_res *gobo_picture_add(gobo_node *owner, const gobo_document *document,
                           const gobo_graph_texture *texture)
{
    gobo_build *build = owner->build;
    const char *meaning = texture->desc.meaning ? texture->desc.meaning : GOBO_MEANING_COLOR;
    uint32_t flags = (gobo_meaning_refines(meaning, GOBO_MEANING_COLOR) ? 0 : GOBO_LOAD_RAW) |
                     (texture->desc.mips > 1 ? GOBO_LOAD_MIPS : 0);
    gobo_assignment *settings = gobo_node_alloc(build->host, 2, sizeof *settings);
    const char *path = gobo_document_resolve(document, texture->file, &build->arena);
    const char *flags_text = gobo_arena_print(&build->arena, "%u", flags);
    if (!path || !flags_text)
        gobo_node_fail_memory(build->host);
    gobo_node *node = gobo_node_create(build, owner, &loader, texture->desc.name,
                                       gobo_arena_print(&build->arena, "%s picture %u '%s'",
                                                        owner->key, flags, texture->desc.name));
    if (build->failed)
        return NULL;
    settings[0] = (gobo_assignment){"file", path, .next = &settings[1]};
    settings[1] = (gobo_assignment){"flags", flags_text};
    node->settings = settings;
    gobo_res *picture = gobo_node_start(node)
                            ? gobo_node_add_own(node, *(const gobo_resource *)node->task.state)
                            : NULL;
    if (picture)
        picture->meaning = meaning;
    return picture;
}
