/* Times frames that upload and read back a 4K picture, with the copy queues and with all in the one
 * queue. Prints a table, or JSON with --json. */
#include "../graph/bench.h"

#include "renderer/renderer.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

enum {
    BATCHES = 5,
    BATCH_MS = 40,
};

typedef struct row {
    const char *name;
    uint32_t blurs;
    bool uploads, reads_back;
} row;

/* Copying a picture to mapped memory takes the CPU some milliseconds, so uploads have more work to
 * hide behind. */
static const row rows[] = {
    {"no work, readback", 0, false, true}, {"2 blurs", 2},
    {"2 blurs, readback", 2, false, true}, {"24 blurs", 24},
    {"24 blurs, upload", 24, true},        {"24 blurs, upload and readback", 24, true, true},
};

static void require(bool ok, const gobo_error *error)
{
    if (ok)
        return;
    fprintf(stderr, "bench_copies: %s\n", error->message);
    exit(1);
}

static void ignore(void *user, int32_t number, const gobo_image *picture)
{
    (void)user, (void)number, (void)picture;
}

static void build(gobo_renderer *renderer, uint32_t blurs)
{
    gobo_error error;
    require(gobo_graph_load(renderer, "image", &error), &error);
    for (uint32_t i = 0; i < blurs; i++) {
        char name[16];
        snprintf(name, sizeof name, "blur_%u", i);
        require(gobo_graph_insert_task(renderer, name, "blur", NULL, &error), &error);
    }
    require(gobo_renderer_build(renderer, &error), &error);
}

/* Each batch is timed from a full pipeline to a full pipeline. */
static double frame_ms(gobo_renderer *renderer, const row *it, const gobo_image *picture)
{
    gobo_error error;
    gobo_frame_desc frame = {sizeof frame, .picture = it->reads_back ? ignore : NULL};
    double samples[1 + BATCHES];
    for (int batch = 0; batch <= BATCHES; batch++) {
        double start = gobo_clock_ms(), now = start;
        uint32_t count = 0;
        for (; count < 2 * GOBO_FRAMES_IN_FLIGHT || now - start < BATCH_MS; count++) {
            require(
                (!it->uploads || gobo_renderer_set_input(renderer, "source", picture, &error)) &&
                    gobo_renderer_render(renderer, &frame, &error),
                &error);
            now = gobo_clock_ms();
        }
        samples[batch] = (now - start) / count;
    }
    require(gobo_renderer_finish(renderer, &error), &error);
    return bench_median(samples + 1, BATCHES);
}

int main(int argc, char **argv)
{
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    gobo_error error;
    gobo_renderer *renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_COPY_QUEUES), &error);
    require(renderer != NULL, &error);
    gobo_device *device = renderer->engine.device;
    if (!device->copy_queue_count) {
        puts(json ? "{\"copy_queues\": 0}" : "this device has no bus to cross, or no copy queues");
        gobo_renderer_destroy(renderer);
        return 0;
    }
    gobo_image picture = {3840, 2160, GOBO_IMAGE_RGBA8};
    size_t bytes = (size_t)picture.width * picture.height * 4;
    require((picture.pixels = malloc(bytes)) || gobo_error_memory(&error), &error);
    memset(picture.pixels, 0x80, bytes);
    require(gobo_renderer_set_input(renderer, "source", &picture, &error) &&
                gobo_renderer_set_size(renderer, picture.width, picture.height, &error),
            &error);
    if (json)
        printf("{\"width\": %u, \"copy_queues\": %u", picture.width, device->copy_queue_count);
    else
        printf("RGBA8 at %ux%u, with %u copy queues\n%-30s %13s %13s\n", picture.width,
               picture.height, device->copy_queue_count, "a frame of", "overlapped",
               "in one queue");

    VkQueue upload_queue = device->upload_queue, readback_queue = device->readback_queue;
    for (const row *it = rows; it < rows + GOBO_COUNT(rows); it++) {
        build(renderer, it->blurs);
        device->upload_queue = device->readback_queue = VK_NULL_HANDLE;
        double serial_ms = frame_ms(renderer, it, &picture);
        device->upload_queue = upload_queue;
        device->readback_queue = readback_queue;
        double overlapped_ms = frame_ms(renderer, it, &picture);
        if (json)
            printf(", \"%s\": {\"overlapped_ms\": %.3f, \"one_queue_ms\": %.3f}", it->name,
                   overlapped_ms, serial_ms);
        else
            printf("%-30s %10.3f ms %10.3f ms\n", it->name, overlapped_ms, serial_ms);
    }
    if (json)
        puts("}");
    free(picture.pixels);
    gobo_renderer_destroy(renderer);
    return 0;
}
