/* Stands in for libFuzzer: TARGET -runs=N FOLDER runs each file of the folder, and N mutations. */
#include "fuzz.h"
#include "suite.h"

#include "base/file.h"
#include "base/folder.h"

#include <string.h>

enum {
    ROOM = 1 << 16,
    MOST_MUTATIONS = 3
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room)
{
    (void)room;
    uint64_t seed = gobo_hash(GOBO_HASH_SEED, data, size);
    for (uint64_t i = test_random(&seed) % 4; size && i < 4; i++) {
        uint64_t bits = test_random(&seed);
        data[(bits >> 16) % size] = bits & 256 ? (uint8_t)bits : 255;
    }
    return size;
}

static void run_file(const char *path, unsigned long runs)
{
    static uint8_t data[ROOM];
    size_t original_size = 0;
    uint8_t *original = gobo_file_read(path, ROOM, &original_size, NULL);
    FUZZ_CHECK(original);
    LLVMFuzzerTestOneInput(original, original_size);
    uint64_t seed = gobo_hash(GOBO_HASH_SEED, original, original_size);
    size_t size = 0;
    for (unsigned long run = 0; run < runs; run++) {
        if (run % MOST_MUTATIONS == 0) {
            size = original_size;
            memcpy(data, original, size);
        }
        size = LLVMFuzzerCustomMutator(data, size, ROOM, (unsigned)test_random(&seed));
        LLVMFuzzerTestOneInput(data, size);
    }
    free(original);
}

int main(int argc, char **argv)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    FUZZ_CHECK(argc == 3 && !strncmp(argv[1], "-runs=", 6));
    FUZZ_CHECK(gobo_folder_list(argv[2], &arena, &names, NULL) && names.count);
    for (uint32_t i = 0; i < names.count; i++)
        run_file(gobo_arena_print(&arena, "%s/%s", argv[2], names.items[i]),
                 strtoul(argv[1] + 6, NULL, 10) / names.count);
    free((void *)names.items);
    gobo_arena_free(&arena);
    return 0;
}
