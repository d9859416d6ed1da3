/* Which device is chosen, and what it is created with, on made-up drivers. */
#define _POSIX_C_SOURCE 200809L
#include "mock.h"
#include "suite.h"

#include "vulkan/device/features.h"

#include <gobo/sdk.h>

static gobo_device *device;
static gobo_error error;
static char logged[1024];

static void note(void *user, uint32_t level, const char *message)
{
    (void)user;
    (void)level;
    snprintf(logged, sizeof logged, "%s", message);
}

static void close_device(void)
{
    CU_ASSERT(!device || device->validation_messages == 0);
    gobo_device_destroy(device);
    device = NULL;
}

/* Returns the device's name. */
static const char *open_device(const char *wanted, const char *const *features)
{
    close_device();
    *logged = 0;
    device = gobo_device_create(
        &(gobo_renderer_desc){
            .flags = GOBO_RENDERER_VALIDATE, .device = wanted, .features = features, .log = note},
        &error);
    return device ? device->properties.deviceName : "none";
}

static void the_strongest_is_chosen_unless_the_user_sets_an_order(void)
{
    mock_drivers(GOBO_NAMES("software", "integrated", "discrete"));
    CHECK_CONTAINS(open_device(NULL, NULL), "discrete");
    CHECK_CONTAINS(open_device("soft", NULL), "software");
    setenv("VK_LOADER_DEVICE_SELECT", "0x10005:0x1", 1);
    CHECK_CONTAINS(open_device(NULL, NULL), "integrated");
    unsetenv("VK_LOADER_DEVICE_SELECT");
    setenv("DRI_PRIME", "1", 1); /* the GPU that is not the default */
    CHECK_CONTAINS(open_device(NULL, NULL), "integrated");
    unsetenv("DRI_PRIME");
    close_device();
}

static void when_the_best_fails_the_next_is_tried(void)
{
    mock_drivers(GOBO_NAMES("software", "integrated", "discrete-broken"));
    CHECK_CONTAINS(open_device(NULL, NULL), "integrated");
    CHECK_CONTAINS(logged, "discrete-broken does not start");
    CHECK_CONTAINS(open_device("discrete", NULL), "none");
    CHECK_ERROR(&error, DEVICE, "discrete-broken, which does not start (vkCreateDevice");
}

static void a_portability_driver_is_found_with_its_subset(void)
{
    mock_drivers(GOBO_NAMES("portable"));
    CHECK_CONTAINS(open_device(NULL, NULL), "portable");
    REQUIRE(device);
    CU_ASSERT(gobo_device_has_feature(device, "VK_KHR_portability_subset"));
    CU_ASSERT(gobo_device_has_feature(device, "mutableComparisonSamplers"));
    CU_ASSERT_FALSE(gobo_device_has_feature(device, "triangleFans"));

    mock_drivers(GOBO_NAMES("software"));
    CHECK_CONTAINS(open_device(NULL, NULL), "software");
    CU_ASSERT(device && gobo_device_has_feature(device, "triangleFans"));
    close_device();
}

static void features_are_enabled_when_asked_for(void)
{
    static const char *const names[] = {"provokingVertexLast", "VK_EXT_line_rasterization",
                                        "robustBufferAccess", NULL};
    mock_drivers(GOBO_NAMES("software"));
    open_device(NULL, NULL);
    REQUIRE(device);
    for (const char *const *name = names; *name; name++) {
        CU_ASSERT_FALSE(gobo_device_has_feature(device, *name));
        CHECK_CONTAINS(gobo_device_why_no_feature(device, *name), "created without");
    }
    CHECK_CONTAINS(gobo_device_why_no_feature(device, "shadingRateImage"), "this device lacks");
    CHECK_CONTAINS(gobo_device_why_no_feature(device, "timeTravel"), "is no feature");

    open_device(NULL, GOBO_NAMES(names[0], names[1], names[2], "shadingRateImage", "timeTravel"));
    REQUIRE(device);
    for (const char *const *name = names; *name; name++)
        CU_ASSERT(gobo_device_has_feature(device, *name));
    CU_ASSERT(gobo_device_has_feature(device, "VK_EXT_provoking_vertex"));
    CU_ASSERT(gobo_device_has_feature(device, "bresenhamLines"));
    CU_ASSERT_FALSE(gobo_device_has_feature(device, "robustImageAccess"));
    CU_ASSERT_FALSE(gobo_device_has_feature(device, "shadingRateImage"));
    close_device();
}

static void a_request_that_fails_does_not_cost_the_device(void)
{
    mock_drivers(GOBO_NAMES("software", "discrete-fussy"));
    CHECK_CONTAINS(open_device(NULL, GOBO_NAMES("provokingVertexLast")), "discrete");
    CHECK_CONTAINS(logged, "with the features that plugins ask for");
    CU_ASSERT(device && !gobo_device_has_feature(device, "provokingVertexLast"));
    close_device();
}

static void a_borrowed_device_has_what_its_program_states(void)
{
    const char *const *wanted = GOBO_NAMES("provokingVertexLast");
    mock_drivers(GOBO_NAMES("software"));
    open_device(NULL, wanted);
    gobo_feature_choice stated = {0};
    REQUIRE(device && gobo_features_choose(device, device->physical, wanted, &stated));
    gobo_vulkan_desc vulkan = {sizeof vulkan,
                               device->queue_family,
                               .get_instance_proc_addr = device->get_instance_proc_addr,
                               .instance = device->instance,
                               .physical_device = device->physical,
                               .device = device->handle,
                               .queue = device->queue,
                               .features = stated.chain};
    for (int listed = 0; listed <= 1; listed++) {
        vulkan.device_extensions = listed ? stated.extensions : NULL;
        gobo_device *borrowed =
            gobo_device_create(&(gobo_renderer_desc){.vulkan = &vulkan}, &error);
        REQUIRE(borrowed);
        CU_ASSERT_EQUAL(gobo_device_has_feature(borrowed, *wanted), listed);
        CHECK_CONTAINS(gobo_device_why_no_feature(borrowed, "bresenhamLines"), "program's device");
        gobo_device_destroy(borrowed);
    }
    gobo_arena_free(&stated.arena);
    close_device();
}

TEST_MAIN(TEST(a_borrowed_device_has_what_its_program_states),
          TEST(the_strongest_is_chosen_unless_the_user_sets_an_order),
          TEST(when_the_best_fails_the_next_is_tried),
          TEST(a_portability_driver_is_found_with_its_subset),
          TEST(features_are_enabled_when_asked_for),
          TEST(a_request_that_fails_does_not_cost_the_device))
