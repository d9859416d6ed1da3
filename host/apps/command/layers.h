/* The layers that --layer names, and the EXR files that hold them. */
#ifndef GOBO_APPS_COMMAND_LAYERS_H
#define GOBO_APPS_COMMAND_LAYERS_H

#include "command/cryptomatte.h"
#include "command/encoder.h"
#include "command/session.h"

enum {
    GOBO_MOST_FILE_LAYERS = 2 * GOBO_MOST_LAYERS
};

typedef struct gobo_layer {
    const char *name;
    const char *channels; /* a letter for each; NULL: a Cryptomatte */
    uint32_t source;      /* the first of the renderer's layers that it is made of */
    const gobo_matte *matte;
} gobo_layer;

typedef struct gobo_layer_file {
    const char *output; /* as for -o; NULL: each EXR that -o names, with the scene's light */
    gobo_layer layers[GOBO_MOST_FILE_LAYERS];
    uint32_t count;
    gobo_channels channels;
} gobo_layer_file;

/* It must stay at one address once it is open. */
typedef struct gobo_layers {
    GOBO_ARRAY(gobo_layer_file) files;
    const char *sources[GOBO_MOST_LAYERS + 1];
    gobo_matte mattes[2]; /* by object, and by material */
    gobo_arena arena;     /* for those, and for each file's channels */
} gobo_layers;

/* Asks the renderer for what the options need. Close them even if this fails. */
bool gobo_layers_open(gobo_layers *layers, gobo_session *session, gobo_error *error);
void gobo_layers_close(gobo_layers *layers);
/* Describes the files for the scene as it is now. No encoder may still be writing one. */
bool gobo_layers_begin(gobo_layers *layers, gobo_session *session, gobo_error *error);
/* Has the encoder write one. `light` is needed only for a file without an `output`. */
void gobo_layers_save(const gobo_layer_file *file, const char *path, const gobo_image *light,
                      const gobo_image *sources, gobo_encoder *encoder);

#endif
