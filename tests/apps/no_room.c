/* Preloaded, it lets no file grow from the moment that a replacement is given its mode. A limit
 * from the start would also hit the files that lavapipe 25 keeps its memory in. */
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((visibility("default"))) int fchmod(int fd, mode_t mode)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    return (int)syscall(SYS_fchmod, fd, mode);
}
