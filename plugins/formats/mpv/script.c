/* Splits a user shader into blocks, and reads its hooks and parameters. */
#include "script.h"

#include <math.h>

#define MARK "//!"

enum {
    MOST_LINES = 256, /* of directives in a block, or of an enum's names */
};

bool script_fail(const script *self, unsigned line, uint32_t code, const char *problem)
{
    return !gobo_fail_with(self->task, code, "%s:%u: %s", self->path, line, problem);
}

uint32_t script_find_table(const script *self, const char *name)
{
    uint32_t index = 0;
    while (index < self->tables.count && strcmp(self->tables.items[index].name, name) != 0)
        index++;
    return index;
}

uint32_t read_counts(const char *text, uint32_t *counts, uint32_t most)
{
    uint32_t found = 0;
    double number;
    while (found < most && fx_parse_number(&text, &number)) {
        if (number < 1 || number > 1 << 24 || number != floor(number))
            return 0;
        counts[found++] = (uint32_t)number;
    }
    return *text ? 0 : found;
}

const char *read_name(const char *text)
{
    text = fx_skip_blanks(text);
    return *text && !text[strspn(text, FX_WORD_LETTERS)] ? text : NULL;
}

/* Ends the line in place, without its trailing blanks, and returns the next. */
static char *cut_line(char *line)
{
    char *end = line + strcspn(line, "\n"), *next = end + (*end != 0);
    while (end > line && strchr(FX_BLANKS, end[-1]))
        end--;
    *end = 0;
    return next;
}

/* ---- Hooks ---- */

static bool add_name(const script *self, name_list *names, directive found)
{
    const char *name = read_name(found.text);
    if (!name)
        return script_fail(self, found.line, GOBO_ERROR_MALFORMED,
                           "expected one name of letters, digits and _");
    if (has_name(names, usual_name(name)))
        return true;
    if (names->count == MOST_BINDINGS)
        return script_fail(self, found.line, GOBO_ERROR_LIMIT,
                           "a pass has at most 22 hooks and 22 bindings");
    const char **added = FX_PUSH(self->task, *names);
    return added && (*added = usual_name(name));
}

/* A parameter that an expression names decides sizes or passes, so a change needs a new build. */
static bool note_word(void *user, const char *word, size_t length, float *value)
{
    script *self = user;
    for (uint32_t i = 0; i < self->parameters.count; i++) {
        gobo_param *param = &self->parameters.items[i];
        if (strncmp(param->name, word, length) == 0 && !param->name[length])
            param->flags |= GOBO_PARAM_REBUILD;
    }
    *value = 1;
    return true;
}

static bool check_expression(script *self, directive found)
{
    float result;
    return !found.text || evaluate(found.text, note_word, self, &result) == EVALUATED ||
           script_fail(self, found.line, GOBO_ERROR_MALFORMED,
                       "expected an expression in reverse Polish notation, such as HOOKED.w 2 *");
}

static bool read_offset(const script *self, hook *out, directive found)
{
    double x = 0, y = 0;
    out->aligns = fx_take(&found.text, "ALIGN");
    if (!out->aligns && !(fx_parse_number(&found.text, &x) && fx_parse_number(&found.text, &y) &&
                          fabs(x) <= 1024 && fabs(y) <= 1024))
        return script_fail(self, found.line, GOBO_ERROR_MALFORMED,
                           "expected OFFSET X Y, each within 1024, or OFFSET ALIGN");
    out->offset[0] = (float)x;
    out->offset[1] = (float)y;
    return true;
}

static bool read_compute(const script *self, hook *out, directive found)
{
    uint32_t counts[4], count = read_counts(found.text, counts, 4);
    if (count != 2 && count != 4)
        return script_fail(self, found.line, GOBO_ERROR_MALFORMED,
                           "expected COMPUTE WIDTH HEIGHT, and perhaps the threads' two counts");
    memcpy(out->block, counts, sizeof out->block);
    memcpy(out->threads, counts + count - 2, sizeof out->threads);
    return true;
}

static bool read_hook_line(const script *self, hook *out, directive found)
{
    if (fx_take(&found.text, "HOOK"))
        return add_name(self, &out->stages, found);
    if (fx_take(&found.text, "BIND"))
        return add_name(self, &out->bindings, found);
    if (fx_take(&found.text, "OFFSET"))
        return read_offset(self, out, found);
    if (fx_take(&found.text, "COMPUTE"))
        return read_compute(self, out, found);
    if (fx_take(&found.text, "SAVE")) {
        name_list names = {0};
        if (!add_name(self, &names, found))
            return false;
        out->saved_as = !names.items || has_name(&names, "HOOKED") ? NULL : names.items[0];
    } else if (fx_take(&found.text, "DESC")) {
        out->description = fx_skip_blanks(found.text);
    } else if (fx_take(&found.text, "WIDTH")) {
        out->width = found;
    } else if (fx_take(&found.text, "HEIGHT")) {
        out->height = found;
    } else if (fx_take(&found.text, "WHEN")) {
        out->when = found;
    } else if (!fx_take(&found.text, "COMPONENTS")) { /* libplacebo stores all four anyway */
        return script_fail(self, found.line, GOBO_ERROR_MALFORMED,
                           "expected HOOK, BIND, SAVE, DESC, WIDTH, HEIGHT, WHEN, OFFSET, "
                           "COMPONENTS or COMPUTE after //!");
    }
    return true;
}

static bool read_hook(const block *in)
{
    hook found = {.description = "hook", .body = in->body, .body_line = in->body_line};
    for (uint32_t i = 0; i < in->lines.count; i++)
        if (!read_hook_line(in->script, &found, in->lines.items[i]))
            return false;
    if (!found.stages.count)
        return true;
    hook *added = FX_PUSH(in->script->task, in->script->hooks);
    if (added)
        *added = found;
    return added;
}

/* ---- Parameters ---- */

static bool read_type(const char *text, gobo_param *param, parameter_use *use)
{
    bool is_enum = fx_take(&text, "ENUM"), is_define = fx_take(&text, "DEFINE");
    use->is_constant = is_define || fx_take(&text, "CONSTANT");
    (void)fx_take(&text, "DYNAMIC");
    use->is_unsigned = fx_take(&text, "uint");
    bool is_int = use->is_unsigned || fx_take(&text, "int") || is_define;
    param->type = is_enum ? GOBO_PARAM_ENUM : is_int ? GOBO_PARAM_INT : GOBO_PARAM_FLOAT;
    param->flags = use->is_constant ? GOBO_PARAM_REBUILD : 0;
    return (is_int || is_enum || fx_take(&text, "float")) && !*text;
}

static bool read_choices(const block *in, gobo_param *param)
{
    name_list names = {0};
    unsigned number = in->body_line;
    for (char *line = in->body, *next; *line; line = next, number++) {
        next = cut_line(line);
        if (!*line)
            continue;
        const char **name = FX_PUSH(in->script->task, names);
        if (!name)
            return false;
        if (!(*name = read_name(line)) || names.count > MOST_LINES)
            return script_fail(in->script, number, GOBO_ERROR_MALFORMED,
                               "expected at most 256 names, one on each line");
    }
    if (!names.count)
        return script_fail(in->script, number, GOBO_ERROR_MALFORMED,
                           "expected the names of the ENUM's values");
    param->initial = names.items[0];
    const char **end = FX_PUSH(in->script->task, names);
    param->choices = names.items;
    return end;
}

static bool read_default(const block *in, gobo_param *param, parameter_use *use)
{
    const char *text = in->body + strspn(in->body, FX_BLANKS "\n");
    bool is_int = param->type == GOBO_PARAM_INT;
    if (is_int) {
        param->min = fmax(param->min, use->is_unsigned ? 0 : INT32_MIN);
        param->max = fmin(param->max, INT32_MAX);
    }
    const char *start = text;
    if (!fx_parse_number(&text, &use->initial) || use->initial < param->min ||
        use->initial > param->max || (is_int && use->initial != floor(use->initial)))
        return script_fail(in->script, in->body_line, GOBO_ERROR_MALFORMED,
                           "expected the parameter's default, of its type and within its range");
    param->initial = fx_keep(in->script->task, start, (size_t)(text - start));
    use->initial = is_int ? use->initial : (float)use->initial;
    return param->initial;
}

static bool read_parameter(const block *in)
{
    script *self = in->script;
    if (self->parameters.count == MOST_PARAMETERS)
        return script_fail(self, in->lines.items[0].line, GOBO_ERROR_LIMIT,
                           "a file has at most 256 parameters");
    gobo_param *param = FX_PUSH(self->task, self->parameters);
    parameter_use *use = FX_PUSH(self->task, self->uses);
    if (!param || !use)
        return false;
    *param = (gobo_param){.min = -INFINITY, .max = INFINITY};
    for (uint32_t i = 0; i < in->lines.count; i++) {
        const char *text = in->lines.items[i].text;
        bool ok = fx_take(&text, "PARAM")  ? (param->name = read_name(text)) != NULL
                  : fx_take(&text, "DESC") ? (param->doc = fx_skip_blanks(text)) != NULL
                  : fx_take(&text, "TYPE") ? read_type(text, param, use)
                  : fx_take(&text, "MINIMUM")
                      ? fx_parse_number(&text, &param->min)
                      : fx_take(&text, "MAXIMUM") && fx_parse_number(&text, &param->max);
        if (!ok)
            return script_fail(self, in->lines.items[i].line, GOBO_ERROR_MALFORMED,
                               "expected PARAM NAME, DESC TEXT, MINIMUM or MAXIMUM NUMBER, or TYPE "
                               "[ENUM] [DYNAMIC|CONSTANT|DEFINE] [float|int|uint]");
    }
    return param->type == GOBO_PARAM_ENUM ? read_choices(in, param) : read_default(in, param, use);
}

/* ---- The file ---- */

static bool is_directive(const char *line)
{
    return strncmp(fx_skip_blanks(line), MARK, strlen(MARK)) == 0;
}

/* Moves to the next directive, or the end. */
static char *skip_body(char *at, unsigned *line)
{
    for (; *at && !is_directive(at); ++*line) {
        at += strcspn(at, "\n");
        at += *at != 0;
    }
    return at;
}

/* The text is at a //! line. */
static bool read_block(script *self, char **at, unsigned *line)
{
    block found = {self};
    do {
        if (found.lines.count == MOST_LINES)
            return script_fail(self, *line, GOBO_ERROR_LIMIT, "a block has at most 256 //! lines");
        directive *added = FX_PUSH(self->task, found.lines);
        if (!added)
            return false;
        *added = (directive){fx_skip_blanks(*at) + strlen(MARK), *line};
        *at = cut_line(*at);
        ++*line;
    } while (is_directive(*at));
    found.body_line = *line;
    const char *body = *at, *kind = found.lines.items[0].text;
    *at = skip_body(*at, line);
    if (!(found.body = fx_keep(self->task, body, (size_t)(*at - body))))
        return false;
    return fx_take(&kind, "TEXTURE")  ? read_texture(&found)
           : fx_take(&kind, "BUFFER") ? read_buffer(&found)
           : fx_take(&kind, "PARAM")  ? read_parameter(&found)
                                      : read_hook(&found);
}

bool script_read(script *self, const char *path)
{
    self->path = path;
    char *at = fx_read_text(self->task, path);
    if (!at)
        return false;
    unsigned line = 1;
    at = skip_body(at, &line);
    for (uint32_t count = 0; *at; count++)
        if (count == MOST_BLOCKS
                ? !script_fail(self, line, GOBO_ERROR_LIMIT, "a file has at most 1024 blocks")
                : !read_block(self, &at, &line))
            return false;
    for (uint32_t i = 0; i < self->hooks.count; i++) {
        const hook *pass = &self->hooks.items[i];
        if (!check_expression(self, pass->width) || !check_expression(self, pass->height) ||
            !check_expression(self, pass->when))
            return false;
    }
    script_group_hooks(self);
    return self->hooks.count ||
           !gobo_fail_with(self->task, GOBO_ERROR_MALFORMED,
                           "%s: this is no mpv user shader: it has no //!HOOK line", path);
}
