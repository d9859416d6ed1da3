#include "filters.h"

GOBO_PLUGIN(.name = "filters", .version = "1.0",
            .types = GOBO_TYPES(&anaglyph_type, &color_matrix_type, &convolution_type,
                                &curvature_type, &extract_highlights_type, &min_max_type))
