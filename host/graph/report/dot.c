/* The report as a drawing. A resource appears once for each pass that writes it, so that arrows
 * only run forwards. Nodes have made-up identifiers: users' names are only ever labels. */
#include "graph/report/report.h"

#include <stdlib.h>

#define CULLED "style=dashed, color=gray60, fontcolor=gray45"

/* The latest node of a resource. */
typedef struct version {
    uint32_t node;   /* 0: none yet */
    uint32_t writer; /* the pass that made it, plus 1 */
    uint32_t reader; /* likewise, the last with an arrow from it */
} version;

typedef struct drawing {
    gobo_page *page;
    const gobo_build *build;
    version *versions;
    uint32_t node_count;
} drawing;

static uint32_t draw_resource(drawing *d, uint32_t r)
{
    const gobo_res *resource = d->build->resources.items[r];
    bool placed = d->build->plan->spans[r].heap != GOBO_PLAN_NONE;
    gobo_page_print(d->page, "  r%u [label=\"", ++d->node_count);
    gobo_page_name(d->page, resource->name, true);
    gobo_page_print(d->page, "\\n");
    gobo_page_resource(d->page, resource);
    if (!placed)
        gobo_page_print(d->page, "\\n%s", gobo_report_storage(resource));
    gobo_page_print(d->page, "\", style=\"rounded,filled\", fillcolor=\"%s\"];\n",
                    placed ? "#dbeafe" : "#dcfce7");
    return d->node_count;
}

static void draw_reads(drawing *d, uint32_t p, const char *style)
{
    const gobo_plan *plan = d->build->plan;
    const gobo_plan_pass *pass = &plan->input.passes[p];
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        version *v = &d->versions[use->resource];
        if (use->flags & GOBO_PLAN_OVERWRITE || (use->flags & GOBO_PLAN_WRITE && !v->node) ||
            v->reader == p + 1)
            continue;
        if (!v->node)
            v->node = draw_resource(d, use->resource);
        v->reader = p + 1;
        gobo_page_print(d->page, "  r%u -> p%u [%s];\n", v->node, p, style);
    }
}

/* A culled pass leaves no new version. It points at the present one, which is what readers get. */
static void draw_writes(drawing *d, uint32_t p, bool culled)
{
    const gobo_plan *plan = d->build->plan;
    const gobo_plan_pass *pass = &plan->input.passes[p];
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        version *v = &d->versions[use->resource];
        if (!(use->flags & GOBO_PLAN_WRITE) || !gobo_report_use_counts(plan, p, u) ||
            v->writer == p + 1 || (culled && v->reader == p + 1))
            continue;
        bool only_culled_so_far =
            v->writer && plan->states[v->writer - 1] != GOBO_PLAN_RUNS && !v->reader;
        if (!v->node || !(culled || only_culled_so_far))
            *v = (version){.node = draw_resource(d, use->resource), .writer = p + 1};
        else if (!culled)
            v->writer = p + 1;
        gobo_page_print(d->page, "  p%u -> r%u [%s];\n", p, v->node,
                        culled ? CULLED : "color=\"#b45309\"");
    }
}

static void draw_pass(drawing *d, uint32_t p)
{
    const gobo_build_pass *pass = d->build->order[p];
    const char *why = gobo_report_why_culled(d->build, p);
    gobo_page_print(d->page, "  p%u [label=\"%u: ", p, p);
    gobo_page_name(d->page, pass->name, true);
    gobo_page_print(d->page, "\\n%s, task ", gobo_report_pass_kinds[pass->kind]);
    gobo_page_name(d->page, pass->node->top->task.name, true);
    gobo_page_fusion(d->page, d->build, p, "\\n", true);
    if (why)
        gobo_page_print(d->page, "\\nculled: %s\", " CULLED "];\n", why);
    else
        gobo_page_print(d->page, "\", style=filled, fillcolor=\"#fde68a\"];\n");
    draw_reads(d, p, why ? CULLED : "");
    draw_writes(d, p, why != NULL);
}

void gobo_report_dot(gobo_page *page, const gobo_build *build)
{
    drawing d = {page, build,
                 calloc((size_t)build->plan->input.resource_count + 1, sizeof *d.versions)};
    if (!d.versions) {
        page->failed = "out of memory";
        return;
    }
    gobo_page_print(page, "digraph gobo {\n  ranksep=0.3;\n  node [shape=box, "
                          "fontname=\"Helvetica\", fontsize=11];\n");
    for (uint32_t p = 0; p < build->plan->input.pass_count; p++)
        draw_pass(&d, p);
    gobo_page_print(page, "}\n");
    free(d.versions);
}
