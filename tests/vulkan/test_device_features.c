/* Plugins that ask for ray tracing and mesh shaders get them, or learn that they cannot. */
#define _POSIX_C_SOURCE 200809L
#include "rig.h"

#include "vulkan/device/device.h"

enum {
    SIZE = 16
};

/* What the plugins write in blue. */
enum {
    BY_PLAIN_SHADER,
    BY_RAY_QUERY,
    BY_RAY_PIPELINE,
    BY_MESH_SHADER
};

static bool device_offers(const char *extension)
{
    gobo_device *device = gobo_device_create(&(gobo_renderer_desc){0}, NULL);
    REQUIRE(device);
    static VkExtensionProperties all[1024];
    uint32_t count = GOBO_COUNT(all);
    device->instance_vk.vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, all);
    gobo_device_destroy(device);
    bool offered = false;
    for (uint32_t i = 0; i < count; i++)
        offered |= strcmp(all[i].extensionName, extension) == 0;
    printf("%s %s ", offered ? "with" : "without", extension);
    return offered;
}

static void start(const char *type)
{
    char graph[256];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'it.output', 'tasks': [{'name': 'it', 'type': '%s'}]}", type);
    setenv("GOBO_BUILD", TRIANGLE_BUILD, 1); /* where the rig looks for plugins */
    rig_start(graph, SIZE, SIZE);
}

/* The triangle grows from frame to frame, so each must wait for its own geometry. */
static void check_triangle(int method)
{
    for (int reach = 4; reach <= SIZE; reach += 6) {
        rig_set("it.side=%g", (reach + 0.5) / SIZE);
        rig_render(1, 0);
        uint32_t wrong = 0;
        for (int i = 0; i < SIZE * SIZE; i++) {
            const float *pixel = rig_pixel(i % SIZE, i / SIZE);
            wrong += pixel[0] != (float)(i % SIZE + i / SIZE < reach) || pixel[2] != (float)method;
        }
        CHECK_NEAR(wrong, 0, 0);
    }
}

static void ray_queries_are_used_where_they_exist(void)
{
    start("test.ray_query");
    check_triangle(device_offers("VK_KHR_ray_query") ? BY_RAY_QUERY : BY_PLAIN_SHADER);
}

static void ray_pipelines_are_used_where_they_exist(void)
{
    start("test.ray_pipeline");
    check_triangle(device_offers("VK_KHR_ray_tracing_pipeline") ? BY_RAY_PIPELINE
                                                                : BY_PLAIN_SHADER);
}

static void a_required_feature_is_given_or_refused(void)
{
    start("test.mesh");
    if (device_offers("VK_EXT_mesh_shader"))
        check_triangle(BY_MESH_SHADER);
    else
        CHECK_CONTAINS(rig_refusal(), "'meshShader', which this device lacks");
}

TEST_MAIN(TEST(ray_queries_are_used_where_they_exist),
          TEST(ray_pipelines_are_used_where_they_exist),
          TEST(a_required_feature_is_given_or_refused))
