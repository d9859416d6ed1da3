/* The library's own use of journals. The rest is in gobo/journal.h. */
#ifndef GOBO_BASE_JOURNAL_H
#define GOBO_BASE_JOURNAL_H

#include <gobo/journal.h>

/* As gobo_journal_open, but with no lock, which a dead process's children might still hold. */
gobo_journal *gobo_journal_open_private(const char *folder, gobo_error *error);

#endif
