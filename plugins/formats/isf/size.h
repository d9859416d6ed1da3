/* The arithmetic in which an ISF pass gives its size, such as "max(floor($WIDTH * $quality), 1)".
 */
#ifndef ISF_SIZE_H
#define ISF_SIZE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct isf_variables {
    /* The value of $NAME. False if there is none. */
    bool (*find)(void *user, const char *name, double *value);
    void *user;
} isf_variables;

/* Returns NULL, or what is wrong. */
const char *isf_evaluate(const char *expression, const isf_variables *variables, double *value);

#endif
