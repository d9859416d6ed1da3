#include "rig.h"

#include "renderer/renderer.h"

static struct {
    gobo_renderer *renderer;
    gobo_error error;
    gobo_image picture;
    int32_t frame;
    bool cut;
    gobo_lock *lock; /* guards the log */
    char log[16384];
} rig;

gobo_error *rig_error(void)
{
    return &rig.error;
}

static void keep_message(void *user, uint32_t level, const char *message)
{
    (void)user;
    if (level == GOBO_LOG_ERROR)
        fprintf(stderr, "%s\n", message);
    gobo_lock_take(rig.lock);
    size_t used = strlen(rig.log);
    snprintf(rig.log + used, sizeof rig.log - used, "%s\n", message);
    gobo_lock_give(rig.lock);
}

static void rig_end(void)
{
    gobo_renderer_destroy(rig.renderer);
    gobo_image_free(&rig.picture);
    gobo_lock_destroy(rig.lock);
    rig.renderer = NULL;
    rig.lock = NULL;
}

static void open_renderer(void)
{
    gobo_error folder;
    const char *build = getenv("GOBO_BUILD");
    gobo_error_format(&folder, "%s/lib/gobo/plugins", build ? build : GOBO_BUILD_FOLDER);
    rig.lock = rig.lock ? rig.lock : gobo_lock_create();
    REQUIRE(rig.lock);
    RIG_OK(rig.renderer = gobo_renderer_create(
               GOBO_DESC(gobo_renderer_desc,
                         .flags = GOBO_RENDERER_VALIDATE | GOBO_RENDERER_OWN_PLUGINS,
                         .plugin_folders = GOBO_NAMES(folder.message), .log = keep_message),
               RIG_ERROR));
    test_at_end(rig_end);
}

static void load(const char *graph)
{
    if (*graph != '{') {
        RIG_OK(gobo_graph_load(rig.renderer, graph, RIG_ERROR));
        return;
    }
    char *json = gobo_text_copy(graph);
    REQUIRE(json);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    bool parsed = gobo_graph_parse(rig.renderer, json, RIG_ERROR);
    free(json);
    RIG_OK(parsed);
}

gobo_renderer *rig_start(const char *graph, uint32_t width, uint32_t height)
{
    if (!rig.renderer)
        open_renderer();
    gobo_renderer *renderer = rig.renderer;
    REQUIRE(renderer);
    gobo_renderer_finish(renderer, NULL);
    gobo_renderer_set_scene(renderer, NULL);
    gobo_renderer_set_transparent(renderer, false);
    while (renderer->draft.setup.import_count)
        RIG_OK(gobo_renderer_set_input(renderer, renderer->draft.setup.imports[0].name, NULL,
                                       RIG_ERROR));
    load("{'gobo': 1, 'tasks': []}"); /* so that no task keeps an earlier test's instance */
    load(graph);
    RIG_OK(gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_NONE, NULL, RIG_ERROR) &&
           gobo_renderer_set_view(renderer, NULL, RIG_ERROR) &&
           gobo_renderer_set_resolution(renderer, 1, 1, RIG_ERROR) &&
           gobo_renderer_set_size(renderer, width, height, RIG_ERROR) &&
           gobo_renderer_show(renderer, NULL, RIG_ERROR) &&
           gobo_renderer_set_picture(renderer, GOBO_PICTURE_LINEAR, RIG_ERROR));
    rig.frame = 0;
    rig.cut = true;
    *rig.log = 0;
    return renderer;
}

void rig_set(const char *format, ...)
{
    gobo_error text;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&text, format, args);
    va_end(args);
    char *value = strchr(text.message, '=');
    REQUIRE(value);
    *value++ = 0;
    char *param = strrchr(text.message, '.');
    REQUIRE(param);
    *param++ = 0;
    RIG_OK(gobo_graph_set_param(rig.renderer, text.message, param, value, RIG_ERROR));
}

void rig_input(const char *name, uint32_t width, uint32_t height, const float *pixels)
{
    gobo_image image = {width, height, GOBO_IMAGE_RGBA32F, .pixels = (void *)pixels};
    RIG_OK(gobo_renderer_set_input(rig.renderer, name, &image, RIG_ERROR));
}

static void keep_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)user;
    (void)number;
    gobo_image_free(&rig.picture);
    gobo_image_convert(picture, GOBO_IMAGE_RGBA32F, &rig.picture, NULL);
}

const float *rig_render(uint32_t count, double time)
{
    for (; count > 0; count--, rig.cut = false)
        RIG_OK(gobo_renderer_render(rig.renderer,
                                    GOBO_DESC(gobo_frame_desc, .number = rig.frame++, .time = time,
                                              .picture = count == 1 ? keep_picture : NULL,
                                              .cut = rig.cut),
                                    RIG_ERROR));
    RIG_OK(gobo_renderer_finish(rig.renderer, RIG_ERROR));
    REQUIRE(rig.picture.pixels);
    return rig.picture.pixels;
}

const float *rig_pixel(uint32_t x, uint32_t y)
{
    REQUIRE(x < rig.picture.width && y < rig.picture.height);
    return (const float *)rig.picture.pixels + 4 * ((size_t)y * rig.picture.width + x);
}

void rig_save(const char *path)
{
    RIG_OK(gobo_image_save(path, &rig.picture, RIG_ERROR));
}

const char *rig_refusal(void)
{
    REQUIRE(!gobo_renderer_build(rig.renderer, RIG_ERROR));
    return rig.error.message;
}

const char *rig_log(void)
{
    return rig.log;
}
