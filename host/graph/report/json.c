/* The report for programs. Jansson's "o" takes a value even when packing fails, and fails on NULL,
 * so a failure anywhere comes out at the top with nothing leaked. */
#include "graph/report/report.h"

#include <jansson.h>

/* Each takes both values, and returns NULL if either is. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *merge(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *index_or_null(uint32_t index)
{
    return index == GOBO_PLAN_NONE ? json_null() : json_integer(index);
}

static json_t *describe_bits(const char *const *names, unsigned bits)
{
    json_t *array = json_array();
    for (int bit = 0; names[bit]; bit++)
        if (bits >> bit & 1)
            array = append(array, json_string(names[bit]));
    return array;
}

static json_t *describe_scope(unsigned stages, unsigned access, uint8_t layout)
{
    return json_pack("{so so ss}", "stages", describe_bits(gobo_report_stages, stages), "access",
                     describe_bits(gobo_report_accesses, access), "layout",
                     gobo_report_layouts[layout]);
}

static json_t *describe_range(const gobo_build *build, gobo_plan_range range)
{
    if (range.resource == GOBO_PLAN_NONE)
        return json_pack("{sn}", "resource");
    return json_pack("{ss si si si si}", "resource", build->resources.items[range.resource]->name,
                     "mip", range.mip, "mips", range.mips, "layer", range.layer, "layers",
                     range.layers);
}

/* `step` may be NULL. */
static json_t *describe_barriers(const gobo_build *build, const gobo_plan_step *step)
{
    json_t *array = json_array();
    for (uint32_t i = 0; step && i < step->barrier_count; i++) {
        const gobo_plan_barrier *b = &build->plan->barriers[step->first_barrier + i];
        json_t *scopes = json_pack("{so so}", "from",
                                   describe_scope(b->from_stages, b->from_access, b->from_layout),
                                   "to", describe_scope(b->to_stages, b->to_access, b->to_layout));
        array = append(array, merge(describe_range(build, b->range), scopes));
    }
    return array;
}

static json_t *describe_clears(const gobo_build *build, const gobo_plan_step *step)
{
    json_t *array = json_array();
    for (uint32_t i = 0; step && i < step->clear_count; i++)
        array = append(array, describe_range(build, build->plan->clears[step->first_clear + i]));
    return array;
}

static json_t *describe_uses(const gobo_build *build, uint32_t p)
{
    const gobo_plan *plan = build->plan;
    const gobo_plan_pass *pass = &plan->input.passes[p];
    json_t *array = json_array();
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        if (!gobo_report_use_counts(plan, p, u))
            continue;
        bool attached = plan->states[p] == GOBO_PLAN_RUNS && use->flags & GOBO_PLAN_ATTACHMENT;
        gobo_plan_range range = {use->resource, use->mip, use->mips, use->layer, use->layers};
        json_t *how = json_pack("{ss ss* ss*}", "use", gobo_report_use(use), "load",
                                attached ? gobo_report_loads[gobo_report_load(build, p, u)] : NULL,
                                "store", attached ? gobo_report_stores[plan->ops[u].store] : NULL);
        array = append(array, merge(describe_range(build, range), how));
    }
    return array;
}

static json_t *describe_passes(const gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    const gobo_plan_step *next = plan->steps;
    json_t *array = json_array();
    for (uint32_t p = 0; p < plan->input.pass_count; p++) {
        const gobo_build_pass *pass = build->order[p];
        const char *why = gobo_report_why_culled(build, p);
        const gobo_plan_step *clearing = !why && next->pass != p ? next++ : NULL;
        const gobo_plan_step *step = why ? NULL : next++;
        array = append(array,
                       json_pack("{ss ss ss sb ss? ss* so so so so}", "name", pass->name, "task",
                                 pass->node->top->task.name, "kind",
                                 gobo_report_pass_kinds[pass->kind], "culled", why != NULL, "why",
                                 why, "fused_into", gobo_build_fused_into(build, p),
                                 "clear_barriers", describe_barriers(build, clearing), "clears",
                                 describe_clears(build, clearing), "barriers",
                                 describe_barriers(build, step), "uses", describe_uses(build, p)));
    }
    const gobo_plan_step *last = next < plan->steps + plan->step_count ? next : NULL;
    return json_pack("{so so}", "passes", array, "final_barriers", describe_barriers(build, last));
}

static json_t *describe_resource(const gobo_plan *plan, const gobo_res *resource)
{
    const gobo_plan_span *span = &plan->spans[resource->index];
    json_t *object = json_pack(
        "{ss ss ss so so}", "name", resource->name, "kind", gobo_kind_name(resource->kind),
        "storage", gobo_report_storage(resource), "first_pass", index_or_null(span->first_pass),
        "last_pass", index_or_null(span->last_pass));
    if (resource->kind == GOBO_TEXTURE)
        object = merge(object,
                       json_pack("{ss si si si si si}", "format",
                                 gobo_formats[resource->format].name, "width", (int)resource->width,
                                 "height", (int)resource->height, "layers", (int)resource->layers,
                                 "mips", (int)resource->mips, "samples", (int)resource->samples));
    if (span->heap != GOBO_PLAN_NONE)
        object = merge(object, json_pack("{si sI sI}", "heap", (int)span->heap, "offset",
                                         (json_int_t)span->offset, "bytes",
                                         (json_int_t)plan->input.resources[resource->index].bytes));
    return object;
}

static json_t *describe_memory(const gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    json_t *resources = json_array(), *heaps = json_array();
    for (uint32_t r = 0; r < plan->input.resource_count; r++)
        resources = append(resources, describe_resource(plan, build->resources.items[r]));
    for (uint32_t h = 0; h < plan->heap_count; h++)
        heaps = append(heaps, json_pack("{sI}", "bytes", (json_int_t)plan->heaps[h].bytes));
    return json_pack("{so so sI sI sI}", "resources", resources, "heaps", heaps, "transient_bytes",
                     (json_int_t)plan->heap_bytes, "peak_live_bytes",
                     (json_int_t)plan->peak_live_bytes, "unaliased_bytes",
                     (json_int_t)plan->unaliased_bytes);
}

static int write_piece(const char *text, size_t size, void *page)
{
    gobo_page_print(page, "%.*s", (int)size, text);
    return 0;
}

void gobo_report_json(gobo_page *page, const gobo_build *build)
{
    json_t *root =
        json_pack("{s[ii]}", "size", (int)build->output_size[0], (int)build->output_size[1]);
    root = merge(merge(root, describe_passes(build)), describe_memory(build));
    if (!root || json_dump_callback(root, write_piece, page, JSON_INDENT(2)) != 0)
        page->failed = "the name of a pass or texture, as an effect's file gives it, is not UTF-8, "
                       "or memory ran out";
    gobo_page_print(page, "\n");
    json_decref(root);
}
