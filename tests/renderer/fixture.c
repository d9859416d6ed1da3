#include "fixture.h"

#include "base/file.h"
#include "base/folder.h"

#include <math.h>

static const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
static const float uvs[] = {0, 1, 1, 1, 0.5f, 0};

void fixture_supply_marker(int version)
{
    char path[1024];
    snprintf(path, sizeof path, MARKERS "/marker_%d.so", version ? version : 1);
    size_t size;
    void *bytes = gobo_file_read(path, 1 << 26, &size, NULL);
    gobo_folder_make("plugins", NULL);
    bool written =
        bytes && gobo_file_write("plugins/marker.so", bytes, version ? size : size / 2, NULL);
    free(bytes);
    REQUIRE(written);
}

static void listen(void *user, uint32_t level, const char *message)
{
    fixture *self = user;
    if (level != GOBO_LOG_INFO && strstr(message, "memory"))
        self->logged_memory = true;
    if (strstr(message, "Vulkan validation") && self->validation_messages++ < 3) {
        puts(message);
        faults_print_stack();
    }
}

bool fixture_open(fixture *self, uint32_t flags)
{
    faults_install();
    self->renderer = gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .flags = flags,
                                                    .plugin_folders = GOBO_NAMES("plugins"),
                                                    .log = listen, .log_user = self),
                                          &self->error);
    return self->renderer &&
           gobo_renderer_set_picture(self->renderer, GOBO_PICTURE_LINEAR, &self->error) &&
           gobo_renderer_set_size(self->renderer, FIXTURE_SIZE, FIXTURE_SIZE, &self->error);
}

static bool fill_scene(fixture *self, gobo_scene *scene)
{
    gobo_error *error = &self->error;
    uint8_t texels[2 * 2 * 4];
    memset(texels, 200, sizeof texels);
    gobo_scene_texture texture = {sizeof texture};
    gobo_scene_material material = {sizeof material, .name = "paint", .roughness = 0.5f};
    gobo_scene_primitive shape = {sizeof shape, .vertex_count = 3, .positions = corners,
                                  .uvs = {uvs}};
    gobo_scene_node node = {sizeof node, .name = "shape"}, sun = {sizeof sun};
    texture.image = gobo_scene_add_image(scene, &(gobo_image){2, 2, .pixels = texels}, error);
    material.maps[0].texture = texture.image ? gobo_scene_add_texture(scene, &texture, error) : 0;
    self->material = shape.material =
        material.maps[0].texture ? gobo_scene_add_material(scene, &material, error) : 0;
    self->mesh = node.mesh = shape.material ? gobo_scene_add_mesh(scene, &shape, error) : 0;
    self->node = node.mesh ? gobo_scene_add_node(scene, &node, error) : 0;
    self->light = sun.light =
        self->node ? gobo_scene_add_light(scene, GOBO_DESC(gobo_scene_light, .intensity = 2), error)
                   : 0;
    return sun.light && gobo_scene_add_node(scene, &sun, error);
}

bool fixture_make_scene(fixture *self)
{
    gobo_scene *scene = gobo_scene_create(&self->error);
    bool ok = scene && fill_scene(self, scene) &&
              gobo_renderer_set_view(self->renderer, GOBO_DESC(gobo_view, .eye = {0, 0, 3}),
                                     &self->error);
    if (ok)
        gobo_renderer_set_scene(self->renderer, scene);
    gobo_scene_release(scene);
    return ok;
}

bool fixture_use_plain_sky(fixture *self)
{
    uint8_t grey[2 * 4];
    memset(grey, 60, sizeof grey);
    return gobo_renderer_set_environment(self->renderer, GOBO_ENVIRONMENT_IMAGE,
                                         &(gobo_image){2, 1, .pixels = grey}, &self->error);
}

bool fixture_load_large_graph(fixture *self)
{
    gobo_renderer *renderer = self->renderer;
    return gobo_graph_load(renderer, "volumetric", &self->error) &&
           gobo_graph_set_param(renderer, "shadows", "size", "64", &self->error) &&
           gobo_graph_set_param(renderer, "volumetric", "method", "froxel", &self->error) &&
           gobo_graph_set_param(renderer, "volumetric", "quality", "low", &self->error);
}

bool fixture_change_scene(fixture *self, int step)
{
    gobo_scene *scene = gobo_renderer_scene(self->renderer);
    gobo_error *error = &self->error;
    float amount = (float)(step % 4) / 8, moved[GOBO_COUNT(corners)];
    for (size_t i = 0; i < GOBO_COUNT(corners); i++)
        moved[i] = corners[i] * (1 + amount);
    gobo_scene_material material = {sizeof material};
    if (!gobo_scene_get_material(scene, self->material, &material, error))
        return false;
    material.base_color[0] = 1 - amount;
    return gobo_scene_set_material(scene, self->material, &material, error) &&
           gobo_scene_set_transform(scene, self->node,
                                    &(gobo_scene_transform){.translation = {amount}}, error) &&
           gobo_scene_set_light(scene, self->light,
                                GOBO_DESC(gobo_scene_light, .intensity = 2 + amount), error) &&
           gobo_scene_set_primitive(scene, self->mesh, 0,
                                    GOBO_DESC(gobo_scene_primitive, .vertex_count = 3,
                                              .positions = moved, .uvs = {uvs},
                                              .material = self->material),
                                    error);
}

static void keep_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)number;
    fixture *self = user;
    if (picture->width == FIXTURE_SIZE && picture->height == FIXTURE_SIZE)
        memcpy(self->picture, picture->pixels, sizeof self->picture);
}

bool fixture_draw(fixture *self)
{
    memset(self->picture, 0, sizeof self->picture);
    return gobo_renderer_render(
               self->renderer,
               GOBO_DESC(gobo_frame_desc, .picture = keep_picture, .picture_user = self, .cut = 1),
               &self->error) &&
           gobo_renderer_finish(self->renderer, &self->error);
}

void fixture_close(fixture *self)
{
    gobo_renderer_destroy(self->renderer);
    self->renderer = NULL;
    CU_ASSERT_EQUAL(self->validation_messages, 0);
    uint32_t leaked = faults_live_blocks(true);
    if (leaked) {
        puts("were leaked; the latest failure was at");
        faults_print_stack();
    }
    REQUIRE(!leaked);
}

int fixture_marker_shown(const fixture *self)
{
    const float *pixel = self->picture;
    return pixel[0] == 0.5f && pixel[2] == 0.25f ? (int)lroundf(pixel[1] * 8) : 0;
}
