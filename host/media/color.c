/* Colour management, by Little CMS. */
#include "media/raster.h"

#include <lcms2.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gobo_color_transform {
    cmsHTRANSFORM handle;
    bool inks;
    /* Where each channel adds its own light, this holds that light at each of `steps` + 1 levels:
     * [channel][level][RGBA]. It is several times as fast as Little CMS's own path for floats. */
    float *table;
    uint32_t steps;
};

static const double srgb_primaries[8] = {0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};

/* A gamma of 0 stands for sRGB's curve. */
static cmsHPROFILE make_profile(const double xy[8], double gamma)
{
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve =
        gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
    if (!curve)
        return NULL;
    cmsCIExyYTRIPLE primaries = {{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){xy[6], xy[7], 1}, &primaries,
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

static bool has_other_primaries(const gobo_raster_tags *tags)
{
    for (int i = 0; i < 8 && tags->primaries[7] > 0; i++)
        if (fabs(tags->primaries[i] - srgb_primaries[i]) > 0.0005)
            return true;
    return false;
}

/* Programs that convert a picture can leave a profile for other channels in it, as one for CMYK in
 * an RGB file. Such a profile says nothing about these pixels, and gives 0. */
static cmsUInt32Number layout_for(cmsHPROFILE profile, const gobo_raster *raster)
{
    cmsColorSpaceSignature space = cmsGetColorSpace(profile);
    if (raster->inks)
        return space == cmsSigCmykData ? TYPE_CMYK_FLT : 0;
    if (space == cmsSigGrayData && raster->grey)
        return TYPE_GRAY_FLT | EXTRA_SH(3);
    return space == cmsSigRgbData ? TYPE_RGBA_FLT : 0;
}

/* Most profiles in files are some form of sRGB. They differ from it by less than a step of 8 bits,
 * and a picture with one should come through unchanged. */
static bool is_srgb(gobo_color_transform *transform, bool grey)
{
    enum {
        STEPS = 16
    };
    for (int kind = grey ? 3 : 0; kind < 4; kind++) {
        for (int step = 0; step <= STEPS; step++) {
            float value = (float)(step * step) / (STEPS * STEPS), given[4] = {0}, found[4];
            for (int i = 0; i < 3; i++)
                given[i] = i == kind || kind == 3 ? value : 0;
            memcpy(found, given, sizeof found);
            gobo_color_transform_apply(transform, found, 1);
            float light = gobo_srgb_to_linear(value);
            float slack = gobo_srgb_to_linear(value + 0.25f / 255) - light;
            for (int i = 0; i < 3; i++)
                if (!(fabsf(found[i] - gobo_srgb_to_linear(given[i])) <= slack))
                    return false;
        }
    }
    return true;
}

static bool tabulate(gobo_color_transform *transform, uint32_t steps)
{
    size_t levels = (size_t)steps + 1;
    float *table = calloc(3 * levels, 4 * sizeof *table), black[4] = {0};
    if (!table)
        return false;
    for (size_t i = 0; i < 3 * levels; i++)
        table[4 * i + i / levels] = (float)(i % levels) / (float)steps;
    gobo_color_transform_apply(transform, table, (uint32_t)(3 * levels));
    /* Black's own light, if it has any, must be counted only once. */
    gobo_color_transform_apply(transform, black, 1);
    for (size_t i = 4 * levels; i < 12 * levels; i++)
        table[i] -= black[i % 4];
    transform->table = table;
    transform->steps = steps;
    return true;
}

/* Zero if the profile mixes its channels in a way that a table for each cannot follow. */
static uint32_t steps_for(cmsHPROFILE source, const gobo_raster *raster)
{
    if (raster->inks || !cmsIsMatrixShaper(source) || cmsIsTag(source, cmsSigAToB0Tag) ||
        cmsIsTag(source, cmsSigAToB1Tag) || cmsIsTag(source, cmsSigDToB1Tag))
        return 0;
    if (raster->depth == 32) /* floats have no bounds, but a straight line can be extended */
        return raster->tags.profile ? 0 : 1;
    return raster->depth == 8 ? UINT8_MAX : UINT16_MAX / 5;
}

static void look_up(const gobo_color_transform *transform, float pixel[4])
{
    float sum[3] = {0};
    uint32_t steps = transform->steps;
    for (size_t channel = 0; channel < 3; channel++) {
        float place = pixel[channel] * (float)steps;
        uint32_t level = place > 0 ? (uint32_t)GOBO_MIN(place, (float)(steps - 1)) : 0;
        const float *low = transform->table + 4 * (channel * (steps + 1) + level), *high = low + 4;
        for (int i = 0; i < 3; i++)
            sum[i] += low[i] + (high[i] - low[i]) * (place - (float)level);
    }
    memcpy(pixel, sum, sizeof sum);
}

static bool join_profiles(cmsHPROFILE source, cmsUInt32Number layout, const gobo_raster *raster,
                          gobo_color_transform **transform, gobo_error *error)
{
    cmsHPROFILE target = make_profile(srgb_primaries, 1);
    gobo_color_transform *it = target ? calloc(1, sizeof *it) : NULL;
    if (it) {
        /* The darkest that inks can print is shown as black. */
        cmsUInt32Number flags =
            cmsFLAGS_NOCACHE | (raster->inks ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0);
        it->inks = raster->inks;
        it->handle = cmsCreateTransform(source, layout, target, TYPE_RGBA_FLT,
                                        INTENT_RELATIVE_COLORIMETRIC, flags);
    }
    if (target)
        cmsCloseProfile(target);
    if (!it)
        return gobo_error_memory(error);
    bool done = it->handle || gobo_error_as(error, MALFORMED, "its colour profile is damaged");
    bool needed = done && (raster->depth == 32 || raster->inks || !is_srgb(it, raster->grey));
    uint32_t steps = needed ? steps_for(source, raster) : 0;
    done = done && (!steps || tabulate(it, steps) || gobo_error_memory(error));
    if (done && needed)
        *transform = it;
    else
        gobo_color_transform_destroy(it);
    return done;
}

bool gobo_color_transform_create(const gobo_raster *raster, gobo_color_transform **transform,
                                 gobo_error *error)
{
    const gobo_raster_tags *tags = &raster->tags;
    bool other_primaries = has_other_primaries(tags);
    *transform = NULL;
    if (!tags->profile && !other_primaries && tags->gamma == 0)
        return true;
    cmsHPROFILE source =
        tags->profile ? cmsOpenProfileFromMem(tags->profile, (cmsUInt32Number)tags->profile_size)
                      : make_profile(other_primaries ? tags->primaries : srgb_primaries,
                                     raster->depth == 32 ? 1 : tags->gamma);
    if (!source)
        return gobo_error_as(error, MALFORMED, "%s",
                             tags->profile ? "its colour profile is damaged"
                                           : "its primaries do not span a colour space");
    cmsUInt32Number layout = layout_for(source, raster);
    bool done = !layout || join_profiles(source, layout, raster, transform, error);
    cmsCloseProfile(source);
    return done;
}

void gobo_color_transform_apply(gobo_color_transform *transform, float *pixels, uint32_t count)
{
    if (transform->table) {
        for (size_t i = 0; i < count; i++)
            look_up(transform, pixels + 4 * i);
        return;
    }
    /* Little CMS takes each ink as a percentage of full cover. */
    for (size_t i = 0; transform->inks && i < (size_t)4 * count; i++)
        pixels[i] = 100 * (1 - pixels[i]);
    cmsDoTransform(transform->handle, pixels, pixels, count);
}

void gobo_color_transform_destroy(gobo_color_transform *transform)
{
    if (!transform)
        return;
    if (transform->handle)
        cmsDeleteTransform(transform->handle);
    free(transform->table);
    free(transform);
}

uint32_t gobo_color_srgb_profile(unsigned char *bytes, uint32_t room)
{
    /* The header's date would make each run's files differ, so it is set to 1 January 2000. */
    static const unsigned char date[12] = {2000 >> 8, 2000 & 255, 0, 1, 0, 1};
    const size_t date_offset = 24;
    cmsHPROFILE profile = cmsCreate_sRGBProfile();
    if (!profile)
        return 0;
    cmsUInt32Number size = 0; /* only a call with no memory sets it */
    bool saved = cmsSaveProfileToMem(profile, NULL, &size) && size <= room &&
                 cmsSaveProfileToMem(profile, bytes, &size);
    cmsCloseProfile(profile);
    memcpy(bytes + date_offset, date, sizeof date);
    return saved ? size : 0;
}
