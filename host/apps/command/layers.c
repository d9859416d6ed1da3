#include "command/layers.h"

#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

#define LAYERS_TASK "layers"

enum {
    MATTE_SOURCES = GOBO_MATTE_RANKS / 2,
    MATTE_CHANNELS = 2 * GOBO_MATTE_RANKS,
};

/* The mattes come last, in the order of gobo_layers's. */
static const struct known_layer {
    const char *word, *name, *channels;
    const char *ports[MATTE_SOURCES];
} known[] = {
    {"depth", "Depth", "Z", {"output_depth"}},
    {"normal", "Normal", "XYZ", {"output_normal"}},
    {"velocity", "Velocity", "XYZ", {"output_velocity"}},
    {"albedo", "Albedo", "RGB", {"output_albedo"}},
    {"object", "CryptoObject", NULL, {"output_ids_0", "output_ids_1", "output_ids_2"}},
    {"material", "CryptoMaterial", NULL, {"output_ids_0", "output_ids_1", "output_ids_2"}},
};

enum {
    FIRST_MATTE = 4
};

/* ---- Reading the options ---- */

typedef struct reading {
    gobo_layers *layers;
    gobo_session *session;
    gobo_error *error;
} reading;

/* Returns its index, or GOBO_MOST_LAYERS on failure. `source` is NULL if memory ran out. */
static uint32_t add_source(const reading *it, const char *source)
{
    const char **sources = it->layers->sources;
    if (!source) {
        (void)gobo_error_memory(it->error);
        return GOBO_MOST_LAYERS;
    }
    uint32_t index = 0;
    while (sources[index] && !gobo_text_equal(sources[index], source))
        index++;
    if (index < GOBO_MOST_LAYERS)
        sources[index] = source;
    else
        gobo_error_as(it->error, LIMIT, "more than the limit of %d textures", GOBO_MOST_LAYERS);
    return index;
}

static bool add_layer(const reading *it, gobo_layer_file *file, gobo_layer layer)
{
    if (layer.source == GOBO_MOST_LAYERS)
        return false;
    for (uint32_t i = 0; i < file->count; i++)
        if (gobo_text_equal(file->layers[i].name, layer.name))
            return file->layers[i].source == layer.source ||
                   gobo_error_as(it->error, DUPLICATE, "two layers are named '%s'", layer.name);
    file->layers[file->count++] = layer;
    return true;
}

static bool add_known(const reading *it, gobo_layer_file *file, uint32_t index)
{
    gobo_renderer *renderer = it->session->renderer;
    const struct known_layer *kind = &known[index];
    if (!gobo_graph_task_type(renderer, LAYERS_TASK) &&
        !gobo_graph_add_task(renderer, LAYERS_TASK, LAYERS_TASK, NULL, it->error))
        return false;
    gobo_layer layer = {kind->name, kind->channels,
                        .matte = kind->channels ? NULL : &it->layers->mattes[index - FIRST_MATTE]};
    for (uint32_t i = 0; i < MATTE_SOURCES && kind->ports[i]; i++) {
        uint32_t source = add_source(
            it, gobo_arena_print(&it->session->arena, LAYERS_TASK ".%s", kind->ports[i]));
        layer.source = i && source < GOBO_MOST_LAYERS ? layer.source : source;
        if (i && source < GOBO_MOST_LAYERS && source != layer.source + i)
            return gobo_error_as(it->error, BAD_VALUE, "name '%s' before any port of its ids",
                                 kind->word);
    }
    return add_layer(it, file, layer);
}

/* A port's layer is named after it, with no dot, since that would divide a layer from a pass. */
static bool add_port(const reading *it, gobo_layer_file *file, const char *source)
{
    char *name = gobo_arena_print(&it->session->arena, "%s", source);
    for (char *dot = name; dot && (dot = strchr(dot, '.'));)
        *dot = '_';
    return add_layer(it, file, (gobo_layer){name, "RGBA", add_source(it, name ? source : NULL)});
}

static bool add_word(const reading *it, gobo_layer_file *file, const char *word)
{
    if (strchr(word, '.'))
        return add_port(it, file, word);
    bool found = false;
    for (uint32_t i = 0; i < GOBO_COUNT(known); i++) {
        if (!gobo_text_equal(word, known[i].word) && !gobo_text_equal(word, "all") &&
            !(i >= FIRST_MATTE && gobo_text_equal(word, "cryptomatte")))
            continue;
        found = true;
        if (!add_known(it, file, i))
            return false;
    }
    return found || gobo_error_as(it->error, UNKNOWN_NAME,
                                  "expected depth, normal, velocity, albedo, object, material, "
                                  "cryptomatte, all or TASK.PORT, found '%s'",
                                  word);
}

static gobo_layer_file *file_for(gobo_layers *layers, const char *output)
{
    for (uint32_t i = 0; i < layers->files.count; i++) {
        const char *other = layers->files.items[i].output;
        if (output && other ? strcmp(output, other) == 0 : output == other)
            return &layers->files.items[i];
    }
    return GOBO_PUSH(layers->files, (gobo_layer_file){output})
               ? &layers->files.items[layers->files.count - 1]
               : NULL;
}

static bool read_option(const reading *it, const char *text)
{
    gobo_layer_file *file = file_for(it->layers, gobo_layer_output(text));
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",=");
        const char *word = gobo_arena_print(&it->session->arena, "%.*s", (int)length, text);
        if (!file || !word)
            return gobo_error_memory(it->error);
        if (!add_word(it, file, word))
            return false;
        text += length;
    } while (*text++ == ',');
    return true;
}

bool gobo_layers_open(gobo_layers *layers, gobo_session *session, gobo_error *error)
{
    const gobo_words *options = &session->options->layers;
    for (uint32_t i = 0; i < options->count; i++)
        if (!read_option(&(reading){layers, session, error}, options->items[i]))
            return gobo_error_prefix(error, "--layer: ");
    return gobo_renderer_set_layers(session->renderer, layers->sources, error);
}

void gobo_layers_close(gobo_layers *layers)
{
    free(layers->files.items);
    gobo_arena_free(&layers->arena);
}

/* ---- Files ---- */

/* A file of one layer holds it as colour, which every program reads. */
static bool is_plain(const gobo_layer_file *file)
{
    return file->output && file->count == 1 && file->layers->channels;
}

static uint32_t channel_count(const gobo_layer *layer)
{
    return layer->channels ? (uint32_t)strlen(layer->channels) : MATTE_CHANNELS;
}

static bool describe_file(gobo_layer_file *file, const gobo_session *session, gobo_arena *arena)
{
    static const char *const colors[] = {"R", "G", "B", "A"};
    const char **names = gobo_arena_alloc(arena, 4 + file->count * MATTE_CHANNELS, sizeof *names);
    const char **attributes = gobo_arena_alloc(arena, 4 * GOBO_MATTE_ATTRIBUTES + 1, sizeof *names);
    if (!names || !attributes)
        return false;
    file->channels = (gobo_channels){sizeof file->channels, session->width, session->height,
                                     .names = names, .attributes = attributes};
    uint32_t *count = &file->channels.count;
    for (; *count < 4 && (!file->output || is_plain(file)); ++*count)
        names[*count] = colors[*count];
    for (uint32_t i = 0; !is_plain(file) && i < file->count; i++) {
        const gobo_layer *layer = &file->layers[i];
        for (uint32_t j = 0; j < channel_count(layer); j++)
            if (!(names[(*count)++] =
                      layer->channels
                          ? gobo_arena_print(arena, "%s.%c", layer->name, layer->channels[j])
                          : gobo_arena_print(arena, "%s%02u.%s", layer->name, j / 4,
                                             colors[j % 4])))
                return false;
        for (uint32_t j = 0; layer->matte && j < 2 * GOBO_MATTE_ATTRIBUTES; j++)
            *attributes++ = layer->matte->attributes[j];
    }
    return true;
}

bool gobo_layers_begin(gobo_layers *layers, gobo_session *session, gobo_error *error)
{
    gobo_arena_free(&layers->arena);
    for (uint32_t i = 0; layers->files.count && i < GOBO_COUNT(layers->mattes); i++)
        if (!gobo_matte_make(&layers->mattes[i], known[FIRST_MATTE + i].name, i != 0,
                             gobo_renderer_scene(session->renderer), &layers->arena, error))
            return false;
    for (uint32_t i = 0; i < layers->files.count; i++)
        if (!describe_file(&layers->files.items[i], session, &layers->arena))
            return gobo_error_memory(error);
    return true;
}

typedef struct filling {
    const gobo_layer_file *file;
    const gobo_image *light, *sources;
} filling;

static const float *pixel_of(const gobo_image *image, size_t index)
{
    return (const float *)image->pixels + 4 * index;
}

/* gobo/image.h says what an alpha of -0 means. */
static void premultiply(const float *straight, float *out)
{
    float alpha = straight[3], factor = alpha == 0 && signbit(alpha) ? 1 : fminf(alpha, 1);
    for (int i = 0; i < 3; i++)
        out[i] = straight[i] * factor;
    out[3] = fabsf(alpha);
}

static void fill(void *user, float *out)
{
    const filling *it = user;
    const gobo_layer_file *file = it->file;
    size_t pixels = (size_t)it->sources->width * it->sources->height;
    bool plain = is_plain(file);
    for (size_t at = 0; at < pixels; at++) {
        if (!file->output) {
            premultiply(pixel_of(it->light, at), out);
            out += 4;
        }
        for (const gobo_layer *layer = file->layers; layer < file->layers + file->count; layer++) {
            uint32_t count = plain ? 4 : channel_count(layer);
            for (uint32_t i = 0; i < count; i++)
                out[i] = pixel_of(&it->sources[layer->source + i / 4], at)[i % 4];
            if (plain && channel_count(layer) < 4)
                out[3] = 1;
            if (layer->matte)
                gobo_matte_rank(layer->matte, (float(*)[2])out);
            out += count;
        }
    }
}

void gobo_layers_save(const gobo_layer_file *file, const char *path, const gobo_image *light,
                      const gobo_image *sources, gobo_encoder *encoder)
{
    gobo_channels channels = file->channels;
    channels.width = sources->width;
    channels.height = sources->height;
    gobo_encoder_add_channels(encoder, path, &channels, fill, &(filling){file, light, sources});
}
