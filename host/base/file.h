/* Whether a file has settled. Reading and writing files is in gobo/system.h. */
#ifndef GOBO_BASE_FILE_H
#define GOBO_BASE_FILE_H

#include "base/error.h"

/* How long ago the file last changed. */
double gobo_stamp_age_ms(const gobo_stamp *stamp);
/* Whether some process has the file open for writing. False where the system will not say. */
bool gobo_file_is_being_written(const char *path);

#endif
