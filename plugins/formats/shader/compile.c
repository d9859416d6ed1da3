/* Runs glslc, whose library would make this plugin a hundred times larger for every renderer to
 * load. The shader goes in and comes out through nameless files, so no text of the user's is ever
 * part of a command. */
#include "source.h"

#include <errno.h>
#include <stdlib.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifndef __GLIBC__
extern char **environ;
#endif
#endif

enum {
    SOURCE,
    RESULT,
    MESSAGES,
    STREAMS
};

enum {
    MESSAGE_BYTES = 1500
};

#ifdef _WIN32

static FILE *open_nameless(void)
{
    wchar_t folder[MAX_PATH], path[MAX_PATH];
    bool named = GetTempPathW(MAX_PATH, folder) && GetTempFileNameW(folder, L"gob", 0, path);
    return named ? _wfopen(path, L"w+bTD") : NULL;
}

static bool run_glslc(bool fragment, FILE *const streams[STREAMS])
{
    char command[128];
    snprintf(command, sizeof command, "glslc -fshader-stage=%s --target-env=vulkan1.2 -o - -",
             fragment ? "frag" : "comp");
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = (HANDLE)_get_osfhandle(_fileno(streams[SOURCE])),
                          .hStdOutput = (HANDLE)_get_osfhandle(_fileno(streams[RESULT])),
                          .hStdError = (HANDLE)_get_osfhandle(_fileno(streams[MESSAGES]))};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, command, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start,
                        &child))
        return false;
    WaitForSingleObject(child.hProcess, INFINITE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return true;
}

#else

static FILE *open_nameless(void)
{
    return tmpfile();
}

static bool run_glslc(bool fragment, FILE *const streams[STREAMS])
{
    const char *stage = fragment ? "-fshader-stage=frag" : "-fshader-stage=comp";
    const char *arguments[] = {"glslc", stage, "--target-env=vulkan1.2", "-o", "-", "-", NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool ok = true;
    for (int i = 0; ok && i < STREAMS; i++)
        ok = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i) == 0;
    pid_t child;
    ok =
        ok && posix_spawnp(&child, "glslc", &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    while (ok && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ok;
}

#endif

/* Fails the task with the compiler's words, and each file's path in place of its number. */
static bool fail_with_messages(const shader_source *shader, FILE *messages)
{
    char raw[MESSAGE_BYTES + 1];
    rewind(messages);
    size_t length = fread(raw, 1, MESSAGE_BYTES, messages);
    while (length && (raw[length - 1] == '\n' || raw[length - 1] == '\r'))
        length--;
    raw[length] = 0;
    text said = {0};
    for (char *c = raw, *end = raw; *c; c++) {
        unsigned long file = *c == '@' ? strtoul(c + 1, &end, 10) : MOST_FILES;
        if (file < shader->file_count && *end == '@') {
            text_add(&said, "%s", shader->files[file]);
            c = end;
        } else {
            text_add(&said, "%c", *c);
        }
    }
    gobo_fail(shader->task, "%s", said.length ? said.bytes : "glslc failed, and did not say why");
    free(said.bytes);
    return false;
}

static bool compile(shader_source *shader, const text *code, FILE *const streams[STREAMS],
                    gobo_shader *spirv)
{
    gobo_task *task = shader->task;
    if (!streams[SOURCE] || !streams[RESULT] || !streams[MESSAGES] ||
        fwrite(code->bytes, 1, code->length, streams[SOURCE]) != code->length ||
        fflush(streams[SOURCE]) != 0 || fseek(streams[SOURCE], 0, SEEK_SET) != 0)
        return !gobo_fail(task, "cannot write a temporary file: %s", strerror(errno));
    if (!run_glslc(shader->is_image, streams))
        return !gobo_fail(task, "cannot run glslc, which compiles shaders; is it on the PATH?");
    long size = fseek(streams[RESULT], 0, SEEK_END) == 0 ? ftell(streams[RESULT]) : 0;
    if (size <= 0)
        return fail_with_messages(shader, streams[MESSAGES]);
    uint32_t *words = task->host->alloc(task, (uint64_t)size);
    rewind(streams[RESULT]);
    if (!words || fread(words, 1, (size_t)size, streams[RESULT]) != (size_t)size)
        return !gobo_fail(task, "cannot read what glslc wrote");
    *spirv = (gobo_shader){sizeof *spirv, (uint32_t)size, words};
    return true;
}

bool source_compile(shader_source *shader, const text *code, gobo_shader *spirv)
{
    FILE *const streams[STREAMS] = {open_nameless(), open_nameless(), open_nameless()};
    bool ok = compile(shader, code, streams, spirv);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i])
            fclose(streams[i]);
    return ok;
}
