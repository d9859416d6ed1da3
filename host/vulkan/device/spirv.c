/* SPIRV-Tools validates a module, and SPIRV-Cross then reflects it. The order matters: neither
 * SPIRV-Cross nor a driver is safe with an invalid one. */
#include "vulkan/device/spirv.h"

#include <spirv-tools/libspirv.h>
#include <spirv_cross/spirv_cross_c.h>

#include <string.h>

enum {
    HEADER_WORDS = 5,
    NEWEST_VERSION = 0x10600
};

typedef struct module {
    spv_context tools;
    spvc_context cross;
    spvc_compiler compiler;
    spvc_resources used;
    VkShaderStageFlagBits stage;
    gobo_reflection *reflection;

    const spvc_reflected_resource *push; /* or NULL */
    SpvId group_vector;                  /* the constant that is gl_WorkGroupSize, or 0 */
    SpvId group_ids[3];                  /* the constants that give the work group's size, or 0 */
} module;

static bool validate(const module *m, const gobo_shader *shader, gobo_error *error)
{
    if (shader->validated_end == shader->code + shader->bytes / 4)
        return true;
    /* Which layouts of blocks are allowed depends on the device's features. */
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_diagnostic why = NULL;
    spv_const_binary_t binary = {shader->code, shader->bytes / 4};
    bool valid = spvValidateWithOptions(m->tools, options, &binary, &why) == SPV_SUCCESS;
    const char *text = why ? why->error : "it is not valid";
    if (!valid)
        gobo_error_as(error, MALFORMED, "its SPIR-V is cut short or damaged: %.*s",
                      (int)strcspn(text, "\n"), text);
    spvDiagnosticDestroy(why);
    spvValidatorOptionsDestroy(options);
    return valid;
}

static bool select_main(const module *m)
{
    SpvExecutionModel model = m->stage == VK_SHADER_STAGE_VERTEX_BIT ? SpvExecutionModelVertex
                              : m->stage == VK_SHADER_STAGE_FRAGMENT_BIT
                                  ? SpvExecutionModelFragment
                                  : SpvExecutionModelGLCompute;
    const spvc_entry_point *entries;
    size_t count = 0;
    spvc_compiler_get_entry_points(m->compiler, &entries, &count);
    for (size_t i = 0; i < count; i++) /* setting one that is not there ends the process */
        if (entries[i].execution_model == model && strcmp(entries[i].name, "main") == 0)
            return spvc_compiler_set_entry_point(m->compiler, "main", model) == SPVC_SUCCESS;
    return false;
}

static bool cannot_read(const module *m, gobo_error *error)
{
    return gobo_error_as(error, UNSUPPORTED, "its SPIR-V cannot be read: %s",
                         spvc_context_get_last_error_string(m->cross));
}

static bool parse(module *m, const gobo_shader *shader, gobo_error *error)
{
    spvc_parsed_ir parsed;
    spvc_set active;
    if (spvc_context_create(&m->cross))
        return gobo_error_memory(error);
    if (spvc_context_parse_spirv(m->cross, shader->code, shader->bytes / 4, &parsed) ||
        spvc_context_create_compiler(m->cross, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &m->compiler))
        return cannot_read(m, error);
    if (!select_main(m))
        return gobo_error_as(error, MISSING, "it has no entry point \"main\" for that stage");
    if (spvc_compiler_get_active_interface_variables(m->compiler, &active) ||
        spvc_compiler_create_shader_resources_for_active_variables(m->compiler, &m->used, active))
        return cannot_read(m, error);
    return true;
}

static size_t list_used(const module *m, spvc_resource_type kind,
                        const spvc_reflected_resource **variables)
{
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(m->used, kind, variables, &count);
    return count;
}

static uint32_t decoration(const module *m, SpvId id, SpvDecoration which)
{
    return spvc_compiler_get_decoration(m->compiler, id, which);
}

static uint8_t storage_format(SpvImageFormat format)
{
    static const uint8_t formats[] = {
        [SpvImageFormatR8] = GOBO_FORMAT_R8,
        [SpvImageFormatRg8] = GOBO_FORMAT_RG8,
        [SpvImageFormatRgba8] = GOBO_FORMAT_RGBA8,
        [SpvImageFormatRgb10A2] = GOBO_FORMAT_RGB10A2,
        [SpvImageFormatR16] = GOBO_FORMAT_R16,
        [SpvImageFormatRg16] = GOBO_FORMAT_RG16,
        [SpvImageFormatRgba16] = GOBO_FORMAT_RGBA16,
        [SpvImageFormatR16f] = GOBO_FORMAT_R16F,
        [SpvImageFormatRg16f] = GOBO_FORMAT_RG16F,
        [SpvImageFormatRgba16f] = GOBO_FORMAT_RGBA16F,
        [SpvImageFormatR32f] = GOBO_FORMAT_R32F,
        [SpvImageFormatRg32f] = GOBO_FORMAT_RG32F,
        [SpvImageFormatRgba32f] = GOBO_FORMAT_RGBA32F,
        [SpvImageFormatR11fG11fB10f] = GOBO_FORMAT_R11G11B10F,
        [SpvImageFormatR8ui] = GOBO_FORMAT_R8UI,
        [SpvImageFormatR16ui] = GOBO_FORMAT_R16UI,
        [SpvImageFormatR32ui] = GOBO_FORMAT_R32UI,
        [SpvImageFormatRg32ui] = GOBO_FORMAT_RG32UI,
        [SpvImageFormatRgba32ui] = GOBO_FORMAT_RGBA32UI,
        [SpvImageFormatR32i] = GOBO_FORMAT_R32I,
        [SpvImageFormatRg32i] = GOBO_FORMAT_RG32I,
        [SpvImageFormatRgba32i] = GOBO_FORMAT_RGBA32I,
    };
    return (size_t)format < sizeof formats ? formats[format] : 0;
}

static bool describe_image(const module *m, spvc_type type, gobo_binding *binding)
{
    SpvDim dim = spvc_type_get_image_dimension(type);
    bool arrayed = spvc_type_get_image_arrayed(type);
    if (dim < SpvDim2D || dim > SpvDimCube)
        return false;
    if (dim == SpvDim3D)
        binding->view_type = VK_IMAGE_VIEW_TYPE_3D;
    else if (dim == SpvDimCube)
        binding->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    else
        binding->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    spvc_basetype texel = spvc_type_get_basetype(
        spvc_compiler_get_type_handle(m->compiler, spvc_type_get_image_sampled_type(type)));
    binding->integer = texel >= SPVC_BASETYPE_INT8 && texel <= SPVC_BASETYPE_UINT64;
    binding->is_signed = texel == SPVC_BASETYPE_INT32;
    binding->multisampled = spvc_type_get_image_multisampled(type);
    binding->shadow = spvc_type_get_image_is_depth(type);
    binding->format = storage_format(spvc_type_get_image_storage_format(type));
    return true;
}

/* False for a variable that no slot can hold. */
static bool describe(const module *m, const spvc_reflected_resource *variable,
                     spvc_resource_type kind, gobo_binding *binding)
{
    spvc_type type = spvc_compiler_get_type_handle(m->compiler, variable->type_id);
    if (spvc_type_get_num_array_dimensions(type))
        return false;
    switch (kind) {
    case SPVC_RESOURCE_TYPE_UNIFORM_BUFFER:
        binding->type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        return true;
    case SPVC_RESOURCE_TYPE_STORAGE_BUFFER:
        binding->type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        return true;
    case SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS:
        binding->type = VK_DESCRIPTOR_TYPE_SAMPLER;
        return true;
    case SPVC_RESOURCE_TYPE_SAMPLED_IMAGE:
        binding->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        break;
    case SPVC_RESOURCE_TYPE_SEPARATE_IMAGE: binding->type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE; break;
    case SPVC_RESOURCE_TYPE_STORAGE_IMAGE: binding->type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE; break;
    default: return false;
    }
    return describe_image(m, type, binding);
}

static bool is_texture(const gobo_binding *binding)
{
    return binding->type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
           binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/* Vulkan lets a texture and a sampler that have the same binding read one combined descriptor. */
static bool combine(gobo_binding *known, const gobo_binding *added)
{
    const gobo_binding *texture = is_texture(known) ? known : added;
    const gobo_binding *other = texture == known ? added : known;
    if (known->type == added->type || !is_texture(texture) ||
        (other->type != VK_DESCRIPTOR_TYPE_SAMPLER &&
         !(is_texture(other) && other->view_type == texture->view_type)))
        return false;
    gobo_binding both = *texture;
    both.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    both.stages |= other->stages;
    *known = both;
    return true;
}

static bool insert_binding(gobo_reflection *reflection, gobo_binding binding, gobo_error *error)
{
    gobo_binding *at = reflection->bindings, *end = at + reflection->binding_count;
    while (at < end && at->number < binding.number)
        at++;
    if (at < end && at->number == binding.number) {
        if (combine(at, &binding))
            return true;
        if (at->stages & binding.stages && binding.type == at->type &&
            binding.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            return gobo_error_as(error, DUPLICATE, "two of its variables share binding %u",
                                 at->number);
        at->stages |= binding.stages;
        return (at->type == binding.type && at->view_type == binding.view_type) ||
               gobo_error_as(error, WRONG_KIND, "binding %u is declared with two types",
                             at->number);
    }
    if (reflection->binding_count == GOBO_MOST_DESCRIPTORS)
        return gobo_error_as(error, LIMIT, "it uses more than %d bindings", GOBO_MOST_DESCRIPTORS);
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = binding;
    reflection->binding_count++;
    return true;
}

static bool add_binding(const module *m, const spvc_reflected_resource *variable,
                        spvc_resource_type kind, gobo_error *error)
{
    uint32_t set = decoration(m, variable->id, SpvDecorationDescriptorSet);
    uint32_t number = decoration(m, variable->id, SpvDecorationBinding);
    if (set > 0) {
        m->reflection->other_sets |= 1u << GOBO_MIN(set, 31);
        return true;
    }
    if (number >= GOBO_BINDINGS || (number >= GOBO_SLOTS && number < GOBO_BINDING_FRAME) ||
        (number > GOBO_BINDING_LIGHTS && number < GOBO_BINDING_GLOBALS))
        return gobo_error_as(error, BAD_VALUE, "it uses binding %u, but slots run from 0 to %d",
                             number, GOBO_SLOTS - 1);
    gobo_binding binding = {.number = (uint8_t)number, .stages = (uint8_t)m->stage};
    if (!describe(m, variable, kind, &binding))
        return gobo_error_as(
            error, WRONG_KIND,
            "binding %u must be one buffer, one sampler, or one 2D, 3D or cube texture or image",
            number);
    if (number >= GOBO_BINDING_FRAME && number <= GOBO_BINDING_LIGHTS &&
        binding.type != (number == GOBO_BINDING_LIGHTS ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                       : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER))
        return gobo_error_as(error, WRONG_KIND, "binding %u is one of the host's blocks", number);
    return insert_binding(m->reflection, binding, error);
}

static bool add_bindings(const module *m, gobo_error *error)
{
    static const spvc_resource_type kinds[] = {
        SPVC_RESOURCE_TYPE_UNIFORM_BUFFER,    SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
        SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,     SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
        SPVC_RESOURCE_TYPE_STORAGE_IMAGE,     SPVC_RESOURCE_TYPE_SUBPASS_INPUT,
        SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const spvc_reflected_resource *variables;
        for (size_t j = 0, count = list_used(m, kinds[i], &variables); j < count; j++)
            if (!add_binding(m, &variables[j], kinds[i], error))
                return false;
    }
    return true;
}

/* A bit for the first location of each variable of that kind, of those below `limit`. */
static uint32_t locations(const module *m, spvc_resource_type kind, uint32_t limit)
{
    const spvc_reflected_resource *variables;
    uint32_t bits = 0;
    for (size_t i = 0, count = list_used(m, kind, &variables); i < count; i++) {
        uint32_t location = decoration(m, variables[i].id, SpvDecorationLocation);
        bits |= location < limit ? 1u << location : 0;
    }
    return bits;
}

static uint32_t constant_ids(const module *m)
{
    const spvc_specialization_constant *constants;
    size_t count = 0;
    uint32_t bits = 0;
    spvc_compiler_get_specialization_constants(m->compiler, &constants, &count);
    for (size_t i = 0; i < count; i++)
        bits |= constants[i].constant_id < 32 ? 1u << constants[i].constant_id : 0;
    return bits;
}

/* 0 for one that is computed from others. */
static uint32_t constant_value(const module *m, SpvId id)
{
    spvc_constant constant = spvc_compiler_get_constant_handle(m->compiler, id);
    return constant ? spvc_constant_get_scalar_u32(constant, 0, 0) : 0;
}

/* The code is sure to read to the end of a scalar or vector, or the first word of anything larger.
 * SPIRV-Cross's own ranges cover whole members, which a task need not push in full. */
static void note_push_read(const module *m, SpvId member, SpvId pointer_type)
{
    spvc_type type = spvc_compiler_get_type_handle(m->compiler, pointer_type);
    uint32_t offset = spvc_compiler_get_member_decoration(
        m->compiler, m->push->base_type_id, constant_value(m, member), SpvDecorationOffset);
    bool larger = spvc_type_get_columns(type) > 1 || spvc_type_get_num_array_dimensions(type);
    uint32_t end =
        GOBO_MIN(offset, GOBO_PUSH_BYTES) + 4 * (larger ? 1 : spvc_type_get_vector_size(type));
    m->reflection->push_bytes = GOBO_MAX(m->reflection->push_bytes, end);
}

/* Finds the constants of the work group here, since SPIRV-Cross's query for them ends the process
 * when one is computed. */
static spv_result_t note_instruction(void *user, const spv_parsed_instruction_t *instruction)
{
    module *m = user;
    const uint32_t *words = instruction->words;
    SpvOp op = (SpvOp)instruction->opcode;
    if (op == SpvOpDecorate && words[2] == SpvDecorationBuiltIn &&
        words[3] == SpvBuiltInWorkgroupSize)
        m->group_vector = words[1];
    bool sizes_group = (op == SpvOpExecutionModeId && words[2] == SpvExecutionModeLocalSizeId) ||
                       (m->group_vector && instruction->result_id == m->group_vector);
    if (sizes_group && instruction->num_words == 6)
        memcpy(m->group_ids, &words[3], sizeof m->group_ids);
    if (op == SpvOpAccessChain && m->push && words[3] == m->push->id && instruction->num_words > 4)
        note_push_read(m, words[4], instruction->type_id);
    return op == SpvOpFunction && !m->push ? SPV_REQUESTED_TERMINATION : SPV_SUCCESS;
}

static void find_group(const module *m)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        SpvId id = m->group_ids[axis];
        m->reflection->group[axis] = id ? constant_value(m, id)
                                        : spvc_compiler_get_execution_mode_argument_by_index(
                                              m->compiler, SpvExecutionModeLocalSize, axis);
        if (id && spvc_compiler_has_decoration(m->compiler, id, SpvDecorationSpecId))
            m->reflection->group_constants[axis] = decoration(m, id, SpvDecorationSpecId) + 1;
    }
}

static bool reflect(module *m, const gobo_shader *shader, gobo_error *error)
{
    gobo_reflection *reflection = m->reflection;
    if (list_used(m, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, &m->push))
        reflection->push_bytes = 4;
    else
        m->push = NULL;
    spvBinaryParse(m->tools, m, shader->code, shader->bytes / 4, NULL, note_instruction, NULL);
    if (reflection->push_bytes > GOBO_PUSH_BYTES)
        return gobo_error_as(error, LIMIT, "it has more than %d bytes of push constants",
                             GOBO_PUSH_BYTES);
    reflection->constant_ids = constant_ids(m);
    if (m->stage == VK_SHADER_STAGE_VERTEX_BIT)
        reflection->inputs = locations(m, SPVC_RESOURCE_TYPE_STAGE_INPUT, 32);
    else if (m->stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        reflection->outputs = locations(m, SPVC_RESOURCE_TYPE_STAGE_OUTPUT, GOBO_COLOR_TARGETS);
    else
        find_group(m);
    return add_bindings(m, error);
}

bool gobo_spirv_read(const gobo_shader *shader, VkShaderStageFlagBits stage,
                     gobo_reflection *reflection, gobo_error *error)
{
    *reflection = (gobo_reflection){0};
    if (!shader->code || shader->bytes % 4 || shader->bytes / 4 < HEADER_WORDS ||
        shader->code[0] != SpvMagicNumber)
        return gobo_error_as(error, MALFORMED, "it is not SPIR-V");
    if (shader->code[1] > NEWEST_VERSION)
        return gobo_error_as(error, UNSUPPORTED, "its SPIR-V is newer than Vulkan 1.3 takes");
    module m = {spvContextCreate(SPV_ENV_VULKAN_1_3), .stage = stage, .reflection = reflection};
    bool read =
        validate(&m, shader, error) && parse(&m, shader, error) && reflect(&m, shader, error);
    spvc_context_destroy(m.cross);
    spvContextDestroy(m.tools);
    return read;
}

bool gobo_reflection_add(gobo_reflection *pipeline, const gobo_reflection *stage, gobo_error *error)
{
    pipeline->other_sets |= stage->other_sets;
    pipeline->inputs |= stage->inputs;
    pipeline->outputs |= stage->outputs;
    pipeline->constant_ids |= stage->constant_ids;
    pipeline->push_bytes = GOBO_MAX(pipeline->push_bytes, stage->push_bytes);
    memcpy(pipeline->group, stage->group, sizeof stage->group);
    memcpy(pipeline->group_constants, stage->group_constants, sizeof stage->group_constants);
    for (uint32_t i = 0; i < stage->binding_count; i++)
        if (!insert_binding(pipeline, stage->bindings[i], error))
            return false;
    return true;
}

bool gobo_reflection_fits(const gobo_reflection *pipeline, uint32_t maps,
                          const VkPhysicalDeviceLimits *limits, gobo_error *error)
{
    const uint32_t sampler = 1u << VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const struct {
        const char *name;
        uint32_t types, most;
    } kinds[] = {
        {"samplers", sampler | 1u << VK_DESCRIPTOR_TYPE_SAMPLER,
         limits->maxPerStageDescriptorSamplers},
        {"textures", sampler | 1u << VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
         limits->maxPerStageDescriptorSampledImages},
        {"storage images", 1u << VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         limits->maxPerStageDescriptorStorageImages},
        {"uniform buffers", 1u << VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         limits->maxPerStageDescriptorUniformBuffers},
        {"storage buffers", 1u << VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         limits->maxPerStageDescriptorStorageBuffers},
    };
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        for (uint32_t stage = 1; stage <= VK_SHADER_STAGE_COMPUTE_BIT; stage <<= 1) {
            bool has_maps = stage == VK_SHADER_STAGE_FRAGMENT_BIT && kinds[kind].types & sampler;
            uint32_t count = has_maps ? maps : 0;
            for (uint32_t i = 0; i < pipeline->binding_count; i++)
                count += pipeline->bindings[i].stages & stage &&
                         kinds[kind].types >> pipeline->bindings[i].type & 1;
            if (count > kinds[kind].most)
                return gobo_error_as(
                    error, LIMIT, "one of its shaders uses %u %s%s, but this device allows %u",
                    count, kinds[kind].name, has_maps && maps ? ", with the material's" : "",
                    kinds[kind].most);
        }
    }
    return true;
}
