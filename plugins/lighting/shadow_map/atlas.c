#include "atlas.h"

#include <float.h>
#include <math.h>

enum {
    CUBE_FACES = 6,
    LEAST_TILE = 32
};

_Static_assert(MOST_LAYERS + MOST_LAMPS * CUBE_FACES <= GOBO_SHADOW_VIEWS, "");

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

void atlas_lay_out(shadow_atlas *atlas, const gobo_scene_shape *shape)
{
    uint32_t suns = lesser(shape->lights[GOBO_LIGHT_DIRECTIONAL], MOST_SUNS);
    uint32_t points = lesser(shape->lights[GOBO_LIGHT_POINT], atlas->most_lamps);
    uint32_t tiles =
        points * CUBE_FACES + lesser(shape->lights[GOBO_LIGHT_SPOT], atlas->most_lamps - points);
    atlas->whole_layers =
        suns ? atlas->cascades + (suns - 1) * lesser(atlas->cascades, LESSER_CASCADES) : 0;
    atlas->grid = 2;
    while (MOST_TILED_LAYERS * atlas->grid * atlas->grid < tiles &&
           atlas->size / (atlas->grid + 1) >= LEAST_TILE)
        atlas->grid++;
    uint32_t per_layer = atlas->grid * atlas->grid;
    tiles = lesser(tiles, MOST_TILED_LAYERS * per_layer);
    atlas->layers = atlas->whole_layers + (tiles + per_layer - 1) / per_layer;
    atlas->view_count = atlas->whole_layers + tiles;
    atlas->light_capacity = shape->lights[0] + shape->lights[1] + shape->lights[2];
}

shadow_tile atlas_tile(const shadow_atlas *atlas, uint32_t view)
{
    if (view < atlas->whole_layers)
        return (shadow_tile){view, 0, 0, atlas->size};
    uint32_t tile = view - atlas->whole_layers, grid = atlas->grid, size = atlas->size / grid;
    return (shadow_tile){atlas->whole_layers + tile / (grid * grid), tile % grid * size,
                         tile / grid % grid * size, size};
}

static bool shines(const gobo_light *light)
{
    return light->color[0] > 0 || light->color[1] > 0 || light->color[2] > 0;
}

static void assign_suns(shadow_atlas *atlas, fit_subject subject)
{
    uint32_t next = atlas->cascades, few = lesser(atlas->cascades, LESSER_CASCADES);
    subject.texels = atlas->size;
    for (uint32_t i = 0; i < lesser(subject.scene->directional_count, atlas->light_count); i++) {
        bool brightest = i == subject.scene->sun;
        uint32_t first = brightest ? 0 : next, most = brightest ? atlas->cascades : few;
        subject.light = &subject.scene->lights[i];
        if (!shines(subject.light) || first + most > atlas->whole_layers)
            continue;
        atlas->lights[i] =
            (gobo_shadow_light){first, fit_cascades(&subject, most, &atlas->lenses[first])};
        next += brightest ? 0 : few;
    }
}

static uint32_t views_for(const gobo_light *light)
{
    return light->type == GOBO_LIGHT_POINT ? CUBE_FACES : 1;
}

/* Gives a view_count to the lamps that matter most, as far as there is room. */
static void choose_lamps(shadow_atlas *atlas, const fit_subject *subject)
{
    struct {
        uint32_t light;
        float importance;
    } best[MOST_LAMPS + 1] = {0};
    for (uint32_t i = subject->scene->directional_count; i < atlas->light_count; i++) {
        float importance = fit_importance(&subject->scene->lights[i], subject->camera);
        uint32_t at = atlas->most_lamps;
        for (; at > 0 && best[at - 1].importance < importance; at--)
            best[at] = best[at - 1];
        best[at].light = i;
        best[at].importance = importance;
    }
    uint32_t room = atlas->view_count - atlas->whole_layers;
    for (uint32_t at = 0; at < atlas->most_lamps && best[at].importance > 0; at++) {
        uint32_t views = views_for(&subject->scene->lights[best[at].light]);
        if (views <= room) {
            atlas->lights[best[at].light].view_count = views;
            room -= views;
        }
    }
}

/* In the lights' own order, so that tiles stay put while the choice does. */
static void assign_lamps(shadow_atlas *atlas, fit_subject subject)
{
    uint32_t next = atlas->whole_layers;
    subject.texels = atlas->size / atlas->grid;
    choose_lamps(atlas, &subject);
    for (uint32_t i = subject.scene->directional_count; i < atlas->light_count; i++) {
        if (!atlas->lights[i].view_count)
            continue;
        subject.light = &subject.scene->lights[i];
        atlas->lights[i].first_view = next;
        next += fit_lamp(&subject, &atlas->lenses[next]);
    }
}

void atlas_assign(shadow_atlas *atlas, fit_subject subject)
{
    atlas->light_count =
        subject.scene->object_count ? lesser(subject.scene->light_count, atlas->light_capacity) : 0;
    memset(atlas->lenses, 0, atlas->view_count * sizeof *atlas->lenses);
    memset(atlas->lights, 0, atlas->light_count * sizeof *atlas->lights);
    atlas->rounding = 0;
    for (int i = 0; i < 3; i++)
        atlas->rounding =
            fmaxf(atlas->rounding,
                  2 * FLT_EPSILON * fmaxf(-subject.scene->min[i], subject.scene->max[i]));
    assign_suns(atlas, subject);
    if (atlas->view_count > atlas->whole_layers)
        assign_lamps(atlas, subject);
}

gobo_shadow_view atlas_describe(const shadow_atlas *atlas, uint32_t view)
{
    shadow_tile tile = atlas_tile(atlas, view);
    float size = (float)atlas->size, half = (float)tile.size / 2;
    gobo_shadow_view described = {
        .tile = {((float)tile.x + half) / size, ((float)tile.y + half) / size, half / size,
                 half / size},
        .layer = (float)tile.layer,
        .texel = atlas->lenses[view].texel,
        .limit = 1 - (FIT_MARGIN - 1) / half,
    };
    lens_matrix(&atlas->lenses[view], described.matrix);
    /* On a huge ground that can be many texels, and it would shadow itself, the more under a low
     * sun. */
    const shadow_lens *lens = &atlas->lenses[view];
    if (lens->orthographic)
        described.matrix[14] +=
            atlas->rounding / (fmaxf(fabsf(lens->view[6]), 0.25f) * lens->far_plane);
    return described;
}
