/* Mips of pictures whose alpha is opacity. A plain mean would darken them with the colour of
 * transparent texels, and let a mask thin away with distance. */
#include "scene/private.h"

#include "media/raster.h"

#include <math.h>
#include <string.h>

typedef struct level {
    unsigned char (*texels)[4];
    size_t width, height;
} level;

static level level_after(level it)
{
    return (level){it.texels + it.width * it.height, GOBO_MAX(it.width / 2, 1),
                   GOBO_MAX(it.height / 2, 1)};
}

size_t gobo_mips_size(uint32_t width, uint32_t height)
{
    size_t texels = (size_t)width * height;
    for (uint32_t mip = 1; GOBO_MAX(width, height) >> mip; mip++)
        texels += (size_t)GOBO_MAX(width >> mip, 1) * GOBO_MAX(height >> mip, 1);
    return 4 * texels;
}

/* The byte whose linear value is nearest. */
static unsigned char encode(const float linear[256], float value)
{
    unsigned byte = 0;
    for (unsigned step = 128; step; step /= 2)
        byte += 2 * value >= linear[byte + step - 1] + linear[byte + step] ? step : 0;
    return (unsigned char)byte;
}

static void average(level from, level to, size_t x, size_t y, const float linear[256])
{
    const float least_weight = 1e-4f; /* so that a wholly transparent part has a colour too */
    float sums[3] = {0}, weights = 0;
    unsigned alphas = 0, count = 0;
    for (size_t row = y * from.height / to.height; row < (y + 1) * from.height / to.height; row++) {
        for (size_t at = x * from.width / to.width; at < (x + 1) * from.width / to.width; at++) {
            const unsigned char *texel = from.texels[row * from.width + at];
            float weight = (float)texel[3] + least_weight;
            for (int i = 0; i < 3; i++)
                sums[i] += weight * linear[texel[i]];
            weights += weight;
            alphas += texel[3];
            count++;
        }
    }
    unsigned char *out = to.texels[y * to.width + x];
    for (int i = 0; i < 3; i++)
        out[i] = encode(linear, sums[i] / weights);
    out[3] = (unsigned char)((alphas + count / 2) / GOBO_MAX(count, 1));
}

/* Filtering mixes a transparent texel's colour into its neighbours, so it takes theirs. */
static void fill_holes(level it, level coarser)
{
    for (size_t y = 0; y < it.height; y++)
        for (size_t x = 0; x < it.width; x++)
            if (!it.texels[y * it.width + x][3])
                memcpy(it.texels[y * it.width + x],
                       coarser.texels[y * coarser.height / it.height * coarser.width +
                                      x * coarser.width / it.width],
                       3);
}

/* shares[a] is the share of the texels whose alpha is at least a. */
static void measure(level it, double shares[257])
{
    size_t count = it.width * it.height;
    memset(shares, 0, 257 * sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[it.texels[i][3]]++;
    for (int alpha = 255; alpha >= 0; alpha--)
        shares[alpha] = shares[alpha] / (double)count + shares[alpha + 1];
}

/* Scales alpha so that as many texels as in the full picture pass (Castano, "Computing Alpha
 * Mipmaps", 2010). The last few texels keep something, however little that was. */
static void keep_coverage(level it, unsigned passing, double wanted)
{
    const size_t few = 16;
    double shares[257];
    measure(it, shares);
    unsigned best = passing;
    for (unsigned alpha = 1; alpha <= 255; alpha++)
        if (fabs(shares[alpha] - wanted) < fabs(shares[best] - wanted))
            best = alpha;
    while (best > 1 && shares[best] == 0 && wanted > 0 && it.width * it.height <= few)
        best--;
    float scale = ((float)passing - 0.5f) / ((float)best - 0.5f);
    for (size_t i = 0; i < it.width * it.height; i++)
        it.texels[i][3] = (unsigned char)fminf(roundf(scale * (float)it.texels[i][3]), 255);
}

void gobo_mips_make(unsigned char *chain, uint32_t width, uint32_t height, float cutoff)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = gobo_srgb_to_linear((float)i / 255);
    level levels[32] = {{(unsigned char(*)[4])chain, width, height}};
    uint32_t last = 0;
    for (; levels[last].width * levels[last].height > 1; last++) {
        level next = levels[last + 1] = level_after(levels[last]);
        for (size_t y = 0; y < next.height; y++)
            for (size_t x = 0; x < next.width; x++)
                average(levels[last], next, x, y, linear);
    }
    for (uint32_t i = last; i > 1; i--)
        fill_holes(levels[i - 1], levels[i]);
    if (!(cutoff > 0 && cutoff <= 1))
        return;
    unsigned passing = (unsigned)ceilf(255 * cutoff);
    double shares[257];
    measure(levels[0], shares);
    for (uint32_t i = 1; i <= last; i++)
        keep_coverage(levels[i], passing, shares[passing]);
}
