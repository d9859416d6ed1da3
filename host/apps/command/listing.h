/* Which files an --input stands for. */
#ifndef GOBO_APPS_COMMAND_LISTING_H
#define GOBO_APPS_COMMAND_LISTING_H

#include "command/options.h"

/* Whether a name ends as those of the pictures, or of the videos, that Gobo reads. */
bool gobo_name_is_picture(const char *path);
bool gobo_name_is_video(const char *path);

/* The pictures in a folder, in byte order. It says how many other files it leaves out. */
bool gobo_list_pictures(const char *folder, bool quiet, gobo_arena *arena, gobo_paths *paths,
                        gobo_error *error);

/* The files of a name such as in%04d.png, and the number of the first. They are all that there are,
 * or with `range`, those that follow one another up to its start and on to its end. A gap fails. */
bool gobo_list_numbered(const char *pattern, const gobo_numbers *range, gobo_arena *arena,
                        gobo_paths *paths, int32_t *first, gobo_error *error);

#endif
