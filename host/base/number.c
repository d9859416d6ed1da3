#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 80,
    LARGEST_EXPONENT = 9999,
};

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

/* strtod's decimal point follows the locale, so it is given "12.5" as "125e-1". */
const char *gobo_number_read(const char *text, double *number)
{
    text += strspn(text, SPACES);
    bool negative = *text == '-';
    const char *whole = text + (negative || *text == '+');
    size_t whole_length = strspn(whole, DIGITS);
    const char *fraction = whole + whole_length + (whole[whole_length] == '.');
    size_t fraction_length = strspn(fraction, DIGITS);
    if (whole_length + fraction_length == 0 || whole_length + fraction_length > MOST_DIGITS)
        return NULL;

    const char *end = fraction + fraction_length;
    long exponent = 0;
    if ((*end == 'e' || *end == 'E') &&
        strspn(end + 1 + (end[1] == '-' || end[1] == '+'), DIGITS)) {
        char *after;
        exponent = strtol(end + 1, &after, 10);
        end = after;
    }
    if (exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT)
        return NULL;

    char plain[MOST_DIGITS + 32];
    snprintf(plain, sizeof plain, "%s%.*s%.*se%ld", negative ? "-" : "", (int)whole_length, whole,
             (int)fraction_length, fraction, exponent - (long)fraction_length);
    *number = strtod(plain, NULL);
    return isfinite(*number) ? end + strspn(end, SPACES) : NULL;
}

uint32_t gobo_numbers_read(const char *text, double *numbers, uint32_t most)
{
    for (uint32_t count = 0; count < most; text++) {
        text = gobo_number_read(text, &numbers[count++]);
        if (!text || *text != ',')
            return text && !*text ? count : 0;
    }
    return 0;
}

static gobo_number_text with_digits(double number, int digits)
{
    gobo_number_text result;
    snprintf(result.text, sizeof result.text, "%.*g", digits, number);
    char *point = result.text + strspn(result.text, DIGITS "+-e");
    char *fraction = strpbrk(point, DIGITS);
    if (fraction) {
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return result;
}

static gobo_number_text shortest(double number, int digits, int most_digits, bool single)
{
    for (; digits < most_digits; digits++) {
        gobo_number_text result = with_digits(number, digits);
        double read;
        if (gobo_number_read(result.text, &read) && (single ? (float)read : read) == number)
            return result;
    }
    return with_digits(number, most_digits);
}

gobo_number_text gobo_double_text(double number)
{
    return shortest(number, DBL_DIG, DBL_DECIMAL_DIG, false);
}

gobo_number_text gobo_float_text(float number)
{
    return shortest(number, FLT_DIG, FLT_DECIMAL_DIG, true);
}
