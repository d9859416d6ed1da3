/* Adding passes, and checking what they declare. */
#include "graph/internal.h"

#define KIND(name) (1u << GOBO_PASS_##name)

enum {
    MOST_PASSES = 1 << 20
};

static const struct {
    const char *name;
    uint8_t passes; /* a bit for each kind of pass that can use a texture or a buffer so */
    bool textures, buffers, values;
} accesses[] = {
    [GOBO_READ] = {"GOBO_READ", KIND(COMPUTE) | KIND(RASTER), true, true, true},
    [GOBO_READ_STORAGE] = {"GOBO_READ_STORAGE", KIND(COMPUTE) | KIND(RASTER), true, true},
    [GOBO_WRITE] = {"GOBO_WRITE", KIND(COMPUTE) | KIND(RASTER), true, true, true},
    [GOBO_COLOR_TARGET] = {"GOBO_COLOR_TARGET", KIND(RASTER), true},
    [GOBO_DEPTH_TARGET] = {"GOBO_DEPTH_TARGET", KIND(RASTER), true},
    [GOBO_DEPTH_TEST] = {"GOBO_DEPTH_TEST", KIND(RASTER), true},
    [GOBO_COPY_SOURCE] = {"GOBO_COPY_SOURCE", KIND(TRANSFER), true, true},
    [GOBO_COPY_TARGET] = {"GOBO_COPY_TARGET", KIND(TRANSFER), true, true},
    [GOBO_INDICES] = {"GOBO_INDICES", KIND(RASTER), false, true},
    [GOBO_ARGUMENTS] = {"GOBO_ARGUMENTS", KIND(COMPUTE) | KIND(RASTER), false, true},
};

static const char *const pass_kinds[] = {"compute", "raster", "transfer", "CPU"};

static bool is_target(uint32_t access)
{
    return access == GOBO_COLOR_TARGET || access == GOBO_DEPTH_TARGET || access == GOBO_DEPTH_TEST;
}

/* Each parent decides which of its sub-task's passes are kept, and when they run. */
static void apply_subtask_flags(gobo_build_pass *pass)
{
    for (const gobo_node *node = pass->node; node->parent; node = node->parent) {
        if (node->entry && node->entry->disabled) {
            pass->dropped |= !(pass->flags & GOBO_PASS_WHEN_DISABLED);
            pass->flags &= ~(uint32_t)GOBO_PASS_WHEN_DISABLED;
        }
        bool when_disabled = node->subtask_flags & GOBO_SUBTASK_WHEN_DISABLED;
        if (pass->flags & GOBO_PASS_WHEN_DISABLED)
            pass->dropped |= when_disabled || !(node->subtask_flags & GOBO_SUBTASK_WITH_DISABLED);
        else if (when_disabled)
            pass->flags |= GOBO_PASS_WHEN_DISABLED;
    }
}

gobo_pass gobo_api_add_pass(gobo_task *task, const gobo_pass_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_build *build = node->build;
    gobo_pass_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "add_pass"))
        return 0;
    if (desc.kind > GOBO_PASS_CPU)
        gobo_node_fail(node, "add_pass: %u is no GOBO_PASS_* kind", desc.kind);
    if (desc.flags & GOBO_PASS_CONDITIONAL && !desc.condition && !node->type->vtable.condition)
        gobo_node_fail(node, "it adds a conditional pass, but its type has no `condition`");
    if (build->passes.count == MOST_PASSES)
        gobo_node_fail_as(node, LIMIT, "the graph has more than %d passes", MOST_PASSES);
    gobo_build_pass *pass = gobo_node_alloc(node, 1, sizeof *pass);
    const char *name = !desc.name ? task->name
                       : node == build->host
                           ? desc.name
                           : gobo_arena_print(&build->arena, "%s - %s", task->name, desc.name);
    if (!name)
        gobo_node_fail_memory(node);
    if (*node->failed || !GOBO_NODE_PUSH(node, build->passes, pass))
        return 0;
    *pass = (gobo_build_pass){build->passes.count - 1,
                              desc.kind,
                              desc.id,
                              desc.flags,
                              name,
                              node,
                              .execute = desc.execute,
                              .condition = desc.condition,
                              .user = desc.user,
                              .samples = 1};
    apply_subtask_flags(pass);
    return gobo_handle(GOBO_TAG_PASS, build->serial, pass->index);
}

static bool check_access(const gobo_build_pass *pass, const gobo_use_desc *desc,
                         const gobo_res *resource, gobo_error *why)
{
    if (desc->access > GOBO_ARGUMENTS)
        return gobo_error_as(why, PLUGIN_MISUSE, "%u is no access", desc->access);
    const char *access = accesses[desc->access].name;
    bool memory = gobo_res_has_memory(resource);
    bool suits = !memory                          ? accesses[desc->access].values
                 : resource->kind == GOBO_TEXTURE ? accesses[desc->access].textures
                                                  : accesses[desc->access].buffers;
    if (!suits)
        return gobo_error_as(why, PLUGIN_MISUSE, "%s is not for a %s", access,
                             gobo_kind_name(resource->kind));
    if (memory && !(accesses[desc->access].passes >> pass->kind & 1))
        return gobo_error_as(why, PLUGIN_MISUSE, "a %s pass cannot use a %s for %s",
                             pass_kinds[pass->kind], gobo_kind_name(resource->kind), access);
    if (desc->flags & GOBO_USE_BIND &&
        (desc->slot >= GOBO_SLOTS || desc->access > GOBO_WRITE || !memory))
        return gobo_error_as(
            why, PLUGIN_MISUSE,
            "only a texture or buffer that shaders read or write can be bound, to a slot below %d",
            GOBO_SLOTS);
    if (desc->flags & GOBO_USE_CLEAR && desc->access != GOBO_COLOR_TARGET &&
        desc->access != GOBO_DEPTH_TARGET)
        return gobo_error_as(why, PLUGIN_MISUSE, "GOBO_USE_CLEAR is for a writable target");
    return true;
}

static bool check_format(const gobo_node *node, uint32_t access, const gobo_res *texture,
                         gobo_error *why)
{
    const gobo_format_facts *format = &gobo_formats[texture->format];
    uint32_t can = node->runtime->format_can[texture->format];
    if ((access == GOBO_READ_STORAGE || access == GOBO_WRITE) && !(can & GOBO_CAN_STORE))
        return gobo_error_as(why, UNSUPPORTED, "this device has no storage images of format %s",
                             format->name);
    if (!is_target(access))
        return true;
    if ((format->family == GOBO_FORMATS_DEPTH) == (access == GOBO_COLOR_TARGET))
        return gobo_error_as(why, WRONG_KIND, "expected a %s format for %s, but it is %s",
                             access == GOBO_COLOR_TARGET ? "colour" : "depth",
                             accesses[access].name, format->name);
    if (!(can & GOBO_CAN_TARGET) || texture->shape == GOBO_SHAPE_3D)
        return gobo_error_as(why, UNSUPPORTED, "this device cannot draw into it");
    return true;
}

static bool check_writer(const gobo_node *node, const gobo_res *resource, gobo_error *why)
{
    const gobo_node *owner = resource->node->member;
    bool is_shared =
        owner->top == node->top && (gobo_subgraph_of(resource->node) || gobo_subgraph_of(node));
    if (resource->origin == GOBO_ORIGIN_PREVIOUS)
        return gobo_error_as(why, PLUGIN_MISUSE, "last frame's side of a history is read-only");
    if (resource->keep && owner != node->member && !is_shared && owner != node->build->host)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "it is the %s of task '%s', which alone may write it. Put a task that "
                             "copies it between the "
                             "two, or write to a new texture rather than in place",
                             resource->keep == GOBO_KEEP_HISTORY ? "history" : "persistent data",
                             owner->task.name);
    if (!gobo_res_has_memory(resource) && owner == node->build->host && node != owner)
        return gobo_error_as(why, PLUGIN_MISUSE, "a built-in %s is read-only",
                             gobo_kind_name(resource->kind));
    return true;
}

static bool choose_range(const gobo_use_desc *desc, gobo_pass_use *use, gobo_error *why)
{
    const gobo_res *resource = use->resource;
    uint32_t all_layers = resource->shape == GOBO_SHAPE_3D ? 1 : resource->layers;
    bool one_mip =
        desc->access == GOBO_READ_STORAGE || desc->access == GOBO_WRITE || is_target(desc->access);
    uint32_t mips = desc->mips ? desc->mips : one_mip ? 1 : resource->mips - desc->mip;
    uint32_t layers = desc->layers ? desc->layers : all_layers - desc->layer;
    if (desc->mip >= resource->mips || mips > resource->mips - desc->mip || (one_mip && mips > 1))
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "it has %u mips, and the use is of %u from mip %u%s", resource->mips,
                             mips, desc->mip, one_mip ? ", for an access that takes one" : "");
    if (desc->layer >= all_layers || layers > all_layers - desc->layer)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "it has %u layers, and the use is of %u from layer %u", all_layers,
                             layers, desc->layer);
    use->mip = (uint16_t)desc->mip;
    use->mips = (uint16_t)mips;
    use->layer = (uint16_t)desc->layer;
    use->layers = (uint16_t)layers;
    return true;
}

static bool is_read_layout(uint32_t access)
{
    return access == GOBO_READ || access == GOBO_DEPTH_TEST;
}

static bool check_overlap(const gobo_build_pass *pass, const gobo_pass_use *use, gobo_error *why)
{
    for (const gobo_pass_use *other = pass->uses; other; other = other->next) {
        bool overlaps = other->resource == use->resource && other->mip < use->mip + use->mips &&
                        use->mip < other->mip + other->mips &&
                        other->layer < use->layer + use->layers &&
                        use->layer < other->layer + other->layers;
        bool agree = (other->access == use->access && !is_target(use->access)) ||
                     (is_read_layout(other->access) && is_read_layout(use->access));
        if (overlaps && !agree)
            return gobo_error_as(why, PLUGIN_MISUSE,
                                 "the pass uses the same part for both %s and %s, and cannot read "
                                 "what it writes. Write to another texture, mip or layer",
                                 accesses[other->access].name, accesses[use->access].name);
    }
    return true;
}

static bool attach(gobo_build_pass *pass, gobo_pass_use *use, gobo_error *why)
{
    if (pass->sealed)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "targets are declared before the pass's first pipeline");
    if (use->access == GOBO_COLOR_TARGET ? pass->color_count == GOBO_COLOR_TARGETS
                                         : pass->depth != NULL)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "a pass has at most %d colour targets and one depth target",
                             GOBO_COLOR_TARGETS);
    *(use->access == GOBO_COLOR_TARGET ? &pass->colors[pass->color_count++] : &pass->depth) = use;
    return true;
}

static uint32_t samples_in(const gobo_build_pass *pass, const gobo_res *texture)
{
    return texture->twin && pass->index < texture->single_from ? texture->twin->samples : 1;
}

static bool read_samples(gobo_build_pass *pass, gobo_pass_use *use, gobo_error *why)
{
    if (use->access != GOBO_READ || samples_in(pass, use->resource) <= 1)
        return gobo_error_as(
            why, PLUGIN_MISUSE,
            "GOBO_USE_SAMPLES is for a GOBO_READ of a texture with several samples");
    use->attached = use->resource->twin;
    pass->flags &= ~(uint32_t)(GOBO_PASS_PER_PIXEL | GOBO_PASS_ONE_DISPATCH);
    return true;
}

static void make_single(const gobo_build_pass *pass, gobo_res *texture)
{
    if (!pass->dropped)
        texture->single_from = GOBO_MIN(texture->single_from, pass->index);
}

gobo_pass_use *gobo_pass_add_use(gobo_node *node, gobo_build_pass *pass, const gobo_use_desc *desc)
{
    gobo_res *resource = gobo_node_resource(node, desc->resource, pass->name);
    gobo_pass_use *use = resource ? gobo_node_alloc(node, 1, sizeof *use) : NULL;
    if (!use)
        return NULL;
    *use = (gobo_pass_use){resource,
                           resource,
                           (uint8_t)desc->access,
                           (uint8_t)desc->flags,
                           (uint8_t)desc->slot,
                           (uint8_t)desc->sampler,
                           .clear = desc->clear};
    bool texture = resource->kind == GOBO_TEXTURE, writes = gobo_access_writes(desc->access);
    gobo_error why;
    if (!check_access(pass, desc, resource, &why) || !choose_range(desc, use, &why) ||
        (writes && !pass->dropped && !check_writer(node, resource, &why)) ||
        (texture &&
         (!check_format(node, desc->access, resource, &why) || !check_overlap(pass, use, &why))) ||
        (desc->flags & GOBO_USE_SAMPLES && !read_samples(pass, use, &why)) ||
        (is_target(desc->access) && !attach(pass, use, &why))) {
        gobo_node_fail_code(node, gobo_error_code(&why), "pass '%s' cannot use '%s': %s",
                            pass->name, resource->name, why.message);
        return NULL;
    }
    if (writes && !is_target(desc->access))
        make_single(pass, resource);
    *(pass->last_use ? &pass->last_use->next : &pass->uses) = use;
    pass->last_use = use;
    resource->declared = true;
    return use;
}

void gobo_api_use(gobo_task *task, gobo_pass handle, const gobo_use_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_use_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    gobo_build_pass *pass =
        gobo_node_may(node, GOBO_PHASE_RECORD, "use") ? gobo_node_pass(node, handle, "use") : NULL;
    if (pass)
        gobo_pass_add_use(node, pass, &desc);
}

static uint32_t extent(uint32_t size, const gobo_pass_use *use)
{
    return GOBO_MAX(size >> use->mip, 1);
}

bool gobo_pass_seal(gobo_node *node, gobo_build_pass *pass)
{
    if (pass->sealed || pass->kind != GOBO_PASS_RASTER)
        return true;
    pass->sealed = true;
    const gobo_pass_use *first = pass->color_count ? pass->colors[0] : pass->depth;
    if (!first) {
        gobo_node_fail(node, "raster pass '%s' has no target; declare targets before its pipelines",
                       pass->name);
        return false;
    }
    const gobo_res *a = first->resource;
    pass->samples = samples_in(pass, a);
    for (const gobo_pass_use *use = pass->uses; use; use = use->next) {
        const gobo_res *b = use->resource;
        if (!is_target(use->access))
            continue;
        if (samples_in(pass, b) != pass->samples)
            pass->samples = 1;
        if (extent(a->width, first) != extent(b->width, use) ||
            extent(a->height, first) != extent(b->height, use) || first->layers != use->layers)
            gobo_node_fail_as(node, WRONG_KIND,
                              "the targets of pass '%s' differ in size: '%s' is %u x %u x %u, and "
                              "'%s' is %u x %u x %u",
                              pass->name, a->name, extent(a->width, first),
                              extent(a->height, first), first->layers, b->name,
                              extent(b->width, use), extent(b->height, use), use->layers);
    }
    for (gobo_pass_use *use = pass->uses; use; use = use->next) {
        if (is_target(use->access) && pass->samples > 1)
            use->attached = use->resource->twin;
        else if (gobo_access_writes(use->access))
            make_single(pass, use->resource);
    }
    return !*node->failed;
}

void gobo_api_add_copy(gobo_task *task, const gobo_pass_desc *theirs, gobo_resource source,
                       gobo_resource target)
{
    gobo_node *node = gobo_node_of(task);
    gobo_pass_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    desc.size = sizeof desc;
    desc.kind = GOBO_PASS_TRANSFER;
    gobo_pass handle = gobo_api_add_pass(task, &desc);
    const gobo_res *from = handle ? gobo_node_resource(node, source, "add_copy") : NULL;
    const gobo_res *to =
        from ? gobo_node_resource_of_kind(node, target, from->kind, "add_copy") : NULL;
    if (!to)
        return;
    gobo_build_pass *pass = node->build->passes.items[(uint32_t)handle];
    pass->is_copy = true;
    uint32_t families = gobo_formats[from->format].family | gobo_formats[to->format].family;
    if (from->layers != to->layers || from->bytes != to->bytes ||
        (from->format != to->format && families & ~GOBO_FORMATS_COLOR))
        gobo_node_fail_as(
            node, WRONG_KIND,
            "pass '%s' cannot copy '%s' to '%s': they differ in layers or bytes, or in "
            "a depth or integer format",
            pass->name, from->name, to->name);
    gobo_pass_add_use(node, pass,
                      &(gobo_use_desc){.access = GOBO_COPY_SOURCE, .resource = source, .mips = 1});
    gobo_pass_add_use(node, pass,
                      &(gobo_use_desc){.access = GOBO_COPY_TARGET,
                                       .resource = target,
                                       .flags = GOBO_USE_OVERWRITE,
                                       .mips = 1});
}
