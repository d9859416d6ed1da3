/* Small effects that share one library. */
#ifndef FILTERS_H
#define FILTERS_H

#include <gobo/chain.h>

extern const gobo_task_type anaglyph_type, color_matrix_type, convolution_type, curvature_type,
    extract_highlights_type, min_max_type;

#endif
