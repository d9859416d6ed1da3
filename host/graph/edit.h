/* Edits of a document. gobo/edit.h says what each does. One that fails changes nothing. */
#ifndef GOBO_GRAPH_EDIT_H
#define GOBO_GRAPH_EDIT_H

#include "graph/document.h"
#include "plugin/calls.h"

typedef struct gobo_editor {
    gobo_document *document;
    const gobo_catalog *catalog;
    gobo_caller *caller; /* for asking types whether they open a file */
    gobo_error *error;   /* where a failure goes; may be NULL */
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

#endif
