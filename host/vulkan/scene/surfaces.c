/* Scene outputs by way of a visibility buffer (Burns and Hunt, "The Visibility Buffer: A
 * Cache-Friendly Approach to Deferred Shading", 2013). */
#include "vulkan/scene/list.h"

#include "surfaces.comp.h"
#include "triangles.frag.h"

#include <string.h>

/* The slots of surfaces.comp. */
enum {
    NORMAL,
    ALBEDO,
    MATERIAL,
    EMISSIVE,
    VELOCITY,
    TRIANGLES,
    SLOTS
};

typedef struct surfaces {
    gobo_resource camera, textures[SLOTS];
    gobo_drawing drawing;
} surfaces;

uint32_t gobo_surfaces_rate(gobo_task *task, gobo_resource objects)
{
    static const gobo_filter no_area = {.kinds = GOBO_KIND_SOLID, .with = GOBO_FEATURE_NO_AREA};
    gobo_node *node = gobo_node_of(task);
    const gobo_res *list =
        gobo_node_may(node, GOBO_PHASE_RECORD, "rate_surfaces")
            ? gobo_node_resource_of_kind(node, objects, GOBO_OBJECTS, "rate_surfaces")
            : NULL;
    if (!list || !((const gobo_world_shape *)node->build->world_shape)->indexable ||
        gobo_list_with_meshes(list->value) || gobo_list_can_hold(task, objects, &no_area))
        return GOBO_SURFACES_IMPOSSIBLE;
    return gobo_world_of(task)->device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU
               ? GOBO_SURFACES_SLOWER
               : GOBO_SURFACES_FASTER;
}

/* A scene can outgrow a build that could not be replaced. Nothing is drawn then. */
static void draw_triangles(gobo_cmd *cmd, void *user)
{
    const surfaces *self = user;
    const gobo_world *world = gobo_exec_of(cmd)->engine->world;
    if (!world->shape.indexable)
        return;
    cmd->api->bind_camera(cmd, self->camera);
    gobo_push(cmd, &world->index.triangle_bits);
    gobo_drawing_draw(cmd, self->drawing);
}

static void read_materials(gobo_cmd *cmd, void *user)
{
    const surfaces *self = user;
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_world *world = exec->engine->world;
    /* A slot needs a texture even where the shader has been told not to write it. */
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        if (!self->textures[slot])
            cmd->api->bind(cmd, slot, GOBO_REGION(self->textures[NORMAL]), 0);
    cmd->api->bind_camera(cmd, self->camera);
    gobo_push(cmd, &world->index.triangle_bits);
    if (!world->shape.indexable || !gobo_exec_prepare(exec))
        return;
    exec->vk->vkCmdBindDescriptorSets(exec->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                      exec->pipeline->program->layout, 1, 1, &world->index.set, 0,
                                      NULL);
    gobo_dispatch_over(cmd, self->textures[NORMAL]);
}

static gobo_pass add_pass(gobo_task *task, uint32_t kind, const char *name,
                          void (*execute)(gobo_cmd *cmd, void *user), surfaces *self)
{
    gobo_pass handle = gobo_add_pass(task, .kind = kind, .name = name);
    gobo_build_pass *pass =
        handle ? gobo_node_pass(gobo_node_of(task), handle, "add_surfaces") : NULL;
    if (pass) {
        pass->execute = execute;
        pass->user = self;
    }
    gobo_use(task, handle, .access = GOBO_READ, .resource = self->camera);
    return handle;
}

static void add_compute_pass(gobo_task *task, surfaces *self, bool wants_id)
{
    gobo_pass pass = add_pass(task, GOBO_PASS_COMPUTE, "surfaces", read_materials, self);
    uint32_t written = (uint32_t)wants_id << TRIANGLES;
    for (uint32_t slot = 0; slot < TRIANGLES; slot++) {
        if (self->textures[slot])
            gobo_overwrite(task, pass, slot, self->textures[slot]);
        written |= (uint32_t)(self->textures[slot] != 0) << slot;
    }
    gobo_write(task, pass, TRIANGLES, self->textures[TRIANGLES]);
    gobo_program_extras extras;
    memset(&extras, 0, sizeof extras);
    extras.sets[0] = gobo_world_of(task)->index.layout;
    gobo_node_add_pipeline(gobo_node_of(task), pass,
                           GOBO_DESC(gobo_pipeline_desc, .compute = &surfaces_comp,
                                     .constants = &written, .constant_count = 1),
                           &extras);
}

static bool check_textures(gobo_task *task, const gobo_surfaces_desc *desc)
{
    const gobo_resource textures[] = {desc->depth,    desc->normal,   desc->albedo, desc->material,
                                      desc->emissive, desc->velocity, desc->id};
    gobo_node *node = gobo_node_of(task);
    gobo_resource_info depth = gobo_info(task, desc->depth);
    for (uint32_t i = 0; i < GOBO_COUNT(textures); i++) {
        gobo_resource_info info = textures[i] ? gobo_info(task, textures[i]) : depth;
        if (info.width != depth.width || info.height != depth.height || info.samples > 1)
            gobo_node_fail(node, "add_surfaces: '%s' must have one sample and the depth's size",
                           info.name);
    }
    if (!desc->normal || (desc->id && gobo_info(task, desc->id).format != GOBO_FORMAT_R32UI))
        gobo_node_fail(node, "add_surfaces: it needs `normal`, and an `id` must be r32ui");
    return !*node->failed;
}

void gobo_surfaces_add(gobo_task *task, const gobo_surfaces_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_surfaces_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (gobo_surfaces_rate(task, desc.objects) == GOBO_SURFACES_IMPOSSIBLE) {
        gobo_node_fail(node,
                       "add_surfaces: rate_surfaces says that it is impossible for this list");
        return;
    }
    surfaces *self = check_textures(task, &desc) ? gobo_node_alloc(node, 1, sizeof *self) : NULL;
    if (!self)
        return;
    /* Objects' ids take the place of their triangles'. */
    gobo_resource triangles = desc.id
                                  ? desc.id
                                  : gobo_add_texture(task, .name = "triangles", .like = desc.depth,
                                                     .format = GOBO_FORMAT_R32UI, .samples = 1);
    *self = (surfaces){
        desc.camera,
        {desc.normal, desc.albedo, desc.material, desc.emissive, desc.velocity, triangles}};

    static const float nothing[4] = {0};
    gobo_pass pass = add_pass(task, GOBO_PASS_RASTER, "triangles", draw_triangles, self);
    gobo_use(task, pass, .access = GOBO_COLOR_TARGET, .flags = GOBO_USE_CLEAR,
             .resource = triangles, .clear = nothing);
    gobo_use(task, pass, .access = GOBO_DEPTH_TARGET, .resource = desc.depth);
    gobo_resource material =
        gobo_add_material(task, .name = "triangles",
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &triangles_frag));
    self->drawing = gobo_add_drawing(task, pass, .objects = desc.objects, .material = material,
                                     .filter.kinds = GOBO_KIND_SOLID);
    add_compute_pass(task, self, desc.id != 0);
}
