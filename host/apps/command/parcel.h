/* Gathering what `gobo install` was given into one folder. */
#ifndef GOBO_APPS_COMMAND_PARCEL_H
#define GOBO_APPS_COMMAND_PARCEL_H

#include "command/options.h"

typedef struct gobo_parcel {
    gobo_arena arena;
    const char *work;   /* an empty folder to start with, which the caller removes */
    const char *folder; /* below `work`: all that is to be installed */
    const char *effect; /* in `folder`, if one effect was given with the files that it reads */
    const char *name;   /* as far as the name of what was given tells */
} gobo_parcel;

/* The options' subject is a library, an effect, an archive, a project, its build folder, or any
 * other folder. */
bool gobo_parcel_gather(gobo_parcel *parcel, const gobo_options *options, gobo_error *error);

#endif
