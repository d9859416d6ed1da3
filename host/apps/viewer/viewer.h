/* gobo view. The viewer owns the window, the camera and the clock. It draws no panels: it offers
 * its controls to an overlay plugin, and works with the mouse and keys alone without one. */
#ifndef GOBO_APPS_VIEWER_VIEWER_H
#define GOBO_APPS_VIEWER_VIEWER_H

#include "command/measure.h"

#include <gobo/overlay.h>

#include <vulkan/vulkan_core.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum {
    GOBO_MOST_CHOICES = 256, /* of cameras, and of clips */
    GOBO_CHOICE_BYTES = 48,
};

typedef struct gobo_choices {
    const char *names[GOBO_MOST_CHOICES + 1];
    char text[GOBO_MOST_CHOICES][GOBO_CHOICE_BYTES];
    uint32_t indices[GOBO_MOST_CHOICES]; /* in the scene */
    uint32_t count, chosen;
} gobo_choices;

typedef enum gobo_question {
    GOBO_QUESTION_NONE,
    GOBO_QUESTION_PLUGIN,
    GOBO_QUESTION_FOLDER,
    GOBO_QUESTION_QUIT,
    GOBO_QUESTION_RESTORE,
} gobo_question;

typedef enum gobo_drag {
    GOBO_DRAG_NONE,
    GOBO_DRAG_PANEL,
    GOBO_DRAG_ORBIT,
    GOBO_DRAG_PAN,
    GOBO_DRAG_LOOK,
    GOBO_DRAG_SUN,
} gobo_drag;

typedef struct gobo_viewer_event {
    gobo_input_event event; /* a key's code is 0 if only its modifiers matter */
    uint32_t flies;         /* its bit of gobo_viewer's `held`, or 0 */
    bool repeats;
} gobo_viewer_event;

typedef struct gobo_viewer {
    const gobo_options *command_line;
    gobo_options options;     /* the session's: those, with what the last process had opened */
    gobo_paths resumed_scene; /* its path and allowed folders, for `options` */
    gobo_arena arena;
    gobo_session session;
    GLFWwindow *window;
    gobo_trace trace;
    const char *overlay; /* the task type that draws the panels, or NULL */
    bool has_started, vsync, quit;
    float scale;

    int32_t frame;
    uint32_t frames_due; /* before the picture stops changing */
    bool changed;        /* none of those has been drawn yet */
    bool panels_due, results_due;
    bool cut, screenshot_due;
    bool playing;
    double time, duration;

    gobo_scene *scene; /* a reference to the scene that `cameras` and `clips` are of */
    gobo_view view;
    char camera_index[16]; /* what view.camera can point to */
    bool view_is_free;     /* it has left the scene's camera, and has an eye and a target */
    gobo_choices cameras, clips;
    double sun[2]; /* degrees turned and raised */
    float resolution;

    GOBO_ARRAY(gobo_viewer_event) events; /* not yet acted on */
    uint32_t latest_modifiers;            /* after those */
    float cursor[2];
    uint32_t modifiers; /* GOBO_INPUT_* */
    gobo_drag drag;
    uint32_t drag_button;
    uint32_t held, tapped; /* a bit for each key that flies; `tapped` since the last frame */

    /* Paths live in an arena. Each can be NULL. */
    const char *scene_path, *graph_path;
    const char *asked_path; /* the plugin or the scene that the question is about */
    gobo_paths allowed;     /* for that scene: --allow, the user's answers, and the one asked for */
    const char *saved_text;
    char *own_saved_text;            /* the same, unless that came from the last process */
    gobo_journal *unsaved, *offered; /* this sitting's edits, and an earlier one's; or NULL */
    bool unsaved_is_behind;          /* the latest edit could not be written there */
    bool modified;

    gobo_error notice; /* empty: none */
    uint32_t notice_level;
    bool shows_refusal;
    bool notice_is_of_frame; /* it lasts until a frame is drawn without a failure */
    double notice_end;       /* on GLFW's clock */
    gobo_error missing;      /* what the graph lacks, as it was last said */
    bool shows_building;     /* the project of --project */
    gobo_question question;
    gobo_error question_text;
} gobo_viewer;

/* ---- state.c ---- */

/* The picture has changed, or only the panels have. */
void gobo_viewer_redraw(gobo_viewer *viewer);
void gobo_viewer_redraw_panels(gobo_viewer *viewer);
/* Shows news in the window, and prints it. */
void gobo_viewer_say(gobo_viewer *viewer, uint32_t level, const char *format, ...)
    GOBO_PRINTF(3, 4);
/* Takes an error off the window, once what failed has been done another way. */
void gobo_viewer_forget_error(gobo_viewer *viewer);
/* Says the error unless `ok`, which it returns. */
bool gobo_viewer_check(gobo_viewer *viewer, bool ok, const gobo_error *error);
/* Call after the graph changed. With `saved`, it is now as on disk. */
void gobo_viewer_note_graph(gobo_viewer *viewer, bool saved);
/* Call after gobo_renderer_poll, with what that found. */
void gobo_viewer_follow_project(gobo_viewer *viewer, uint32_t found);
/* Call after the renderer may have got a scene. Unless `fresh`, it is the old one read again. */
void gobo_viewer_note_scene(gobo_viewer *viewer, bool fresh);

/* Applies --clip, --sun and --time to the scene of the command line. */
void gobo_viewer_pose_scene(gobo_viewer *viewer);

/* The view, detached from the scene's camera. Call gobo_viewer_apply_view after changing it. */
gobo_view *gobo_viewer_free_view(gobo_viewer *viewer);
void gobo_viewer_apply_view(gobo_viewer *viewer);
void gobo_viewer_choose_camera(gobo_viewer *viewer, uint32_t choice);
/* The time at which playing starts again from 0, so that keys loop; 0 if it just goes on. */
double gobo_viewer_loop_end(const gobo_viewer *viewer);
void gobo_viewer_choose_clip(gobo_viewer *viewer, uint32_t choice);
/* Returns the radius of the sphere around the scene. */
double gobo_viewer_bounds(const gobo_viewer *viewer, double centre[3]);
void gobo_viewer_move_sun(gobo_viewer *viewer, double turn, double raise);

/* ---- files.c ---- */

/* A scene, an environment, a graph, an effect or, after asking, a plugin. */
void gobo_viewer_open(gobo_viewer *viewer, const char *path);
/* If the scene names a file that it may not read, this asks whether to allow that file's folder. */
bool gobo_viewer_open_scene(gobo_viewer *viewer, const char *path, gobo_error *error);
/* NULL: where it was last saved or loaded from, or else a new file. A file that holds
 * anything but a graph that has run here is kept, and the graph is saved beside it. */
bool gobo_viewer_save(gobo_viewer *viewer, const char *path);
void gobo_viewer_save_screenshot(void *viewer, int32_t number, const gobo_image *picture);
void gobo_viewer_close(gobo_viewer *viewer);
void gobo_viewer_answer(gobo_viewer *viewer, uint32_t answer);
/* Fills in the label, text and choices of the question. */
void gobo_viewer_describe_question(const gobo_viewer *viewer, gobo_control *control);

/* Asks about an earlier sitting's edits, if there are any and no other question is open. */
void gobo_viewer_offer(gobo_viewer *viewer);

/* ---- resume.c ---- */

/* Call before each frame, after a scene was opened, and after the graph changed. */
void gobo_viewer_keep_moment(const gobo_viewer *viewer);
void gobo_viewer_keep_scene(const gobo_viewer *viewer);
void gobo_viewer_keep_graph(gobo_viewer *viewer);
/* These take up what the last process kept: before the session opens, before the first build, and
 * before the first frame. */
bool gobo_viewer_resume_options(gobo_viewer *viewer, gobo_error *error);
void gobo_viewer_resume_size(gobo_viewer *viewer);
void gobo_viewer_resume(gobo_viewer *viewer);

/* ---- unsaved.c ---- */

void gobo_viewer_keep_unsaved(gobo_viewer *viewer);
/* Sets `unsaved` and `offered` at the start. */
void gobo_viewer_find_unsaved(gobo_viewer *viewer);
/* 0 restores the edits and 1 discards them. Any other answer leaves them for the next start. */
void gobo_viewer_answer_offer(gobo_viewer *viewer, uint32_t answer);

/* ---- notes.c ---- */

/* Puts the camera, the sun and the environment into the graph, for saving. */
bool gobo_viewer_write_notes(gobo_viewer *viewer, gobo_error *error);
/* Takes them from the graph, but for those that `first`, which may be NULL, gives. */
void gobo_viewer_read_notes(gobo_viewer *viewer, const gobo_options *first);
/* Leaves them out of gobo_graph_text's text, which may be NULL: they are no edits. */
void gobo_viewer_cut_notes(char *text);

/* ---- controls.c ---- */

bool gobo_viewer_control(void *user, uint32_t index, gobo_control *control);
void gobo_viewer_set_control(void *user, uint32_t index, double value, const char *text);
void gobo_viewer_shortcut(gobo_viewer *viewer, uint32_t key, uint32_t modifiers);

/* ---- input.c ---- */

void gobo_viewer_listen(gobo_viewer *viewer);

/* ---- gestures.c ---- */

/* Call before each frame. It can leave events for the next. */
void gobo_viewer_take_input(gobo_viewer *viewer);
void gobo_viewer_fly(gobo_viewer *viewer, double seconds);

#endif
