/* frei0r's entry points. It is compiled with INPUTS as 1 for the filter, and as 2 for the mixer.
 * Nothing here touches the GPU or an effect: docs/video-editors.md says what does. */
#include "client.h"
#include "timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <frei0r.h>
#pragma GCC visibility pop

enum {
    TEXT_RATE = GOBO_TEXTS, /* it stays on this side */
    TEXTS,
    NUMBER_PROGRESS = GOBO_SLIDERS,
    NUMBERS,
    MOST_SIDE = 16384,
};

#define SLIDER(n)                                                                                  \
    {{"name" #n, F0R_PARAM_STRING, "The parameter that value" #n " moves"},                        \
     GOBO_TEXT_SLIDER + (n)-1},                                                                    \
    {                                                                                              \
        {"value" #n, F0R_PARAM_DOUBLE, "From that parameter's least at 0 to its most at 1"}, (n)-1 \
    }

/* Projects name parameters by their place here, so new ones go at the end. */
static const struct row {
    f0r_param_info_t info;
    uint32_t index; /* in an instance's texts or numbers */
} params[] = {
    {{"effect", F0R_PARAM_STRING, "An effect file, a graph file or a task type"}, GOBO_TEXT_EFFECT},
    {{"settings", F0R_PARAM_STRING, "Its parameters, as in radius:4 tint:1,0,0"},
     GOBO_TEXT_SETTINGS},
#if INPUTS == 2
    {{"progress", F0R_PARAM_DOUBLE, "From the first picture at 0 to the second at 1"},
     NUMBER_PROGRESS},
#endif
    {{"fps", F0R_PARAM_STRING, "Frames a second, as 25 or 30000/1001; if empty, it is measured"},
     TEXT_RATE},
    SLIDER(1),
    SLIDER(2),
    SLIDER(3),
    SLIDER(4),
};

typedef struct state {
    uint64_t id;
    uint32_t width, height;
    char *texts[TEXTS];
    double numbers[NUMBERS];
    gobo_timeline timeline;
    /* What failed is not tried again until a text or the effect's file has changed. */
    bool failed;
    gobo_stamp file;
} state;

int f0r_init(void)
{
    return 1;
}

void f0r_deinit(void)
{
}

void f0r_get_plugin_info(f0r_plugin_info_t *info)
{
    *info = (f0r_plugin_info_t){
        .name = INPUTS == 1 ? "Gobo" : "Gobo transition",
        .author = "The Gobo project",
        .plugin_type = INPUTS == 1 ? F0R_PLUGIN_TYPE_FILTER : F0R_PLUGIN_TYPE_MIXER2,
        .color_model = F0R_COLOR_MODEL_RGBA8888,
        .frei0r_version = FREI0R_MAJOR_VERSION,
        .major_version = MAJOR,
        .minor_version = MINOR,
        .num_params = sizeof params / sizeof *params,
        .explanation = INPUTS == 1 ? "Runs a Gobo plugin or graph, or an ISF, RetroArch, mpv or "
                                     "Shadertoy shader, on the GPU"
                                   : "Runs a GL Transition, an ISF transition or a Gobo graph on "
                                     "the GPU",
    };
}

static const struct row *param_at(int index)
{
    return (size_t)index < sizeof params / sizeof *params ? &params[index] : NULL;
}

void f0r_get_param_info(f0r_param_info_t *info, int param_index)
{
    if (param_at(param_index))
        *info = params[param_index].info;
}

void f0r_destruct(f0r_instance_t instance)
{
    state *self = instance;
    if (!self)
        return;
    if (self->id)
        gobo_frei0r_leave(self->id);
    for (uint32_t i = 0; i < TEXTS; i++)
        free(self->texts[i]);
    free(self);
}

f0r_instance_t f0r_construct(unsigned int width, unsigned int height)
{
    state *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (state){gobo_frei0r_join(), width, height};
    bool ok = self->id;
    for (uint32_t i = 0; ok && i < TEXTS; i++)
        ok = (self->texts[i] = calloc(1, 1)) != NULL;
    if (ok)
        return self;
    f0r_destruct(self);
    return NULL;
}

/* MLT sets every parameter again before each frame. */
void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    state *self = instance;
    const struct row *row = param_at(param_index);
    if (row && row->info.type == F0R_PARAM_DOUBLE) {
        self->numbers[row->index] = fmin(fmax(*(const double *)param, 0), 1);
    } else if (row) {
        const char *text = *(char **)param ? *(char **)param : "";
        size_t size = strlen(text) + 1;
        char *copy = strcmp(text, self->texts[row->index]) != 0 ? malloc(size) : NULL;
        if (!copy)
            return;
        memcpy(copy, text, size);
        free(self->texts[row->index]);
        self->texts[row->index] = copy;
        self->failed = false;
    }
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    const state *self = instance;
    const struct row *row = param_at(param_index);
    if (row && row->info.type == F0R_PARAM_DOUBLE)
        *(double *)param = self->numbers[row->index];
    else if (row)
        *(char **)param = self->texts[row->index];
}

/* strtod would follow the editor's locale, so whole numbers are read, with . , or / between them.
 */
static bool read_rate(const char *text, double *rate, gobo_error *error)
{
    char *end;
    *rate = (double)strtol(text, &end, 10);
    if (*end && strchr(".,/", *end)) {
        const char *mark = end;
        double second = (double)strtol(mark + 1, &end, 10);
        *rate = *mark == '/' ? *rate / second : *rate + second / pow(10, (double)(end - mark - 1));
    }
    return !*text || (!*end && *rate > 0 && isfinite(*rate)) ||
           gobo_error_as(error, BAD_VALUE, "fps: expected such as 25 or 30000/1001, found '%s'",
                         text);
}

/* One call to draw a frame. */
typedef struct call {
    double time;
    const uint32_t *pictures[2];
    uint32_t *output;
    const char *host; /* the name of the file whose code made the call */
} call;

static const char *name_at(const void *address)
{
    const char *path = gobo_library_at(address);
    return path ? gobo_file_name_of(path) : "";
}

static bool is_ffmpeg(const char *host)
{
    return strstr(host, "avfilter") || strstr(host, "ffmpeg") || strstr(host, "ffplay");
}

/* frei0r's rows have no gaps, but FFmpeg 5 pads them to a multiple of 16 pixels. */
static size_t stride_of(const state *self, const char *host)
{
    return strcmp(host, "libavfilter.so.8") == 0 ? (self->width + 15) / 16 * 16 : self->width;
}

static bool render(state *self, const call *frame, gobo_error *error)
{
    double rate;
    if (!read_rate(self->texts[TEXT_RATE], &rate, error))
        return false;
    if (self->width > MOST_SIDE || self->height > MOST_SIDE)
        return gobo_error_as(error, LIMIT, "%u x %u is more than %d pixels a side", self->width,
                             self->height, MOST_SIDE);
    gobo_frei0r_request request = {self->id,
                                   self->file,
                                   .progress = self->numbers[NUMBER_PROGRESS],
                                   .width = self->width,
                                   .height = self->height,
                                   .inputs = INPUTS};
    memcpy(request.sliders, self->numbers, sizeof request.sliders);
    bool was_counting = self->timeline.counting;
    gobo_timeline_advance(&self->timeline, frame->time, is_ffmpeg(frame->host), rate, &request);
    if (self->timeline.counting && !was_counting && rate == 0)
        gobo_frei0r_say("warning: the host gives these frames no time, so they are counted at 25 a "
                        "second; for another rate, set the parameter fps");
    return gobo_frei0r_render(&request, self->texts, frame->pictures, frame->output,
                              stride_of(self, frame->host), error);
}

/* With no effect that works, a filter passes its picture through, and a transition is a cut. */
static void update(state *self, const call *frame)
{
    const char *effect = self->texts[GOBO_TEXT_EFFECT];
    gobo_stamp file = gobo_stamp_of(effect);
    if (file.kind != GOBO_STAMP_FILE)
        file = (gobo_stamp){file.kind}; /* a folder's date changes with all that is saved there */
    self->failed &= memcmp(&file, &self->file, sizeof file) == 0;
    self->file = file;
    if (*effect && !self->failed) {
        gobo_error error;
        if (render(self, frame, &error))
            return;
        self->failed = true;
        gobo_error_prepend(&error, "'%s' is left out, and the picture passes through: ", effect);
        gobo_frei0r_say(error.message);
    }
    memmove(frame->output, frame->pictures[self->numbers[NUMBER_PROGRESS] > 0.5],
            stride_of(self, frame->host) * self->height * sizeof *frame->output);
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t *inframe, uint32_t *outframe)
{
    update(instance,
           &(call){time, {inframe, inframe}, outframe, name_at(__builtin_return_address(0))});
}

void f0r_update2(f0r_instance_t instance, double time, const uint32_t *inframe1,
                 const uint32_t *inframe2, const uint32_t *inframe3, uint32_t *outframe)
{
    (void)inframe3;
    update(instance, &(call){time,
                             {inframe1, inframe2 ? inframe2 : inframe1},
                             outframe,
                             name_at(__builtin_return_address(0))});
}
