/* libplacebo's renderer, set up to give the picture that Gobo does. */
#include "footage.h"
#include "player.h"

#include <libplacebo/renderer.h>
#include <libplacebo/shaders/custom.h>
#include <libplacebo/shaders/lut.h>
#include <libplacebo/vulkan.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct player {
    pl_log log;
    pl_vulkan vulkan;
    pl_renderer renderer;
    const struct pl_hook *shader, *hook;
    struct pl_custom_lut *table;
    struct pl_frame source, target;
    struct pl_render_params params;
};

static void require(bool done, const char *step)
{
    if (done)
        return;
    fprintf(stderr, "cannot %s\n", step);
    exit(EXIT_FAILURE);
}

static char *read_text(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "rb");
    require(file && getdelim(&text, &capacity, '\0', file) > 0, "read a file");
    fclose(file);
    return text;
}

static struct pl_plane make_plane(player *self, const char *format, uint32_t width, uint32_t height,
                                  const void *data)
{
    pl_gpu gpu = self->vulkan->gpu;
    pl_fmt found = pl_find_named_fmt(gpu, format);
    require(found, "find a format");
    pl_tex texture = pl_tex_create(
        gpu, pl_tex_params(.w = (int)width, .h = (int)height, .format = found, .sampleable = data,
                           .initial_data = data, .renderable = !data, .storable = !data,
                           .blit_dst = !data, .host_readable = !data));
    require(texture, "make a texture");
    return (struct pl_plane){.texture = texture, .components = 3, .component_mapping = {0, 1, 2}};
}

/* BT.709 in full range, as a decoder would hand it over: libplacebo is spared splitting it. */
static void make_video_planes(player *self, const footage *frame)
{
    size_t count = (size_t)frame->width * frame->height;
    uint16_t *luma = calloc(count, 3 * sizeof *luma);
    require(luma, "allocate");
    uint16_t *chroma = luma + count;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *rgb = frame->bytes + 4 * i;
        double y = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
        luma[i] = (uint16_t)lround(257 * y);
        chroma[2 * i] = (uint16_t)lround(32768 + 257 * (rgb[2] - y) / 1.8556);
        chroma[2 * i + 1] = (uint16_t)lround(32768 + 257 * (rgb[0] - y) / 1.5748);
    }
    struct pl_plane *planes = self->source.planes;
    planes[0] = make_plane(self, "r16", frame->width, frame->height, luma);
    planes[0].components = 1;
    planes[1] = (struct pl_plane){
        .texture = make_plane(self, "rg16", frame->width, frame->height, chroma).texture,
        .components = 2,
        .component_mapping = {1, 2}};
    self->source.num_planes = 2;
    self->source.repr =
        (struct pl_color_repr){PL_COLOR_SYSTEM_BT_709, PL_COLOR_LEVELS_FULL, .bits = {16, 16}};
    free(luma);
}

/* Gives each hook a COMPUTE line, and a `hook` that stores what its own returns. */
static char *as_compute(char *text)
{
    char *result = NULL;
    size_t length;
    FILE *out = open_memstream(&result, &length);
    require(out, "allocate");
    for (const char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        bool is_hook = strncmp(line, "vec4 hook()", strlen("vec4 hook()")) == 0;
        fprintf(out, "%s%s\n%s",
                is_hook ? "vec4 own_hook();\nvoid hook() { imageStore(out_image, "
                          "ivec2(gl_GlobalInvocationID), own_hook()); }\nvec4 own_"
                        : "",
                line + (is_hook ? strlen("vec4 ") : 0),
                strncmp(line, "//!HOOK", strlen("//!HOOK")) == 0 ? "//!COMPUTE 16 8\n" : "");
    }
    fclose(out);
    free(text);
    return result;
}

static void set_scaler(player *self, const workload *work, const footage *frame)
{
    char *text = read_text(work->shader);
    if (work->in_compute && !strstr(text, "//!COMPUTE"))
        text = as_compute(text);
    self->hook = self->shader = pl_mpv_user_shader_parse(self->vulkan->gpu, text, strlen(text));
    require(self->shader, "read the shader");
    if (strstr(text, "//!HOOK LUMA"))
        make_video_planes(self, frame);
    else
        self->source.planes[0] =
            make_plane(self, "rgba8", frame->width, frame->height, frame->bytes);
    self->params.dither_params = NULL;
    free(text);
}

/* None of libplacebo's own curves gives the picture of one of Gobo's. This one joins its only pass,
 * and is less work than they are. */
static struct pl_hook_res apply_curve(void *user, const struct pl_hook_params *params)
{
    (void)user;
    bool added = pl_shader_custom(
        params->sh, &(struct pl_custom_shader){.body = "color.rgb /= 1.0 + color.rgb;",
                                               .input = PL_SHADER_SIG_COLOR,
                                               .output = PL_SHADER_SIG_COLOR,
                                               .output_w = (int)params->rect.x1,
                                               .output_h = (int)params->rect.y1});
    pl_shader_delinearize(params->sh, &pl_color_space_srgb);
    return (struct pl_hook_res){.failed = !added,
                                .output = PL_HOOK_SIG_COLOR,
                                .sh = params->sh,
                                .repr = params->repr,
                                .color = params->color,
                                .components = params->components,
                                .rect = params->rect};
}

static void set_grade(player *self, const workload *work, const footage *frame)
{
    static const struct pl_hook curve = {
        .stages = PL_HOOK_RGB, .input = PL_HOOK_SIG_COLOR, .hook = apply_curve};
    char *text = read_text(work->table);
    self->target.lut = self->table = pl_lut_parse_cube(self->log, text, strlen(text));
    require(self->table, "read the table");
    self->target.lut_type = PL_LUT_NATIVE;
    self->source.planes[0] = make_plane(self, "rgba32f", frame->width, frame->height, frame->light);
    self->hook = &curve;
    free(text);
}

player *player_open(const workload *work)
{
    player *self = calloc(1, sizeof *self);
    require(self && (work->shader || work->table), "start without shader= or table=");
    self->log = pl_log_create(PL_API_VER, pl_log_params(.log_cb = pl_log_simple, .log_priv = stderr,
                                                        .log_level = PL_LOG_ERR));
    self->vulkan = pl_vulkan_create(self->log, pl_vulkan_params(.allow_software = true));
    require(self->vulkan, "open a device");
    /* It runs its own passes in compute on a device with more queues for that than for drawing. */
    if (work->in_compute)
        ((struct pl_gpu_limits *)&self->vulkan->gpu->limits)->fragment_queues = 0;
    self->renderer = pl_renderer_create(self->log, self->vulkan->gpu);
    self->source = self->target =
        (struct pl_frame){.num_planes = 1, .repr = pl_color_repr_rgb, .color = pl_color_space_srgb};
    self->target.planes[0] = make_plane(self, "rgba8", work->width, work->height, NULL);
    self->target.repr.bits = (struct pl_bit_encoding){8, 8};
    self->params = pl_render_default_params;
    self->params.upscaler = &pl_filter_spline36;
    self->params.hooks = &self->hook;
    self->params.num_hooks = 1;
    footage frame = footage_make(work);
    (work->table ? set_grade : set_scaler)(self, work, &frame);
    free(frame.bytes);
    free(frame.light);
    return self;
}

void player_draw(player *self, int32_t frame, unsigned char *pixels)
{
    (void)frame;
    pl_gpu gpu = self->vulkan->gpu;
    require(pl_render_image(self->renderer, &self->source, &self->target, &self->params), "render");
    pl_gpu_flush(gpu);
    require(!pixels ||
                pl_tex_download(gpu, pl_tex_transfer_params(.tex = self->target.planes[0].texture,
                                                            .ptr = pixels)),
            "read the picture");
}

void player_wait(player *self)
{
    pl_gpu_finish(self->vulkan->gpu);
}

void player_report(player *self, json_t *report)
{
    (void)self;
    json_object_set_new(report, "version", json_string(pl_version()));
}

void player_close(player *self)
{
    pl_renderer_destroy(&self->renderer);
    pl_mpv_user_shader_destroy(&self->shader);
    pl_lut_free(&self->table);
    for (int i = 0; i < self->source.num_planes; i++)
        pl_tex_destroy(self->vulkan->gpu, &self->source.planes[i].texture);
    pl_tex_destroy(self->vulkan->gpu, &self->target.planes[0].texture);
    pl_vulkan_destroy(&self->vulkan);
    pl_log_destroy(&self->log);
    free(self);
}
