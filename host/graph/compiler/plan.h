/* The frame graph compiler. It works on plain data and knows no GPU.
 *
 *   gobo_plan_create  which passes could ever run, and each resource's lifetime
 *   gobo_plan_place   where each transient lives, once its size is known
 *   gobo_plan_derive  for one running set: culling, clears, load and store, resolves, barriers
 *
 * Frames are separated by one memory barrier that the executor puts at the start of each, from
 * every stage to every stage. So nothing in a plan waits for an earlier frame by name, but a layout
 * transition on first use must chain to that barrier: its source stages are never empty. */
#ifndef GOBO_GRAPH_COMPILER_PLAN_H
#define GOBO_GRAPH_COMPILER_PLAN_H

#include "base/error.h"

#define GOBO_PLAN_NONE UINT32_MAX

enum { /* pipeline stages */
    GOBO_PLAN_STAGE_INDIRECT = 1 << 0,
    GOBO_PLAN_STAGE_INDEX = 1 << 1,
    GOBO_PLAN_STAGE_VERTEX = 1 << 2,
    GOBO_PLAN_STAGE_FRAGMENT = 1 << 3,
    GOBO_PLAN_STAGE_DEPTH = 1 << 4, /* early and late tests */
    GOBO_PLAN_STAGE_COLOR = 1 << 5,
    GOBO_PLAN_STAGE_COMPUTE = 1 << 6,
    GOBO_PLAN_STAGE_TRANSFER = 1 << 7,
};

enum { /* memory accesses */
    GOBO_PLAN_INDIRECT_READ = 1 << 0,
    GOBO_PLAN_INDEX_READ = 1 << 1,
    GOBO_PLAN_UNIFORM_READ = 1 << 2,
    GOBO_PLAN_SAMPLED_READ = 1 << 3,
    GOBO_PLAN_STORAGE_READ = 1 << 4,
    GOBO_PLAN_STORAGE_WRITE = 1 << 5,
    GOBO_PLAN_COLOR_READ = 1 << 6,
    GOBO_PLAN_COLOR_WRITE = 1 << 7,
    GOBO_PLAN_DEPTH_READ = 1 << 8,
    GOBO_PLAN_DEPTH_WRITE = 1 << 9,
    GOBO_PLAN_TRANSFER_READ = 1 << 10,
    GOBO_PLAN_TRANSFER_WRITE = 1 << 11,
    GOBO_PLAN_WRITES = GOBO_PLAN_STORAGE_WRITE | GOBO_PLAN_COLOR_WRITE | GOBO_PLAN_DEPTH_WRITE |
                       GOBO_PLAN_TRANSFER_WRITE,
};

typedef enum gobo_plan_layout {
    GOBO_PLAN_LAYOUT_UNDEFINED, /* also: any use of a buffer or a value */
    GOBO_PLAN_LAYOUT_EXTERNAL,  /* whichever an external texture has between frames */
    GOBO_PLAN_LAYOUT_GENERAL,
    GOBO_PLAN_LAYOUT_READ,   /* sampled, or read-only depth */
    GOBO_PLAN_LAYOUT_TARGET, /* colour, writable depth, or the target of a resolve */
    GOBO_PLAN_LAYOUT_COPY_SOURCE,
    GOBO_PLAN_LAYOUT_COPY_TARGET,
} gobo_plan_layout;

typedef enum gobo_plan_kind {
    GOBO_PLAN_TEXTURE,
    GOBO_PLAN_BUFFER,
    GOBO_PLAN_VALUE, /* lives on the CPU: it orders and keeps passes, with no memory or barrier */
} gobo_plan_kind;

typedef struct gobo_plan_resource {
    uint8_t kind;
    bool external;         /* outlives the frame: never cleared or placed; writes to it are kept */
    uint16_t mips, layers; /* 1 and 1 for a buffer or a value */
    /* For gobo_plan_place, of transients that are used: */
    uint16_t pool;             /* resources share a heap only within a pool, a small number */
    uint64_t bytes, alignment; /* the alignment is a power of two */
} gobo_plan_resource;

enum { /* flags of a use */
    GOBO_PLAN_WRITE = 1 << 0,
    GOBO_PLAN_OVERWRITE = 1 << 1,  /* with WRITE: needs nothing of the old contents */
    GOBO_PLAN_ATTACHMENT = 1 << 2, /* can be cleared by a load operation; has a store operation */
    /* With WRITE and OVERWRITE: the target of an MSAA resolve. It happens only if something needs
     * its result, and a resource that nothing else uses gets no memory. */
    GOBO_PLAN_RESOLVE = 1 << 3,
};

/* Uses within one pass may overlap only if they agree on the layout; the caller checks that. */
typedef struct gobo_plan_use {
    uint32_t resource;
    uint16_t mip, mips, layer, layers;
    uint16_t stages, access;
    uint8_t layout, flags;
} gobo_plan_use;

typedef struct gobo_plan_pass {
    uint32_t first_use, use_count;
    bool side_effect; /* runs whenever it is enabled; the graph's output is such a pass */
    bool conditional; /* gobo_plan_derive may find it not enabled */
    /* If above its own index: its work is put off until that pass, so what it uses lives as long.
     * The caller checks that no pass in between writes those resources or changes their layout. */
    uint32_t lasts_to;
} gobo_plan_pass;

/* The arrays must outlive the plan. */
typedef struct gobo_plan_input {
    const gobo_plan_resource *resources;
    const gobo_plan_pass *passes;
    const gobo_plan_use *uses;
    uint32_t resource_count, pass_count, use_count;
    bool no_alias; /* every transient gets memory of its own */
    bool no_cull;  /* every enabled pass runs */
} gobo_plan_input;

typedef struct gobo_plan_span {
    uint32_t first_pass, last_pass; /* inclusive; GOBO_PLAN_NONE if no pass could ever use it */
    uint32_t heap;                  /* GOBO_PLAN_NONE unless it is a placed transient */
    uint64_t offset;
} gobo_plan_span;

typedef struct gobo_plan_heap {
    uint64_t bytes;
    uint32_t pool;
} gobo_plan_heap;

typedef enum gobo_plan_state {
    GOBO_PLAN_RUNS,
    GOBO_PLAN_NOT_ENABLED,  /* its condition is false, or its task is switched the other way */
    GOBO_PLAN_NOT_NEEDED,   /* nothing needs its results in this running set */
    GOBO_PLAN_NEVER_NEEDED, /* nor in any other: it has no memory, and must never be run */
} gobo_plan_state;

enum {
    GOBO_PLAN_LOAD,
    GOBO_PLAN_LOAD_CLEAR,
    GOBO_PLAN_LOAD_DISCARD
};
enum {
    GOBO_PLAN_STORE,
    GOBO_PLAN_STORE_DISCARD,
    GOBO_PLAN_STORE_NONE /* read-only depth */
};

/* What becomes of a use, in a pass that runs. */
typedef struct gobo_plan_ops {
    uint8_t load, store; /* of an attachment */
    bool resolves;       /* of a RESOLVE use */
} gobo_plan_ops;

typedef struct gobo_plan_range {
    uint32_t resource;
    uint16_t mip, mips, layer, layers;
} gobo_plan_range;

/* A resource of GOBO_PLAN_NONE is a global memory barrier, as between two users of one place. A
 * batch has one at most, as its last. */
typedef struct gobo_plan_barrier {
    gobo_plan_range range;
    uint16_t from_stages, from_access, to_stages, to_access;
    uint8_t from_layout, to_layout;
} gobo_plan_barrier;

/* One batch of barriers, then either a pass or transfer commands that clear some ranges. The last
 * step may have neither: it hands external textures back in GOBO_PLAN_LAYOUT_EXTERNAL. */
typedef struct gobo_plan_step {
    uint32_t pass; /* or GOBO_PLAN_NONE */
    uint32_t first_barrier, barrier_count;
    uint32_t first_clear, clear_count;
} gobo_plan_step;

/* Read-only outside the compiler. */
typedef struct gobo_plan {
    gobo_plan_input input;
    gobo_plan_span *spans; /* per resource; lifetimes from create, places from place */
    uint8_t *states;       /* per pass; NEVER_NEEDED from create, the rest from derive */

    gobo_plan_heap *heaps;
    uint32_t heap_count;
    uint64_t heap_bytes, peak_live_bytes, unaliased_bytes;
    uint32_t most_steps;    /* from place: no running set has more */
    uint32_t most_barriers; /* from place: no step of any running set has more */

    bool derived;       /* at least once */
    gobo_plan_ops *ops; /* per use */
    gobo_plan_step *steps;
    gobo_plan_barrier *barriers;
    gobo_plan_range *clears;
    uint32_t step_count, barrier_count, clear_count;

    struct gobo_plan_scratch *scratch;
} gobo_plan;

gobo_plan *gobo_plan_create(const gobo_plan_input *input, gobo_error *error);

/* Once per plan. No heap exceeds `most_heap_bytes`, unless a single resource does. */
bool gobo_plan_place(gobo_plan *plan, uint64_t most_heap_bytes, gobo_error *error);

/* `enabled` has an entry per pass. Allocates nothing, and cannot fail. */
void gobo_plan_derive(gobo_plan *plan, const bool *enabled);

void gobo_plan_destroy(gobo_plan *plan); /* accepts NULL */

#endif
