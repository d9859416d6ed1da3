/* Shared by the files behind gobo/edit.h. */
#ifndef GOBO_RENDERER_EDIT_EDIT_H
#define GOBO_RENDERER_EDIT_EDIT_H

#include <gobo/edit.h>

#include "renderer/renderer.h"

/* The draft's task, or with `or_stage` also a stage. The message suggests the nearest name. */
gobo_entry *gobo_edit_find(const gobo_renderer *renderer, const char *name, bool or_stage,
                           gobo_error *error);
/* NULL if no plugin has it. */
const gobo_type *gobo_edit_type(const gobo_renderer *renderer, const char *id, gobo_error *error);
/* The stage at which a task was inserted, or NULL. */
const char *gobo_edit_stage_of(const gobo_renderer *renderer, const gobo_entry *task);
bool gobo_edit_check_new_name(const gobo_renderer *renderer, const char *name, gobo_error *error);

/* Edits of several steps work on a copy, so that a failure changes nothing. */
gobo_document *gobo_edit_copy(const gobo_renderer *renderer, gobo_error *error);
/* If `ok`, makes the copy the draft, with its ids. Takes it either way. */
bool gobo_edit_commit(gobo_renderer *renderer, gobo_document *copy, bool ok, gobo_error *error);

#endif
