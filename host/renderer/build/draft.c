#include "renderer/build/draft.h"

#include "plugin/value.h"

#include <stdlib.h>
#include <string.h>

void gobo_setup_clear(gobo_setup *setup)
{
    while (setup->import_count)
        gobo_object_release(setup->imports[--setup->import_count].picture);
}

void gobo_setup_copy(gobo_setup *copy, const gobo_setup *setup)
{
    gobo_setup_clear(copy);
    *copy = *setup;
    for (uint32_t i = 0; i < copy->import_count; i++)
        gobo_object_retain(copy->imports[i].picture);
}

static void mark_clean(gobo_draft *draft)
{
    gobo_document_destroy(draft->accepted);
    gobo_setup_clear(&draft->accepted_setup);
    draft->accepted = NULL;
    draft->dirty = false;
}

void gobo_draft_free(gobo_draft *draft)
{
    mark_clean(draft);
    gobo_setup_clear(&draft->setup);
    gobo_document_destroy(draft->document);
    free(draft->known_files.items);
}

bool gobo_draft_change(gobo_draft *draft, gobo_error *error)
{
    if (!draft->dirty) {
        if (!(draft->accepted = gobo_document_copy(draft->document)))
            return gobo_error_memory(error);
        gobo_setup_copy(&draft->accepted_setup, &draft->setup);
    }
    draft->dirty = true;
    draft->edits++;
    return true;
}

void gobo_draft_cancel_change(gobo_draft *draft)
{
    draft->edits--;
    mark_clean(draft);
}

void gobo_draft_revert(gobo_draft *draft)
{
    if (!draft->accepted)
        return;
    gobo_document refused = *draft->document;
    *draft->document = *draft->accepted;
    *draft->accepted = refused;
    gobo_setup_copy(&draft->setup, &draft->accepted_setup);
    draft->edits++;
    mark_clean(draft);
}

void gobo_draft_number(gobo_draft *draft, gobo_document *document)
{
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (!document->entries.items[i].id)
            document->entries.items[i].id = ++draft->last_id;
}

bool gobo_draft_replace(gobo_draft *draft, gobo_document *document, gobo_error *error)
{
    bool ok = (gobo_document_inherit(document, draft->document) || gobo_error_memory(error)) &&
              gobo_draft_change(draft, error);
    gobo_document_destroy(ok ? draft->document : document);
    if (ok)
        draft->document = document;
    return ok;
}

void gobo_draft_accept(gobo_draft *draft, gobo_build *build)
{
    if (draft->document->text)
        gobo_draft_remember_file(draft, draft->document->text);
    for (uint32_t i = 0; i < build->tasks.count; i++) {
        gobo_node *node = build->tasks.items[i];
        if (node->entry)
            gobo_node_accept(
                node,
                &draft->document->entries.items[node->entry - build->document->entries.items]);
    }
    mark_clean(draft);
}

/* ---- Parameters ---- */

/* An instance can describe parameters of its own, which only a build finds out. */
static bool may_describe(const gobo_type *type, const gobo_node *node)
{
    return node && node->type == type ? node->instance->described || gobo_subgraph_of(node)
                                      : type->vtable.create || type->vtable.init;
}

/* Removes the settings that give the same parameter under another spelling. */
static void drop_spellings(gobo_settings *settings, const gobo_interface *rows, const char *name)
{
    uint32_t index = gobo_param_index(rows, name, NULL);
    for (uint32_t i = settings->count; index != UINT32_MAX && i-- > 0;) {
        const char *other = settings->items[i].name;
        if (gobo_text_equal(other, name) && strcmp(other, name) != 0 &&
            gobo_param_index(rows, other, NULL) == index)
            gobo_settings_put(settings, other, NULL);
    }
}

bool gobo_draft_set_param(gobo_draft *draft, const gobo_build *live, const gobo_catalog *catalog,
                          gobo_entry *entry, const char *name, const char *text, gobo_error *error)
{
    gobo_node *built = gobo_build_task_of(live, entry), *node = draft->dirty ? NULL : built;
    const gobo_type *type = node ? node->type : gobo_catalog_find(catalog, entry->type, error);
    const gobo_interface *rows = node ? &node->rows : type ? &type->rows : NULL;
    uint32_t index = rows ? gobo_param_index(rows, name, error) : UINT32_MAX;
    gobo_value value = {.text = ""};
    bool removes = !text && gobo_settings_find(&entry->params, name);
    if (index == UINT32_MAX ? !removes && (node || !type || !may_describe(type, built))
                            : !gobo_value_parse(&rows->params[index], text, &value, error))
        return gobo_error_prefix(error, "task '%s' (%s): ", entry->name, entry->type);

    gobo_value *running = node && index != UINT32_MAX ? &node->values[index] : NULL;
    bool at_once = running && !gobo_node_needs_build(node, running);
    bool unchanged = running && gobo_value_equal(&value, running);
    if (!at_once && !unchanged && !gobo_draft_change(draft, error))
        return false;
    if (!gobo_settings_put(&entry->params, name, text))
        return gobo_error_memory(error);
    if (rows)
        drop_spellings(&entry->params, built && built->type == type ? &built->rows : rows, name);
    if (text && running)
        gobo_settings_named(&entry->params, name)->accepted = true;
    if (at_once)
        *running = value;
    return true;
}

/* ---- Graph files that saving may replace ---- */

static bool has_hash(const gobo_draft *draft, uint64_t hash)
{
    for (uint32_t i = 0; i < draft->known_files.count; i++)
        if (draft->known_files.items[i] == hash)
            return true;
    return false;
}

void gobo_draft_remember_file(gobo_draft *draft, const char *text)
{
    uint64_t hash = gobo_hash(GOBO_HASH_SEED, text, strlen(text));
    if (!has_hash(draft, hash))
        (void)GOBO_PUSH(draft->known_files, hash); /* forgetting a file only protects it */
}

bool gobo_draft_knows_file(const gobo_draft *draft, const char *text, size_t size)
{
    const char *loaded = draft->document->text;
    return (loaded && strlen(loaded) == size && memcmp(loaded, text, size) == 0) ||
           has_hash(draft, gobo_hash(GOBO_HASH_SEED, text, size));
}
