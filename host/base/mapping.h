/* Memory that comes straight from the system, and of which only the pages in use cost anything. */
#ifndef GOBO_BASE_MAPPING_H
#define GOBO_BASE_MAPPING_H

#include <stddef.h>

/* Zero is none. */
typedef struct gobo_mapping {
    unsigned char *bytes;
    size_t size;
} gobo_mapping;

/* Zeros to write over, in large pages where the system has them. None if memory ran out. */
gobo_mapping gobo_map_memory(size_t size);
/* A file to read, which nobody may shorten meanwhile. None if it is empty or cannot be mapped. */
gobo_mapping gobo_map_file(const char *path);
void gobo_unmap(gobo_mapping *mapping); /* leaves none, and accepts none */

#endif
