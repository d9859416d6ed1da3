#include "plugin/exceptions.h"

#include <gobo/system.h>

#include <exception>

namespace
{

// Describes the exception that is being handled.
void describe(gobo_error *error)
{
    try {
        throw;
    } catch (const std::exception &exception) {
        gobo_error_write(error, GOBO_ERROR_PLUGIN_FAILED, "it threw an exception: %s",
                         exception.what());
    } catch (...) {
        gobo_error_write(error, GOBO_ERROR_PLUGIN_FAILED,
                         "it threw an exception that is no std::exception");
    }
}

// `task` may be null.
template <typename Call> auto attempt(gobo_task *task, Call call) -> decltype(call())
{
    try {
        return call();
    } catch (...) {
        gobo_error error;
        describe(&error);
        if (task)
            task->host->fail(task, error.message);
        return decltype(call())();
    }
}

template <typename Call> gobo_status attempt_status(gobo_task *task, Call call)
{
    gobo_status status = GOBO_FAILED;
    attempt(task, [&] { status = call(); });
    return status;
}

} // namespace

gobo_status gobo_try(gobo_status (*function)(gobo_task *task), gobo_task *task)
{
    return attempt_status(task, [&] { return function(task); });
}

void gobo_try_void(void (*function)(gobo_task *task), gobo_task *task)
{
    attempt(task, [&] { function(task); });
}

void gobo_try_execute(const gobo_task_type *type, gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    attempt(task, [&] { type->execute(task, cmd, id); });
}

gobo_bool gobo_try_condition(const gobo_task_type *type, gobo_task *task, uint32_t id)
{
    return attempt(task, [&] { return type->condition(task, id); });
}

void gobo_try_event(const gobo_task_type *type, gobo_task *task, uint32_t id,
                    const gobo_event *event)
{
    attempt(task, [&] { type->event(task, id, event); });
}

gobo_resource gobo_try_get_import(const gobo_task_type *type, gobo_task *task, uint32_t id)
{
    return attempt(task, [&] { return type->get_import(task, id); });
}

void gobo_try_pass_execute(void (*execute)(gobo_cmd *cmd, void *user), gobo_cmd *cmd, void *user)
{
    attempt(cmd->task, [&] { execute(cmd, user); });
}

gobo_bool gobo_try_pass_condition(gobo_bool (*condition)(gobo_task *task, void *user),
                                  gobo_task *task, void *user)
{
    return attempt(task, [&] { return condition(task, user); });
}

uint64_t gobo_try_save(const gobo_state_api *api, gobo_task *task, void *data, uint64_t capacity)
{
    return attempt(task, [&] { return api->save(task, data, capacity); });
}

gobo_status gobo_try_load(const gobo_state_api *api, gobo_task *task, uint32_t version,
                          const void *data, uint64_t bytes)
{
    return attempt_status(task, [&] { return api->load(task, version, data, bytes); });
}

void gobo_try_past(const gobo_past_api *api, gobo_task *task, gobo_past *past)
{
    attempt(task, [&] { api->get(task, past); });
}

uint32_t gobo_try_opener(const gobo_opener_api *api, gobo_candidate *candidate)
{
    return attempt(nullptr, [&] { return api->test(candidate); });
}

bool gobo_try_job(void (*job)(void *user, uint32_t index), void *user, uint32_t index,
                  gobo_error *error)
{
    try {
        job(user, index);
        return true;
    } catch (...) {
        describe(error);
        return false;
    }
}
