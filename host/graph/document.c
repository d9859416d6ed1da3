#include "graph/document.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool gobo_text_assign(char **slot, const char *text)
{
    char *copy = text ? gobo_text_copy(text) : NULL;
    if (text && !copy)
        return false;
    free(*slot);
    *slot = copy;
    return true;
}

bool gobo_name_check(const char *name, gobo_error *error)
{
    size_t length = name ? strlen(name) : 0;
    if (!length)
        return gobo_error_as(error, BAD_VALUE, "a name cannot be empty");
    if (length > GOBO_LONGEST_NAME)
        return gobo_error_as(error, LIMIT, "a name has at most %d bytes, found %zu",
                             GOBO_LONGEST_NAME, length);
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            return gobo_error_as(error, BAD_VALUE, "a name cannot hold a control character");
    return true;
}

gobo_setting *gobo_settings_named(const gobo_settings *settings, const char *name)
{
    gobo_setting *similar = NULL;
    for (uint32_t i = 0; i < settings->count; i++) {
        if (!gobo_text_equal(settings->items[i].name, name))
            continue;
        similar = &settings->items[i];
        if (strcmp(similar->name, name) == 0)
            break;
    }
    return similar;
}

const char *gobo_settings_find(const gobo_settings *settings, const char *name)
{
    const gobo_setting *setting = gobo_settings_named(settings, name);
    return setting ? setting->text : NULL;
}

bool gobo_settings_append(gobo_settings *settings, const char *name, const char *text)
{
    gobo_setting setting = {gobo_text_copy(name), gobo_text_copy(text)};
    if (setting.name && setting.text && GOBO_PUSH(*settings, setting))
        return true;
    free(setting.name);
    free(setting.text);
    return false;
}

bool gobo_settings_put(gobo_settings *settings, const char *name, const char *text)
{
    gobo_setting *setting = gobo_settings_named(settings, name);
    if (!setting || strcmp(setting->name, name) != 0)
        return !text || gobo_settings_append(settings, name, text);
    if (text) {
        if (!gobo_text_assign(&setting->text, text))
            return false;
        setting->accepted = setting->unused = false;
        return true;
    }
    free(setting->name);
    free(setting->text);
    size_t later = (size_t)(settings->items + --settings->count - setting);
    memmove(setting, setting + 1, later * sizeof *setting);
    return true;
}

bool gobo_settings_copy(gobo_settings *copy, const gobo_settings *settings)
{
    for (uint32_t i = 0; i < settings->count; i++) {
        if (!gobo_settings_append(copy, settings->items[i].name, settings->items[i].text))
            return false;
        copy->items[i].accepted = settings->items[i].accepted;
        copy->items[i].unused = settings->items[i].unused;
        copy->items[i].ease = settings->items[i].ease;
    }
    return true;
}

void gobo_settings_free(gobo_settings *settings)
{
    for (uint32_t i = 0; i < settings->count; i++) {
        free(settings->items[i].name);
        free(settings->items[i].text);
    }
    free(settings->items);
}

static void entry_free(gobo_entry *entry)
{
    free(entry->name);
    free(entry->type);
    free(entry->stage);
    free(entry->plugin);
    free(entry->version);
    free(entry->url);
    gobo_settings_free(&entry->inputs);
    gobo_settings_free(&entry->params);
    gobo_settings_free(&entry->keys);
}

gobo_entry *gobo_document_insert(gobo_document *document, uint32_t index, const gobo_entry *entry)
{
    gobo_entry copy = {.id = entry->id,
                       .has_priority = entry->has_priority,
                       .priority = entry->priority,
                       .disabled = entry->disabled,
                       .offset = {entry->offset[0], entry->offset[1]}};
    if (!gobo_text_assign(&copy.name, entry->name) || !gobo_text_assign(&copy.type, entry->type) ||
        !gobo_text_assign(&copy.stage, entry->stage) ||
        !gobo_text_assign(&copy.plugin, entry->plugin) ||
        !gobo_text_assign(&copy.version, entry->version) ||
        !gobo_text_assign(&copy.url, entry->url) ||
        !gobo_settings_copy(&copy.inputs, &entry->inputs) ||
        !gobo_settings_copy(&copy.params, &entry->params) ||
        !gobo_settings_copy(&copy.keys, &entry->keys) ||
        !GOBO_RESERVE(document->entries, (size_t)document->entries.count + 1)) {
        entry_free(&copy);
        return NULL;
    }
    gobo_entry *place = &document->entries.items[index];
    memmove(place + 1, place, (document->entries.count++ - index) * sizeof *place);
    *place = copy;
    return place;
}

void gobo_document_remove(gobo_document *document, gobo_entry *entry)
{
    entry_free(entry);
    size_t later = (size_t)(document->entries.items + --document->entries.count - entry);
    memmove(entry, entry + 1, later * sizeof *entry);
}

bool gobo_document_add_texture(gobo_document *document, const gobo_graph_texture *texture)
{
    char *name = NULL, *meaning = NULL, *file = NULL;
    if (!gobo_text_assign(&name, texture->desc.name) ||
        !gobo_text_assign(&meaning, texture->desc.meaning) ||
        !gobo_text_assign(&file, texture->file) || !GOBO_PUSH(document->textures, *texture)) {
        free(name);
        free(meaning);
        free(file);
        return false;
    }
    gobo_graph_texture *added = &document->textures.items[document->textures.count - 1];
    added->desc.size = sizeof added->desc;
    added->desc.name = name;
    added->desc.meaning = meaning;
    added->file = file;
    return true;
}

static void texture_free(const gobo_graph_texture *texture)
{
    free((char *)texture->desc.name);
    free((char *)texture->desc.meaning);
    free(texture->file);
}

void gobo_document_remove_texture(gobo_document *document, const gobo_graph_texture *texture)
{
    texture_free(texture);
    size_t later = (size_t)(document->textures.items + --document->textures.count - texture);
    memmove((gobo_graph_texture *)texture, texture + 1, later * sizeof *texture);
}

bool gobo_note_is_path(const char *name)
{
    const char *last = strrchr(name, '_');
    return last && gobo_text_equal(last, "_file");
}

static void inherit_settings(gobo_settings *settings, const gobo_settings *old)
{
    for (uint32_t i = 0; i < settings->count; i++) {
        gobo_setting *setting = &settings->items[i];
        const gobo_setting *before = gobo_settings_named(old, setting->name);
        if (before && before->accepted && strcmp(before->text, setting->text) == 0) {
            setting->accepted = true;
            setting->unused = before->unused;
        }
    }
}

bool gobo_document_inherit(gobo_document *document, const gobo_document *old)
{
    gobo_names known = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < old->entries.count; i++) {
        gobo_entry *entry = &old->entries.items[i];
        ok = !entry->type || gobo_names_put(&known, entry->name, entry);
    }
    for (uint32_t i = 0; ok && i < document->entries.count; i++) {
        gobo_entry *entry = &document->entries.items[i];
        const gobo_entry *before = entry->type ? gobo_names_find(&known, entry->name) : NULL;
        entry->id = 0;
        if (!before || !gobo_text_equal(before->type, entry->type))
            continue;
        entry->id = before->id;
        inherit_settings(&entry->inputs, &before->inputs);
        inherit_settings(&entry->params, &before->params);
        inherit_settings(&entry->keys, &before->keys);
    }
    gobo_names_free(&known);
    return ok;
}

gobo_document *gobo_document_create(void)
{
    return calloc(1, sizeof(gobo_document));
}

gobo_document *gobo_document_copy(const gobo_document *document)
{
    gobo_document *copy = gobo_document_create();
    if (!copy)
        return NULL;
    copy->fallback_sun = document->fallback_sun;
    bool ok = gobo_settings_copy(&copy->camera_keys, &document->camera_keys) &&
              gobo_text_assign(&copy->path, document->path) &&
              gobo_text_assign(&copy->text, document->text) &&
              gobo_settings_copy(&copy->view, &document->view) &&
              gobo_text_assign(&copy->folder, document->folder) &&
              gobo_text_assign(&copy->output, document->output) &&
              gobo_text_assign(&copy->scene_color, document->scene_color) &&
              gobo_text_assign(&copy->scene_depth, document->scene_depth);
    for (uint32_t i = 0; ok && i < document->textures.count; i++)
        ok = gobo_document_add_texture(copy, &document->textures.items[i]);
    for (uint32_t i = 0; ok && i < document->entries.count; i++)
        ok = gobo_document_insert(copy, i, &document->entries.items[i]) != NULL;
    if (ok)
        return copy;
    gobo_document_destroy(copy);
    return NULL;
}

void gobo_document_destroy(gobo_document *document)
{
    if (!document)
        return;
    for (uint32_t i = 0; i < document->textures.count; i++)
        texture_free(&document->textures.items[i]);
    for (uint32_t i = 0; i < document->entries.count; i++)
        entry_free(&document->entries.items[i]);
    gobo_settings_free(&document->camera_keys);
    gobo_settings_free(&document->view);
    free(document->textures.items);
    free(document->entries.items);
    free(document->path);
    free(document->text);
    free(document->packed);
    free(document->folder);
    free(document->output);
    free(document->scene_color);
    free(document->scene_depth);
    free(document);
}

gobo_entry *gobo_document_find(const gobo_document *document, const char *name)
{
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (gobo_text_equal(document->entries.items[i].name, name))
            return &document->entries.items[i];
    return NULL;
}

const gobo_graph_texture *gobo_document_find_texture(const gobo_document *document,
                                                     const char *name)
{
    for (uint32_t i = 0; i < document->textures.count; i++)
        if (gobo_text_equal(document->textures.items[i].desc.name, name))
            return &document->textures.items[i];
    return NULL;
}
