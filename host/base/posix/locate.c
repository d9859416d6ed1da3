/* A crashed process may hold any lock, and its stack may be broken. So a copy of it walks the stack
 * and then turns into addr2line, while the process itself only reads a pipe. */
#include "base/crash.h"

#if defined(__linux__) && defined(__GLIBC__)
#include <gobo/system.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum {
    MOST_FRAMES = 256,
    MOST_ADDRESSES = 8,
    HEX_DIGITS = 2 * sizeof(uintptr_t),
    PATIENCE_MS = 5000,
    ANSWER_BYTES = 8 << 10,
};

/* What the copy writes before addr2line's lines. */
typedef struct finding {
    const void *owner;
    uintptr_t offset;
} finding;

typedef struct walk {
    const gobo_crash_site *site;
    finding found;
    const char *file;
    uint32_t frames, count;
    char addresses[MOST_ADDRESSES][HEX_DIGITS + 1];
} walk;

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *user)
{
    walk *self = user;
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    address -= !is_exact; /* a return address can belong to the line after the call */
    Dl_info library;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers */
    const void *owner = dladdr((const void *)address, &library)
                            ? self->site->find_owner(self->site->user, library.dli_fname)
                            : NULL;
    if (self->count && owner != self->found.owner)
        return _URC_END_OF_STACK;
    if (owner) {
        uintptr_t offset = address - (uintptr_t)library.dli_fbase;
        if (!self->count)
            self->found = (finding){owner, offset};
        self->file = library.dli_fname;
        for (int digit = HEX_DIGITS; digit-- > 0; offset /= 16)
            self->addresses[self->count][digit] = "0123456789abcdef"[offset % 16];
        self->count++;
    }
    return ++self->frames < MOST_FRAMES && self->count < MOST_ADDRESSES ? _URC_NO_REASON
                                                                        : _URC_END_OF_STACK;
}

/* After a call through a bad pointer there is no code to unwind from, but the caller is known. */
static void return_from_nowhere(ucontext_t *context)
{
#ifdef __x86_64__
    greg_t *registers = context->uc_mcontext.gregs;
    if (registers[REG_RIP] != registers[REG_CR2])
        return;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a register holds the address */
    registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += (greg_t)sizeof(greg_t);
#else
    (void)context;
#endif
}

static _Noreturn void answer(const gobo_crash_site *site, void *context, int pipe)
{
    if (context)
        return_from_nowhere(context);
    walk self = {site};
    _Unwind_Backtrace(visit, &self);
    const char *arguments[4 + MOST_ADDRESSES + 1] = {"addr2line", "-i", "-e", self.file};
    for (uint32_t i = 0; i < self.count; i++)
        arguments[4 + i] = self.addresses[i];
    if (self.count && write(pipe, &self.found, sizeof self.found) > 0 &&
        dup2(pipe, STDOUT_FILENO) >= 0 && dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) >= 0)
        execvp(arguments[0], (char *const *)arguments);
    gobo_process_exit(1);
}

/* Takes the innermost line that is the author's own, and not in a header of the SDK or of a
 * language's library, if there is one. */
static void choose_line(gobo_crash_site *site, char *lines)
{
    for (char *line = lines, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        const char *colon = strrchr(line, ':');
        if (!colon || colon[1] < '1' || colon[1] > '9')
            continue;
        bool is_own = !strstr(line, "/include/") && strncmp(line, "/rustc/", 7) != 0;
        size_t length = (size_t)(colon + 1 - line) + strspn(colon + 1, "0123456789");
        size_t kept = GOBO_MIN(length, sizeof site->line - 1);
        if (is_own || !*site->line) {
            memcpy(site->line, line + length - kept, kept);
            site->line[kept] = 0;
        }
        if (is_own)
            return;
    }
}

static size_t read_answer(int pipe, char *text, size_t capacity)
{
    size_t used = 0;
    for (;;) {
        int ready = poll(&(struct pollfd){pipe, POLLIN}, 1, PATIENCE_MS);
        ssize_t got = ready > 0 ? read(pipe, text + used, capacity - used) : ready;
        if (got == 0 || (got < 0 && errno != EINTR))
            return used;
        used += (size_t)GOBO_MAX(got, 0);
    }
}

void gobo_crash_locate(gobo_crash_site *site, void *context)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    /* fork() would take the allocator's locks. */
    pid_t copy = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (copy == 0)
        answer(site, context, ends[1]);
    close(ends[1]);
    char text[ANSWER_BYTES];
    size_t size = read_answer(ends[0], text, sizeof text - 1);
    close(ends[0]);
    if (copy > 0 && waitpid(copy, NULL, WNOHANG) == 0 && kill(copy, SIGKILL) == 0)
        waitpid(copy, NULL, 0);
    finding found;
    if (size < sizeof found)
        return;
    memcpy(&found, text, sizeof found);
    site->owner = found.owner;
    site->offset = found.offset;
    text[size] = 0;
    choose_line(site, text + sizeof found);
}

/* A signal handler has nowhere but a global to write. */
static struct {
    gobo_crash_site site;
    atomic_bool asked, begun, done;
} question;

static void locate_self(int number)
{
    (void)number;
    if (!question.asked || atomic_exchange(&question.begun, true))
        return;
    int before = errno;
    gobo_crash_locate(&question.site, NULL);
    errno = before;
    question.done = true;
}

/* Debuggers pass SIGURG on in silence. A thread that blocks it is not waited for long. */
void gobo_crash_locate_thread(gobo_crash_site *site, uintptr_t thread)
{
    question.site = *site;
    question.asked = true;
    sigaction(SIGURG, &(struct sigaction){.sa_handler = locate_self, .sa_flags = SA_RESTART}, NULL);
    pthread_kill((pthread_t)thread, SIGURG);
    for (int waited = 0; !question.done && waited < (question.begun ? PATIENCE_MS : 1000); waited++)
        gobo_sleep_ms(1);
    if (question.done)
        *site = question.site;
}

#else

void gobo_crash_locate(gobo_crash_site *site, void *context)
{
    (void)site, (void)context;
}

void gobo_crash_locate_thread(gobo_crash_site *site, uintptr_t thread)
{
    (void)site, (void)thread;
}
#endif
