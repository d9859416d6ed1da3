#include "vulkan/device/pipeline.h"

#include "vulkan/device/cache.h"

#include <gobo/ext/scene_data.h>

#include <stdlib.h>
#include <string.h>

enum {
    /* Unused programs that stay compiled, so that switching a setting back and forth is quick. */
    MOST_IDLE = 48,
    MOST_KNOWN_SHADERS = 1024,
};

typedef struct gobo_known_shader {
    uint64_t key;
    gobo_reflection reflection;
} gobo_known_shader;

static uint64_t hash_shader(uint64_t hash, const gobo_shader *shader)
{
    return gobo_hash(gobo_hash(hash, &shader->bytes, sizeof shader->bytes), shader->code,
                     shader->code ? (size_t)shader->bytes : 0);
}

bool gobo_shader_reflect(gobo_device *device, const gobo_shader *shader,
                         VkShaderStageFlagBits stage, gobo_reflection *reflection,
                         gobo_error *error)
{
    uint64_t key = hash_shader(gobo_hash(GOBO_HASH_SEED, &stage, sizeof stage), shader);
    bool known = false;
    gobo_lock_take(device->lock);
    for (uint32_t i = 0; i < device->shaders.count && !known; i++) {
        known = device->shaders.items[i].key == key;
        if (known)
            *reflection = device->shaders.items[i].reflection;
    }
    gobo_lock_give(device->lock);
    if (known)
        return true;
    if (!gobo_reflection_recall(device, key, reflection)) {
        if (!gobo_spirv_read(shader, stage, reflection, error))
            return false;
        gobo_reflection_remember(device, key, reflection);
    }
    gobo_lock_take(device->lock);
    gobo_known_shader entry = {key, *reflection};
    if (device->shaders.count == MOST_KNOWN_SHADERS)
        device->shaders.items[device->shaders_read++ % MOST_KNOWN_SHADERS] = entry;
    else
        (void)GOBO_PUSH(device->shaders, entry);
    gobo_lock_give(device->lock);
    return true;
}

/* A bit for each constant that can make a difference. A shader that cannot be read counts as having
 * all, and is refused later. */
static uint32_t constants_in_use(gobo_device *device, const gobo_program_source *source)
{
    uint32_t ids = 0;
    for (uint32_t i = 0; source->desc.constant_count && i < GOBO_SHADER_STAGES; i++) {
        gobo_reflection stage;
        if (source->shaders[i].size)
            ids |=
                i != GOBO_SHADER_COMPUTE && gobo_shader_reflect(device, &source->shaders[i],
                                                                gobo_shader_stages[i], &stage, NULL)
                    ? stage.constant_ids
                    : UINT32_MAX;
    }
    return ids;
}

/* Descriptions that differ only in constants which their shaders lack share one program. */
static uint64_t key_of(gobo_device *device, const gobo_program_source *source)
{
    gobo_pipeline_desc state = source->desc;
    state.constants = NULL;
    uint64_t key = gobo_hash(GOBO_HASH_SEED, &state, sizeof state);
    key = gobo_hash(key, &source->targets, sizeof source->targets);
    uint32_t in_use = constants_in_use(device, source);
    for (uint32_t i = 0; i < state.constant_count; i++)
        if (i >= 32 || in_use >> i & 1)
            key = gobo_hash(key, &(uint64_t){source->desc.constants[i]}, sizeof(uint64_t));
    for (uint32_t i = 0; i < GOBO_SHADER_STAGES; i++)
        key = hash_shader(key, &source->shaders[i]);
    return key;
}

static void free_source(gobo_program *program)
{
    if (program->source)
        gobo_arena_free(&program->source->arena);
    free(program->source);
    program->source = NULL;
}

static void destroy(gobo_program *program)
{
    gobo_pipeline_destroy(program);
    free_source(program);
    free(program);
}

static uint32_t *copy_words(gobo_arena *arena, const uint32_t *words, size_t count)
{
    uint32_t *copy = GOBO_NEW(arena, uint32_t, count);
    return copy && count ? memcpy(copy, words, count * 4) : copy;
}

static bool size_group(gobo_program *program, gobo_error *error)
{
    const gobo_pipeline_desc *desc = &program->source->desc;
    const VkPhysicalDeviceLimits *limits = &program->device->properties.limits;
    uint32_t *group = program->reflection.group;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t constant = program->reflection.group_constants[axis];
        if (constant && constant <= desc->constant_count)
            group[axis] = desc->constants[constant - 1];
    }
    bool fits = (uint64_t)group[0] * group[1] * group[2] <= limits->maxComputeWorkGroupInvocations;
    for (int axis = 0; axis < 3; axis++)
        fits = fits && group[axis] && group[axis] <= limits->maxComputeWorkGroupSize[axis];
    return fits ||
           gobo_error_as(error, LIMIT, "its work group of %u x %u x %u does not fit the device",
                         group[0], group[1], group[2]);
}

static bool check_scene_use(const gobo_device *device, uint32_t stage,
                            const gobo_reflection *reflection, gobo_error *error)
{
    const uint32_t material = 1u << 1, objects = 1u << 2, geometry = 1u << 3;
    uint32_t sets = objects | geometry | (stage == GOBO_SHADER_FRAGMENT ? material : 0);
    if (reflection->other_sets & ~(device->scene.vertices ? sets : 0))
        return gobo_error_as(error, UNSUPPORTED,
                             "it uses a descriptor set other than 0 that is not the scene's");
    uint32_t inputs =
        device->scene.vertices ? device->scene.vertices->vertexAttributeDescriptionCount : 0;
    return !(reflection->inputs >> inputs) ||
           gobo_error_as(error, UNSUPPORTED,
                         "it has vertex attributes other than those of <gobo/vertex_inputs.glsl>");
}

/* Reflects the shaders, and gives the program's source its own copies of them. */
static bool take_source(gobo_program *program, gobo_error *error)
{
    static const char *const names[] = {"compute", "vertex", "fragment"};
    gobo_program_source *source = program->source;
    const gobo_pipeline_desc *desc = &source->desc;
    for (uint32_t i = 0; i < GOBO_SHADER_STAGES; i++) {
        gobo_shader *shader = &source->shaders[i];
        if (!shader->size)
            continue;
        gobo_reflection stage;
        if (!gobo_shader_reflect(program->device, shader, gobo_shader_stages[i], &stage, error) ||
            !check_scene_use(program->device, i, &stage, error) ||
            !gobo_reflection_add(&program->reflection, &stage, error))
            return gobo_error_prefix(error, "its %s shader: ", names[i]);
        shader->code = copy_words(&source->arena, shader->code, shader->bytes / 4);
        if (!shader->code)
            return gobo_error_memory(error);
    }
    const uint32_t slots = GOBO_MAP_SLOTS_CONSTANT;
    program->material_layout =
        program->reflection.constant_ids >> slots & 1 &&
        (desc->constant_count <= slots || desc->constants[slots] == GOBO_PACKED_MAP_SLOTS);
    uint32_t maps = program->material_layout ? GOBO_PACKED_MAP_SLOTS : GOBO_MAP_COUNT;
    if (!gobo_reflection_fits(&program->reflection, program->reflection.other_sets & 2 ? maps : 0,
                              &program->device->properties.limits, error))
        return false;
    source->desc.constants = copy_words(&source->arena, desc->constants, desc->constant_count);
    if (!desc->constants)
        return gobo_error_memory(error);
    return program->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? size_group(program, error)
                                                                 : gobo_pipeline_check(desc, error);
}

/* The list is in order of use, latest first. Call these two with the lock taken. */
static gobo_program *unlink_by_key(gobo_device *device, uint64_t key)
{
    gobo_program **link = &device->programs;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    gobo_program *program = *link;
    if (program)
        *link = program->next;
    return program;
}

static void link_and_retain(gobo_device *device, gobo_program *program)
{
    program->next = device->programs;
    device->programs = program;
    if (program->references++ == 0)
        device->live_objects++;
}

static gobo_program *create(gobo_device *device, const gobo_program_source *source, uint64_t key,
                            gobo_error *error)
{
    gobo_program *program = calloc(1, sizeof *program);
    gobo_program_source *copy = malloc(sizeof *copy);
    if (!program || !copy) {
        free(program);
        free(copy);
        (void)gobo_error_memory(error);
        return NULL;
    }
    *copy = *source;
    *program = (gobo_program){.device = device,
                              .source = copy,
                              .key = key,
                              .bind_point = source->shaders[GOBO_SHADER_COMPUTE].size
                                                ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                : VK_PIPELINE_BIND_POINT_GRAPHICS};
    program->push_stages = program->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE
                               ? VK_SHADER_STAGE_COMPUTE_BIT
                               : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    if (take_source(program, error))
        return program;
    destroy(program);
    return NULL;
}

gobo_program *gobo_program_get(gobo_device *device, const gobo_pipeline_desc *desc,
                               const gobo_program_targets *targets, gobo_error *error)
{
    gobo_program_source source = {.desc = *desc};
    const gobo_shader *shaders[] = {desc->compute, desc->vertex, desc->fragment};
    for (uint32_t i = 0; i < GOBO_SHADER_STAGES; i++) {
        gobo_struct_read(&source.shaders[i], sizeof(gobo_shader), shaders[i]);
        source.shaders[i].size = shaders[i] ? sizeof(gobo_shader) : 0;
    }
    source.desc.compute = source.desc.vertex = source.desc.fragment = NULL;
    source.desc.globals = source.desc.outputs = NULL;
    source.desc.constant_count = desc->constants ? desc->constant_count : 0;
    if (targets)
        source.targets = *targets;
    source.desc.flags &= ~(uint32_t)GOBO_CULLING_FLAGS;
    uint64_t key = key_of(device, &source);

    gobo_lock_take(device->lock);
    gobo_program *program = unlink_by_key(device, key);
    if (program)
        link_and_retain(device, program);
    gobo_lock_give(device->lock);
    if (program)
        return program;
    program = create(device, &source, key, error);
    if (program) {
        gobo_lock_take(device->lock);
        link_and_retain(device, program);
        gobo_lock_give(device->lock);
    }
    return program;
}

bool gobo_program_compile(gobo_program *program, gobo_error *error)
{
    gobo_lock *lock = program->device->lock;
    gobo_lock_take(lock);
    while (program->compiling)
        gobo_lock_wait(lock);
    bool needed = program->compiling = !program->pipeline;
    gobo_lock_give(lock);
    if (!needed)
        return true;
    bool made = gobo_pipeline_create(program, error);
    if (made)
        free_source(program);
    gobo_lock_take(lock);
    program->compiling = false;
    gobo_lock_wake(lock);
    gobo_lock_give(lock);
    return made;
}

void gobo_program_release(gobo_program *program)
{
    if (!program)
        return;
    gobo_device *device = program->device;
    gobo_program *oldest = NULL;
    gobo_lock_take(device->lock);
    if (--program->references == 0) {
        device->live_objects--;
        uint32_t idle = 0;
        gobo_program **link = &device->programs;
        while (*link && ((*link)->references || ++idle <= MOST_IDLE))
            link = &(*link)->next;
        oldest = *link;
        if (oldest)
            *link = oldest->next;
    }
    gobo_lock_give(device->lock);
    if (oldest)
        destroy(oldest);
}

void gobo_programs_destroy(gobo_device *device)
{
    for (gobo_program *program = device->programs, *next; program; program = next) {
        next = program->next;
        destroy(program);
    }
    device->programs = NULL;
    free(device->shaders.items);
    memset(&device->shaders, 0, sizeof device->shaders);
}
