#include "graph/report/report.h"

#include "graph/graph_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const gobo_report_stages[] = {"indirect", "index",   "vertex",   "fragment", "depth",
                                          "color",    "compute", "transfer", NULL};
const char *const gobo_report_accesses[] = {"indirect_read",
                                            "index_read",
                                            "uniform_read",
                                            "sampled_read",
                                            "storage_read",
                                            "storage_write",
                                            "color_read",
                                            "color_write",
                                            "depth_read",
                                            "depth_write",
                                            "transfer_read",
                                            "transfer_write",
                                            NULL};
const char *const gobo_report_layouts[] = {"undefined", "external",    "general",    "read",
                                           "target",    "copy_source", "copy_target"};
const char *const gobo_report_loads[] = {"load", "clear", "discard"};
const char *const gobo_report_stores[] = {"store", "discard", "none"};
const char *const gobo_report_pass_kinds[] = {"compute", "raster", "transfer", "cpu"};

const char *gobo_report_why_culled(const gobo_build *build, uint32_t p)
{
    const gobo_build_pass *pass = build->order[p];
    bool when_disabled = pass->flags & GOBO_PASS_WHEN_DISABLED;
    switch (build->plan->states[p]) {
    case GOBO_PLAN_RUNS: return NULL;
    case GOBO_PLAN_NOT_NEEDED: return "nothing that runs needs it";
    case GOBO_PLAN_NEVER_NEEDED: return "nothing could need it";
    default:
        if (when_disabled == pass->node->top->disabled)
            return "its condition is false";
        return when_disabled ? "its task is enabled" : "its task is disabled";
    }
}

const char *gobo_report_use(const gobo_plan_use *use)
{
    bool writes = use->flags & GOBO_PLAN_WRITE;
    if (use->flags & GOBO_PLAN_RESOLVE)
        return "resolve";
    if (use->flags & GOBO_PLAN_ATTACHMENT)
        return writes ? "target" : "test";
    if (use->flags & GOBO_PLAN_OVERWRITE)
        return "overwrite";
    return writes ? "write" : "read";
}

const char *gobo_report_storage(const gobo_res *resource)
{
    if (!gobo_res_has_memory(resource))
        return "cpu";
    if (resource->fused)
        return "fused";
    switch (resource->origin) {
    case GOBO_ORIGIN_PREVIOUS: return "history";
    case GOBO_ORIGIN_OWN: return "own";
    case GOBO_ORIGIN_IMPORT: return "imported";
    default: return gobo_keep_names[resource->keep];
    }
}

uint8_t gobo_report_load(const gobo_build *build, uint32_t p, uint32_t use)
{
    for (const gobo_pass_use *declared = build->order[p]->uses; declared; declared = declared->next)
        if (declared->plan_use == use && declared->flags & GOBO_USE_CLEAR)
            return GOBO_PLAN_LOAD_CLEAR;
    return build->plan->ops[use].load;
}

bool gobo_report_use_counts(const gobo_plan *plan, uint32_t p, uint32_t use)
{
    return !(plan->input.uses[use].flags & GOBO_PLAN_RESOLVE) ||
           (plan->states[p] == GOBO_PLAN_RUNS && plan->ops[use].resolves);
}

void gobo_page_print(gobo_page *page, const char *format, ...)
{
    if (page->failed)
        return;
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0 || !GOBO_RESERVE(page->text, (size_t)page->text.count + (size_t)length + 1)) {
        page->failed = "out of memory";
        return;
    }
    va_start(args, format);
    vsnprintf(page->text.items + page->text.count, (size_t)length + 1, format, args);
    va_end(args);
    page->text.count += (uint32_t)length;
}

void gobo_page_name(gobo_page *page, const char *name, bool dot)
{
    for (const char *c = name; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            gobo_page_print(page, " ");
        else if (dot && *c == '&')
            gobo_page_print(page, "&amp;");
        else
            gobo_page_print(page, dot && (*c == '"' || *c == '\\') ? "\\%c" : "%c", *c);
    }
}

void gobo_page_bytes(gobo_page *page, uint64_t bytes)
{
    if (bytes < 1024) {
        gobo_page_print(page, "%" PRIu64 " B", bytes);
        return;
    }
    uint64_t unit = bytes < 1 << 20 ? 1 << 10 : 1 << 20, tenths = (bytes * 10 + unit / 2) / unit;
    gobo_page_print(page, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10, tenths % 10,
                    unit == 1 << 10 ? "KiB" : "MiB");
}

void gobo_page_resource(gobo_page *page, const gobo_res *resource)
{
    if (resource->kind != GOBO_TEXTURE) {
        gobo_page_print(page, "%s", gobo_kind_name(resource->kind));
        return;
    }
    gobo_page_print(page, "%ux%u", resource->width, resource->height);
    if (resource->layers > 1)
        gobo_page_print(page, "x%u", resource->layers);
    gobo_page_print(page, " %s", gobo_formats[resource->format].name);
    if (resource->mips > 1)
        gobo_page_print(page, ", %u mips", resource->mips);
    if (resource->samples > 1)
        gobo_page_print(page, ", %u samples", resource->samples);
}

void gobo_page_fusion(gobo_page *page, const gobo_build *build, uint32_t p, const char *separator,
                      bool dot)
{
    const char *name = gobo_build_fused_into(build, p);
    if (!name)
        return;
    gobo_page_print(page, "%sfused into ", separator);
    gobo_page_name(page, name, dot);
}

char *gobo_report_write(const gobo_build *build, gobo_report_writer *writer, gobo_error *error)
{
    gobo_page page = {0};
    writer(&page, build);
    if (!page.failed)
        return page.text.items;
    gobo_error_as(error, MEMORY, "cannot describe the graph: %s", page.failed);
    free(page.text.items);
    return NULL;
}
