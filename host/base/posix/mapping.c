#include "base/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static gobo_mapping map(size_t size, int access, int flags, int file)
{
    void *bytes = mmap(NULL, size, access, MAP_PRIVATE | flags, file, 0);
    return bytes == MAP_FAILED ? (gobo_mapping){0} : (gobo_mapping){bytes, size};
}

gobo_mapping gobo_map_memory(size_t size)
{
    gobo_mapping mapping = map(size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1);
#ifdef MADV_HUGEPAGE
    if (mapping.bytes)
        madvise(mapping.bytes, size, MADV_HUGEPAGE);
#endif
    return mapping;
}

gobo_mapping gobo_map_file(const char *path)
{
    gobo_mapping mapping = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return mapping;
    struct stat status;
    if (fstat(file, &status) == 0)
        mapping = map((size_t)status.st_size, PROT_READ, 0, file);
    close(file);
    return mapping;
}

void gobo_unmap(gobo_mapping *mapping)
{
    if (mapping->bytes)
        munmap(mapping->bytes, mapping->size);
    *mapping = (gobo_mapping){0};
}
