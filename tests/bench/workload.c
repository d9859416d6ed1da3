#include "workload.h"

#include <math.h>
#include <string.h>

void workload_aim(workload *work)
{
    static const double sponza[2][3] = {{9, 2, -0.3}, {-9, 4, -0.3}};
    static const double field[2][3] = {{0, 18, 28}, {0, 0, 4}};
    memcpy(work->eye, work->file ? sponza[0] : field[0], sizeof work->eye);
    memcpy(work->target, work->file ? sponza[1] : field[1], sizeof work->target);
}

cube_mesh field_mesh(void)
{
    static const uint32_t quad[6] = {0, 1, 3, 0, 3, 2};
    cube_mesh mesh = {0};
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2;
        float side = face % 2 ? -1 : 1;
        for (uint32_t corner = 0; corner < 4; corner++) {
            float *position = mesh.positions[4 * face + corner];
            position[axis] = mesh.normals[4 * face + corner][axis] = side;
            position[(axis + 1) % 3] = corner & 1 ? side : -side;
            position[(axis + 2) % 3] = corner & 2 ? 1 : -1;
        }
        for (uint32_t i = 0; i < 6; i++)
            mesh.indices[6 * face + i] = 4 * face + quad[i];
    }
    return mesh;
}

/* Roberts's R2 sequence, of which any first part covers the field evenly. */
static void scatter(uint32_t index, float point[3])
{
    double x = 0.5 + index * 0.7548776662466927, z = 0.5 + index * 0.5698402909980532;
    point[0] = (float)((x - floor(x) - 0.5) * FIELD_WIDTH);
    point[2] = (float)((z - floor(z) - 0.5) * FIELD_WIDTH);
}

static float spacing_of(uint32_t count)
{
    return FIELD_WIDTH / sqrtf((float)count);
}

cube_place field_cube(const workload *work, uint32_t index, int32_t frame)
{
    if (index == work->cubes)
        return (cube_place){{0, -0.1f, 0}, {FIELD_WIDTH * 0.52f, 0.1f, FIELD_WIDTH * 0.52f}};
    float half = spacing_of(work->cubes) / 5;
    float hop = index < work->movers ? (float)((index + (uint32_t)frame) % 64) / 16 : 0;
    cube_place place = {{0, half * (1 + hop), 0}, {half, half, half}};
    scatter(index, place.centre);
    return place;
}

/* About seven reach each point of the floor, however many there are. */
field_lamp field_lamp_at(const workload *work, uint32_t index)
{
    float spacing = spacing_of(work->lamps);
    field_lamp lamp = {
        {0, spacing / 2, 0}, {0.1f, 0.1f, 0.1f}, 3 * spacing * spacing, 1.6f * spacing};
    lamp.color[index % 3] = 1;
    scatter(index + work->cubes, lamp.position);
    return lamp;
}
