/* What the frame graph decided: passes, culling, barriers, lifetimes and places in memory. */
#ifndef GOBO_REPORT_H
#define GOBO_REPORT_H

#include <gobo/edit.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GOBO_REPORT_TEXT, /* with a chart of lifetimes */
    GOBO_REPORT_JSON,
    GOBO_REPORT_DOT, /* for Graphviz */
};

/* Describes the running graph as of its latest frame, since conditions are asked in each; so it
 * fails until one has been rendered. The text ends with a newline. Free it with gobo_free. */
GOBO_API char *gobo_renderer_report(const gobo_renderer *renderer, uint32_t format,
                                    gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
