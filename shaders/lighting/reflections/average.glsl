// Averages the 16 different rays of a glossy surface's 4 x 4 pixels. A tent two periods wide gives
// each an equal say, and interpolates between pixels that traced the same one.

GOBO_TEXTURE(7, rays)

const int TENT = 4;
const float NORMAL_SHARPNESS = 4.0;
const float LIKE_ROUGHNESS = 0.15;

// One direction of the tent.
vec4 average_rays(ivec2 texel, ivec2 along, float roughness)
{
    vec4 own = rays_load(texel);
    vec3 position = gobo_texel_position(texel, depth_size(), depth_load(texel).x);
    vec3 n = gobo_view_normal(normal_load(texel));
    vec4 sum = 1e-3 * own;
    float total = 1e-3;
    for (int i = 1 - TENT; i < TENT && roughness > GLOSSY.x; i++) {
        ivec2 other = texel + i * along;
        vec3 there = gobo_texel_position(other, depth_size(), depth_load(other).x);
        vec4 surface = material_load(other);
        float facing = max(dot(n, gobo_view_normal(normal_load(other))), 0.0);
        float alike = max(1.0 - abs(surface.g - roughness) / LIKE_ROUGHNESS, 0.0);
        float weight = float(TENT - abs(i)) * gobo_same_surface(position, n, there) * alike *
                       pow(facing, NORMAL_SHARPNESS) * float(traced_share(surface) > 0.0);
        sum += weight * rays_load(other);
        total += weight;
    }
    return mix(own, sum / total, smoothstep(GLOSSY.x, GLOSSY.y, roughness));
}
