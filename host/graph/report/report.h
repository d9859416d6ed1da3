/* What the three forms of a report share: a page to write on, and words for what a plan holds. */
#ifndef GOBO_GRAPH_REPORT_REPORT_H
#define GOBO_GRAPH_REPORT_REPORT_H

#include "graph/build.h"

/* Zero is empty. Once `failed`, writing does nothing. */
typedef struct gobo_page {
    GOBO_ARRAY(char) text;
    const char *failed; /* why */
} gobo_page;

void gobo_page_print(gobo_page *page, const char *format, ...) GOBO_PRINTF(2, 3);
/* Writes a user's text on one line. With `dot`, it is escaped for a quoted DOT label. */
void gobo_page_name(gobo_page *page, const char *name, bool dot);
/* Such as "12.5 MiB". */
void gobo_page_bytes(gobo_page *page, uint64_t bytes);
/* Such as "1280x720 rgba16f, 5 mips". */
void gobo_page_resource(gobo_page *page, const gobo_res *resource);
/* If the plan's pass `p` was fused into another, says so after `separator`. */
void gobo_page_fusion(gobo_page *page, const gobo_build *build, uint32_t p, const char *separator,
                      bool dot);

typedef void gobo_report_writer(gobo_page *page, const gobo_build *build);
gobo_report_writer gobo_report_text, gobo_report_json, gobo_report_dot;
/* Describes a build that has drawn a frame. The text is on the heap. */
char *gobo_report_write(const gobo_build *build, gobo_report_writer *writer, gobo_error *error);

/* By bit, each ending with NULL. */
extern const char *const gobo_report_stages[], *const gobo_report_accesses[];
/* By value. */
extern const char *const gobo_report_layouts[],
    *const gobo_report_loads[], *const gobo_report_stores[], *const gobo_report_pass_kinds[];

/* Why the plan's pass `p` does not run, or NULL if it does. */
const char *gobo_report_why_culled(const gobo_build *build, uint32_t p);
const char *gobo_report_use(const gobo_plan_use *use);
/* "transient", "history", "imported" and so on. */
const char *gobo_report_storage(const gobo_res *resource);
/* The GOBO_PLAN_LOAD* of an attachment, counting a clear that its pass asked for. */
uint8_t gobo_report_load(const gobo_build *build, uint32_t p, uint32_t use);
/* False for a resolve that the latest frame did not need. */
bool gobo_report_use_counts(const gobo_plan *plan, uint32_t p, uint32_t use);

#endif
