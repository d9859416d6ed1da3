/* One whole build: the document's tasks, and what the renderer puts around them. */
#include "renderer/build/assemble.h"

#include "renderer/build/convert.h"
#include "renderer/build/imports.h"
#include "renderer/build/output.h"
#include "renderer/build/pictures.h"
#include "renderer/build/planes.h"
#include "renderer/build/previews.h"

#include <gobo/sdk.h>

#include <math.h>

static gobo_res *resource_of(const gobo_build *build, gobo_resource handle)
{
    return handle ? build->resources.items[(uint32_t)handle] : NULL;
}

/* An import takes the place of a texture's file. */
static void add_pictures(gobo_build *build)
{
    for (uint32_t i = 0; i < build->document->textures.count; i++) {
        const gobo_graph_texture *texture = &build->document->textures.items[i];
        if (texture->file && !gobo_names_find(&build->sources, texture->desc.name))
            gobo_build_name_source(build, texture->desc.name,
                                   gobo_picture_add(build->host, build->document, texture));
    }
}

/* NULL fails the build. `verb` says what it is wanted for. */
static gobo_res *find_texture(gobo_build *build, const char *name, const char *verb)
{
    gobo_error error;
    gobo_res *source = gobo_build_source(build, name, &error);
    if (!source)
        gobo_node_fail_code(build->host, gobo_error_code(&error), "cannot %s '%s': %s", verb, name,
                            error.message);
    else if (source->kind != GOBO_TEXTURE)
        gobo_node_fail_as(build->host, WRONG_KIND,
                          "cannot %s '%s': expected a texture, but it is a %s", verb, name,
                          gobo_kind_name(source->kind));
    return build->failed ? NULL : source;
}

/* The shown port is copied, since later tasks may draw over it. */
static void add_shown(gobo_build *build)
{
    gobo_res *source = find_texture(build, ((const gobo_setup *)build->setup)->show, "show");
    const gobo_conversion *copy =
        source ? gobo_convert(source, 0, 0,
                              GOBO_DESC(gobo_texture_desc, .name = "shown",
                                        .format = GOBO_FORMAT_RGBA32F, .sizing = GOBO_SIZE_OUTPUT))
               : NULL;
    build->shown = copy ? resource_of(build, copy->picture) : NULL;
}

/* The task whose port a source is, or NULL. */
static const gobo_node *task_of(const gobo_build *build, const char *source)
{
    const char *dot = strrchr(source, '.');
    char name[GOBO_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", dot ? (int)(dot - source) : 0, source);
    return gobo_names_find(&build->by_name, name);
}

/* Copies what is to be shown or delivered of a task's ports. NULL: of no task's. */
static void take_ports(gobo_build *build, const gobo_node *task)
{
    const gobo_setup *setup = build->setup;
    if (*setup->show && task_of(build, setup->show) == task)
        add_shown(build);
    for (uint32_t i = 0; i < setup->layer_count; i++) {
        gobo_res *source = task_of(build, setup->layers[i]) == task
                               ? find_texture(build, setup->layers[i], "deliver the layer")
                               : NULL;
        if (source)
            gobo_output_add_layer(build, source, i);
    }
}

static void take_after(gobo_node *task)
{
    take_ports(task->build, task);
    gobo_previews_add(task);
}

static void add_tap(gobo_build *build, const gobo_tap *tap)
{
    gobo_res *source = gobo_names_find(&build->resource_names, tap->resource);
    gobo_build_pass *after = NULL;
    for (uint32_t i = 0; i < build->passes.count; i++)
        if (!build->passes.items[i]->dropped &&
            strcmp(build->passes.items[i]->name, tap->pass) == 0)
            after = build->passes.items[i];
    if (!source || !after || source->kind != GOBO_TEXTURE)
        return;
    source = source->samples > 1 ? source->twin : source;
    uint32_t mip = GOBO_MIN(tap->mip, source->mips - 1);
    uint32_t layers =
        source->shape == GOBO_SHAPE_3D ? GOBO_MAX(source->layers >> mip, 1) : source->layers;
    gobo_conversion *copy =
        gobo_convert(source, mip, GOBO_MIN(tap->layer, layers - 1),
                     GOBO_DESC(gobo_texture_desc, .name = "tap", .format = GOBO_FORMAT_RGBA32F,
                               .keep = GOBO_KEEP_PERSISTENT, .like = gobo_res_handle(source),
                               .scale = ldexpf(1, -(int)mip)));
    if (!copy)
        return;
    copy->flags = GOBO_CONVERT_NEAREST;
    copy->pass->after = after;
    gobo_build_name_source(build, "tap", resource_of(build, copy->picture));
}

/* Returns what the window shows. The overlay reads a copy of the picture that outlives the frame,
 * as the tap does, so that it can be drawn again alone. */
static gobo_res *add_overlay(gobo_build *build, const char *id)
{
    gobo_conversion *held = gobo_convert(
        build->output, 0, 0,
        GOBO_DESC(gobo_texture_desc, .name = "held", .sizing = GOBO_SIZE_OUTPUT,
                  .meaning = GOBO_MEANING_DISPLAY_COLOR, .keep = GOBO_KEEP_PERSISTENT));
    if (!held)
        return NULL;
    held->flags &= ~(uint32_t)GOBO_CONVERT_STRAIGHTEN;
    build->first_overlay_pass = build->passes.count;
    gobo_error error;
    const gobo_type *type = gobo_catalog_find(build->catalog, id, &error);
    gobo_node *node = type ? gobo_build_add_task(build, type, id) : NULL;
    if (node)
        gobo_build_record_task(node, resource_of(build, held->picture));
    if (type && build->failed)
        return NULL;
    uint32_t port = node ? gobo_port_index(&node->rows, "output", true, &error) : UINT32_MAX;
    if (port == UINT32_MAX) {
        gobo_node_fail_code(build->host, gobo_error_code(&error), "the overlay: %s", error.message);
        return NULL;
    }
    return node->ports[port] && node->ports[port]->kind == GOBO_TEXTURE ? node->ports[port]
                                                                        : build->output;
}

static void record(gobo_build *build, const gobo_setup *setup, bool has_window)
{
    gobo_imports_add(build);
    add_pictures(build);
    gobo_build_start(build);
    gobo_build_declare(build);
    gobo_build_record(build, take_after);
    if (!build->failed)
        take_ports(build, NULL);
    if (build->failed)
        return;
    build->output = build->shown ? build->shown : build->output;
    if (*setup->tap.resource)
        add_tap(build, &setup->tap);
    /* Passes that could deliver the picture would keep its last pass from fusing with encoding. */
    if (setup->delivers || setup->presents || !gobo_imports_have_output(setup))
        gobo_output_add(build, setup);
    gobo_planes_add_outputs(build, setup);
    gobo_res *displayed = *setup->overlay ? add_overlay(build, setup->overlay) : build->output;
    if (displayed)
        gobo_imports_write(build, displayed);
    if (displayed && has_window)
        gobo_output_add_window(build, displayed);
    gobo_imports_skip_decoding(build);
}

static void *keep(gobo_build *build, const void *value, size_t bytes)
{
    void *copy = gobo_node_alloc(build->host, 1, bytes);
    return copy ? memcpy(copy, value, bytes) : NULL;
}

gobo_build *gobo_assemble(gobo_recipe *recipe)
{
    double began_ms = gobo_clock_ms();
    gobo_build *build =
        gobo_build_create(&recipe->engine->runtime, recipe->document, &recipe->basis);
    recipe->document = NULL;
    if (!build)
        return NULL;
    build->output_size[0] = recipe->setup.size[0];
    build->output_size[1] = recipe->setup.size[1];
    build->max_resolution = recipe->setup.max_resolution;
    build->setup = keep(build, &recipe->setup, sizeof recipe->setup);
    build->world_shape = keep(build, &recipe->shape, sizeof recipe->shape);
    if (!build->failed)
        record(build, build->setup, recipe->engine->device->surface != VK_NULL_HANDLE);
    gobo_build_compile(build);
    if (recipe->is_trial)
        return build;
    gobo_engine_realize(build);
    gobo_build_await(build, &recipe->cancel);
    build->build_ms = gobo_clock_ms() - began_ms;
    return build;
}
