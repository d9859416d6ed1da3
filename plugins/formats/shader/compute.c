/* A compute shader whose storage buffers are ports. docs/shaders.md is the manual. */
#include "shader.h"

#include <spirv_cross/spirv_cross_c.h>

#include <stdlib.h>

static const gobo_port ports[] = {
    WEB_INPUT_PORT("source", "A picture that it may read"),
    {.name = "output",
     .doc = "Its `result`, or the source if it writes none",
     .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
};

enum {
    COUNT = WEB_FILE_PARAM + 1,
    RESULT_SIZE
};

static const gobo_param params[] = {
    [WEB_FILE_PARAM] = {.name = "file",
                        .doc =
                            "The GLSL file, whose uniforms and buffers become parameters and ports",
                        .type = GOBO_PARAM_FILE},
    [COUNT] = {.name = "count",
               .doc = "Invocations, and the length of each output array that has none; 0: one for "
                      "each texel of the result, or item of the first array",
               .type = GOBO_PARAM_INT,
               .initial = "0",
               .max = 4000000,
               .flags = GOBO_PARAM_REBUILD},
    [RESULT_SIZE] = {.name = "result_size",
                     .doc = "In texels; 0: that of the source, or else of the scene",
                     .type = GOBO_PARAM_VECTOR,
                     .components = 2,
                     .initial = "0,0",
                     .max = 16384,
                     .flags = GOBO_PARAM_REBUILD},
};

static const gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};

typedef struct buffer {
    uint32_t port, slot;
    bool is_read, is_written;
    uint64_t fixed_bytes, stride; /* the stride is that of an array with no length, or 0 */
    uint32_t length;              /* of an array at its end that has one, or else 1 */
} buffer;

typedef struct compute {
    web_effect effect; /* first, as the library expects */
    FX_LIST(buffer) buffers;
    uint32_t group_size;
    bool reads_source, writes_result;
} compute;

enum {
    PASS_REST = 1
};

typedef struct build {
    web_build web; /* likewise */
    uint32_t count;
} build;

/* ---- Loading ---- */

static bool measure(spvc_compiler reflection, const spvc_reflected_resource *block, buffer *it)
{
    spvc_type type = spvc_compiler_get_type_handle(reflection, block->base_type_id);
    const SpvDecoration *decorations;
    size_t empty, with_one, count;
    if (spvc_compiler_get_declared_struct_size_runtime_array(reflection, type, 0, &empty) ||
        spvc_compiler_get_declared_struct_size_runtime_array(reflection, type, 1, &with_one) ||
        spvc_compiler_get_buffer_block_decorations(reflection, block->id, &decorations, &count))
        return false;
    spvc_type last = spvc_compiler_get_type_handle(
        reflection, spvc_type_get_member_type(type, spvc_type_get_num_member_types(type) - 1));
    unsigned dimensions = spvc_type_get_num_array_dimensions(last);
    *it = (buffer){.is_read = true,
                   .is_written = true,
                   .fixed_bytes = empty,
                   .stride = with_one - empty,
                   .length = dimensions ? spvc_type_get_array_dimension(last, dimensions - 1) : 1};
    for (size_t i = 0; i < count; i++) {
        it->is_read &= decorations[i] != SpvDecorationNonReadable;
        it->is_written &= decorations[i] != SpvDecorationNonWritable;
    }
    return true;
}

/* Buffers take the slots that the textures have left, whatever bindings the file gives them. */
static bool add_buffer(compute *self, web_pass *pass, spvc_compiler reflection,
                       const spvc_reflected_resource *block, uint32_t *code)
{
    gobo_task *task = self->effect.task;
    const char *name = spvc_compiler_get_name(reflection, block->base_type_id);
    if (spvc_compiler_get_decoration(reflection, block->id, SpvDecorationBinding) >=
            WEB_UNIFORMS_SLOT ||
        spvc_compiler_get_decoration(reflection, block->id, SpvDecorationDescriptorSet))
        return true; /* it is one of the host's */
    uint32_t slot = WEB_FIRST_SLOT + pass->reads.count + self->buffers.count, word;
    if (slot >= WEB_UNIFORMS_SLOT)
        return !gobo_fail_with(task, GOBO_ERROR_LIMIT, "a shader can have %d buffers and textures",
                               WEB_UNIFORMS_SLOT - WEB_FIRST_SLOT);
    buffer *added = FX_PUSH(task, self->buffers);
    if (!added || !measure(reflection, block, added) ||
        !spvc_compiler_get_binary_offset_for_decoration(reflection, block->id, SpvDecorationBinding,
                                                        &word))
        return !gobo_fail(task, "cannot read the layout of the buffer '%s'", name);
    code[word] = added->slot = slot;
    gobo_port port = {.name = fx_print(task, "%s%s", added->is_written ? "output_" : "", name),
                      .doc = !added->is_written ? "A buffer that it reads"
                             : added->is_read   ? "A buffer that it keeps from frame to frame"
                                                : "A buffer that it writes",
                      .kind = GOBO_BUFFER,
                      .flags = added->is_written ? GOBO_PORT_OUTPUT : 0};
    return port.name && (added->port = web_add_port(&self->effect, &port)) != WEB_NONE;
}

static bool has_binding(spvc_compiler reflection, spvc_resources resources, spvc_resource_type kind,
                        unsigned binding)
{
    const spvc_reflected_resource *list;
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(resources, kind, &list, &count);
    for (size_t i = 0; i < count; i++)
        if (spvc_compiler_get_decoration(reflection, list[i].id, SpvDecorationBinding) == binding)
            return true;
    return false;
}

static bool reflect(compute *self, web_pass *pass, spvc_context context)
{
    gobo_task *task = self->effect.task;
    uint32_t *code = task->host->alloc(task, pass->compute.bytes);
    spvc_parsed_ir module;
    spvc_compiler reflection;
    spvc_set active;
    spvc_resources all, used;
    const spvc_reflected_resource *blocks;
    size_t count;
    if (!code ||
        spvc_context_parse_spirv(context, pass->compute.code, pass->compute.bytes / 4, &module) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, module,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &reflection) ||
        spvc_compiler_get_active_interface_variables(reflection, &active) ||
        spvc_compiler_create_shader_resources(reflection, &all) ||
        spvc_compiler_create_shader_resources_for_active_variables(reflection, &used, active) ||
        spvc_resources_get_resource_list_for_type(all, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, &blocks,
                                                  &count))
        return !gobo_fail(task, "cannot read the compiled shader");
    pass->compute.code = memcpy(code, pass->compute.code, pass->compute.bytes);
    self->reads_source =
        has_binding(reflection, used, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, GOBO_EFFECT_SOURCE);
    self->writes_result =
        has_binding(reflection, used, SPVC_RESOURCE_TYPE_STORAGE_IMAGE, GOBO_EFFECT_OUTPUT);
    self->group_size = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        self->group_size *= spvc_compiler_get_execution_mode_argument_by_index(
            reflection, SpvExecutionModeLocalSize, axis);
    for (size_t i = 0; i < count; i++)
        if (!add_buffer(self, pass, reflection, &blocks[i], code))
            return false;
    return true;
}

static bool load(compute *self, const char *path)
{
    static const web_dialect dialect = {.provided = "source", .is_vulkan = true};
    web_effect *effect = &self->effect;
    const char *text = fx_read_text(effect->task, path);
    if (!text)
        return false;
    if (!web_has_function(text, "void", "main"))
        return !gobo_fail_with(effect->task, GOBO_ERROR_MALFORMED, "%s has no main()", path);
    effect->needs_samplers = true;
    web_source whole = {effect};
    web_pass pass = {0};
    fx_text head = {0};
    bool has_group = web_find_word(text, "local_size_x"),
         per_pixel = web_find_word(text, "gobo_pixel");
    fx_text_add(&head, "GOBO_TEXTURE(0, source) GOBO_IMAGE(1, result) %s\n",
                has_group ? "" : "layout(local_size_x = 64) in;");
    bool ok = web_add_built_in(&whole, "gobo/bindings.glsl") &&
              web_add_built_in(&whole, "gobo/blocks.glsl") &&
              web_add_built_in(&whole, "gobo/color.glsl");
    if (ok && !per_pixel) {
        ok = web_add_written(&whole, path, &head);
    } else {
        free(head.bytes);
        ok = ok && web_add_built_in(&whole, "gobo/effect.glsl");
    }
    spvc_context context = NULL;
    ok = ok && web_add_text(&whole, path, text) && web_compile_compute(&pass, &dialect, &whole) &&
         !spvc_context_create(&context) && reflect(self, &pass, context) &&
         web_add_pass(effect, &pass);
    if (context)
        spvc_context_destroy(context);
    free(whole.text.bytes);
    return ok;
}

static gobo_status init(gobo_task *task)
{
    web_effect *effect = web_begin(task, &tables);
    const char *path = gobo_text(task, WEB_FILE_PARAM);
    return effect && (!*path || load(task->state, path)) ? web_end(effect) : GOBO_FAILED;
}

/* ---- Running ---- */

/* The number of items that it works on; 0 if those are the result's texels, or it is not known. */
static uint32_t count_items(gobo_task *task)
{
    const compute *self = task->state;
    if (gobo_int(task, COUNT) || self->writes_result)
        return (uint32_t)gobo_int(task, COUNT);
    uint64_t count = 1;
    for (uint32_t i = self->buffers.count; i-- > 0;) {
        const buffer *it = &self->buffers.items[i];
        uint64_t bytes = it->is_written ? 0 : gobo_info(task, gobo_input(task, it->port)).bytes;
        if (it->stride && bytes > it->fixed_bytes)
            count = (bytes - it->fixed_bytes) / it->stride;
        else if (it->length > 1 || (it->stride && count == 1))
            count = it->length;
    }
    return (uint32_t)count;
}

static gobo_status use_buffer(gobo_task *task, gobo_pass pass, const buffer *it)
{
    const compute *self = task->state;
    const char *name = self->effect.ports.items[it->port].name;
    uint32_t count = ((const build *)task->build)->count;
    if (!it->is_written) {
        uint64_t bytes = gobo_info(task, gobo_input(task, it->port)).bytes;
        if (bytes < it->fixed_bytes)
            return gobo_fail_with(task, GOBO_ERROR_WRONG_KIND,
                                  "'%s' needs a buffer of %llu bytes, but gets one of %llu", name,
                                  (unsigned long long)it->fixed_bytes, (unsigned long long)bytes);
        gobo_read(task, pass, it->slot, gobo_input(task, it->port));
        return GOBO_OK;
    }
    if (it->stride && !count)
        return gobo_fail_with(task, GOBO_ERROR_MISSING,
                              "the array in '%s' has no length; give it one, or set `count`", name);
    gobo_resource made =
        gobo_add_buffer(task, .name = name, .bytes = it->fixed_bytes + it->stride * count,
                        .keep = it->is_read ? GOBO_KEEP_PERSISTENT : GOBO_KEEP_TRANSIENT);
    gobo_resolve(task, it->port, made);
    gobo_write(task, pass, it->slot, made);
    return GOBO_OK;
}

static bool has_fixed_size(gobo_task *task)
{
    const float *size = gobo_vector(task, RESULT_SIZE);
    return size[0] >= 1 && size[1] >= 1;
}

static gobo_resource add_result(gobo_task *task, gobo_resource source)
{
    const float *size = gobo_vector(task, RESULT_SIZE);
    bool fixed = has_fixed_size(task);
    if (source && !fixed)
        return gobo_effect_output(task);
    gobo_resource result = gobo_add_texture(task, .name = "output", .format = GOBO_FORMAT_RGBA32F,
                                            .width = fixed ? (uint32_t)size[0] : 0,
                                            .height = fixed ? (uint32_t)size[1] : 0);
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, result);
    return result;
}

/* While the picture is passed through, the buffers keep what they hold. */
static void add_resting_pass(gobo_task *task)
{
    const compute *self = task->state;
    gobo_pass pass = 0;
    for (uint32_t i = 0; i < self->buffers.count; i++) {
        if (!self->buffers.items[i].is_written)
            continue;
        pass = pass ? pass
                    : gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "rest",
                                    .id = PASS_REST, .flags = GOBO_PASS_WHEN_DISABLED);
        gobo_use(task, pass, .access = GOBO_COPY_TARGET,
                 .resource = gobo_output(task, self->buffers.items[i].port));
    }
}

static gobo_status record(gobo_task *task)
{
    const compute *self = task->state;
    const web_effect *effect = &self->effect;
    const web_pass *own = effect->passes.items;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    if (source && !self->writes_result)
        gobo_resolve(task, GOBO_EFFECT_OUTPUT, source);
    if (!own)
        return GOBO_OK;
    if (self->reads_source && !source)
        return gobo_fail_with(task, GOBO_ERROR_MISSING,
                              "nothing is wired to 'source', which it reads");
    ((build *)task->build)->count = count_items(task);

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    if (self->reads_source)
        gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    if (self->writes_result)
        gobo_write(task, pass, GOBO_EFFECT_OUTPUT, add_result(task, source));
    for (uint32_t i = 0; i < own->reads.count; i++) {
        const web_image *image = &effect->images.items[own->reads.items[i].image];
        if (!gobo_input(task, image->port))
            return gobo_fail_with(task, GOBO_ERROR_MISSING, "%s", image->if_unwired);
        gobo_read(task, pass, own->reads.items[i].slot, gobo_input(task, image->port));
    }
    for (uint32_t i = 0; i < self->buffers.count; i++)
        if (use_buffer(task, pass, &self->buffers.items[i]) != GOBO_OK)
            return GOBO_FAILED;
    gobo_add_pipeline(task, pass, .compute = &own->compute);
    if (self->writes_result && source && !has_fixed_size(task))
        add_resting_pass(task);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    if (id == PASS_REST)
        return;
    const compute *self = task->state;
    uint32_t count = ((const build *)task->build)->count;
    web_bind_uniforms(task, cmd,
                      &(fx_pass){.target = self->effect.images.items[WEB_BLACK].picture});
    if (count)
        cmd->api->dispatch(cmd, (count - 1) / self->group_size + 1, 1, 1);
    else if (self->writes_result)
        gobo_effect_dispatch(task, cmd);
}

/* It takes a shader that declares a storage buffer. */
static uint32_t test_file(gobo_candidate *candidate)
{
    shader_find_stage(candidate);
    for (const char *at = candidate->text; (at = web_find_word(at, "buffer")); at++) {
        const char *name = at + strlen("buffer");
        name += strspn(name, " \t\r\n");
        const char *rest = name + strspn(name, FX_WORD_LETTERS);
        if (rest > name && rest[strspn(rest, " \t\r\n")] == '{' &&
            web_has_function(candidate->text, "void", "main"))
            return GOBO_MATCH_EXTENSION + 2;
    }
    return GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".glsl", ".comp", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : NULL;
}

const gobo_task_type compute_type = {
    .size = sizeof(gobo_task_type),
    .id = "compute",
    .doc = "A compute shader in one GLSL file, whose storage buffers are ports",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .tables = &tables,
    .state_size = sizeof(compute),
    .build_size = sizeof(build),
    .init = init,
    .record = record,
    .execute = execute,
    .extension = extension,
};
