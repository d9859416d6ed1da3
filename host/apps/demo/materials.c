/* The hall's materials, and the procedural textures of its stone and glass. */
#include "apps/demo/demo.h"

#include <stdlib.h>

/* ---- Noise that repeats, over UVs from 0 to 1 ---- */

static float random_at(int x, int y, int seed)
{
    uint32_t bits =
        (uint32_t)x * 0x8da6b343u + (uint32_t)y * 0xd8163841u + (uint32_t)seed * 0xcb1ab31fu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    return (float)(bits >> 8) / (float)(1 << 24);
}

/* Value noise from -0.5 to 0.5. UVs must not be negative, and `cells` is a power of two. */
static float noise(float u, float v, int cells, int seed)
{
    float x = u * (float)cells, y = v * (float)cells;
    int column = (int)x, row = (int)y, wrap = cells - 1;
    float s = glm_smooth(x - (float)column), t = glm_smooth(y - (float)row);
    int x0 = column & wrap, x1 = (column + 1) & wrap, y0 = row & wrap, y1 = (row + 1) & wrap;
    return glm_lerp(glm_lerp(random_at(x0, y0, seed), random_at(x1, y0, seed), s),
                    glm_lerp(random_at(x0, y1, seed), random_at(x1, y1, seed), s), t) -
           0.5f;
}

static float clouds(float u, float v, int cells, int octaves, int seed)
{
    float sum = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * noise(u, v, cells << octave, seed + octave);
        weight *= 0.6f;
    }
    return sum;
}

/* ---- Patterns ---- */

typedef struct texel {
    vec3s color;  /* sRGB, from 0 to 1 */
    float height; /* in metres */
    float roughness;
} texel;

static texel limestone(float u, float v)
{
    float stain = clouds(u, v, 4, 4, 1), grain = clouds(u, v, 64, 2, 7);
    float pit = glm_smoothstep(0.42f, 0.62f, grain + 0.25f * stain);
    vec3s color =
        glms_vec3_lerp(demo_xyz(0.70f, 0.65f, 0.57f), demo_xyz(0.81f, 0.77f, 0.69f), 0.5f + stain);
    return (texel){glms_vec3_scale(color, 1 + 0.05f * grain - 0.12f * pit),
                   0.004f * stain + 0.0012f * grain - 0.002f * pit, 0.75f + 0.2f * grain};
}

/* The distance to the nearest side of a cell, from a place within it from 0 to 1. */
static float inset(float place)
{
    return 0.5f - fabsf(place - 0.5f);
}

static texel ashlar(float u, float v)
{
    enum {
        COURSES = 12,
        BLOCKS = 6
    };
    int course = (int)(v * COURSES);
    float along = u * BLOCKS + 0.5f * (float)(course % 2) + 0.3f * random_at(0, course, 2);
    int block = (int)along;
    float joint = fminf(2 * inset(along - (float)block), inset(v * COURSES - (float)course));
    float face = glm_smoothstep(0.005f, 0.06f, joint + 0.03f * noise(u, v, 128, 3));
    float tone = random_at(block % BLOCKS, course, 4),
          warmth = random_at(block % BLOCKS, course, 5);

    texel stone = limestone(u + tone, v + warmth);
    stone.color = glms_vec3_scale(stone.color, (0.84f + 0.16f * tone) * (0.7f + 0.3f * face));
    stone.color.z *= 0.95f + 0.07f * warmth;
    stone.height = 2.5f * stone.height + (0.008f + 0.006f * warmth) * face;
    return stone;
}

/* Polished marble in a chequer of cream and slate green. */
static texel paving(float u, float v)
{
    enum {
        TILES = 6
    };
    int column = (int)(u * TILES), row = (int)(v * TILES);
    float joint = fminf(inset(u * TILES - (float)column), inset(v * TILES - (float)row));
    float face = glm_smoothstep(0.002f, 0.012f, joint);
    float tone = random_at(column, row, 11), shift = random_at(column, row, 12);
    float cloud = clouds(u + tone, v + shift, 8, 5, 13);
    float grain = 9 * (u * (tone - 0.5f) + v * (shift - 0.5f)) + 1.3f * cloud;
    float vein = 1 - glm_smoothstep(0, 0.1f, inset(grain - floorf(grain)));

    bool dark = (column + row) % 2;
    vec3s body = dark ? demo_xyz(0.25f, 0.28f, 0.28f) : demo_xyz(0.72f, 0.68f, 0.60f);
    vec3s streak = dark ? demo_xyz(0.40f, 0.43f, 0.41f) : demo_xyz(0.55f, 0.50f, 0.44f);
    vec3s color = glms_vec3_scale(glms_vec3_lerp(body, streak, 0.6f * vein),
                                  0.94f + 0.1f * tone + 0.14f * cloud);
    return (texel){glms_vec3_lerp(demo_xyz(0.2f, 0.19f, 0.17f), color, face), 0.001f * face,
                   glm_lerp(0.7f, 0.11f + 0.05f * cloud + 0.03f * shift, face)};
}

typedef struct shard {
    int x, y;    /* its cell */
    float glass; /* 0 on the lead between shards */
} shard;

/* Worley's cells, about one unit wide. */
static shard shard_at(vec2s place)
{
    shard found = {0};
    float nearest = 3, second = 3;
    for (int i = 0; i < 9; i++) {
        int x = (int)place.x + i % 3 - 1, y = (int)place.y + i / 3 - 1;
        vec2s site = {{(float)x + random_at(x, y, 21), (float)y + random_at(x, y, 22)}};
        float away = glms_vec2_distance(place, site);
        second = fminf(second, fmaxf(away, nearest));
        if (away < nearest) {
            nearest = away;
            found = (shard){x, y};
        }
    }
    found.glass = glm_smoothstep(0.03f, 0.14f, second - nearest);
    return found;
}

/* Two by two roundels on a blue ground. */
static texel lancet_glass(float u, float v)
{
    static const vec3s ground[] = {{{0.13f, 0.27f, 0.72f}},
                                   {{0.16f, 0.42f, 0.78f}},
                                   {{0.12f, 0.2f, 0.55f}},
                                   {{0.2f, 0.55f, 0.68f}}};
    const vec3s ruby = {{0.8f, 0.12f, 0.14f}}, gold = {{0.9f, 0.62f, 0.2f}},
                amber = {{1, 0.85f, 0.5f}};
    int column = (int)(2 * u), row = (int)(2 * v);
    float x = fabsf(2 * u - (float)column - 0.5f), y = fabsf(2 * v - (float)row - 0.5f);
    bool open = (column + row) % 2;
    /* The outlines of the roundel, its border, a quatrefoil in it, and a lozenge at the corners. */
    float roundel = hypotf(x, y) - 0.33f, border = roundel - 0.055f;
    float foil = hypotf(fmaxf(x, y) - 0.16f, fminf(x, y)) - 0.135f, lozenge = 0.84f - x - y;
    float lead = fminf(fminf(fabsf(roundel), fabsf(border)), fminf(fabsf(foil), fabsf(lozenge)));

    shard piece = shard_at((vec2s){{11 * x + 1, 11 * y + 1}});
    float pick = random_at(piece.x, piece.y, 25);
    vec3s color = foil < 0      ? (open ? amber : ruby)
                  : lozenge < 0 ? ruby
                  : roundel < 0 ? (open ? ruby : ground[3])
                  : border < 0  ? gold
                                : ground[(int)(pick * 4)];
    float glass = piece.glass * glm_smoothstep(0.004f, 0.016f, lead) * (0.8f + 0.2f * pick);
    return (texel){.color = glms_vec3_scale(color, glass)};
}

/* Leaded pieces, mirrored twelve times round the centre. */
static texel rose_glass(float u, float v)
{
    static const vec3s palette[] = {{{1, 0.85f, 0.4f}},     {{0.95f, 0.25f, 0.2f}},
                                    {{0.2f, 0.4f, 1}},      {{0.2f, 0.6f, 0.95f}},
                                    {{0.25f, 0.35f, 0.9f}}, {{1, 0.7f, 0.25f}},
                                    {{0.9f, 0.2f, 0.3f}},   {{0.2f, 0.45f, 0.9f}}};
    enum {
        PIECES = 9
    };
    float radius = 2 * hypotf(u - 0.5f, v - 0.5f),
          sector = 12 * (atan2f(u - 0.5f, v - 0.5f) / DEMO_TURN + 1);
    vec2s place = {
        {PIECES * radius, PIECES * radius * inset(sector - floorf(sector)) * DEMO_TURN / 12}};
    shard piece = shard_at(place);
    int color = (piece.x + 1) * 5 / 6 + (random_at(piece.x, piece.y, 23) > 0.7f);
    float glass = piece.glass * (0.9f + 0.3f * noise(u, v, 32, 24));
    return (texel){.color = glms_vec3_scale(palette[color % DEMO_COUNT(palette)], glass)};
}

/* ---- From patterns to textures ---- */

enum {
    COLOR,
    NORMAL,
    ROUGHNESS,
    MAPS
};

typedef struct pattern {
    texel (*at)(float u, float v);
    int size;     /* in texels */
    float metres; /* that it covers; 0: it does not repeat */
} pattern;

static vec3s map_value(const pattern *of, const texel *texels, int map, int x, int y)
{
    int size = of->size;
    const texel *row = texels + y * size;
    if (map != NORMAL)
        return map == COLOR ? row[x].color : glms_vec3_fill(row[x].roughness);
    float left = row[(x + size - 1) % size].height, right = row[(x + 1) % size].height;
    float above = texels[(y + size - 1) % size * size + x].height,
          below = texels[(y + 1) % size * size + x].height;
    vec3s normal =
        glms_vec3_normalize(demo_xyz(left - right, below - above, 2 * of->metres / (float)size));
    return glms_vec3_adds(glms_vec3_scale(normal, 0.5f), 0.5f);
}

static gobo_scene_map add_map(demo_builder *builder, const pattern *of, const texel *texels,
                              int map, uint8_t *pixels)
{
    for (int y = 0; y < of->size; y++) {
        for (int x = 0; x < of->size; x++) {
            vec3s value = map_value(of, texels, map, x, y);
            uint8_t *pixel = pixels + 4 * (y * of->size + x);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (uint8_t)(glm_clamp_zo(value.raw[channel]) * 255.99f);
            pixel[3] = 255;
        }
    }
    gobo_image picture = {
        .width = (uint32_t)of->size, .height = (uint32_t)of->size, .pixels = pixels};
    gobo_scene_id image = DEMO_ADD(builder, gobo_scene_add_image, &picture);
    uint32_t wrap = of->metres > 0 ? GOBO_SCENE_REPEAT : GOBO_SCENE_CLAMP;
    gobo_scene_id texture =
        DEMO_ADD(builder, gobo_scene_add_texture,
                 DEMO_NEW(gobo_scene_texture, .image = image, .wrap_u = wrap, .wrap_v = wrap));
    float scale = of->metres > 0 ? 1 / of->metres : 1;
    return (gobo_scene_map){.texture = texture, .scale = {scale, scale}};
}

static void add_maps(demo_builder *builder, pattern of, int map_count, gobo_scene_map *maps)
{
    size_t count = (size_t)of.size * (size_t)of.size;
    texel *texels = calloc(count, sizeof *texels);
    uint8_t *pixels = calloc(count, 4);
    if (texels && pixels) {
        for (int y = 0; y < of.size; y++)
            for (int x = 0; x < of.size; x++)
                texels[y * of.size + x] =
                    of.at(((float)x + 0.5f) / (float)of.size, ((float)y + 0.5f) / (float)of.size);
        for (int map = 0; map < map_count; map++)
            maps[map] = add_map(builder, &of, texels, map, pixels);
    } else if (!builder->failed) {
        gobo_error_memory(builder->error);
        builder->failed = true;
    }
    free(texels);
    free(pixels);
}

static gobo_scene_material stone(demo_builder *builder, const char *name, pattern of,
                                 float rotation)
{
    gobo_scene_map maps[MAPS] = {0};
    add_maps(builder, of, MAPS, maps);
    for (int map = 0; map < MAPS; map++)
        maps[map].rotation = rotation;
    return (gobo_scene_material){.name = name,
                                 .roughness = 1,
                                 .maps = {[GOBO_SCENE_MAP_BASE_COLOR] = maps[COLOR],
                                          [GOBO_SCENE_MAP_NORMAL] = maps[NORMAL],
                                          [GOBO_SCENE_MAP_METALLIC_ROUGHNESS] = maps[ROUGHNESS]}};
}

void gobo_demo_add_materials(demo_builder *builder)
{
    gobo_scene_map rose = {0}, lancet = {0};
    add_maps(builder, (pattern){rose_glass, 256, 0}, 1, &rose);
    add_maps(builder, (pattern){lancet_glass, 256, 2}, 1, &lancet);

    gobo_scene_material materials[DEMO_MATERIALS] = {
        [DEMO_ROSE_GLASS] = {.name = "rose glass",
                             .flags = GOBO_SCENE_DOUBLE_SIDED,
                             .base_color = {0, 0, 0, 1},
                             .roughness = 0.3f,
                             .emissive = {2, 2, 2},
                             .maps = {[GOBO_SCENE_MAP_EMISSIVE] = rose}},
        [DEMO_LANCET_GLASS] = {.name = "lancet glass",
                               .flags = GOBO_SCENE_DOUBLE_SIDED,
                               .base_color = {0, 0, 0, 1},
                               .roughness = 0.3f,
                               .emissive = {1.7f, 1.7f, 1.7f},
                               .maps = {[GOBO_SCENE_MAP_EMISSIVE] = lancet}},
        [DEMO_BRASS] = {.name = "brass",
                        .base_color = {0.98f, 0.56f, 0.2f, 1},
                        .metallic = 1,
                        .roughness = 0.38f},
        [DEMO_SILVER] = {.name = "silver",
                         .base_color = {0.93f, 0.92f, 0.89f, 1},
                         .metallic = 1,
                         .roughness = 0.14f},
        [DEMO_LACQUER] = {.name = "lacquer",
                          .base_color = {0.45f, 0.012f, 0.015f, 1},
                          .roughness = 0.12f},
        [DEMO_VELVET] = {.name = "velvet",
                         .flags = GOBO_SCENE_DOUBLE_SIDED,
                         .base_color = {0.4f, 0.015f, 0.03f, 1},
                         .roughness = 0.8f},
    };
    gobo_scene_material *sunny = &materials[DEMO_SUNNY_GLASS];
    *sunny = materials[DEMO_LANCET_GLASS];
    sunny->name = "sunny glass";
    sunny->transmission = 1;
    sunny->roughness = 0;
    glm_vec3_one(sunny->base_color);
    glm_vec3_fill(sunny->emissive, 0.8f);
    sunny->maps[GOBO_SCENE_MAP_BASE_COLOR] = lancet;
    materials[DEMO_ASHLAR] = stone(builder, "ashlar", (pattern){ashlar, 512, DEMO_BAY}, 0);
    materials[DEMO_LIMESTONE] = stone(builder, "limestone", (pattern){limestone, 256, 1.5f}, 0);
    materials[DEMO_PAVING] =
        stone(builder, "paving", (pattern){paving, 768, DEMO_BAY * GLM_SQRT2f * 0.75f}, GLM_PI_4f);
    for (int i = 0; i < DEMO_MATERIALS; i++) {
        materials[i].size = sizeof materials[i];
        builder->materials[i] = DEMO_ADD(builder, gobo_scene_add_material, &materials[i]);
    }
}
