/* The plugin that the tests swap, break and check. It adds (version, gain, frames drawn, 0) to its
 * source. */
#include "recipe.h"

#include <vulkan/vulkan_core.h>

#include <gobo/effect.h>
#include <gobo/ext/state.h>
#include <gobo/ext/vulkan.h>

#include "subject.comp.h"

#ifdef SUBJECT_HELPER
int subject_helper(void); /* from another file or library; added to the version */
#else
#define subject_helper() 0
#endif

typedef struct state {
    uint32_t frames, records, first_width;
    int number; /* the provider's, which is added to the version */
} state;

static float shared_gain;
static uint32_t shared_frames;

static const char *required_extensions[2];

static gobo_status create(gobo_task *task)
{
    const number_api *api = task->host->extension(task, required_extensions[0]);
    ((state *)task->state)->number = api ? api->number() : 0;
    misbehave("create");
    return GOBO_OK;
}

static void destroy(gobo_task *task)
{
    (void)task;
    misbehave("destroy");
}

static gobo_status init(gobo_task *task)
{
    static void *volatile lost;
    for (int step = 0; is("slow_init") && step < 40; step++) {
        usleep(100000);
        task->host->alloc(task, 1);
    }
    if (is("leaks_memory"))
        lost = malloc(1 << 16);
    if (is("leaks_vulkan")) {
        const gobo_vulkan_api *vulkan = task->host->extension(task, GOBO_EXT_VULKAN);
        gobo_vulkan_device device = {.size = sizeof device};
        vulkan->device(task, &device);
        VkFence fence;
        ((PFN_vkCreateFence)device.get_device_proc_addr(device.device, "vkCreateFence"))(
            device.device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
            &fence);
    }
    shared_frames = 0;
    return lost || !is("leaks_memory") ? GOBO_OK : GOBO_FAILED;
}

static gobo_status record(gobo_task *task)
{
    misbehave("record");
    state *self = task->state;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    if (is("counts_records"))
        self->records++;
    if (is("keeps_size") && !self->first_width)
        self->first_width = gobo_info(task, source).width;
    if (is("shares_gain"))
        shared_gain = gobo_float(task, 0);
    *(gobo_resource *)task->build = is("undeclared") ? gobo_add_texture(task, .name = "aside") : 0;

    gobo_resource output =
        gobo_add_texture(task, .name = "output", .like = source, .format = GOBO_FORMAT_RGBA32F);
    gobo_resolve(task, GOBO_EFFECT_OUTPUT, output);
    if (!is("no_pass_through"))
        gobo_pass_through(task, source, output);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE, .name = "paint");
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    static const uint32_t noise[] = {1, 2, 3, 4, 5, 6, 7, 8};
    static const gobo_shader broken = {sizeof broken, sizeof noise, noise};
    gobo_add_pipeline(task, pass, .compute = is("bad_shader") ? &broken : &subject_comp);
    return GOBO_OK;
}

static gobo_status is_ready(gobo_task *task)
{
    (void)task;
    misbehave("ready");
    return is("never_ready") ? GOBO_PENDING : GOBO_OK;
}

static float gain(gobo_task *task)
{
    if (is("shares_gain"))
        return shared_gain;
    if (is("divides"))
        return 1 / gobo_float(task, 0);
    if (is("gain_retyped"))
        return (float)gobo_int(task, 0);
    return is("gain_removed") ? -1 : gobo_float(task, is("bias_added"));
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    state *self = task->state;
    if (task->frame->number >= 2)
        misbehave("frame");
    if (is("undeclared"))
        cmd->api->bind(cmd, GOBO_EFFECT_SOURCE, GOBO_REGION(*(gobo_resource *)task->build), 0);
    if (is("leaks_textures"))
        gobo_create_texture(task, .name = "lost", .width = 4, .height = 4);
    uint32_t frames = is("global_frames") ? ++shared_frames : ++self->frames;
    float color[4] = {(float)(version + subject_helper() + self->number), gain(task),
                      (float)(frames + self->records + self->first_width), 0};
    gobo_push(cmd, &color);
    gobo_effect_dispatch(task, cmd);
}

/* Version 2 saves twice the count, and can read version 1. */
static uint64_t save(gobo_task *task, void *data, uint64_t capacity)
{
    misbehave("save");
    uint32_t saved = ((const state *)task->state)->frames * (is("state_2") ? 2 : 1);
    if (capacity >= sizeof saved)
        memcpy(data, &saved, sizeof saved);
    return sizeof saved;
}

static gobo_status load(gobo_task *task, uint32_t saved_by, const void *data, uint64_t bytes)
{
    misbehave("load");
    state *self = task->state;
    if (bytes != sizeof self->frames || (saved_by == 2 && !is("state_2")))
        return gobo_fail(task, "unknown state");
    memcpy(&self->frames, data, sizeof self->frames);
    self->frames /= saved_by;
    return GOBO_OK;
}

static const void *extension(const char *id)
{
    static const gobo_state_api versions[] = {{sizeof *versions, 1, save, load},
                                              {sizeof *versions, 2, save, load}};
    return strcmp(id, GOBO_EXT_STATE) == 0 ? &versions[is("state_2")] : NULL;
}

static gobo_port ports[] = {GOBO_EFFECT_PORTS};
static gobo_param params[] = {{.name = "gain", .doc = "Goes to green", .initial = "1", .max = 100},
                              {.name = "bias", .doc = "Does nothing"}};
static gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};
static gobo_task_type type = {.size = sizeof type,
                              .id = "subject",
                              .doc = "Paints its version",
                              .stage = GOBO_STAGE_AFTER_TONEMAP,
                              .tables = &tables,
                              .state_size = sizeof(state),
                              .build_size = sizeof(gobo_resource),
                              .create = create,
                              .init = init,
                              .destroy = destroy,
                              .record = record,
                              .is_ready = is_ready,
                              .execute = execute,
                              .extension = extension};
static const gobo_extension offer = {
    .size = sizeof offer, .id = "test.subject/1", .table = &tables};
static const gobo_extension *offers[2];
static gobo_plugin plugin = {.size = sizeof plugin,
                             .name = "subject",
                             .version = version_text,
                             .types = GOBO_TYPES(&type),
                             .required_extensions = required_extensions,
                             .extensions = offers};

const gobo_plugin *gobo_plugin_entry(uint32_t host_abi)
{
    tables.param_count = is("gain_removed") ? 0 : is("bias_added") ? 2 : 1;
    if (is("bias_added") && strcmp(params[0].name, "gain") == 0) {
        gobo_param first = params[0];
        params[0] = params[1];
        params[1] = first;
    }
    if (is("gain_retyped"))
        params[0].type = GOBO_PARAM_INT;
    if (is("new_default"))
        params[0].initial = "7";
    if (is("undocumented"))
        params[0].doc = NULL;
    if (is("port_renamed"))
        ports[GOBO_EFFECT_SOURCE].name = "picture";
    if (is("other_id"))
        type.id = "other";
    if (is("uses_number") || is("uses_and_offers"))
        required_extensions[0] = NUMBER_EXTENSION;
    if (is("uses_next_number"))
        required_extensions[0] = "test.number/2";
    if (is("uses_and_offers"))
        offers[0] = &offer;
    plugin.required_abi = is("newer_abi") ? host_abi + 1 : 0;
    return &plugin;
}
