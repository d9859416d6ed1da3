/* History and persistent resources. */
#include "vulkan/frame/internal.h"

#include "vulkan/device/blit.h"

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

static bool can_rescale(const gobo_res *from, const gobo_res *to)
{
    return from->rescales && to->rescales && from->format == to->format &&
           from->layers == to->layers;
}

static void destroy(gobo_kept *kept)
{
    gobo_kept_release(kept->former);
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
        if (kept && before && kept != before->kept && can_rescale(before, resource))
            (kept->former = before->kept)->references++;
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

/* A size can come and go with no frame at that size. */
static const gobo_kept *written_former(const gobo_kept *kept)
{
    const gobo_kept *former = kept->former;
    while (former && former->former)
        former = former->former;
    return former && former->written ? former : NULL;
}

void gobo_kept_begin_frame(gobo_build *build)
{
    const gobo_runtime *runtime = build->runtime;
    for (uint32_t i = 0; i < build->realized->kept.count; i++) {
        gobo_res *resource = build->realized->kept.items[i], *previous = resource->twin;
        gobo_kept *kept = resource->kept;
        if (written_former(kept)) {
            kept->written = written_former(kept)->written;
            memcpy(kept->content, resource->content, sizeof kept->content);
        }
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

/* Takes the source and the target of a blit out of their layouts between frames, or back. */
static void change_layouts(gobo_engine *engine, gobo_object *const objects[2], bool back)
{
    VkImageMemoryBarrier2 barriers[2];
    for (int i = 0; i < 2; i++) {
        const VkImageLayout layouts[2] = {gobo_object_read_layout(objects[i]),
                                          i ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
                                            : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
        barriers[i] = (VkImageMemoryBarrier2){
            VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
            .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
            .oldLayout = layouts[back],
            .newLayout = layouts[!back],
            .image = objects[i]->image,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, objects[i]->desc.mips, 0,
                                 objects[i]->desc.layers}};
    }
    engine->device->vk.vkCmdPipelineBarrier2(engine->flight->commands,
                                             &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                                 .imageMemoryBarrierCount = 2,
                                                                 .pImageMemoryBarriers = barriers});
}

static gobo_blit_part latest_part(const gobo_kept *kept, uint32_t mip)
{
    const gobo_object *object = kept->sides[kept->latest];
    mip = GOBO_MIN(mip, object->desc.mips - 1);
    return (gobo_blit_part){
        object->image,
        object->desc.format,
        {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, object->desc.layers},
        .extent = {GOBO_MAX(kept->content[0] >> mip, 1), GOBO_MAX(kept->content[1] >> mip, 1), 1}};
}

static void rescale(gobo_engine *engine, const gobo_kept *from, gobo_res *resource)
{
    const gobo_kept *to = resource->kept;
    gobo_object *const objects[2] = {from->sides[from->latest], to->sides[to->latest]};
    change_layouts(engine, objects, false);
    for (uint32_t mip = 0; mip < resource->mips; mip++) {
        gobo_blit_part source = latest_part(from, mip), target = latest_part(to, mip);
        gobo_error error;
        if (!gobo_blit(engine->device, engine->flight->commands, &source, &target, VK_FILTER_LINEAR,
                       &error))
            resource->is_new = resource->twin->is_new = true;
    }
    change_layouts(engine, objects, true);
}

void gobo_kept_rescale(gobo_engine *engine, gobo_build *build)
{
    for (uint32_t i = 0; i < build->realized->kept.count; i++) {
        gobo_res *resource = build->realized->kept.items[i];
        if (written_former(resource->kept))
            rescale(engine, written_former(resource->kept), resource);
        gobo_kept_release(resource->kept->former);
        resource->kept->former = NULL;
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
