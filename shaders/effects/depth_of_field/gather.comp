#version 450
// Two layers for each texel. `result` is the mean, over its own circle, of all that is not in front
// of it; that also fills in what a blurred silhouette uncovers. `front` is what nearer things
// spread over it, each by the area of its own circle, and `cover` is how much they hide.
#include "settings.glsl"

GOBO_TEXTURE(4, circles)
GOBO_TEXTURE(5, tiles)
GOBO_IMAGE(7, front)
GOBO_IMAGE(8, cover)

const float PI = 3.14159265;
const float SHARP = 0.5; // the radius of a texel itself

// The points of a disc: every texel if there are few enough, else Vogel's spiral.
struct Disc {
    int count, width; // `width` is 0 for the spiral
    float radius;
    float area; // that each point stands for
};

Disc make_disc(float radius)
{
    int width = 2 * int(radius + SHARP) + 1;
    if (width * width <= samples)
        return Disc(width * width, width, radius, 1.0);
    radius += SHARP;
    return Disc(samples, 0, radius, PI * radius * radius / float(samples));
}

vec2 disc_point(Disc disc, int index)
{
    const float GOLDEN_ANGLE = 2.39996323;
    float place = float(index) + 0.5;
    if (disc.width > 0) {
        float row = floor(place / float(disc.width));
        return vec2(float(index) - row * float(disc.width), row) - float(disc.width / 2);
    }
    float angle = GOLDEN_ANGLE * place;
    return disc.radius * sqrt(place / float(disc.count)) * vec2(cos(angle), sin(angle));
}

// Rounds to texels through the filter, which leaves no gaps between the spiral's points.
vec4 color_at(vec2 offset)
{
    return gobo_bilinear(source, gobo_rect(0), vec2(gobo_pixel()) + 0.5 + offset);
}

// The nearest circle among the texels that color_at blends.
float circle_near(Disc disc, vec2 offset)
{
    if (disc.width > 0)
        return circles_load(gobo_pixel() + ivec2(offset)).x;
    vec4 four = textureGather(circles, gobo_rect_uv(gobo_rect(4), vec2(gobo_pixel()) + 0.5 + offset));
    return min(min(four.x, four.y), min(four.z, four.w));
}

float in_front(float own, float other)
{
    float margin = 0.5 + 0.1 * abs(own);
    return smoothstep(margin, 2.0 * margin, own - other);
}

float inside(float radius, vec2 offset)
{
    return clamp(max(abs(radius), SHARP) + SHARP - length(offset), 0.0, 1.0);
}

vec4 gather_back(float own)
{
    Disc disc = make_disc(abs(own));
    vec4 sum = 1e-4 * source_load(gobo_pixel());
    float total = 1e-4;
    for (int i = 0; i < disc.count; i++) {
        vec2 offset = disc_point(disc, i);
        float weight = inside(own, offset) * (1.0 - in_front(own, circle_near(disc, offset)));
        sum += weight * color_at(offset);
        total += weight;
    }
    return sum / total;
}

vec4 gather_front(float own, float nearest, out float covered)
{
    vec4 sum = vec4(0.0);
    covered = 0.0;
    if (in_front(own, nearest) == 0.0)
        return sum;
    Disc disc = make_disc(max(-nearest, own));
    for (int i = 0; i < disc.count; i++) {
        vec2 offset = disc_point(disc, i);
        float other = circle_near(disc, offset);
        float weight = inside(other, offset) * in_front(own, other) * blurriness(other) * disc.area /
                       max(PI * other * other, 2.0 * disc.area);
        sum += weight * color_at(offset);
        covered += weight;
    }
    sum /= max(covered, 1.0);
    covered = min(covered, 1.0);
    return sum;
}

void main()
{
    ivec2 texel = gobo_pixel();
    float own = circles_load(texel).x;
    float nearest = tiles_load(gobo_texel_under(texel, result_size(), tiles_size())).x;
    float covered;
    front_store(texel, gather_front(own, nearest, covered));
    cover_store(texel, vec4(covered));
    result_store(texel, gather_back(own));
}
