/* Works out which plugin a thread failed in, and says so. All of it can run inside a crash, where
 * the printf family is not safe. */
#include "plugin/calls.h"

#include "base/crash.h"

#include <string.h>

void gobo_text_append(char *text, size_t capacity, const char *const *parts)
{
    size_t used = strlen(text);
    for (; *parts; parts++)
        for (const char *c = *parts; *c && used + 1 < capacity; c++)
            text[used++] = *c;
    text[used] = 0;
}

#define SAY(failure, ...) GOBO_APPEND((failure)->why.message, __VA_ARGS__)

static const void *find_code(const void *calls, const char *file)
{
    const gobo_code *code = ((const gobo_calls *)calls)->newest_code;
    while (code && strcmp(code->file, file) != 0)
        code = code->earlier;
    return code;
}

const gobo_code *gobo_code_of(const gobo_calls *calls, const gobo_library *library)
{
    const gobo_code *code = library ? calls->newest_code : NULL;
    while (code && code->path != library->path)
        code = code->earlier;
    return code;
}

void gobo_blame_code(gobo_blame *blame, const gobo_code *code)
{
    if (!code)
        return;
    blame->hash = code->hash;
    GOBO_APPEND(blame->path, code->path);
}

static void say_plugin(gobo_failure *failure, const char *name, const char *path)
{
    if (name)
        SAY(failure, " in the plugin '", name, "' (", path, ")");
    else
        SAY(failure, " in the plugin ", path);
}

static void say_call(gobo_failure *failure, const gobo_call *call)
{
    if (call->library)
        say_plugin(failure, call->library->plugin.name, call->library->path);
    else
        SAY(failure, " in the host");
    if (call->task) {
        GOBO_APPEND(failure->task, call->task);
        SAY(failure, ", task '", call->task, "'");
    }
    if (call->pass)
        SAY(failure, ", pass '", call->pass, "'");
    else if (call->during)
        SAY(failure, ", during `", call->during, "`");
    else if (call->task)
        SAY(failure, ", during a frame");
}

static void say_line(gobo_failure *failure, const gobo_crash_site *site)
{
    if (*site->line) {
        SAY(failure, ", at ", site->line);
        return;
    }
    char digits[2 * sizeof site->offset + 1] = "", *first = digits + sizeof digits - 1;
    for (uintptr_t rest = site->offset; rest; rest /= 16)
        *--first = "0123456789abcdef"[rest % 16];
    SAY(failure, ", at ", gobo_file_name_of(((const gobo_code *)site->owner)->path), "+0x", first);
}

enum {
    CALLERS = 3
};

/* The thread's own call, or for a worker, one that is in the same library. */
static const gobo_call *choose_call(const gobo_call *const *current, uintptr_t thread,
                                    const gobo_code *code)
{
    for (int i = 0; i < CALLERS; i++)
        if (current[i] && current[i]->thread == thread)
            return current[i];
    for (int i = 0; code && i < CALLERS; i++)
        if (current[i] && current[i]->library && current[i]->library->path == code->path)
            return current[i];
    return NULL;
}

void gobo_failure_place(gobo_failure *failure, gobo_calls *calls, uintptr_t thread, void *context,
                        const char *file)
{
    gobo_caller *callers[CALLERS] = {&calls->build, &calls->frame, &calls->load};
    const gobo_call *current[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i]->readers++;
        current[i] = callers[i]->call;
    }
    gobo_crash_site site = {find_code, calls};
    if (thread == gobo_thread_self())
        gobo_crash_locate(&site, context);
    else
        gobo_crash_locate_thread(&site, thread);
    const gobo_code *code = site.owner ? site.owner : file ? find_code(calls, file) : NULL;
    const gobo_call *call = choose_call(current, thread, code);
    const gobo_code *called = call ? gobo_code_of(calls, call->library) : NULL;
    gobo_blame_code(&failure->called, called);
    gobo_blame_code(&failure->code, code);

    if (call)
        say_call(failure, call);
    else if (code)
        say_plugin(failure, code->name, code->path);
    if (!call)
        SAY(failure, code ? ", outside any call to it" : " outside any call to a plugin");
    /* A plugin can call a provider, and any library that it links. */
    if (code ? call && code != called : file != NULL)
        SAY(failure, ", by code in ", code ? code->path : file);
    if (site.owner)
        say_line(failure, &site);
    for (int i = 0; i < CALLERS; i++)
        callers[i]->readers--;
}
