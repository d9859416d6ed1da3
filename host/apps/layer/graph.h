/* What `gobo run` and the layer share: the environment between them, and the graph that the options
 * describe, which the command tries before it starts the program. */
#ifndef GOBO_APPS_LAYER_GRAPH_H
#define GOBO_APPS_LAYER_GRAPH_H

#include "command/options.h"

#include <gobo/edit.h>

/* The variable by which the manifest switches the layer on, and the one that holds the options. */
#define GOBO_LAYER_ON "GOBO_LAYER"
#define GOBO_LAYER_OPTIONS "GOBO_LAYER_OPTIONS"

#define GOBO_LAYER_TEXTURE "source" /* the program's picture */
#define GOBO_LAYER_SAVED_GRAPH "graph.json"

/* Without `vulkan`, it is only for trying the graph. */
gobo_renderer *gobo_layer_make_renderer(const gobo_options *options,
                                        const struct gobo_vulkan_desc *vulkan, gobo_error *error);
bool gobo_layer_load_graph(gobo_renderer *renderer, const gobo_options *options, gobo_error *error);

enum {
    GOBO_HOTKEY_EFFECTS,
    GOBO_HOTKEY_INSPECTOR,
    GOBO_HOTKEYS
};

typedef struct gobo_hotkeys {
    uint32_t keysyms[GOBO_HOTKEYS];
} gobo_hotkeys;

const char *gobo_hotkey_name(const gobo_options *options, uint32_t hotkey);
bool gobo_hotkeys_read(const gobo_options *options, gobo_hotkeys *keys, gobo_error *error);

#endif
