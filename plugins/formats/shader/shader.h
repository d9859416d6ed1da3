/* What the task types `shader` and `shadertoy` share. */
#ifndef SHADER_SHADER_H
#define SHADER_SHADER_H

#include "tabs.h"

#define CHANNEL_PORTS                                                                              \
    WEB_INPUT_PORT("channel1", "A mainImage's iChannel1; black if unwired"),                       \
        WEB_INPUT_PORT("channel2", "A mainImage's iChannel2; black if unwired"),                   \
        WEB_INPUT_PORT("channel3", "A mainImage's iChannel3; black if unwired")

extern const gobo_task_type compute_type, shadertoy_type;

/* Fills in the candidate's stage from a line "#pragma stage NAME", if it has one. */
void shader_find_stage(gobo_candidate *candidate);

#endif
