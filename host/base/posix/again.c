/* Running this program again, as a child that stands in for it. */
#include "base/process.h"

#include "base/folder.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* A signal handler has nowhere but a global to look. */
static struct {
    atomic_int child;
    atomic_bool interrupted;
} relay;

static void pass_on(int number)
{
    int before = errno, child = relay.child;
    relay.interrupted = true;
    if (child > 0)
        kill(child, number);
    errno = before;
}

bool gobo_process_is_debugged(void)
{
    size_t size;
    char *status = gobo_file_read("/proc/self/status", 1 << 20, &size, NULL);
    const char *tracer = status ? strstr(status, "\nTracerPid:") : NULL;
    bool traced = tracer && strtol(strchr(tracer, ':') + 1, NULL, 10) != 0;
    free(status);
    return traced;
}

const char *gobo_process_take_note(gobo_arena *arena)
{
    const char *note = gobo_environment(arena, GOBO_NOTE_VARIABLE);
    unsetenv(GOBO_NOTE_VARIABLE);
    return note;
}

/* If the program has been built or installed again meanwhile, that is the new one. */
static const char *own_path(gobo_arena *arena)
{
    static const char replaced[] = " (deleted)";
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    ssize_t stem = length - (ssize_t)strlen(replaced);
    if (stem > 0 && memcmp(path + stem, replaced, strlen(replaced)) == 0)
        length = stem;
    return length > 0 ? gobo_arena_print(arena, "%.*s", (int)length, path) : NULL;
}

/* Interrupts wait until the child's id is known. */
static pid_t start(const char *const *arguments)
{
    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigprocmask(SIG_BLOCK, &interrupts, &before);
    signal(SIGCHLD, SIG_DFL); /* ignoring it would hide the child's status */
    pid_t parent = getpid(), child = fork();
    struct sigaction action = {.sa_handler = child ? pass_on : SIG_DFL};
    if (child >= 0) {
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
    }
    relay.child = child;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (child)
        return child;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() == parent) {
        execv(arguments[0], (char *const *)arguments);
        fprintf(stderr, "gobo: cannot start %s: %s\n", arguments[0], strerror(errno));
    }
    _exit(EXIT_FAILURE);
}

bool gobo_process_run_again(const char *const *arguments, const char *note, gobo_ending *ending)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    gobo_arena arena = {0};
    const char **all = GOBO_NEW(&arena, const char *, count + 2);
    pid_t child = -1;
    if (all && (all[0] = own_path(&arena)) && setenv(GOBO_NOTE_VARIABLE, note, 1) == 0) {
        memcpy(all + 1, arguments, count * sizeof *all);
        child = relay.interrupted ? 0 : start(all);
        unsetenv(GOBO_NOTE_VARIABLE);
    }
    gobo_arena_free(&arena);
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    relay.child = 0;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *ending =
        (gobo_ending){.status = number ? 128 + number : WEXITSTATUS(status),
                      .was_stopped = relay.interrupted || number == SIGKILL || number == SIGTERM ||
                                     number == SIGINT || number == SIGHUP || number == SIGQUIT};
    if (number)
        gobo_error_format(&ending->how, "crashed (%s)", strsignal(number));
    else
        gobo_error_format(&ending->how, "exited with status %d", ending->status);
    return child >= 0;
}
