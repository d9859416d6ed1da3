/* Joins files into one text. Includes are resolved here rather than by the compiler, so that the
 * host reads every file and can watch it. */
#include "webgl/translate.h"

#include <stdlib.h>

enum {
    MOST_FILES = 128
};

static const struct {
    const char *name;
    const unsigned char *text;
} built_in[] = {
#include "built_in.inc"
};

void web_blank_comments(char *text)
{
    bool in_directive = false;
    for (char *c = text; *c; c++) {
        if (*c == '#' || (*c == '\n' && (c == text || c[-1] != '\\')))
            in_directive = *c == '#';
        if (*c == '"' && in_directive) {
            c += strcspn(c + 1, "\"\n");
            c += c[1] == '"';
        } else if (c[0] == '/' && c[1] == '/') {
            size_t length = strcspn(c, "\n");
            memset(c, ' ', length);
            c += length - 1;
        } else if (c[0] == '/' && c[1] == '*') {
            char *end = strstr(c + 2, "*/");
            end = end ? end + 1 : c + strlen(c) - 1;
            /* A directive goes on past the ends of lines within a comment. */
            for (; c < end; c++)
                if (*c != '\n')
                    *c = in_directive && c[1] == '\n' ? '\\' : ' ';
            *c = ' ';
        }
    }
}

static bool is_word_letter(char c)
{
    return c && strchr(FX_WORD_LETTERS, c);
}

const char *web_find_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_letter(at[-1])) && !is_word_letter(at[length]))
            return at;
    return NULL;
}

bool web_has_function(const char *text, const char *type, const char *name)
{
    fx_text code = {0};
    fx_text_append(&code, text, strlen(text));
    if (code.failed)
        return false;
    web_blank_comments(code.bytes);
    for (char *c = code.bytes; *(c += strcspn(c, "\r\n"));)
        *c = ' ';
    bool found = false;
    for (const char *at = code.bytes; !found && (at = web_find_word(at, type));)
        found = fx_take(&at, type) && fx_take(&at, name) && fx_take(&at, "(");
    free(code.bytes);
    return found;
}

uint32_t web_find_file(const web_effect *effect, const char *path)
{
    for (uint32_t i = 0; i < effect->files.count; i++)
        if (strcmp(effect->files.items[i].path, path) == 0)
            return i;
    return WEB_NONE;
}

uint32_t web_file_for(web_effect *effect, const char *path, const char *text)
{
    uint32_t known = web_find_file(effect, path);
    if (known != WEB_NONE)
        return known;
    if (effect->files.count == MOST_FILES) {
        gobo_fail_with(effect->task, GOBO_ERROR_LIMIT, "%s: more than %d files are included", path,
                       MOST_FILES);
        return WEB_NONE;
    }
    bool is_shader = text != NULL;
    text = text ? text : fx_read_text(effect->task, path);
    fx_file *file = text ? FX_PUSH(effect->task, effect->files) : NULL;
    const char **kept = file ? FX_PUSH(effect->task, effect->texts) : NULL;
    if (!kept)
        return WEB_NONE;
    *file = (fx_file){path, is_shader};
    *kept = text;
    return effect->files.count - 1;
}

const char *web_built_in(const char *name)
{
    for (uint32_t i = 0; i < GOBO_COUNT(built_in); i++)
        if (strcmp(built_in[i].name, name) == 0)
            return (const char *)built_in[i].text;
    return NULL;
}

static bool add_include(web_source *source, const char *path, unsigned line, const char *rest)
{
    gobo_task *task = source->effect->task;
    rest = fx_skip_blanks(rest);
    const char *end = *rest == '"' || *rest == '<' ? strpbrk(rest + 1, "\">") : NULL;
    if (!end)
        return !gobo_fail_with(task, GOBO_ERROR_MALFORMED, "%s:%u: expected #include \"FILE\"",
                               path, line);
    const char *name = fx_keep(task, rest + 1, (size_t)(end - rest - 1));
    if (!name)
        return false;
    if (*rest == '"' && strstr(name, "gobo/") != name) {
        const char *beside = fx_path_beside(task, path, name);
        return beside && web_add_text(source, beside, NULL);
    }
    if (!web_built_in(name))
        return !gobo_fail_with(task, GOBO_ERROR_NOT_FOUND,
                               "%s:%u: there is no such file to include; <gobo/NAME.glsl> can be "
                               "bindings, blocks, color, effect, filter, noise, pixel or screen",
                               path, line);
    return web_add_built_in(source, name);
}

/* The preprocessor keeps these two names to itself, so formats define others in their place. */
static void add_code(fx_text *out, const char *line)
{
    static const char *const names[][2] = {{"GL_ES", "GOBO_GL_ES"},
                                           {"__VERSION__", "GOBO_GL_VERSION"}};
    const char *next[] = {web_find_word(line, names[0][0]), web_find_word(line, names[1][0])};
    while (next[0] || next[1]) {
        int which = !next[0] || (next[1] && next[1] < next[0]);
        fx_text_add(out, "%.*s%s", (int)(next[which] - line), line, names[which][1]);
        line = next[which] + strlen(names[which][0]);
        next[which] = web_find_word(line, names[which][0]);
    }
    fx_text_append(out, line, strlen(line));
}

/* What these extensions added is part of Vulkan's GLSL. */
static bool is_left_out(const char *directive)
{
    static const char old[] = "GL_OES_standard_derivatives GL_EXT_shader_texture_lod "
                              "GL_ARB_shader_texture_lod GL_ARB_texture_rectangle "
                              "GL_EXT_gpu_shader4 GL_EXT_frag_depth GL_EXT_draw_buffers";
    char name[64];
    if (fx_take(&directive, "extension"))
        return sscanf(directive, " %63[^ \t:]", name) == 1 && web_find_word(old, name);
    return fx_take(&directive, "version");
}

static bool add_line(web_source *source, uint32_t file, unsigned number, const char *line)
{
    const char *rest = line;
    bool is_directive = fx_take(&rest, "#"), is_include = is_directive && fx_take(&rest, "include");
    if (is_include && !add_include(source, source->effect->files.items[file].path, number, rest))
        return false;
    if (!is_include && !(is_directive && is_left_out(rest)))
        add_code(&source->text, line);
    fx_text_add(&source->text, "\n");

    /* A branch that is not taken may have held an include, and its line marks. */
    bool ends_branch =
        is_directive && !strchr(rest, '\\') &&
        (fx_take(&rest, "else") || fx_take(&rest, "elif") || fx_take(&rest, "endif"));
    if (is_include || ends_branch)
        fx_mark_line(&source->text, file, number + 1);
    return true;
}

bool web_add_text(web_source *source, const char *path, const char *text)
{
    web_effect *effect = source->effect;
    uint32_t file = web_file_for(effect, path, text);
    for (uint32_t i = 0; i < source->files.count; i++)
        if (source->files.items[i] == file)
            return true;
    uint32_t *added = file != WEB_NONE ? FX_PUSH(effect->task, source->files) : NULL;
    if (!added)
        return false;
    *added = file;

    fx_text code = {0};
    fx_text_add(&code, "%s", effect->texts.items[file]);
    if (code.failed)
        return !gobo_fail_with(effect->task, GOBO_ERROR_MEMORY, "out of memory");
    web_blank_comments(code.bytes);
    fx_mark_line(&source->text, file, 1);
    bool ok = true;
    unsigned number = 1;
    for (char *line = code.bytes, *next; ok && *line; line = next) {
        char *end = line + strcspn(line, "\n");
        next = end + (*end != 0);
        *end = 0;
        ok = add_line(source, file, number++, line);
    }
    free(code.bytes);
    /* The empty line ends a last line that ends with a backslash. */
    fx_text_add(&source->text, "\n");
    return ok && (!source->text.failed ||
                  !gobo_fail_with(effect->task, GOBO_ERROR_MEMORY, "out of memory"));
}

bool web_add_built_in(web_source *source, const char *name)
{
    return web_add_text(source, name, web_built_in(name));
}

bool web_add_written(web_source *source, const char *path, fx_text *written)
{
    uint32_t file = web_file_for(source->effect, path, NULL);
    fx_mark_line(&source->text, file, 1);
    fx_text_append(&source->text, written->bytes, written->length);
    fx_text_add(&source->text, "\n");
    free(written->bytes);
    return file != WEB_NONE &&
           (!written->failed ||
            !gobo_fail_with(source->effect->task, GOBO_ERROR_MEMORY, "out of memory"));
}
