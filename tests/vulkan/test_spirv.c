/* What the host learns from a shader, and that no damage to one is more than an error. */
#include "suite.h"

#include "vulkan/device/spirv.h"

#include <stdio.h>
#include <string.h>

#define COMPUTE VK_SHADER_STAGE_COMPUTE_BIT
#define VERTEX VK_SHADER_STAGE_VERTEX_BIT
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT
#define RESULT "layout(binding = 23) buffer Result { vec4 result; };"

static uint32_t code[1 << 14];
static gobo_reflection found;
static gobo_error error;

/* The shader lasts until the next call. */
static gobo_shader compile(const char *stage, const char *vulkan, const char *text)
{
    char command[256];
    test_write_text("shader.glsl", text);
    snprintf(command, sizeof command,
             GLSLC " -std=460 -fshader-stage=%s --target-env=vulkan%s shader.glsl -o shader.spv",
             stage, vulkan);
    REQUIRE(system(command) == 0); /* NOLINT(cert-env33-c) */
    FILE *file = fopen("shader.spv", "rb");
    REQUIRE(file);
    size_t bytes = fread(code, 1, sizeof code, file);
    fclose(file);
    return (gobo_shader){sizeof(gobo_shader), (uint32_t)bytes, code};
}

static bool read_compute(const char *text)
{
    gobo_shader shader = compile("comp", "1.2", text);
    return gobo_spirv_read(&shader, COMPUTE, &found, &error);
}

static const char rich_shader[] =
    "layout(local_size_x = 4, local_size_y_id = 2) in;"
    "layout(constant_id = 5) const bool five = true;"
    "layout(constant_id = 40) const int forty = 1;"
    "layout(binding = 3) uniform usampler3D volume;"
    "layout(binding = 1, rg16f) uniform image2DArray layers;"
    "layout(binding = 2) uniform samplerCubeShadow shadow;"
    "layout(binding = 4) uniform sampler2D unused;"
    "layout(binding = 32) uniform Frame { float time; };"
    "layout(set = 2, binding = 0) uniform sampler2D others[4];"
    "layout(push_constant) uniform Push { float a; vec2 b; vec4 c; vec4 d; };" RESULT
    "vec4 more() { return imageLoad(layers, ivec3(0)) + texelFetch(others[1], ivec2(0), 0); }"
    "void main() { if (five) result = texelFetch(volume, ivec3(forty), 0) + more() +"
    "    texture(shadow, vec4(b, time, c.x)); }";

static void a_shader_is_described(void)
{
    static const gobo_binding expected[] = {
        {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_IMAGE_VIEW_TYPE_2D_ARRAY, COMPUTE,
         GOBO_FORMAT_RG16F},
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_IMAGE_VIEW_TYPE_CUBE, COMPUTE,
         .shadow = true},
        {3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_IMAGE_VIEW_TYPE_3D, COMPUTE,
         .integer = true},
        {23, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0, COMPUTE},
        {32, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 0, COMPUTE},
    };
    REQUIRE(read_compute(rich_shader));
    CU_ASSERT_EQUAL(found.binding_count, 5);
    CU_ASSERT(memcmp(found.bindings, expected, sizeof expected) == 0);
    CU_ASSERT_EQUAL(found.other_sets, 1 << 2);
    CU_ASSERT_EQUAL(found.constant_ids, 1 << 2 | 1 << 5);
    CU_ASSERT_EQUAL(found.push_bytes, 16 + 4); /* to the end of c.x */
}

/* Vulkan 1.3's shaders state it in another way than earlier ones. */
static void a_work_group_can_follow_constants(void)
{
    for (int newer = 0; newer <= 1; newer++) {
        gobo_shader shader = compile("comp", newer ? "1.3" : "1.0", rich_shader);
        REQUIRE(gobo_spirv_read(&shader, COMPUTE, &found, &error));
        CU_ASSERT(memcmp(found.group, (uint32_t[]){4, 1, 1}, sizeof found.group) == 0);
        CU_ASSERT(memcmp(found.group_constants, (uint32_t[]){0, 3, 0}, sizeof found.group) == 0);
    }
}

static void vertex_inputs_are_those_that_are_read(void)
{
    gobo_shader shader = compile("vert", "1.2",
                                 "layout(location = 0) in vec4 a; layout(location = 1) in vec4 b;"
                                 "layout(location = 9) in vec4 c;"
                                 "void main() { gl_Position = a + c + gl_VertexIndex; }");
    REQUIRE(gobo_spirv_read(&shader, VERTEX, &found, &error));
    CU_ASSERT_EQUAL(found.inputs, 1 << 0 | 1 << 9);
    CU_ASSERT_FALSE(gobo_spirv_read(&shader, FRAGMENT, &found, &error));
    CHECK_ERROR(&error, MISSING, "no entry point");
}

static void what_no_slot_can_hold_is_refused(void)
{
    static const struct {
        const char *declaration, *use, *message;
        uint32_t code;
    } cases[] = {
        {"layout(binding = 24) buffer B { vec4 b; };", "b", "slots run from 0 to 23",
         GOBO_ERROR_BAD_VALUE},
        {"layout(binding = 0) buffer B { vec4 b; } all[2];", "all[1].b", "must be one buffer",
         GOBO_ERROR_WRONG_KIND},
        {"layout(binding = 0) uniform sampler1D s;", "texture(s, 0.0)", "must be one buffer",
         GOBO_ERROR_WRONG_KIND},
        {"layout(binding = 0) uniform sampler s[2]; layout(binding = 1) uniform texture2D t;",
         "texture(sampler2D(t, s[1]), vec2(0))", "binding 0 must be one buffer",
         GOBO_ERROR_WRONG_KIND},
        {"layout(binding = 33) buffer B { vec4 b; };", "b", "one of the host's blocks",
         GOBO_ERROR_WRONG_KIND},
        {"layout(binding = 0) uniform sampler2D s; layout(binding = 0) uniform sampler2D t;",
         "texture(s, vec2(0)) + texture(t, vec2(0))", "share binding 0", GOBO_ERROR_DUPLICATE},
        {"layout(binding = 23) uniform B { vec4 b; };", "b", "declared with two types",
         GOBO_ERROR_WRONG_KIND},
        {"layout(push_constant) uniform P { vec4 p[8]; vec4 q; };", "q", "more than 128 bytes",
         GOBO_ERROR_LIMIT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text, RESULT "%s void main() { result = %s; }", cases[i].declaration,
                 cases[i].use);
        CU_ASSERT_FALSE(read_compute(text));
        CHECK_CONTAINS(error.message, cases[i].message);
        CU_ASSERT_EQUAL(gobo_error_code(&error), cases[i].code);
    }
}

static void a_stage_past_the_limits_is_refused(void)
{
    VkPhysicalDeviceLimits limits = {.maxPerStageDescriptorSamplers = 2,
                                     .maxPerStageDescriptorSampledImages = 2,
                                     .maxPerStageDescriptorStorageImages = 1,
                                     .maxPerStageDescriptorUniformBuffers = 1,
                                     .maxPerStageDescriptorStorageBuffers = 1};
    REQUIRE(read_compute(rich_shader));
    CU_ASSERT(gobo_reflection_fits(&found, 2, &limits, &error));
    CU_ASSERT_FALSE(gobo_reflection_fits(&found, 3, &limits, &error));
    CHECK_ERROR(&error, LIMIT, "3 samplers, with the material's, but this device allows 2");
    limits.maxPerStageDescriptorSamplers = 1;
    CU_ASSERT_FALSE(gobo_reflection_fits(&found, 0, &limits, &error));
    CHECK_ERROR(&error, LIMIT, "2 samplers, but this device allows 1");
}

static void damage_is_an_error(void)
{
    static uint32_t copy[sizeof code / 4];
    const gobo_shader whole = compile("comp", "1.2", rich_shader);
    const uint32_t words = whole.bytes / 4, rounds = 1200;
    REQUIRE(words > 0);
    gobo_shader damaged = whole;
    for (damaged.bytes = 0; damaged.bytes < whole.bytes; damaged.bytes += 14)
        CU_ASSERT_FALSE(gobo_spirv_read(&damaged, COMPUTE, &found, &error));
    CHECK_ERROR(&error, MALFORMED, "SPIR-V");

    damaged = (gobo_shader){sizeof damaged, whole.bytes, copy};
    uint64_t seed = 1;
    uint32_t refused = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        memcpy(copy, code, whole.bytes);
        uint32_t *word = &copy[test_random(&seed) % words], noise = (uint32_t)test_random(&seed);
        *word = round % 3 == 0   ? noise % code[3]
                : round % 3 == 1 ? *word ^ 1u << noise % 32
                                 : noise;
        refused += !gobo_spirv_read(&damaged, COMPUTE, &found, &error);
    }
    CU_ASSERT(refused > rounds / 2); /* the rest changed a name or a number */
}

static void outputs_move_or_are_dropped(void)
{
    static const uint8_t locations[GOBO_COLOR_TARGETS] = {2, 0, 3};
    static const uint32_t remaining[] = {0, 1 << 0, 1 << 0, 1 << 0 | 1 << 2,
                                         1 << 0 | 1 << 2 | 1 << 3};
    for (int newer = 0; newer <= 1; newer++) {
        gobo_shader whole =
            compile("frag", newer ? "1.2" : "1.0",
                    "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;"
                    "layout(location = 2) out vec2 c;"
                    "void main() { a = vec4(1); c.y = a.x; b = c.yyyy; }");
        for (uint32_t kept = 0; kept <= 4; kept++) {
            gobo_arena arena = {0};
            gobo_shader shader = whole;
            CU_ASSERT(gobo_spirv_move_outputs(&shader, locations, kept, &arena) &&
                      gobo_spirv_read(&shader, FRAGMENT, &found, &error));
            CU_ASSERT_EQUAL(found.outputs, remaining[kept]);
            gobo_arena_free(&arena);
        }
    }
}

TEST_MAIN(TEST(a_shader_is_described), TEST(a_work_group_can_follow_constants),
          TEST(vertex_inputs_are_those_that_are_read), TEST(what_no_slot_can_hold_is_refused),
          TEST(a_stage_past_the_limits_is_refused), TEST(damage_is_an_error),
          TEST(outputs_move_or_are_dropped))
