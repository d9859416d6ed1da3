#include <gobo/system.h>

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum {
    INTERRUPT_CHECK_MS = 100
};

/* In seconds; 0: not yet. A signal handler has nowhere but a global to write. */
static atomic_long interrupted_at;

char **gobo_console_open(int *count, char **arguments)
{
    (void)count;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return arguments;
}

bool gobo_console_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* timeout(1) signals both the process and its group, so only a later repeat counts as a second. */
static void note_interrupt(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long first = 0, second = (long)now.tv_sec + 1;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, second) && second > first + 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void gobo_console_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool gobo_console_interrupted(void)
{
    return interrupted_at != 0;
}

bool gobo_console_read(void *bytes, size_t size, size_t *got, gobo_error *error)
{
    for (*got = 0; *got < size && !gobo_console_interrupted();) {
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, INTERRUPT_CHECK_MS) <= 0)
            continue;
        ssize_t count = read(STDIN_FILENO, (char *)bytes + *got, size - *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            return gobo_error_errno(error, errno, "cannot read standard input");
    }
    return true;
}
