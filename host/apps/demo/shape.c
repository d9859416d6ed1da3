#include "apps/demo/shape.h"

#include <stdlib.h>

#define MOST_SEGMENTS 96

static void require_memory(demo_shape *shape, bool granted)
{
    if (!granted && !shape->builder->failed) {
        gobo_error_memory(shape->builder->error);
        shape->builder->failed = true;
    }
}

demo_shape gobo_demo_shape(demo_builder *builder)
{
    return (demo_shape){.builder = builder, .transform = glms_mat4_identity()};
}

void gobo_demo_pose(demo_shape *shape, vec3s at, float angle, vec3s axis)
{
    shape->transform = glms_rotate(glms_translate_make(at), angle, axis);
}

void gobo_demo_paint(demo_shape *shape, gobo_scene_id material)
{
    gobo_scene_primitive primitive = {
        .size = sizeof primitive,
        .vertex_count = shape->positions.count,
        .index_count = shape->indices.count,
        .material = material,
        .positions = (const float *)shape->positions.items,
        .normals = (const float *)shape->normals.items,
        .uvs = {(const float *)shape->uvs.items},
        .indices = shape->indices.items,
    };
    if (shape->mesh)
        DEMO_ADD(shape->builder, gobo_scene_add_primitive, shape->mesh, &primitive);
    else
        shape->mesh = DEMO_ADD(shape->builder, gobo_scene_add_mesh, &primitive);
    shape->positions.count = shape->normals.count = shape->indices.count = 0;
    shape->uvs.count = 0;
}

gobo_scene_id gobo_demo_finish(demo_shape *shape)
{
    free(shape->positions.items);
    free(shape->normals.items);
    free(shape->uvs.items);
    free(shape->indices.items);
    return shape->mesh;
}

void gobo_demo_point(demo_shape *shape, vec3s point)
{
    require_memory(shape, GOBO_PUSH(shape->positions, glms_mat4_mulv3(shape->transform, point, 1)));
}

/* The slope of a row or a column of `count` points, which may close on itself. */
static vec3s slope(const vec3s *line, int stride, int count, int at)
{
    bool closed = count > 2 && glms_vec3_distance(line[0], line[(count - 1) * stride]) < 1e-5f;
    int before = at > 0 ? at - 1 : closed ? count - 2 : at;
    int after = at < count - 1 ? at + 1 : closed ? 1 : at;
    return glms_vec3_add(
        glms_vec3_normalize(glms_vec3_sub(line[after * stride], line[at * stride])),
        glms_vec3_normalize(glms_vec3_sub(line[at * stride], line[before * stride])));
}

static vec3s normal_at(const vec3s *grid, int columns, int rows, int column, int row)
{
    /* Where a row shrinks to a point, as at a pole, its neighbour gives the direction. */
    vec3s right = slope(grid + row * columns, 1, columns, column);
    if (glms_vec3_norm2(right) < 1e-6f)
        right = slope(grid + (row ? row - 1 : 1) * columns, 1, columns, column);
    vec3s normal = glms_vec3_cross(right, slope(grid + column, columns, rows, row));
    return glms_vec3_norm2(normal) > 1e-12f ? glms_vec3_normalize(normal) : demo_xyz(0, 1, 0);
}

static void join(demo_shape *shape, uint32_t a, uint32_t b, uint32_t c)
{
    const vec3s *points = shape->positions.items;
    vec3s area =
        glms_vec3_cross(glms_vec3_sub(points[b], points[a]), glms_vec3_sub(points[c], points[a]));
    if (glms_vec3_norm2(area) > 1e-14f)
        require_memory(shape, GOBO_PUSH(shape->indices, a) && GOBO_PUSH(shape->indices, b) &&
                                  GOBO_PUSH(shape->indices, c));
}

void gobo_demo_patch(demo_shape *shape, int columns)
{
    uint32_t first = shape->normals.count, end = shape->positions.count;
    require_memory(shape, GOBO_RESERVE(shape->normals, end) && GOBO_RESERVE(shape->uvs, end));
    if (shape->builder->failed)
        return;
    const vec3s *points = shape->positions.items;
    vec2s *uvs = shape->uvs.items;
    int rows = (int)(end - first) / columns;
    for (uint32_t i = first, above = (uint32_t)columns; i < end; i++) {
        int column = (int)(i - first) % columns, row = (int)(i - first) / columns;
        shape->normals.items[i] = normal_at(points + first, columns, rows, column, row);
        uvs[i].x = column ? uvs[i - 1].x + glms_vec3_distance(points[i], points[i - 1]) : 0;
        uvs[i].y = row ? uvs[i - above].y - glms_vec3_distance(points[i], points[i - above]) : 0;
        if (column && row) {
            join(shape, i - above - 1, i - above, i);
            join(shape, i - above - 1, i, i - 1);
        }
    }
    shape->normals.count = shape->uvs.count = end;
}

void gobo_demo_panel(demo_shape *shape, int columns)
{
    uint32_t first = shape->normals.count;
    gobo_demo_patch(shape, columns);
    for (uint32_t i = first; i < shape->normals.count; i++) {
        vec3s p = shape->positions.items[i], facing = glms_vec3_abs(shape->normals.items[first]);
        shape->uvs.items[i] =
            facing.y > 0.5f ? (vec2s){{p.x, p.z}} : (vec2s){{facing.x > 0.5f ? p.z : p.x, -p.y}};
    }
}

void gobo_demo_box(demo_shape *shape, vec3s low, vec3s high)
{
    /* Bits 0 to 2 of a corner choose its high X, Y and Z. */
    static const int faces[6][4] = {{0, 4, 2, 6}, {5, 1, 7, 3}, {0, 1, 4, 5},
                                    {6, 7, 2, 3}, {1, 0, 3, 2}, {4, 5, 6, 7}};
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < 4; i++) {
            int corner = faces[face][i];
            gobo_demo_point(shape,
                            demo_xyz(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                                     corner & 4 ? high.z : low.z));
        }
        gobo_demo_panel(shape, 2);
    }
}

static void add_circle(demo_shape *shape, float radius, float height, int segments)
{
    for (int i = 0; i <= segments; i++) {
        float angle = DEMO_TURN * (float)(i < segments ? i : 0) / (float)segments;
        gobo_demo_point(shape, demo_xyz(radius * sinf(angle), height, radius * cosf(angle)));
    }
}

void gobo_demo_lathe(demo_shape *shape, demo_line outline, int segments)
{
    for (int row = 0; row < outline.count; row++)
        add_circle(shape, outline.points[row].x, outline.points[row].y, segments);
    gobo_demo_patch(shape, segments + 1);
}

void gobo_demo_ball(demo_shape *shape, float radius, int segments)
{
    int rows = segments / 2;
    for (int row = 0; row <= rows; row++) {
        float angle = GLM_PIf * (float)row / (float)rows;
        add_circle(shape, row % rows ? radius * sinf(angle) : 0, -radius * cosf(angle), segments);
    }
    gobo_demo_patch(shape, segments + 1);
}

void gobo_demo_sweep(demo_shape *shape, demo_line path, demo_line section, vec2s size)
{
    const vec2s *points = path.points;
    int last = path.count - 1;
    bool closed = glms_vec2_distance(points[0], points[last]) < 1e-5f;
    for (int row = 0; row <= last; row++) {
        vec2s before = points[row > 0 ? row - 1 : closed ? last - 1 : row];
        vec2s after = points[row < last ? row + 1 : closed ? 1 : row];
        vec2s ahead = glms_vec2_normalize(
            glms_vec2_add(glms_vec2_normalize(glms_vec2_sub(after, points[row])),
                          glms_vec2_normalize(glms_vec2_sub(points[row], before))));
        for (int i = 0; i < section.count; i++) {
            vec2s offset = glms_vec2_mul(section.points[i], size);
            gobo_demo_point(shape, demo_xyz(points[row].x - ahead.y * offset.x,
                                            points[row].y + ahead.x * offset.x, offset.y));
        }
    }
    gobo_demo_patch(shape, section.count);
}

void gobo_demo_ring(demo_shape *shape, vec2s centre, float radius, int segments, demo_line section,
                    vec2s size)
{
    vec2s path[MOST_SEGMENTS + 1];
    segments = GOBO_MAX(3, GOBO_MIN(segments, MOST_SEGMENTS));
    for (int i = 0; i <= segments; i++) {
        float angle = DEMO_TURN * (float)(i < segments ? i : 0) / (float)segments;
        path[i] = (vec2s){{centre.x + radius * cosf(angle), centre.y + radius * sinf(angle)}};
    }
    gobo_demo_sweep(shape, (demo_line){path, segments + 1}, section, size);
}
