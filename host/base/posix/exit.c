/* What a program needs in order to replace the C library's exit. */
#include <gobo/system.h>

#ifdef __linux__
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t first_process;

__attribute__((constructor)) static void note_first_process(void)
{
    first_process = getpid();
}

bool gobo_process_is_fork(void)
{
    return getpid() != first_process;
}

const char *gobo_library_at(const void *address)
{
    Dl_info library;
    return dladdr(address, &library) ? library.dli_fname : NULL;
}

void gobo_process_exit(int status)
{
    for (;;)
        syscall(SYS_exit_group, status);
}
#endif
