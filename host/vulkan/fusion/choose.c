/* Finds the passes to fuse. A fusion grows backwards from the pass that fills its result: it takes
 * in the writers of a texture if it holds all that texture's readers, and each of them reads only
 * its own pixel. */
#include "vulkan/fusion/fusion.h"

#include <gobo/sdk.h>

enum {
    MOST_GAP = 16,        /* other passes between two stages */
    MOST_WORDS = 1 << 15, /* of SPIR-V, counted once for each row */
};

/* The uses of a resource by the passes that could run. */
typedef struct usage {
    uint32_t reads, writes;
    uint32_t first_write, last_write; /* places */
} usage;

typedef struct chooser {
    gobo_build *build;
    gobo_device *device;
    gobo_arena arena;
    usage *usages;
    gobo_fused_pass **read; /* by place */
    bool *tried;            /* likewise: `read` is filled in */
} chooser;

static bool could_run(const gobo_build *build, uint32_t place)
{
    return build->plan->states[place] != GOBO_PLAN_NEVER_NEEDED;
}

static void count_uses(const chooser *c)
{
    for (uint32_t place = 0; place < c->build->order_count; place++) {
        for (const gobo_pass_use *use = c->build->order[place]->uses;
             use && could_run(c->build, place); use = use->next) {
            usage *it = &c->usages[use->resource->index];
            if (!gobo_access_writes(use->access)) {
                it->reads++;
                continue;
            }
            it->first_write = it->writes++ ? it->first_write : place;
            it->last_write = place;
        }
    }
}

/* The texture that a pass fills, if it offers to be fused. */
static gobo_res *offered_result(const chooser *c, uint32_t place)
{
    const gobo_build_pass *pass = c->build->order[place];
    if (!could_run(c->build, place) || pass->fused || !pass->pipelines || !pass->pipelines->source)
        return NULL;
    for (const gobo_pass_use *use = pass->uses; use; use = use->next)
        if (use->access == GOBO_WRITE && use->resource->kind == GOBO_TEXTURE)
            return use->resource;
    return NULL;
}

static gobo_fused_pass *read_pass(chooser *c, uint32_t place)
{
    if (!c->tried[place])
        c->read[place] = gobo_fused_pass_read(c->build, place, &c->arena);
    c->tried[place] = true;
    return c->read[place];
}

/* The stage of the pass at that place, which has no `main` if the pass cannot be fused. */
static gobo_stage find_stage(chooser *c, uint32_t place, gobo_res *texture)
{
    gobo_stage stage = {texture, read_pass(c, place)};
    const gobo_build_pass *main = c->build->order[place];
    uint32_t last = c->usages[texture->index].last_write;
    const gobo_build_pass *copy = c->build->order[last];
    if (stage.main && copy->is_copy && copy->node->top == main->node->top &&
        last - place <= MOST_GAP &&
        !(main->flags & (GOBO_PASS_CONDITIONAL | GOBO_PASS_WHEN_DISABLED)))
        stage.copy = read_pass(c, last);
    return stage;
}

/* Whether nothing but the stage gives the texture its contents. */
static bool fills_alone(const chooser *c, const gobo_stage *stage)
{
    return gobo_res_is_transient(stage->texture) && !stage->texture->twin &&
           c->usages[stage->texture->index].writes == (stage->copy ? 2u : 1u);
}

/* Whether the shader can round a colour as a texture of that format would. GPUs differ in which way
 * they round to 8 bits near a tie, and one such step can be many in the final picture. */
static bool can_imitate(gobo_format format)
{
    return gobo_formats[format].family == GOBO_FORMATS_FLOAT;
}

static bool is_plain_read(const gobo_fused_pass *reader, const gobo_pass_use *use)
{
    const gobo_build_pipeline *pipeline = reader->pass->pipelines;
    for (uint32_t i = 0; pipeline && i < pipeline->global_count; i++)
        if (pipeline->globals[i] == use)
            return false;
    for (uint32_t i = 0; i < reader->reflection.binding_count; i++) {
        const gobo_binding *binding = &reader->reflection.bindings[i];
        if (binding->number < GOBO_SLOTS && reader->slots[binding->number] == use &&
            (gobo_binding_is_buffer(binding) || binding->view_type != VK_IMAGE_VIEW_TYPE_2D ||
             binding->integer || binding->shadow))
            return false;
    }
    return true;
}

/* Makes the fusion's passes read the newest stage's variable in place of its texture, and finds
 * which way up that is. False unless that covers every read of the texture. */
static bool connect(const chooser *c, gobo_fusion *fusion, gobo_stage *stage)
{
    uint32_t reads = 0, ways = 0;
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++) {
        gobo_fused_pass *it = gobo_fusion_pass(fusion, i);
        for (uint32_t slot = 0; it && slot < GOBO_SLOTS; slot++) {
            if (!it->slots[slot] || it->slots[slot]->resource != stage->texture)
                continue;
            it->stages[slot] = stage;
            if (slot == it->result_slot)
                continue;
            uint32_t at = it->footprint.reads[slot];
            if (at > GOBO_AT_FLIPPED || !is_plain_read(it, it->slots[slot]))
                return false;
            reads++;
            if (at)
                ways |= 1u << (fusion->stages[i / 2].flipped != (at == GOBO_AT_FLIPPED));
        }
    }
    stage->flipped = ways == 2;
    return ways != 3 &&
           (stage == fusion->stages || reads == c->usages[stage->texture->index].reads);
}

static void drop_newest(gobo_fusion *fusion)
{
    const gobo_stage *stage = &fusion->stages[fusion->stage_count - 1];
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++) {
        gobo_fused_pass *it = gobo_fusion_pass(fusion, i);
        for (uint32_t slot = 0; it && slot < GOBO_SLOTS; slot++)
            it->stages[slot] = it->stages[slot] == stage ? NULL : it->stages[slot];
    }
    fusion->stage_count--;
}

static bool is_member(const gobo_fusion *fusion, const gobo_build_pass *pass)
{
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++)
        if (gobo_fusion_pass(fusion, i) && gobo_fusion_pass(fusion, i)->pass == pass)
            return true;
    return false;
}

/* Whether what a pass reads stays as it is, and in its layout, until the fusion's dispatch. */
static bool can_wait(const chooser *c, const gobo_fusion *fusion, const gobo_fused_pass *it)
{
    const gobo_stage *last = &fusion->stages[0];
    uint32_t end = (last->copy ? last->copy : last->main)->place;
    for (uint32_t place = it->place + 1; place <= end; place++) {
        const gobo_build_pass *later = c->build->order[place];
        bool samples = later->is_copy && is_member(fusion, later);
        for (const gobo_pass_use *use = later->uses; use && could_run(c->build, place);
             use = use->next) {
            if (use->access == GOBO_READ || (samples && use->access == GOBO_COPY_SOURCE))
                continue;
            for (const gobo_pass_use *own = it->pass->uses; own; own = own->next)
                if (own->resource == use->resource && !gobo_access_writes(own->access) &&
                    gobo_res_has_memory(own->resource))
                    return false;
        }
    }
    return true;
}

static bool is_read_by(const gobo_fusion *fusion, const gobo_res *texture)
{
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++) {
        const gobo_fused_pass *it = gobo_fusion_pass(fusion, i);
        for (uint32_t slot = 0; it && slot < GOBO_SLOTS; slot++)
            if (it->slots[slot] && it->slots[slot]->resource == texture)
                return true;
    }
    return false;
}

/* Tries to take in the pass at that place as the new first stage. */
static bool extend(chooser *c, gobo_fusion *fusion, uint32_t place)
{
    const gobo_stage *first = &fusion->stages[fusion->stage_count - 1];
    gobo_res *texture = offered_result(c, place);
    const gobo_build_pass *pass = c->build->order[place];
    uint32_t overlay = c->build->first_overlay_pass;
    if (!texture || !is_read_by(fusion, texture) || !can_imitate(texture->format) ||
        !gobo_build_same_size(c->build, texture, first->texture) ||
        pass->flags & GOBO_PASS_SIDE_EFFECT ||
        (pass->index < overlay) != (first->main->pass->index < overlay) ||
        c->usages[texture->index].last_write >= first->main->place)
        return false;
    gobo_stage stage = find_stage(c, place, texture);
    if (!stage.main || !fills_alone(c, &stage))
        return false;
    fusion->stages[fusion->stage_count++] = stage;
    if (connect(c, fusion, &fusion->stages[fusion->stage_count - 1]) &&
        can_wait(c, fusion, stage.main) && (!stage.copy || can_wait(c, fusion, stage.copy)) &&
        gobo_fusion_lay_out(fusion, c->device))
        return true;
    drop_newest(fusion);
    return false;
}

/* Spares reading the shaders of a pass that nothing could feed. */
static bool may_be_fed(const chooser *c, uint32_t place)
{
    for (const gobo_pass_use *use = c->build->order[place]->uses; use; use = use->next) {
        const usage *it = &c->usages[use->resource->index];
        const gobo_res *result = offered_result(c, place);
        if (use->access == GOBO_READ && it->writes && it->first_write < place &&
            offered_result(c, it->first_write) == use->resource &&
            gobo_build_same_size(c->build, use->resource, result))
            return true;
    }
    return false;
}

/* False unless the pass at that place ends a fusion of two stages or more. */
static bool grow(chooser *c, gobo_fusion *fusion, uint32_t place)
{
    gobo_res *texture = offered_result(c, place);
    if (!texture || !may_be_fed(c, place))
        return false;
    gobo_stage *last = fusion->stages;
    *last = find_stage(c, place, texture);
    if (!last->main || gobo_fused_leads(last->main))
        return false;
    if (!fills_alone(c, last)) {
        last->copy = NULL;
        if (!(last->main->slots[last->main->result_slot]->flags & GOBO_USE_OVERWRITE))
            return false;
    }
    fusion->stage_count = 1;
    bool open = connect(c, fusion, last) && can_wait(c, fusion, last->main);
    for (uint32_t gap = 0; open && place-- > 0 && gap < MOST_GAP; gap++) {
        if (!extend(c, fusion, place))
            continue;
        gap = 0;
        open = fusion->stage_count < GOBO_MOST_STAGES && !gobo_fused_leads(c->read[place]);
    }
    return fusion->stage_count > 1 && gobo_fusion_lay_out(fusion, c->device);
}

/* A GPU starts only so many work groups in a second, and this work is short. So a group is large,
 * and an invocation takes several rows, unless that would make the shader long. */
static void size_group(gobo_fusion *fusion, const gobo_engine *engine)
{
    static const uint32_t usual[3] = {16, 8, 1};
    const gobo_fused_pass *first = fusion->stages[fusion->stage_count - 1].main;
    bool leads = gobo_fused_leads(first);
    memcpy(fusion->group, leads ? first->reflection.group : usual, sizeof fusion->group);
    uint64_t words = 0;
    for (uint32_t i = 0; i < fusion->stage_count; i++)
        words += fusion->stages[i].main->module.words;
    fusion->rows = leads || !engine->fuses_rows ? 1 : GOBO_MOST_ROWS;
    while (fusion->rows > 1 && words * fusion->rows > MOST_WORDS)
        fusion->rows /= 2;
}

static bool has_fusion(const gobo_build *build, uint64_t key)
{
    for (const gobo_fusion *it = build ? build->fusions : NULL; it; it = it->next)
        if (it->key == key)
            return true;
    return false;
}

/* The linked shader is validated like a plugin's. If it is refused, the passes run alone. */
static bool find_program(chooser *c, gobo_fusion *fusion)
{
    gobo_build *build = c->build;
    gobo_shader shader;
    gobo_error why;
    size_group(fusion, gobo_engine_of(build->host));
    if (!gobo_fusion_link(fusion, &c->arena, &shader)) {
        gobo_node_fail_memory(build->host);
        return false;
    }
    fusion->key = gobo_hash(GOBO_HASH_SEED, shader.code, shader.bytes);
    if (build->hurried && !has_fusion(build->previous, fusion->key)) {
        build->could_fuse_more = true;
        return false;
    }
    fusion->program =
        gobo_program_get(c->device, GOBO_DESC(gobo_pipeline_desc, .compute = &shader), NULL, &why);
    if (!fusion->program && gobo_error_code(&why) == GOBO_ERROR_MEMORY)
        gobo_node_fail_with(build->host, &why);
    else if (!fusion->program)
        gobo_logger_say(&build->runtime->logger, GOBO_LOG_INFO,
                        "the passes up to '%s' are not fused: %s",
                        fusion->stages[0].main->pass->name, why.message);
    return fusion->program != NULL;
}

static void adopt(gobo_build *build, gobo_fusion *fusion)
{
    fusion->next = build->fusions;
    build->fusions = fusion;
    fusion->block = gobo_node_alloc(build->host, 1, fusion->block_bytes);
    for (uint32_t i = 0; i < 2 * fusion->stage_count; i++) {
        gobo_fused_pass *it = gobo_fusion_pass(fusion, i);
        fusion->stages[i / 2].texture->fused = i / 2 > 0;
        if (it) {
            it->fusion = fusion;
            gobo_fused_pass_adopt(it);
        }
    }
}

static void choose(chooser *c)
{
    gobo_build *build = c->build;
    gobo_fusion *fusion = NULL;
    count_uses(c);
    for (uint32_t place = build->order_count; place-- > 0 && !build->failed;) {
        if (!fusion && !(fusion = gobo_node_alloc(build->host, 1, sizeof *fusion)))
            return;
        bool grown = grow(c, fusion, place);
        if (grown && find_program(c, fusion)) {
            adopt(build, fusion);
            fusion = NULL;
        } else if (grown) {
            place = fusion->stages[fusion->stage_count - 1].main->place;
        }
        while (fusion && fusion->stage_count)
            drop_newest(fusion);
    }
}

static void fuse(gobo_build *build)
{
    chooser c = {build, gobo_engine_of(build->host)->device};
    c.usages = GOBO_NEW(&c.arena, usage, build->resources.count);
    c.read = GOBO_NEW(&c.arena, gobo_fused_pass *, build->order_count);
    c.tried = GOBO_NEW(&c.arena, bool, build->order_count);
    if (c.usages && c.read && c.tried)
        choose(&c);
    else
        gobo_node_fail_memory(build->host);
    gobo_arena_free(&c.arena);
}

void gobo_fusions_choose(gobo_build *build)
{
    if (!build->failed && !build->runtime->no_fuse)
        fuse(build);
    if (!build->failed && (gobo_copies_multiply_alpha(build) || build->fusions))
        gobo_build_plan(build);
}

void gobo_fusions_destroy(gobo_build *build)
{
    for (gobo_fusion *fusion = build->fusions; fusion; fusion = fusion->next)
        gobo_program_release(fusion->program);
}

gobo_program *gobo_fused_program(const gobo_fused_pass *pass)
{
    return pass->fusion->program;
}
