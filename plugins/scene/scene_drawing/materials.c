/* Materials: a copy of what describes each, and which of them move objects. */
#include "drawing.h"

enum {
    MOST_CONSTANTS = 256
};

static const char *const *keep_names(gobo_task *task, const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    const char **copy = names ? task->host->alloc(task, (count + 1) * sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = keep_text(task, names[i]);
    return copy;
}

static const gobo_shader *keep_shader(gobo_task *task, const gobo_shader *theirs)
{
    if (!theirs)
        return NULL;
    gobo_shader shader;
    gobo_copy_struct(&shader, sizeof shader, theirs);
    bool validated = shader.code && shader.validated_end == shader.code + shader.bytes / 4;
    shader.code = keep_copy(task, shader.code, shader.bytes);
    shader.validated_end = validated && shader.code ? shader.code + shader.bytes / 4 : NULL;
    return keep_copy(task, &shader, sizeof shader);
}

static void keep_pipeline(gobo_task *task, gobo_pipeline_desc *desc,
                          const gobo_pipeline_desc *theirs, bool with_vertex)
{
    gobo_copy_struct(desc, sizeof *desc, theirs);
    uint32_t count = desc->constants ? desc->constant_count : 0;
    if (count > MOST_CONSTANTS)
        gobo_fail_with(task, GOBO_ERROR_LIMIT, "add_material: it has more than %d constants",
                       MOST_CONSTANTS);
    /* There is room in front for the constants that a drawing sets. */
    uint32_t *constants =
        task->host->alloc(task, (GOBO_MATERIAL_CONSTANT + (uint64_t)count) * sizeof *constants);
    if (constants && count)
        memcpy(constants + GOBO_MATERIAL_CONSTANT, desc->constants, count * sizeof *constants);
    desc->constants = constants;
    desc->constant_count = GOBO_MATERIAL_CONSTANT + count;
    desc->globals = keep_names(task, desc->globals);
    desc->outputs = keep_names(task, desc->outputs);
    desc->compute = NULL;
    desc->vertex = with_vertex ? keep_shader(task, desc->vertex) : NULL;
    desc->fragment = keep_shader(task, desc->fragment);
}

static void add_mover(gobo_task *task, scene_build *build, material *mover, const char *query)
{
    if (!mover->pipeline.vertex)
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                       "add_material: it has `moves`, but no vertex shader");
    if (build->mover_count == MOVERS) {
        gobo_fail_with(task, GOBO_ERROR_LIMIT, "add_material: more than %d materials move objects",
                       MOVERS - 1);
        return;
    }
    selection_create(task, build, &mover->moves, query);
    build->movers[build->mover_count++] = mover;
    do /* FNV-1a, which takes in the final zero too */
        build->movers_hash = (build->movers_hash ^ (uint8_t)*query ^ 1u << 8) * 0x100000001b3u;
    while (*query++);
}

gobo_resource material_add(gobo_task *task, const gobo_material_desc *theirs)
{
    gobo_material_desc desc;
    gobo_copy_struct(&desc, sizeof desc, theirs);
    if (desc.push_bytes > GOBO_PUSH_BYTES)
        gobo_fail_with(task, GOBO_ERROR_LIMIT,
                       "add_material: %u bytes of push constants are more than %d", desc.push_bytes,
                       GOBO_PUSH_BYTES);
    gobo_resource handle =
        task->graph->add_value(task, &scene_extension, GOBO_MATERIAL,
                               desc.name ? desc.name : "material", sizeof(material));
    scene_build *build = handle ? build_of(task) : NULL;
    material *it = build ? task->graph->value(task, &scene_extension, GOBO_MATERIAL, handle) : NULL;
    if (!it)
        return 0;
    *it = (material){task,
                     gobo_info(task, handle).name,
                     desc.flags,
                     .push = desc.push,
                     .push_bytes = desc.push_bytes,
                     .displacement = desc.displacement};
    /* A description that ends before `moves` comes from an SDK in which `vertex` had no meaning. */
    keep_pipeline(task, &it->pipeline, desc.pipeline,
                  theirs && theirs->size > offsetof(gobo_material_desc, moves));
    if (desc.moves)
        add_mover(task, build, it, desc.moves);
    if (desc.displacement) {
        it->next_displacing = build->displacing;
        build->displacing = it;
    }
    return handle;
}

void material_add_use(gobo_task *task, gobo_resource handle, const gobo_use_desc *theirs)
{
    material_use *use = task->host->alloc(task, sizeof *use);
    material *it = use ? task->graph->value(task, &scene_extension, GOBO_MATERIAL, handle) : NULL;
    if (!it)
        return;
    gobo_copy_struct(&use->desc, sizeof use->desc, theirs);
    use->desc.resource = gobo_info(task, use->desc.resource).handle;
    if (use->desc.access > GOBO_WRITE)
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                       "material_use: a material only reads and writes through its shader");
    use->next = it->uses;
    it->uses = use;
}
