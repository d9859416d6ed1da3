/* The mesh round a shadow, as a parallel view from the side sees its front faces. */
#include "scattering_reference.h"

#include <math.h>

static const char graph[] =
    "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'faces.output_depth',"
    " 'textures': {'color': {}, 'depth': {'format': 'd32f', 'meaning': 'depth.screen'}},"
    " 'tasks': [{'name': 'map', 'type': 'shadow_map',"
    "            'params': {'globals': false, 'map_size': 256}},"
    "  {'name': 'volume', 'type': 'lighting_volume', 'params': {'detail': 256},"
    "   'inputs': {'shadow': 'map.output_depth', 'shadow_camera': 'map.output_camera'}},"
    "  {'name': 'faces', 'type': 'geometry_renderer', 'inputs': {'objects': 'volume.output'}}]}";

static void the_mesh_hangs_from_what_casts_the_shadow(void)
{
    air_case setup = air_plain();
    setup.width = setup.height = 32;
    setup.boxes[1] = (air_box){{-2, 4, -1}, {2, 4.2, 3}};
    setup.lights[0] = (air_light){GOBO_SCENE_DIRECTIONAL, 1, .direction = {0.5, -1, 0}};
    setup.view = (gobo_view){.size = sizeof(gobo_view),
                             .eye = {0, 4, 9},
                             .target = {0, 4, 0},
                             .half_height = 4,
                             .near_plane = 1,
                             .far_plane = 21};
    gobo_renderer *renderer = air_start(&setup, "volume");
    char json[sizeof graph];
    for (size_t i = 0; i < sizeof json; i++)
        json[i] = (char)(graph[i] == '\'' ? '"' : graph[i]);
    RIG_OK(gobo_graph_parse(renderer, json, RIG_ERROR));
    rig_render(1, 0);
    for (uint32_t y = 0; y < 31; y++) {
        for (uint32_t x = 0; x < 32; x++) {
            double point[3], ray[3];
            air_ray(&setup, x, y, point, ray);
            /* The shadow's side is at z = 3, which is 6 from the eye. */
            double inside = fmin(2 - fabs(point[0] - 0.5 * (4 - point[1])), 4.2 - point[1]);
            if (fabs(inside) > 0.3)
                CHECK_NEAR(rig_pixel(x, y)[0], inside > 0 ? (21.0 - 6) / 20 : 0, 0.01);
        }
    }
}

TEST_MAIN(TEST(the_mesh_hangs_from_what_casts_the_shadow))
