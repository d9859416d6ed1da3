/* Reading JSON that users bring. */
#ifndef GOBO_BASE_JSON_H
#define GOBO_BASE_JSON_H

#include <jansson.h>

/* Like json_loadb, with two differences. Half of a surrogate pair, as a program leaves when it cuts
 * a name short, is read as U+FFFD. And if memory runs out at any point, it fails with
 * json_error_out_of_memory. */
json_t *gobo_json_parse(const char *text, size_t size, size_t flags, json_error_t *problem);

#endif
