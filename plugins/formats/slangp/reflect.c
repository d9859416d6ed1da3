/* A slang shader says what it wants by the names of its samplers and uniforms. Only those that its
 * code uses need a meaning. */
#include "preset.h"

#include <spirv_cross/spirv_cross_c.h>

#include <stdlib.h>

typedef struct reflector {
    preset *preset;
    preset_pass *pass;
    uint32_t index; /* of the pass */
    spvc_compiler module;
} reflector;

/* Moves past `word` if the name goes on with it. */
static bool skip(const char **name, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*name, word, length) != 0)
        return false;
    *name += length;
    return true;
}

/* Whether `name` is the three parts, one after the other. */
static bool is_named(const char *name, const char *first, const char *second, const char *third)
{
    return first && skip(&name, first) && skip(&name, second) && strcmp(name, third) == 0;
}

/* Whether `name` is the two parts and then a number. */
static bool is_numbered(const char *name, const char *first, const char *second, uint32_t *number)
{
    if (!skip(&name, first) || !skip(&name, second))
        return false;
    size_t digits = strspn(name, "0123456789");
    *number = (uint32_t)strtoul(name, NULL, 10);
    return digits && digits < 10 && !name[digits];
}

/* `suffix` is "" for a texture's own name, and "Size" for the uniform that holds its size. */
static bool find_texture(const reflector *in, const char *name, const char *suffix,
                         texture_ref *found)
{
    const preset *self = in->preset;
    for (uint32_t i = 0; i < self->passes.count; i++) {
        bool is_output = is_named(name, self->passes.items[i].alias, "", suffix);
        *found = (texture_ref){is_output ? TEXTURE_OUTPUT : TEXTURE_FEEDBACK, i};
        if (is_output || is_named(name, self->passes.items[i].alias, "Feedback", suffix))
            return true;
    }
    for (uint32_t i = 0; i < self->lookups.count; i++) {
        *found = (texture_ref){TEXTURE_LOOKUP, i};
        if (is_named(name, self->lookups.items[i].name, "", suffix))
            return true;
    }
    static const char *const numbered[] = {[TEXTURE_HISTORY] = "OriginalHistory",
                                           [TEXTURE_OUTPUT] = "PassOutput",
                                           [TEXTURE_FEEDBACK] = "PassFeedback",
                                           [TEXTURE_LOOKUP] = "User"};
    for (uint32_t kind = 0; kind < GOBO_COUNT(numbered); kind++) {
        found->kind = (texture_kind)kind;
        if (is_numbered(name, numbered[kind], suffix, &found->index))
            return true;
    }
    bool is_source = is_named(name, "Source", "", suffix);
    *found = is_source && in->index ? (texture_ref){TEXTURE_OUTPUT, in->index - 1}
                                    : (texture_ref){TEXTURE_HISTORY, 0};
    return is_source || is_named(name, "Original", "", suffix);
}

/* Checks that the texture exists by the time of this pass, and notes that it is needed. */
static bool require_texture(const reflector *in, const char *name, texture_ref texture,
                            bool is_sampled)
{
    preset *self = in->preset;
    const uint32_t counts[] = {[TEXTURE_HISTORY] = MOST_HISTORY + 1,
                               [TEXTURE_OUTPUT] = in->index,
                               [TEXTURE_FEEDBACK] = self->passes.count,
                               [TEXTURE_LOOKUP] = self->lookups.count};
    static const char *const reasons[] = {
        [TEXTURE_HISTORY] = "history goes back at most 256 frames",
        [TEXTURE_OUTPUT] = "a pass can read the outputs only of those before it",
        [TEXTURE_FEEDBACK] = "the preset has no such pass",
        [TEXTURE_LOOKUP] = "the preset has no such texture"};
    if (texture.index >= counts[texture.kind])
        return !gobo_fail_with(self->task, GOBO_ERROR_MALFORMED, "%s: pass %u uses '%s', but %s",
                               in->pass->path, in->index, name, reasons[texture.kind]);
    if (texture.kind == TEXTURE_LOOKUP)
        self->lookups.items[texture.index].is_used = true;
    else if (texture.kind == TEXTURE_FEEDBACK && is_sampled)
        self->passes.items[texture.index].has_feedback = true;
    else if (texture.kind == TEXTURE_HISTORY && is_sampled && texture.index > self->history)
        self->history = texture.index;
    return true;
}

static bool fail_unknown(const reflector *in, const char *name)
{
    return !gobo_fail_with(
        in->preset->task, GOBO_ERROR_UNKNOWN_NAME,
        "%s: pass %u uses '%s', which is not built in, and is no parameter, alias or "
        "texture of the preset",
        in->pass->path, in->index, name);
}

static bool find_slot(const reflector *in, const spvc_reflected_resource *resource, uint32_t *slot)
{
    *slot = spvc_compiler_get_decoration(in->module, resource->id, SpvDecorationBinding);
    return *slot < GOBO_SLOTS ||
           !gobo_fail_with(in->preset->task, GOBO_ERROR_LIMIT,
                           "%s: '%s' has binding %u, but they end at %d", in->pass->path,
                           resource->name, *slot, GOBO_SLOTS - 1);
}

static bool add_sampler(const reflector *in, const spvc_reflected_resource *resource)
{
    sampler found;
    if (!find_texture(in, resource->name, "", &found.texture))
        return fail_unknown(in, resource->name);
    if (!require_texture(in, resource->name, found.texture, true) ||
        !find_slot(in, resource, &found.slot))
        return false;
    for (uint32_t i = 0; i < in->pass->samplers.count; i++)
        if (in->pass->samplers.items[i].slot == found.slot)
            return memcmp(&in->pass->samplers.items[i], &found, sizeof found) == 0 ||
                   !gobo_fail_with(in->preset->task, GOBO_ERROR_MALFORMED,
                                   "%s: '%s' shares its binding with another sampler",
                                   in->pass->path, resource->name);
    sampler *added = FX_PUSH(in->preset->task, in->pass->samplers);
    if (added)
        *added = found;
    return added;
}

static bool find_uniform(const reflector *in, const char *name, uniform *found)
{
    static const struct {
        const char *name;
        uniform_kind kind;
        float constant;
    } built_in[] = {
        {"MVP", UNIFORM_MVP},
        {"OutputSize", UNIFORM_OUTPUT_SIZE},
        {"FinalViewportSize", UNIFORM_VIEWPORT_SIZE},
        {"FrameCount", UNIFORM_FRAME_COUNT},
        {"FrameDirection", UNIFORM_CONSTANT, 1},
        {"FrameTimeDelta", UNIFORM_MICROSECONDS},
        {"OriginalFPS", UNIFORM_FRAME_RATE},
        {"Rotation", UNIFORM_CONSTANT, 0},
        {"OriginalAspect", UNIFORM_ASPECT},
        {"OriginalAspectRotated", UNIFORM_ASPECT},
        {"TotalSubFrames", UNIFORM_CONSTANT, 1},
        {"CurrentSubFrame", UNIFORM_CONSTANT, 1},
        /* The settings of a screen that has no HDR. */
        {"EnableHDR", UNIFORM_CONSTANT, 0},
        {"HDRMode", UNIFORM_CONSTANT, 0},
        {"HDR10", UNIFORM_CONSTANT, 0},
        {"InverseTonemap", UNIFORM_CONSTANT, 0},
        {"ExpandGamut", UNIFORM_CONSTANT, 0},
        {"SubpixelLayout", UNIFORM_CONSTANT, 0},
        {"Scanlines", UNIFORM_CONSTANT, 0},
        {"PaperWhiteNits", UNIFORM_CONSTANT, 200},
        {"BrightnessNits", UNIFORM_CONSTANT, 200},
        {"MaxNits", UNIFORM_CONSTANT, 1000},
    };
    found->kind = UNIFORM_PARAMETER;
    for (found->texture.index = 0; found->texture.index < in->preset->parameters.count;
         found->texture.index++)
        if (strcmp(name, in->preset->parameters.items[found->texture.index].name) == 0)
            return true;
    for (uint32_t i = 0; i < GOBO_COUNT(built_in); i++) {
        found->kind = built_in[i].kind;
        found->constant = built_in[i].constant;
        if (strcmp(name, built_in[i].name) == 0)
            return true;
    }
    found->kind = UNIFORM_TEXTURE_SIZE;
    return find_texture(in, name, "Size", &found->texture)
               ? require_texture(in, name, found->texture, false)
               : fail_unknown(in, name);
}

static bool add_uniform(const reflector *in, spvc_type_id block, const spvc_buffer_range *range,
                        bool is_pushed)
{
    gobo_task *task = in->preset->task;
    const char *name = spvc_compiler_get_member_name(in->module, block, range->index);
    spvc_type type = spvc_compiler_get_type_handle(
        in->module,
        spvc_type_get_member_type(spvc_compiler_get_type_handle(in->module, block), range->index));
    uniform found = {.offset = (uint32_t)range->offset,
                     .is_pushed = is_pushed,
                     .is_integer = spvc_type_get_basetype(type) != SPVC_BASETYPE_FP32};
    if (!find_uniform(in, name, &found))
        return false;

    uint32_t wanted = found.kind == UNIFORM_MVP ? 16 : found.kind < UNIFORM_PARAMETER ? 4 : 1;
    if (spvc_type_get_vector_size(type) * spvc_type_get_columns(type) != wanted ||
        spvc_type_get_num_array_dimensions(type) || (found.is_integer && wanted > 1))
        return !gobo_fail_with(task, GOBO_ERROR_MALFORMED, "%s: the uniform '%s' must be a %s",
                               in->pass->path, name,
                               wanted == 16  ? "mat4"
                               : wanted == 4 ? "vec4"
                                             : "single number");
    size_t end = range->offset + wanted * sizeof(float);
    if (end > (is_pushed ? GOBO_PUSH_BYTES : 65536))
        return !gobo_fail_with(
            task, GOBO_ERROR_LIMIT, "%s: '%s' lies beyond the %s", in->pass->path, name,
            is_pushed ? "128 bytes of push constants" : "64 KiB of a uniform block");
    uniform *added = FX_PUSH(task, in->pass->uniforms);
    if (added)
        *added = found;
    return added;
}

static bool add_block(const reflector *in, const spvc_reflected_resource *resource, bool is_pushed)
{
    const spvc_buffer_range *ranges;
    size_t count = 0, bytes = 0;
    spvc_type type = spvc_compiler_get_type_handle(in->module, resource->base_type_id);
    if (spvc_compiler_get_active_buffer_ranges(in->module, resource->id, &ranges, &count) ||
        spvc_compiler_get_declared_struct_size(in->module, type, &bytes))
        return !gobo_fail_with(in->preset->task, GOBO_ERROR_MALFORMED,
                               "%s: cannot read the block '%s'", in->pass->path, resource->name);
    for (size_t i = 0; i < count; i++)
        if (!add_uniform(in, resource->base_type_id, &ranges[i], is_pushed))
            return false;
    if (is_pushed)
        return true;
    uint32_t slot;
    if (!find_slot(in, resource, &slot))
        return false;
    if (in->pass->block_bytes && in->pass->block_slot != slot)
        return !gobo_fail_with(in->preset->task, GOBO_ERROR_MALFORMED,
                               "%s: a slang shader has only one uniform block", in->pass->path);
    in->pass->block_slot = slot;
    in->pass->block_bytes = bytes > in->pass->block_bytes ? (uint32_t)bytes : in->pass->block_bytes;
    return true;
}

static bool reflect_module(reflector *in, spvc_context context, const gobo_shader *shader)
{
    spvc_parsed_ir parsed;
    spvc_set active;
    spvc_resources resources;
    if (spvc_context_parse_spirv(context, shader->code, shader->bytes / 4, &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &in->module) ||
        spvc_compiler_get_active_interface_variables(in->module, &active) ||
        spvc_compiler_create_shader_resources_for_active_variables(in->module, &resources, active))
        return !gobo_fail_with(in->preset->task, GOBO_ERROR_MALFORMED, "%s: %s", in->pass->path,
                               spvc_context_get_last_error_string(context));

    static const spvc_resource_type kinds[] = {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
                                               SPVC_RESOURCE_TYPE_UNIFORM_BUFFER,
                                               SPVC_RESOURCE_TYPE_PUSH_CONSTANT};
    for (uint32_t k = 0; k < GOBO_COUNT(kinds); k++) {
        const spvc_reflected_resource *list;
        size_t count = 0;
        spvc_resources_get_resource_list_for_type(resources, kinds[k], &list, &count);
        for (size_t i = 0; i < count; i++)
            if (kinds[k] == SPVC_RESOURCE_TYPE_SAMPLED_IMAGE
                    ? !add_sampler(in, &list[i])
                    : !add_block(in, &list[i], kinds[k] == SPVC_RESOURCE_TYPE_PUSH_CONSTANT))
                return false;
    }
    return true;
}

bool preset_reflect(preset *self)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < self->passes.count; i++) {
        reflector in = {self, &self->passes.items[i], i};
        spvc_context context;
        if (spvc_context_create(&context))
            return !gobo_fail_with(self->task, GOBO_ERROR_MEMORY, "out of memory");
        ok = reflect_module(&in, context, &in.pass->vertex) &&
             reflect_module(&in, context, &in.pass->fragment);
        spvc_context_destroy(context);
    }
    return ok;
}
