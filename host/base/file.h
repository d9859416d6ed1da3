/* Whether a file has settled, and appending to one. Reading and writing whole files is in
 * gobo/system.h. */
#ifndef GOBO_BASE_FILE_H
#define GOBO_BASE_FILE_H

#include "base/error.h"

/* How long ago the file last changed. */
double gobo_stamp_age_ms(const gobo_stamp *stamp);
/* Whether some process has the file open for writing. False where the system will not say. */
bool gobo_file_is_being_written(const char *path);

/* The end of a file that exists. It has no buffer, so a write is safe inside a crash. */
typedef struct gobo_appender gobo_appender;
gobo_appender *gobo_appender_open(const char *path); /* NULL on failure */
bool gobo_appender_write(gobo_appender *appender, const void *bytes, size_t size);
void gobo_appender_close(gobo_appender *appender); /* accepts NULL */

#endif
