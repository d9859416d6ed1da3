/* Paths, the environment and scratch folders. Listing and making folders is in gobo/system.h. */
#ifndef GOBO_BASE_FOLDER_H
#define GOBO_BASE_FOLDER_H

#include "base/file.h"
#include "base/memory.h"

/* These return text in `arena`, or NULL. */
/* Absolute, and with every link resolved. NULL if that cannot be done, as for a missing file. */
const char *gobo_path_resolve(gobo_arena *arena, const char *path);
/* An environment variable; NULL if it is unset or empty. */
const char *gobo_environment(gobo_arena *arena, const char *name);
/* Gobo's part of one of the user's folders: the one that an XDG variable names, else Windows's
 * local one, else one below the home folder. It need not exist. */
const char *gobo_personal_folder(gobo_arena *arena, const char *variable, const char *below_home);

/* Where the platform keeps a user's data for programs. */
const char *gobo_data_home(gobo_arena *arena);

/* A private temporary folder from which libraries can be loaded. Making one also removes those
 * that dead processes left behind. */
typedef struct gobo_scratch_folder gobo_scratch_folder;
gobo_scratch_folder *gobo_scratch_folder_create(gobo_error *error);
const char *gobo_scratch_folder_path(const gobo_scratch_folder *scratch);
void gobo_scratch_folder_destroy(gobo_scratch_folder *scratch); /* removes it; accepts NULL */
/* Takes any folder of the user's as one, unless another process has it. */
gobo_scratch_folder *gobo_scratch_folder_claim(const char *path, gobo_error *error);
void gobo_scratch_folder_release(gobo_scratch_folder *scratch); /* keeps it; accepts NULL */
/* Removes the scratch folders of processes that have ended. */
void gobo_scratch_folder_sweep(void);

#endif
