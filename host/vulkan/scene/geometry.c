/* Vertices and indices on the GPU, and their skinning and morphing. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <string.h>

enum {
    POSITION_BYTES = 3 * sizeof(float)
};

static const VkVertexInputBindingDescription streams[] = {
    {0, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE},
    {1, POSITION_BYTES},
    {2, sizeof(gobo_vertex)},
};
static const VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32_UINT},
    {1, 1, VK_FORMAT_R32G32B32_SFLOAT},
    {2, 2, VK_FORMAT_R16G16B16A16_SNORM, offsetof(gobo_vertex, normal)},
    {3, 2, VK_FORMAT_R8G8B8A8_SNORM, offsetof(gobo_vertex, tangent)},
    {4, 2, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(gobo_vertex, uvs)},
    {5, 2, VK_FORMAT_R16G16B16A16_SFLOAT, offsetof(gobo_vertex, color)},
};
const VkPipelineVertexInputStateCreateInfo gobo_vertex_inputs = {
    VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    NULL,
    0,
    GOBO_COUNT(streams),
    streams,
    GOBO_COUNT(attributes),
    attributes};

/* As in deform.comp. Offsets are in words of the rigs, and GOBO_NO_INDEX where there is none. */
typedef struct deform_job {
    uint32_t first_thread, source, target, vertex_count;
    uint32_t skin, influences, first_joint;
    uint32_t morphs[3], target_count, first_weight;
} deform_job;

/* A rig has a joint and a weight for each influence, and then the arrays of morph targets. */
static uint64_t skin_words(const gobo_primitive_data *primitive)
{
    return (uint64_t)primitive->vertex_count * primitive->influences * 2;
}

static uint64_t morph_words(const gobo_primitive_data *primitive)
{
    return (uint64_t)primitive->vertex_count * primitive->target_count * 3;
}

static const float *morph_array(const gobo_primitive_data *primitive, uint32_t which)
{
    return which == 0   ? primitive->target_positions
           : which == 1 ? primitive->target_normals
                        : primitive->target_tangents;
}

static uint64_t rig_words(const gobo_primitive_data *primitive)
{
    uint64_t words = skin_words(primitive);
    for (uint32_t which = 0; which < 3; which++)
        words += morph_array(primitive, which) ? morph_words(primitive) : 0;
    return words;
}

bool gobo_geometry_arrange(gobo_world *world, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    gobo_geometry *geometry = &world->geometry;
    if (!GOBO_RESERVE(geometry->places, data->primitives.count) ||
        !GOBO_RESERVE(geometry->deformed, data->instances.count) ||
        !gobo_stale_reset(&geometry->stale, data->primitives.count, true))
        return gobo_error_memory(error);
    uint64_t totals[3] = {0}; /* vertices, indices and words of rigs */
    geometry->deformed_objects = geometry->triangle_bits = 0;
    for (uint32_t i = 0; i < data->instances.count; i++) {
        const gobo_instance_data *instance = &data->instances.items[i];
        const gobo_primitive_data *primitive = &data->primitives.items[instance->primitive];
        bool deformed = (instance->joint_count && primitive->influences) || primitive->target_count;
        geometry->deformed.items[i] = deformed ? (uint32_t)totals[0] : GOBO_NO_INDEX;
        geometry->deformed_objects += deformed;
        totals[0] += deformed ? primitive->vertex_count : 0;
    }
    geometry->deformed_count = (uint32_t)totals[0];
    geometry->layout = gobo_hash(GOBO_HASH_SEED, totals, sizeof totals);
    for (uint32_t i = 0; i < data->primitives.count; i++) {
        const gobo_primitive_data *primitive = &data->primitives.items[i];
        gobo_primitive_place *place = &geometry->places.items[i];
        *place = (gobo_primitive_place){place->version, (uint32_t)totals[0], (uint32_t)totals[1],
                                        (uint32_t)totals[2]};
        totals[0] += primitive->vertex_count;
        totals[1] += primitive->index_count;
        totals[2] += rig_words(primitive);
        while ((primitive->index_count / 3) >> geometry->triangle_bits)
            geometry->triangle_bits++;
        geometry->layout = gobo_hash(geometry->layout, totals, sizeof totals);
    }
    uint64_t most = geometry->deformed_count
                        ? world->device->properties.limits.maxStorageBufferRange
                        : world->device->most_allocation;
    if (totals[0] > INT32_MAX || totals[1] > UINT32_MAX ||
        GOBO_MAX(totals[0] * sizeof(gobo_vertex), totals[2] * 4) > most)
        return gobo_error_as(error, LIMIT,
                             "the scene's %llu vertices, with a copy for each skinned or morphed "
                             "object, do not fit this device's buffers of %llu MB",
                             (unsigned long long)totals[0], (unsigned long long)(most >> 20));
    geometry->vertex_count = (uint32_t)totals[0];
    geometry->index_count = (uint32_t)totals[1];
    geometry->rig_words = (uint32_t)totals[2];
    return true;
}

static int quantize(float value, float scale)
{
    return (int)(value * scale + copysignf(0.5f, value));
}

static void pack_vertices(const gobo_primitive_data *primitive, gobo_vertex *vertices)
{
    const uint16_t one = gobo_half(1);
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        gobo_vertex vertex = {.color = {one, one, one, one}};
        for (size_t i = 0; primitive->normals && i < 3; i++)
            vertex.normal[i] = (int16_t)quantize(primitive->normals[v * 3 + i], INT16_MAX);
        for (size_t i = 0; primitive->tangents && i < 4; i++)
            vertex.tangent[i] = (int8_t)quantize(primitive->tangents[v * 4 + i], INT8_MAX);
        for (size_t set = 0; set < 2; set++)
            if (primitive->uvs[set])
                memcpy(&vertex.uvs[set * 2], &primitive->uvs[set][v * 2], 2 * sizeof(float));
        for (size_t i = 0; primitive->colors && i < 4; i++)
            vertex.color[i] = gobo_half(primitive->colors[v * 4 + i]);
        vertices[v] = vertex;
    }
}

static void pack_rig(const gobo_primitive_data *primitive, float *words)
{
    for (size_t i = 0; i < skin_words(primitive) / 2; i++) {
        *words++ = primitive->joints[i];
        *words++ = primitive->weights[i];
    }
    for (uint32_t which = 0; which < 3; which++) {
        if (!morph_array(primitive, which))
            continue;
        memcpy(words, morph_array(primitive, which), morph_words(primitive) * sizeof *words);
        words += morph_words(primitive);
    }
}

/* The primitives from `first` up to `end`, which lie side by side in each buffer. */
static bool upload_run(gobo_world *world, uint32_t first, uint32_t end, bool once,
                       gobo_error *error)
{
    gobo_geometry *geometry = &world->geometry;
    gobo_primitive_place from = geometry->places.items[first];
    gobo_primitive_place to = {0, geometry->vertex_count, geometry->index_count,
                               geometry->rig_words};
    if (end < world->data->primitives.count)
        to = geometry->places.items[end];
    uint64_t vertex_count = to.first_vertex - from.first_vertex,
             index_count = to.first_index - from.first_index,
             rig_count = to.first_rig - from.first_rig;
    if (!vertex_count || !index_count)
        return true;
    float *positions =
        gobo_world_write(world, geometry->positions, (uint64_t)from.first_vertex * POSITION_BYTES,
                         vertex_count * POSITION_BYTES, once, error);
    gobo_vertex *vertices =
        gobo_world_write(world, geometry->vertices, from.first_vertex * sizeof *vertices,
                         vertex_count * sizeof *vertices, once, error);
    uint32_t *indices =
        gobo_world_write(world, geometry->indices, from.first_index * sizeof *indices,
                         index_count * sizeof *indices, once, error);
    float *rigs = rig_count ? gobo_world_write(world, geometry->rigs, from.first_rig * sizeof *rigs,
                                               rig_count * sizeof *rigs, once, error)
                            : NULL;
    if (!positions || !vertices || !indices || (rig_count && !rigs))
        return false;
    for (uint32_t i = first; i < end; i++) {
        const gobo_primitive_data *primitive = &world->data->primitives.items[i];
        gobo_primitive_place *place = &geometry->places.items[i];
        place->version = primitive->version;
        if (!primitive->vertex_count || !primitive->index_count)
            continue;
        size_t vertex = place->first_vertex - from.first_vertex;
        memcpy(positions + vertex * 3, primitive->positions,
               (size_t)primitive->vertex_count * POSITION_BYTES);
        pack_vertices(primitive, vertices + vertex);
        memcpy(indices + (place->first_index - from.first_index), primitive->indices,
               primitive->index_count * sizeof *indices);
        if (rigs)
            pack_rig(primitive, rigs + (place->first_rig - from.first_rig));
    }
    return true;
}

static bool upload_all(gobo_world *world, gobo_error *error)
{
    gobo_geometry *geometry = &world->geometry;
    uint64_t vertices = geometry->vertex_count;
    uint32_t count = world->data->primitives.count;
    return gobo_world_reserve(world, &geometry->positions, vertices * POSITION_BYTES, "positions",
                              error) &&
           gobo_world_reserve(world, &geometry->vertices, vertices * sizeof(gobo_vertex),
                              "vertices", error) &&
           gobo_world_reserve(world, &geometry->indices, geometry->index_count * sizeof(uint32_t),
                              "indices", error) &&
           gobo_world_reserve(world, &geometry->previous,
                              (uint64_t)geometry->deformed_count * POSITION_BYTES,
                              "previous positions", error) &&
           gobo_world_reserve(world, &geometry->rigs, geometry->rig_words * sizeof(float), "rigs",
                              error) &&
           (!count || upload_run(world, 0, count, true, error));
}

bool gobo_geometry_upload(gobo_world *world, gobo_error *error)
{
    gobo_geometry *geometry = &world->geometry;
    if (geometry->uploaded_layout != geometry->layout) {
        if (!upload_all(world, error))
            return false;
        geometry->uploaded_layout = geometry->layout;
    }
    for (uint32_t i = 0; i < geometry->stale.list.count; i++) {
        uint32_t index = geometry->stale.list.items[i];
        if (geometry->places.items[index].version != world->data->primitives.items[index].version &&
            !upload_run(world, index, index + 1, false, error))
            return false;
    }
    gobo_stale_clear(&geometry->stale);
    return true;
}

static bool bind_deformer(gobo_world *world, gobo_slice jobs, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    const gobo_geometry *geometry = &world->geometry;
    gobo_slice joints, weights;
    if (!gobo_world_stage(world, GOBO_MAX(data->joints.count, 1) * sizeof(gobo_affine), false,
                          &joints, error) ||
        !gobo_world_stage(world, GOBO_MAX(data->weights.count, 1) * sizeof(float), false, &weights,
                          error))
        return false;
    if (data->joints.count)
        memcpy(joints.mapped, data->joints.items, joints.bytes);
    if (data->weights.count)
        memcpy(weights.mapped, data->weights.items, weights.bytes);
    VkCommandBuffer commands = gobo_world_commands(world);
    gobo_world_barrier(world, commands, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                       VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT);
    return gobo_kernel_bind(world, commands, GOBO_KERNEL_DEFORM,
                            (VkDescriptorBufferInfo[]){
                                gobo_whole(geometry->positions), gobo_whole(geometry->vertices),
                                gobo_whole(geometry->previous), gobo_whole(geometry->rigs),
                                gobo_range_of(joints), gobo_range_of(weights), gobo_range_of(jobs)},
                            error);
}

static deform_job describe_deformation(const gobo_world *world, uint32_t object)
{
    const gobo_instance_data *instance = &world->data->instances.items[object];
    const gobo_primitive_data *primitive = &world->data->primitives.items[instance->primitive];
    const gobo_primitive_place *place = &world->geometry.places.items[instance->primitive];
    deform_job job = {
        .source = place->first_vertex,
        .target = world->geometry.deformed.items[object],
        .vertex_count = primitive->vertex_count,
        .skin = place->first_rig,
        .influences = instance->joint_count ? primitive->influences : 0,
        .first_joint = instance->first_joint,
        .target_count = primitive->target_count,
        .first_weight = instance->first_weight,
    };
    uint64_t word = place->first_rig + skin_words(primitive);
    for (uint32_t which = 0; which < 3; which++) {
        job.morphs[which] = morph_array(primitive, which) ? (uint32_t)word : GOBO_NO_INDEX;
        word += morph_array(primitive, which) ? morph_words(primitive) : 0;
    }
    return job;
}

bool gobo_geometry_deform(gobo_world *world, gobo_error *error)
{
    const gobo_geometry *geometry = &world->geometry;
    const gobo_index_list *stale = &world->objects.stale.list;
    uint32_t count = 0;
    for (uint32_t i = 0; geometry->deformed_count && i < stale->count; i++)
        count += geometry->deformed.items[stale->items[i]] != GOBO_NO_INDEX;
    if (!count)
        return true;
    gobo_slice jobs;
    if (!gobo_world_stage(world, count * sizeof(deform_job), false, &jobs, error))
        return false;
    deform_job *job = (deform_job *)jobs.mapped;
    uint32_t threads = 0;
    for (uint32_t i = 0; i < stale->count; i++) {
        if (geometry->deformed.items[stale->items[i]] == GOBO_NO_INDEX)
            continue;
        deform_job next = describe_deformation(world, stale->items[i]);
        next.first_thread = threads;
        threads += next.vertex_count;
        *job++ = next;
    }
    if (!bind_deformer(world, jobs, error))
        return false;
    gobo_kernel_run(world, gobo_world_commands(world), GOBO_KERNEL_DEFORM,
                    (uint32_t[]){threads, count}, 2 * sizeof(uint32_t), threads);
    return true;
}
