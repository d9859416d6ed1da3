/* Tangents after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (MikkTSpace), with which
 * normal maps are baked: each triangle's tangent is laid into the plane of a corner's normal and
 * weighted by the corner's angle, and corners share a sum if they agree in position, normal, UV and
 * handedness. */
#include "scene/geometry.h"

#include "scene/maths.h"

#include <stdlib.h>
#include <string.h>

enum { /* a corner's handedness, and as bits those that meet at a vertex */
    COLLAPSED = 0,
    RIGHT_HANDED = 1,
    LEFT_HANDED = 2,
    BOTH_HANDS = 3
};

typedef struct workspace {
    const float *uvs;
    uint32_t *twins;     /* for each vertex, the first that equals it */
    float (*sums)[2][3]; /* for the first of each set of equal vertices: right- and left-handed */
    unsigned char *corners;  /* for each index */
    unsigned char *vertices; /* for each vertex */
} workspace;

/* Takes `v` into the plane of `normal` and to unit length. False if too little is left. */
static bool lay_flat(double v[3], const double normal[3])
{
    const double least_sine_squared = 1e-10;
    double along = gobo_dot(v, normal), before = gobo_dot(v, v);
    for (int i = 0; i < 3; i++)
        v[i] -= along * normal[i];
    return gobo_dot(v, v) > before * least_sine_squared && gobo_normalize(v);
}

static void read_key(const gobo_primitive_data *p, const float *uvs, size_t vertex, uint32_t key[8])
{
    memcpy(key, p->positions + vertex * 3, 3 * sizeof(float));
    memcpy(key + 3, p->normals + vertex * 3, 3 * sizeof(float));
    memcpy(key + 6, uvs + vertex * 2, 2 * sizeof(float));
}

static bool find_twins(const gobo_primitive_data *p, workspace *work)
{
    size_t slots = 16;
    while (slots < (size_t)p->vertex_count * 2)
        slots *= 2;
    uint32_t *table = calloc(slots, sizeof *table); /* vertices + 1 */
    for (uint32_t vertex = 0; table && vertex < p->vertex_count; vertex++) {
        uint32_t key[8], other[8];
        uint64_t hash = 0;
        read_key(p, work->uvs, vertex, key);
        for (int i = 0; i < 8; i++)
            hash = ((hash >> 29) ^ hash ^ key[i]) * 0x9e3779b97f4a7c15u;
        size_t slot = (size_t)(hash >> 32) & (slots - 1);
        for (; table[slot]; slot = (slot + 1) & (slots - 1)) {
            read_key(p, work->uvs, table[slot] - 1, other);
            if (!memcmp(key, other, sizeof key))
                break;
        }
        if (!table[slot])
            table[slot] = vertex + 1;
        work->twins[vertex] = table[slot] - 1;
    }
    bool done = table != NULL;
    free(table);
    return done;
}

/* Between two edges, as seen along the normal; zero if one has no length there. The arc cosine is
 * formula 4.4.45 of Abramowitz and Stegun, which errs by less than 0.0001. */
static float corner_angle(const double arriving[3], const double leaving[3], const double normal[3])
{
    double a = gobo_dot(arriving, normal), b = gobo_dot(leaving, normal);
    double squares = (gobo_dot(arriving, arriving) - a * a) * (gobo_dot(leaving, leaving) - b * b);
    if (!(squares > 0))
        return 0;
    double cosine = (a * b - gobo_dot(arriving, leaving)) / sqrt(squares);
    float x = (float)GOBO_MIN(fabs(cosine), 1);
    float acute =
        sqrtf(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.074261f - x * 0.0187293f)));
    return cosine < 0 ? (float)GOBO_PI - acute : acute;
}

static void add_triangle(const gobo_primitive_data *p, workspace *work, size_t first)
{
    const uint32_t *corners = p->indices + first;
    double edges[3][3], uv[2][2]; /* edge i leaves corner i; both of `uv` leave corner 0 */
    for (int i = 0; i < 3; i++) {
        size_t from = corners[i], to = corners[(i + 1) % 3];
        for (int j = 0; j < 3; j++)
            edges[i][j] = (double)p->positions[to * 3 + j] - p->positions[from * 3 + j];
        for (int j = 0; j < 2 && i < 2; j++)
            uv[i][j] = (double)work->uvs[to * 2 + j] - work->uvs[corners[0] * (size_t)2 + j];
    }
    double area = uv[0][0] * uv[1][1] - uv[1][0] * uv[0][1];
    if (area == 0)
        return;
    /* V runs down a picture, and a normal map's green points up it. */
    double right[3], up[3];
    for (int j = 0; j < 3; j++) {
        right[j] = (edges[0][j] * uv[1][1] + edges[2][j] * uv[0][1]) / area;
        up[j] = (edges[2][j] * uv[0][0] + edges[0][j] * uv[1][0]) / area;
    }
    for (int i = 0; i < 3; i++) {
        double normal[3], tangent[3], bitangent[3];
        gobo_widen(p->normals + corners[i] * (size_t)3, normal);
        memcpy(tangent, right, sizeof tangent);
        float angle = corner_angle(edges[(i + 2) % 3], edges[i], normal);
        if (angle == 0 || !lay_flat(tangent, normal))
            continue;
        gobo_cross(normal, tangent, bitangent);
        unsigned char hand = gobo_dot(bitangent, up) < 0 ? LEFT_HANDED : RIGHT_HANDED;
        work->corners[first + i] = hand;
        work->vertices[corners[i]] |= hand;
        for (int j = 0; j < 3; j++)
            work->sums[work->twins[corners[i]]][hand == LEFT_HANDED][j] +=
                (float)tangent[j] * angle;
    }
}

/* Where the UVs give no direction, any across the normal will do. */
static void store(const float sum[3], const float own_normal[3], bool left_handed, float out[4])
{
    double normal[3], tangent[3];
    gobo_widen(own_normal, normal);
    gobo_widen(sum, tangent);
    if (!lay_flat(tangent, normal)) {
        bool along_x = fabs(normal[0]) > 0.9;
        gobo_widen((float[]){along_x ? 0.0f : 1.0f, 0, along_x ? 1.0f : 0.0f}, tangent);
        lay_flat(tangent, normal);
    }
    gobo_narrow(tangent, out);
    out[3] = left_handed ? -1.0f : 1.0f;
}

static void store_vertex(const gobo_primitive_data *p, const workspace *work, size_t vertex,
                         bool left_handed, float out[4])
{
    store(work->sums[work->twins[vertex]][left_handed], p->normals + vertex * 3, left_handed, out);
}

/* Gives each vertex on a mirror's seam a copy for its left-handed corners. */
static bool store_all(gobo_primitive_data *p, workspace *work)
{
    uint32_t old_count = p->vertex_count, count = old_count;
    for (uint32_t i = 0; i < old_count; i++)
        count += work->vertices[i] == BOTH_HANDS;
    float *tangents = calloc(count, 4 * sizeof(float));
    uint32_t *sources = calloc(count, sizeof *sources);
    bool done = tangents && sources;
    for (uint32_t i = 0, copy = old_count; done && i < old_count; i++) {
        store_vertex(p, work, i, work->vertices[i] == LEFT_HANDED, tangents + i * (size_t)4);
        sources[i] = i;
        if (work->vertices[i] == BOTH_HANDS) {
            store_vertex(p, work, i, true, tangents + copy * (size_t)4);
            sources[copy] = i;
            work->twins[i] = copy++; /* this vertex needs its twin no longer */
        }
    }
    done = done && (count == old_count || gobo_primitive_gather(p, sources, count));
    for (size_t i = 0; done && count > old_count && i < p->index_count; i++)
        if (work->corners[i] == LEFT_HANDED && work->vertices[p->indices[i]] == BOTH_HANDS)
            p->indices[i] = work->twins[p->indices[i]];
    free(sources);
    if (done)
        p->tangents = tangents;
    else
        free(tangents);
    return done;
}

/* Tidies the stored tangents, and gives the broken ones a w of zero. Returns whether any is. */
static bool find_broken(gobo_primitive_data *p)
{
    bool any = false;
    for (size_t i = 0; i < p->vertex_count; i++) {
        float *own = p->tangents + i * 4;
        double normal[3], tangent[3];
        gobo_widen(p->normals + i * 3, normal);
        gobo_widen(own, tangent);
        bool broken = isnan(own[3]) || !lay_flat(tangent, normal);
        gobo_narrow(tangent, own);
        own[3] = broken ? 0.0f : own[3] < 0 ? -1.0f : 1.0f;
        any |= broken;
    }
    return any;
}

bool gobo_primitive_make_tangents(gobo_primitive_data *p, uint32_t uv_set)
{
    if (!p->vertex_count || !p->index_count || (p->tangents && !find_broken(p)))
        return true;
    workspace work = {
        .uvs = p->uvs[uv_set],
        .twins = calloc(p->vertex_count, sizeof *work.twins),
        .sums = calloc(p->vertex_count, sizeof *work.sums),
        .corners = calloc(p->index_count, 1),
        .vertices = calloc(p->vertex_count, 1),
    };
    bool done = work.twins && work.sums && work.corners && work.vertices;
    if (done && work.uvs && p->topology == GOBO_SCENE_TRIANGLES) {
        done = find_twins(p, &work);
        for (size_t i = 0; done && i < p->index_count; i += 3)
            add_triangle(p, &work, i);
    }
    if (done && p->tangents) {
        for (size_t i = 0; i < p->vertex_count; i++)
            if (p->tangents[i * 4 + 3] == 0)
                store_vertex(p, &work, i, work.vertices[i] == LEFT_HANDED, p->tangents + i * 4);
    } else if (done) {
        done = store_all(p, &work);
    }
    free(work.twins);
    free(work.sums);
    free(work.corners);
    free(work.vertices);
    return done;
}
