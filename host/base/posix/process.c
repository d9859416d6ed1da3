/* The child's standard input is one end of a socket pair, which unlike a pipe can be written to
 * without the risk of SIGPIPE. A message is its length and then its bytes. */
#include "base/process.h"

#include "base/memory.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifndef __GLIBC__
extern char **environ;
#endif
#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif

enum {
    READ_BYTES = 64 << 10,
    KEPT_OUTPUT = 1000,
    EXIT_PATIENCE_MS = 500,
};

struct gobo_process {
    pid_t id; /* 0 for the parent */
    int socket;
    int output; /* a file with no name that takes what the child prints, or -1 */
    off_t output_start;
    bool hung_up;
    GOBO_ARRAY(char) incoming;
    size_t delivered; /* bytes at the start of `incoming` that the last message took */
};

/* Returns 0 or an errno. */
static int spawn(gobo_process *process, const char *const *arguments, int their_socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawnattr_init(&attributes);
    if (!cause) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
        posix_spawnattr_setsigmask(&attributes, &none);
        cause = posix_spawn_file_actions_adddup2(&actions, their_socket, STDIN_FILENO);
        for (int target = STDOUT_FILENO; !cause && target <= STDERR_FILENO; target++)
            cause = posix_spawn_file_actions_adddup2(&actions, process->output, target);
        if (!cause)
            cause = posix_spawn(&process->id, arguments[0], &actions, &attributes,
                                (char *const *)arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* tmpfile() would ignore TMPDIR. Returns -1 and sets errno on failure. */
static int open_nameless_file(void)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || access(folder, W_OK | X_OK) != 0)
        folder = "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/gobo-output-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

gobo_process *gobo_process_start(const char *const *arguments, gobo_error *error)
{
    gobo_process *process = calloc(1, sizeof *process);
    int ends[2] = {-1, -1}, cause = ENOMEM;
    if (process) {
        process->output = open_nameless_file();
        bool ready = process->output >= 0 &&
                     socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
                     fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0;
        process->socket = ends[0];
        cause = ready ? spawn(process, arguments, ends[1]) : errno;
    }
    if (ends[1] >= 0)
        close(ends[1]);
    if (!cause)
        return process;
    gobo_error_errno(error, cause, "cannot start %s", arguments[0]);
    if (process)
        process->id = 0;
    gobo_process_end(process, NULL, NULL);
    return NULL;
}

static void reap(const gobo_process *process, gobo_error *how)
{
    /* One that has hung up is on its way out, and a kill would hide its status. Until it is
     * reaped, its id cannot pass to another process. */
    for (int waited = 0; process->hung_up && waited < EXIT_PATIENCE_MS; waited++) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
            gobo_error_format(how, "ended"); /* the program reaps all children itself */
            return;
        }
        if (info.si_pid)
            break;
        gobo_sleep_ms(1);
    }
    kill(-process->id, SIGKILL);
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        gobo_error_format(how, "crashed (%s)", strsignal(WTERMSIG(status)));
    else
        gobo_error_format(how, "exited with status %d", WEXITSTATUS(status));
}

static off_t output_size(const gobo_process *process)
{
    struct stat status;
    return process->output >= 0 && fstat(process->output, &status) == 0 ? status.st_size : 0;
}

static void read_output(const gobo_process *process, gobo_error *output)
{
    char text[KEPT_OUTPUT];
    off_t start = GOBO_MAX(process->output_start, output_size(process) - KEPT_OUTPUT);
    ssize_t length = pread(process->output, text, sizeof text, start);
    length = GOBO_MAX(length, 0);
    while (length > 0 && text[length - 1] == '\n')
        length--;
    gobo_error_format(output, "%.*s", (int)length, text);
}

void gobo_process_end(gobo_process *process, gobo_error *how, gobo_error *output)
{
    if (!process)
        return;
    if (process->id)
        reap(process, how);
    if (process->output >= 0) {
        read_output(process, output);
        close(process->output);
    }
    if (process->socket >= 0)
        close(process->socket);
    free(process->incoming.items);
    free(process);
}

bool gobo_process_has_ended(const gobo_process *process, bool *succeeded)
{
    siginfo_t info = {0};
    bool known = waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
    *succeeded = info.si_pid && info.si_code == CLD_EXITED && info.si_status == 0;
    return !known || info.si_pid;
}

size_t gobo_process_printed(const gobo_process *process, char *text, size_t capacity)
{
    ssize_t length = pread(process->output, text, capacity, 0);
    return (size_t)GOBO_MAX(length, 0);
}

static bool send_all(gobo_process *process, const char *bytes, size_t size)
{
    while (size) {
        ssize_t sent = send(process->socket, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += GOBO_MAX(sent, 0);
        size -= (size_t)GOBO_MAX(sent, 0);
    }
    return true;
}

bool gobo_process_send(gobo_process *process, const void *bytes, size_t size)
{
    uint32_t length = (uint32_t)size + 1;
    process->output_start = output_size(process);
    return size < INT32_MAX && send_all(process, (const char *)&length, sizeof length) &&
           send_all(process, bytes, size) && send_all(process, "", 1);
}

static bool take_message(gobo_process *process, const char **bytes, size_t *size)
{
    uint32_t length;
    if (process->incoming.count < sizeof length)
        return false;
    memcpy(&length, process->incoming.items, sizeof length);
    if (!length || process->incoming.count - sizeof length < length)
        return false;
    process->delivered = sizeof length + length;
    process->incoming.items[process->delivered - 1] = 0;
    *bytes = process->incoming.items + sizeof length;
    *size = length - 1;
    return true;
}

gobo_reception gobo_process_receive(gobo_process *process, double timeout_ms, const char **bytes,
                                    size_t *size)
{
    if (process->delivered) {
        process->incoming.count -= (uint32_t)process->delivered;
        memmove(process->incoming.items, process->incoming.items + process->delivered,
                process->incoming.count);
        process->delivered = 0;
    }
    while (!take_message(process, bytes, size)) {
        if (poll(&(struct pollfd){.fd = process->socket, .events = POLLIN}, 1, (int)timeout_ms) ==
            0)
            return GOBO_TIMED_OUT;
        if (!GOBO_RESERVE(process->incoming, (size_t)process->incoming.count + READ_BYTES))
            return GOBO_NO_ROOM;
        ssize_t got = recv(process->socket, process->incoming.items + process->incoming.count,
                           READ_BYTES, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) {
            process->hung_up = true;
            return GOBO_HUNG_UP;
        }
        process->incoming.count += (uint32_t)GOBO_MAX(got, 0);
    }
    return GOBO_RECEIVED;
}

gobo_process *gobo_process_parent(void)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
        return NULL;
    gobo_process *parent = calloc(1, sizeof *parent);
    if (!parent)
        return NULL;
    parent->output = -1;
    /* Out of reach of a plugin that reads its input, and of the programs that one starts. */
    parent->socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (parent->socket < 0 || !freopen("/dev/null", "r", stdin)) {
        gobo_process_end(parent, NULL, NULL);
        return NULL;
    }
    /* Crashing is part of such a child's job. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return parent;
}

size_t gobo_process_heap_bytes(void)
{
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#endif
#endif
    return 0;
}
