/* Decimal numbers, to and from text, whatever the C locale. */
#ifndef GOBO_BASE_NUMBER_H
#define GOBO_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a finite number, and skips spaces around it. Returns what follows, or NULL. */
const char *gobo_number_read(const char *text, double *number);
/* Reads all of `text` as numbers between commas. Returns how many, or 0 if it holds anything else
 * or more than `most`. */
uint32_t gobo_numbers_read(const char *text, double *numbers, uint32_t most);

typedef struct gobo_number_text {
    char text[32];
} gobo_number_text;

/* Short text, valid as JSON, that reads back as the same finite double or float. */
gobo_number_text gobo_double_text(double number);
gobo_number_text gobo_float_text(float number);

#endif
