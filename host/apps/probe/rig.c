#include "apps/probe/rig.h"

#include <gobo/format.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TOLERANCE 2e-3f /* two steps of a half float */

/* Enough of a scene for its depth and outputs, and much quicker to start than a shipped graph. */
static const char small_scene[] =
    "{\"gobo\": 1, \"scene_color\": \"color\", \"scene_depth\": \"depth\","
    " \"textures\": {\"color\": {\"meaning\": \"color.scene\", \"clear\": [0.1, 0.2, 0.4, 1]},"
    "  \"depth\": {\"format\": \"d32f\", \"meaning\": \"depth.screen\"}},"
    " \"tasks\": [{\"stage\": \"before_opaque\", \"input\": \"color\"},"
    "  {\"name\": \"scene\", \"type\": \"object_renderer\","
    "   \"inputs\": {\"target\": \"before_opaque\", \"depth\": \"depth\"}},"
    "  {\"stage\": \"after_opaque\", \"input\": \"scene.output\"},"
    "  {\"stage\": \"after_transparent\", \"input\": \"after_opaque\"},"
    "  {\"stage\": \"before_tonemap\", \"input\": \"after_transparent\"},"
    "  {\"stage\": \"after_tonemap\", \"input\": \"before_tonemap\"}],"
    " \"output\": \"after_tonemap\"}";

static bool starts_with(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

static gobo_format format_for(const gobo_port *port)
{
    uint32_t accepted = port->formats ? port->formats : UINT32_MAX;
    bool depth = port->meaning ? starts_with(port->meaning, GOBO_MEANING_SCREEN_DEPTH)
                               : strstr(port->name, "depth") != NULL;
    if (accepted & GOBO_FORMATS_DEPTH && (depth || accepted == GOBO_FORMATS_DEPTH))
        return GOBO_FORMAT_D32F;
    return accepted & GOBO_FORMATS_FLOAT    ? GOBO_FORMAT_RGBA16F
           : accepted & GOBO_FORMATS_UNORM  ? GOBO_FORMAT_RGBA8
           : accepted & GOBO_FORMATS_UFLOAT ? GOBO_FORMAT_R11G11B10F
                                            : GOBO_FORMAT_R32UI;
}

/* Gives a texture input a texture of its own: a picture if it is the source, else a flat one. */
static bool supply(gobo_rig *rig, const char *task, const gobo_port *port)
{
    char name[GOBO_NAME_BYTES];
    snprintf(name, sizeof name, "%s_%s", task, port->name);
    gobo_texture_desc texture = {.size = sizeof texture,
                                 .name = name,
                                 .format = format_for(port),
                                 .clear = {0.25f, 0.5f, 0.75f, 1}};
    if (gobo_formats[texture.format].family == GOBO_FORMATS_DEPTH)
        memset(texture.clear, 0, sizeof texture.clear);
    if (!gobo_graph_add_texture(rig->renderer, &texture, &rig->why) ||
        !gobo_graph_connect(rig->renderer, task, port->name, name, &rig->why))
        return false;
    if (strcmp(port->name, "source") != 0 || texture.format != GOBO_FORMAT_RGBA16F ||
        !gobo_catalog_find(gobo_modules_catalog(rig->renderer->modules), "copy", NULL))
        return true;
    /* An import has a fixed size, and a copy of it follows the output's. */
    char painter[GOBO_NAME_BYTES];
    snprintf(painter, sizeof painter, "%s_painter", task);
    return gobo_graph_add_task(rig->renderer, painter, "copy", task, &rig->why) &&
           gobo_graph_connect(rig->renderer, painter, "source", "picture", &rig->why) &&
           gobo_graph_connect(rig->renderer, painter, "target", name, &rig->why);
}

static const gobo_port *output_of_kind(const gobo_type *type, uint32_t kind)
{
    for (uint32_t i = 0; i < type->rows.port_count; i++)
        if (type->rows.ports[i].kind == kind && type->rows.ports[i].flags & GOBO_PORT_OUTPUT)
            return &type->rows.ports[i];
    return NULL;
}

/* Wires the required inputs, other than the view's camera, to a task of the feeder's type. */
static bool feed(gobo_rig *rig, const char *task)
{
    char feeder[GOBO_NAME_BYTES];
    snprintf(feeder, sizeof feeder, "%s_feeder", task);
    bool ok = gobo_graph_add_task(rig->renderer, feeder, rig->feeder->vtable.id, task, &rig->why);
    for (uint32_t i = 0; ok && i < rig->type->rows.port_count; i++) {
        const gobo_port *port = &rig->type->rows.ports[i];
        const gobo_port *output = output_of_kind(rig->feeder, port->kind);
        if (!output || port->flags || port->fallback || strcmp(port->name, "camera") == 0)
            continue;
        gobo_error source;
        gobo_error_format(&source, "%s.%s", feeder, output->name);
        ok = gobo_graph_connect(rig->renderer, task, port->name, source.message, &rig->why);
    }
    return ok;
}

/* A stage wires the colour, and fallbacks are left to do their work. */
static bool supply_inputs(gobo_rig *rig, const char *task, bool staged)
{
    const gobo_interface *rows = &rig->type->rows;
    bool has_source = false, has_input = false;
    for (uint32_t i = 0; i < rows->port_count; i++) {
        has_source |= strcmp(rows->ports[i].name, "source") == 0;
        has_input |= rows->ports[i].kind == GOBO_TEXTURE && !rows->ports[i].flags;
    }
    for (uint32_t i = 0; i < rows->port_count; i++) {
        const gobo_port *port = &rows->ports[i];
        if (port->kind != GOBO_TEXTURE || port->flags & GOBO_PORT_OUTPUT || port->fallback ||
            (staged && strcmp(port->name, has_source ? "source" : "target") == 0))
            continue;
        /* A task whose inputs are all optional may need at least one. */
        if (port->flags & GOBO_PORT_OPTIONAL && (has_input || staged))
            continue;
        has_input = true;
        if (!supply(rig, task, port))
            return false;
    }
    return true;
}

bool gobo_rig_add_twin(gobo_rig *rig, const char *name)
{
    const char *id = rig->type->vtable.id;
    const gobo_entry *first = gobo_document_find(rig->renderer->document, rig->task);
    if (rig->graph && first) {
        gobo_entry twin = *first;
        twin.id = 0;
        twin.name = (char *)name;
        uint32_t place = (uint32_t)(first - rig->renderer->document->entries.items) + 1;
        gobo_document *document = gobo_document_copy(rig->renderer->document);
        if (document && gobo_document_insert(document, place, &twin))
            return gobo_renderer_set_document(rig->renderer, document, &rig->why);
        gobo_document_destroy(document);
        return gobo_error_memory(&rig->why);
    }
    return (rig->graph ? gobo_graph_insert_task(rig->renderer, name, id, NULL, &rig->why)
                       : gobo_graph_add_task(rig->renderer, name, id, NULL, &rig->why)) &&
           (rig->feeder ? feed(rig, name) : supply_inputs(rig, name, rig->graph != NULL));
}

static bool find_task(gobo_rig *rig)
{
    const gobo_document *document = rig->renderer->document;
    for (uint32_t i = 0; i < document->entries.count; i++) {
        const gobo_entry *entry = &document->entries.items[i];
        if (entry->type && gobo_text_equal(entry->type, rig->type->vtable.id)) {
            snprintf(rig->task, sizeof rig->task, "%s", entry->name);
            return true;
        }
    }
    return false;
}

bool gobo_rig_reset(gobo_rig *rig)
{
    gobo_renderer *renderer = rig->renderer;
    gobo_error *why = &rig->why;
    rig->frame = 0;
    /* Tasks keep their instance and history only if the draft before had them too. */
    if (!gobo_graph_parse(renderer, "{\"gobo\": 1, \"tasks\": []}", why) ||
        (rig->graph && !(rig->graph == small_scene ? gobo_graph_parse(renderer, rig->graph, why)
                                                   : gobo_graph_load(renderer, rig->graph, why))))
        return false;
    if (!find_task(rig)) {
        const char *id = rig->type->vtable.id;
        snprintf(rig->task, sizeof rig->task, "%s%s", id,
                 gobo_document_find(renderer->document, id) ? "_1" : "");
        for (char *dot; (dot = strchr(rig->task, '.'));)
            *dot = '_';
        if (!gobo_rig_add_twin(rig, rig->task))
            return false;
    }
    gobo_error port;
    gobo_error_format(&port, "%s.%s", rig->task, rig->shown ? rig->shown : "");
    return gobo_graph_set_enabled(renderer, rig->task, true, why) &&
           gobo_renderer_show(renderer, rig->shown ? port.message : NULL, why) &&
           gobo_renderer_set_resolution(renderer, 1, 1, why) &&
           gobo_renderer_set_size(renderer, GOBO_TRIAL_WIDTH, GOBO_TRIAL_HEIGHT, why) &&
           gobo_trial_import(rig->trial, "picture", why);
}

bool gobo_rig_build(gobo_rig *rig)
{
    gobo_trial_stage(rig->trial, "while the graph was being built");
    return gobo_renderer_build(rig->renderer, &rig->why);
}

static bool try_graph(gobo_rig *rig, const char *graph)
{
    rig->graph = graph;
    rig->shown = NULL;
    if (!gobo_rig_reset(rig) || !gobo_rig_build(rig))
        return false;
    const gobo_interface *rows = &rig->type->rows;
    for (uint32_t i = 0; i < rows->port_count; i++) {
        if (rows->ports[i].kind != GOBO_TEXTURE || !(rows->ports[i].flags & GOBO_PORT_OUTPUT))
            continue;
        rig->shown = rows->ports[i].name;
        if (gobo_rig_reset(rig) && gobo_rig_build(rig))
            return true;
    }
    rig->shown = NULL;
    return gobo_rig_reset(rig) && gobo_rig_build(rig);
}

/* A task may need a camera other than the view's, with a texture that was drawn through it. */
static bool try_feeders(gobo_rig *rig)
{
    const gobo_catalog *catalog = gobo_modules_catalog(rig->renderer->modules);
    for (uint32_t i = 0; i < catalog->count; i++) {
        rig->feeder = catalog->types[i];
        if (output_of_kind(rig->feeder, GOBO_CAMERA) && try_graph(rig, NULL))
            return true;
    }
    rig->feeder = NULL;
    return false;
}

bool gobo_rig_open(gobo_rig *rig, const gobo_type *type)
{
    rig->type = type;
    rig->feeder = NULL;
    gobo_renderer_set_picture(rig->renderer, GOBO_PICTURE_LINEAR, NULL);
    if (rig->user_graph)
        return try_graph(rig, rig->user_graph);
    if (try_graph(rig, NULL))
        return true;
    gobo_error alone = rig->why;
    if (type->vtable.stage && (try_graph(rig, small_scene) || try_graph(rig, "default")))
        return true;
    gobo_error staged = rig->why;
    return try_feeders(rig) ||
           gobo_error_set(&rig->why,
                          "it builds neither alone nor in the default graph (--graph takes "
                          "another): %s",
                          type->vtable.stage ? staged.message : alone.message);
}

static size_t value_count(const gobo_image *picture)
{
    return (size_t)picture->width * picture->height * 4;
}

bool gobo_rig_render(gobo_rig *rig, uint32_t frames)
{
    if (!gobo_rig_build(rig))
        return false;
    gobo_trial_stage(rig->trial, "while rendering");
    for (uint32_t i = 0; i < frames; i++, rig->frame++) {
        gobo_image_free(&rig->picture);
        rig->renderer->cut = rig->frame == 0;
        if (!gobo_renderer_capture(rig->renderer, rig->frame, rig->frame / 60.0, &rig->picture,
                                   &rig->why))
            return false;
    }
    const float *values = rig->picture.pixels;
    for (size_t i = 0; i < value_count(&rig->picture); i++)
        if (!isfinite(values[i]))
            return gobo_error_set(&rig->why, "its picture holds %s",
                                  isnan(values[i]) ? "NaN" : "an infinity");
    return true;
}

static bool look_alike(const gobo_image *a, const gobo_image *b)
{
    if (a->width != b->width || a->height != b->height)
        return false;
    const float *first = a->pixels, *second = b->pixels;
    for (size_t i = 0; i < value_count(a); i++)
        if (fabsf(first[i] - second[i]) > TOLERANCE * fmaxf(fabsf(first[i]), 1))
            return false;
    return true;
}

/* Sets the last picture aside, and renders as many frames afresh. */
static bool replay(gobo_rig *rig, bool *alike)
{
    gobo_image before = rig->picture;
    uint32_t frames = (uint32_t)rig->frame;
    rig->picture = (gobo_image){0};
    bool ok = gobo_rig_reset(rig) && gobo_rig_render(rig, frames);
    *alike = ok && look_alike(&before, &rig->picture);
    gobo_image_free(&before);
    return ok;
}

bool gobo_rig_compare(gobo_rig *rig, const char *fault)
{
    bool alike, repeatable = false;
    if (!replay(rig, &alike) || (!alike && !replay(rig, &repeatable)))
        return false;
    return !repeatable || gobo_error_set(&rig->why, "%s", fault);
}
