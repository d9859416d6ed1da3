/* Any file opens as a journal, which then keeps what it has read and what it is given. The input is
 * both a commit with a true header, and what follows that. */
#include "fuzz.h"

#include "base/journal.h"
#include "base/memory.h"

#include <string.h>

static uint64_t hash_of(const gobo_journal *journal, const char *name)
{
    size_t size;
    const char *bytes = gobo_journal_get(journal, name, &size);
    FUZZ_CHECK(!bytes || !bytes[size]);
    return gobo_hash(GOBO_HASH_SEED, bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint64_t header[] = {size, gobo_hash(GOBO_HASH_SEED, data, size)};
    char *file = calloc(1, sizeof header + 2 * size + 1);
    FUZZ_CHECK(file);
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header, data, size);
    const char *name = memcpy(file + sizeof header + size, data, size);
    gobo_folder_make("journal", NULL);
    FUZZ_CHECK(gobo_file_write("journal/journal", file, sizeof header + 2 * size, NULL));

    gobo_journal *journal = gobo_journal_open("journal", NULL);
    FUZZ_CHECK(journal);
    gobo_journal_put_text(journal, "added", "text");
    uint64_t first = hash_of(journal, name);
    FUZZ_CHECK(gobo_journal_commit(journal, NULL));
    gobo_journal_close(journal, false);
    journal = gobo_journal_open("journal", NULL);
    FUZZ_CHECK(journal && hash_of(journal, name) == first &&
               hash_of(journal, "added") == gobo_hash(GOBO_HASH_SEED, "text", 4));
    gobo_journal_close(journal, true);
    free(file);
    return 0;
}
