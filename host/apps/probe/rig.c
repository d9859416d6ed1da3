#include "rig.h"

#include <gobo/format.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TOLERANCE 2e-3f /* two steps of a half float */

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
           : accepted & GOBO_FORMATS_UINT   ? GOBO_FORMAT_R32UI
                                            : GOBO_FORMAT_R32I;
}

/* Gives a texture input a texture of its own: a picture if it is the source, else a flat one. */
static bool supply(gobo_rig *rig, const char *task, const gobo_port *port)
{
    char name[GOBO_RIG_NAME_BYTES];
    snprintf(name, sizeof name, "%s_%s", task, port->name);
    gobo_texture_desc texture = {.size = sizeof texture,
                                 .name = name,
                                 .format = format_for(port),
                                 .clear = {0.25f, 0.5f, 0.75f, 1}};
    if (texture.format == GOBO_FORMAT_D32F)
        memset(texture.clear, 0, sizeof texture.clear);
    if (!gobo_graph_add_texture(rig->renderer, &texture, &rig->why) ||
        !gobo_graph_connect(rig->renderer, task, port->name, name, &rig->why))
        return false;
    if (strcmp(port->name, "source") != 0 || texture.format != GOBO_FORMAT_RGBA16F)
        return true;
    char painter[GOBO_RIG_NAME_BYTES];
    snprintf(painter, sizeof painter, "%s_painter", task);
    return gobo_graph_add_task(rig->renderer, painter, GOBO_RIG_PAINTER, task, &rig->why) &&
           gobo_graph_connect(rig->renderer, painter, "source", "picture", &rig->why) &&
           gobo_graph_connect(rig->renderer, painter, "target", name, &rig->why);
}

static const gobo_port *output_of_kind(const gobo_type_info *type, uint32_t kind)
{
    for (uint32_t i = 0; i < type->tables.port_count; i++)
        if (type->tables.ports[i].kind == kind && type->tables.ports[i].flags & GOBO_PORT_OUTPUT)
            return &type->tables.ports[i];
    return NULL;
}

/* Wires the required inputs, other than the view's camera, to a task of the feeder's type. */
static bool feed(gobo_rig *rig, const char *task)
{
    char feeder[GOBO_RIG_NAME_BYTES];
    snprintf(feeder, sizeof feeder, "%s_feeder", task);
    bool ok = gobo_graph_add_task(rig->renderer, feeder, rig->feeder.id, task, &rig->why);
    for (uint32_t i = 0; ok && i < rig->type.tables.port_count; i++) {
        const gobo_port *port = &rig->type.tables.ports[i];
        const gobo_port *output = output_of_kind(&rig->feeder, port->kind);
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
    const gobo_tables *rows = &rig->type.tables;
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
    const char *id = rig->type.id;
    if (rig->graph && gobo_graph_task_type(rig->renderer, rig->task))
        return gobo_graph_copy_task(rig->renderer, rig->task, name, &rig->why);
    return (rig->graph ? gobo_graph_insert_task(rig->renderer, name, id, NULL, &rig->why)
                       : gobo_graph_add_task(rig->renderer, name, id, NULL, &rig->why)) &&
           (rig->feeder.id ? feed(rig, name) : supply_inputs(rig, name, rig->graph != NULL));
}

bool gobo_rig_reset(gobo_rig *rig)
{
    gobo_renderer *renderer = rig->renderer;
    gobo_error *why = &rig->why;
    rig->frame = 0;
    /* Tasks keep their instance and history only if the draft before had them too. */
    if (!gobo_graph_parse(renderer, "{\"gobo\": 1, \"tasks\": []}", why) ||
        (rig->graph && !gobo_graph_load(renderer, rig->graph, why)))
        return false;
    const char *id = rig->type.id, *found = gobo_graph_find_task(renderer, id);
    snprintf(rig->task, sizeof rig->task, "%s%s", found ? found : id,
             !found && gobo_graph_task_type(renderer, id) ? "_1" : "");
    if (!found) {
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
    const gobo_tables *rows = &rig->type.tables;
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

/* A task may need what only another makes, such as a camera other than the view's. */
static bool can_feed(const gobo_type_info *feeder, const gobo_type_info *type)
{
    for (uint32_t i = 0; i < type->tables.port_count; i++) {
        const gobo_port *port = &type->tables.ports[i];
        if (port->kind != GOBO_TEXTURE && !port->flags && output_of_kind(feeder, port->kind))
            return true;
    }
    return false;
}

static bool try_feeders(gobo_rig *rig)
{
    for (uint32_t i = 0; gobo_plugins_type(rig->trial->plugins, i, &rig->feeder); i++)
        if (can_feed(&rig->feeder, &rig->type) && try_graph(rig, NULL))
            return true;
    return false;
}

bool gobo_rig_open(gobo_rig *rig, const gobo_type_info *type)
{
    rig->type = *type;
    rig->feeder = (gobo_type_info){.size = sizeof rig->feeder};
    gobo_renderer_set_picture(rig->renderer, GOBO_PICTURE_LINEAR, NULL);
    const char *given = gobo_trial_field(rig->trial, "graph", 0);
    if (given && strcmp(type->id, GOBO_RIG_USER) != 0)
        return try_graph(rig, given);
    if (try_graph(rig, NULL))
        return true;
    gobo_error alone = rig->why;
    if (type->stage && (try_graph(rig, "minimal") || try_graph(rig, "default")))
        return true;
    gobo_error cause = type->stage ? rig->why : alone;
    if (try_feeders(rig))
        return true;
    rig->why = cause;
    return gobo_error_prefix(
        &rig->why, "it builds neither alone nor in the default graph (--graph takes another): ");
}

static void keep_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)number;
    gobo_rig *rig = user;
    gobo_image_free(&rig->picture);
    gobo_image_convert(picture, picture->format, &rig->picture, NULL);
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
        gobo_frame_desc frame = {sizeof frame, rig->frame, rig->frame / 60.0,
                                 keep_picture, rig,        .cut = rig->frame == 0};
        if (!gobo_renderer_render(rig->renderer, &frame, &rig->why) ||
            !gobo_renderer_finish(rig->renderer, &rig->why))
            return false;
    }
    if (!rig->picture.pixels)
        return gobo_error_memory(&rig->why);
    const float *values = rig->picture.pixels;
    for (size_t i = 0; i < value_count(&rig->picture); i++)
        if (!isfinite(values[i]))
            return gobo_error_as(&rig->why, PLUGIN_MISUSE, "its picture holds %s",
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
    return !repeatable || gobo_error_as(&rig->why, PLUGIN_MISUSE, "%s", fault);
}
