#ifndef GOBO_TESTS_FOOTPRINT_H
#define GOBO_TESTS_FOOTPRINT_H

/* What a run takes up, in MiB. */
typedef struct footprint {
    double memory; /* resident, in this process, its parent and its children */
    double files;  /* below a folder */
} footprint;

/* Raises each member of `peak` to what it is now. */
void footprint_measure(footprint *peak, const char *folder);

#endif
