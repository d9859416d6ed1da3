/* Images, their decoding, and textures. */
#include "scene/private.h"

#include "base/thread.h"
#include "media/codec.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_AHEAD_BYTES = 512 << 20
};

static gobo_scene_id push_image(gobo_scene *scene, gobo_image_data image, gobo_error *error)
{
    image.version = scene->data.version + 1;
    if (!GOBO_PUSH(scene->data.images, image)) {
        free(image.bytes);
        return gobo_error_memory(error);
    }
    scene->restructured = true;
    return gobo_scene_make_id(scene, GOBO_SCENE_IMAGE, scene->data.images.count - 1);
}

static void adopt_pixels(gobo_image_data *image, const gobo_image *pixels)
{
    image->width = pixels->width;
    image->height = pixels->height;
    image->encoded = false;
    image->ahead = NULL;
    image->bytes = pixels->pixels;
    image->size = gobo_image_size(pixels);
}

gobo_scene_id gobo_scene_add_image(gobo_scene *scene, const gobo_image *image, gobo_error *error)
{
    gobo_image copy;
    gobo_image_data added = {0};
    if (!gobo_image_convert(image, GOBO_IMAGE_RGBA8, &copy, error))
        return 0;
    adopt_pixels(&added, &copy);
    return push_image(scene, added, error);
}

gobo_scene_id gobo_scene_add_encoded_image(gobo_scene *scene, const char *name, void *bytes,
                                           size_t size, gobo_error *error)
{
    gobo_image header;
    if (!gobo_image_measure((gobo_bytes){bytes, size}, &header, error) ||
        !gobo_scene_keep_name(scene, &name, NULL, error)) {
        free(bytes);
        return 0;
    }
    gobo_image_data image = {.width = header.width,
                             .height = header.height,
                             .encoded = true,
                             .bytes = bytes,
                             .size = size,
                             .name = name};
    return push_image(scene, image, error);
}

bool gobo_scene_set_image(gobo_scene *scene, gobo_scene_id id, const gobo_image *image,
                          gobo_error *error)
{
    uint32_t index;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_IMAGE, false, &index, error) ||
        !gobo_image_check(image, error))
        return false;
    gobo_image_data *own = &scene->data.images.items[index];
    if (!gobo_scene_touch(scene, &scene->dirty_images, index, &own->version, error))
        return false;
    bool same_size = image->width == own->width && image->height == own->height;
    if (same_size && !own->encoded && image->format == GOBO_IMAGE_RGBA8) {
        memcpy(own->bytes, image->pixels, own->size);
        return true;
    }
    gobo_image copy;
    if (!gobo_image_convert(image, GOBO_IMAGE_RGBA8, &copy, error))
        return false;
    free(own->bytes);
    adopt_pixels(own, &copy);
    scene->restructured |= !same_size;
    return true;
}

gobo_scene_id gobo_scene_add_texture(gobo_scene *scene, const gobo_scene_texture *texture,
                                     gobo_error *error)
{
    gobo_scene_texture own;
    uint32_t image;
    if (!gobo_scene_read_struct(&own, sizeof own, texture, "gobo_scene_texture", error) ||
        !gobo_scene_resolve(scene, own.image, GOBO_SCENE_IMAGE, false, &image, error))
        return 0;
    if (own.wrap_u > GOBO_SCENE_MIRROR || own.wrap_v > GOBO_SCENE_MIRROR ||
        own.mag_filter > GOBO_SCENE_NEAREST || own.min_filter > GOBO_SCENE_NEAREST ||
        own.mip_filter > GOBO_SCENE_NO_MIPS)
        return gobo_error_as(error, BAD_VALUE, "the texture has an unknown wrap or filter");
    if (!GOBO_PUSH(scene->data.textures, own))
        return gobo_error_memory(error);
    scene->restructured = true;
    return gobo_scene_make_id(scene, GOBO_SCENE_TEXTURE, scene->data.textures.count - 1);
}

typedef struct decoding {
    gobo_scene *scene;
    const gobo_image_job *jobs;
    gobo_lock *lock;         /* NULL: on one thread */
    const atomic_bool *stop; /* NULL unless this is ahead of need */
    uint32_t total;          /* of the scene's pictures that need decoding */
} decoding;

static void fill_neutral(const gobo_image *target, uint32_t uses)
{
    static const unsigned char white[4] = {255, 255, 255, 255}, flat[4] = {128, 128, 255, 255};
    const unsigned char *pixel = uses & GOBO_IMAGE_AS_NORMAL ? flat : white;
    for (size_t i = 0, size = gobo_image_size(target); i < size; i += 4)
        memcpy((unsigned char *)target->pixels + i, pixel, 4);
}

static void report(const decoding *work, const gobo_image_data *image, const char *failure)
{
    gobo_scene *scene = work->scene;
    if (work->lock)
        gobo_lock_take(work->lock);
    if (failure)
        gobo_logger_say(&scene->logger, GOBO_LOG_WARNING, "%s: %s: %s; using a neutral stand-in",
                        gobo_scene_file(scene, 0), image->name, failure);
    if (scene->progress && scene->images_decoded < work->total)
        scene->progress(scene->logger.user, "textures", ++scene->images_decoded, work->total);
    if (work->lock)
        gobo_lock_give(work->lock);
}

static size_t decoded_size(const gobo_image_data *image)
{
    return gobo_image_size(&(gobo_image){image->width, image->height, GOBO_IMAGE_RGBA8});
}

size_t gobo_image_decoded_size(const gobo_image_data *image)
{
    return gobo_image_has_mips(image) ? gobo_mips_size(image->width, image->height)
                                      : decoded_size(image);
}

static void decode_into(const decoding *work, gobo_image_data *image, void *pixels)
{
    if (image->ahead || !image->encoded) {
        memcpy(pixels, image->ahead ? image->ahead : image->bytes, decoded_size(image));
        image->ahead = NULL;
        return;
    }
    gobo_image target = {.width = image->width, .height = image->height, .pixels = pixels};
    gobo_error error;
    bool done = gobo_image_unpack((gobo_bytes){image->bytes, image->size}, &target, &error);
    if (!done)
        fill_neutral(&target, image->uses);
    image->ahead = work->stop ? pixels : NULL;
    report(work, image, done ? NULL : error.message);
}

static void decode_one(void *user, uint32_t index)
{
    const decoding *work = user;
    const gobo_image_job *job = &work->jobs[index];
    gobo_image_data *image = &work->scene->data.images.items[job->image];
    if (work->stop && *work->stop)
        return;
    /* Mapped memory can be slow to read, so mips are made elsewhere if there is room. */
    bool with_mips = !work->stop && gobo_image_has_mips(image);
    void *scratch = with_mips ? malloc(gobo_image_decoded_size(image)) : NULL;
    void *pixels = scratch ? scratch : job->pixels;
    decode_into(work, image, pixels);
    if (with_mips)
        gobo_mips_make(pixels, image->width, image->height,
                       image->alpha_uses == GOBO_ALPHA_MASKS ? image->cutoff : 0);
    if (scratch)
        memcpy(job->pixels, scratch, gobo_image_decoded_size(image));
    free(scratch);
}

static void decode_all(decoding work, uint32_t count)
{
    gobo_scene *scene = work.scene;
    const gobo_image_data *images = scene->data.images.items;
    uint32_t encoded = 0;
    for (uint32_t i = 0; i < count; i++)
        encoded += images[work.jobs[i].image].encoded;
    for (uint32_t i = 0; encoded && i < scene->data.images.count; i++)
        work.total += images[i].encoded && images[i].uses;
    work.lock = encoded > 1 ? gobo_lock_create() : NULL;
    if (work.lock)
        gobo_parallel_for(count, decode_one, &work);
    else
        for (uint32_t i = 0; i < count; i++)
            decode_one(&work, i);
    gobo_lock_destroy(work.lock);

    bool waiting = false;
    for (uint32_t i = 0; scene->ahead.bytes && i < scene->data.images.count; i++)
        waiting |= images[i].ahead != NULL;
    if (!waiting)
        gobo_unmap(&scene->ahead);
}

void gobo_scene_decode_images(gobo_scene *scene, const gobo_image_job *jobs, uint32_t count)
{
    decode_all((decoding){.scene = scene, .jobs = jobs}, count);
}

static int largest_file_first(const void *left, const void *right)
{
    const gobo_image_data *a = *(const gobo_image_data *const *)left,
                          *b = *(const gobo_image_data *const *)right;
    return (a->size < b->size) - (a->size > b->size);
}

/* The slowest go first, so that no core is left with one at the end. */
void gobo_scene_decode_ahead(gobo_scene *scene, const atomic_bool *stop)
{
    const gobo_image_data *images = scene->data.images.items;
    gobo_arena arena = {0};
    const gobo_image_data **chosen =
        GOBO_NEW(&arena, const gobo_image_data *, scene->data.images.count);
    gobo_image_job *jobs = GOBO_NEW(&arena, gobo_image_job, scene->data.images.count);
    uint32_t count = 0;
    size_t bytes = 0;
    for (uint32_t i = 0; chosen && jobs && i < scene->data.images.count; i++) {
        if (images[i].encoded && images[i].uses &&
            decoded_size(&images[i]) <= MOST_AHEAD_BYTES - bytes) {
            chosen[count++] = &images[i];
            bytes += decoded_size(&images[i]);
        }
    }
    if (count && (scene->ahead = gobo_map_memory(bytes)).bytes) {
        qsort(chosen, count, sizeof(gobo_image_data *), largest_file_first);
        unsigned char *pixels = scene->ahead.bytes;
        for (uint32_t i = 0; i < count; pixels += decoded_size(chosen[i++]))
            jobs[i] = (gobo_image_job){(uint32_t)(chosen[i] - images), pixels};
        decode_all((decoding){.scene = scene, .jobs = jobs, .stop = stop}, count);
    }
    gobo_arena_free(&arena);
}
