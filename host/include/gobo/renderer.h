/* A renderer: one device, its plugins, one graph and one scene. Use it from one thread at a time,
 * its render thread. Several can live in one process.
 *
 * Setters and edits (edit.h) change a draft. gobo_renderer_build makes the draft the running graph,
 * or fails and returns it to what is running. Changes that need no build, such as switching a task,
 * the view, most parameters, and `resolution` up to its maximum, take effect in the next frame. */
#ifndef GOBO_RENDERER_H
#define GOBO_RENDERER_H

#include <gobo/common.h>
#include <gobo/image.h>
#include <gobo/plugin.h>
#include <gobo/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gobo_renderer gobo_renderer;

/* Flags of a renderer. */
enum {
    /* Vulkan validation with synchronisation checks. A message is logged, and fails the call that
     * raised it or the next. Without the layer, no renderer is made. */
    GOBO_RENDERER_VALIDATE = 1 << 0,
    GOBO_RENDERER_NO_ALIAS = 1 << 1, /* every transient gets memory of its own */
    GOBO_RENDERER_NO_CULL = 1 << 2,  /* every enabled pass runs */
    GOBO_RENDERER_TIMINGS = 1 << 3,  /* measure each pass, which costs a little */
    GOBO_RENDERER_WATCH = 1 << 4,    /* gobo_renderer_poll reloads files that change */
    /* Look for plugins only in plugin_folders, not in GOBO_PLUGIN_PATH, the user's folder or the
     * install. */
    GOBO_RENDERER_OWN_PLUGINS = 1 << 5,
    /* Other programs come first on the GPU, if the driver has priorities and the device is ours. */
    GOBO_RENDERER_BACKGROUND = 1 << 6,
    GOBO_RENDERER_NO_FUSE = 1 << 7, /* every pass runs alone */
    /* Any change of `resolution` needs a build. In return, effects on the scene's picture can be
     * fused with the conversion of the output. */
    GOBO_RENDERER_FIXED_RESOLUTION = 1 << 8,
    /* For a stream of pictures. On a discrete GPU, the renderer's own device also gets queues on
     * which uploads and readbacks overlap other frames. A driver takes time to make them. */
    GOBO_RENDERER_COPY_QUEUES = 1 << 9,
    /* A task of a graph file whose type no plugin provides fails no build. It passes its input on,
     * keeps all its settings, and starts to work once a plugin brings the type. */
    GOBO_RENDERER_PASS_MISSING = 1 << 10,
};

typedef struct gobo_renderer_desc {
    uint32_t size;
    uint32_t flags;
    const char *device; /* part of a name, or an index; NULL: the best real GPU, else software */
    const char *const *plugin_folders; /* searched first; ends with NULL */
    gobo_log_fn log;
    void *log_user;
    const struct gobo_vulkan_desc *vulkan; /* interop.h: a window, or the program's own device */
    /* Device features and extensions to enable where they exist, besides those that the plugins in
     * the folders ask for: name those of plugins that come later. Ends with NULL. */
    const char *const *features;
    struct gobo_recovery *recovery; /* recovery.h; it needs GOBO_RENDERER_WATCH */
} gobo_renderer_desc;

GOBO_API gobo_renderer *gobo_renderer_create(const gobo_renderer_desc *desc, gobo_error *error);
/* Waits for the GPU. Pictures that gobo_renderer_finish has not delivered are dropped. */
GOBO_API void gobo_renderer_destroy(gobo_renderer *renderer);

/* Registers task types that are linked into the program, ahead of any library's. */
GOBO_API bool gobo_renderer_register(gobo_renderer *renderer, const gobo_plugin *plugin,
                                     gobo_error *error);

/* ---- What to draw ---- */

/* The renderer keeps a reference. NULL is an empty scene. A scene serves one renderer at a time. */
GOBO_API void gobo_renderer_set_scene(gobo_renderer *renderer, gobo_scene *scene);
GOBO_API gobo_scene *gobo_renderer_scene(const gobo_renderer *renderer); /* borrowed */

/* Fails, and changes nothing, if the scene has no such camera or the view has no direction. */
GOBO_API bool gobo_renderer_set_view(gobo_renderer *renderer, const gobo_view *view,
                                     gobo_error *error);
/* The view at the latest frame's time, with the camera's keys, as gobo_view_resolve gives it. */
GOBO_API bool gobo_renderer_get_view(const gobo_renderer *renderer, gobo_view *view,
                                     gobo_error *error);

enum {
    GOBO_ENVIRONMENT_BUILT_IN,
    GOBO_ENVIRONMENT_NONE, /* black */
    GOBO_ENVIRONMENT_IMAGE,
};

/* `image` is an equirectangular picture for GOBO_ENVIRONMENT_IMAGE, and is copied. */
GOBO_API bool gobo_renderer_set_environment(gobo_renderer *renderer, uint32_t kind,
                                            const gobo_image *image, gobo_error *error);
/* The environment still lights the scene, but the background's alpha stays 0. */
GOBO_API void gobo_renderer_set_transparent(gobo_renderer *renderer, bool transparent);

/* The output's size, 1280 x 720 at first. */
GOBO_API bool gobo_renderer_set_size(gobo_renderer *renderer, uint32_t width, uint32_t height,
                                     gobo_error *error);
/* Texels per output pixel for the scene, from 1/16 to 4. Memory is placed for `max_resolution`, or
 * if that is 0, for the highest resolution so far. */
GOBO_API bool gobo_renderer_set_resolution(gobo_renderer *renderer, float resolution,
                                           float max_resolution, gobo_error *error);

/* Imports a copy of a picture as the graph texture `name`, in place of any that the graph declares
 * by that name. NULL removes it. A picture with the size and format of the running one needs no
 * build, so it can change in every frame. */
GOBO_API bool gobo_renderer_set_input(gobo_renderer *renderer, const char *name,
                                      const gobo_image *image, gobo_error *error);
/* Outputs the texture "TASK.PORT", as it is after that task. NULL: the graph's own output. */
GOBO_API bool gobo_renderer_show(gobo_renderer *renderer, const char *port, gobo_error *error);

/* What pictures in memory hold. */
enum {
    GOBO_PICTURE_SRGB8,  /* RGBA, sRGB-encoded, straight alpha */
    GOBO_PICTURE_LINEAR, /* RGBA floats, unclamped, with pre-exposure divided out */
};
GOBO_API bool gobo_renderer_set_picture(gobo_renderer *renderer, uint32_t encoding,
                                        gobo_error *error);

/* Lets frames deliver the scene's light, through gobo_frame_desc's `light`. That is what the task
 * that turns the output's scene colour into display colour reads, with no exposure and as
 * GOBO_PICTURE_LINEAR. A warning names the tasks after it, which the light therefore lacks. Where
 * no task does that, as in a graph of pictures, or a port is shown, it is the output. */
GOBO_API bool gobo_renderer_set_light(gobo_renderer *renderer, bool light, gobo_error *error);

enum {
    GOBO_MOST_LAYERS = 16
};

/* Lets frames deliver further textures, through gobo_frame_desc's `layers`. Each source is
 * "TASK.PORT", as it is after that task, or a texture's name. The list ends with NULL. A layer is
 * RGBA floats at the output's size. Pre-exposure is divided out, and alpha is left as it is. */
GOBO_API bool gobo_renderer_set_layers(gobo_renderer *renderer, const char *const *sources,
                                       gobo_error *error);

/* ---- Frames ---- */

/* Waits until the draft is running, if it differs. On failure, the running graph goes on, and the
 * draft's graph, size, inputs and shown port return to its. If none runs yet, the draft stays.
 * A build that failed for a changed scene is tried again here, but not by each frame. */
GOBO_API bool gobo_renderer_build(gobo_renderer *renderer, gobo_error *error);

/* `picture` belongs to the renderer, and is valid until this returns. */
typedef void (*gobo_picture_fn)(void *user, int32_t number, const gobo_image *picture);

/* The camera that the program drew its own images with. Matrices are column-major. */
typedef struct gobo_camera_desc {
    uint32_t size;
    uint32_t reserved;
    float view[16]; /* from the world to the camera, which looks along its -Z */
    /* To Vulkan's clip space, with Y down, and without jitter. Depth may run either way. */
    float projection[16];
    float jitter[2]; /* how far the program shifted its picture, in UV */
} gobo_camera_desc;

struct gobo_video_frame;

typedef struct gobo_frame_desc {
    uint32_t size;
    int32_t number; /* absolute: jitter and noise follow it */
    double time;    /* seconds: the scene is animated to it */
    /* Reads the picture back without waiting for it. Pictures are delivered in order, on this
     * thread, during a later gobo_renderer_render or gobo_renderer_finish. NULL: no readback. */
    gobo_picture_fn picture;
    void *picture_user;
    const struct gobo_vulkan_target *target; /* interop.h: also draw into the program's image */
    uint32_t cut; /* nonzero: unrelated to the previous frame, as the first frame is */
    uint32_t reserved;
    /* Like `picture`, and after it, with the scene's light. It needs gobo_renderer_set_light. */
    gobo_picture_fn light;
    const gobo_camera_desc *camera; /* in place of the view, for this frame; NULL: the view */
    /* Like `picture`, for each output of gobo_renderer_set_video_output (video.h). */
    void (*video)(void *user, int32_t number, uint32_t index, const struct gobo_video_frame *frame);
    /* Like `light`, and after it, with an image for each source of gobo_renderer_set_layers. The
     * frame's picture and light are still valid during the call. */
    void (*layers)(void *user, int32_t number, const gobo_image *layers, uint32_t count);
} gobo_frame_desc;

/* Builds if need be, and submits a frame, which also goes to the window if there is one. It waits
 * only while two frames are in flight. If the build fails, it draws nothing and returns false, and
 * the next call draws the graph that was running. */
GOBO_API bool gobo_renderer_render(gobo_renderer *renderer, const gobo_frame_desc *frame,
                                   gobo_error *error);
/* Waits for every submitted frame, and delivers its picture, readbacks and timings. */
GOBO_API bool gobo_renderer_finish(gobo_renderer *renderer, gobo_error *error);
/* Renders one frame and waits for it. Free `picture` with gobo_image_free. */
GOBO_API bool gobo_renderer_capture(gobo_renderer *renderer, int32_t number, double time,
                                    gobo_image *picture, gobo_error *error);

/* What gobo_renderer_poll found. */
enum {
    GOBO_POLL_CHANGED = 1 << 0, /* a new build, scene or plugin is in place: draw again */
    GOBO_POLL_REFUSED = 1 << 1, /* a change was refused; the log and the statistics say why */
    GOBO_POLL_BUSY = 1 << 2,    /* a change is on its way: poll again soon */
    /* With a recovery: old versions of plugins have piled up, and a new process should follow. */
    GOBO_POLL_WORN = 1 << 3,
};

/* Call between frames; it never waits. Takes up builds that were made in the background: those
 * that tasks asked for and, with GOBO_RENDERER_WATCH, for plugins and files that changed. */
GOBO_API uint32_t gobo_renderer_poll(gobo_renderer *renderer);

/* Asks every task to free the GPU memory that it can make again. The graph keeps rendering. */
GOBO_API void gobo_renderer_unload(gobo_renderer *renderer);

/* ---- Statistics. Their strings last until the next build or poll. ---- */

typedef struct gobo_stats {
    uint32_t size;
    uint32_t pass_count;
    const char *device;
    const char *last_refusal; /* why the latest change from a poll was refused; NULL once mended */
    uint64_t transient_bytes, peak_live_bytes, unaliased_bytes;
    double build_ms;     /* from the first `declare` until all were ready */
    double cpu_ms;       /* to record and submit the latest frame */
    double gpu_ms;       /* of the latest frame that has finished */
    double last_swap_ms; /* from a file being complete to the first picture made with it */
    uint32_t swaps_accepted, swaps_refused;
    uint32_t gpu_objects; /* textures, buffers and pipelines alive */
    uint32_t validation_messages;
    uint32_t recoveries; /* failures that this process and those before it have outlived */
    uint32_t reserved;
} gobo_stats;

typedef struct gobo_pass_stats {
    uint32_t size;
    uint32_t culled;
    const char *name, *task;
    /* With GOBO_RENDERER_TIMINGS, of the latest frame that has finished. Starts are counted from
     * the start of that frame's work on each processor. */
    double gpu_ms, cpu_ms, gpu_start_ms, cpu_start_ms;
    /* The name of the pass whose dispatch did this one's work and has its GPU time, or NULL. */
    const char *fused_into;
} gobo_pass_stats;

/* The caller sets `size`. */
GOBO_API void gobo_renderer_stats(const gobo_renderer *renderer, gobo_stats *stats);
GOBO_API bool gobo_renderer_pass_stats(const gobo_renderer *renderer, uint32_t index,
                                       gobo_pass_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
