/* Anisotropy, iridescence, diffuse transmission, dispersion and glossiness, against their
 * specifications' formulas and against optics. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 65,
    MIDDLE = SIZE / 2
};

static const vector origin = {0};

static gobo_scene_map map_of(set s, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    return (gobo_scene_map){set_add_texture(s, 1, 1, (uint8_t[]){red, green, blue, alpha}),
                            .strength = 1, .scale = {1, 1}};
}

/* The middle of a square under one lux. */
static const float *lit_from(set s, const gobo_scene_material *material, vector eye, vector light)
{
    set_add_square(s, material, origin, 2);
    set_add_light(s, (gobo_scene_light){.intensity = 1}, light, origin);
    set_look_from(s, add_scaled(origin, 10, eye), 0);
    rig_render(1, 0);
    return rig_pixel(MIDDLE, MIDDLE);
}

/* D x V of KHR_materials_anisotropy, for a surface that is rougher at `angle` from +X. */
static double highlight(vector eye, vector light, double along, double across, double angle)
{
    vector t = {cos(angle), sin(angle), 0}, b = {-sin(angle), cos(angle), 0};
    vector h = unit(add_scaled(eye, 1, light));
    double spread = pow(dot(t, h) / along, 2) + pow(dot(b, h) / across, 2) + h.z * h.z;
    double of_eye = hypot(hypot(along * dot(t, eye), across * dot(b, eye)), eye.z);
    double of_light = hypot(hypot(along * dot(t, light), across * dot(b, light)), light.z);
    return 0.5 / (light.z * of_eye + eye.z * of_light) / (PI * along * across * spread * spread);
}

static void anisotropy_stretches_the_highlight(void)
{
    const vector eye = unit((vector){0.5, 0.1, 1}), light = unit((vector){0.1, 0.3, 1});
    const double alpha = 0.16, angle = 0.6;
    double plain =
        radiance_per_lux(&(finish){.base = 0.8, .metallic = 1, .roughness = 0.4}, eye, light);
    for (int mapped = 0; mapped < 2; mapped++) {
        set s = set_start(SIZE, 1);
        gobo_scene_material material = plain_material(0.8f, 1, 0.4f);
        material.anisotropy = 0.75f;
        material.anisotropy_rotation = (float)angle;
        if (mapped) /* along the diagonal, at 0.8 of the strength */
            material.anisotropy_map = map_of(s, 255, 255, 204, 255);
        double along = alpha + (1 - alpha) * pow(mapped ? 0.6 : 0.75, 2);
        double expected = plain * highlight(eye, light, along, alpha, angle + mapped * PI / 4) /
                          highlight(eye, light, alpha, alpha, 0);
        CHECK_NEAR(lit_from(s, &material, eye, light)[0], expected, 0.02 * expected);
    }
}

static double lobe(double nanometres, double centre, double below, double above)
{
    return exp(-0.5 * pow((nanometres - centre) / (nanometres < centre ? below : above), 2));
}

/* Airy's formula at normal incidence, summed over the CIE 1931 observer as Wyman, Sloan and Shirley
 * (2013) fit it. What is the same at all wavelengths counts as grey. */
static void film_reflectance(double film, double base, double thickness, double rgb[3])
{
    static const double from_xyz[3][3] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    double a = (1 - film) / (1 + film), b = (film - base) / (film + base), xyz[3] = {0}, total = 0;
    double mean = (a * a + b * b - 2 * a * a * b * b) / (1 - a * a * b * b);
    for (int nm = 380; nm <= 780; nm++) {
        double beat = 2 * a * b * cos(4 * PI * film * thickness / nm);
        double share = (a * a + b * b + beat) / (1 + a * a * b * b + beat) - mean;
        double y = 0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1);
        xyz[0] += share * (1.056 * lobe(nm, 599.8, 37.9, 31) + 0.362 * lobe(nm, 442, 16, 26.7) -
                           0.065 * lobe(nm, 501.1, 20.4, 26.2));
        xyz[1] += share * y;
        xyz[2] += share * (1.217 * lobe(nm, 437, 11.8, 36) + 0.681 * lobe(nm, 459, 26, 13.8));
        total += y;
    }
    for (int i = 0; i < 3; i++)
        rgb[i] = fmax(0, mean + (from_xyz[i][0] * xyz[0] + from_xyz[i][1] * xyz[1] +
                                 from_xyz[i][2] * xyz[2]) /
                                    total);
}

static double white_sky(vector direction)
{
    (void)direction;
    return 1;
}

static void a_thin_film_colours_the_reflection(void)
{
    static const struct {
        float ior;
        uint8_t thickness; /* from 100 to 610 nm */
    } films[] = {{2, 50}, {2, 120}, {1.8f, 160}, {1.3f, 100}};
    for (uint32_t i = 0; i < GOBO_COUNT(films); i++) {
        set s = set_start(SIZE, 1);
        gobo_scene_material material = plain_material(0, 0, 0);
        material.iridescence = 1;
        material.iridescence_ior = films[i].ior;
        memcpy(material.iridescence_thickness, (float[]){100, 610}, sizeof(float[2]));
        material.iridescence_thickness_map = map_of(s, 0, films[i].thickness, 0, 255);
        set_add_square(s, &material, origin, 2);
        set_environment(s, 16, white_sky);
        rig_render(1, 0);
        double expected[3];
        film_reflectance(films[i].ior, 1.5, 100 + 2 * films[i].thickness, expected);
        for (int channel = 0; channel < 3; channel++)
            CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[channel], expected[channel], 0.012);
    }
}

static void a_leaf_shares_light_between_its_sides(void)
{
    const vector eye = {0, 0, 1};
    for (int behind = 0; behind < 2; behind++) {
        set s = set_start(SIZE, 1);
        gobo_scene_material leaf = plain_material(0.5f, 0, 1);
        leaf.specular = 0;
        leaf.diffuse_transmission = 0.5f;
        leaf.diffuse_transmission_map = map_of(s, 0, 0, 0, 204);
        memcpy(leaf.diffuse_transmission_color, (float[]){1, 0.9f, 1}, sizeof(float[3]));
        leaf.diffuse_transmission_color_map = map_of(s, 0, 255, 188, 255);
        const double through[3] = {0, 0.9, 0.503};
        const float *pixel = lit_from(s, &leaf, eye, (vector){0.6, 0, behind ? -0.8 : 0.8});
        for (int i = 0; i < 3; i++)
            CHECK_NEAR(pixel[i], (behind ? 0.4 * through[i] : 0.6 * 0.5) * 0.8 / PI, 0.001);
    }
}

/* Through a slab seen at 45 degrees, an edge moves in each channel as Snell's law says. */
static void dispersion_bends_blue_most(void)
{
    gobo_scene_material wall = unlit_material(1, 1, 1, 1), glass = plain_material(1, 0, 0);
    glass.transmission = 1;
    glass.thickness = 0.25f;
    glass.dispersion = 16;
    set s = set_start(SIZE, 1);
    set_add_square(s, &glass, (vector){0, 0, 1}, 4);
    set_add_square(s, &wall, (vector){-4, 0, 0}, 4);
    set_look_from(s, (vector){10, 0, 10}, 0);
    rig_render(1, 0);
    for (int channel = 0; channel < 3; channel++) {
        double ior = 1.5 + (channel - 1) * 0.5 * 0.025 * 16, lit = 0;
        for (uint32_t x = 0; x < SIZE; x++)
            lit += rig_pixel(x, MIDDLE)[channel] / rig_pixel(0, MIDDLE)[channel];
        CHECK_NEAR(lit, SIZE / 2.0 * (1 - sin(PI / 4 - asin(sin(PI / 4) / ior))), 0.6);
    }
}

static void glossiness_comes_from_the_specular_map(void)
{
    const vector eye = unit((vector){1, 0.3, 1}), light = unit((vector){-1, -0.1, 1.2});
    set s = set_start(SIZE, 1);
    gobo_scene_material material = plain_material(0.3f, 0, 0.25f);
    material.flags |= GOBO_SCENE_GLOSS_IN_ALPHA;
    material.ior = 0;
    material.maps[GOBO_SCENE_MAP_SPECULAR_COLOR] = map_of(s, 188, 188, 188, 204);
    finish surface = {.base = 0.3, .roughness = 1 - 0.75 * 0.8, .f0 = 0.503, .f90 = 1};
    double expected = radiance_per_lux(&surface, eye, light);
    CHECK_NEAR(lit_from(s, &material, eye, light)[0], expected, 0.02 * expected);
}

TEST_MAIN(TEST(anisotropy_stretches_the_highlight), TEST(a_thin_film_colours_the_reflection),
          TEST(a_leaf_shares_light_between_its_sides), TEST(dispersion_bends_blue_most),
          TEST(glossiness_comes_from_the_specular_map))
