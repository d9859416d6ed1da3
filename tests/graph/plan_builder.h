/* Writing the compiler's input by hand, or at random. */
#ifndef GOBO_TESTS_PLAN_BUILDER_H
#define GOBO_TESTS_PLAN_BUILDER_H

#include "base/memory.h"
#include "graph/compiler/plan.h"

typedef enum usage {
    SAMPLE_VERTEX,
    SAMPLE_FRAGMENT,
    SAMPLE_COMPUTE,
    IMAGE_READ,
    IMAGE_WRITE,
    COLOR,
    DEPTH,
    DEPTH_TEST,
    RESOLVE,
    COPY_FROM,
    COPY_TO,
    INDIRECT,
    INDEX,
    UNIFORM_VERTEX,
    UNIFORM_FRAGMENT,
    BUFFER_READ_VERTEX,
    BUFFER_READ_FRAGMENT,
    BUFFER_WRITE,
    BUFFER_FILL,
    VALUE_READ,
    VALUE_WRITE,
} usage;

/* Zero is empty. */
typedef struct plan_builder {
    GOBO_ARRAY(gobo_plan_resource) resources;
    GOBO_ARRAY(gobo_plan_pass) passes;
    GOBO_ARRAY(gobo_plan_use) uses;
    bool no_alias, no_cull;
    uint64_t most_heap_bytes; /* 0: no limit */
} plan_builder;

/* Zero mips, layers and alignment become 1. */
uint32_t builder_resource(plan_builder *b, gobo_plan_resource resource);
/* The pass is conditional, as every pass of a task is. */
uint32_t builder_pass(plan_builder *b, bool side_effect);
/* Adds a use of a whole resource to the last pass. The pointer is good until the next use. */
gobo_plan_use *builder_use(plan_builder *b, uint32_t resource, usage how);
gobo_plan_use *builder_overwrite(plan_builder *b, uint32_t resource, usage how);

/* Branches, dead ends, subresources, buffers, values and imports, in many sizes. */
void builder_random(plan_builder *b, uint64_t *seed, uint32_t pass_count);

/* Created and placed. */
gobo_plan *builder_compile(const plan_builder *b);
void builder_free(plan_builder *b);

#endif
