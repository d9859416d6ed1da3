/* Joins a user's file, what it includes and the code around it into one text. Includes are resolved
 * here rather than by the compiler, so that the host reads every file and can watch it. */
#include "source.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const unsigned char *text;
} built_in[] = {
#include "built_in.inc"
};

void text_add(text *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t needed = out->length + (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    if (!out->failed && needed > out->capacity) {
        char *grown = realloc(out->bytes, needed * 2);
        out->failed = !grown;
        out->bytes = grown ? grown : out->bytes;
        out->capacity = needed * 2;
    }
    if (out->failed)
        return;
    va_start(args, format);
    out->length += (size_t)vsnprintf(out->bytes + out->length, needed - out->length, format, args);
    va_end(args);
}

char *source_keep(shader_source *shader, const char *bytes, size_t length)
{
    char *copy = shader->task->host->alloc(shader->task, length + 1);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

static bool add_file(shader_source *shader, const char *path, const char *contents, text *out);

static bool was_added(const shader_source *shader, const char *path)
{
    for (uint32_t i = 0; i < shader->file_count; i++)
        if (strcmp(shader->files[i], path) == 0)
            return true;
    return false;
}

static bool add_users_file(shader_source *shader, const char *path, text *out)
{
    if (was_added(shader, path))
        return true;
    uint64_t size = 0;
    const char *contents = shader->task->host->read_file(shader->task, path, &size);
    if (contents && strlen(contents) != size)
        return !gobo_fail(shader->task, "%s is not UTF-8 text", path);
    const char *mark = "\xEF\xBB\xBF";
    return contents &&
           add_file(shader, path, contents + (strncmp(contents, mark, 3) == 0 ? 3 : 0), out);
}

/* False, without failing the task, if there is none of that name. */
static bool add_built_in(shader_source *shader, const char *name, text *out)
{
    for (uint32_t i = 0; i < GOBO_COUNT(built_in); i++)
        if (strcmp(built_in[i].name, name) == 0)
            return was_added(shader, name) ||
                   add_file(shader, built_in[i].name, (const char *)built_in[i].text, out);
    return false;
}

static bool add_include(shader_source *shader, const line *at, const char *rest, text *out)
{
    rest = skip_spaces(rest);
    const char *end = *rest == '"' || *rest == '<' ? strpbrk(rest + 1, "\">") : NULL;
    if (!end)
        return !gobo_fail(shader->task, "%s:%u: expected #include \"FILE\"", at->path, at->number);
    const char *name = source_keep(shader, rest + 1, (size_t)(end - rest - 1));
    if (!name)
        return false;
    if (*rest == '<' || strncmp(name, "gobo/", strlen("gobo/")) == 0)
        return add_built_in(shader, name, out) ||
               !gobo_fail(shader->task,
                          "%s:%u: there is no <%s>; <gobo/NAME.glsl> can be bindings, blocks, "
                          "color, effect, filter, noise or screen",
                          at->path, at->number, name);

    size_t folder = name[0] == '/' ? 0 : strlen(at->path);
    while (folder && at->path[folder - 1] != '/' && at->path[folder - 1] != '\\')
        folder--;
    size_t size = folder + strlen(name) + 1;
    char *path = shader->task->host->alloc(shader->task, size);
    if (path)
        snprintf(path, size, "%.*s%s", (int)folder, at->path, name);
    return path && add_users_file(shader, path, out);
}

/* Blanks out the comments of one line. `in_block` carries over from line to line. */
static const char *strip_comments(char *code, bool *in_block)
{
    bool in_string = false;
    for (char *c = code; *c; c++) {
        in_string ^= !*in_block && *c == '"';
        if (in_string)
            continue;
        if (!*in_block && strncmp(c, "//", 2) == 0) {
            *c = 0;
            return c + 2;
        }
        if (strncmp(c, *in_block ? "*/" : "/*", 2) == 0) {
            *in_block = !*in_block;
            *c++ = ' ';
            *c = ' ';
        } else if (*in_block) {
            *c = ' ';
        }
    }
    return "";
}

static void note_words(shader_source *shader, const char *code)
{
    for (const char *at = code; *(at += strcspn(at, WORD_LETTERS));
         at += strspn(at, WORD_LETTERS)) {
        const char *word = at;
        shader->is_image |= take(&word, "mainImage");
        word = at;
        shader->is_bare |= take(&word, "local_size_x");
        word = at;
        shader->has_main |= take(&word, "main");
        size_t stem = strlen("iChannel");
        if (strncmp(at, "iChannel", stem) != 0)
            continue;
        /* iChannelResolution tells of them all. */
        bool one = at[stem] >= '0' && at[stem] < '0' + CHANNELS;
        shader->channels |= one ? 1u << (at[stem] - '0') : (1u << CHANNELS) - 1;
    }
}

static bool add_file(shader_source *shader, const char *path, const char *contents, text *out)
{
    if (shader->file_count == MOST_FILES)
        return !gobo_fail(shader->task, "%s: more than %d files are included", path, MOST_FILES);
    uint32_t file = shader->file_count++;
    shader->files[file] = path;
    char *next = source_keep(shader, contents, strlen(contents));
    bool ok = next != NULL, in_block = false;
    text_add(out, "#line 1 \"@%u@\"\n", file);
    for (line at = {.path = path, .number = 1}; ok && *next; at.number++) {
        char *code = next, *end = code + strcspn(code, "\r\n");
        next = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        *end = 0;
        at.code = code;
        at.comment = strip_comments(code, &in_block);
        const char *rest = code;
        bool is_directive = take(&rest, "#");
        if (is_directive && take(&rest, "include")) {
            ok = add_include(shader, &at, rest, out);
            text_add(out, "#line %u \"@%u@\"", at.number + 1, file);
        } else if (!is_directive || !take(&rest, "version")) {
            note_words(shader, code);
            ok = source_add_line(shader, &at, out);
        }
        text_add(out, "\n");
    }
    return ok;
}

bool source_read(shader_source *shader, const char *path, text *code)
{
    /* What goes in front depends on the kind of shader, which a first reading finds out. */
    bool ok = add_users_file(shader, path, code);
    if (ok && !shader->is_image && !shader->has_main)
        return !gobo_fail(shader->task, "%s has neither a main() nor a mainImage()", path);
    shader_source kind = {.task = shader->task,
                          .is_image = shader->is_image,
                          .is_bare = shader->is_bare,
                          .channels = shader->channels};
    *shader = kind;
    code->length = 0;

    text_add(code,
             "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n"
             "layout(set = 0, binding = %d, std140) uniform GoboUniforms { uvec4 "
             "gobo_uniforms[%d]; };\n",
             UNIFORMS_SLOT, MOST_UNIFORMS + 1);
    const char *head = kind.is_image  ? "shader/image_head.glsl"
                       : kind.is_bare ? "gobo/bindings.glsl"
                                      : "gobo/effect.glsl";
    ok = ok && add_built_in(shader, head, code) && add_users_file(shader, path, code) &&
         (!kind.is_image || add_built_in(shader, "shader/image_main.glsl", code));
    shader->channels = kind.is_image ? kind.channels : 0;
    return ok && (!code->failed || !gobo_fail(shader->task, "out of memory"));
}
