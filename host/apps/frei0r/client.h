/* The editor's end of the line to gobo-frei0r. The filter and the mixer share this library, and
 * with it one child process and one device. Any thread can call these. */
#ifndef GOBO_APPS_FREI0R_CLIENT_H
#define GOBO_APPS_FREI0R_CLIENT_H

#include "protocol.h"

/* Returns the new instance's number, or 0 if memory ran out. */
GOBO_API uint64_t gobo_frei0r_join(void);
/* The child ends when the last instance has left. */
GOBO_API void gobo_frei0r_leave(uint64_t instance);

/* The rows of `pictures` and `output` are `stride` pixels apart. `output` may be one of the others.
 * If this fails, it is as it was. */
GOBO_API bool gobo_frei0r_render(const gobo_frei0r_request *request, char *const *texts,
                                 const uint32_t *const *pictures, uint32_t *output, size_t stride,
                                 gobo_error *error);

/* Writes to standard error, unless it is what was said last: hosts make an instance for each
 * thread.
 */
GOBO_API void gobo_frei0r_say(const char *message);

#endif
