/* Reads the JSON that Shadertoy exports, and that its API gives. The two name some keys apart. */
#include "tabs.h"

#include <jansson.h>

static const struct {
    const char *types;
    channel_kind kind;
} input_kinds[] = {
    {"buffer", CHANNEL_TAB},
    {"texture", CHANNEL_PICTURE},
    {"cubemap", CHANNEL_CUBE},
    {"volume", CHANNEL_VOLUME},
    {"video webcam", CHANNEL_PORT},
    {"keyboard", CHANNEL_KEYBOARD},
    {"music musicstream mic", CHANNEL_SOUND},
};

typedef struct reader {
    toy_effect *toy;
    gobo_task *task;
    const json_t *passes[TABS];
} reader;

static const char *text_at(const json_t *object, const char *key, const char *other_key)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (!text && other_key)
        text = json_string_value(json_object_get(object, other_key));
    return text ? text : "";
}

static bool is_true(const json_t *sampler, const char *key)
{
    return json_is_true(json_object_get(sampler, key)) ||
           strcmp(text_at(sampler, key, NULL), "true") == 0;
}

static const json_t *output_id(const json_t *pass)
{
    return json_object_get(json_array_get(json_object_get(pass, "outputs"), 0), "id");
}

/* Shadertoy's own ids of Buffers A to D, which are strings in an export and numbers in the API. */
static uint32_t buffer_with_id(const json_t *id)
{
    static const char *const ids[] = {"4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"};
    const double first_number = 257;
    for (uint32_t i = 0; i < GOBO_COUNT(ids); i++)
        if (json_is_string(id) ? strcmp(json_string_value(id), ids[i]) == 0
                               : json_number_value(id) == first_number + i)
            return TAB_BUFFER_A + i;
    return TABS;
}

/* TABS for a sound, which is left out. Old buffers have no name, and take the first free place. */
static uint32_t tab_of(const reader *r, const json_t *pass)
{
    const char *type = text_at(pass, "type", NULL), *name = text_at(pass, "name", NULL);
    if (strcmp(type, "cubemap") == 0)
        return TAB_CUBE_A;
    if (strcmp(type, "buffer") != 0)
        return *type ? tab_named(type, strlen(type)) : tab_named(name, strlen(name));
    uint32_t index = tab_named(name, strlen(name));
    if (index < TAB_BUFFER_A || index > TAB_BUFFER_D)
        index = buffer_with_id(output_id(pass));
    if (index == TABS)
        for (index = TAB_BUFFER_A; index < TAB_BUFFER_D && r->passes[index];)
            index++;
    return index;
}

/* The tab that draws what an input reads, or TABS. */
static uint32_t writer_of(const reader *r, const json_t *input, const char *path)
{
    const json_t *id = json_object_get(input, "id");
    for (uint32_t i = TAB_BUFFER_A; i <= TAB_CUBE_A; i++)
        if (json_equal(output_id(r->passes[i]), id))
            return i;
    const char *preview = strstr(path, "previz/buffer0");
    uint32_t number = preview ? (uint32_t)(preview[strlen("previz/buffer0")] - '0') : TABS;
    return strstr(path, "previz/cubemap00") ? TAB_CUBE_A
           : number < 4                     ? TAB_BUFFER_A + number
                                            : buffer_with_id(id);
}

static bool read_input(const reader *r, toy_tab *tab, const json_t *input)
{
    const char *type = text_at(input, "type", "ctype"), *path = text_at(input, "filepath", "src");
    const json_t *sampler = json_object_get(input, "sampler");
    double number = json_number_value(json_object_get(input, "channel"));
    if (!(number >= 0 && number < CHANNELS))
        return !gobo_fail_with(r->task, GOBO_ERROR_MALFORMED, "%s: expected a channel from 0 to 3",
                               tab->path);
    channel *wired = &tab->channels[(int)number];
    *wired = (channel){.path = fx_print(r->task, "%s", path),
                       .is_nearest = strcmp(text_at(sampler, "filter", NULL), "nearest") == 0,
                       .uses_mips = strcmp(text_at(sampler, "filter", NULL), "mipmap") == 0,
                       .repeats = strcmp(text_at(sampler, "wrap", NULL), "repeat") == 0,
                       .is_flipped = is_true(sampler, "vflip"),
                       .is_srgb = is_true(sampler, "srgb")};
    for (uint32_t i = 0; i < GOBO_COUNT(input_kinds); i++)
        if (web_find_word(input_kinds[i].types, type))
            wired->kind = input_kinds[i].kind;
    if (!wired->kind)
        return !gobo_fail_with(
            r->task, GOBO_ERROR_MALFORMED,
            "%s: iChannel%d: expected a buffer, texture, cubemap, volume, video, "
            "webcam, keyboard, music or mic",
            tab->path, (int)number);

    uint32_t writer = writer_of(r, input, path);
    if (wired->kind == CHANNEL_TAB && writer == TABS)
        return !gobo_fail_with(r->task, GOBO_ERROR_MALFORMED,
                               "%s: iChannel%d is a buffer whose id no tab has as its output",
                               tab->path, (int)number);
    if (wired->kind == CHANNEL_TAB || (wired->kind == CHANNEL_CUBE && writer == TAB_CUBE_A)) {
        wired->kind = CHANNEL_TAB;
        wired->index = writer;
    }
    return wired->path != NULL;
}

static bool read_tab(const reader *r, uint32_t index)
{
    toy_tab *tab = &r->toy->tabs[index];
    const json_t *code = json_object_get(r->passes[index], "code");
    tab->path = fx_print(r->task, "%s (%s)", r->toy->base, tab_names[index]);
    if (tab->path && !json_is_string(code))
        return !gobo_fail_with(r->task, GOBO_ERROR_MALFORMED, "%s: expected a string as its code",
                               tab->path);
    char *text = fx_keep(r->task, json_string_value(code), json_string_length(code));
    if (!tab->path || !text)
        return false;
    char *out = text;
    for (const char *c = text; *c; c++)
        if (*c != '\r' || c[1] != '\n')
            *out++ = (char)(*c == '\r' ? '\n' : *c);
    *out = 0;
    tab->text = text;

    const json_t *inputs = json_object_get(r->passes[index], "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (!read_input(r, tab, json_array_get(inputs, i)))
            return false;
    return true;
}

/* The shader can be the whole file, or inside "Shader", a list, or an account's "shaders". */
static bool read_shader(reader *r, const json_t *root)
{
    const char *path = r->toy->base;
    root = json_object_get(root, "shaders") ? json_object_get(root, "shaders") : root;
    if (json_array_size(root) > 1)
        return !gobo_fail_with(r->task, GOBO_ERROR_UNSUPPORTED,
                               "%s holds %u shaders; export one on its own", path,
                               (unsigned)json_array_size(root));
    root = json_is_array(root) ? json_array_get(root, 0) : root;
    root = json_object_get(root, "Shader") ? json_object_get(root, "Shader") : root;

    const json_t *passes = json_object_get(root, "renderpass");
    for (size_t i = 0; i < json_array_size(passes); i++) {
        uint32_t index = tab_of(r, json_array_get(passes, i));
        if (index < TABS && r->passes[index])
            return !gobo_fail_with(r->task, GOBO_ERROR_MALFORMED, "%s has two tabs %s", path,
                                   tab_names[index]);
        if (index < TABS)
            r->passes[index] = json_array_get(passes, i);
    }
    if (!r->passes[TAB_IMAGE])
        return !gobo_fail_with(r->task, GOBO_ERROR_MALFORMED,
                               "%s: expected a Shadertoy export, with an image in \"renderpass\"",
                               path);
    for (uint32_t i = 0; i < TABS; i++)
        if (r->passes[i] && !read_tab(r, i))
            return false;
    return true;
}

bool toy_read_export(toy_effect *toy, const char *path)
{
    reader r = {toy, toy->effect->task};
    const char *text = fx_read_text(r.task, path);
    if (!text)
        return false;
    toy->base = path;
    json_error_t error;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        return !gobo_fail_with(r.task, GOBO_ERROR_MALFORMED, "%s:%d: the JSON is not valid: %.*s",
                               path, error.line, (int)web_json_cause(error.text), error.text);
    bool ok = read_shader(&r, root);
    json_decref(root);
    return ok;
}
