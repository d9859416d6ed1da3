/* The report for people: passes with their barriers, then a chart of lifetimes. */
#include "graph/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHART_COLUMNS = 64,
    RULER_STEP = 10
};

static void print_bits(gobo_page *page, const char *const *names, unsigned bits)
{
    for (int bit = 0; names[bit]; bit++)
        if (bits >> bit & 1)
            gobo_page_print(page, "%s%s", names[bit], bits >> (bit + 1) ? "+" : "");
}

static void print_scope(gobo_page *page, unsigned stages, unsigned access)
{
    print_bits(page, gobo_report_stages, stages);
    if (!access)
        return;
    gobo_page_print(page, " (");
    print_bits(page, gobo_report_accesses, access);
    gobo_page_print(page, ")");
}

static void print_levels(gobo_page *page, const char *what, uint32_t first, uint32_t count,
                         uint32_t all)
{
    if (count == all)
        return;
    if (count == 1)
        gobo_page_print(page, " %s %u", what, first);
    else
        gobo_page_print(page, " %ss %u-%u", what, first, first + count - 1);
}

/* Starts a line about part of a resource. */
static void print_range(gobo_page *page, const gobo_build *build, const char *verb,
                        gobo_plan_range range)
{
    gobo_page_print(page, "        %-9s ", verb);
    if (range.resource == GOBO_PLAN_NONE) {
        gobo_page_print(page, "reused memory");
        return;
    }
    const gobo_plan_resource *whole = &build->plan->input.resources[range.resource];
    gobo_page_name(page, build->resources.items[range.resource]->name, false);
    print_levels(page, "mip", range.mip, range.mips, whole->mips);
    print_levels(page, "layer", range.layer, range.layers, whole->layers);
}

static void print_step(gobo_page *page, const gobo_build *build, const gobo_plan_step *step)
{
    for (uint32_t i = 0; i < step->barrier_count; i++) {
        const gobo_plan_barrier *barrier = &build->plan->barriers[step->first_barrier + i];
        print_range(page, build, "barrier", barrier->range);
        gobo_page_print(page, ": ");
        print_scope(page, barrier->from_stages, barrier->from_access);
        gobo_page_print(page, " -> ");
        print_scope(page, barrier->to_stages, barrier->to_access);
        if (barrier->from_layout != barrier->to_layout)
            gobo_page_print(page, "; layout %s -> %s", gobo_report_layouts[barrier->from_layout],
                            gobo_report_layouts[barrier->to_layout]);
        gobo_page_print(page, "\n");
    }
    for (uint32_t i = 0; i < step->clear_count; i++) {
        print_range(page, build, "clear", build->plan->clears[step->first_clear + i]);
        gobo_page_print(page, ": nothing has written it\n");
    }
}

static void print_uses(gobo_page *page, const gobo_build *build, uint32_t p)
{
    const gobo_plan *plan = build->plan;
    const gobo_plan_pass *pass = &plan->input.passes[p];
    for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
        const gobo_plan_use *use = &plan->input.uses[u];
        if (!gobo_report_use_counts(plan, p, u))
            continue;
        print_range(page, build, gobo_report_use(use),
                    (gobo_plan_range){use->resource, use->mip, use->mips, use->layer, use->layers});
        if (use->flags & GOBO_PLAN_ATTACHMENT)
            gobo_page_print(page, ": %s, then %s", gobo_report_loads[gobo_report_load(build, p, u)],
                            gobo_report_stores[plan->ops[u].store]);
        gobo_page_print(page, "\n");
    }
}

static void print_passes(gobo_page *page, const gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    const gobo_plan_step *step = plan->steps;
    for (uint32_t p = 0; p < plan->input.pass_count; p++) {
        const gobo_build_pass *pass = build->order[p];
        const char *why = gobo_report_why_culled(build, p);
        gobo_page_print(page, "%4u  ", p);
        gobo_page_name(page, pass->name, false);
        gobo_page_print(page, "  [%s, task ", gobo_report_pass_kinds[pass->kind]);
        gobo_page_name(page, pass->node->top->task.name, false);
        gobo_page_print(page, "]%s%s", why ? "  culled: " : "", why ? why : "");
        gobo_page_fusion(page, build, p, "  ", false);
        gobo_page_print(page, "\n");
        if (why)
            continue;
        do
            print_step(page, build, step);
        while (step++->pass != p);
        print_uses(page, build, p);
    }
    if (step < plan->steps + plan->step_count) {
        gobo_page_print(page, "      after the last pass\n");
        print_step(page, build, step);
    }
}

typedef struct chart {
    char (*rows)[CHART_COLUMNS + 1]; /* per resource; empty until its first use */
    uint32_t *order;                 /* the resources that have rows, by first use */
    uint32_t row_count, columns, passes_per_column;
} chart;

static void start_row(chart *c, uint32_t r, const gobo_plan_span *span)
{
    uint32_t first = span->first_pass / c->passes_per_column;
    memset(c->rows[r], ' ', c->columns);
    memset(c->rows[r] + first, '-', span->last_pass / c->passes_per_column - first + 1);
    c->order[c->row_count++] = r;
}

static void fill_chart(chart *c, const gobo_plan *plan)
{
    for (uint32_t p = 0; p < plan->input.pass_count; p++) {
        const gobo_plan_pass *pass = &plan->input.passes[p];
        for (uint32_t u = pass->first_use; u < pass->first_use + pass->use_count; u++) {
            const gobo_plan_use *use = &plan->input.uses[u];
            if (plan->spans[use->resource].first_pass > p)
                continue;
            if (!c->rows[use->resource][0])
                start_row(c, use->resource, &plan->spans[use->resource]);
            char *mark = &c->rows[use->resource][p / c->passes_per_column];
            if (plan->states[p] == GOBO_PLAN_RUNS && gobo_report_use_counts(plan, p, u) &&
                *mark != 'W')
                *mark = use->flags & GOBO_PLAN_WRITE ? 'W' : 'r';
        }
    }
}

static void print_row(gobo_page *page, const gobo_build *build, const chart *c, uint32_t r)
{
    const gobo_plan_span *span = &build->plan->spans[r];
    const gobo_res *resource = build->resources.items[r];
    gobo_page_print(page, "  |%s|  ", c->rows[r]);
    gobo_page_name(page, resource->name, false);
    gobo_page_print(page, ": ");
    gobo_page_resource(page, resource);
    gobo_page_print(page, "; passes %u-%u; ", span->first_pass, span->last_pass);
    if (span->heap == GOBO_PLAN_NONE) {
        gobo_page_print(page, "%s\n", gobo_report_storage(resource));
        return;
    }
    gobo_page_bytes(page, build->plan->input.resources[r].bytes);
    gobo_page_print(page, " in heap %u at %" PRIu64 "\n", span->heap, span->offset);
}

static void print_chart(gobo_page *page, const gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    chart c = {
        .rows = calloc((size_t)plan->input.resource_count + 1, sizeof *c.rows),
        .order = calloc((size_t)plan->input.resource_count + 1, sizeof *c.order),
        .passes_per_column =
            GOBO_MAX((plan->input.pass_count + CHART_COLUMNS - 1) / CHART_COLUMNS, 1),
    };
    c.columns = (plan->input.pass_count + c.passes_per_column - 1) / c.passes_per_column;
    if (c.rows && c.order)
        fill_chart(&c, plan);
    else
        page->failed = "out of memory";

    gobo_page_print(page, "\nLifetimes (W written, r read, - kept)\n   0");
    for (uint32_t column = RULER_STEP; column < c.columns; column += RULER_STEP)
        gobo_page_print(page, "%*u", RULER_STEP, column * c.passes_per_column);
    gobo_page_print(page, "\n");
    for (int placed = 1; placed >= 0; placed--)
        for (uint32_t i = 0; i < c.row_count; i++)
            if ((plan->spans[c.order[i]].heap != GOBO_PLAN_NONE) == placed)
                print_row(page, build, &c, c.order[i]);
    free(c.rows);
    free(c.order);
}

void gobo_report_text(gobo_page *page, const gobo_build *build)
{
    const gobo_plan *plan = build->plan;
    uint32_t running = 0;
    for (uint32_t p = 0; p < plan->input.pass_count; p++)
        running += plan->states[p] == GOBO_PLAN_RUNS;
    gobo_page_print(page, "Passes at %ux%u: %u run, %u culled\n", build->output_size[0],
                    build->output_size[1], running, plan->input.pass_count - running);
    print_passes(page, build);
    print_chart(page, build);

    gobo_page_print(page, "\nTransient memory: ");
    gobo_page_bytes(page, plan->heap_bytes);
    gobo_page_print(page, " in %u heap%s; live at the peak: ", plan->heap_count,
                    plan->heap_count == 1 ? "" : "s");
    gobo_page_bytes(page, plan->peak_live_bytes);
    gobo_page_print(page, "; without aliasing: ");
    gobo_page_bytes(page, plan->unaliased_bytes);
    gobo_page_print(page, "\n");
}
