/* Names such as out%04d.png. A field is %d with an optional width, %% is a percent sign, and any
 * other % stands for itself. */
#ifndef GOBO_APPS_COMMAND_FRAME_NAME_H
#define GOBO_APPS_COMMAND_FRAME_NAME_H

#include <gobo/system.h>

uint32_t gobo_frame_name_fields(const char *pattern);
/* Fails unless it has one field. */
bool gobo_frame_name_check(const char *pattern, gobo_error *error);
/* `pattern` has one field at most. On the heap; NULL if memory ran out. */
char *gobo_frame_name(const char *pattern, int32_t number);
const char *gobo_frame_name_in(gobo_arena *arena, const char *pattern, int32_t number);

#endif
