/* Picture files as textures. */
#ifndef GOBO_RENDERER_BUILD_PICTURES_H
#define GOBO_RENDERER_BUILD_PICTURES_H

#include "graph/task_files.h"

extern const gobo_files_api gobo_files_table;

/* Adds a texture of a document's that names a file, for `owner`. NULL fails the build. */
gobo_res *gobo_picture_add(gobo_node *owner, const gobo_document *document,
                           const gobo_graph_texture *texture);

#endif
