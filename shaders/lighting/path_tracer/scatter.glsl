// Chooses the direction in which light leaves a surface, among the lobes of <gobo/lighting.glsl>.
#include <gobo/lighting.glsl>

// A GGX lobe: its tangent, bitangent and normal, and its alpha along the first two.
struct facets {
    mat3 frame;
    vec2 alpha;
};

facets facets_of(vec3 normal, float roughness, vec3 along, float anisotropy)
{
    float alpha = max(roughness, GOBO_LEAST_ROUGHNESS) * max(roughness, GOBO_LEAST_ROUGHNESS);
    vec3 across = gobo_unit(cross(normal, anisotropy > 0.0 ? along : abs(normal.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    return facets(mat3(cross(across, normal), across, normal), vec2(mix(alpha, 1.0, anisotropy * anisotropy), alpha));
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
vec3 visible_normal(facets it, vec3 to_eye, vec2 random)
{
    vec3 stretch = vec3(it.alpha, 1.0), view = normalize(to_eye * it.frame * stretch);
    float z = (1.0 - random.y) * (1.0 + view.z) - view.z, turn = 2.0 * GOBO_PI * random.x;
    return it.frame * gobo_unit((vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(turn), sin(turn)), z) + view) * stretch);
}

// Of the direction that such a normal mirrors the eye into, per steradian.
float mirrored_density(facets it, vec3 to_eye, vec3 toward)
{
    vec3 stretch = vec3(it.alpha, 1.0), view = to_eye * it.frame, slope = gobo_unit(toward + to_eye) * it.frame / stretch;
    float normals = 1.0 / max(GOBO_PI * it.alpha.x * it.alpha.y * dot(slope, slope) * dot(slope, slope), 1e-30);
    return slope.z > 0.0 ? 0.5 * normals / (view.z + length(view * stretch)) : 0.0;
}

// The chance of each lobe.
struct chances {
    float diffuse, through, specular, coat, transmitted;
    facets base, top;
};

chances chances_of(gobo_surface s, gobo_lobes b)
{
    vec4 shares = vec4(gobo_luminance(b.diffuse + b.sheen * b.sheen_albedo), gobo_luminance(b.scattered_through),
                       gobo_luminance(b.first_bounce + b.later_bounces), b.coat_albedo);
    float transmitted = gobo_luminance(b.transmitted), total = max(dot(shares, vec4(1.0)) + transmitted, 1e-20);
    shares /= total;
    return chances(shares.x, shares.y, shares.z, shares.w, transmitted / total,
                   facets_of(b.normal, s.roughness, s.anisotropy_direction, gobo_is_anisotropic(s) ? s.anisotropy : 0.0),
                   facets_of(b.coat_normal, s.clearcoat_roughness, vec3(0.0), 0.0));
}

// Per steradian, of all the lobes but the transmitted one.
float density_of(chances c, gobo_lobes b, vec3 toward)
{
    float cosine = dot(b.normal, toward);
    return (c.diffuse * max(cosine, 0.0) + c.through * max(-cosine, 0.0)) / GOBO_PI +
           c.specular * mirrored_density(c.base, b.to_eye, toward) + c.coat * mirrored_density(c.top, b.to_eye, toward);
}

// `random.z` is below 1 - c.transmitted.
vec3 scatter(chances c, gobo_lobes b, vec3 random)
{
    if (random.z < c.diffuse + c.through)
        return gobo_cosine_direction(random.z < c.diffuse ? b.normal : -b.normal, random.xy);
    facets lobe = c.base;
    if (random.z >= c.diffuse + c.through + c.specular)
        lobe = c.top;
    return reflect(-b.to_eye, visible_normal(lobe, b.to_eye, random.xy));
}

// A volume bends light. A thin wall passes it on as its mirror image would reflect it.
vec3 transmit(gobo_surface s, gobo_lobes b, bool enters, vec2 random)
{
    bool thin = s.thickness == 0.0;
    vec3 facet = visible_normal(facets_of(b.normal, thin ? gobo_transmission_roughness(s) : s.roughness, vec3(0.0), 0.0), b.to_eye, random);
    vec3 mirrored = reflect(-b.to_eye, facet);
    if (thin)
        return mirrored - b.normal * (dot(mirrored, b.normal) + abs(dot(mirrored, b.normal)));
    vec3 bent = refract(-b.to_eye, facet, enters ? 1.0 / s.ior : s.ior);
    return bent == vec3(0.0) ? mirrored : bent;
}
