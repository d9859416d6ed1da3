/* A renderer that is set up as the options say. */
#ifndef GOBO_APPS_COMMAND_SESSION_H
#define GOBO_APPS_COMMAND_SESSION_H

#include "command/options.h"
#include "command/run_files.h"
#include "command/source.h"
#include "command/workshop.h"

#include <gobo/edit.h>
#include <gobo/recovery.h>

/* The shipped graph that works on a picture, and the texture that it reads. */
#define GOBO_IMAGE_GRAPH "image"
#define GOBO_IMAGE_TEXTURE "source"

enum {
    /* The frames that history gets to settle before a first picture. */
    GOBO_SETTLING_FRAMES = 16
};

typedef struct gobo_session_input {
    struct gobo_session *session;
    const char *name;
    gobo_source source;
} gobo_session_input;

/* It must stay at one address while it is open. */
typedef struct gobo_session {
    const gobo_options *options;
    gobo_renderer *renderer;
    gobo_scene *posed; /* a reference to the scene that has --clip and --sun */
    /* The scene names a file that it may not read. The viewer then starts with an empty one, so
     * that it can offer to allow that. */
    bool scene_withheld;
    const char *graph;
    uint32_t width, height;
    bool sized_by_input;
    gobo_arena arena;
    GOBO_ARRAY(gobo_session_input) inputs;
    gobo_source *lead; /* the first input that is more than one picture, or NULL */
    bool sequence;     /* time runs: --frames is given, or the outputs take all the lead's frames */
    const char *env;   /* the environment's file, or NULL */
    gobo_run_files files;
    gobo_workshop *workshop; /* of --project, or NULL */
} gobo_session;

static inline bool gobo_session_has_folder(const gobo_session *session)
{
    return session->lead && session->lead->kind == GOBO_SOURCE_FOLDER;
}

/* Calls `run`, which watches files, in one process after another until it ends by itself. */
int gobo_session_run(const gobo_options *options, int (*run)(const gobo_options *options));
/* As gobo_renderer_checkpoint and gobo_recovery_renew. */
void gobo_session_checkpoint(const gobo_session *session);
void gobo_session_renew(const gobo_session *session);

/* The graph need not be built yet. `vulkan` may be NULL. Close the session even if this fails. */
bool gobo_session_open(gobo_session *session, const gobo_options *options,
                       const struct gobo_vulkan_desc *vulkan, gobo_error *error);
/* The first build. It warns of an --input that nothing reads, and claims --stats and --trace. */
bool gobo_session_build(gobo_session *session, gobo_error *error);
void gobo_session_close(gobo_session *session);

/* A plugin that crashes, exits or hangs ends the run with a message and status 1. The session
 * starts so. Call this to let `encoder`, which must outlive the session, finish its pictures first.
 */
struct gobo_encoder;
bool gobo_session_guard(gobo_session *session, struct gobo_encoder *encoder, gobo_error *error);

/* Adds what the running graph and the scene have read to `files`. Call it after they change. */
bool gobo_session_note_reads(gobo_session *session, gobo_error *error);
/* Claims the file of an option that may replace nothing. `path` may be NULL. */
bool gobo_session_claim(gobo_session *session, const char *option, const char *path,
                        gobo_error *error);

/* Whether a name can be an effect's, as far as can be told without a renderer. */
bool gobo_may_name_effect(const char *name);

/* How many frames a picture in which time stands still takes to settle. */
uint32_t gobo_session_settling_frames(const gobo_session *session);

/* What gobo_scene_load takes to log and show progress as the options say, and to honour
 * --allow, --scene and --variant. */
gobo_scene_options gobo_session_scene_options(const gobo_options *options);
/* Applies --clip and --sun, once to each scene: one that was read again has lost them. */
bool gobo_session_pose_scene(gobo_session *session, gobo_error *error);
/* Does what --env does. */
bool gobo_session_set_env(gobo_session *session, const char *env, gobo_error *error);

#endif
