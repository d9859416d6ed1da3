/* Reads a .slangp file and those that it references. Messages quote a file only once its `shaders`
 * line has shown that it is a preset. */
#include "preset.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_DEPTH = 16,
    MOST_FILES = 256,
    MOST_SETTINGS = 16384,
};

typedef struct reader {
    preset *preset;
    settings chain; /* of the one file that lists the passes */
    uint32_t file_count;
} reader;

const setting *settings_find(const settings *list, const char *key)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].key, key) == 0)
            return &list->items[i];
    return NULL;
}

/* A value is in quotes, or else ends at a blank or a comment. This ends the string in place. */
static const char *cut_value(char *at)
{
    at += strspn(at, FX_BLANKS);
    bool quoted = *at == '"';
    at += quoted;
    at[strcspn(at, quoted ? "\"" : FX_BLANKS "#")] = 0;
    return at;
}

static bool add_setting(gobo_task *task, settings *list, setting found)
{
    if (list->count == MOST_SETTINGS)
        return !gobo_fail_with(task, GOBO_ERROR_LIMIT, "%s: a preset has at most %d settings",
                               found.path, MOST_SETTINGS);
    setting *added = FX_PUSH(task, *list);
    if (added)
        *added = found;
    return added;
}

/* Lines that are neither a setting nor a reference mean nothing. */
static bool split_lines(gobo_task *task, const char *path, settings *own, settings *references)
{
    char *line = fx_read_text(task, path);
    bool ok = line != NULL;
    for (unsigned number = 1; ok && *line; number++) {
        char *end = line + strcspn(line, "\n"), *next = end + (*end != 0);
        *end = 0;
        char *key = line + strspn(line, FX_BLANKS), *key_end = key + strcspn(key, FX_BLANKS "=#");
        char *sign = key_end + strspn(key_end, FX_BLANKS);
        const char *directive = "#reference ";
        if (strncmp(line, directive, strlen(directive)) == 0) {
            const char *value = cut_value(line + strlen(directive));
            ok = add_setting(task, references, (setting){"#reference", value, path, number});
        } else if (*sign == '=' && key_end > key) {
            *key_end = 0;
            ok = add_setting(task, own, (setting){key, cut_value(sign + 1), path, number});
        }
        line = next;
    }
    return ok;
}

/* The passes come from the file at the end of the chain of first references. Every file can set
 * parameters and replace lookup pictures: a file overrides those that it references, and a later
 * reference overrides an earlier one. */
static bool read_file(reader *in, const char *path, unsigned depth, bool leads_to_chain)
{
    gobo_task *task = in->preset->task;
    if (depth > MOST_DEPTH || ++in->file_count > MOST_FILES)
        return !gobo_fail_with(
            task, GOBO_ERROR_LIMIT,
            "%s: #reference goes more than %d deep, or to more than %d files; do "
            "presets refer to each other?",
            path, MOST_DEPTH, MOST_FILES);
    settings own = {0}, references = {0};
    if (!split_lines(task, path, &own, &references))
        return false;
    for (uint32_t i = 0; i < own.count; i++)
        if (!add_setting(task, &in->preset->overrides, own.items[i]))
            return false;
    if (leads_to_chain && !references.count) {
        in->chain = own;
        return settings_find(&own, "shaders") ||
               !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                               "%s: this is no preset: it has no line 'shaders = COUNT'", path);
    }
    for (uint32_t i = references.count; i-- > 0;) {
        const char *other = fx_path_beside(task, path, references.items[i].value);
        if (!other || !read_file(in, other, depth + 1, leads_to_chain && i == 0))
            return false;
    }
    return true;
}

static const setting *find_joined(const reader *in, const char *first, const char *second)
{
    char key[256];
    int length = snprintf(key, sizeof key, "%s%s", first, second);
    const setting *found = length < (int)sizeof key ? settings_find(&in->chain, key) : NULL;
    return found && *found->value ? found : NULL;
}

static bool is_true(const setting *flag, bool otherwise)
{
    const char *value = flag ? flag->value : "";
    if (strcmp(value, "true") == 0 || strcmp(value, "1") == 0)
        return true;
    return otherwise && strcmp(value, "false") != 0 && strcmp(value, "0") != 0;
}

static gobo_sampler wrap_of(const setting *mode)
{
    const char *value = mode ? mode->value : "";
    return strcmp(value, "clamp_to_edge") == 0     ? 0
           : strcmp(value, "repeat") == 0          ? GOBO_SAMPLER_REPEAT
           : strcmp(value, "mirrored_repeat") == 0 ? GOBO_SAMPLER_MIRROR
                                                   : GOBO_SAMPLER_BORDER;
}

/* Leaves `number` as it is if there is no such setting. */
static bool read_number(gobo_task *task, const setting *found, double least, double most,
                        double *number)
{
    const char *at = found ? found->value : NULL;
    return !found || (fx_parse_number(&at, number) && *number >= least && *number <= most) ||
           !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                           "%s:%u: %s must be a number from %.0f to %.0f", found->path, found->line,
                           found->key, least, most);
}

static bool read_scale(const reader *in, const char *number, unsigned axis, preset_pass *out)
{
    static const char *const types[] = {"source", "viewport", "absolute"};
    gobo_task *task = in->preset->task;
    const setting *type = find_joined(in, "scale_type", number);
    type = type ? type : find_joined(in, axis ? "scale_type_y" : "scale_type_x", number);
    uint32_t chosen = 0;
    while (type && strcmp(type->value, types[chosen]) != 0)
        if (++chosen == GOBO_COUNT(types))
            return !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                                   "%s:%u: %s must be source, viewport or absolute", type->path,
                                   type->line, type->key);
    out->is_scaled |= type != NULL;
    out->scale_types[axis] = (scale_type)chosen;

    const setting *factor = find_joined(in, "scale", number);
    factor = factor ? factor : find_joined(in, axis ? "scale_y" : "scale_x", number);
    double scale = 1;
    bool ok = read_number(task, factor, 0, 1 << 20, &scale);
    out->scales[axis] = (float)(chosen == SCALE_ABSOLUTE ? floor(scale) : scale);
    return ok;
}

static bool read_pass(const reader *in, uint32_t index)
{
    gobo_task *task = in->preset->task;
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    const setting *shader = find_joined(in, "shader", number);
    const setting *alias = find_joined(in, "alias", number);
    if (!shader) {
        const setting *count = settings_find(&in->chain, "shaders");
        return !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                               "%s:%u: the preset counts more shaders than it names: shader%u is "
                               "missing",
                               count->path, count->line, index);
    }
    preset_pass *out = FX_PUSH(task, in->preset->passes);
    double period = 0;
    if (!out || !read_scale(in, number, 0, out) || !read_scale(in, number, 1, out) ||
        !read_number(task, find_joined(in, "frame_count_mod", number), 0, UINT32_MAX, &period))
        return false;
    out->path = fx_path_beside(task, shader->path, shader->value);
    out->alias = alias ? alias->value : NULL;
    out->is_linear = is_true(find_joined(in, "filter_linear", number), false);
    out->wants_mips = is_true(find_joined(in, "mipmap_input", number), false);
    out->wrap = wrap_of(find_joined(in, "wrap_mode", number));
    out->frame_count_period = (uint32_t)period;

    /* Without a scale type, RetroArch ignores both the factors and the format. */
    if (!out->is_scaled)
        out->scales[0] = out->scales[1] = 1;
    else if (is_true(find_joined(in, "srgb_framebuffer", number), false))
        out->format = GOBO_FORMAT_RGBA8_SRGB;
    else if (is_true(find_joined(in, "float_framebuffer", number), false))
        out->format = GOBO_FORMAT_RGBA16F;
    return out->path;
}

static bool read_lookup(const reader *in, const setting *list, const char *name)
{
    preset *self = in->preset;
    const setting *file = settings_find(&self->overrides, name);
    if (!file || !*file->value)
        return !gobo_fail_with(self->task, GOBO_ERROR_MALFORMED,
                               "%s:%u: no line gives the file of the texture '%s'", list->path,
                               list->line, name);
    if (self->lookups.count == MOST_LOOKUPS)
        return !gobo_fail_with(self->task, GOBO_ERROR_LIMIT,
                               "%s:%u: a preset has at most %d textures", list->path, list->line,
                               MOST_LOOKUPS);
    lookup *out = FX_PUSH(self->task, self->lookups);
    if (!out)
        return false;
    *out = (lookup){.name = name,
                    .path = fx_path_beside(self->task, file->path, file->value),
                    .is_linear = is_true(find_joined(in, name, "_linear"), true),
                    .has_mips = is_true(find_joined(in, name, "_mipmap"), false),
                    .wrap = wrap_of(find_joined(in, name, "_wrap_mode"))};
    return out->path;
}

bool preset_read(preset *self, const char *path)
{
    reader in = {self};
    double count = 0;
    if (!read_file(&in, path, 0, true) ||
        !read_number(self->task, settings_find(&in.chain, "shaders"), 1, MOST_PASSES, &count))
        return false;
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        if (!read_pass(&in, i))
            return false;

    const setting *list = settings_find(&in.chain, "textures");
    for (const char *at = list ? list->value : ""; *(at += strspn(at, FX_BLANKS ";"));) {
        size_t length = strcspn(at, FX_BLANKS ";");
        const char *name = fx_keep(self->task, at, length);
        if (!name || !read_lookup(&in, list, name))
            return false;
        at += length;
    }
    return true;
}
