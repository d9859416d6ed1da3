/* A hook can write only four channels, so a neural network's layer is several hooks that read the
 * same texels. Those run as one shader here, in which the driver makes each read once. */
#include "script.h"

const char *defined_name(const char *line)
{
    return fx_take(&line, "#") && fx_take(&line, "define") ? fx_skip_blanks(line) : NULL;
}

/* Whether the code has only one-line macros and a function, so that its names cannot clash with
 * another hook's. Code that is harder to read than that does not count. */
static bool is_one_function(const char *code)
{
    if (strchr(code, '\\') || strstr(code, "/*"))
        return false;
    uint32_t depth = 0, functions = 0;
    for (const char *at = code; *(at += strspn(at, FX_BLANKS "\n"));) {
        size_t line = strcspn(at, "\n");
        if (strncmp(at, "//", 2) == 0 || (defined_name(at) && strcspn(at, "{}") >= line)) {
            at += line;
        } else if (depth && *at != '#') {
            depth += *at == '{';
            depth -= *at++ == '}';
        } else if (fx_take(&at, "vec4") && fx_take(&at, "hook") && fx_take(&at, "(") &&
                   fx_take(&at, ")") && *(at += strspn(at, FX_BLANKS "\n")) == '{') {
            at++;
            depth = 1;
            functions++;
        } else {
            return false;
        }
    }
    return functions == 1 && depth == 0;
}

/* The hook changes nothing that it, or one with the same directives, depends on. */
static bool can_share(const script *self, const hook *pass)
{
    const char *name = pass->saved_as;
    return name && !pass->block[0] && !pass->aligns && !has_name(&pass->stages, name) &&
           !has_name(&pass->bindings, name) && !asks_size(pass, name) &&
           !writes_table(self, pass) && !needs_fragments(pass) && !strstr(pass->body, "random") &&
           is_one_function(pass->body);
}

static bool same_names(const name_list *a, const name_list *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = has_name(b, a->items[i]);
    return same;
}

static bool same_text(directive a, directive b)
{
    return a.text && b.text ? strcmp(a.text, b.text) == 0 : a.text == b.text;
}

static bool are_alike(const hook *a, const hook *b)
{
    return same_names(&a->stages, &b->stages) && same_names(&a->bindings, &b->bindings) &&
           same_text(a->width, b->width) && same_text(a->height, b->height) &&
           same_text(a->when, b->when);
}

void script_group_hooks(script *self)
{
    for (uint32_t first = 0; first < self->hooks.count; first += self->hooks.items[first].group) {
        hook *pass = &self->hooks.items[first];
        pass->group = 1;
        while (pass->group < MOST_SIBLINGS && first + pass->group < self->hooks.count &&
               pass->bindings.count + pass->group <= TARGET_SLOT &&
               are_alike(pass, pass + pass->group) && can_share(self, pass) &&
               can_share(self, pass + pass->group))
            pass->group++;
    }
}
