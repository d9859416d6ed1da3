/* A three-way merge: `base` is the file as it was read, `edited` what the user made of that in the
 * running program, and `fresh` the file as it is now. */
#include "graph/graph_file.h"

#include "base/text.h"

#include <string.h>

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool merge_text(char **fresh, const char *base, const char *edited)
{
    return same_text(base, edited) || gobo_text_assign(fresh, edited);
}

static const char *text_of(const gobo_settings *settings, const char *exact_name)
{
    const gobo_setting *setting = gobo_settings_named(settings, exact_name);
    return setting && strcmp(setting->name, exact_name) == 0 ? setting->text : NULL;
}

static bool merge_settings(gobo_settings *fresh, const gobo_settings *base,
                           const gobo_settings *edited)
{
    for (uint32_t i = 0; i < base->count; i++)
        if (!text_of(edited, base->items[i].name))
            gobo_settings_put(fresh, base->items[i].name, NULL);
    for (uint32_t i = 0; i < edited->count; i++) {
        const gobo_setting *setting = &edited->items[i];
        if (same_text(setting->text, text_of(base, setting->name)) &&
            setting->ease == gobo_settings_named(base, setting->name)->ease)
            continue;
        if (!gobo_settings_put(fresh, setting->name, setting->text))
            return false;
        gobo_settings_named(fresh, setting->name)->ease = setting->ease;
    }
    return true;
}

static bool merge_entry(gobo_entry *fresh, const gobo_entry *base, const gobo_entry *edited)
{
    if (edited->disabled != base->disabled)
        fresh->disabled = edited->disabled;
    if (edited->has_priority != base->has_priority || edited->priority != base->priority) {
        fresh->has_priority = edited->has_priority;
        fresh->priority = edited->priority;
    }
    if (edited->offset[0] != base->offset[0] || edited->offset[1] != base->offset[1])
        memcpy(fresh->offset, edited->offset, sizeof fresh->offset);
    return merge_text(&fresh->stage, base->stage, edited->stage) &&
           merge_settings(&fresh->inputs, &base->inputs, &edited->inputs) &&
           merge_settings(&fresh->params, &base->params, &edited->params) &&
           merge_settings(&fresh->keys, &base->keys, &edited->keys);
}

/* The keys stay valid when entries move; the values do not. */
static bool index_entries(gobo_names *names, const gobo_document *document)
{
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (!gobo_names_put(names, document->entries.items[i].name, &document->entries.items[i]))
            return false;
    return true;
}

static bool merge_entries(gobo_document *fresh, const gobo_document *edited,
                          const gobo_names *in_base, const gobo_names *in_edited)
{
    for (uint32_t i = fresh->entries.count; i-- > 0;) {
        gobo_entry *entry = &fresh->entries.items[i];
        const gobo_entry *before = gobo_names_find(in_base, entry->name);
        const gobo_entry *after = gobo_names_find(in_edited, entry->name);
        if (before && !after)
            gobo_document_remove(fresh, entry);
        else if (before && same_text(entry->type, after->type) &&
                 !merge_entry(entry, before, after))
            return false;
    }
    /* An added task goes in front of the one that followed it. */
    for (uint32_t i = edited->entries.count; i-- > 0;) {
        const gobo_entry *added = &edited->entries.items[i];
        if (gobo_names_find(in_base, added->name) || gobo_document_find(fresh, added->name))
            continue;
        const gobo_entry *next =
            i + 1 < edited->entries.count ? gobo_document_find(fresh, added[1].name) : NULL;
        uint32_t index = next ? (uint32_t)(next - fresh->entries.items) : fresh->entries.count;
        if (!gobo_document_insert(fresh, index, added))
            return false;
    }
    return true;
}

/* Edits only add and remove textures. */
static bool merge_textures(gobo_document *fresh, const gobo_document *base,
                           const gobo_document *edited)
{
    for (uint32_t i = fresh->textures.count; i-- > 0;) {
        const gobo_graph_texture *texture = &fresh->textures.items[i];
        if (gobo_document_find_texture(base, texture->desc.name) &&
            !gobo_document_find_texture(edited, texture->desc.name))
            gobo_document_remove_texture(fresh, texture);
    }
    for (uint32_t i = 0; i < edited->textures.count; i++)
        if (!gobo_document_find_texture(base, edited->textures.items[i].desc.name) &&
            !gobo_document_find_texture(fresh, edited->textures.items[i].desc.name) &&
            !gobo_document_add_texture(fresh, &edited->textures.items[i]))
            return false;
    return true;
}

bool gobo_document_merge(gobo_document *fresh, const gobo_document *base,
                         const gobo_document *edited)
{
    gobo_names in_base = {0}, in_edited = {0};
    bool ok = index_entries(&in_base, base) && index_entries(&in_edited, edited) &&
              merge_entries(fresh, edited, &in_base, &in_edited) &&
              merge_textures(fresh, base, edited) &&
              merge_settings(&fresh->camera_keys, &base->camera_keys, &edited->camera_keys) &&
              merge_settings(&fresh->view, &base->view, &edited->view) &&
              merge_text(&fresh->output, base->output, edited->output);
    gobo_names_free(&in_base);
    gobo_names_free(&in_edited);
    return ok;
}

gobo_document *gobo_graph_file_reread(const gobo_document *edited, gobo_error *error)
{
    gobo_document *fresh = gobo_graph_file_read(edited->path, error);
    if (!fresh)
        return NULL;
    gobo_document *base =
        gobo_graph_file_parse(edited->text, strlen(edited->text), edited->path, NULL);
    if (!base || !gobo_document_merge(fresh, base, edited)) {
        gobo_error_as(error, MEMORY, "%s: out of memory", edited->path);
        gobo_document_destroy(fresh);
        fresh = NULL;
    }
    gobo_document_destroy(base);
    return fresh;
}
