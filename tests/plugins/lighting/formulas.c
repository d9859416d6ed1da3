#include "formulas.h"

#include <math.h>

enum {
    STEPS = 96
};

double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

vector add_scaled(vector a, double scale, vector b)
{
    return (vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

vector unit(vector v)
{
    return add_scaled((vector){0}, 1 / sqrt(dot(v, v)), v);
}

static double specular(double roughness, double f0, double f90, vector eye, vector light)
{
    vector half = unit(add_scaled(eye, 1, light));
    double a2 = pow(roughness, 4);
    double normals = a2 / (PI * pow(half.z * half.z * (a2 - 1) + 1, 2));
    double visible = 0.5 / (light.z * sqrt(a2 + (1 - a2) * eye.z * eye.z) +
                            eye.z * sqrt(a2 + (1 - a2) * light.z * light.z));
    return normals * visible * (f0 + (f90 - f0) * pow(1 - fmin(dot(eye, half), 1), 5));
}

static double sheen(double roughness, double f0, double f90, vector eye, vector light)
{
    (void)f0, (void)f90;
    vector half = unit(add_scaled(eye, 1, light));
    double power = 1 / (roughness * roughness);
    return (2 + power) * pow(fmax(1 - half.z * half.z, 0), power / 2) / (2 * PI) /
           (4 * (light.z + eye.z - light.z * eye.z));
}

typedef double (*lobe)(double roughness, double f0, double f90, vector eye, vector light);

/* The midpoint rule, which resolves a roughness of 0.3 or more. */
static double albedo(lobe reflect, double roughness, double f0, double f90, vector eye)
{
    double sum = 0, step = PI / 2 / STEPS;
    for (int i = 0; i < STEPS; i++) {
        double sine = sin((i + 0.5) * step), cosine = cos((i + 0.5) * step);
        for (int j = 0; j < 4 * STEPS; j++) {
            vector light = {sine * cos(j * step), sine * sin(j * step), cosine};
            sum += reflect(roughness, f0, f90, eye, light) * sine * cosine * step * step;
        }
    }
    return sum;
}

/* The geometric series of further bounces (Fdez-Aguera 2019). */
static double gain(double roughness, double f0, double f90, vector eye)
{
    return 1 / (1 - (f0 + (f90 - f0) / 21) * (1 - albedo(specular, roughness, 1, 1, eye)));
}

double radiance_per_lux(const finish *s, vector eye, vector light)
{
    if (light.z <= 0)
        return 0;
    double r = s->roughness, dielectric_gain = gain(r, s->f0, s->f90, eye);
    double dielectric =
        specular(r, s->f0, s->f90, eye, light) * dielectric_gain +
        s->base / PI * (1 - albedo(specular, r, s->f0, s->f90, eye) * dielectric_gain);
    double metal = specular(r, s->base, 1, eye, light) * gain(r, s->base, 1, eye);
    double sum = dielectric + (metal - dielectric) * s->metallic;
    if (s->sheen > 0)
        sum = s->sheen * sheen(s->sheen_roughness, 0, 0, eye, light) +
              sum * (1 - s->sheen * albedo(sheen, s->sheen_roughness, 0, 0, eye));
    if (s->clearcoat > 0)
        sum = s->clearcoat * specular(s->clearcoat_roughness, 0.04, 1, eye, light) +
              sum * (1 - s->clearcoat * albedo(specular, s->clearcoat_roughness, 0.04, 1, eye));
    return sum * light.z;
}
