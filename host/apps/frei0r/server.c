/* gobo-frei0r: renders for all of an editor's frei0r instances, on one device. Drivers and plugins
 * run here, where a crash, an exit or a hang costs the editor nothing. */
#include "effect.h"

#include <vulkan/vulkan_core.h>

#include <gobo/crash.h>
#include <gobo/interop.h>
#include <gobo/sdk.h>

#include <stdlib.h>
#include <string.h>

enum {
    /* An editor keeps an instance for each clip that it has shown. One that has rested this long
     * gives up its GPU memory when another needs some. */
    IDLE_MS = 60000
};

typedef struct server {
    gobo_process *editor;
    gobo_lock *lock;      /* guards sending, since any thread can log */
    gobo_renderer *owner; /* of the device. It draws nothing */
    GOBO_ARRAY(gobo_effect) effects;
    GOBO_ARRAY(unsigned char) picture;
} server;

static void answer(server *self, uint32_t kind, const gobo_error *text, size_t picture_bytes)
{
    gobo_frei0r_answer message = {kind, *text};
    gobo_lock_take(self->lock);
    gobo_process_send(self->editor, &message, sizeof message);
    if (picture_bytes)
        gobo_process_send(self->editor, self->picture.items, picture_bytes);
    gobo_lock_give(self->lock);
}

static void pass_on_warning(void *user, uint32_t level, const char *message)
{
    gobo_error text = {""};
    gobo_error_format(&text, "warning: %s", message);
    if (level != GOBO_LOG_INFO)
        answer(user, GOBO_ANSWER_WARNING, &text, 0);
}

static void keep_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)number;
    memcpy(user, picture->pixels, (size_t)picture->width * picture->height * 4);
}

/* The owner logs nothing: each effect's renderer finds the same plugins, and warns of them. */
static gobo_renderer *make_renderer(server *self, gobo_error *error)
{
    const char *device = getenv("GOBO_DEVICE");
    if (!self->owner)
        self->owner = gobo_renderer_create(
            GOBO_DESC(gobo_renderer_desc, .device = device && *device ? device : NULL), error);
    if (!self->owner)
        return NULL;
    gobo_vulkan_desc vulkan = {.size = sizeof vulkan};
    gobo_renderer_vulkan(self->owner, &vulkan);
    return gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .log = pass_on_warning, .log_user = self, .vulkan = &vulkan),
        error);
}

static void drop(server *self, gobo_effect *effect)
{
    gobo_renderer_guard(effect->renderer, NULL, NULL);
    gobo_effect_close(effect);
    *effect = self->effects.items[--self->effects.count];
}

static gobo_effect *find_effect(server *self, uint64_t instance)
{
    for (uint32_t i = 0; i < self->effects.count; i++)
        if (self->effects.items[i].instance == instance)
            return &self->effects.items[i];
    return NULL;
}

static gobo_effect *add_effect(server *self, const gobo_frei0r_request *request, gobo_error *error)
{
    for (uint32_t i = self->effects.count; i-- > 0;)
        if (gobo_clock_ms() - self->effects.items[i].used_at > IDLE_MS)
            drop(self, &self->effects.items[i]);
    gobo_effect effect = {request->instance, request->file, make_renderer(self, error)};
    if (!effect.renderer)
        return NULL;
    if (GOBO_PUSH(self->effects, effect))
        return &self->effects.items[self->effects.count - 1];
    gobo_effect_close(&effect);
    (void)gobo_error_memory(error);
    return NULL;
}

static bool serve(server *self, const gobo_order *order, gobo_error *error)
{
    const gobo_frei0r_request *request = &order->request;
    gobo_effect *effect = find_effect(self, request->instance);
    if (effect &&
        (!request->inputs || memcmp(&effect->file, &request->file, sizeof effect->file) != 0)) {
        drop(self, effect);
        effect = NULL;
    }
    if (!request->inputs)
        return true;
    if (!GOBO_RESERVE(self->picture, gobo_frei0r_picture_bytes(request)))
        return gobo_error_memory(error);
    if (!effect && !(effect = add_effect(self, request, error)))
        return false;
    bool ok = gobo_renderer_guard(effect->renderer, NULL, error) &&
              gobo_effect_render(effect, order, keep_picture, self->picture.items, error);
    effect->used_at = gobo_clock_ms();
    if (!ok)
        drop(self, effect);
    return ok;
}

static gobo_order read_order(const char *bytes)
{
    gobo_order order = {0};
    const gobo_frei0r_request *request = memcpy(&order.request, bytes, sizeof order.request);
    bytes += sizeof *request;
    for (uint32_t i = 0; request->inputs && i < GOBO_TEXTS; i++, bytes += strlen(bytes) + 1)
        order.texts[i] = bytes;
    for (uint32_t i = 0; i < request->inputs; i++, bytes += gobo_frei0r_picture_bytes(request))
        order.pictures[i] =
            (gobo_image){request->width, request->height, GOBO_IMAGE_RGBA8, 0, (void *)bytes};
    return order;
}

int main(int argc, char **argv)
{
    (void)argv;
    server self = {argc > 1 ? gobo_process_parent() : NULL};
    if (!self.editor || !(self.lock = gobo_lock_create())) {
        fputs("gobo-frei0r is started by Gobo's frei0r plugins.\n", stderr);
        return 2;
    }
    const char *bytes;
    size_t size;
    while (gobo_process_receive(self.editor, -1, &bytes, &size) == GOBO_RECEIVED) {
        gobo_order order = read_order(bytes);
        gobo_error error = {""};
        bool ok = serve(&self, &order, &error);
        answer(&self, ok ? GOBO_ANSWER_DONE : GOBO_ANSWER_FAILED, &error,
               ok ? gobo_frei0r_picture_bytes(&order.request) : 0);
    }
    /* The editor has gone. Plugins' exit handlers could hang, and nobody is waiting for them. */
    _Exit(EXIT_FAILURE);
}
