#include "fit.h"

#include <cglm/cglm.h>

/* A cascade at least this wide, as a part of the whole scene, gives way to one that covers it. */
static const float nearly_all = 0.6f;
/* Each cascade reaches this many times as far as the one before. */
static const float least_ratio = 2.5f, usual_ratio = 8, most_ratio = 32;
/* An object or a figure is small if the scene is this many times as large. */
static const float small = 8;
/* The most texels from a cascade's front to its back: 16 bits then tell a quarter of one. */
static const float cascade_depth = 16384;
static const float widest_spot = 1.4f; /* radians from the axis; it is lit beyond */

typedef struct span {
    float low, high;
} span;

/* The scene's extent along a unit vector, measured from `origin`. */
static span scene_along(const gobo_scene_state *scene, const float axis[3], const float origin[3])
{
    span along = {0, 0};
    for (int i = 0; i < 3; i++) {
        float a = (scene->min[i] - origin[i]) * axis[i], b = (scene->max[i] - origin[i]) * axis[i];
        along.low += fminf(a, b);
        along.high += fmaxf(a, b);
    }
    return along;
}

static float dot3(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* A light's right, up and back, and how far the scene extends along each. */
typedef struct light_space {
    vec3 axes[3];
    span scene[3];
} light_space;

static void axes_around(const float direction[3], vec3 axes[3])
{
    glm_vec3_copy((vec3){-direction[0], -direction[1], -direction[2]}, axes[2]);
    glm_vec3_crossn(fabsf(direction[1]) < 0.999f ? GLM_YUP : GLM_ZUP, axes[2], axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

static light_space space_of(const fit_subject *subject)
{
    light_space space;
    axes_around(subject->light->direction, space.axes);
    for (int i = 0; i < 3; i++)
        space.scene[i] = scene_along(subject->scene, space.axes[i], GLM_VEC3_ZERO);
    return space;
}

static void set_view(shadow_lens *lens, vec3 axes[3], const float eye_along_axes[3])
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            lens->view[4 * column + row] = axes[row][column];
        lens->view[12 + row] = -eye_along_axes[row];
    }
    lens->view[15] = 1;
}

/* Rounds up in steps of 9%, so that a view keeps its size through small changes. */
static float steady(float width)
{
    return width > 0 ? exp2f(ceilf(log2f(width) * 8) / 8) : 1;
}

/* A view of the part of the scene within `radius` of `centre`, as the light sees it. It moves by
 * whole texels, so edges do not crawl (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
 * It is at most `most_depth` texels deep.
 */
static shadow_lens orthographic(light_space *space, const float centre[3], float radius,
                                uint32_t texels, float most_depth)
{
    shadow_lens lens = {.orthographic = true};
    float widths[2], eye[3];
    float needed = fminf(2 * radius, space->scene[2].high - space->scene[2].low);
    for (int i = 0; i < 2; i++)
        widths[i] = steady(fmaxf(fminf(2 * radius, space->scene[i].high - space->scene[i].low),
                                 needed * (float)texels / most_depth));
    for (int i = 0; i < 2; i++) {
        span scene = space->scene[i];
        /* A scene that is flat from here must not get a width that floats cannot tell apart. */
        float width = fmaxf(widths[i], widths[1 - i] / 16),
              texel = width / (float)(texels - 2 * FIT_MARGIN - 2);
        float slack = fmaxf(0, scene.high - scene.low - width) / 2,
              middle = (scene.low + scene.high) / 2;
        eye[i] = roundf(glm_clamp(dot3(centre, space->axes[i]), middle - slack, middle + slack) /
                        texel) *
                 texel;
        lens.projection[5 * i] = (i ? -2.0f : 2.0f) / (texel * (float)texels);
        lens.texel = fmaxf(lens.texel, texel);
    }
    span scene = space->scene[2];
    float depth = fminf(scene.high - scene.low, most_depth * lens.texel),
          padding = depth / 64 + 16 * lens.texel;
    float step = depth / 16 + lens.texel,
          top = ceilf((dot3(centre, space->axes[2]) + depth / 2) / step) * step;
    eye[2] = fminf(fmaxf(top, scene.low + depth), scene.high) + padding;
    lens.far_plane = depth + 2 * padding;
    lens.projection[10] = 1 / lens.far_plane;
    lens.projection[14] = lens.projection[15] = 1;
    set_view(&lens, space->axes, eye);
    return lens;
}

/* The smallest sphere around a slice of the view. Its size is the same whichever way that looks. */
static float sphere_around(const gobo_camera_block *camera, span depths, float centre[3])
{
    float corner = hypotf(1 / camera->projection[0], 1 / camera->projection[5]);
    float middle = (depths.low + depths.high) / 2;
    float at = camera->orthographic ? middle : fminf(depths.high, middle * (1 + corner * corner));
    for (int i = 0; i < 3; i++)
        centre[i] = camera->position[i] - camera->inverse_view[8 + i] * at;
    return hypotf(depths.high - at, camera->orthographic ? corner : corner * depths.high);
}

static uint32_t along_the_view(const fit_subject *subject, uint32_t most, shadow_lens *lenses)
{
    const gobo_camera_block *camera = subject->camera;
    light_space space = space_of(subject);
    float whole =
        fmaxf(space.scene[0].high - space.scene[0].low, space.scene[1].high - space.scene[1].low);
    span behind = scene_along(subject->scene, &camera->inverse_view[8], camera->position);
    float nearest = fmaxf(0, -behind.high),
          furthest = subject->distance > 0 ? subject->distance : subject->scene->reach;
    furthest = fminf(steady(furthest), camera->far_plane > 0 ? camera->far_plane : INFINITY);
    nearest = fminf(nearest, furthest);

    /* Over a wide landscape, the eye's height tells how near the nearest detail is. */
    float first = steady(fmaxf(4 * fabsf(camera->position[1] - subject->scene->min[1]),
                               fminf(furthest / 512, 256 * camera->near_plane)));
    float widest = glm_clamp(cbrtf(furthest / first), usual_ratio, most_ratio);
    float ratio =
        glm_clamp(powf(furthest / first, 1 / fmaxf(1, (float)most - 1)), least_ratio, widest);
    span slice = {nearest, nearest};
    for (uint32_t i = 0; i < most; i++) {
        float centre[3];
        slice =
            (span){slice.high, nearest + (furthest - nearest) / powf(ratio, (float)(most - 1 - i))};
        float radius = sphere_around(camera, slice, centre);
        bool all = 2 * radius >= nearly_all * whole || (i + 1 == most && subject->distance == 0);
        lenses[i] =
            orthographic(&space, centre, all ? INFINITY : radius, subject->texels, cascade_depth);
        if (all)
            return i + 1;
    }
    return most;
}

static float longest_side(const float min[3], const float max[3])
{
    return fmaxf(fmaxf(max[0] - min[0], max[1] - min[1]), max[2] - min[2]);
}

void fit_find_figure(const gobo_scene_state *scene, fit_figure *figure)
{
    if (figure->version == scene->objects_version)
        return;
    *figure = (fit_figure){
        scene->objects_version, false, {FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    float most = longest_side(scene->min, scene->max) / small;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const gobo_object_row *object = &scene->objects[i];
        if (object->flags & GOBO_OBJECT_HIDDEN || longest_side(object->min, object->max) > most)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            figure->min[axis] = glm_min(figure->min[axis], object->min[axis] - scene->displacement);
            figure->max[axis] = glm_max(figure->max[axis], object->max[axis] + scene->displacement);
        }
        figure->found = longest_side(figure->min, figure->max) < most;
        if (!figure->found)
            return;
    }
}

/* Covers the figure with room for a cascade's rim, and as much of its shadow as depths allow. */
static shadow_lens around_figure(const fit_subject *subject, const float centre[3])
{
    const fit_figure *figure = subject->figure;
    float radius = 0.6f * glm_vec3_distance((float *)figure->min, (float *)figure->max);
    light_space space = space_of(subject);
    for (int i = 0; i < 3; i++) {
        float middle = dot3(centre, space.axes[i]);
        space.scene[i] = (span){middle - (i < 2 ? radius : 15 * radius), middle + radius};
    }
    return orthographic(&space, centre, INFINITY, subject->texels, cascade_depth);
}

static bool covers(const shadow_lens *lens, const float point[3])
{
    mat4 matrix;
    vec3 clip;
    lens_matrix(lens, (float *)matrix);
    glm_mat4_mulv3(matrix, (float *)point, 1, clip);
    return fmaxf(fabsf(clip[0]), fabsf(clip[1])) < 1;
}

/* Cascades that follow the view are as coarse as the ground is wide. Where that would show on the
 * figure, it gets one of its own, if need be in place of the last but one. */
uint32_t fit_cascades(const fit_subject *subject, uint32_t most, shadow_lens *lenses)
{
    const float texels_in_view = 512; /* over the picture's height, which is sharp enough */
    const gobo_camera_block *camera = subject->camera;
    uint32_t count = along_the_view(subject, most, lenses), holder = 0;
    if (!subject->figure->found || most == 1)
        return count;
    vec3 centre;
    glm_vec3_center((float *)subject->figure->min, (float *)subject->figure->max, centre);
    while (holder + 1 < count && !covers(&lenses[holder], centre))
        holder++;
    shadow_lens own = around_figure(subject, centre);
    float away = glm_vec3_distance(centre, (float *)camera->position);
    float height = 2 / fabsf(camera->projection[5]) * (camera->orthographic ? 1 : away);
    if (lenses[holder].texel < fmaxf(2 * own.texel, height / texels_in_view) ||
        (subject->distance > 0 && away > subject->distance))
        return count;
    if (count == most) {
        lenses[count - 2] = lenses[count - 1];
        count--;
    }
    uint32_t at = count;
    for (; at > 0 && lenses[at - 1].texel > own.texel; at--)
        lenses[at] = lenses[at - 1];
    lenses[at] = own;
    return count + 1;
}

shadow_lens fit_surroundings(const fit_subject *subject)
{
    const gobo_camera_block *camera = subject->camera;
    light_space space = space_of(subject);
    float spread =
        camera->orthographic ? hypotf(1 / camera->projection[0], 1 / camera->projection[5]) : 0;
    return orthographic(&space, camera->position,
                        subject->distance > 0 ? subject->distance + spread : INFINITY,
                        subject->texels, INFINITY);
}

static shadow_lens perspective(const fit_subject *subject, const float direction[3], float slope)
{
    const float near_over_far = 1e-5f; /* reversed float depth can afford it */
    const gobo_light *light = subject->light;
    vec3 axes[3], furthest;
    axes_around(direction, axes);
    for (int i = 0; i < 3; i++)
        furthest[i] = fmaxf(fabsf(subject->scene->min[i] - light->position[i]),
                            fabsf(subject->scene->max[i] - light->position[i]));
    shadow_lens lens = {.far_plane = steady(fminf(glm_vec3_norm(furthest),
                                                  light->range > 0 ? light->range : INFINITY))};
    lens.near_plane = lens.far_plane * near_over_far;
    lens.texel = 2 * slope / (float)(subject->texels - 2 * FIT_MARGIN - 2);
    lens.projection[0] = 2 / (lens.texel * (float)subject->texels);
    lens.projection[5] = -lens.projection[0];
    lens.projection[10] = lens.near_plane / (lens.far_plane - lens.near_plane);
    lens.projection[11] = -1;
    lens.projection[14] = lens.far_plane * lens.projection[10];
    set_view(&lens, axes,
             (float[3]){dot3(light->position, axes[0]), dot3(light->position, axes[1]),
                        dot3(light->position, axes[2])});
    return lens;
}

uint32_t fit_lamp(const fit_subject *subject, shadow_lens *lenses)
{
    static const float faces[6][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    if (subject->light->type == GOBO_LIGHT_SPOT) {
        lenses[0] = perspective(subject, subject->light->direction,
                                tanf(fminf(subject->light->outer_angle, widest_spot)));
        return 1;
    }
    for (int face = 0; face < 6; face++)
        lenses[face] = perspective(subject, faces[face], 1);
    return 6;
}

float fit_importance(const gobo_light *light, const gobo_camera_block *camera)
{
    const float unseen = 1e-6f; /* of a lamp whose light stays out of view */
    vec3 offset, seen;
    for (int i = 0; i < 3; i++)
        offset[i] = light->position[i] - camera->position[i];
    for (size_t i = 0; i < 3; i++)
        seen[i] = dot3(offset, &camera->inverse_view[4 * i]);
    bool outside = seen[2] > light->reach;
    for (size_t i = 0; i < 2 && !camera->orthographic; i++) {
        float scale = fabsf(camera->projection[5 * i]);
        outside |= scale * fabsf(seen[i]) + seen[2] > light->reach * hypotf(scale, 1);
    }
    float strength = light->color[0] + light->color[1] + light->color[2];
    return (outside ? unseen : 1) * strength /
           (glm_vec3_norm2(offset) + camera->near_plane * camera->near_plane + FLT_EPSILON);
}

gobo_camera_block lens_camera(const shadow_lens *lens)
{
    gobo_camera_block block = {sizeof block, lens->orthographic, lens->near_plane, lens->far_plane};
    memcpy(block.view, lens->view, sizeof block.view);
    memcpy(block.projection, lens->projection, sizeof block.projection);
    return block;
}

void lens_matrix(const shadow_lens *lens, float matrix[16])
{
    mat4 projection, view;
    memcpy(projection, lens->projection, sizeof projection);
    memcpy(view, lens->view, sizeof view);
    glm_mat4_mul(projection, view, view);
    memcpy(matrix, view, sizeof view);
}

bool lens_equal(const shadow_lens *a, const shadow_lens *b)
{
    for (int i = 0; i < 16; i++)
        if (a->view[i] != b->view[i] || a->projection[i] != b->projection[i])
            return false;
    return true;
}
