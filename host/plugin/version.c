#include "plugin/version.h"

#include "base/memory.h"

#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS ".-_~ "

/* A number with its leading zeros dropped, or a word. The end of a version reads as zeros. */
typedef struct part {
    const char *text;
    size_t length;
    int rank; /* 0 for what marks a version before a release, such as "-" or "rc"; else 1 */
} part;

static part take_part(const char **version)
{
    const char *at = *version;
    if (*at == '-' || *at == '~') {
        *version = at + 1;
        return (part){at, 0, 0};
    }
    at += strspn(at, "._ ");
    size_t word = strcspn(at, DIGITS SEPARATORS "+");
    const char *start = word ? at : at + strspn(at, "0");
    size_t length = word ? word : strspn(start, DIGITS);
    *version = start + length;
    return (part){start, length, !word};
}

int gobo_version_compare(const char *a, const char *b)
{
    a += *a == 'v' || *a == 'V';
    b += *b == 'v' || *b == 'V';
    while ((*a && *a != '+') || (*b && *b != '+')) {
        part first = take_part(&a), second = take_part(&b);
        if (first.rank != second.rank)
            return first.rank - second.rank;
        int by_length = (first.length > second.length) - (first.length < second.length);
        int by_text = memcmp(first.text, second.text, GOBO_MIN(first.length, second.length));
        int order =
            first.rank ? (by_length ? by_length : by_text) : (by_text ? by_text : by_length);
        if (order)
            return order;
    }
    return 0;
}
