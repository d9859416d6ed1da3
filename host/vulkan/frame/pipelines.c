/* A pass's pipelines: fitting them to its targets and to the graph's global bindings. */
#include "vulkan/frame/internal.h"

#include "cover.vert.h"

#include <stdlib.h>
#include <string.h>

enum {
    ZERO_BYTES = 1 << 16,
    MOST_CONSTANTS = 1024
};

static uint32_t find_target(const gobo_build_pass *pass, const char *output)
{
    bool color = gobo_text_equal(output, "color");
    for (uint32_t i = 0; i < pass->color_count; i++) {
        const char *name = pass->colors[i]->resource->scene_output;
        if (color ? !name : name && gobo_text_equal(name, output))
            return i;
    }
    return UINT32_MAX;
}

/* Locations that write no target take the numbers that are left, where nothing is attached or
 * written. */
static void place_outputs(const gobo_build_pass *pass, const char *const *outputs,
                          uint8_t locations[GOBO_COLOR_TARGETS])
{
    uint32_t taken = 0, placed = 0;
    for (uint32_t i = 0; i < GOBO_COLOR_TARGETS && (!outputs || outputs[i]); i++) {
        uint32_t target = outputs ? find_target(pass, outputs[i]) : i;
        if (target == UINT32_MAX || taken >> target & 1)
            continue;
        locations[i] = (uint8_t)target;
        taken |= 1u << target;
        placed |= 1u << i;
    }
    for (uint32_t i = 0, spare = GOBO_COLOR_TARGETS; i < GOBO_COLOR_TARGETS; i++) {
        if (placed >> i & 1)
            continue;
        while (taken >> --spare & 1)
            continue;
        locations[i] = (uint8_t)spare;
    }
}

static bool describe_targets(const gobo_node *node, const gobo_build_pass *pass,
                             const gobo_pipeline_desc *desc, gobo_program_targets *targets,
                             gobo_error *why)
{
    targets->color_count = (uint8_t)pass->color_count;
    targets->samples = (uint8_t)pass->samples;
    targets->depth = pass->depth ? (uint8_t)pass->depth->resource->format : 0;
    targets->depth_read_only = pass->depth && pass->depth->access == GOBO_DEPTH_TEST;
    place_outputs(pass, desc->outputs, targets->locations);
    for (uint32_t i = 0; i < pass->color_count; i++) {
        const gobo_res *target = pass->colors[i]->resource;
        targets->colors[i] = (uint8_t)target->format;
        if (desc->outputs && target->scene_output)
            targets->unblended |= (uint8_t)(1u << i);
        else if ((desc->blend || desc->blend_alpha) &&
                 !(node->runtime->format_can[target->format] & GOBO_CAN_BLEND))
            return gobo_error_as(why, UNSUPPORTED,
                                 "this device cannot blend into '%s', which is %s", target->name,
                                 gobo_formats[target->format].name);
    }
    for (uint32_t i = 0; desc->outputs && i < pass->color_count; i++) {
        bool named = false;
        for (uint32_t j = 0; j < GOBO_COLOR_TARGETS && desc->outputs[j]; j++)
            named |= find_target(pass, desc->outputs[j]) == i;
        targets->unwritten |= (uint8_t)(!named << i);
    }
    return true;
}

/* One buffer, and a texture for each shape in floats, both integers and depth. Made on first use.
 */
gobo_object *gobo_zeros_for(gobo_engine *engine, const gobo_binding *binding, gobo_error *why)
{
    gobo_object_desc desc = {.name = "zeros", .bytes = ZERO_BYTES};
    uint32_t index = 0;
    if (!gobo_binding_is_buffer(binding)) {
        static const gobo_format formats[] = {GOBO_FORMAT_RGBA8, GOBO_FORMAT_R32UI,
                                              GOBO_FORMAT_R32I, GOBO_FORMAT_D16};
        bool cube = binding->view_type == VK_IMAGE_VIEW_TYPE_CUBE ||
                    binding->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
        uint32_t shape = cube                                          ? GOBO_SHAPE_CUBE
                         : binding->view_type == VK_IMAGE_VIEW_TYPE_3D ? GOBO_SHAPE_3D
                                                                       : GOBO_SHAPE_2D;
        uint32_t kind = binding->shadow ? 3 : binding->integer + binding->is_signed;
        desc = (gobo_object_desc){"zeros", formats[kind], shape, 1, 1, cube ? 6 : 1};
        index = 1 + 4 * shape + kind;
    }
    if (!engine->zeros[index]) {
        gobo_object *zeros = gobo_object_create(engine->device, &desc, why);
        if (!zeros || !gobo_object_fill(zeros, NULL, NULL, why)) {
            gobo_object_release(zeros);
            return NULL;
        }
        engine->zeros[index] = zeros;
    }
    gobo_object *zeros = engine->zeros[index];
    return !zeros->image || gobo_object_whole_view(zeros, binding->view_type, why) ? zeros : NULL;
}

static const gobo_pass_use *read_global(gobo_node *node, gobo_build_pass *pass,
                                        const gobo_shared *global)
{
    const gobo_res *resource = global->resource;
    uint32_t layers = resource->shape == GOBO_SHAPE_3D ? 1 : resource->layers;
    for (const gobo_pass_use *use = pass->uses; use; use = use->next)
        if (use->attached == resource && use->access == GOBO_READ &&
            use->sampler == global->sampler && use->mips == resource->mips && use->layers == layers)
            return use;
    return gobo_pass_add_use(node, pass,
                             &(gobo_use_desc){.access = GOBO_READ,
                                              .resource = gobo_res_handle(resource),
                                              .sampler = global->sampler});
}

static bool bind_global(gobo_node *node, gobo_build_pipeline *pipeline, const gobo_binding *binding,
                        const char *const *names, gobo_error *why)
{
    uint32_t index = binding->number - GOBO_BINDING_GLOBALS;
    if (index >= pipeline->global_count)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "its shaders use binding %u, but its `globals` name only %u",
                             binding->number, pipeline->global_count);
    if (binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
        binding->type == VK_DESCRIPTOR_TYPE_SAMPLER || binding->multisampled)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "global binding '%s' can only be sampled, with one sample",
                             names[index]);
    const gobo_shared *global = gobo_shared_find(&node->build->globals, names[index]);
    if (!global)
        return (pipeline->zeros[index] = gobo_zeros_for(gobo_engine_of(node), binding, why)) !=
               NULL;
    pipeline->globals[index] = read_global(node, pipeline->pass, global);
    return pipeline->globals[index] &&
           (gobo_use_suits(pipeline->globals[index], binding, why) ||
            gobo_error_prefix(why, "global binding '%s': ", names[index]));
}

/* The plugin's shader need not outlast the call. False fails the node. */
static bool keep_source(gobo_node *node, gobo_build_pipeline *pipeline,
                        const gobo_pipeline_desc *desc)
{
    gobo_shader theirs;
    gobo_struct_read(&theirs, sizeof theirs, desc->compute);
    uint32_t words = theirs.bytes / 4, count = desc->constants ? desc->constant_count : 0;
    struct {
        gobo_pipeline_desc desc;
        gobo_shader shader;
    } *kept = gobo_node_alloc(node, 1, sizeof *kept);
    uint32_t *code = gobo_node_alloc(node, (size_t)words + count, sizeof *code);
    if (!kept || !code)
        return false;
    if (count)
        memcpy(code + words, desc->constants, count * sizeof *code);
    kept->shader =
        (gobo_shader){sizeof theirs, theirs.bytes, memcpy(code, theirs.code, theirs.bytes)};
    kept->desc = (gobo_pipeline_desc){sizeof *desc, count, code + words, &kept->shader};
    pipeline->source = &kept->desc;
    return true;
}

static bool fit(gobo_node *node, gobo_build_pipeline *pipeline, gobo_pipeline_desc desc,
                gobo_error *why)
{
    gobo_build_pass *pass = pipeline->pass;
    pipeline->culling = desc.flags & GOBO_CULLING_FLAGS;
    bool raster = pass->kind == GOBO_PASS_RASTER;
    if (raster ? desc.compute != NULL
               : pass->kind != GOBO_PASS_COMPUTE || !desc.compute || desc.vertex || desc.fragment)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "expected a compute shader alone in a compute pass, or vertex "
                             "and fragment shaders in a raster pass");
    while (desc.globals && pipeline->global_count <= GOBO_GLOBALS &&
           desc.globals[pipeline->global_count])
        pipeline->global_count++;
    if (pipeline->global_count > GOBO_GLOBALS || desc.constant_count > MOST_CONSTANTS)
        return gobo_error_as(why, LIMIT, "it has more than %d globals or %d constants",
                             GOBO_GLOBALS, MOST_CONSTANTS);
    gobo_program_targets targets = {0};
    if (raster && !describe_targets(node, pass, &desc, &targets, why))
        return false;
    desc.vertex = raster && !desc.vertex ? &cover_vert : desc.vertex;
    pipeline->program =
        gobo_program_get(gobo_engine_of(node)->device, &desc, raster ? &targets : NULL, why);
    if (!pipeline->program)
        return false;

    const gobo_reflection *reflection = &pipeline->program->reflection;
    pipeline->known =
        gobo_node_alloc(node, GOBO_MAX(reflection->binding_count, 2), sizeof *pipeline->known);
    bool fuses = !raster && !node->runtime->no_fuse &&
                 pass->flags & (GOBO_PASS_PER_PIXEL | GOBO_PASS_ONE_DISPATCH);
    if (!pipeline->known || (fuses && !keep_source(node, pipeline, &desc)))
        return gobo_error_memory(why);
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const gobo_binding *binding = &reflection->bindings[i];
        pass->vertex_textures |=
            binding->stages & VK_SHADER_STAGE_VERTEX_BIT && !gobo_binding_is_buffer(binding);
        if (binding->number >= GOBO_BINDING_GLOBALS &&
            !bind_global(node, pipeline, binding, desc.globals, why))
            return false;
    }
    return true;
}

static bool is_same_pipeline(const gobo_build_pipeline *a, const gobo_build_pipeline *b)
{
    return a->program == b->program && a->culling == b->culling &&
           a->global_count == b->global_count &&
           memcmp(a->globals, b->globals, sizeof a->globals) == 0;
}

gobo_pipeline gobo_api_add_pipeline(gobo_task *task, gobo_pass handle,
                                    const gobo_pipeline_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_build_pass *pass = gobo_node_may(node, GOBO_PHASE_RECORD, "add_pipeline")
                                ? gobo_node_pass(node, handle, "add_pipeline")
                                : NULL;
    return pass ? gobo_pipeline_add(node, pass, theirs) : 0;
}

gobo_pipeline gobo_pipeline_add(gobo_node *node, gobo_build_pass *pass,
                                const gobo_pipeline_desc *theirs)
{
    gobo_build *build = node->build;
    gobo_build_pipeline *pipeline =
        gobo_pass_seal(node, pass) ? gobo_node_alloc(node, 1, sizeof *pipeline) : NULL;
    if (!pipeline)
        return 0;
    pipeline->pass = pass;
    gobo_pipeline_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    gobo_error why;
    (void)gobo_error_memory(&why);
    if (!GOBO_PUSH(build->pipelines, pipeline) || !fit(node, pipeline, desc, &why)) {
        gobo_node_fail_code(node, gobo_error_code(&why), "a pipeline of pass '%s': %s", pass->name,
                            why.message);
        return 0;
    }
    gobo_build_pipeline **link = &pass->pipelines;
    while (*link && !is_same_pipeline(*link, pipeline))
        link = &(*link)->next;
    if (*link) {
        gobo_program_release(build->pipelines.items[--build->pipelines.count]->program);
    } else {
        pipeline->handle =
            gobo_handle(GOBO_TAG_PIPELINE, build->serial, build->pipelines.count - 1);
        *link = pipeline;
    }
    return (*link)->handle;
}

typedef struct wanted_program {
    gobo_program *program;
    const gobo_build_pass *pass;
} wanted_program;

typedef struct compilation {
    GOBO_ARRAY(wanted_program) wanted;
    _Atomic(const wanted_program *) failed;
    gobo_error error;
} compilation;

static void compile(void *user, uint32_t index)
{
    compilation *job = user;
    const wanted_program *it = &job->wanted.items[index], *none = NULL;
    gobo_error error;
    if (!job->failed && !gobo_program_compile(it->program, &error) &&
        atomic_compare_exchange_strong(&job->failed, &none, it))
        job->error = error;
}

static bool list_programs(const gobo_build *build, compilation *job)
{
    bool ok = true;
    for (uint32_t i = 0; i < build->order_count; i++) {
        const gobo_build_pass *pass = build->order[i];
        if (pass->fused && pass->runs_in[0] == i)
            ok = ok &&
                 GOBO_PUSH(job->wanted, (wanted_program){gobo_fused_program(pass->fused), pass});
        /* A pass that stands in for a copy has no source, and never runs alone. */
        bool alone = !pass->fused || (build->runtime->expects_swaps && pass->pipelines->source);
        for (const gobo_build_pipeline *pipeline = pass->pipelines;
             pipeline && alone && build->plan->states[i] != GOBO_PLAN_NEVER_NEEDED;
             pipeline = pipeline->next)
            ok = ok && GOBO_PUSH(job->wanted, (wanted_program){pipeline->program, pass});
    }
    return ok;
}

void gobo_pipelines_compile(gobo_build *build)
{
    compilation job = {0};
    if (!list_programs(build, &job))
        gobo_node_fail_memory(build->host);
    if (!build->failed)
        gobo_parallel_for(job.wanted.count, compile, &job);
    const wanted_program *failed = job.failed;
    if (failed)
        gobo_node_fail_code(failed->pass->node, gobo_error_code(&job.error),
                            "a pipeline of pass '%s': %s", failed->pass->name, job.error.message);
    free(job.wanted.items);
}
