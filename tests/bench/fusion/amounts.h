/* The parameters of the effects in looks.glsl. */
#ifndef GOBO_BENCH_FUSION_AMOUNTS_H
#define GOBO_BENCH_FUSION_AMOUNTS_H

static const float amounts[8][4] = {
    {1.05f, 1, 0.9f, 0.8f},      {0.5f, 0.5f, 0.5f, 0.5f},  {2.51f, 0.03f, 2.43f, 0.59f},
    {0.21f, 0.72f, 0.07f, 1.1f}, {1.1f, 1.1f, 1.1f, 0.18f}, {0.8f, 1, 1.2f, 0.4f},
    {1, 0.7f, 0.4f, 0.2f},       {0.1f, 0.1f, 0.1f, 0.5f},
};

#endif
