/* Reading graph files. Each level of the file puts its place in front of the message below it. */
#include "graph/graph_file.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/format.h"
#include "graph/graph_file_json.h"
#include "graph/keys.h"

#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_SIDE = 65536,
    MOST_MIPS = 17,
    MOST_SAMPLES = 64,
};

const char *const gobo_shape_names[] = {"2d", "cube", "3d", NULL};
const char *const gobo_keep_names[] = {"transient", "history", "persistent", NULL};

/* ---- JSON values. An absent one leaves its result as it is. ---- */

static bool get_count(json_t *object, const char *key, uint32_t most, uint32_t *count,
                      gobo_error *error)
{
    const json_t *value = member(object, key);
    if (value && !is_whole(value, 1, most)) {
        char expected[64];
        snprintf(expected, sizeof expected, "a whole number from 1 to %u", most);
        return mismatch(key, expected, value, error);
    }
    *count = value ? (uint32_t)json_number_value(value) : *count;
    return true;
}

static bool get_choice(json_t *object, const char *key, const char *const *choices,
                       uint32_t *choice, gobo_error *error)
{
    const char *text = NULL;
    int32_t index = (int32_t)*choice;
    if (!get_text(object, key, &text, error))
        return false;
    gobo_error why;
    if (text && !gobo_choice_parse(choices, text, &index, &why))
        return gobo_error_as(error, MALFORMED, "%s: %s", key, why.message);
    *choice = (uint32_t)index;
    return true;
}

/* A number, or a list of one to four. Returns how many, or 0 for anything else. */
static size_t get_numbers(const json_t *value, double numbers[4])
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (i >= 4 || !json_is_number(item))
            return 0;
        numbers[i] = json_number_value(item);
    }
    return count;
}

/* ---- Textures ---- */

static bool read_size(json_t *object, gobo_texture_desc *desc, gobo_error *error)
{
    const json_t *size = member(object, "size"), *scale = member(object, "scale");
    const json_t *width = json_array_get(size, 0), *height = json_array_get(size, 1);
    const char *word = json_is_string(size) ? json_string_value(size) : "";
    if (gobo_text_equal(word, "scene")) {
        desc->sizing = GOBO_SIZE_SCENE;
    } else if (gobo_text_equal(word, "output")) {
        desc->sizing = GOBO_SIZE_OUTPUT;
    } else if (json_array_size(size) == 2 && is_whole(width, 1, LARGEST_SIDE) &&
               is_whole(height, 1, LARGEST_SIDE)) {
        desc->sizing = GOBO_SIZE_FIXED;
        desc->width = (uint32_t)json_number_value(width);
        desc->height = (uint32_t)json_number_value(height);
    } else if (size) {
        return mismatch("size", "scene, output, or [width, height] from 1 to 65536", size, error);
    }
    if (!scale)
        return true;
    if (desc->sizing == GOBO_SIZE_FIXED)
        return gobo_error_as(error, MALFORMED, "a size in texels cannot have a scale");
    if (json_number_value(scale) < 1.0 / LARGEST_SIDE || json_number_value(scale) > 16)
        return mismatch("scale", "a number above 0 and up to 16", scale, error);
    desc->scale = (float)json_number_value(scale);
    return true;
}

static bool read_mips(json_t *object, gobo_texture_desc *desc, gobo_error *error)
{
    const json_t *mips = member(object, "mips");
    if (!json_is_string(mips))
        return get_count(object, "mips", MOST_MIPS, &desc->mips, error);
    desc->mips = GOBO_ALL_MIPS;
    return gobo_text_equal(json_string_value(mips), "all") ||
           mismatch("mips", "a number or all", mips, error);
}

static bool read_clear(json_t *object, gobo_texture_desc *desc, gobo_error *error)
{
    const json_t *clear = member(object, "clear");
    double numbers[4];
    size_t count = clear ? get_numbers(clear, numbers) : 0;
    if (clear && !count)
        return mismatch("clear", "one to four numbers", clear, error);
    for (size_t i = 0; i < count; i++) {
        desc->clear[i] = (float)numbers[i];
        if (!isfinite(desc->clear[i]))
            return gobo_error_as(error, MALFORMED, "clear: %s is too large",
                                 gobo_double_text(numbers[i]).text);
    }
    if (count == 3)
        desc->clear[3] = 1;
    return true;
}

static bool read_texture(gobo_document *document, const char *name, json_t *object,
                         gobo_error *error)
{
    const char *formats[GOBO_FORMAT_COUNT + 1] = {0}, *file = NULL;
    for (uint32_t i = 0; i < GOBO_FORMAT_COUNT; i++)
        formats[i] = gobo_formats[i].name;
    gobo_texture_desc desc = {.name = name};
    bool ok = gobo_name_check(name, error) &&
              check_keys(object,
                         GOBO_NAMES("format", "size", "scale", "samples", "mips", "layers", "shape",
                                    "keep", "meaning", "clear", "file"),
                         error) &&
              get_text(object, "file", &file, error) &&
              get_choice(object, "format", formats, &desc.format, error) &&
              read_size(object, &desc, error) && read_mips(object, &desc, error) &&
              get_count(object, "samples", MOST_SAMPLES, &desc.samples, error) &&
              get_count(object, "layers", LARGEST_SIDE, &desc.layers, error) &&
              get_choice(object, "shape", gobo_shape_names, &desc.shape, error) &&
              get_choice(object, "keep", gobo_keep_names, &desc.keep, error) &&
              get_text(object, "meaning", &desc.meaning, error) && read_clear(object, &desc, error);
    if (ok && file && (!*file || desc.shape || desc.layers > 1 || desc.samples > 1 || desc.keep))
        return gobo_error_as(error, MALFORMED,
                             "file: expected a path, and no shape, layers, samples or keep");
    gobo_graph_texture texture = {desc, (char *)file, member(object, "clear") != NULL};
    return ok && (gobo_document_add_texture(document, &texture) || gobo_error_memory(error));
}

static bool claim(gobo_names *taken, const char *name, gobo_error *error)
{
    if (gobo_names_find(taken, name))
        return gobo_error_as(error, DUPLICATE, "the name '%s' is used twice", name);
    return gobo_names_put(taken, name, taken) || gobo_error_memory(error);
}

static bool read_textures(gobo_document *document, json_t *textures, gobo_names *sources,
                          gobo_error *error)
{
    if (textures && !json_is_object(textures))
        return mismatch("textures", "an object", textures, error);
    if (json_object_size(textures) > GOBO_MOST_ENTRIES)
        return gobo_error_as(error, LIMIT, "more than the limit of %d textures", GOBO_MOST_ENTRIES);
    const char *name;
    json_t *texture;
    json_object_foreach(textures, name, texture)
    {
        if (!read_texture(document, name, texture, error) || !claim(sources, name, error))
            return gobo_error_prefix(error, "texture '%.255s': ", name);
    }
    return true;
}

/* ---- Tasks and stages ---- */

/* A parameter's value as it would be typed, or NULL if it is of no parameter's type. */
static const char *value_text(const json_t *value, char *buffer, size_t capacity)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    double numbers[4];
    size_t count = get_numbers(value, numbers), used = 0;
    for (size_t i = 0; i < count; i++)
        used += (size_t)snprintf(buffer + used, capacity - used, "%s%s", i ? "," : "",
                                 gobo_double_text(numbers[i]).text);
    return count ? buffer : NULL;
}

static bool read_settings(json_t *object, bool wires, gobo_settings *settings, gobo_error *error)
{
    if (object && !json_is_object(object))
        return mismatch(NULL, "an object", object, error);
    size_t most = wires ? GOBO_MOST_WIRES : GOBO_MOST_PARAMS;
    if (json_object_size(object) > most)
        return gobo_error_as(error, LIMIT, "more than the limit of %zu", most);
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value)
    {
        char buffer[4 * sizeof(gobo_number_text)];
        const char *text =
            wires ? json_string_value(value) : value_text(value, buffer, sizeof buffer);
        if (!text && !json_is_null(value))
            return mismatch(name,
                            wires ? "a source, such as \"task.output\""
                                  : "a string, true, false, or one to four numbers",
                            value, error);
        if (wires && gobo_settings_find(settings, name))
            return gobo_error_as(error, DUPLICATE, "'%s' is given twice", name);
        if (text && !gobo_settings_append(settings, name, text))
            return gobo_error_memory(error);
    }
    return true;
}

static bool read_key(const char *param, const json_t *key, gobo_settings *keys, gobo_error *error)
{
    char buffer[4 * sizeof(gobo_number_text)];
    const json_t *time = json_array_get(key, 0), *ease = json_array_get(key, 2);
    const char *text = value_text(json_array_get(key, 1), buffer, sizeof buffer);
    if (!json_is_number(time) || !text || (ease && !json_is_string(ease)) ||
        json_array_size(key) > 3)
        return gobo_error_as(error, MALFORMED,
                             "%s: expected keys such as [2, 0.5] or [2, 0.5, \"smooth\"], which "
                             "are seconds, a value and an ease",
                             param);
    int32_t index = GOBO_EASE_LINEAR;
    if (ease && !gobo_choice_parse(gobo_ease_names, json_string_value(ease), &index, error))
        return gobo_error_prefix(error, "%s: ", param);
    return gobo_keys_put(keys, param, json_number_value(time), text, (uint32_t)index, false, error);
}

static bool read_keys(json_t *parent, const char *name, gobo_settings *keys, gobo_error *error)
{
    json_t *object = member(parent, name), *list;
    if (object && !json_is_object(object))
        return mismatch(name, "an object", object, error);
    const char *param;
    json_object_foreach(object, param, list)
    {
        bool ok = json_is_array(list) || json_is_null(list) ||
                  mismatch(param, "a list of keys", list, error);
        for (size_t i = 0; ok && i < json_array_size(list); i++)
            ok = read_key(param, json_array_get(list, i), keys, error);
        if (!ok)
            return gobo_error_prefix(error, "%s: ", name);
    }
    return true;
}

/* "unused" lists the wires and parameters that did not fit the task when the file was saved. */
static bool read_unused(const json_t *unused, gobo_entry *entry, gobo_error *error)
{
    if (unused && !json_is_array(unused))
        return mismatch("unused", "a list of names", unused, error);
    gobo_names names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(unused); i++) {
        const json_t *name = json_array_get(unused, i);
        ok = json_is_string(name) ? gobo_names_put(&names, json_string_value(name), entry) ||
                                        gobo_error_memory(error)
                                  : mismatch("unused", "a name", name, error);
    }
    for (uint32_t i = 0; i < gobo_entry_setting_count(entry); i++) {
        gobo_setting *setting = gobo_entry_setting(entry, i);
        setting->accepted = setting->unused = gobo_names_find(&names, setting->name) != NULL;
    }
    gobo_names_free(&names);
    return ok;
}

static bool read_priority(json_t *object, gobo_entry *entry, gobo_error *error)
{
    const json_t *priority = member(object, "priority");
    if (!priority)
        return true;
    if (!is_whole(priority, INT32_MIN, INT32_MAX))
        return mismatch("priority", "a whole number", priority, error);
    entry->has_priority = true;
    entry->priority = (int32_t)json_number_value(priority);
    return entry->stage || gobo_error_as(error, MALFORMED, "a priority needs a \"stage\"");
}

static bool read_plugin(json_t *object, gobo_entry *entry, gobo_error *error)
{
    return !object ||
           (check_keys(object, GOBO_NAMES("name", "version", "url"), error) &&
            copy_text(object, "name", &entry->plugin, error) &&
            copy_text(object, "version", &entry->version, error) &&
            copy_text(object, "url", &entry->url, error) &&
            (entry->plugin || gobo_error_as(error, MALFORMED, "it needs a \"name\""))) ||
           gobo_error_prefix(error, "plugin: ");
}

static bool read_task(json_t *object, gobo_entry *entry, gobo_error *error)
{
    if (!check_keys(object,
                    GOBO_NAMES("name", "type", "stage", "priority", "inputs", "params", "keys",
                               "unused", "plugin", "disabled", "offset"),
                    error) ||
        !copy_text(object, "type", &entry->type, error))
        return false;
    if (!entry->type)
        return gobo_error_as(error, MALFORMED, "a task needs a \"type\"");
    return copy_text(object, member(object, "name") ? "name" : "type", &entry->name, error) &&
           copy_text(object, "stage", &entry->stage, error) &&
           read_priority(object, entry, error) &&
           read_plugin(member(object, "plugin"), entry, error) &&
           get_bool(object, "disabled", &entry->disabled, error) &&
           (read_settings(member(object, "inputs"), true, &entry->inputs, error) ||
            gobo_error_prefix(error, "inputs: ")) &&
           (read_settings(member(object, "params"), false, &entry->params, error) ||
            gobo_error_prefix(error, "params: ")) &&
           read_keys(object, "keys", &entry->keys, error) &&
           read_unused(member(object, "unused"), entry, error);
}

static bool read_stage(json_t *object, gobo_entry *entry, gobo_error *error)
{
    const char *input = NULL;
    return check_keys(object, GOBO_NAMES("stage", "input", "offset"), error) &&
           copy_text(object, "stage", &entry->name, error) &&
           get_text(object, "input", &input, error) &&
           (gobo_settings_put(&entry->inputs, "input", input) || gobo_error_memory(error));
}

static bool read_offset(json_t *object, gobo_entry *entry, gobo_error *error)
{
    const json_t *offset = member(object, "offset");
    double numbers[4];
    if (!offset)
        return true;
    if (get_numbers(offset, numbers) != 2 ||
        fmax(fabs(numbers[0]), fabs(numbers[1])) > GOBO_FARTHEST_OFFSET)
        return mismatch("offset", "two numbers from -1e6 to 1e6", offset, error);
    entry->offset[0] = (float)numbers[0];
    entry->offset[1] = (float)numbers[1];
    return true;
}

/* A stage's name is a source, as a texture's is, so the two cannot share one. */
static bool read_entry(gobo_document *document, json_t *object, gobo_names *entries,
                       gobo_names *sources, gobo_error *error)
{
    gobo_entry *entry = gobo_document_insert(document, document->entries.count, &(gobo_entry){0});
    if (!entry)
        return gobo_error_memory(error);
    bool stage = member(object, "stage") && !member(object, "type") && !member(object, "name");
    return (stage ? read_stage(object, entry, error) : read_task(object, entry, error)) &&
           read_offset(object, entry, error) && gobo_name_check(entry->name, error) &&
           claim(entries, entry->name, error) && (!stage || claim(sources, entry->name, error));
}

static bool read_entries(gobo_document *document, const json_t *tasks, gobo_names *sources,
                         gobo_error *error)
{
    if (tasks && !json_is_array(tasks))
        return mismatch("tasks", "a list", tasks, error);
    if (json_array_size(tasks) > GOBO_MOST_ENTRIES)
        return gobo_error_as(error, LIMIT, "more than the limit of %d tasks", GOBO_MOST_ENTRIES);
    gobo_names entries = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(tasks); i++) {
        json_t *object = json_array_get(tasks, i);
        ok = read_entry(document, object, &entries, sources, error);
        const char *name = json_string_value(member(object, "name"));
        if (!ok && name && gobo_name_check(name, NULL))
            gobo_error_prepend(error, "tasks[%zu] '%s': ", i, name);
        else if (!ok)
            gobo_error_prepend(error, "tasks[%zu]: ", i);
    }
    gobo_names_free(&entries);
    return ok;
}

/* ---- The file ---- */

static bool check_version(json_t *root, gobo_error *error)
{
    const json_t *version = member(root, "gobo");
    if (!version)
        return gobo_error_as(error, WRONG_KIND, "not a graph file: it has no \"gobo\": %d",
                             GOBO_GRAPH_VERSION);
    if (!is_whole(version, 1, INT32_MAX))
        return gobo_error_as(error, WRONG_KIND,
                             "not a graph file: its \"gobo\" is no version number");
    if (json_number_value(version) > GOBO_GRAPH_VERSION)
        return gobo_error_as(error, UNSUPPORTED,
                             "version %d needs a newer Gobo; this one reads version %d",
                             (int)json_number_value(version), GOBO_GRAPH_VERSION);
    return true;
}

bool gobo_graph_file_read_body(gobo_document *document, json_t *root, gobo_error *error)
{
    gobo_names sources = {0};
    bool ok = read_textures(document, member(root, "textures"), &sources, error) &&
              read_entries(document, member(root, "tasks"), &sources, error) &&
              copy_text(root, "output", &document->output, error);
    gobo_names_free(&sources);
    return ok;
}

static bool read_root(void *user, gobo_document *document, json_t *root, gobo_error *error)
{
    (void)user;
    if (member(root, "inputs") || member(root, "outputs") || member(root, "params"))
        return gobo_error_as(error, WRONG_KIND,
                             "it has ports or parameters, so it is a sub-graph: add it to a graph, "
                             "as with --add");
    return check_keys(root,
                      GOBO_NAMES("gobo", "textures", "tasks", "output", "scene_color",
                                 "scene_depth", "fallback_sun", "camera_keys", "view"),
                      error) &&
           gobo_graph_file_read_body(document, root, error) &&
           read_keys(root, "camera_keys", &document->camera_keys, error) &&
           (read_settings(member(root, "view"), false, &document->view, error) ||
            gobo_error_prefix(error, "view: ")) &&
           copy_text(root, "scene_color", &document->scene_color, error) &&
           copy_text(root, "scene_depth", &document->scene_depth, error) &&
           get_bool(root, "fallback_sun", &document->fallback_sun, error);
}

/* For what other dialects allow. The reader stopped after `length` bytes. */
static const char *syntax_hint(const char *text, size_t length)
{
    if (!length)
        return "";
    char last = text[--length];
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    if ((last == '}' || last == ']') && length && text[length - 1] == ',')
        return "; JSON allows no comma after the last item";
    return last == '/' || last == '#' ? "; JSON has no comments" : "";
}

/* Jansson's message quotes the text, so it is shown only for a file that has the key "gobo". */
static void explain_syntax(const char *text, size_t size, const json_error_t *problem,
                           const char *origin, gobo_error *error)
{
    char key[sizeof "\"gobo\""] = "";
    bool is_graph = false;
    for (size_t i = 0; !is_graph && i + sizeof key - 1 <= size; i++) {
        memcpy(key, text + i, sizeof key - 1);
        is_graph = gobo_text_equal(key, "\"gobo\"");
    }
    if (json_error_code(problem) == json_error_out_of_memory)
        gobo_error_as(error, MEMORY, "%s: out of memory", origin);
    else
        gobo_error_as(error, MALFORMED, "%s:%d:%d: expected JSON in UTF-8: %s%s", origin,
                      problem->line, problem->column,
                      is_graph ? problem->text : "this is not a graph file",
                      syntax_hint(text, (size_t)problem->position));
}

gobo_document *gobo_graph_file_parse_with(const char *text, size_t size, const char *origin,
                                          bool (*read)(void *user, gobo_document *document,
                                                       json_t *root, gobo_error *error),
                                          void *user, gobo_error *error)
{
    if (size > GOBO_GRAPH_MOST_BYTES) {
        gobo_error_as(error, LIMIT, "%s: larger than the limit of %d MiB", origin,
                      GOBO_GRAPH_MOST_BYTES >> 20);
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *root = gobo_json_parse(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        explain_syntax(text + mark, size - mark, &problem, origin, error);
        return NULL;
    }
    gobo_document *document = gobo_document_create();
    if (!(document ? check_version(root, error) && read(user, document, root, error)
                   : gobo_error_memory(error))) {
        gobo_error_prepend(error, "%s: ", origin);
        gobo_document_destroy(document);
        document = NULL;
    }
    json_decref(root);
    return document;
}

gobo_document *gobo_graph_file_parse(const char *text, size_t size, const char *origin,
                                     gobo_error *error)
{
    return gobo_graph_file_parse_with(text, size, origin, read_root, NULL, error);
}

/* A bare word that names no file was meant as a shipped graph. */
static void explain_unknown(const char *name, gobo_error *error)
{
    gobo_suggestion nearest = {.wanted = name};
    gobo_error list = {""};
    for (const gobo_shipped_graph *graph = gobo_shipped_graphs; graph->name; graph++) {
        gobo_suggestion_offer(&nearest, graph->name);
        gobo_error_format(&list, "%s%s%s", list.message, *list.message ? ", " : "", graph->name);
    }
    gobo_error_as(error, NOT_FOUND, "the graph '%s' is neither a file nor one of %s%s", name,
                  list.message, gobo_suggestion_hint(&nearest));
}

gobo_document *gobo_graph_file_read(const char *name_or_path, gobo_error *error)
{
    for (const gobo_shipped_graph *graph = gobo_shipped_graphs; graph->name; graph++)
        if (gobo_text_equal(graph->name, name_or_path))
            return gobo_graph_file_parse((const char *)graph->text, graph->size, graph->name,
                                         error);
    size_t size;
    char *text = gobo_file_read(name_or_path, GOBO_GRAPH_MOST_BYTES, &size, error);
    if (!text) {
        if (!strpbrk(name_or_path, "./\\"))
            explain_unknown(name_or_path, error);
        return NULL;
    }
    gobo_document *document = gobo_graph_file_parse(text, size, name_or_path, error);
    if (!document) {
        free(text);
        return NULL;
    }
    document->text = text;
    if (!gobo_document_set_path(document, name_or_path)) {
        gobo_error_as(error, MEMORY, "%s: out of memory", name_or_path);
        gobo_document_destroy(document);
        return NULL;
    }
    return document;
}
