/* Reads .cube colour look-up tables: Adobe's format, and DaVinci Resolve's form of it, in which a
 * 1D table may come before a 3D one. */
#ifndef COLOR_GRADE_CUBE_H
#define COLOR_GRADE_CUBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cube_table {
    uint32_t size;        /* along each axis; 0: the file has no such table */
    float min[3], max[3]; /* the inputs that its ends stand for */
    const float *entries; /* four floats each, the last unused; red varies fastest */
} cube_table;

typedef struct cube_file {
    cube_table curve, lattice; /* 1D and 3D */
    float *memory;             /* behind both */
    char error[256];
} cube_file;

/* On success, free `cube->memory`. On failure, `cube->error` says why and nothing is held. */
bool cube_parse(const char *text, size_t length, cube_file *cube);

#endif
