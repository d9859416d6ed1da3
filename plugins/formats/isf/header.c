/* What the readers of the header's parts share. */
#include "isf.h"

bool isf_refuse(const isf_file *file, const char *subject, const char *problem)
{
    char quoted[256];
    snprintf(quoted, sizeof quoted, "\"%s\"", subject);
    const char *place = strstr(file->text, quoted);
    unsigned line = 1;
    for (const char *c = file->text; place && c < place; c++)
        line += *c == '\n';
    return !gobo_fail_with(file->effect->task, GOBO_ERROR_MALFORMED, "%s:%u: %s: %s", file->path,
                           line, subject, problem);
}

const char *isf_name(const isf_file *file, const char *key, const char *name)
{
    if (name && *name && !name[strspn(name, FX_WORD_LETTERS)] && !strchr("0123456789", *name))
        return fx_keep(file->effect->task, name, strlen(name));
    isf_refuse(file, name && *name ? name : key,
               "expected a name of letters, digits and _, that starts with no digit");
    return NULL;
}

bool isf_number(const json_t *value, double *number)
{
    const char *text = json_string_value(value);
    if (text && strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        return fx_parse_number(&text, number);
    if (!text && !json_is_number(value) && !json_is_boolean(value))
        return false;
    *number = text ? *text == 't' : json_is_true(value) ? 1 : json_number_value(value);
    return true;
}

bool isf_declare_image(isf_file *file, const char *type, const char *name, uint32_t image)
{
    uint32_t slot = web_add_read(file->effect, &file->shared, (web_read){image});
    web_declare_sampler(&file->declarations, type, name, slot);
    /* VDMX declares these too, and files use them. */
    fx_text_add(&file->declarations,
                "vec2 _%s_imgSize = vec2(textureSize(%s, 0));"
                "vec4 _%s_imgRect = vec4(0.0, 0.0, _%s_imgSize); bool _%s_flip = false;",
                name, name, name, name, name);
    return slot != WEB_NONE;
}
