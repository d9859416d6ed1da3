/* A camera of your own: a flat mirror. Sub-tasks draw the scene as the view's image in the mirror
 * sees it, and a rectangle in the scene then shows that picture. Both of its sides reflect. It is
 * no object, so it casts no shadow, and other mirrors do not show it. */
#include <gobo/camera.h>
#include <gobo/effect.h>
#include <gobo/lighting.h>

#include "planar_mirror.frag.h"
#include "planar_mirror.vert.h"

enum {
    TARGET,
    DEPTH,
    OBJECTS,
    OUTPUT
};
enum {
    POSITION,
    NORMAL,
    SIZE,
    TINT
};
enum {
    AIM_PASS,
    GLASS_PASS
};
enum {
    COLOR_SLOT,
    DEPTH_SLOT
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target", .doc = "The colour to draw over", .fallback = "scene_color"},
    [DEPTH] = GOBO_DEPTH_PORT,
    [OBJECTS] = {.name = "objects", .doc = "What the mirror can show", .kind = GOBO_OBJECTS},
    [OUTPUT] = {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    /* The flag converts what the user types to the world, however far off the scene lies. */
    [POSITION] = {.name = "position",
                  .doc = "Of its centre, once it has a size",
                  .type = GOBO_PARAM_VECTOR,
                  .flags = GOBO_PARAM_POSITION,
                  .initial = "0,0,0"},
    [NORMAL] = {.name = "normal",
                .doc = "The way that it faces",
                .type = GOBO_PARAM_VECTOR,
                .initial = "0,0,1"},
    [SIZE] = {.name = "size",
              .doc = "Width and height; 0: it stands behind the scene, and is as large",
              .type = GOBO_PARAM_VECTOR,
              .components = 2,
              .initial = "0,0",
              .max = 1e6},
    [TINT] = {.name = "tint",
              .doc = "The share of light that it reflects",
              .type = GOBO_PARAM_COLOR,
              .initial = "0.8,0.85,0.85",
              .max = 1},
};

/* The shaders' push constants, as in planar_mirror.glsl. */
typedef struct glass {
    float to_world[16];
    float centre[4], half_sides[2][4], tint[4];
} glass;

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource camera;
    glass glass;
} build;

/* A bundled task that draws through the mirror's camera, into the mirror's textures. */
static gobo_task *add_drawer(gobo_task *task, const char *name, const char *type,
                             gobo_resource color, gobo_resource depth)
{
    const build *made = task->build;
    gobo_task *sub = gobo_subtask(task, name, type);
    gobo_connect(task, sub, "camera", made->camera);
    gobo_connect(task, sub, "target", color);
    gobo_connect(task, sub, "depth", depth);
    return sub;
}

static void record_objects(gobo_task *task, const char *which, gobo_resource objects,
                           gobo_resource color, gobo_resource depth)
{
    gobo_task *sub = add_drawer(task, which, "object_renderer", color, depth);
    gobo_connect(task, sub, "objects", objects);
    gobo_set(task, sub, "draw", which);
    gobo_record_subtask(task, sub);
}

static gobo_status record(gobo_task *task)
{
    /* A CPU pass aims the camera in each frame. */
    build *made = task->build;
    made->scene = gobo_scene_of(task);
    made->camera = task->graph->add_camera(task, "reflected");
    gobo_pass aim = gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "aim", .id = AIM_PASS);
    gobo_use(task, aim, .access = GOBO_WRITE, .resource = made->camera);

    /* Cull and draw as the default graph does. Lights and shadows need no wiring. */
    gobo_resource target = gobo_input(task, TARGET);
    gobo_resource color = gobo_add_texture(task, .name = "color", .like = target);
    gobo_resource depth =
        gobo_add_texture(task, .name = "depth", .like = target, .format = GOBO_FORMAT_D32F);
    gobo_resource seen = gobo_add_list(task, .name = "seen", .source = gobo_input(task, OBJECTS),
                                       .cameras = &made->camera, .camera_count = 1);
    record_objects(task, "opaque", seen, color, depth);
    gobo_record_subtask(task, add_drawer(task, "sky", "sky", color, depth));
    record_objects(task, "transparent", seen, color, depth);

    /* The glass writes depth and scene outputs, or later tasks would work on what it hides. The
     * bias lets it win against a wall or a floor in the same plane. */
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "glass", .id = GLASS_PASS);
    gobo_color_target(task, pass, target);
    gobo_target_scene_outputs(task, pass, 0);
    gobo_depth_target(task, pass, gobo_input(task, DEPTH));
    gobo_read(task, pass, COLOR_SLOT, color);
    gobo_read(task, pass, DEPTH_SLOT, depth);
    gobo_use(task, pass, .access = GOBO_READ, .resource = made->camera);
    gobo_add_pipeline(task, pass, .vertex = &planar_mirror_vert, .fragment = &planar_mirror_frag,
                      .outputs = GOBO_NAMES(GOBO_SCENE_OUTPUTS), .topology = GOBO_TRIANGLE_STRIP,
                      .depth_bias = 64, .depth_slope_bias = 0.06f);
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

/* Works out the rectangle from the parameters, and gives its plane. */
static void place_glass(gobo_task *task, float plane[4])
{
    build *made = task->build;
    glass *out = &made->glass;

    /* A camera that looks against the normal has the axes that we need, in its rows. */
    const float zero[3] = {0}, z[3] = {0, 0, 1}, *normal = gobo_vector(task, NORMAL);
    gobo_camera_block axes;
    gobo_camera_look_at(&axes, gobo_dot3(normal, normal) > 0 ? normal : z, zero, NULL);

    /* Half of the scene's extent along each of them. */
    const gobo_scene_state *scene = made->scene->state(task);
    float extent[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            extent[axis] += fabsf(axes.view[4 * i + axis]) * (scene->max[i] - scene->min[i]) / 2;
    extent[0] = fmaxf(extent[0], extent[2]); /* a deep scene needs a wide mirror */

    const float *size = gobo_vector(task, SIZE);
    bool fit = size[0] == 0 && size[1] == 0;
    for (int i = 0; i < 3; i++) {
        plane[i] = axes.view[4 * i + 2];
        out->centre[i] = fit ? (scene->min[i] + scene->max[i]) / 2 - plane[i] * extent[2]
                             : gobo_vector(task, POSITION)[i];
        for (int axis = 0; axis < 2; axis++)
            out->half_sides[axis][i] =
                axes.view[4 * i + axis] * (fit ? extent[axis] : size[axis] / 2);
        out->tint[i] = gobo_vector(task, TINT)[i];
    }
    plane[3] = -gobo_dot3(plane, out->centre);
}

static void aim_camera(gobo_task *task, gobo_cmd *cmd)
{
    const build *made = task->build;
    float plane[4];
    place_glass(task, plane);

    /* Starting from the view keeps its lens and its jitter, so the two pictures' texels match. */
    gobo_camera_block camera = *task->camera;
    gobo_camera_reflect(&camera, plane);

    /* Keep only what is on the viewer's side, by a margin that drops a wall in the same plane. */
    const float margin = 1e-4f;
    float away = gobo_dot3(plane, task->camera->position) + plane[3];
    float side = camera.orthographic ? gobo_dot3(plane, &task->camera->inverse_view[8]) : away;
    for (int i = 0; i < 4; i++)
        plane[i] *= side < 0 ? -1.0f : 1.0f;
    plane[3] -= margin * fabsf(away);
    gobo_camera_clip(&camera, plane);
    cmd->api->set_camera(cmd, made->camera, &camera);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    if (pass == AIM_PASS) {
        aim_camera(task, cmd);
        return;
    }
    build *made = task->build;
    memcpy(made->glass.to_world, cmd->api->get_camera(cmd, made->camera)->inverse_view_projection,
           sizeof made->glass.to_world);
    gobo_push(cmd, &made->glass);
    cmd->api->draw(cmd, 4, 1, 0);
}

/* It follows ambient_occlusion and comes before transparent objects, which its depth can hide. */
GOBO_PLUGIN(.name = "planar_mirror", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "planar_mirror", .doc = "Puts a flat mirror in the scene",
                               .stage = GOBO_STAGE_AFTER_OPAQUE,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(build), .record = record, .execute = execute)))
