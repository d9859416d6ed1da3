/* The names of the pictures that -o writes. */
#ifndef GOBO_APPS_COMMAND_OUTPUT_NAME_H
#define GOBO_APPS_COMMAND_OUTPUT_NAME_H

#include "command/session.h"

/* For a frame of a sequence, or for that file of a folder. NULL if memory ran out. */
const char *gobo_output_name(const gobo_session *session, const char *output, int32_t number,
                             gobo_arena *arena);

#endif
