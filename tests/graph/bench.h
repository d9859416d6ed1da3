/* Timing, for this folder's benchmarks. */
#ifndef GOBO_TESTS_GRAPH_BENCH_H
#define GOBO_TESTS_GRAPH_BENCH_H

#include "base/thread.h"

#include <stdlib.h>

static inline int bench_compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the samples. */
static inline double bench_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, bench_compare);
    return samples[count / 2];
}

#endif
