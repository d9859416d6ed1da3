/* Graph files, to and from documents. docs/graph-files.md has the syntax. */
#ifndef GOBO_GRAPH_GRAPH_FILE_H
#define GOBO_GRAPH_GRAPH_FILE_H

#include "graph/document.h"

enum {
    GOBO_GRAPH_VERSION = 1,
    GOBO_GRAPH_MOST_BYTES = 32 << 20,
};

/* `origin` starts each message. The document has no path and no folder. */
gobo_document *gobo_graph_file_parse(const char *text, size_t size, const char *origin,
                                     gobo_error *error);
/* A shipped graph, by name, or else a file, which gives the document its path and folder. */
gobo_document *gobo_graph_file_read(const char *name_or_path, gobo_error *error);
/* Reads the file of `edited` again, and carries over the changes that were made to `edited` since
 * it was read, such as those of a command line. Where both changed a value, `edited` wins. */
gobo_document *gobo_graph_file_reread(const gobo_document *edited, gobo_error *error);
/* Gives `fresh` the edits that lead from `base` to `edited`. False if memory runs out. */
bool gobo_document_merge(gobo_document *fresh, const gobo_document *base,
                         const gobo_document *edited);
/* Text on the heap, with one line for each texture and task. Parameters are written as they are. */
char *gobo_graph_file_text(const gobo_document *document, gobo_error *error);

/* The files of host/graph/shipped. A NULL name ends the table. */
typedef struct gobo_shipped_graph {
    const char *name;
    const unsigned char *text;
    size_t size;
} gobo_shipped_graph;

extern const gobo_shipped_graph gobo_shipped_graphs[];

/* The spellings of GOBO_SHAPE_* and GOBO_KEEP_*, each ending with NULL. */
extern const char *const gobo_shape_names[], *const gobo_keep_names[];

#endif
