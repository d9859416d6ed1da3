/* The file is a series of commits. Each has a header, and then for every value that changed its
 * name, a zero, its size and its bytes. Commits are appended, and once they outweigh the values,
 * the file is replaced by one that has a single commit. */
#include "base/journal.h"

#include "base/folder.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPARE_BYTES = 1 << 20,
    MOST_FILE_BYTES = 1 << 30,
};

typedef struct header {
    uint64_t size, hash; /* of what follows */
} header;

typedef struct value {
    const char *name;
    char *bytes;
    uint64_t size;
    bool changed; /* since the last commit */
} value;

typedef GOBO_ARRAY(char) buffer;

struct gobo_journal {
    gobo_arena arena;
    const char *folder, *path;
    gobo_scratch_folder *claim;
    gobo_appender *file; /* NULL: the next commit replaces the file */
    uint64_t file_bytes, value_bytes;
    gobo_names by_name;
    GOBO_ARRAY(value *) values;
    bool changed, out_of_memory;
};

const char *gobo_state_folder(gobo_arena *arena)
{
    return gobo_personal_folder(arena, "XDG_STATE_HOME", ".local/state");
}

const void *gobo_journal_get(const gobo_journal *journal, const char *name, size_t *size)
{
    const value *found = gobo_names_find(&journal->by_name, name);
    if (size)
        *size = found ? (size_t)found->size : 0;
    return found ? found->bytes : NULL;
}

bool gobo_journal_read(const gobo_journal *journal, const char *name, void *bytes, size_t size)
{
    size_t found_size;
    const void *found = gobo_journal_get(journal, name, &found_size);
    return found && found_size == size && memcpy(bytes, found, size);
}

static value *add_value(gobo_journal *journal, const char *name)
{
    value *added = GOBO_NEW(&journal->arena, value, 1);
    return added && (added->name = gobo_arena_print(&journal->arena, "%s", name)) &&
                   GOBO_PUSH(journal->values, added) &&
                   gobo_names_put(&journal->by_name, added->name, added)
               ? added
               : NULL;
}

bool gobo_journal_put(gobo_journal *journal, const char *name, const void *bytes, size_t size)
{
    value *slot = gobo_names_find(&journal->by_name, name);
    if (size == (slot ? slot->size : 0) && (!size || memcmp(slot->bytes, bytes, size) == 0))
        return false;
    slot = slot ? slot : add_value(journal, name);
    char *copy = slot && size ? malloc(size + 1) : NULL;
    if (!slot || (size && !copy))
        return journal->out_of_memory = true;
    if (copy) {
        memcpy(copy, bytes, size);
        copy[size] = 0;
    }
    free(slot->bytes);
    journal->value_bytes += size - slot->size;
    *slot = (value){slot->name, copy, size, .changed = true};
    return journal->changed = true;
}

bool gobo_journal_put_text(gobo_journal *journal, const char *name, const char *text)
{
    return gobo_journal_put(journal, name, text, text ? strlen(text) : 0);
}

/* ---- Writing ---- */

static bool append(buffer *out, const void *bytes, size_t size)
{
    if (!GOBO_RESERVE(*out, out->count + size))
        return false;
    if (size)
        memcpy(out->items + out->count, bytes, size);
    out->count += (uint32_t)size;
    return true;
}

static bool encode(gobo_journal *journal, bool whole, buffer *out)
{
    bool ok = append(out, &(header){0}, sizeof(header));
    for (uint32_t i = 0; ok && i < journal->values.count; i++) {
        value *it = journal->values.items[i];
        if (whole ? it->size != 0 : it->changed)
            ok = append(out, it->name, strlen(it->name) + 1) &&
                 append(out, &it->size, sizeof it->size) &&
                 append(out, it->bytes, (size_t)it->size);
        it->changed = false;
    }
    if (!ok)
        return false;
    size_t size = out->count - sizeof(header);
    header head = {size, gobo_hash(GOBO_HASH_SEED, out->items + sizeof head, size)};
    memcpy(out->items, &head, sizeof head);
    return true;
}

static void close_file(gobo_journal *journal)
{
    gobo_appender_close(journal->file);
    journal->file = NULL;
    journal->file_bytes = 0;
}

bool gobo_journal_commit(gobo_journal *journal, gobo_error *error)
{
    if (journal->out_of_memory) {
        journal->out_of_memory = false;
        return gobo_error_memory(error);
    }
    if (!journal->changed)
        return true;
    if (journal->file_bytes > 4 * journal->value_bytes + SPARE_BYTES)
        close_file(journal);
    buffer out = {0};
    bool ok = encode(journal, !journal->file, &out) || gobo_error_memory(error);
    if (ok && journal->file)
        ok = gobo_appender_write(journal->file, out.items, out.count) ||
             gobo_error_as(error, SYSTEM, "cannot write %s", journal->path);
    else if (ok && (ok = gobo_file_write(journal->path, out.items, out.count, error)))
        journal->file = gobo_appender_open(journal->path);
    journal->file_bytes += out.count;
    journal->changed = !ok;
    if (!ok)
        close_file(journal);
    free(out.items);
    return ok;
}

/* ---- Reading ---- */

static void read_commit(gobo_journal *journal, const char *at, const char *end)
{
    for (const char *zero; (zero = memchr(at, 0, (size_t)(end - at)));) {
        uint64_t size, left = (uint64_t)(end - zero - 1);
        if (left < sizeof size)
            return;
        memcpy(&size, zero + 1, sizeof size);
        if (size > left - sizeof size)
            return;
        gobo_journal_put(journal, at, zero + 1 + sizeof size, (size_t)size);
        at = zero + 1 + sizeof size + size;
    }
}

/* A process that died while it wrote has left part of a commit at the end. */
static bool read_file(gobo_journal *journal, gobo_error *error)
{
    if (gobo_stamp_of(journal->path).kind == GOBO_STAMP_MISSING)
        return true;
    size_t size;
    char *bytes = gobo_file_read(journal->path, MOST_FILE_BYTES, &size, error);
    if (!bytes)
        return false;
    header head;
    for (size_t at = 0; size - at >= sizeof head; at += (size_t)head.size) {
        memcpy(&head, bytes + at, sizeof head);
        at += sizeof head;
        if (head.size > size - at ||
            head.hash != gobo_hash(GOBO_HASH_SEED, bytes + at, (size_t)head.size))
            break;
        read_commit(journal, bytes + at, bytes + at + head.size);
    }
    free(bytes);
    journal->changed = false;
    return !journal->out_of_memory || gobo_error_memory(error);
}

static gobo_journal *open_journal(const char *folder, bool lock, gobo_error *error)
{
    gobo_journal *journal = calloc(1, sizeof *journal);
    bool ok = (journal && (journal->folder = gobo_arena_print(&journal->arena, "%s", folder)) &&
               (journal->path = gobo_arena_print(&journal->arena, "%s/journal", folder))) ||
              gobo_error_memory(error);
    if (ok && gobo_folder_make_for(journal->path, error) &&
        (!lock || (journal->claim = gobo_scratch_folder_claim(folder, error))) &&
        read_file(journal, error))
        return journal;
    gobo_journal_close(journal, false);
    return NULL;
}

gobo_journal *gobo_journal_open(const char *folder, gobo_error *error)
{
    return open_journal(folder, true, error);
}

gobo_journal *gobo_journal_open_private(const char *folder, gobo_error *error)
{
    return open_journal(folder, false, error);
}

void gobo_journal_close(gobo_journal *journal, bool remove)
{
    if (!journal)
        return;
    close_file(journal);
    (remove ? gobo_scratch_folder_destroy : gobo_scratch_folder_release)(journal->claim);
    for (uint32_t i = 0; i < journal->values.count; i++)
        free(journal->values.items[i]->bytes);
    free(journal->values.items);
    gobo_names_free(&journal->by_name);
    gobo_arena_free(&journal->arena);
    free(journal);
}
