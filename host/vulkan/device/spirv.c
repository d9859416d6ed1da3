#include "vulkan/device/spirv.h"

#include "vulkan/device/spirv_codes.h"

#include <stdlib.h>
#include <string.h>

/* Members that hold a decoration are one more than its value, so that zero is none. */
typedef struct id_facts {
    uint32_t at; /* where its instruction starts */
    uint32_t binding, set, location, spec_id;
    bool buffer_block, used, group_size;
} id_facts;

typedef struct module {
    const uint32_t *code;
    uint32_t words, bound;
    id_facts *ids;
    id_facts nothing;
    uint32_t models; /* a bit for each that has the entry point "main" */
    uint32_t mode_at;
    const uint32_t *constants;
    uint32_t constant_count;
} module;

static id_facts *facts(module *m, uint32_t id)
{
    return id < m->bound ? &m->ids[id] : &m->nothing;
}

/* Word `index` of the instruction at `at`, or 0 if there is none such. */
static uint32_t word(const module *m, uint32_t at, uint32_t index)
{
    return at && index < m->code[at] >> 16 ? m->code[at + index] : 0;
}

static uint32_t opcode(const module *m, uint32_t at)
{
    return word(m, at, 0) & 0xffff;
}

/* The instruction that defines the id in that word. */
static uint32_t follow(module *m, uint32_t at, uint32_t index)
{
    return facts(m, word(m, at, index))->at;
}

static void note_decoration(module *m, uint32_t at)
{
    id_facts *target = facts(m, word(m, at, 1));
    uint32_t value = word(m, at, 3);
    switch (word(m, at, 2)) {
    case SPEC_ID: target->spec_id = value + 1; break;
    case BUFFER_BLOCK: target->buffer_block = true; break;
    case BUILT_IN: target->group_size = value == WORKGROUP_SIZE; break;
    case BINDING: target->binding = value + 1; break;
    case SET: target->set = value + 1; break;
    case LOCATION: target->location = value + 1; break;
    default: break;
    }
}

static void note(module *m, uint32_t at)
{
    uint32_t op = opcode(m, at);
    switch (op) {
    case OP_ENTRY_POINT:
        if (word(m, at, 1) < 32 && m->code[at] >> 16 > 4 &&
            memcmp(&m->code[at + 3], "main", 5) == 0)
            m->models |= 1u << word(m, at, 1);
        break;
    case OP_EXECUTION_MODE:
    case OP_EXECUTION_MODE_ID:
        if (word(m, at, 2) == LOCAL_SIZE || word(m, at, 2) == LOCAL_SIZE_ID)
            m->mode_at = at;
        break;
    case OP_DECORATE: note_decoration(m, at); break;
    case OP_CONSTANT:
    case OP_CONSTANT_COMPOSITE:
    case OP_SPEC_CONSTANT:
    case OP_SPEC_CONSTANT_COMPOSITE:
    case OP_VARIABLE: facts(m, word(m, at, 2))->at = at; break;
    case OP_COPY_MEMORY: facts(m, word(m, at, 2))->used = true; /* fall through */
    case OP_STORE: facts(m, word(m, at, 1))->used = true; break;
    case OP_IMAGE_TEXEL_POINTER:
    case OP_LOAD:
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_ARRAY_LENGTH:
    case OP_COPY_OBJECT: facts(m, word(m, at, 3))->used = true; break;
    case OP_FUNCTION_CALL:
        for (uint32_t i = 4; i < m->code[at] >> 16; i++)
            facts(m, word(m, at, i))->used = true;
        break;
    default:
        if (op >= OP_TYPE_INT && op <= OP_TYPE_POINTER)
            facts(m, word(m, at, 1))->at = at;
    }
}

/* The caller frees m->ids. */
static bool read_module(module *m, const uint32_t *code, uint32_t bytes, gobo_error *error)
{
    m->code = code;
    m->words = bytes / 4;
    if (!code || bytes % 4 || m->words < HEADER_WORDS || code[0] != MAGIC || code[3] > MOST_IDS)
        return gobo_error_set(error, "it is not SPIR-V");
    if (code[1] > NEWEST_VERSION)
        return gobo_error_set(error, "its SPIR-V is newer than Vulkan 1.3 takes");
    m->bound = code[3];
    m->ids = calloc(m->bound + 1, sizeof *m->ids);
    if (!m->ids)
        return gobo_error_memory(error);
    for (uint32_t at = HEADER_WORDS; at < m->words; at += code[at] >> 16) {
        if (code[at] >> 16 == 0 || code[at] >> 16 > m->words - at)
            return gobo_error_set(error, "its SPIR-V is cut short or damaged");
        note(m, at);
    }
    return true;
}

static uint8_t storage_format(uint32_t image_format)
{
    static const uint8_t formats[] = {
        [1] = GOBO_FORMAT_RGBA32F,    [2] = GOBO_FORMAT_RGBA16F, [3] = GOBO_FORMAT_R32F,
        [4] = GOBO_FORMAT_RGBA8,      [6] = GOBO_FORMAT_RG32F,   [7] = GOBO_FORMAT_RG16F,
        [8] = GOBO_FORMAT_R11G11B10F, [9] = GOBO_FORMAT_R16F,    [10] = GOBO_FORMAT_RGBA16,
        [11] = GOBO_FORMAT_RGB10A2,   [12] = GOBO_FORMAT_RG16,   [13] = GOBO_FORMAT_RG8,
        [14] = GOBO_FORMAT_R16,       [15] = GOBO_FORMAT_R8,     [30] = GOBO_FORMAT_RGBA32UI,
        [33] = GOBO_FORMAT_R32UI,     [35] = GOBO_FORMAT_RG32UI, [38] = GOBO_FORMAT_R16UI,
        [39] = GOBO_FORMAT_R8UI,
    };
    return image_format < sizeof formats ? formats[image_format] : 0;
}

static bool describe_image(module *m, uint32_t type, gobo_binding *binding)
{
    bool sampled = opcode(m, type) == OP_TYPE_SAMPLED_IMAGE;
    uint32_t image = sampled ? follow(m, type, 2) : type;
    uint32_t dim = word(m, image, 3);
    bool arrayed = word(m, image, 5), multisampled = word(m, image, 6);
    if (opcode(m, image) != OP_TYPE_IMAGE || multisampled || dim < DIM_2D || dim > DIM_CUBE)
        return false;
    binding->type = sampled                  ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                    : word(m, image, 7) == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                             : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    if (dim == DIM_3D)
        binding->view_type = VK_IMAGE_VIEW_TYPE_3D;
    else if (dim == DIM_CUBE)
        binding->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    else
        binding->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    binding->integer = opcode(m, follow(m, image, 2)) == OP_TYPE_INT;
    binding->shadow = word(m, image, 4) == 1;
    binding->format = storage_format(word(m, image, 8));
    return true;
}

static bool describe(module *m, uint32_t variable, gobo_binding *binding)
{
    id_facts *type = facts(m, word(m, follow(m, variable, 1), 3));
    if (word(m, variable, 3) == UNIFORM_CONSTANT)
        return describe_image(m, type->at, binding);
    bool storage = word(m, variable, 3) == STORAGE_BUFFER || type->buffer_block;
    binding->type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return opcode(m, type->at) == OP_TYPE_STRUCT;
}

static bool add_binding(module *m, const id_facts *variable, VkShaderStageFlagBits stage,
                        gobo_reflection *reflection, gobo_error *error)
{
    uint32_t number = variable->binding - 1;
    if (number >= GOBO_BINDINGS || (number >= GOBO_SLOTS && number < GOBO_BINDING_FRAME) ||
        (number > GOBO_BINDING_LIGHTS && number < GOBO_BINDING_GLOBALS))
        return gobo_error_set(error, "it uses binding %u, but slots run from 0 to %d", number,
                              GOBO_SLOTS - 1);
    gobo_binding binding = {.number = (uint8_t)number, .stages = (uint8_t)stage};
    if (!describe(m, variable->at, &binding))
        return gobo_error_set(
            error, "binding %u must be one buffer, or one 2D, 3D or cube texture or image", number);
    if (number >= GOBO_BINDING_FRAME && number <= GOBO_BINDING_LIGHTS &&
        binding.type != (number == GOBO_BINDING_LIGHTS ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                       : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER))
        return gobo_error_set(error, "binding %u is one of the host's blocks", number);
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        gobo_binding *known = &reflection->bindings[i];
        if (known->number != number)
            continue;
        if (known->stages & stage && binding.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            return gobo_error_set(error, "two of its variables share binding %u", number);
        known->stages |= binding.stages;
        return (known->type == binding.type && known->view_type == binding.view_type) ||
               gobo_error_set(error, "binding %u is declared with two types", number);
    }
    if (reflection->binding_count == GOBO_MOST_DESCRIPTORS)
        return gobo_error_set(error, "it uses more than %d bindings", GOBO_MOST_DESCRIPTORS);
    reflection->bindings[reflection->binding_count++] = binding;
    return true;
}

static uint32_t constant(module *m, uint32_t id)
{
    const id_facts *value = facts(m, id);
    if (value->spec_id && value->spec_id <= m->constant_count)
        return m->constants[value->spec_id - 1];
    return word(m, value->at, 3);
}

/* How many bytes of a push constant block the code is sure to read: to the end of the last scalar
 * or vector that it loads, or to the first word of anything larger. */
static uint32_t push_bytes_read(module *m, const id_facts *variable)
{
    uint32_t block = word(m, follow(m, variable->at, 1), 3), id = word(m, variable->at, 2);
    uint32_t offsets[GOBO_PUSH_BYTES / 4] = {0}, bytes = 4;
    const uint32_t most = sizeof offsets / sizeof *offsets;
    for (uint32_t at = HEADER_WORDS; at < m->words; at += m->code[at] >> 16) {
        if (opcode(m, at) == OP_MEMBER_DECORATE && word(m, at, 1) == block &&
            word(m, at, 3) == OFFSET && word(m, at, 2) < most)
            offsets[word(m, at, 2)] = word(m, at, 4);
        if (opcode(m, at) != OP_ACCESS_CHAIN || word(m, at, 3) != id)
            continue;
        uint32_t member = constant(m, word(m, at, 4)), type = follow(m, follow(m, at, 1), 3);
        uint32_t words = opcode(m, type) == OP_TYPE_VECTOR ? word(m, type, 3) : 1;
        bytes = GOBO_MAX(bytes, (member < most ? offsets[member] : GOBO_PUSH_BYTES) + 4 * words);
    }
    return bytes;
}

static bool is_output(const module *m, const id_facts *id)
{
    return opcode(m, id->at) == OP_VARIABLE && word(m, id->at, 3) == OUTPUT && id->location &&
           id->location <= GOBO_COLOR_TARGETS;
}

static bool reflect(module *m, VkShaderStageFlagBits stage, gobo_reflection *reflection,
                    gobo_error *error)
{
    int model = stage == VK_SHADER_STAGE_VERTEX_BIT     ? MODEL_VERTEX
                : stage == VK_SHADER_STAGE_FRAGMENT_BIT ? MODEL_FRAGMENT
                                                        : MODEL_COMPUTE;
    if (!(m->models >> model & 1))
        return gobo_error_set(error, "it has no entry point \"main\" for that stage");
    for (uint32_t axis = 0; axis < 3 && m->mode_at; axis++) {
        uint32_t size = word(m, m->mode_at, 3 + axis);
        reflection->group[axis] = word(m, m->mode_at, 2) == LOCAL_SIZE ? size : constant(m, size);
    }
    for (const id_facts *id = m->ids; id < m->ids + m->bound; id++) {
        for (uint32_t axis = 0; axis < 3 && id->group_size; axis++)
            reflection->group[axis] = constant(m, word(m, id->at, 3 + axis));
        if (opcode(m, id->at) != OP_VARIABLE || !id->used)
            continue;
        uint32_t pushed = word(m, id->at, 3) == PUSH_CONSTANT ? push_bytes_read(m, id) : 0;
        if (pushed > GOBO_PUSH_BYTES)
            return gobo_error_set(error, "it has more than %d bytes of push constants",
                                  GOBO_PUSH_BYTES);
        reflection->push_bytes = GOBO_MAX(reflection->push_bytes, pushed);
        if (model == MODEL_FRAGMENT && is_output(m, id))
            reflection->outputs |= 1u << (id->location - 1);
        if (id->binding && id->set > 1)
            reflection->other_sets |= 1u << GOBO_MIN(id->set - 1, 31);
        else if (id->binding && !add_binding(m, id, stage, reflection, error))
            return false;
    }
    return true;
}

bool gobo_spirv_reflect(const gobo_shader *shader, VkShaderStageFlagBits stage,
                        const uint32_t *constants, uint32_t constant_count,
                        gobo_reflection *reflection, gobo_error *error)
{
    module m = {.constants = constants, .constant_count = constant_count};
    bool read = read_module(&m, shader->code, shader->bytes, error) &&
                reflect(&m, stage, reflection, error);
    free(m.ids);
    return read;
}
