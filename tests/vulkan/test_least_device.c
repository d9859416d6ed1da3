/* The bundled tasks on a made-up device with only the 16 samplers that Vulkan guarantees, and with
 * few formats that it can blit. Validation holds them to that. */
#include "mock.h"
#include "rig.h"

static gobo_renderer *start(const char *graph)
{
    static bool mocked;
    if (!mocked)
        mock_drivers(GOBO_NAMES("least"));
    mocked = true;
    return rig_start(graph, 8, 8);
}

static void layered_mips_need_no_blit(void)
{
    start("{'gobo': 1, 'output': 'mips.output',"
          " 'textures': {'layers': {'format': 'r11g11b10f', 'layers': 2, 'clear': [0.5, 2, 8, 1]}},"
          " 'tasks': [{'name': 'mips', 'type': 'mipmaps', 'inputs': {'target': 'layers'}}]}");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(3, 3)[2], 8, 0);
}

static void depth_is_scaled_without_a_blit(void)
{
    start("{'gobo': 1, 'output': 'copy.output',"
          " 'textures': {'small': {'format': 'd32f_s8', 'scale': 0.5, 'clear': [0.25, 7, 0, 0]},"
          "              'large': {'format': 'd32f_s8'}},"
          " 'tasks': [{'name': 'copy', 'type': 'copy',"
          "            'inputs': {'source': 'small', 'target': 'large'}}]}");
    rig_render(2, 0);
    CHECK_NEAR(rig_pixel(7, 7)[0], 0.25, 0);
}

TEST_MAIN(TEST(layered_mips_need_no_blit), TEST(depth_is_scaled_without_a_blit))
