/* Writing graph files, laid out as a person would: one line for each texture and task. */
#include "graph/graph_file.h"

#include "base/number.h"
#include "graph/format.h"
#include "graph/keys.h"
#include "graph/subgraph.h"

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

/* After its first failure, a writer ignores everything. */
typedef struct writer {
    GOBO_ARRAY(char) text;
    bool first; /* nothing has been written since the last bracket opened */
    bool failed;
    gobo_error *error;
} writer;

static void put(writer *out, const char *text)
{
    size_t length = strlen(text);
    if (!out->failed && !GOBO_RESERVE(out->text, out->text.count + length + 1))
        out->failed = !gobo_error_memory(out->error);
    if (out->failed)
        return;
    memcpy(out->text.items + out->text.count, text, length + 1);
    out->text.count += (uint32_t)length;
    out->first = false;
}

static void open_bracket(writer *out, const char *bracket)
{
    put(out, bracket);
    out->first = true;
}

static void put_string(writer *out, const char *text)
{
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    if (quoted)
        put(out, quoted);
    else if (!out->failed)
        out->failed =
            !gobo_error_as(out->error, BAD_VALUE, "cannot write '%s' as UTF-8 text", text);
    free(quoted);
    json_decref(string);
}

static void put_item(writer *out, const char *space)
{
    put(out, out->first ? "" : ",");
    put(out, space);
}

static void put_key(writer *out, const char *space, const char *key)
{
    put_item(out, space);
    put_string(out, key);
    put(out, ": ");
}

/* Each of these leaves a default out. */

static void put_text(writer *out, const char *space, const char *key, const char *text)
{
    if (text) {
        put_key(out, space, key);
        put_string(out, text);
    }
}

static void put_number(writer *out, const char *key, double number, bool wanted)
{
    if (wanted) {
        put_key(out, " ", key);
        put(out, gobo_double_text(number).text);
    }
}

static void put_flag(writer *out, const char *space, const char *key, bool flag)
{
    if (flag) {
        put_key(out, space, key);
        put(out, "true");
    }
}

static void put_floats(writer *out, const char *key, const float *numbers, uint32_t count)
{
    put_key(out, " ", key);
    put(out, count > 1 ? "[" : "");
    for (uint32_t i = 0; i < count; i++) {
        put(out, i ? ", " : "");
        put(out, gobo_float_text(numbers[i]).text);
    }
    put(out, count > 1 ? "]" : "");
}

static void put_texture(writer *out, const gobo_graph_texture *texture)
{
    const gobo_texture_desc *desc = &texture->desc;
    put_key(out, "\n    ", desc->name);
    open_bracket(out, "{");
    put_text(out, " ", "file", texture->file);
    put_text(out, " ", "format", desc->format ? gobo_formats[desc->format].name : NULL);
    if (desc->sizing == GOBO_SIZE_SCENE || desc->sizing == GOBO_SIZE_OUTPUT)
        put_text(out, " ", "size", desc->sizing == GOBO_SIZE_SCENE ? "scene" : "output");
    else if (desc->width)
        put_floats(out, "size", (float[]){(float)desc->width, (float)desc->height}, 2);
    if (desc->scale != 0)
        put_floats(out, "scale", &desc->scale, 1);
    put_number(out, "samples", desc->samples, desc->samples);
    put_text(out, " ", "mips", desc->mips == GOBO_ALL_MIPS ? "all" : NULL);
    put_number(out, "mips", desc->mips, desc->mips && desc->mips != GOBO_ALL_MIPS);
    put_number(out, "layers", desc->layers, desc->layers);
    put_text(out, " ", "shape", desc->shape ? gobo_shape_names[desc->shape] : NULL);
    put_text(out, " ", "keep", desc->keep ? gobo_keep_names[desc->keep] : NULL);
    put_text(out, " ", "meaning", desc->meaning);
    if (texture->has_clear)
        put_floats(out, "clear", desc->clear, 4);
    put(out, " }");
}

/* Numbers are written as such only if they read back as the same text: "007" may be a string. */
static void put_value(writer *out, const char *text)
{
    double numbers[4];
    uint32_t count = gobo_numbers_read(text, numbers, 4);
    const char *rest = text;
    for (uint32_t i = 0; i < count && rest; i++) {
        gobo_number_text number = gobo_double_text(numbers[i]);
        size_t length = strcspn(rest, ",");
        bool same = length == strlen(number.text) && strncmp(rest, number.text, length) == 0;
        rest = same ? rest + length + 1 : NULL;
    }
    if (count > 1 && rest) {
        for (uint32_t i = 0; i < count; i++) {
            put(out, i ? ", " : "[");
            put(out, gobo_double_text(numbers[i]).text);
        }
        put(out, "]");
    } else if ((count && rest) || strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        put(out, text);
    } else {
        put_string(out, text);
    }
}

static void put_settings(writer *out, const char *key, const gobo_settings *settings,
                         void (*put_one)(writer *out, const char *text))
{
    if (!settings->count)
        return;
    put_key(out, " ", key);
    open_bracket(out, "{");
    for (uint32_t i = 0; i < settings->count; i++) {
        put_key(out, " ", settings->items[i].name);
        put_one(out, settings->items[i].text);
    }
    put(out, " }");
}

static int compare_keys(const void *first, const void *second)
{
    gobo_key_name a = gobo_key_name_of(first), b = gobo_key_name_of(second);
    int order = strcmp(a.param, b.param);
    return order ? order : (a.time > b.time) - (a.time < b.time);
}

/* Each parameter's keys are a list, in order of time. */
static void put_keys(writer *out, const char *space, const char *name, const gobo_settings *keys)
{
    gobo_setting *sorted = keys->count ? malloc(keys->count * sizeof *sorted) : NULL;
    if (keys->count && !sorted && !out->failed)
        out->failed = !gobo_error_memory(out->error);
    if (!sorted)
        return;
    qsort(memcpy(sorted, keys->items, keys->count * sizeof *sorted), keys->count, sizeof *sorted,
          compare_keys);
    put_key(out, space, name);
    open_bracket(out, "{");
    for (uint32_t i = 0; i < keys->count; i++) {
        gobo_key_name key = gobo_key_name_of(&sorted[i]);
        bool first = !i || strcmp(key.param, gobo_key_name_of(&sorted[i - 1]).param) != 0;
        if (first && i)
            put(out, "]");
        if (first)
            put_key(out, " ", key.param);
        put(out, first ? "[[" : ", [");
        put(out, gobo_double_text(key.time).text);
        put(out, ", ");
        put_value(out, sorted[i].text);
        if (sorted[i].ease) {
            put(out, ", ");
            put_string(out, gobo_ease_names[sorted[i].ease]);
        }
        put(out, "]");
    }
    put(out, "] }");
    free(sorted);
}

static void put_unused(writer *out, const gobo_entry *entry)
{
    bool any = false;
    for (uint32_t i = 0; i < gobo_entry_setting_count(entry); i++) {
        if (!gobo_entry_setting(entry, i)->unused)
            continue;
        if (!any)
            put_key(out, " ", "unused");
        put(out, any ? ", " : "[");
        put_string(out, gobo_entry_setting(entry, i)->name);
        any = true;
    }
    put(out, any ? "]" : "");
}

static void put_plugin(writer *out, const gobo_entry *entry)
{
    if (!entry->plugin)
        return;
    put_key(out, " ", "plugin");
    open_bracket(out, "{");
    put_text(out, " ", "name", entry->plugin);
    put_text(out, " ", "version", entry->version);
    put_text(out, " ", "url", entry->url);
    put(out, " }");
}

static void put_entry(writer *out, const gobo_entry *entry)
{
    put_item(out, "\n    ");
    open_bracket(out, "{");
    if (entry->type) {
        put_text(out, " ", "name", entry->name);
        put_text(out, " ", "type", entry->type);
        put_text(out, " ", "stage", entry->stage);
        put_number(out, "priority", entry->priority, entry->has_priority && entry->stage);
        put_settings(out, "inputs", &entry->inputs, put_string);
        put_settings(out, "params", &entry->params, put_value);
        put_keys(out, " ", "keys", &entry->keys);
        put_unused(out, entry);
        put_flag(out, " ", "disabled", entry->disabled);
        put_plugin(out, entry);
    } else {
        put_text(out, " ", "stage", entry->name);
        put_text(out, " ", "input", gobo_settings_find(&entry->inputs, "input"));
    }
    if (entry->offset[0] != 0 || entry->offset[1] != 0)
        put_floats(out, "offset", entry->offset, 2);
    put(out, " }");
}

#define LINE "\n  "
#define INNER_LINE "\n    "

static void put_start(writer *out)
{
    open_bracket(out, "{");
    put_key(out, LINE, "gobo");
    put(out, gobo_double_text(GOBO_GRAPH_VERSION).text);
}

static void put_textures(writer *out, const gobo_document *document)
{
    if (!document->textures.count)
        return;
    put_key(out, LINE, "textures");
    open_bracket(out, "{");
    for (uint32_t i = 0; i < document->textures.count; i++)
        put_texture(out, &document->textures.items[i]);
    put(out, LINE "}");
}

static void put_tasks(writer *out, const gobo_document *document)
{
    put_key(out, LINE, "tasks");
    open_bracket(out, "[");
    for (uint32_t i = 0; i < document->entries.count; i++)
        put_entry(out, &document->entries.items[i]);
    put(out, LINE "]");
}

static char *put_end(writer *out)
{
    put(out, "\n}\n");
    if (!out->failed)
        return out->text.items;
    free(out->text.items);
    return NULL;
}

char *gobo_graph_file_text(const gobo_document *document, gobo_error *error)
{
    writer out = {.error = error};
    put_start(&out);
    put_textures(&out, document);
    put_text(&out, LINE, "scene_color", document->scene_color);
    put_text(&out, LINE, "scene_depth", document->scene_depth);
    put_flag(&out, LINE, "fallback_sun", document->fallback_sun);
    put_keys(&out, LINE, "camera_keys", &document->camera_keys);
    put_tasks(&out, document);
    put_text(&out, LINE, "output", document->output);
    if (document->view.count) {
        put_key(&out, LINE, "view");
        open_bracket(&out, "{");
        for (uint32_t i = 0; i < document->view.count; i++) {
            put_key(&out, INNER_LINE, document->view.items[i].name);
            put_value(&out, document->view.items[i].text);
        }
        put(&out, LINE "}");
    }
    return put_end(&out);
}

/* Each row has its one link, or with `linked` false, nothing. */
static void put_rows(writer *out, const char *key, const gobo_exposed_list *rows, bool linked)
{
    put_key(out, LINE, key);
    open_bracket(out, "{");
    for (uint32_t i = 0; i < rows->count; i++) {
        put_key(out, INNER_LINE, rows->items[i].name);
        if (linked)
            put_string(out, rows->items[i].links[0]);
        else
            put(out, "{}");
    }
    put(out, rows->count ? LINE "}" : "}");
}

char *gobo_subgraph_text(const gobo_subgraph *subgraph, gobo_error *error)
{
    writer out = {.error = error};
    put_start(&out);
    put_text(&out, LINE, "stage", subgraph->stage);
    put_number(&out, "priority", subgraph->priority, subgraph->stage && subgraph->has_priority);
    put_rows(&out, "inputs", &subgraph->inputs, false);
    put_rows(&out, "params", &subgraph->params, true);
    put_textures(&out, subgraph->body);
    put_tasks(&out, subgraph->body);
    put_rows(&out, "outputs", &subgraph->outputs, true);
    return put_end(&out);
}
