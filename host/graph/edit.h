/* Edits of a document. gobo/edit.h says what each does. One that fails changes nothing. */
#ifndef GOBO_GRAPH_EDIT_H
#define GOBO_GRAPH_EDIT_H

#include "graph/document.h"
#include "plugin/calls.h"

struct gobo_build;
struct gobo_node;

typedef struct gobo_editor {
    gobo_document *document;
    const gobo_catalog *catalog;
    gobo_caller *caller;           /* for asking types whether they open a file */
    gobo_error *error;             /* where a failure goes; may be NULL */
    const struct gobo_build *live; /* what runs, or NULL */
} gobo_editor;

/* The task by that name, or with `or_stage` also a stage. The message suggests the nearest name. */
gobo_entry *gobo_edit_find(const gobo_editor *editor, const char *name, bool or_stage);

bool gobo_edit_add_texture(const gobo_editor *editor, const gobo_texture_desc *desc);
bool gobo_edit_connect(const gobo_editor *editor, const char *task, const char *port,
                       const char *source);
bool gobo_edit_remove_task(const gobo_editor *editor, const char *task);
bool gobo_edit_rename_task(const gobo_editor *editor, const char *task, const char *name);

bool gobo_edit_add_task(const gobo_editor *editor, const char *name, const char *type,
                        const char *before);
bool gobo_edit_insert_task(const gobo_editor *editor, const char *name, const char *type,
                           const char *stage);
/* Returns the new task. */
gobo_entry *gobo_edit_insert_file(const gobo_editor *editor, const char *path, const char *stage);
bool gobo_edit_set_stage(const gobo_editor *editor, const char *task, const char *stage);
bool gobo_edit_move_task(const gobo_editor *editor, const char *task, const char *before);

/* The stage at which a task was inserted, or NULL. */
const char *gobo_edit_stage_of(const gobo_editor *editor, const gobo_entry *task);
bool gobo_edit_check_new_name(const gobo_editor *editor, const char *name);

/* ---- An editor's edits. They need `live`, and one that fails can leave the document changed.
 * Lists of tasks end with NULL. ---- */

/* As gobo_edit_connect, and then gobo_edit_order_wire. */
bool gobo_edit_link(const gobo_editor *editor, const char *task, const char *port,
                    const char *source);
/* Moves tasks that are wired by hand, where that lets the source run before the task or stage. */
bool gobo_edit_order_wire(const gobo_editor *editor, const char *task, const char *source);
/* Removes a texture, unless something names it. */
void gobo_edit_drop_texture(const gobo_editor *editor, const char *name);
/* The text of a graph file, on the heap, with those tasks and the textures that they own. */
char *gobo_edit_copy(const gobo_editor *editor, const char *const *tasks);
/* Adds the tasks and textures of such text, under new names where theirs are taken. */
bool gobo_edit_paste(const gobo_editor *editor, const char *text);
/* Replaces tasks with one, whose type is empty. Returns the text of its sub-graph, on the heap,
 * for the file `path`. */
char *gobo_edit_group(const gobo_editor *editor, const char *const *tasks, const char *name,
                      const char *path);
/* Replaces a sub-graph with its tasks. */
bool gobo_edit_ungroup(const gobo_editor *editor, const char *task);

bool gobo_tasks_include(const char *const *tasks, const char *name);
/* The task or stage that a source names, or NULL. */
gobo_entry *gobo_source_entry(const gobo_document *document, const char *source);
/* The index of the entry where a task runs: its stage, or itself. */
uint32_t gobo_edit_place(const gobo_editor *editor, const gobo_entry *entry);
/* A source for the colour that a running task gets from its stage. NULL if memory ran out. */
const char *gobo_edit_chain_source(const struct gobo_node *task, gobo_arena *arena);
/* Whether the texture's contents come from the graph, and only those tasks name it. */
bool gobo_edit_owns_texture(const gobo_editor *editor, const char *const *tasks,
                            const gobo_graph_texture *texture);
/* Replaces one source with another wherever it is named. False if memory ran out. */
bool gobo_document_rewire(gobo_document *document, const char *source, const char *replacement);

#endif
