#include "webgl/translate.h"

#include <stdlib.h>

/* Empty tokens at each end, so that a step can look around without checking. */
enum {
    MARGIN = 4
};

typedef struct scanner {
    char *at;
    uint32_t file, line;
} scanner;

/* Reads `#line NUMBER "@FILE@"`, and stops at the end of any directive's line. */
static void skip_directive(scanner *s)
{
    const char *rest = s->at + 1;
    if (fx_take(&rest, "line")) {
        char *end;
        s->line = (uint32_t)strtoul(rest, &end, 10) - 1;
        if (strncmp(end, " \"@", 3) == 0)
            s->file = (uint32_t)strtoul(end + 3, NULL, 10);
    }
    s->at += strcspn(s->at, "\n");
}

/* Moves to the next token, and returns its length. */
static size_t find_token(scanner *s)
{
    for (;;) {
        const char *rest = s->at;
        if (*s->at == '#')
            skip_directive(s);
        else if (*s->at == '\n' || *s->at == ' ' || *s->at == '\t')
            s->line += *s->at++ == '\n';
        else if (strchr("lmh", *s->at) &&
                 (fx_take(&rest, "lowp") || fx_take(&rest, "mediump") || fx_take(&rest, "highp")))
            memset(s->at, ' ', (size_t)(rest - s->at));
        else
            break;
    }
    bool is_number = *s->at >= '0' && *s->at <= '9';
    size_t length = strspn(s->at, is_number ? FX_WORD_LETTERS "." : FX_WORD_LETTERS);
    return length ? length : *s->at != 0;
}

/* Until its partner is found, an opening bracket points to the one around it. */
static void pair_brackets(token *first, const token *end)
{
    token *open = NULL;
    for (token *t = first; t < end; t++) {
        if (strchr("([{", *t->text)) {
            t->partner = open;
            open = t;
        } else if (open && strchr(")]}", *t->text)) {
            t->partner = open;
            open = open->partner;
            t->partner->partner = t;
        }
    }
    for (token *outer; open; open = outer) {
        outer = open->partner;
        open->partner = open;
    }
}

bool tokens_read(char *text, token_list *list)
{
    size_t count = 0;
    scanner s = {text};
    for (size_t length; (length = find_token(&s)); s.at += length)
        count++;

    /* Each token's own text follows the tokens. */
    size_t all = count + 2 * (size_t)MARGIN;
    token *tokens = calloc(1, all * sizeof *tokens + strlen(text) + count);
    if (tokens) {
        s = (scanner){text, .line = 1};
        char *texts = (char *)(tokens + all);
        for (token *t = tokens; t < tokens + all; t++) {
            const char *gap = s.at;
            size_t length = t >= tokens + MARGIN ? find_token(&s) : 0;
            const char *own = length ? memcpy(texts, s.at, length) : "";
            *t = (token){own, own, gap, t, (uint32_t)(s.at - gap), s.file, s.line};
            texts += length ? length + 1 : 0;
            s.at += length;
        }
        *list = (token_list){tokens + MARGIN, tokens + MARGIN + count, tokens};
        pair_brackets(list->first, list->end);
    }

    return tokens != NULL;
}

void tokens_write(const token_list *list, fx_text *out)
{
    for (const token *t = list->first; t <= list->end; t++) {
        fx_text_append(out, t->gap, t->gap_length);
        fx_text_append(out, t->out, strlen(t->out));
    }
}

token *after_sizes(token *t)
{
    while (is(t, "["))
        t = after(t);
    return t;
}

token *expression_end(token *t)
{
    while (*t->text && !strchr(",;)]}", *t->text))
        t = after(t);
    return t;
}

const char *join(translator *tr, const token *first, const token *end)
{
    fx_text text = {0};
    for (const token *t = first; t < end; t++)
        fx_text_add(&text, "%s%s", t->gap_length ? " " : "", t->out);
    const char *kept = text.failed ? NULL : fx_keep(tr->task, text.bytes, text.length);
    free(text.bytes);
    if (!kept)
        fail_at(tr, first, GOBO_ERROR_MEMORY, "out of memory");
    return kept ? kept : "";
}

void edit(translator *tr, token *t, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *out = tr->task->host->alloc(tr->task, size);
    tr->failed |= !out;
    if (!out)
        return;
    va_start(args, format);
    vsnprintf(out, size, format, args);
    va_end(args);
    t->out = out;
}

void erase(token *first, const token *end)
{
    for (token *t = first; t < end; t++)
        t->out = "";
}

void fail_at(translator *tr, const token *t, uint32_t code, const char *problem)
{
    const fx_files *files = &tr->effect->files;
    if (!tr->failed)
        gobo_fail_with(tr->task, code, "%s:%u: %s",
                       files->items[t->file < files->count ? t->file : 0].path, t->line, problem);
    tr->failed = true;
}
