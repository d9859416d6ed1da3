/* Task types that a test writes in a few lines, out of passes whose results are sums. */
#ifndef GOBO_TESTS_LAB_H
#define GOBO_TESTS_LAB_H

#include "rig.h"

#include <gobo/report.h>

#include <jansson.h>

enum {
    LAB_SIZE = 16,
    LAB_GATES = 64
};

/* The ports and parameters of a type that brings no tables. Every port is optional. */
enum {
    LAB_SOURCE,
    LAB_TARGET,
    LAB_OUTPUT
};
enum {
    LAB_AMOUNT,
    LAB_STEPS
}; /* "amount", a float; "steps", an int that needs a rebuild */

typedef struct lab_part {
    gobo_resource resource;
    uint32_t mip, layer;
    bool all_mips;
} lab_part;

/* A pass that gives `value + ramp * u + gain * (a + b + numbers[0])` in red, green and blue. */
typedef struct lab_op {
    const char *name;
    uint32_t kind, flags; /* a transfer pass copies `a` to `out` */
    lab_part a, b, out;
    gobo_resource numbers;
    float value, ramp, gain; /* gain 0: 1 */
    const float *live_value; /* read each frame, in place of `value` */
    bool overwrite, left_half;
    uint32_t gate; /* not 0: it is skipped while lab.closed[gate] */

    /* Raster passes. */
    gobo_resource second; /* a target that gets twice the sum */
    gobo_resource depth;
    bool add, depth_read_only;
    float z;

    /* Replaces the sum, in a pass that has only the uses that the test adds. */
    void (*run)(gobo_task *task, gobo_cmd *cmd);
} lab_op;

typedef struct lab_state {
    gobo_renderer *renderer;
    bool closed[LAB_GATES];
    char ran[256]; /* the first letter of each named pass that was executed in the last lab_frame */
    unsigned records;
} lab_state;

extern lab_state lab;

/* Makes a type known to lab.renderer. `execute`, `condition` and the build block are the lab's. */
void lab_define(const gobo_task_type *type);
#define LAB_DEFINE(...) lab_define(GOBO_TASK_TYPE(__VA_ARGS__))
/* Makes every type so far known to another renderer. */
void lab_teach(gobo_renderer *renderer);

/* Starts a graph of these tasks, in the JSON of rig_start, with all gates open. The types "paint"
 * (a new texture of `amount`) and "twice" (2 x source + amount; source while disabled) are there.
 */
void lab_start(const char *tasks, const char *output);
/* Starts a graph of one task, "it", whose "output" is the graph's. */
void lab_start_one(gobo_status (*record)(gobo_task *task));
void lab_start_type(gobo_task_type type);

gobo_pass lab_add(gobo_task *task, const lab_op *op);
#define LAB_COMPUTE(task, ...) lab_add(task, &(lab_op){.kind = GOBO_PASS_COMPUTE, __VA_ARGS__})
#define LAB_DRAW(task, ...) lab_add(task, &(lab_op){.kind = GOBO_PASS_RASTER, __VA_ARGS__})
#define LAB_COPY(task, ...) lab_add(task, &(lab_op){.kind = GOBO_PASS_TRANSFER, __VA_ARGS__})

/* Adds a last pass that sums into a new texture, and resolves the output to that. */
gobo_status lab_finish(gobo_task *task, lab_op op);
#define LAB_FINISH(task, ...) lab_finish(task, (lab_op){__VA_ARGS__})

/* Renders a frame, and returns the red of its top left pixel. */
float lab_frame(void);
/* The red of the last frame's bottom right pixel. */
float lab_right(void);
/* Requires that the draft builds and that its next frame fails. Returns the message. */
const char *lab_frame_failure(void);
gobo_stats lab_stats(void);

/* From the JSON report of the last frame: the entry of "passes" or "resources" whose name ends so.
 * It lasts until the next frame. */
json_t *lab_reported(const char *list, const char *name);
json_int_t lab_number(const json_t *object, const char *key);
bool lab_share_memory(const char *a, const char *b);

/* Requires that the draft fails to build, with that GOBO_ERROR_* and text. */
#define CHECK_REFUSAL(code, part) (rig_refusal(), CHECK_ERROR(rig_error(), code, part))
#define CHECK_FRAME(expected) CHECK_NEAR(lab_frame(), expected, 1e-3)
#define CHECK_RAN(letters) (CHECK_CONTAINS(lab.ran, letters), CHECK_CONTAINS(letters, lab.ran))

#endif
