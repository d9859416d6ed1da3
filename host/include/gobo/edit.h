/* Loading, editing and saving a renderer's graph. Edits go to the draft (see renderer.h), and one
 * that fails changes nothing. Wiring is checked by the next build.
 *
 * A source is "TASK.PORT", a texture's or a stage's name, or a built-in handle. */
#ifndef GOBO_EDIT_H
#define GOBO_EDIT_H

#include <gobo/ext/past.h>
#include <gobo/gpu.h>
#include <gobo/key.h>
#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the graph with a shipped one, by name, or with a file's. A renderer starts empty. */
GOBO_API bool gobo_graph_load(gobo_renderer *renderer, const char *name_or_path, gobo_error *error);
/* Likewise from the text of a graph file, whose paths are relative to the working directory. */
GOBO_API bool gobo_graph_parse(gobo_renderer *renderer, const char *json, gobo_error *error);
/* Writes the draft as a graph file, atomically. If `path` is the file that the graph was loaded
 * from, it fails as gobo_graph_can_save does. */
GOBO_API bool gobo_graph_save(const gobo_renderer *renderer, const char *path, gobo_error *error);
/* Fails with GOBO_ERROR_WOULD_OVERWRITE if the file holds anything but a graph that this renderer
 * has run or saved, as after an edit by hand that was refused or has not been read yet. */
GOBO_API bool gobo_graph_can_save(const gobo_renderer *renderer, const char *path,
                                  gobo_error *error);
/* Saves to the first of "NAME.json", "NAME-2.json" and so on that gobo_graph_can_save allows.
 * Returns that path. Free it with gobo_free. */
GOBO_API char *gobo_graph_save_beside(const gobo_renderer *renderer, const char *path,
                                      gobo_error *error);
/* The draft as text for gobo_graph_parse. Free it with gobo_free. */
GOBO_API char *gobo_graph_text(const gobo_renderer *renderer, gobo_error *error);
/* A note under "view" in the graph's file, such as a program's camera. It needs no build, and
 * undoing leaves it. NULL removes it. If its name ends in "_file", it is a path. */
GOBO_API bool gobo_graph_set_note(gobo_renderer *renderer, const char *name, const char *text,
                                  gobo_error *error);
/* NULL if there is none. Free it with gobo_free. */
GOBO_API char *gobo_graph_note(const gobo_renderer *renderer, const char *name);
GOBO_API void gobo_free(void *memory);

/* `desc` needs a name. It cannot have `like` or `data`. */
GOBO_API bool gobo_graph_add_texture(gobo_renderer *renderer, const gobo_texture_desc *desc,
                                     gobo_error *error);
/* Adds a task before the task or stage `before`, or at the end if that is NULL. */
GOBO_API bool gobo_graph_add_task(gobo_renderer *renderer, const char *name, const char *type,
                                  const char *before, gobo_error *error);
/* Inserts a task at a stage, which wires it. NULL: the type's usual stage. */
GOBO_API bool gobo_graph_insert_task(gobo_renderer *renderer, const char *name, const char *type,
                                     const char *stage, gobo_error *error);
/* Inserts a task of the type that opens a file or folder (gobo/ext/opener.h). A NULL stage is the
 * one that the file names, or else the type's usual one. The task is named after the file, with a
 * number if that name is taken. Returns the name, which lasts until the next edit. A path that
 * leads to no effect can be the name of one in the user's plugin folder. */
GOBO_API const char *gobo_graph_insert_file(gobo_renderer *renderer, const char *path,
                                            const char *stage, gobo_error *error);
/* The id of the type that would open it. NULL, with GOBO_ERROR_WRONG_KIND, if none does. */
GOBO_API const char *gobo_graph_file_type(const gobo_renderer *renderer, const char *path,
                                          gobo_error *error);
/* What read its "output" then reads what was wired to its "source" or "target". */
GOBO_API bool gobo_graph_remove_task(gobo_renderer *renderer, const char *task, gobo_error *error);
/* Moves a task before the task or stage `before`, or to the end if that is NULL. One that was
 * inserted at a stage joins the nearest stage that runs before that place. */
GOBO_API bool gobo_graph_move_task(gobo_renderer *renderer, const char *task, const char *before,
                                   gobo_error *error);
/* Moves a task that was inserted at a stage to another one. */
GOBO_API bool gobo_graph_set_stage(gobo_renderer *renderer, const char *task, const char *stage,
                                   gobo_error *error);
/* Wires follow the name, and the task keeps its state and history. */
GOBO_API bool gobo_graph_rename_task(gobo_renderer *renderer, const char *task, const char *name,
                                     gobo_error *error);
/* A NULL source unwires the port. */
GOBO_API bool gobo_graph_connect(gobo_renderer *renderer, const char *task, const char *port,
                                 const char *source, gobo_error *error);
GOBO_API bool gobo_graph_set_output(gobo_renderer *renderer, const char *source, gobo_error *error);

/* A value as typed: "0.5", "1,2,3", "true", "add". NULL returns to the default. A path is
 * relative to the working directory. */
GOBO_API bool gobo_graph_set_param(gobo_renderer *renderer, const char *task, const char *param,
                                   const char *value, gobo_error *error);
/* Adds or replaces a key of a task, or with a NULL task, of the camera. A NULL value removes it. A
 * parameter with keys follows each frame's time, whatever it is set to. */
GOBO_API bool gobo_graph_set_key(gobo_renderer *renderer, const char *task, const gobo_key *key,
                                 gobo_error *error);
/* Gives the camera keys at `time` for the eye, target and fov of gobo_renderer_get_view. */
GOBO_API bool gobo_graph_key_view(gobo_renderer *renderer, double time, uint32_t ease,
                                  gobo_error *error);
/* The keys of a running task or of the camera, by parameter and then by time. False past the last.
 * The caller sets key->size. The strings last until the next build. */
GOBO_API bool gobo_graph_key(const gobo_renderer *renderer, const char *task, uint32_t index,
                             gobo_key *key);
/* The time of the running graph's last key, or 0 if none is later. */
GOBO_API double gobo_graph_last_key(const gobo_renderer *renderer);
/* Takes effect in the next frame, with no build. */
GOBO_API bool gobo_graph_set_enabled(gobo_renderer *renderer, const char *task, bool enabled,
                                     gobo_error *error);
/* The type of the draft's task by that name, or NULL. It lasts until the next edit. */
GOBO_API const char *gobo_graph_task_type(const gobo_renderer *renderer, const char *task);
/* With GOBO_RENDERER_PASS_MISSING: says of the index-th task that is passed through what it lacks.
 * NULL past the last. The text lasts until the next build. */
GOBO_API const char *gobo_graph_missing(const gobo_renderer *renderer, uint32_t index);
/* Whether any pass of the running graph can use the texture by that name, such as an input. */
GOBO_API bool gobo_graph_uses_texture(const gobo_renderer *renderer, const char *name);
/* Whether an enabled task of the running graph reads earlier frames, and so needs a warm-up. */
GOBO_API bool gobo_graph_has_history(const gobo_renderer *renderer);
/* How much to render before a frame of the running graph, with its present settings, so that the
 * frame is as in one whole run. The needs of tasks that feed one another add up. The caller sets
 * past->size. */
GOBO_API void gobo_graph_past(const gobo_renderer *renderer, gobo_past *past);
/* Calls `each` with every path that the running graph depends on: its graph file, the files and
 * folders that its tasks have read or looked for, and their plugins. A path can come twice. */
GOBO_API void gobo_graph_list_files(const gobo_renderer *renderer,
                                    void (*each)(void *user, const char *path), void *user);
/* The ports and parameters of a running task, with those that it took from its file. False if no
 * task by that name runs. The caller sets tables->size. The rows last until the next build. */
GOBO_API bool gobo_graph_task_tables(const gobo_renderer *renderer, const char *task,
                                     gobo_tables *tables);

#ifdef __cplusplus
}
#endif
#endif
