/* glTF's reflectance model from its specification, in doubles and for one channel. Albedos are
 * integrated numerically, so nothing here shares a fit with the shaders. */
#ifndef GOBO_TESTS_SHADING_FORMULAS_H
#define GOBO_TESTS_SHADING_FORMULAS_H

#define PI 3.14159265358979323846

typedef struct vector {
    double x, y, z;
} vector;

double dot(vector a, vector b);
vector add_scaled(vector a, double scale, vector b);
vector unit(vector v);

/* A surface that faces +Z. */
typedef struct finish {
    double base, metallic, roughness;
    double f0, f90; /* of the dielectric */
    double clearcoat, clearcoat_roughness;
    double sheen, sheen_roughness;
} finish;

/* Radiance towards `eye` for each lux from `light`, both unit vectors. */
double radiance_per_lux(const finish *surface, vector eye, vector light);

#endif
