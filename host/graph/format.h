/* Facts about formats that hold on every device. */
#ifndef GOBO_GRAPH_FORMAT_H
#define GOBO_GRAPH_FORMAT_H

#include <gobo/format.h>

#define GOBO_FORMAT_COUNT (GOBO_FORMAT_RGBA32I + 1)

typedef struct gobo_format_facts {
    const char *name; /* as in graph files */
    uint8_t bytes, channels;
    uint8_t family; /* GOBO_FORMATS_* */
} gobo_format_facts;

/* Indexed by gobo_format. */
extern const gobo_format_facts gobo_formats[GOBO_FORMAT_COUNT];

#endif
