#include "visibility.h"

#include "surfaces.comp.h"
#include "triangles.frag.h"

static bool has_room(const gobo_scene_shape *shape)
{
    const uint32_t needed = GOBO_SHAPE_HAS_TEXTURES | GOBO_SHAPE_PACKS_TRIANGLES;
    return (shape->flags & needed) == needed;
}

bool visibility_is_possible(gobo_task *task, gobo_resource objects)
{
    /* The compute pass knows only the triangles that the host stores. */
    static const gobo_filter others = {.kinds = GOBO_KIND_SOLID,
                                       .with = GOBO_FEATURE_NO_AREA | GOBO_FEATURE_MESH |
                                               GOBO_FEATURE_MOVED};
    const gobo_scene_api *scene = gobo_scene_of(task);
    /* gl_PrimitiveID counts as a part of geometry shaders. */
    return has_room(scene->shape(task)) && task->gpu->has_feature(task, "geometryShader") &&
           !scene->can_hold(task, objects, &others);
}

/* A scene can outgrow a build that could not be replaced. Nothing is drawn then. */
static void draw_triangles(gobo_cmd *cmd, void *user)
{
    const visibility *self = user;
    const gobo_scene_state *state = self->scene->state(cmd->task);
    if (!has_room(state->shape))
        return;
    cmd->api->bind_camera(cmd, self->camera);
    gobo_push(cmd, &state->triangle_bits);
    self->scene->draw(cmd, self->drawing);
}

static void read_materials(gobo_cmd *cmd, void *user)
{
    const visibility *self = user;
    /* A slot needs a texture even where the shader has been told not to write it. */
    for (uint32_t slot = 0; slot < SURFACE_TEXTURES; slot++)
        if (!self->textures[slot])
            cmd->api->bind(cmd, slot, GOBO_REGION(self->textures[SURFACE_NORMAL]), 0);
    cmd->api->bind_camera(cmd, self->camera);
    gobo_push(cmd, &self->scene->state(cmd->task)->triangle_bits);
    gobo_dispatch_over(cmd, self->textures[SURFACE_NORMAL]);
}

void visibility_record(gobo_task *task, visibility *self)
{
    static const float nothing[4] = {0};
    uint32_t written = 0;
    for (uint32_t slot = 0; slot < SURFACE_TEXTURES; slot++)
        written |= (uint32_t)(self->textures[slot] != 0) << slot;
    gobo_resource *triangles = &self->textures[SURFACE_ID];
    if (!*triangles)
        *triangles = gobo_add_texture(task, .name = "triangles", .like = self->depth,
                                      .format = GOBO_FORMAT_R32UI, .samples = 1);
    self->scene = gobo_scene_of(task);

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "triangles",
                                   .execute = draw_triangles, .user = self);
    gobo_use(task, pass, .resource = self->camera);
    gobo_use(task, pass, .access = GOBO_COLOR_TARGET, .flags = GOBO_USE_CLEAR,
             .resource = *triangles, .clear = nothing);
    gobo_depth_target(task, pass, self->depth);
    gobo_resource material =
        gobo_add_material(task, .name = "triangles",
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &triangles_frag));
    self->drawing = gobo_add_drawing(task, pass, .objects = self->objects, .material = material,
                                     .filter.kinds = GOBO_KIND_SOLID);

    pass = gobo_add_pass(task, .name = "surfaces", .execute = read_materials, .user = self);
    gobo_use(task, pass, .resource = self->camera);
    for (uint32_t slot = 0; slot < SURFACE_ID; slot++)
        if (self->textures[slot])
            gobo_overwrite(task, pass, slot, self->textures[slot]);
    gobo_write(task, pass, SURFACE_ID, *triangles);
    gobo_add_pipeline(task, pass, .compute = &surfaces_comp, .constants = &written,
                      .constant_count = 1);
}
