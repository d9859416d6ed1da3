/* Extensions that one plugin offers to another. */
#include "rig.h"

typedef struct paint_api {
    uint32_t size;
    /* A texture of the provider's grey, and the number of such calls in this build. */
    gobo_resource (*paint)(gobo_task *task, uint32_t *calls);
} paint_api;

static int opened, closed, users_made;
static const gobo_extension dark, light;

static void fill(gobo_cmd *cmd, void *user)
{
    gobo_resource *target = user;
    float grey = gobo_info(cmd->task, *target).scale; /* each provider's mark */
    cmd->api->clear(cmd, *target, (float[4]){grey, grey, grey, 1});
}

static gobo_resource paint_with(gobo_task *task, const gobo_extension *self, uint32_t *calls)
{
    const gobo_provider *provider = task->host->provider(task, self);
    gobo_resource *target = task->host->alloc(task, sizeof *target);
    if (!provider || !target)
        return 0;
    *calls = ++*(uint32_t *)provider->build;
    *target =
        gobo_add_texture(task, .format = GOBO_FORMAT_RGBA16F, .scale = *(float *)provider->context);
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .execute = fill, .user = target);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = *target);
    return *target;
}

static gobo_resource paint_dark(gobo_task *task, uint32_t *calls)
{
    return paint_with(task, &dark, calls);
}

static gobo_resource paint_light(gobo_task *task, uint32_t *calls)
{
    return paint_with(task, &light, calls);
}

static gobo_status open_dark(gobo_task *library)
{
    opened++;
    *(float *)library->context = 0.25f;
    return GOBO_OK;
}

static gobo_status open_light(gobo_task *library)
{
    opened++;
    *(float *)library->context = 0.5f;
    return GOBO_OK;
}

static void close_provider(gobo_task *library)
{
    (void)library;
    closed++;
}

static const gobo_extension dark = {sizeof dark, sizeof(uint32_t), "test.paint/1",
                                    &(paint_api){sizeof(paint_api), paint_dark}};
static const gobo_extension light = {sizeof light, sizeof(uint32_t), "test.paint/1",
                                     &(paint_api){sizeof(paint_api), paint_light}};
static const gobo_plugin providers[] = {
    {sizeof(gobo_plugin), .context_size = sizeof(float), .open = open_dark, .close = close_provider,
     .extensions = GOBO_EXTENSIONS(&dark)},
    {sizeof(gobo_plugin), .context_size = sizeof(float), .open = open_light,
     .close = close_provider, .extensions = GOBO_EXTENSIONS(&light)},
};

static uint32_t last_calls;

/* It keeps the table, as users may, so only a new instance sees a new provider. */
static gobo_status create_user(gobo_task *task)
{
    users_made++;
    *(const void **)task->state = task->host->extension(task, "test.paint/1");
    return GOBO_OK;
}

static gobo_status record_user(gobo_task *task)
{
    const paint_api *api = *(const paint_api **)task->state;
    gobo_resolve(task, 0, api->paint(task, &last_calls));
    return GOBO_OK;
}

static const gobo_port ports[] = {{"output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_plugin user = {
    sizeof(gobo_plugin), .required_extensions = GOBO_NAMES("test.paint/1"),
    .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "painter", .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                       .state_size = sizeof(void *), .create = create_user,
                                       .record = record_user))};

static const char *const graph =
    "{'gobo': 1, 'tasks': [{'name': 'a', 'type': 'painter'}, {'name': 'b', 'type': 'painter'}],"
    " 'output': 'b.output'}";

static void a_new_provider_rebuilds_its_users(void)
{
    gobo_renderer *renderer = rig_start("{'gobo': 1, 'tasks': []}", 8, 8);
    RIG_OK(gobo_renderer_register(renderer, &user, RIG_ERROR));
    rig_start(graph, 8, 8);
    CHECK_CONTAINS(rig_refusal(), "needs the extension 'test.paint/1'");

    RIG_OK(gobo_renderer_register(renderer, &providers[0], RIG_ERROR));
    rig_start(graph, 8, 8);
    CHECK_NEAR(rig_render(1, 0)[0], 0.25, 0);
    CU_ASSERT(opened == 1 && users_made == 2 && last_calls == 2);

    RIG_OK(gobo_renderer_set_size(renderer, 16, 16, RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 0.25, 0);
    CU_ASSERT(opened == 1 && closed == 0 && users_made == 2 && last_calls == 2);

    RIG_OK(gobo_renderer_register(renderer, &providers[1], RIG_ERROR));
    RIG_OK(gobo_renderer_set_size(renderer, 8, 8, RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 0.5, 0);
    RIG_OK(gobo_renderer_finish(renderer, RIG_ERROR));
    CU_ASSERT(opened == 2 && closed == 1 && users_made == 4);
}

TEST_MAIN(TEST(a_new_provider_rebuilds_its_users))
