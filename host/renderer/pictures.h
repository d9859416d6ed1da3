/* Picture files as textures. */
#ifndef GOBO_RENDERER_PICTURES_H
#define GOBO_RENDERER_PICTURES_H

#include <gobo/ext/files.h>

extern const gobo_files_api gobo_files_table;

#endif
