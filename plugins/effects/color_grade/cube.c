#include "cube.h"

#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_CURVE = 65536, /* both limits are the format's */
    LARGEST_LATTICE = 256,
    SHORTEST_ROW = sizeof "0 0 0" - 1,
    QUOTED_CHARACTERS = 40,
};

typedef struct span {
    const char *start, *end;
} span;

typedef struct parser {
    cube_file *cube;
    span line; /* what is left of it, without its comment */
    unsigned line_number;
    size_t file_length, rows, expected_rows;
    bool video_in, video_out;
} parser;

static GOBO_PRINTF(2, 3) bool refuse(parser *p, const char *format, ...)
{
    char *error = p->cube->error;
    int used =
        p->line_number ? snprintf(error, sizeof p->cube->error, "line %u: ", p->line_number) : 0;
    va_list args;
    va_start(args, format);
    vsnprintf(error + used, sizeof p->cube->error - (size_t)used, format, args);
    va_end(args);
    return false;
}

/* A graph can name any file, and its errors may be shown to others. So a file's text is quoted only
 * once it has stated a table's size, which shows that it is a .cube file. */
static bool may_quote(const parser *p)
{
    return p->cube->curve.size || p->cube->lattice.size;
}

static int quoted_length(span word)
{
    return word.end - word.start < QUOTED_CHARACTERS ? (int)(word.end - word.start)
                                                     : QUOTED_CHARACTERS;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

/* The next word of the line, which is empty at its end. */
static span take_word(parser *p)
{
    span *line = &p->line;
    while (line->start < line->end && (unsigned char)*line->start <= ' ')
        line->start++;
    const char *start = line->start;
    while (line->start < line->end && (unsigned char)*line->start > ' ')
        line->start++;
    return (span){start, line->start};
}

/* In any letter case. */
static bool is_keyword(span word, const char *keyword)
{
    for (; word.start < word.end && *keyword; word.start++, keyword++)
        if ((is_letter(*word.start) ? *word.start & ~' ' : *word.start) != *keyword)
            return false;
    return word.start == word.end && !*keyword;
}

static double take_sign(span *text)
{
    if (text->start == text->end || (*text->start != '-' && *text->start != '+'))
        return 1;
    return *text->start++ == '-' ? -1 : 1;
}

/* Appends digits to `value`, and returns how many there were. */
static int take_digits(span *text, double *value)
{
    int count = 0;
    for (; text->start < text->end && is_digit(*text->start) && count < 300; text->start++, count++)
        *value = *value * 10 + (*text->start - '0');
    return count;
}

/* strtod would follow the locale of the program that embeds us. */
static bool to_number(span text, float *number)
{
    double sign = take_sign(&text), digits = 0, exponent = 0;
    int whole = take_digits(&text, &digits), decimals = 0;
    if (text.start < text.end && *text.start == '.') {
        text.start++;
        decimals = take_digits(&text, &digits);
    }
    if (text.start < text.end && (*text.start | ' ') == 'e') {
        text.start++;
        double exponent_sign = take_sign(&text);
        if (!take_digits(&text, &exponent))
            return false;
        exponent *= exponent_sign;
    }
    const double largest = 1e30;
    double value = sign * digits * pow(10, exponent - decimals);
    if (whole + decimals == 0 || text.start != text.end || !(fabs(value) <= largest))
        return false;
    *number = (float)value;
    return true;
}

/* The rest of the line must be exactly `count` numbers. */
static bool take_numbers(parser *p, float *numbers, int count)
{
    int found = 0;
    for (span word = take_word(p); word.start != word.end; word = take_word(p), found++) {
        if (found >= count || to_number(word, &numbers[found]))
            continue;
        if (!may_quote(p))
            return refuse(p, "expected a number");
        bool comma = memchr(word.start, ',', (size_t)(word.end - word.start));
        return refuse(p, "expected a number, found \"%.*s\"%s", quoted_length(word), word.start,
                      comma ? "; use a decimal point, and spaces between numbers" : "");
    }
    return found == count ||
           refuse(p, "expected %d number%s, found %d", count, count == 1 ? "" : "s", found);
}

static bool take_size(parser *p, cube_table *table, uint32_t largest)
{
    float size = 0;
    if (!take_numbers(p, &size, 1))
        return false;
    if (size < 2 || size > (float)largest || size != floorf(size))
        return refuse(p, "expected a whole size from 2 to %u", largest);
    if (table->size || p->rows)
        return refuse(p, "a table's size must be given once, before all rows");
    table->size = (uint32_t)size;
    return true;
}

static bool take_range(parser *p, cube_table *table)
{
    float range[2] = {0};
    if (!take_numbers(p, range, 2))
        return false;
    for (int i = 0; i < 3; i++) {
        table->min[i] = range[0];
        table->max[i] = range[1];
    }
    return true;
}

static bool take_domain(parser *p, float curve[3], float lattice[3])
{
    if (!take_numbers(p, curve, 3))
        return false;
    memcpy(lattice, curve, sizeof(float[3]));
    return true;
}

static bool take_row(parser *p)
{
    cube_file *cube = p->cube;
    if (!cube->memory) {
        size_t side = cube->lattice.size;
        p->expected_rows = cube->curve.size + side * side * side;
        if (!p->expected_rows)
            return refuse(p, "expected LUT_1D_SIZE or LUT_3D_SIZE before the first row");
        /* A file too short for its stated size gets no more memory than it can fill. */
        size_t room = p->file_length / SHORTEST_ROW + 1;
        cube->memory = calloc(room < p->expected_rows ? room : p->expected_rows, sizeof(float[4]));
        if (!cube->memory)
            return refuse(p, "out of memory");
    }
    if (p->rows == p->expected_rows)
        return refuse(p, "more than the %zu rows that the stated size needs", p->expected_rows);
    return take_numbers(p, &cube->memory[4 * p->rows++], 3);
}

static bool take_line(parser *p)
{
    cube_table *curve = &p->cube->curve, *lattice = &p->cube->lattice;
    span whole = p->line, word = take_word(p);
    if (word.start == word.end || is_keyword(word, "TITLE"))
        return true;
    if (is_keyword(word, "LUT_1D_SIZE"))
        return take_size(p, curve, LARGEST_CURVE);
    if (is_keyword(word, "LUT_3D_SIZE"))
        return take_size(p, lattice, LARGEST_LATTICE);
    if (is_keyword(word, "LUT_1D_INPUT_RANGE"))
        return take_range(p, curve);
    if (is_keyword(word, "LUT_3D_INPUT_RANGE"))
        return take_range(p, lattice);
    if (is_keyword(word, "DOMAIN_MIN"))
        return take_domain(p, curve->min, lattice->min);
    if (is_keyword(word, "DOMAIN_MAX"))
        return take_domain(p, curve->max, lattice->max);
    if (is_keyword(word, "LUT_IN_VIDEO_RANGE"))
        return p->video_in = true;
    if (is_keyword(word, "LUT_OUT_VIDEO_RANGE"))
        return p->video_out = true;
    if (is_letter(*word.start) && !may_quote(p))
        return refuse(p, "expected a keyword of a .cube file, such as LUT_3D_SIZE");
    if (is_letter(*word.start) && !p->rows)
        return refuse(p, "\"%.*s\" is no keyword of a .cube file", quoted_length(word), word.start);
    p->line = whole;
    return take_row(p);
}

static bool take_lines(parser *p, span text)
{
    while (text.start < text.end) {
        const char *end = text.start;
        while (end < text.end && *end != '\n' && *end != '\r')
            end++;
        const char *comment = memchr(text.start, '#', (size_t)(end - text.start));
        p->line = (span){text.start, comment ? comment : end};
        p->line_number++;
        if (!take_line(p))
            return false;
        if (text.end - end > 1 && end[0] == '\r' && end[1] == '\n')
            end++;
        text.start = end < text.end ? end + 1 : end;
    }
    return true;
}

static bool check_whole(parser *p)
{
    const cube_file *cube = p->cube;
    p->line_number = 0;
    if (!p->rows)
        return refuse(p, "it holds no table");
    if (p->rows < p->expected_rows)
        return refuse(p, "it ends after %zu of %zu rows", p->rows, p->expected_rows);
    for (int i = 0; i < 3; i++)
        if (cube->curve.min[i] >= cube->curve.max[i] ||
            cube->lattice.min[i] >= cube->lattice.max[i])
            return refuse(p, "the domain's minimum is not below its maximum");
    return true;
}

/* In video range, black and white are the 10-bit codes 64 and 940. Pictures here are full range. */
static float from_video_range(float value)
{
    return (value * 1023 - 64) / (940 - 64);
}

/* Restates the first table's domain and the last table's entries in full range. */
static void apply_video_ranges(const parser *p)
{
    cube_file *cube = p->cube;
    cube_table *first = cube->curve.size ? &cube->curve : &cube->lattice;
    for (int i = 0; i < 3 && p->video_in; i++) {
        first->min[i] = from_video_range(first->min[i]);
        first->max[i] = from_video_range(first->max[i]);
    }
    size_t last_table = cube->lattice.size ? cube->curve.size : 0;
    for (size_t i = 4 * last_table; i < 4 * p->rows && p->video_out; i++)
        cube->memory[i] = from_video_range(cube->memory[i]);
}

bool cube_parse(const char *text, size_t length, cube_file *cube)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *cube = (cube_file){.curve.max = {1, 1, 1}, .lattice.max = {1, 1, 1}};
    parser p = {.cube = cube, .file_length = length};
    if (memchr(text, 0, length))
        return refuse(&p, "it is not UTF-8 or ASCII text");
    size_t skipped = length >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;

    if (!take_lines(&p, (span){text + skipped, text + length}) || !check_whole(&p)) {
        free(cube->memory);
        cube->memory = NULL;
        return false;
    }
    apply_video_ranges(&p);
    cube->curve.entries = cube->memory;
    cube->lattice.entries = cube->memory + 4 * (size_t)cube->curve.size;
    return true;
}
