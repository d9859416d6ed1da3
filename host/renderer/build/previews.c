#include "renderer/build/previews.h"

#include "renderer/build/convert.h"
#include "renderer/build/setup.h"

#include "thumbnail.comp.h"
#include "wipe.frag.h"

#include <gobo/sdk.h>

#include <math.h>

enum {
    COLUMNS = 16,
    MOST_ROWS = 32,
    GROUP_SIDE = 8, /* as in thumbnail.comp */
    GUTTER = 2,     /* keeps filtering within a cell */
};

/* As in thumbnail.comp. */
enum {
    LOOK_COLOR,
    LOOK_LIGHT,
    LOOK_GREY,
    LOOK_DEPTH,
    LOOK_SIGNED
};

typedef struct thumbnail {
    uint32_t corner[2], size[2];
    uint32_t look;
} thumbnail;

static gobo_res *resource_of(const gobo_build *build, gobo_resource handle)
{
    return handle ? build->resources.items[(uint32_t)handle] : NULL;
}

static bool can_show(const gobo_res *texture)
{
    return texture && texture->kind == GOBO_TEXTURE && texture->shape != GOBO_SHAPE_3D &&
           gobo_formats[texture->format].family & (GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH);
}

/* Its first output that is a picture, or else a texture that it offers to later tasks. */
static gobo_res *subject_of(const gobo_node *task)
{
    for (uint32_t i = 0; i < task->rows.port_count; i++)
        if (task->rows.ports[i].flags & GOBO_PORT_OUTPUT && can_show(task->ports[i]))
            return task->ports[i];
    const gobo_shared_list *globals = &task->build->globals;
    for (uint32_t i = 0; i < globals->count; i++)
        if (globals->items[i].node->top == task && can_show(globals->items[i].resource))
            return globals->items[i].resource;
    return NULL;
}

static uint32_t look_of(const gobo_res *texture)
{
    const gobo_format_facts *format = &gobo_formats[texture->format];
    if (format->family == GOBO_FORMATS_DEPTH)
        return LOOK_DEPTH;
    if (gobo_meaning_refines(texture->meaning, GOBO_MEANING_WORLD_NORMAL) ||
        gobo_meaning_refines(texture->meaning, GOBO_MEANING_VELOCITY))
        return LOOK_SIGNED;
    if (format->channels == 1)
        return LOOK_GREY;
    return texture->shape == GOBO_SHAPE_CUBE ||
                   strcmp(texture->meaning, GOBO_MEANING_SCENE_COLOR) == 0
               ? LOOK_LIGHT
               : LOOK_COLOR;
}

static void draw_thumbnail(gobo_cmd *cmd, void *user)
{
    const thumbnail *it = user;
    gobo_push(cmd, it);
    cmd->api->dispatch(cmd, (it->size[0] + GROUP_SIDE - 1) / GROUP_SIDE,
                       (it->size[1] + GROUP_SIDE - 1) / GROUP_SIDE, 1);
}

static gobo_resource atlas_of(gobo_build *build, const uint32_t cell[2])
{
    gobo_res *atlas = gobo_names_find(&build->sources, GOBO_THUMBNAILS);
    if (atlas)
        return gobo_res_handle(atlas);
    uint32_t rows = GOBO_MIN((build->tasks.count + COLUMNS - 1) / COLUMNS, MOST_ROWS);
    gobo_resource handle = gobo_add_texture(&build->host->task, .name = GOBO_THUMBNAILS,
                                            .format = GOBO_FORMAT_RGBA8, .width = COLUMNS * cell[0],
                                            .height = rows * cell[1], .keep = GOBO_KEEP_PERSISTENT);
    gobo_build_name_source(build, GOBO_THUMBNAILS, resource_of(build, handle));
    return handle;
}

static void add_thumbnail(gobo_node *task, uint32_t width)
{
    gobo_build *build = task->build;
    gobo_task *host = &build->host->task;
    gobo_res *subject = subject_of(task);
    uint32_t cell[2] = {GOBO_MIN(width, build->runtime->most_size / COLUMNS)};
    cell[1] = GOBO_MIN(cell[0] * 9 / 16 + GUTTER, build->runtime->most_size / MOST_ROWS);
    thumbnail *it = subject && task->position < COLUMNS * MOST_ROWS
                        ? gobo_node_alloc(build->host, 1, sizeof *it)
                        : NULL;
    const gobo_build_pass *added =
        it ? gobo_host_pass(build, GOBO_PASS_COMPUTE, "thumbnail", draw_thumbnail, it) : NULL;
    if (!added)
        return;
    double zoom = fmin((double)(cell[0] - GUTTER) / subject->width,
                       (double)(cell[1] - GUTTER) / subject->height);
    *it = (thumbnail){
        {task->position % COLUMNS * cell[0], task->position / COLUMNS * cell[1]},
        {(uint32_t)fmax(subject->width * zoom, 1), (uint32_t)fmax(subject->height * zoom, 1)},
        look_of(subject)};
    memcpy(task->thumbnail, it->corner, sizeof it->corner);
    memcpy(task->thumbnail + 2, it->size, sizeof it->size);
    gobo_pass pass = gobo_handle(GOBO_TAG_PASS, build->serial, added->index);
    gobo_read(host, pass, 0, gobo_res_handle(subject), .mips = 1, .layers = 1);
    gobo_write(host, pass, 1, atlas_of(build, cell));
    gobo_add_pipeline(host, pass, .compute = &thumbnail_comp);
}

/* ---- The wipe. Later tasks get the mixed picture, so one run shows both sides finished. ---- */

static gobo_res *port_of(const gobo_node *task, const char *name, bool output)
{
    uint32_t port = gobo_port_index(&task->rows, name, output, NULL);
    gobo_res *texture = port == UINT32_MAX ? NULL : task->ports[port];
    return can_show(texture) && texture->layers == 1 &&
                   gobo_formats[texture->format].family != GOBO_FORMATS_DEPTH
               ? texture
               : NULL;
}

/* A task that works in place had its target before, whatever else it reads. */
static gobo_res *before_of(const gobo_node *task)
{
    gobo_res *source = port_of(task, "source", false), *target = port_of(task, "target", false);
    return target && (!source || target == port_of(task, "output", true)) ? target : source;
}

bool gobo_previews_can_wipe(const gobo_node *task)
{
    return before_of(task) && port_of(task, "output", true);
}

static gobo_conversion *copy_of(gobo_res *texture, const char *name, const char *meaning)
{
    gobo_conversion *copy = gobo_convert(
        texture, 0, 0,
        GOBO_DESC(gobo_texture_desc, .name = name, .like = gobo_res_handle(texture),
                  .format = texture->format == GOBO_FORMAT_RGBA32F ? texture->format
                                                                   : GOBO_FORMAT_RGBA16F,
                  .meaning = meaning));
    if (copy) {
        copy->flags = 0;
        copy->exposed = false;
    }
    return copy;
}

static void draw_wipe(gobo_cmd *cmd, void *build)
{
    gobo_push(cmd, &((const gobo_build *)build)->wipe_edge);
    cmd->api->draw(cmd, 3, 1, 0);
}

static void add_wipe(gobo_node *task)
{
    gobo_build *build = task->build;
    gobo_task *host = &build->host->task;
    gobo_res *output = port_of(task, "output", true);
    gobo_conversion *before = copy_of(before_of(task), "before the wipe", NULL);
    if (!before)
        return;
    before->pass->before = task;
    /* What a task keeps, such as its history, is not drawn over. */
    if (!gobo_res_is_transient(output) ||
        !(build->runtime->format_can[output->format] & GOBO_CAN_TARGET)) {
        const gobo_conversion *copy = copy_of(output, "wiped", output->meaning);
        output = output->stand_in = copy ? resource_of(build, copy->picture) : NULL;
        if (task->is_in_chain)
            gobo_build_name_source(build, task->stage->name, output);
    }
    const gobo_build_pass *added =
        gobo_host_pass(build, GOBO_PASS_RASTER, "wipe", draw_wipe, build);
    gobo_pass pass = added ? gobo_handle(GOBO_TAG_PASS, build->serial, added->index) : 0;
    gobo_read(host, pass, 0, before->picture);
    gobo_color_target(host, pass, gobo_res_handle(output));
    gobo_add_pipeline(host, pass, .fragment = &wipe_frag);
}

void gobo_previews_add(gobo_node *task)
{
    const gobo_setup *setup = task->build->setup;
    task->build->wipe_edge = setup->wipe_edge;
    if (*setup->overlay && setup->thumbnail_width)
        add_thumbnail(task, setup->thumbnail_width);
    if (*setup->overlay && gobo_text_equal(setup->wipe, task->task.name) &&
        gobo_previews_can_wipe(task))
        add_wipe(task);
}
