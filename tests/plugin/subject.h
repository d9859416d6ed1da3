/* Builds of plugins/subject.c, and other files, for tests to put in a plugin folder. */
#ifndef GOBO_TESTS_SUBJECT_H
#define GOBO_TESTS_SUBJECT_H

#include "suite.h"

typedef struct blob {
    char *bytes;
    size_t size;
} blob;

/* The library built as NAME.so. The caller frees its bytes. */
blob blob_built(const char *name);
/* A library made with subject.c, given this version and trait. */
blob blob_subject(const char *name, int version, const char *trait);
/* Overwrites the file in place, as cp does, and frees the blob. */
void blob_write(const char *path, blob contents);

void subject_write(const char *path, int version, const char *trait);

/* How many names a folder holds. */
uint32_t count_names(const char *folder);

#endif
