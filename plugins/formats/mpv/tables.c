/* Reads TEXTURE and BUFFER blocks, whose bodies are their bytes in hexadecimal. */
#include "script.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 1 << 28
};

static int digit_of(char c)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = memchr(digits, c, sizeof digits - 1);
    return found ? (int)(found - digits) % 16 : -1;
}

/* The bytes replace the digits. */
static bool decode_body(const block *in, table *out)
{
    unsigned char *bytes = (unsigned char *)in->body;
    uint64_t digits = 0;
    for (const char *c = in->body; *c; c++) {
        int digit = digit_of(*c);
        if (digit >= 0) {
            bytes[digits / 2] =
                (unsigned char)(digits % 2 ? bytes[digits / 2] << 4 | digit : digit);
            digits++;
        } else if (!strchr(FX_BLANKS "\n", *c)) {
            return script_fail(in->script, in->body_line, GOBO_ERROR_MALFORMED,
                               "expected hexadecimal digits");
        }
    }
    out->data = digits ? bytes : NULL;
    out->bytes = digits / 2;
    return digits % 2 == 0 || script_fail(in->script, in->body_line, GOBO_ERROR_MALFORMED,
                                          "the last byte lacks a digit");
}

static bool fail_length(const block *in, const table *found, uint64_t wanted)
{
    return !gobo_fail_with(in->script->task, GOBO_ERROR_MALFORMED,
                           "%s:%u: expected %llu bytes of data, but there are %llu",
                           in->script->path, in->body_line, (unsigned long long)wanted,
                           (unsigned long long)found->bytes);
}

static bool add_table(const block *in, const table *found)
{
    table *added = FX_PUSH(in->script->task, in->script->tables);
    if (added)
        *added = *found;
    return added;
}

/* ---- Textures ---- */

/* A format's name is r, rg, rgb or rgba, and then one of these. Where Gobo has no such format, the
 * numbers are stored in a wider one. */
typedef struct number_kind {
    const char *suffix, *layout;
    uint32_t bytes, stored_bytes;
    uint32_t one;           /* the stored bits of an opaque alpha */
    gobo_format formats[3]; /* with 1, 2 and 4 components */
} number_kind;

#define FORMATS(suffix)                                                                            \
    {                                                                                              \
        GOBO_FORMAT_R##suffix, GOBO_FORMAT_RG##suffix, GOBO_FORMAT_RGBA##suffix                    \
    }
static const number_kind number_kinds[] = {
    {"8", "8", 1, 1, 0xff, FORMATS(8)},
    {"16", "16", 2, 2, 0xffff, FORMATS(16)},
    {"8s", "16f", 1, 2, 0x3c00, FORMATS(16F)},
    {"16s", "32f", 2, 4, 0x3f800000, FORMATS(32F)},
    {"16f", "16f", 2, 2, 0x3c00, FORMATS(16F)},
    {"16hf", "16f", 2, 2, 0x3c00, FORMATS(16F)},
    {"32f", "32f", 4, 4, 0x3f800000, FORMATS(32F)},
    {"8u", "32ui", 1, 4, 1, FORMATS(32UI)},
    {"16u", "32ui", 2, 4, 1, FORMATS(32UI)},
    {"32u", "32ui", 4, 4, 1, FORMATS(32UI)},
    {"8i", "32i", 1, 4, 1, FORMATS(32I)},
    {"16i", "32i", 2, 4, 1, FORMATS(32I)},
    {"32i", "32i", 4, 4, 1, FORMATS(32I)},
};

/* These are whole names, of formats whose texel is copied as one number. */
static const number_kind packed_kinds[] = {
    {"bgra8", "rgba8", 4, 4, 0, {GOBO_FORMAT_BGRA8}},
    {"rgb10a2", "rgb10_a2", 4, 4, 0, {GOBO_FORMAT_RGB10A2}},
};

typedef struct texel_format {
    const number_kind *kind;
    uint32_t components;
} texel_format;

static bool read_format(gobo_task *task, const char *text, table *out, texel_format *format)
{
    text = fx_skip_blanks(text);
    out->sign = "";
    for (uint32_t i = 0; i < GOBO_COUNT(packed_kinds); i++) {
        if (strcmp(text, packed_kinds[i].suffix) != 0)
            continue;
        *format = (texel_format){&packed_kinds[i], 1};
        out->format = packed_kinds[i].formats[0];
        out->layout = packed_kinds[i].layout;
        return true;
    }
    uint32_t count = 0;
    while (count < 4 && text[count] == "rgba"[count])
        count++;
    for (uint32_t i = 0; count && i < GOBO_COUNT(number_kinds); i++) {
        const number_kind *kind = &number_kinds[i];
        if (strcmp(text + count, kind->suffix) != 0)
            continue;
        *format = (texel_format){kind, count};
        out->format = kind->formats[count < 3 ? count - 1 : 2];
        out->layout = fx_print(task, "%.*s%s", count < 3 ? (int)count : 4, "rgba", kind->layout);
        out->sign = strchr(kind->suffix, 'u') ? "u" : strchr(kind->suffix, 'i') ? "i" : "";
        return out->layout;
    }
    return false;
}

static uint16_t to_half(float number)
{
    const float least_normal = 0x1p-14F, largest = 65504;
    float size = fminf(fabsf(number), largest);
    int exponent = size < least_normal ? -14 : ilogbf(size);
    long bits = ((long)(exponent + 14) << 10) + lrintf(ldexpf(size, 10 - exponent));
    return (uint16_t)(bits | (signbit(number) ? 0x8000 : 0));
}

/* The stored bits of a number that takes `bytes` in the file. */
static uint32_t convert_number(const number_kind *kind, const char *from, uint32_t bytes)
{
    uint32_t bits = 0;
    memcpy(&bits, from, bytes);
    float number;
    memcpy(&number, &bits, sizeof number);
    if (bytes > kind->stored_bytes)
        return to_half(number);
    uint32_t sign = bytes == 1 ? 0x80 : bytes == 2 ? 0x8000 : 0x80000000;
    if (strpbrk(kind->suffix, "is"))
        bits = (bits ^ sign) - sign;
    if (!strchr(kind->suffix, 's'))
        return bits;
    number = fmaxf((float)(int32_t)bits / (float)(sign - 1), -1);
    memcpy(&bits, &number, sizeof bits);
    return kind->stored_bytes == sizeof number ? bits : to_half(number);
}

/* Gives three components a fourth. The data of a format such as rgba16f are usually whole floats,
 * as libplacebo takes them, and become halves. */
static bool convert_texels(const block *in, table *out, texel_format format)
{
    uint64_t texels = (uint64_t)out->size[0] * out->size[1];
    if (texels > MOST_BYTES / 16 / out->size[2])
        return script_fail(in->script, in->lines.items[0].line, GOBO_ERROR_LIMIT,
                           "a texture has at most 16,777,216 texels");
    texels *= out->size[2];
    if (!out->data && out->is_storage)
        return true;
    uint64_t count = texels * format.components;
    uint32_t bytes = format.kind->bytes, stored = format.components == 3 ? 4 : format.components;
    if (strcmp(format.kind->suffix, "16f") == 0 && out->bytes != count * bytes)
        bytes = sizeof(float);
    if (!out->data || out->bytes != count * bytes)
        return fail_length(in, out, count * bytes);

    const char *from = out->data;
    uint32_t stored_bytes = format.kind->stored_bytes;
    char *to = in->script->task->host->alloc(in->script->task, texels * stored * stored_bytes);
    out->data = to;
    for (uint64_t i = 0; to && i < texels * stored; i++, to += stored_bytes) {
        uint32_t bits = format.kind->one;
        if (i % stored < format.components) {
            bits = convert_number(format.kind, from, bytes);
            from += bytes;
        }
        memcpy(to, &bits, stored_bytes);
    }
    return out->data;
}

bool read_texture(const block *in)
{
    table found = {.size = {1, 1, 1}, .dimensions = 2};
    texel_format format = {0};
    bool is_linear = false;
    for (uint32_t i = 0; i < in->lines.count; i++) {
        const char *text = in->lines.items[i].text, *problem = NULL;
        if (fx_take(&text, "TEXTURE")) {
            problem = (found.name = read_name(text)) ? NULL : "expected the texture's name";
        } else if (fx_take(&text, "SIZE")) {
            found.dimensions = read_counts(text, found.size, 3);
            problem = found.dimensions ? NULL : "expected SIZE WIDTH [HEIGHT [DEPTH]]";
        } else if (fx_take(&text, "FORMAT")) {
            if (!read_format(in->script->task, text, &found, &format))
                problem = "expected a format such as r8, rg16, rgba16f, rgb32f, r8s, r16i or r32u";
        } else if (fx_take(&text, "FILTER")) {
            is_linear = fx_take(&text, "LINEAR");
            problem = is_linear || fx_take(&text, "NEAREST") ? NULL : "expected LINEAR or NEAREST";
        } else if (fx_take(&text, "BORDER")) {
            found.sampler = fx_take(&text, "REPEAT")   ? GOBO_SAMPLER_REPEAT
                            : fx_take(&text, "MIRROR") ? GOBO_SAMPLER_MIRROR
                                                       : 0;
            if (!found.sampler && !fx_take(&text, "CLAMP"))
                problem = "expected CLAMP, REPEAT or MIRROR";
        } else if (fx_take(&text, "STORAGE")) {
            found.is_storage = true;
        } else {
            problem = "expected SIZE, FORMAT, FILTER, BORDER or STORAGE after //!";
        }
        if (problem)
            return script_fail(in->script, in->lines.items[i].line, GOBO_ERROR_MALFORMED, problem);
    }
    if (!format.kind)
        return script_fail(in->script, in->lines.items[0].line, GOBO_ERROR_MALFORMED,
                           "the texture has no FORMAT");
    found.sampler |= is_linear ? 0 : GOBO_SAMPLER_NEAREST;
    return decode_body(in, &found) && convert_texels(in, &found, format) && add_table(in, &found);
}

/* ---- Buffers ---- */

/* Lays out `TYPE NAME` or `TYPE NAME[COUNT]` at the end of a buffer of `bytes`, by the rules of
 * std430 for storage and of std140 for uniforms. */
static bool place_member(const char *text, bool is_storage, uint64_t *bytes)
{
    uint64_t rows = 1, columns = 1;
    text = fx_skip_blanks(text);
    const char *vector = text + (*text == 'i' || *text == 'u');
    bool is_matrix = strncmp(text, "mat", 3) == 0;
    if ((is_matrix || strncmp(vector, "vec", 3) == 0) && vector[3] >= '2' && vector[3] <= '4') {
        rows = (uint64_t)(vector[3] - '0');
        columns = is_matrix ? rows : 1;
        text = vector + 4;
    } else if (!fx_take(&text, "float") && !fx_take(&text, "int") && !fx_take(&text, "uint")) {
        return false;
    }
    const char *name = fx_skip_blanks(text), *rest = name + strspn(name, FX_WORD_LETTERS);
    if (name == text || rest == name)
        return false;
    double count = 1;
    bool is_array = fx_take(&rest, "[");
    if ((is_array && !(fx_parse_number(&rest, &count) && fx_take(&rest, "]"))) || *rest ||
        count < 1 || count > MOST_BYTES)
        return false;

    bool repeats = is_array || is_matrix;
    uint64_t alignment = rows == 3 || (repeats && !is_storage) ? 16 : 4 * rows;
    *bytes = (*bytes + alignment - 1) / alignment * alignment +
             (repeats ? alignment * columns * (uint64_t)count : 4 * rows);
    return *bytes <= MOST_BYTES;
}

bool read_buffer(const block *in)
{
    gobo_task *task = in->script->task;
    table found = {.is_buffer = true, .members = ""};
    for (uint32_t i = 0; i < in->lines.count; i++)
        found.is_storage |= strcmp(in->lines.items[i].text, "STORAGE") == 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < in->lines.count; i++) {
        const char *text = in->lines.items[i].text;
        bool ok = fx_take(&text, "BUFFER") ? (found.name = read_name(text)) != NULL
                  : fx_take(&text, "VAR")
                      ? strlen(text) < 256 && place_member(text, found.is_storage, &bytes) &&
                            (found.members = fx_print(task, "%s%s;", found.members, text))
                      : fx_take(&text, "STORAGE");
        if (!ok)
            return script_fail(
                in->script, in->lines.items[i].line, GOBO_ERROR_MALFORMED,
                "expected BUFFER NAME, STORAGE or VAR TYPE NAME[COUNT], for a buffer "
                "of at most 256 MiB");
    }
    if (!bytes)
        return script_fail(in->script, in->lines.items[0].line, GOBO_ERROR_MALFORMED,
                           "the buffer has no VAR");
    if (!decode_body(in, &found))
        return false;
    if (found.bytes != bytes && (found.data || !found.is_storage))
        return fail_length(in, &found, bytes);
    found.bytes = bytes;
    return add_table(in, &found);
}
