/* Names such as out%04d.png. A field is %d with an optional width, %% is a percent sign, and any
 * other % stands for itself. */
#ifndef GOBO_APPS_COMMAND_FRAME_NAME_H
#define GOBO_APPS_COMMAND_FRAME_NAME_H

#include <stdint.h>

uint32_t gobo_frame_name_fields(const char *pattern);
/* `pattern` has one field at most. On the heap; NULL if memory ran out. */
char *gobo_frame_name(const char *pattern, int32_t number);

#endif
