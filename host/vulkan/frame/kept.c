/* History and persistent resources. */
#include "vulkan/frame/internal.h"

#include <stdlib.h>
#include <string.h>

gobo_object_desc gobo_res_object_desc(const gobo_res *resource)
{
    return (gobo_object_desc){resource->name,  resource->format,  resource->shape,
                              resource->width, resource->height,  resource->layers,
                              resource->mips,  resource->samples, .bytes = resource->bytes};
}

static bool is_alike(const gobo_res *a, const gobo_res *b)
{
    for (int i = 0; i < 4; i++)
        if (a->clear[i] != b->clear[i])
            return false;
    return a->kind == b->kind && a->keep == b->keep && a->format == b->format &&
           a->shape == b->shape && a->width == b->width && a->height == b->height &&
           a->layers == b->layers && a->mips == b->mips && a->bytes == b->bytes;
}

static void destroy(gobo_kept *kept)
{
    gobo_object_release(kept->sides[0]);
    gobo_object_release(kept->sides[1]);
    free(kept);
}

void gobo_kept_release(gobo_kept *kept)
{
    if (kept && --kept->references == 0)
        destroy(kept);
}

static gobo_kept *create(const gobo_res *resource, gobo_error *error)
{
    gobo_kept *kept = calloc(1, sizeof *kept);
    if (!kept)
        return NULL;
    kept->references = 1;
    gobo_object_desc desc = gobo_res_object_desc(resource);
    for (int side = 0; side < (resource->twin ? 2 : 1); side++) {
        kept->sides[side] =
            gobo_object_create(gobo_engine_of(resource->node)->device, &desc, error);
        if (!kept->sides[side] ||
            !gobo_object_fill(kept->sides[side], NULL, resource->clear, error)) {
            destroy(kept);
            return NULL;
        }
    }
    return kept;
}

static void point_at(gobo_res *resource, gobo_kept *kept, uint32_t side)
{
    resource->kept = kept;
    resource->object = kept->sides[side];
    resource->rest_layout = gobo_object_read_layout(resource->object);
}

static void realize(gobo_build *build, gobo_res *resource)
{
    gobo_realized *realized = build->realized;
    const gobo_res *before =
        build->previous ? gobo_names_find(&build->previous->realized->kept_by_key, resource->key)
                        : NULL;
    gobo_error error = {"out of memory"};
    gobo_kept *kept = NULL;
    if (GOBO_RESERVE(realized->kept, realized->kept.count + 1) &&
        gobo_names_put(&realized->kept_by_key, resource->key, resource)) {
        if (before && is_alike(before, resource))
            (kept = before->kept)->references++;
        else
            kept = create(resource, &error);
    }
    if (!kept) {
        gobo_node_fail_code(resource->node, gobo_error_code(&error), "cannot create '%s': %s",
                            resource->name, error.message);
        return;
    }
    realized->kept.items[realized->kept.count++] = resource;
    point_at(resource, kept, 0);
    if (resource->twin)
        point_at(resource->twin, kept, 1);
}

static bool is_used(const gobo_build *build, const gobo_res *resource)
{
    return resource && build->plan->spans[resource->index].first_pass != GOBO_PLAN_NONE;
}

void gobo_kept_realize(gobo_build *build)
{
    for (uint32_t i = 0; i < build->resources.count && !build->failed; i++) {
        gobo_res *resource = build->resources.items[i];
        resource->is_new = resource->keep != GOBO_KEEP_TRANSIENT;
        if (resource->keep && resource->origin == GOBO_ORIGIN_GRAPH &&
            (is_used(build, resource) || is_used(build, resource->twin)))
            realize(build, resource);
    }
    for (uint32_t i = 0; i < build->order_count; i++)
        for (const gobo_pass_use *use = build->order[i]->uses; use; use = use->next)
            if (use->resource->kept && gobo_access_writes(use->access) &&
                !GOBO_PUSH(build->realized->kept_writes, (gobo_kept_write){use->resource, i}))
                gobo_node_fail_memory(build->host);
}

void gobo_kept_begin_frame(gobo_build *build)
{
    const gobo_runtime *runtime = build->runtime;
    for (uint32_t i = 0; i < build->realized->kept.count; i++) {
        gobo_res *resource = build->realized->kept.items[i], *previous = resource->twin;
        const gobo_kept *kept = resource->kept;
        resource->is_new = !kept->written;
        if (!previous)
            continue;
        resource->is_new |=
            kept->written != runtime->frame || runtime->frame_block.flags & GOBO_FRAME_CUT;
        resource->object = kept->sides[!kept->latest];
        previous->is_new = resource->is_new;
        previous->object = kept->sides[kept->latest];
        memcpy(previous->content, kept->written ? kept->content : resource->content,
               sizeof previous->content);
    }
}

void gobo_kept_end_frame(gobo_build *build)
{
    for (uint32_t i = 0; i < build->realized->kept_writes.count; i++) {
        gobo_kept_write write = build->realized->kept_writes.items[i];
        gobo_kept *kept = write.resource->kept;
        if (build->plan->states[write.pass] != GOBO_PLAN_RUNS ||
            build->order[write.pass]->node->top->broken)
            continue;
        kept->latest = write.resource->object == kept->sides[1];
        kept->written = build->runtime->frame;
        memcpy(kept->content, write.resource->content, sizeof kept->content);
    }
}

/* A frame that was not submitted wrote nothing, so its kept resources become new again. Otherwise
 * their tasks would not write them again. */
void gobo_kept_lose_frame(gobo_build *build)
{
    for (uint32_t i = 0; i < build->realized->kept_writes.count; i++) {
        gobo_kept_write write = build->realized->kept_writes.items[i];
        if (build->plan->derived && build->plan->states[write.pass] == GOBO_PLAN_RUNS)
            write.resource->kept->written = 0;
    }
}
