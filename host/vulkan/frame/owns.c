/* Tasks' own textures and buffers, and the handles that they know them by. */
#include "vulkan/frame/internal.h"

#include <stdlib.h>
#include <string.h>

#define MAKING (~(uint32_t)GOBO_PHASE_TEARDOWN)

typedef struct own {
    gobo_object *object; /* NULL: the row is free */
    char *name, *meaning;
    uint32_t generation, next_free;
} own;

typedef struct gobo_own_table {
    gobo_lock *lock;
    GOBO_ARRAY(own) rows;
    uint32_t first_free; /* one more than its index; 0: none */
} gobo_own_table;

/* With the lock taken. */
static own *row_of(const gobo_own_table *table, gobo_resource handle)
{
    own *row = (uint32_t)handle < table->rows.count ? &table->rows.items[(uint32_t)handle] : NULL;
    return row && row->object && gobo_handle_is(handle, GOBO_TAG_OWN, row->generation) ? row : NULL;
}

static void free_own(own *row)
{
    gobo_object_release(row->object);
    free(row->name);
    free(row->meaning);
}

static bool drop(gobo_own_table *table, gobo_resource handle)
{
    own dropped = {0};
    gobo_lock_take(table->lock);
    own *row = row_of(table, handle);
    if (row) {
        dropped = *row;
        *row = (own){.generation = row->generation + 1, .next_free = table->first_free};
        table->first_free = (uint32_t)handle + 1;
    }
    gobo_lock_give(table->lock);
    free_own(&dropped);
    return row != NULL;
}

static gobo_resource enter(gobo_own_table *table, own made)
{
    gobo_resource handle = 0;
    gobo_lock_take(table->lock);
    if (!table->first_free && GOBO_PUSH(table->rows, (own){0}))
        table->first_free = table->rows.count;
    if (table->first_free) {
        own *row = &table->rows.items[table->first_free - 1];
        handle = gobo_handle(GOBO_TAG_OWN, row->generation, table->first_free - 1);
        table->first_free = row->next_free;
        made.generation = row->generation;
        *row = made;
    }
    gobo_lock_give(table->lock);
    return handle;
}

static gobo_resource create(gobo_node *node, gobo_object_desc desc, const char *meaning,
                            const void *data, const float clear[4])
{
    gobo_engine *engine = gobo_engine_of(node);
    gobo_error error = {"out of memory"};
    desc.name = desc.name ? desc.name : desc.format ? "texture" : "buffer";
    own made = {.name = gobo_text_copy(desc.name), .meaning = gobo_text_copy(meaning)};
    if (made.name && made.meaning && GOBO_RESERVE(*node->owned, node->owned->count + 1))
        made.object = gobo_object_create(engine->device, &desc, &error);
    gobo_resource handle = made.object && gobo_object_fill(made.object, data, clear, &error)
                               ? enter(engine->owns, made)
                               : 0;
    if (handle) {
        node->owned->items[node->owned->count++] = handle;
    } else {
        free_own(&made);
        gobo_node_fail_code(node, gobo_error_code(&error), "cannot create '%s': %s", desc.name,
                            error.message);
    }
    return handle;
}

gobo_resource gobo_own_texture(gobo_task *task, const gobo_texture_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_texture_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (gobo_node_may(node, MAKING, "create_texture") &&
        (!desc.width || !desc.height || desc.like || desc.samples > 1))
        gobo_node_fail(node,
                       "create_texture: expected a width and a height, one sample, and no `like`");
    desc.sizing = GOBO_SIZE_FIXED;
    gobo_res texture = {.kind = GOBO_TEXTURE, .name = desc.name};
    if (*node->failed || !gobo_texture_describe(node, &desc, &texture))
        return 0;
    return create(node, gobo_res_object_desc(&texture), desc.meaning ? desc.meaning : "", desc.data,
                  desc.clear);
}

gobo_resource gobo_own_buffer(gobo_task *task, const gobo_buffer_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_buffer_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (gobo_node_may(node, MAKING, "create_buffer") &&
        (!desc.bytes || desc.bytes > node->runtime->most_buffer_bytes))
        gobo_node_fail(node, "create_buffer: expected from 1 to %llu bytes, but it has %llu",
                       (unsigned long long)node->runtime->most_buffer_bytes,
                       (unsigned long long)desc.bytes);
    return *node->failed ? 0
                         : create(node, (gobo_object_desc){desc.name, .bytes = desc.bytes}, "",
                                  desc.data, NULL);
}

void gobo_own_release(gobo_task *task, gobo_resource handle)
{
    gobo_node *node = gobo_node_of(task);
    if (handle && !drop(gobo_engine_of(node)->owns, handle))
        gobo_node_fail(node,
                       "release: the handle is stale, or not of a resource of the task's own");
    gobo_owned *owned = node->owned;
    for (uint32_t i = owned->count; i-- > 0;) {
        if (owned->items[i] == handle) {
            owned->items[i] = owned->items[--owned->count];
            break;
        }
    }
}

static void describe(gobo_res *resource, gobo_object *object)
{
    const gobo_object_desc *desc = &object->desc;
    resource->kind = desc->format ? GOBO_TEXTURE : GOBO_BUFFER;
    resource->format = desc->format;
    resource->shape = desc->shape;
    resource->layers = desc->layers;
    resource->mips = desc->mips;
    resource->samples = 1;
    resource->sizing = GOBO_SIZE_FIXED;
    resource->scale = 1;
    resource->content[0] = resource->width = desc->width;
    resource->content[1] = resource->height = desc->height;
    resource->bytes = desc->bytes;
    resource->object = object;
    resource->rest_layout = gobo_object_read_layout(object);
}

bool gobo_own_describe(gobo_node *node, gobo_resource handle, gobo_res *resource, const char *call)
{
    gobo_own_table *table = gobo_engine_of(node)->owns;
    gobo_lock_take(table->lock);
    const own *row = row_of(table, handle);
    if (row) {
        describe(resource, row->object);
        resource->name = row->name;
        resource->meaning = row->meaning;
    }
    gobo_lock_give(table->lock);
    if (!row)
        gobo_node_fail(node, "%s: expected a resource of the task's own, but the handle is %s",
                       call, handle ? "released, or of another kind" : "0");
    return row != NULL;
}

static bool adopt(gobo_res *resource, gobo_object *object, gobo_resource handle)
{
    gobo_node *node = resource->node;
    if (object) {
        describe(resource, gobo_object_retain(object));
        return true;
    }
    if (!gobo_own_describe(node, handle, resource, "record"))
        return false;
    gobo_object_retain(resource->object);
    const char *name =
        gobo_arena_print(&node->build->arena, "%s.%s", node->task.name, resource->name);
    resource->name = name ? name : "";
    resource->meaning = gobo_node_copy_text(node, resource->meaning);
    if (!name || (!gobo_names_find(&node->build->resource_names, name) &&
                  !gobo_names_put(&node->build->resource_names, name, resource)))
        gobo_node_fail_memory(node);
    return !*node->failed;
}

static void release(gobo_runtime *runtime, gobo_resource handle)
{
    drop(((gobo_engine *)runtime)->owns, handle);
}

bool gobo_owns_open(gobo_engine *engine)
{
    engine->runtime.adopt = adopt;
    engine->runtime.release = release;
    engine->owns = calloc(1, sizeof *engine->owns);
    return engine->owns && (engine->owns->lock = gobo_lock_create());
}

void gobo_owns_close(gobo_engine *engine)
{
    if (!engine->owns)
        return;
    gobo_lock_destroy(engine->owns->lock);
    free(engine->owns->rows.items);
    free(engine->owns);
}
