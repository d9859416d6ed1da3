/* Numbers to and from text. C's own functions follow the locale of the program that embeds Gobo,
 * in which the decimal point may be a comma; these of C++ do not. */
#include "common/text.h"

#include <charconv>

bool fx_parse_number(const char **at, double *number)
{
    const char *start = fx_skip_blanks(*at);
    start += start[0] == '+' && start[1] != '-';
    auto [end, error] = std::from_chars(start, start + strspn(start, "0123456789+-.eE"), *number);
    if (error != std::errc())
        return false;
    *at = end;
    return true;
}

fx_digits fx_number_text(float number)
{
    fx_digits digits{};
    std::to_chars(digits.text, digits.text + sizeof digits.text - 1, number);
    return digits;
}
