/* The images behind a tab's channels. */
#include "tabs.h"

enum {
    SOUND_SAMPLES = 512,
    LARGEST_VOLUME = 2048,
};

static uint32_t shared_image(web_effect *effect, const web_image *image)
{
    uint32_t known = web_find_image(effect, image->name);
    return known != WEB_NONE ? known : web_add_image(effect, image);
}

static uint32_t port_image(web_effect *effect, uint32_t number, const char *if_unwired)
{
    static const char *const names[CHANNELS] = {"channel 0", "channel 1", "channel 2", "channel 3"};
    uint32_t port = number ? CHANNEL1_PORT + number - 1 : GOBO_EFFECT_SOURCE;
    uint32_t index = shared_image(effect, &(web_image){names[number], WEB_PORT, .port = port});
    if (index != WEB_NONE && if_unwired)
        effect->images.items[index].if_unwired = if_unwired;
    return index;
}

static const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* An export names "/media/a/NAME", but holds no media. NULL if the user has not saved the file. */
static const char *find_media(const toy_effect *toy, const char *path)
{
    gobo_task *task = toy->effect->task;
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    const char *const tries[] = {path + (*path == '/'), file_name_of(path), path};
    for (uint32_t i = 0; i < GOBO_COUNT(tries); i++) {
        const char *beside = fx_path_beside(task, toy->base, tries[i]);
        if (beside && files->test_path(task, beside) == GOBO_PATH_FILE)
            return beside;
    }
    return NULL;
}

static uint32_t load_flags(const channel *wired)
{
    return (wired->is_srgb ? 0 : GOBO_LOAD_RAW) | (wired->is_flipped ? GOBO_LOAD_FLIP : 0) |
           (wired->uses_mips ? GOBO_LOAD_MIPS : 0);
}

/* The faces after the first are NAME_1.jpg to NAME_5.jpg. Turning them over swaps top and bottom.
 */
static uint32_t cube_image(web_effect *effect, const channel *wired, const char *path)
{
    const char *dot = strrchr(file_name_of(path), '.'), *faces[WEB_CUBE_FACES] = {path};
    dot = dot ? dot : path + strlen(path);
    for (int i = 1; i < WEB_CUBE_FACES; i++) {
        int file = wired->is_flipped && (i == 2 || i == 3) ? 5 - i : i;
        if (!(faces[i] = fx_print(effect->task, "%.*s_%d%s", (int)(dot - path), path, file, dot)))
            return WEB_NONE;
    }
    return web_add_picture(effect, faces, WEB_CUBE_FACES, load_flags(wired));
}

/* Shadertoy's .bin: a signature, three sides, the number of channels, two codes, and then bytes. */
static uint32_t volume_image(web_effect *effect, const char *path)
{
    gobo_task *task = effect->task;
    if (web_find_image(effect, path) != WEB_NONE)
        return web_find_image(effect, path);
    struct {
        char signature[4];
        uint32_t sides[3];
        uint8_t channels, layout;
        uint16_t format;
    } head = {0};
    uint64_t size = 0;
    const char *bytes = task->host->read_file(task, path, &size);
    if (!bytes)
        return WEB_NONE;
    memcpy(&head, bytes, size < sizeof head ? 0 : sizeof head);
    uint64_t needed = head.channels == 1 || head.channels == 4 ? head.channels : 0;
    for (int i = 0; i < 3; i++)
        needed *= head.sides[i] <= LARGEST_VOLUME ? head.sides[i] : 0;
    if (memcmp(head.signature, "BIN", 3) != 0 || head.format || !needed ||
        size - sizeof head < needed) {
        gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                       "%s: expected a whole Shadertoy volume, of 1 or 4 bytes a texel", path);
        return WEB_NONE;
    }
    gobo_resource volume =
        gobo_create_texture(task, .name = "volume", .shape = GOBO_SHAPE_3D, .width = head.sides[0],
                            .height = head.sides[1], .layers = head.sides[2],
                            .format = head.channels == 1 ? GOBO_FORMAT_R8 : GOBO_FORMAT_RGBA8,
                            .data = bytes + sizeof head);
    return web_add_image(effect, &(web_image){path, WEB_PICTURE, .picture = volume});
}

/* The channel's port stands in for a flat picture that is not there. */
static uint32_t media_image(toy_effect *toy, const toy_tab *tab, uint32_t number)
{
    web_effect *effect = toy->effect;
    const channel *wired = &tab->channels[number];
    const char *path = find_media(toy, wired->path);
    if (path && wired->kind == CHANNEL_PICTURE)
        return web_add_picture(effect, &path, 1, load_flags(wired));
    if (path)
        return wired->kind == CHANNEL_CUBE ? cube_image(effect, wired, path)
                                           : volume_image(effect, path);

    const char *missing = fx_print(effect->task, "%s: iChannel%u is %s, which is not there",
                                   tab->path, number, wired->path);
    if (missing && wired->kind != CHANNEL_PICTURE)
        gobo_fail_with(effect->task, GOBO_ERROR_NOT_FOUND, "%s; save it beside the effect",
                       missing);
    if (!missing || wired->kind != CHANNEL_PICTURE)
        return WEB_NONE;
    const char *port = effect->ports.items[number ? CHANNEL1_PORT + number - 1 : 0].name;
    if (number == 0)
        gobo_log(effect->task, GOBO_LOG_WARNING, "%s, so it reads the source", missing);
    return port_image(
        effect, number,
        fx_print(effect->task, "%s; save it beside the effect, or wire '%s'", missing, port));
}

uint32_t channel_image(toy_effect *toy, const toy_tab *tab, uint32_t number)
{
    web_effect *effect = toy->effect;
    const channel *wired = &tab->channels[number];
    switch (wired->kind) {
    case CHANNEL_TAB:
        if (!toy->tabs[wired->index].text && wired->index == TAB_CUBE_A) {
            gobo_fail_with(effect->task, GOBO_ERROR_MALFORMED,
                           "%s: iChannel%u is Cube A, but there is no such tab", tab->path, number);
            return WEB_NONE;
        }
        /* Shadertoy lets a channel stay wired to a buffer whose tab has been closed. */
        return toy->tabs[wired->index].text ? web_find_image(effect, tab_names[wired->index])
                                            : WEB_BLACK;
    case CHANNEL_PORT: return port_image(effect, wired->index, NULL);
    case CHANNEL_KEYBOARD:
        effect->reads_keys = true;
        return shared_image(effect, &(web_image){"(keyboard)", WEB_KEYBOARD});
    case CHANNEL_SOUND: return web_add_silence(effect, SOUND_SAMPLES, (const float[]){0, 0.5f});
    default: return media_image(toy, tab, number);
    }
}
