/* Sub-graphs: documents that stand as one task. docs/sub-graphs.md has the syntax. */
#ifndef GOBO_GRAPH_SUBGRAPH_H
#define GOBO_GRAPH_SUBGRAPH_H

#include "graph/document.h"

enum {
    GOBO_DEEPEST_SUBGRAPH = 16,
    GOBO_MOST_EXPOSED_PARAMS = 4096,
    GOBO_MOST_SUBGRAPH_TASKS = 20000, /* in a build: nesting multiplies them */
};

/* An input, an output or a parameter that a sub-graph shows to the graph around it. */
typedef struct gobo_exposed {
    const char *name;
    const char *doc; /* NULL: that of what it leads to */
    /* An output's one source, or the TASK.PARAM that a parameter sets. */
    const char **links;
    uint32_t link_count;
    const char *fallback; /* of an input; NULL: that of the port which reads it */
    bool optional;
} gobo_exposed;

typedef GOBO_ARRAY(gobo_exposed) gobo_exposed_list;

typedef struct gobo_subgraph {
    gobo_arena arena;
    gobo_document *body; /* its `output` is among `outputs` */
    const char *doc, *stage;
    bool has_priority;
    int32_t priority;
    gobo_exposed_list inputs, outputs, params;
} gobo_subgraph;

/* `path` starts each message, and gives the body its path and folder. */
gobo_subgraph *gobo_subgraph_parse(const char *text, size_t size, const char *path,
                                   gobo_error *error);
/* Text on the heap for one whose rows have no documentation, and one link each. */
char *gobo_subgraph_text(const gobo_subgraph *subgraph, gobo_error *error);
void gobo_subgraph_destroy(gobo_subgraph *subgraph); /* accepts NULL */

const gobo_exposed *gobo_exposed_find(const gobo_exposed_list *list, const char *name);

/* Splits TASK.MEMBER at its last dot, and returns the member. NULL if it has no such form. */
const char *gobo_source_split(const char *source, char task[GOBO_LONGEST_NAME + 1]);

#endif
