/* The draft: changing it, going back from it, and applying at once what needs no build. */
#include "renderer/internal.h"

#include "plugin/value.h"

#include <stdio.h>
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

bool gobo_renderer_begin_edit(gobo_renderer *renderer, gobo_error *error)
{
    if (!renderer->dirty) {
        if (!(renderer->accepted = gobo_document_copy(renderer->document)))
            return gobo_error_memory(error);
        gobo_setup_copy(&renderer->accepted_setup, &renderer->setup);
    }
    renderer->dirty = true;
    renderer->edits++;
    return true;
}

static void forget_way_back(gobo_renderer *renderer)
{
    gobo_document_destroy(renderer->accepted);
    gobo_setup_clear(&renderer->accepted_setup);
    renderer->accepted = NULL;
    renderer->dirty = false;
}

void gobo_draft_revert(gobo_renderer *renderer)
{
    if (!renderer->accepted)
        return;
    gobo_document *refused = renderer->document;
    renderer->document = renderer->accepted;
    renderer->accepted = refused;
    gobo_setup_copy(&renderer->setup, &renderer->accepted_setup);
    renderer->edits++;
    forget_way_back(renderer);
}

void gobo_renderer_know_graph(gobo_renderer *renderer, const char *text)
{
    uint64_t hash = gobo_hash(GOBO_HASH_SEED, text, strlen(text));
    for (uint32_t i = 0; i < renderer->known_graphs.count; i++)
        if (renderer->known_graphs.items[i] == hash)
            return;
    (void)GOBO_PUSH(renderer->known_graphs, hash); /* without it, a save goes beside the file */
}

bool gobo_draft_inherit(const gobo_renderer *renderer, gobo_document *document, gobo_error *error)
{
    gobo_names known = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < renderer->document->entries.count; i++) {
        gobo_entry *entry = &renderer->document->entries.items[i];
        ok = !entry->type || gobo_names_put(&known, entry->name, entry);
    }
    for (uint32_t i = 0; ok && i < document->entries.count; i++) {
        gobo_entry *entry = &document->entries.items[i];
        const gobo_entry *old = entry->type ? gobo_names_find(&known, entry->name) : NULL;
        bool same = old && gobo_text_equal(old->type, entry->type);
        entry->id = same ? old->id : 0;
        entry->revision = same ? old->revision : 0;
    }
    gobo_names_free(&known);
    return ok || gobo_error_memory(error);
}

void gobo_draft_number(gobo_renderer *renderer, gobo_document *document)
{
    for (uint32_t i = 0; i < document->entries.count; i++)
        if (!document->entries.items[i].id)
            document->entries.items[i].id = ++renderer->last_id;
}

bool gobo_renderer_set_document(gobo_renderer *renderer, gobo_document *document, gobo_error *error)
{
    bool ok =
        gobo_draft_inherit(renderer, document, error) && gobo_renderer_begin_edit(renderer, error);
    gobo_document_destroy(ok ? renderer->document : document);
    if (ok)
        renderer->document = document;
    return ok;
}

gobo_node *gobo_renderer_node(const gobo_renderer *renderer, const gobo_entry *entry)
{
    char key[16];
    snprintf(key, sizeof key, "#%u", entry->id);
    return renderer->live ? gobo_names_find(&renderer->live->by_key, key) : NULL;
}

/* Also if a sub-task that follows the value needs one. */
static bool needs_build(const gobo_node *node, const gobo_value *value)
{
    for (uint32_t i = 0; node->params && i < node->rows.param_count; i++) {
        const gobo_param *param = &node->rows.params[i];
        if (node->params[i] == value &&
            (param->flags & GOBO_PARAM_REBUILD || param->type >= GOBO_PARAM_STRING))
            return true;
    }
    for (const gobo_node *child = node->first_child; child; child = child->next_sibling)
        if (needs_build(child, value))
            return true;
    return false;
}

static bool is_same_value(const gobo_value *a, const gobo_value *b)
{
    return a->v[0] == b->v[0] && a->v[1] == b->v[1] && a->v[2] == b->v[2] && a->v[3] == b->v[3] &&
           a->i == b->i && strcmp(a->text, b->text) == 0;
}

/* An instance can describe parameters of its own, which only a build finds out. */
static bool check_unbuilt(const gobo_renderer *renderer, const gobo_entry *entry, const char *name,
                          const char *text, gobo_error *error)
{
    const gobo_type *type =
        gobo_catalog_find(gobo_modules_catalog(renderer->modules), entry->type, error);
    if (!type)
        return false;
    const gobo_node *node = gobo_renderer_node(renderer, entry);
    bool may_describe = node && node->type == type ? node->instance->described
                                                   : type->vtable.create || type->vtable.init;
    uint32_t index = gobo_param_index(&type->rows, name, error);
    gobo_value value;
    return index == UINT32_MAX ? may_describe
                               : gobo_value_parse(&type->rows.params[index], text, &value, error);
}

bool gobo_renderer_set_param(gobo_renderer *renderer, gobo_entry *entry, const char *name,
                             const char *text, gobo_error *error)
{
    gobo_node *node = renderer->dirty ? NULL : gobo_renderer_node(renderer, entry);
    uint32_t index = node ? gobo_param_index(&node->rows, name, error) : UINT32_MAX;
    gobo_value value = {.text = ""};
    bool removes = !text && gobo_settings_find(&entry->params, name);
    if (node ? index == UINT32_MAX ||
                   !gobo_value_parse(&node->rows.params[index], text, &value, error)
             : !removes && !check_unbuilt(renderer, entry, name, text, error))
        return gobo_error_prefix(error, "task '%s' (%s): ", entry->name, entry->type);

    bool same = node && is_same_value(&value, &node->values[index]);
    bool at_once = node && !needs_build(node, &node->values[index]);
    if (!same && !at_once && !gobo_renderer_begin_edit(renderer, error))
        return false;
    if (!gobo_settings_put(&entry->params, name, text))
        return gobo_error_memory(error);
    if (at_once)
        node->values[index] = value;
    return true;
}

void gobo_renderer_set_disabled(gobo_renderer *renderer, gobo_entry *entry, bool disabled)
{
    gobo_node *node = renderer->dirty ? NULL : gobo_renderer_node(renderer, entry);
    entry->disabled = disabled;
    if (node)
        node->disabled = disabled;
}

/* The build may have dropped settings that no longer fit, and the draft may have changed others. */
static void reconcile(gobo_node *node, gobo_entry *entry)
{
    entry->revision = node->entry->revision;
    node->disabled = entry->disabled;
    gobo_value value;
    for (uint32_t i = entry->params.count; i-- > 0;) {
        const gobo_setting *setting = &entry->params.items[i];
        uint32_t index = gobo_param_index(&node->rows, setting->name, NULL);
        if (index == UINT32_MAX ||
            !gobo_value_parse(&node->rows.params[index], setting->text, &value, NULL))
            gobo_settings_put(&entry->params, setting->name, NULL);
    }
    for (uint32_t i = 0; i < node->rows.param_count; i++) {
        const gobo_param *param = &node->rows.params[i];
        if (!needs_build(node, &node->values[i]) &&
            gobo_value_parse(param, gobo_settings_find(&entry->params, param->name), &value, NULL))
            node->values[i] = value;
    }
}

void gobo_draft_accept(gobo_renderer *renderer, gobo_build *build)
{
    if (renderer->document->text)
        gobo_renderer_know_graph(renderer, renderer->document->text);
    for (uint32_t i = 0; i < build->tasks.count; i++) {
        gobo_node *node = build->tasks.items[i];
        if (node->entry)
            reconcile(
                node,
                &renderer->document->entries.items[node->entry - build->document->entries.items]);
    }
    forget_way_back(renderer);
}
