/* Named values on disk that outlast the death of the process at any moment, though not a loss of
 * power. Writing a few small ones is cheap enough for every frame. Draft, like gobo/system.h. */
#ifndef GOBO_JOURNAL_H
#define GOBO_JOURNAL_H

#include <gobo/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use it. Names are compared as by gobo_text_equal. */
typedef struct gobo_journal gobo_journal;

/* Gobo's part of the folder for what the user's programs remember, which need not exist. NULL if
 * the user has none. */
GOBO_API const char *gobo_state_folder(gobo_arena *arena);

/* Makes `folder` if need be, and reads the values of its last whole commit. It fails while another
 * process has that journal open. */
GOBO_API gobo_journal *gobo_journal_open(const char *folder, gobo_error *error);
/* With `remove`, the folder goes too. Accepts NULL. */
GOBO_API void gobo_journal_close(gobo_journal *journal, bool remove);

/* NULL if there is no such value. A zero byte follows it, and it lasts until its name is put again.
 * `size` may be NULL. */
GOBO_API const void *gobo_journal_get(const gobo_journal *journal, const char *name, size_t *size);
/* Copies a value out, if it has exactly that size. */
GOBO_API bool gobo_journal_read(const gobo_journal *journal, const char *name, void *bytes,
                                size_t size);
/* A size of 0 removes the value. Returns whether it differs from the one before. */
GOBO_API bool gobo_journal_put(gobo_journal *journal, const char *name, const void *bytes,
                               size_t size);
GOBO_API bool gobo_journal_put_text(gobo_journal *journal, const char *name, const char *text);
/* Writes what has changed: a reader gets all of it or none. It also fails if memory ran out in a
 * put. After a failure to write, the next commit tries again. */
GOBO_API bool gobo_journal_commit(gobo_journal *journal, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
