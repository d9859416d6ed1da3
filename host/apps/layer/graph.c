#include "layer/graph.h"

#include "command/edits.h"
#include "command/messages.h"

#include <gobo/sdk.h>
#include <gobo/watch.h>

#include <xkbcommon/xkbcommon.h>

gobo_renderer *gobo_layer_make_renderer(const gobo_options *options,
                                        const struct gobo_vulkan_desc *vulkan, gobo_error *error)
{
    uint32_t flags = GOBO_RENDERER_WATCH | GOBO_RENDERER_TIMINGS | GOBO_RENDERER_FIXED_RESOLUTION |
                     (options->validate ? GOBO_RENDERER_VALIDATE : 0u);
    return gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = vulkan ? flags : 0,
                  .plugin_folders = options->plugins.items, .log = vulkan ? gobo_print_log : NULL,
                  .log_user = options->quiet ? (void *)options : NULL, .vulkan = vulkan),
        error);
}

static bool load_input(gobo_renderer *renderer, const char *argument, gobo_error *error)
{
    const char *equals = strchr(argument, '=');
    gobo_error name;
    gobo_error_format(&name, "%.*s", equals ? (int)(equals - argument) : 0, argument);
    if (!equals || gobo_text_equal(name.message, GOBO_LAYER_TEXTURE))
        return gobo_error_as(error, BAD_VALUE,
                             "expected NAME=IMAGE, and a name other than '" GOBO_LAYER_TEXTURE
                             "', which is the program's picture");
    gobo_image image;
    bool ok = gobo_image_import(equals + 1, &image, error) &&
              gobo_renderer_set_input(renderer, name.message, &image, error);
    gobo_image_free(&image);
    return ok;
}

bool gobo_layer_load_graph(gobo_renderer *renderer, const gobo_options *options, gobo_error *error)
{
    for (uint32_t i = 0; i < options->inputs.count; i++)
        if (!load_input(renderer, options->inputs.items[i], error))
            return gobo_error_prefix(error, "--input: ");
    return gobo_graph_load(renderer, options->graph ? options->graph : "image", error) &&
           gobo_edits_apply(renderer, options, error);
}

const char *gobo_hotkey_name(const gobo_options *options, uint32_t hotkey)
{
    if (hotkey == GOBO_HOTKEY_EFFECTS)
        return options->effects_key ? options->effects_key : "F7";
    return options->inspector_key ? options->inspector_key : "F8";
}

bool gobo_hotkeys_read(const gobo_options *options, gobo_hotkeys *keys, gobo_error *error)
{
    for (uint32_t i = 0; i < GOBO_HOTKEYS; i++) {
        const char *name = gobo_hotkey_name(options, i);
        keys->keysyms[i] = xkb_keysym_from_name(name, XKB_KEYSYM_CASE_INSENSITIVE);
        if (!keys->keysyms[i])
            return gobo_error_as(error, UNKNOWN_NAME,
                                 "there is no key '%s'; keys have X11's names, such as F7 or Home",
                                 name);
    }
    return keys->keysyms[0] != keys->keysyms[1] ||
           gobo_error_as(error, DUPLICATE, "the effects and the inspector cannot share the key %s",
                         gobo_hotkey_name(options, 0));
}
