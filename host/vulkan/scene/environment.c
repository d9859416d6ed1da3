/* The environment's picture, scaled to fit half floats, with mips that keep its energy. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <stdlib.h>

typedef struct level {
    uint32_t width, height;
    float *texels; /* RGBA */
} level;

static const double pi = 3.14159265358979;
static const float most_stored = 32768;

static size_t values_in(level mip)
{
    return (size_t)mip.width * mip.height * 4;
}

static level half_of(level mip)
{
    return (level){GOBO_MAX(mip.width / 2, 1), GOBO_MAX(mip.height / 2, 1), mip.texels};
}

/* Averages, for each of the target's texels, the area that it covers. It works in place. */
static level shrink(level from)
{
    level to = half_of(from);
    double step_x = (double)from.width / to.width, step_y = (double)from.height / to.height;
    for (uint32_t y = 0; y < to.height; y++) {
        for (uint32_t x = 0; x < to.width; x++) {
            double sum[4] = {0}, left = x * step_x, top = y * step_y;
            for (uint32_t v = (uint32_t)top; v < top + step_y && v < from.height; v++) {
                for (uint32_t u = (uint32_t)left; u < left + step_x && u < from.width; u++) {
                    double area = (GOBO_MIN(u + 1, left + step_x) - GOBO_MAX(u, left)) *
                                  (GOBO_MIN(v + 1, top + step_y) - GOBO_MAX(v, top));
                    for (size_t i = 0; i < 4; i++)
                        sum[i] += area * from.texels[((size_t)v * from.width + u) * 4 + i];
                }
            }
            for (size_t i = 0; i < 4; i++)
                to.texels[((size_t)y * to.width + x) * 4 + i] = (float)(sum[i] / (step_x * step_y));
        }
    }
    return to;
}

static double luminance_of(const float *texel)
{
    return 0.2126 * texel[0] + 0.7152 * texel[1] + 0.0722 * texel[2];
}

/* Makes every value finite and not negative, and finds the peak and the sphere's mean luminance. */
static void measure(level picture, gobo_environment *environment)
{
    const float most = 1e30f;
    double sum = 0, weights = 0;
    for (uint32_t y = 0; y < picture.height; y++) {
        double weight = sin(pi * (y + 0.5) / picture.height);
        for (uint32_t x = 0; x < picture.width; x++) {
            float *texel = &picture.texels[((size_t)y * picture.width + x) * 4];
            for (int i = 0; i < 3; i++) {
                texel[i] = texel[i] > 0 ? GOBO_MIN(texel[i], most) : 0;
                environment->peak = GOBO_MAX(environment->peak, texel[i]);
            }
            sum += weight * luminance_of(texel);
            weights += weight;
        }
    }
    environment->mean = (float)(sum / weights);
}

/* A sun is a good part of the light, far brighter than the mean, from one spot above the horizon.
 */
static void find_sun(level picture, gobo_environment *environment)
{
    const double least_focus = 0.98, least_lux_per_nit = 1;
    const float ceiling = 32 * environment->mean;
    double lux[3] = {0}, toward[3] = {0}, total = 0;
    for (uint32_t y = 0; y < picture.height && environment->peak > ceiling; y++) {
        double down = pi * (y + 0.5) / picture.height;
        double solid_angle = sin(down) * 2 * pi * pi / picture.width / picture.height;
        for (uint32_t x = 0; x < picture.width; x++) {
            const float *texel = &picture.texels[((size_t)y * picture.width + x) * 4];
            double luminance = luminance_of(texel), excess = (luminance - ceiling) * solid_angle;
            if (excess <= 0)
                continue;
            double bearing = 2 * pi * ((x + 0.5) / picture.width - 0.5);
            double direction[3] = {sin(down) * cos(bearing), cos(down), sin(down) * sin(bearing)};
            for (int i = 0; i < 3; i++) {
                lux[i] += excess * texel[i] / luminance;
                toward[i] += excess * direction[i];
            }
            total += excess;
        }
    }
    double length = hypot(hypot(toward[0], toward[1]), toward[2]);
    if (total <= least_lux_per_nit * environment->mean || length < least_focus * total ||
        toward[1] <= 0)
        return;
    environment->ceiling = ceiling;
    for (int i = 0; i < 3; i++) {
        environment->sun[i] = (float)lux[i];
        environment->sun_direction[i] = (float)(-toward[i] / length);
    }
}

static bool make_texture(gobo_device *device, level mip, float scale, gobo_environment *environment,
                         gobo_error *error)
{
    while (GOBO_MAX(mip.width, mip.height) > device->properties.limits.maxImageDimension2D)
        mip = shrink(mip);
    gobo_object_desc desc = {.name = "scene_environment",
                             .format = GOBO_FORMAT_RGBA16F,
                             .width = mip.width,
                             .height = mip.height,
                             .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                      VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    size_t count = 0;
    for (level each = mip; GOBO_MAX(mip.width, mip.height) >> desc.mips;
         each = half_of(each), desc.mips++)
        count += values_in(each);
    uint16_t *halves = calloc(GOBO_MAX(count, 1), sizeof *halves), *next = halves;
    if (!halves)
        return gobo_error_memory(error);
    for (uint32_t index = 0; index < desc.mips; index++, mip = shrink(mip))
        for (size_t i = 0; i < values_in(mip); i++)
            *next++ = gobo_half(i % 4 == 3 ? 1 : mip.texels[i] / scale);
    environment->texture = gobo_object_create(device, &desc, error);
    bool made = environment->texture && gobo_object_fill(environment->texture, halves, NULL, error);
    free(halves);
    if (!made)
        gobo_object_release(environment->texture);
    return made;
}

/* A power of two; 1 unless the picture is too bright or too dim for half floats. */
static float scale_for(float peak)
{
    bool fits = peak == 0 || (peak >= 1.0f / 16 && peak <= most_stored);
    return fits ? 1 : exp2f(fmaxf(ceilf(log2f(peak / most_stored)), -100));
}

bool gobo_world_set_environment(gobo_world *world, uint32_t kind, const gobo_image *image,
                                gobo_error *error)
{
    float black[4] = {0};
    const gobo_image none = {1, 1, GOBO_IMAGE_RGBA32F, .pixels = black};
    if (kind > GOBO_ENVIRONMENT_IMAGE)
        return gobo_error_as(error, BAD_VALUE, "%u is no GOBO_ENVIRONMENT_*", kind);
    if (kind == GOBO_ENVIRONMENT_IMAGE &&
        (!image || !image->width || !image->height || !image->pixels))
        return gobo_error_as(error, MISSING, "the environment has no picture");
    if (kind != GOBO_ENVIRONMENT_IMAGE && kind == world->shape.offered.sky &&
        world->environment.texture)
        return true;
    gobo_image picture;
    if (!gobo_image_convert(kind == GOBO_ENVIRONMENT_IMAGE ? image : &none, GOBO_IMAGE_RGBA32F,
                            &picture, error))
        return false;
    level whole = {picture.width, picture.height, picture.pixels};
    gobo_environment environment = {0};
    measure(whole, &environment);
    find_sun(whole, &environment);
    float scale = scale_for(environment.peak);
    bool made = make_texture(world->device, whole, scale, &environment, error);
    gobo_image_free(&picture);
    if (!made)
        return gobo_error_prefix(error, "the environment: ");
    if (kind == GOBO_ENVIRONMENT_BUILT_IN)
        environment.mean = environment.peak = 1;

    gobo_lock_take(world->lock);
    gobo_object *old = world->environment.texture;
    world->environment = environment;
    gobo_lock_give(world->lock);
    gobo_object_release(old);
    world->shape.offered.sky = kind;
    world->shape.environment++;
    world->state.environment_scale = scale;
    world->state.environment_version++;
    world->lights.unarranged = true;
    return true;
}
