/* Calls to a plugin's functions that catch C++ exceptions. One that is caught fails the task's
 * current phase, and the call returns GOBO_FAILED or zero. */
#ifndef GOBO_PLUGIN_EXCEPTIONS_H
#define GOBO_PLUGIN_EXCEPTIONS_H

#include <gobo/common.h>
#include <gobo/ext/opener.h>
#include <gobo/ext/past.h>
#include <gobo/ext/state.h>
#include <gobo/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

gobo_status gobo_try(gobo_status (*function)(gobo_task *task), gobo_task *task);
void gobo_try_void(void (*function)(gobo_task *task), gobo_task *task);

void gobo_try_execute(const gobo_task_type *type, gobo_task *task, gobo_cmd *cmd, uint32_t id);
gobo_bool gobo_try_condition(const gobo_task_type *type, gobo_task *task, uint32_t id);
void gobo_try_event(const gobo_task_type *type, gobo_task *task, uint32_t id,
                    const gobo_event *event);
gobo_resource gobo_try_get_import(const gobo_task_type *type, gobo_task *task, uint32_t id);

void gobo_try_pass_execute(void (*execute)(gobo_cmd *cmd, void *user), gobo_cmd *cmd, void *user);
gobo_bool gobo_try_pass_condition(gobo_bool (*condition)(gobo_task *task, void *user),
                                  gobo_task *task, void *user);

uint64_t gobo_try_save(const gobo_state_api *api, gobo_task *task, void *data, uint64_t capacity);
gobo_status gobo_try_load(const gobo_state_api *api, gobo_task *task, uint32_t version,
                          const void *data, uint64_t bytes);
void gobo_try_past(const gobo_past_api *api, gobo_task *task, gobo_past *past);

/* These have no task to fail. An opener that throws does not open the file. */
uint32_t gobo_try_opener(const gobo_opener_api *api, gobo_candidate *candidate);
bool gobo_try_job(void (*job)(void *user, uint32_t index), void *user, uint32_t index,
                  gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
