/* Browsers let a macro of one parameter be called with nothing, as in `F()`, and glslang does not.
 * So such a call gets a word as its argument, which is taken out again after preprocessing. */
#include "webgl/translate.h"

#include <stdlib.h>

enum {
    NAMES_BYTES = 4096, /* far more than the shaders that do this need */
    LONGEST_NAME = 63,
};

static const char nothing[] = "GOBO_NOTHING";

static void find_macros(const char *text, char names[NAMES_BYTES])
{
    for (const char *at = text; (at = strchr(at, '#'));) {
        at++;
        if (!fx_take(&at, "define"))
            continue;
        const char *name = fx_skip_blanks(at);
        size_t length = strspn(name, FX_WORD_LETTERS), used = strlen(names);
        if (name[length] != '(')
            continue;
        at = fx_skip_blanks(name + length + 1);
        size_t parameter = strspn(at, FX_WORD_LETTERS);
        if (parameter && *fx_skip_blanks(at + parameter) == ')' && used + length + 1 < NAMES_BYTES)
            snprintf(names + used, NAMES_BYTES - used, "%.*s ", (int)length, name);
    }
}

static void fill_calls(const char *text, fx_text *out)
{
    char names[NAMES_BYTES] = "", name[LONGEST_NAME + 1];
    find_macros(text, names);
    while (*text) {
        size_t word = strspn(text, FX_WORD_LETTERS);
        const char *rest = text + word;
        bool is_empty = word && word <= LONGEST_NAME && fx_take(&rest, "(") && fx_take(&rest, ")");
        if (is_empty)
            snprintf(name, sizeof name, "%.*s", (int)word, text);
        if (is_empty && web_find_word(names, name)) {
            fx_text_add(out, "%s(%s)", name, nothing);
        } else {
            rest = text + word + strcspn(text + word, FX_WORD_LETTERS);
            fx_text_append(out, text, (size_t)(rest - text));
        }
        text = rest;
    }
}

bool preprocess(translator *tr, const fx_text *source, fx_text *out)
{
    fx_text filled = {.failed = source->failed};
    fill_calls(source->bytes ? source->bytes : "", &filled);
    const char *text = fx_preprocess(tr->task, &tr->effect->files, tr->stage, &filled);
    free(filled.bytes);
    if (!text)
        return false;
    for (const char *found; (found = strstr(text, nothing)); text = found + strlen(nothing))
        fx_text_append(out, text, (size_t)(found - text));
    fx_text_append(out, text, strlen(text));
    return true;
}
