/* The child's standard input is one end of a two-way pipe that keeps messages apart. A job object
 * ends the child and its own children, also when this process dies. */
#include "base/process.h"

#include "base/folder.h"
#include "base/win32/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_BYTES = 64 << 10,
    KEPT_OUTPUT = 1000,
    LONGEST_PATH = 32768,
    EXIT_PATIENCE_MS = 2000,
    INTERRUPT_POLL_MS = 100,
};

#define FIRST_EXCEPTION_CODE 0x80000000u

struct gobo_process {
    HANDLE child, job, output; /* NULL for the parent */
    HANDLE pipe;
    int64_t output_start;
    bool hung_up, delivered;
    GOBO_ARRAY(char) incoming;
};

/* Quoted so that CommandLineToArgvW gives the same arguments back. */
static wchar_t *command_line(gobo_arena *arena, const char *const *arguments)
{
    size_t room = 1;
    for (size_t i = 0; arguments[i]; i++)
        room += 2 * strlen(arguments[i]) + strlen("\"\" ");
    char *line = GOBO_NEW(arena, char, room), *end = line;
    for (size_t i = 0; line && arguments[i]; i++) {
        if (i)
            *end++ = ' ';
        *end++ = '"';
        size_t backslashes = 0;
        for (const char *c = arguments[i];; c++) {
            size_t escapes = *c == '"' ? backslashes + 1 : *c ? 0 : backslashes;
            memset(end, '\\', escapes);
            end += escapes;
            if (!*c)
                break;
            backslashes = *c == '\\' ? backslashes + 1 : 0;
            *end++ = *c;
        }
        *end++ = '"';
    }
    return gobo_win32_widen(arena, line);
}

/* Returns the child's end, or INVALID_HANDLE_VALUE. */
static HANDLE open_pipe(gobo_process *process)
{
    char name[96];
    snprintf(name, sizeof name, "\\\\.\\pipe\\gobo-%lu-%p", GetCurrentProcessId(), (void *)process);
    process->pipe = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS, 1, READ_BYTES,
        READ_BYTES, 0, NULL);
    if (process->pipe == INVALID_HANDLE_VALUE)
        return INVALID_HANDLE_VALUE;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                       FILE_FLAG_OVERLAPPED, NULL);
}

static bool open_output(gobo_process *process)
{
    wchar_t folder[MAX_PATH + 2], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 2, folder) || !GetTempFileNameW(folder, L"gob", 0, path))
        return false;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    process->output =
        CreateFileW(path, GENERIC_READ | GENERIC_WRITE, GOBO_SHARE_ALL, &inherited, CREATE_ALWAYS,
                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return process->output != INVALID_HANDLE_VALUE;
}

static bool open_job(gobo_process *process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    process->job = CreateJobObjectW(NULL, NULL);
    return process->job && SetInformationJobObject(process->job, JobObjectExtendedLimitInformation,
                                                   &limits, sizeof limits);
}

static bool spawn(gobo_process *process, gobo_arena *arena, const char *const *arguments,
                  HANDLE their_pipe)
{
    HANDLE inherited[] = {their_pipe, process->output};
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &bytes);
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = their_pipe,
                                            .hStdOutput = process->output,
                                            .hStdError = process->output},
                            .lpAttributeList = gobo_arena_alloc(arena, bytes, 1)};
    const wchar_t *program = gobo_win32_wide_path(arena, arguments[0]);
    wchar_t *line = program ? command_line(arena, arguments) : NULL;
    if (!line || !start.lpAttributeList ||
        !InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &bytes))
        return false;
    PROCESS_INFORMATION child;
    bool ok = UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                        inherited, sizeof inherited, NULL, NULL) &&
              CreateProcessW(program, line, NULL, NULL, TRUE,
                             EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | DETACHED_PROCESS |
                                 CREATE_NEW_PROCESS_GROUP,
                             NULL, NULL, &start.StartupInfo, &child);
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (!ok)
        return false;
    process->child = child.hProcess;
    ok = AssignProcessToJobObject(process->job, child.hProcess) &&
         ResumeThread(child.hThread) != (DWORD)-1;
    gobo_win32_close(child.hThread);
    return ok;
}

gobo_process *gobo_process_start(const char *const *arguments, gobo_error *error)
{
    gobo_process *process = calloc(1, sizeof *process);
    if (!process) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    gobo_arena arena = {0};
    HANDLE theirs = open_pipe(process);
    bool ok = (theirs != INVALID_HANDLE_VALUE && open_output(process) && open_job(process) &&
               spawn(process, &arena, arguments, theirs)) ||
              gobo_win32_fail(error, GetLastError(), "cannot start %s", arguments[0]);
    gobo_win32_close(theirs);
    gobo_arena_free(&arena);
    if (ok)
        return process;
    gobo_process_end(process, NULL, NULL);
    return NULL;
}

static void describe_status(DWORD status, gobo_error *how)
{
    const char *exception = gobo_win32_exception_name(status);
    if (exception)
        gobo_error_format(how, "crashed (%s)", exception);
    else if (status >= FIRST_EXCEPTION_CODE)
        gobo_error_format(how, "crashed (exception 0x%lx)", status);
    else
        gobo_error_format(how, "exited with status %lu", status);
}

static void reap(const gobo_process *process, gobo_error *how)
{
    /* One that has hung up is on its way out, and ending it would hide its status. */
    if (WaitForSingleObject(process->child, process->hung_up ? EXIT_PATIENCE_MS : 0) ==
        WAIT_TIMEOUT) {
        TerminateProcess(process->child, EXIT_FAILURE);
        WaitForSingleObject(process->child, EXIT_PATIENCE_MS);
    }
    DWORD status = 0;
    GetExitCodeProcess(process->child, &status);
    describe_status(status, how);
}

static int64_t output_size(const gobo_process *process)
{
    LARGE_INTEGER size;
    return process->output && GetFileSizeEx(process->output, &size) ? size.QuadPart : 0;
}

static void read_output(const gobo_process *process, gobo_error *output)
{
    char text[KEPT_OUTPUT];
    int64_t start = GOBO_MAX(process->output_start, output_size(process) - KEPT_OUTPUT);
    DWORD length = 0;
    if (SetFilePointerEx(process->output, (LARGE_INTEGER){.QuadPart = start}, NULL, FILE_BEGIN))
        ReadFile(process->output, text, sizeof text, &length, NULL);
    while (length && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    gobo_error_format(output, "%.*s", (int)length, text);
}

void gobo_process_end(gobo_process *process, gobo_error *how, gobo_error *output)
{
    if (!process)
        return;
    if (process->child) {
        reap(process, how);
        read_output(process, output);
    }
    gobo_win32_close(process->job);
    gobo_win32_close(process->child);
    gobo_win32_close(process->output);
    gobo_win32_close(process->pipe);
    free(process->incoming.items);
    free(process);
}

bool gobo_process_has_ended(const gobo_process *process, bool *succeeded)
{
    DWORD status = EXIT_FAILURE;
    bool ended = WaitForSingleObject(process->child, 0) != WAIT_TIMEOUT;
    *succeeded = ended && GetExitCodeProcess(process->child, &status) && status == 0;
    return ended;
}

size_t gobo_process_printed(const gobo_process *process, char *text, size_t capacity)
{
    DWORD length = 0;
    if (SetFilePointerEx(process->output, (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN))
        ReadFile(process->output, text, (DWORD)capacity, &length, NULL);
    return length;
}

/* Sees through a read or write that has just been asked for, and closes its event. Returns 0 or the
 * cause, which is ERROR_OPERATION_ABORTED if the time ran out. */
static DWORD complete(HANDLE pipe, BOOL done, OVERLAPPED *transfer, DWORD timeout_ms, DWORD *bytes)
{
    DWORD cause = done ? 0 : GetLastError();
    if (cause == ERROR_IO_PENDING &&
        WaitForSingleObject(transfer->hEvent, timeout_ms) != WAIT_OBJECT_0)
        CancelIoEx(pipe, transfer);
    *bytes = 0;
    if (!cause || cause == ERROR_IO_PENDING || cause == ERROR_MORE_DATA)
        cause = GetOverlappedResult(pipe, transfer, bytes, TRUE) ? 0 : GetLastError();
    CloseHandle(transfer->hEvent);
    return cause;
}

bool gobo_process_send(gobo_process *process, const void *bytes, size_t size)
{
    process->output_start = output_size(process);
    OVERLAPPED transfer = {.hEvent =
                               size < INT32_MAX ? CreateEventW(NULL, TRUE, FALSE, NULL) : NULL};
    DWORD sent;
    return transfer.hEvent &&
           !complete(process->pipe, WriteFile(process->pipe, bytes, (DWORD)size, NULL, &transfer),
                     &transfer, INFINITE, &sent);
}

gobo_reception gobo_process_receive(gobo_process *process, double timeout_ms, const char **bytes,
                                    size_t *size)
{
    if (process->delivered)
        process->incoming.count = 0;
    process->delivered = false;
    DWORD cause = ERROR_MORE_DATA;
    while (cause == ERROR_MORE_DATA) {
        if (!GOBO_RESERVE(process->incoming, (size_t)process->incoming.count + READ_BYTES + 1))
            return GOBO_NO_ROOM;
        OVERLAPPED transfer = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
        if (!transfer.hEvent)
            return GOBO_NO_ROOM;
        char *end = process->incoming.items + process->incoming.count;
        DWORD got;
        cause = complete(process->pipe, ReadFile(process->pipe, end, READ_BYTES, NULL, &transfer),
                         &transfer, timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms, &got);
        process->incoming.count += got;
    }
    if (cause == ERROR_OPERATION_ABORTED)
        return GOBO_TIMED_OUT;
    process->hung_up = cause != 0;
    if (process->hung_up)
        return GOBO_HUNG_UP;
    process->delivered = true;
    process->incoming.items[process->incoming.count] = 0;
    *bytes = process->incoming.items;
    *size = process->incoming.count;
    return GOBO_RECEIVED;
}

/* With no dialog and no debugger, which would look like a hang. */
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

gobo_process *gobo_process_parent(void)
{
    /* A shell's pipes carry plain bytes, and refuse this mode. */
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE), self = GetCurrentProcess();
    if (GetFileType(input) != FILE_TYPE_PIPE ||
        !SetNamedPipeHandleState(input, &(DWORD){PIPE_READMODE_MESSAGE}, NULL, NULL))
        return NULL;
    gobo_process *parent = calloc(1, sizeof *parent);
    if (!parent)
        return NULL;
    /* Out of reach of a plugin that reads its input, and of the programs that one starts. */
    if (!DuplicateHandle(self, input, self, &parent->pipe, 0, FALSE, DUPLICATE_SAME_ACCESS) ||
        !freopen("NUL", "r", stdin)) {
        gobo_process_end(parent, NULL, NULL);
        return NULL;
    }
    /* Crashing is part of such a child's job. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
    setvbuf(stderr, NULL, _IONBF, 0);
    return parent;
}

size_t gobo_process_heap_bytes(void)
{
    return 0;
}

/* ---- Running this program again ---- */

bool gobo_process_is_debugged(void)
{
    return IsDebuggerPresent();
}

const char *gobo_process_take_note(gobo_arena *arena)
{
    const char *note = gobo_environment(arena, GOBO_NOTE_VARIABLE);
    SetEnvironmentVariableA(GOBO_NOTE_VARIABLE, NULL);
    if (note) /* a dialog would hold up the next process */
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    return note;
}

static bool start_again(gobo_arena *arena, const char *const *arguments, const char *note,
                        PROCESS_INFORMATION *child)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **all = GOBO_NEW(arena, const char *, count + 2);
    wchar_t *program = GOBO_NEW(arena, wchar_t, LONGEST_PATH);
    const wchar_t *wide_note = gobo_win32_widen(arena, note);
    if (!all || !program || !wide_note || !GetModuleFileNameW(NULL, program, LONGEST_PATH) ||
        !(all[0] = gobo_win32_narrow(arena, program)))
        return false;
    memcpy(all + 1, arguments, count * sizeof *all);
    wchar_t *line = command_line(arena, all);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    bool ok = line && SetEnvironmentVariableW(L"" GOBO_NOTE_VARIABLE, wide_note) &&
              CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start,
                             child);
    SetEnvironmentVariableA(GOBO_NOTE_VARIABLE, NULL);
    return ok;
}

/* An interrupt is passed on, since only one that is typed at a console reaches the child too. */
bool gobo_process_run_again(const char *const *arguments, const char *note, gobo_ending *ending)
{
    gobo_arena arena = {0};
    gobo_process process = {0};
    PROCESS_INFORMATION child = {0};
    bool ok = open_job(&process) && start_again(&arena, arguments, note, &child);
    DWORD status = EXIT_FAILURE;
    if (ok) {
        gobo_console_catch_interrupts();
        AssignProcessToJobObject(process.job, child.hProcess);
        HANDLE interrupt = gobo_win32_interrupt_event(child.dwProcessId);
        ResumeThread(child.hThread);
        while (WaitForSingleObject(child.hProcess, INTERRUPT_POLL_MS) == WAIT_TIMEOUT)
            if (gobo_console_interrupted())
                SetEvent(interrupt);
        gobo_win32_close(interrupt);
        GetExitCodeProcess(child.hProcess, &status);
    }
    *ending = (gobo_ending){(int)status, gobo_console_interrupted()};
    describe_status(status, &ending->how);
    gobo_win32_close(child.hThread);
    gobo_win32_close(child.hProcess);
    gobo_win32_close(process.job);
    gobo_arena_free(&arena);
    return ok;
}
