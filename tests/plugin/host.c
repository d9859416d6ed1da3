#include "host.h"

#include "base/folder.h"

#include <stdio.h>
#include <string.h>

enum {
    PATIENCE_MS = 120000,
    FRAME_PAUSE_MS = 10
};

#define OK(self, call) ((call) ? (void)0 : test_stop((self)->error.message, __FILE__, __LINE__))

static void keep_message(void *user, uint32_t level, const char *message)
{
    (void)level;
    host *self = user;
    gobo_lock_take(self->lock);
    size_t used = strlen(self->log);
    snprintf(self->log + used, sizeof self->log - used, "%s\n", message);
    gobo_lock_give(self->lock);
}

void host_prepare(void)
{
    gobo_arena arena = {0};
    gobo_path_remove("plugins");
    gobo_folder_make("plugins", NULL);
    gobo_folder_make("temporary", NULL);
    setenv("TMPDIR", gobo_path_absolute(&arena, "temporary"), 1);
    gobo_arena_free(&arena);
    subject_write(SUBJECT, 1, "sound");
}

void host_write_graph(const char *type, const char *members)
{
    gobo_error text;
    gobo_error_format(&text,
                      "{\"gobo\": 1, \"textures\": {\"black\": {\"format\": \"rgba32f\", "
                      "\"clear\": [0, 0, 0, 1]}}, \"tasks\": [{\"name\": \"task\", \"type\": "
                      "\"%s\", %s}], \"output\": \"task.output\"}",
                      type, members);
    test_write_text("graph.json", text.message);
}

host *host_start(const char *type)
{
    host *self = calloc(1, sizeof *self);
    REQUIRE(self && (self->lock = gobo_lock_create()));
    gobo_renderer_desc desc = {.size = sizeof desc,
                               .flags = GOBO_RENDERER_WATCH | GOBO_RENDERER_VALIDATE |
                                        GOBO_RENDERER_OWN_PLUGINS,
                               .plugin_folders = (const char *const[]){"plugins", NULL},
                               .log = keep_message,
                               .log_user = self};
    OK(self, self->renderer = gobo_renderer_create(&desc, &self->error));
    OK(self, gobo_renderer_set_picture(self->renderer, GOBO_PICTURE_LINEAR, &self->error));
    if (type)
        host_write_graph(type, WIRED);
    OK(self, gobo_renderer_set_size(self->renderer, 8, 8, &self->error));
    OK(self, gobo_graph_load(self->renderer, "graph.json", &self->error));
    host_draw(self);
    return self;
}

void host_stop(host *self)
{
    CU_ASSERT_EQUAL(host_stats(self).validation_messages, 0);
    gobo_renderer_destroy(self->renderer);
    gobo_lock_destroy(self->lock);
    free(self);
}

void host_draw(host *self)
{
    gobo_image picture;
    OK(self, gobo_renderer_capture(self->renderer, self->frames++, 0, &picture, &self->error));
    const float *pixel = picture.pixels;
    self->version = pixel[0];
    self->gain = pixel[1];
    self->count = pixel[2];
    gobo_image_free(&picture);
}

static uint32_t step(host *self)
{
    gobo_sleep_ms(FRAME_PAUSE_MS);
    uint32_t news = gobo_renderer_poll(self->renderer);
    host_draw(self);
    return news & (GOBO_POLL_CHANGED | GOBO_POLL_REFUSED);
}

uint32_t host_wait(host *self)
{
    gobo_lock_take(self->lock);
    self->log[0] = 0;
    gobo_lock_give(self->lock);
    uint32_t news = 0;
    for (double end = gobo_clock_ms() + PATIENCE_MS; !news && gobo_clock_ms() < end;)
        news = step(self);
    return news;
}

void host_idle(host *self, double duration_ms)
{
    for (double end = gobo_clock_ms() + duration_ms; gobo_clock_ms() < end;)
        step(self);
}

gobo_stats host_stats(const host *self)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(self->renderer, &stats);
    return stats;
}
