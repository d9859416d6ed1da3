/* Reading a sub-graph's file: a graph file with a few more keys. */
#include "graph/subgraph.h"

#include "graph/graph_file.h"
#include "graph/graph_file_json.h"

#include <gobo/sdk.h>

#include <stdlib.h>

const char *gobo_source_split(const char *source, char task[GOBO_LONGEST_NAME + 1])
{
    const char *dot = strrchr(source, '.');
    if (!dot || dot - source > GOBO_LONGEST_NAME)
        return NULL;
    snprintf(task, GOBO_LONGEST_NAME + 1, "%.*s", (int)(dot - source), source);
    return dot + 1;
}

const gobo_exposed *gobo_exposed_find(const gobo_exposed_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (gobo_text_equal(list->items[i].name, name))
            return &list->items[i];
    return NULL;
}

static bool keep(gobo_subgraph *subgraph, const char **text, gobo_error *error)
{
    return !*text || (*text = gobo_arena_print(&subgraph->arena, "%s", *text)) ||
           gobo_error_memory(error);
}

static bool keep_text(gobo_subgraph *subgraph, json_t *object, const char *key, const char **text,
                      gobo_error *error)
{
    return get_text(object, key, text, error) && keep(subgraph, text, error);
}

/* A string, or a list of up to `most`. */
static bool read_links(gobo_subgraph *subgraph, const json_t *links, size_t most, gobo_exposed *row,
                       gobo_error *error)
{
    const char *expected =
        most > 1 ? "TASK.PARAM, or a list of those" : "a source, such as \"task.output\"";
    size_t count = json_is_array(links) ? json_array_size(links) : 1;
    if (!links || !count || count > most)
        return gobo_error_as(error, MALFORMED, "expected %s", expected);
    if (!(row->links = GOBO_NEW(&subgraph->arena, const char *, count)))
        return gobo_error_memory(error);
    for (; row->link_count < count; row->link_count++) {
        const json_t *link = json_is_array(links) ? json_array_get(links, row->link_count) : links;
        if (!(row->links[row->link_count] = json_string_value(link)))
            return mismatch(NULL, expected, link, error);
        if (!keep(subgraph, &row->links[row->link_count], error))
            return false;
    }
    return true;
}

static bool read_input(gobo_subgraph *subgraph, json_t *value, gobo_exposed *row, gobo_error *error)
{
    if (gobo_document_find_texture(subgraph->body, row->name))
        return gobo_error_as(error, DUPLICATE, "a texture has the same name");
    return check_keys(value, GOBO_NAMES("doc", "fallback", "optional"), error) &&
           keep_text(subgraph, value, "fallback", &row->fallback, error) &&
           get_bool(value, "optional", &row->optional, error);
}

static bool read_output(gobo_subgraph *subgraph, json_t *value, gobo_exposed *row,
                        gobo_error *error)
{
    if (!json_is_object(value))
        return read_links(subgraph, value, 1, row, error);
    return check_keys(value, GOBO_NAMES("doc", "from"), error) &&
           read_links(subgraph, member(value, "from"), 1, row, error);
}

static bool read_param(gobo_subgraph *subgraph, json_t *value, gobo_exposed *row, gobo_error *error)
{
    if (json_is_object(value) && !check_keys(value, GOBO_NAMES("doc", "to"), error))
        return false;
    if (!read_links(subgraph, json_is_object(value) ? member(value, "to") : value, GOBO_MOST_WIRES,
                    row, error))
        return false;
    for (uint32_t i = 0; i < row->link_count; i++) {
        char task[GOBO_LONGEST_NAME + 1];
        if (!gobo_source_split(row->links[i], task))
            return gobo_error_as(error, MALFORMED, "expected TASK.PARAM, found '%s'",
                                 row->links[i]);
        if (!gobo_document_find(subgraph->body, task))
            return gobo_error_as(error, UNKNOWN_NAME, "there is no task '%s'", task);
    }
    return true;
}

typedef bool (*row_reader)(gobo_subgraph *subgraph, json_t *value, gobo_exposed *row,
                           gobo_error *error);

static bool read_row(gobo_subgraph *subgraph, const char *name, json_t *value, row_reader read,
                     gobo_exposed_list *list, gobo_error *error)
{
    gobo_exposed row = {name};
    if (read != read_param && gobo_exposed_find(list, name))
        return gobo_error_as(error, DUPLICATE, "it is given twice");
    return gobo_name_check(name, error) && keep(subgraph, &row.name, error) &&
           read(subgraph, value, &row, error) &&
           keep_text(subgraph, value, "doc", &row.doc, error) &&
           (GOBO_PUSH(*list, row) || gobo_error_memory(error));
}

static bool read_rows(gobo_subgraph *subgraph, json_t *root, const char *key, row_reader read,
                      gobo_exposed_list *list, gobo_error *error)
{
    json_t *rows = member(root, key), *value;
    size_t most = read == read_param ? GOBO_MOST_EXPOSED_PARAMS : GOBO_MOST_WIRES;
    if (rows && !json_is_object(rows))
        return mismatch(key, "an object", rows, error);
    if (json_object_size(rows) > most)
        return gobo_error_as(error, LIMIT, "%s: more than the limit of %zu", key, most);
    const char *name;
    json_object_foreach(rows, name, value)
    {
        if (!read_row(subgraph, name, value, read, list, error))
            return gobo_error_prefix(error, "%s: '%.255s': ", key, name);
    }
    return true;
}

static bool check_no_stages(const gobo_document *body, gobo_error *error)
{
    for (uint32_t i = 0; i < body->entries.count; i++)
        if (!body->entries.items[i].type || body->entries.items[i].stage)
            return gobo_error_as(error, MALFORMED,
                                 "tasks[%u] '%s': a sub-graph has no stages; wire its tasks", i,
                                 body->entries.items[i].name);
    return true;
}

static bool read_root(void *user, gobo_document *body, json_t *root, gobo_error *error)
{
    gobo_subgraph *subgraph = user;
    subgraph->body = body;
    const json_t *priority = member(root, "priority");
    if (priority && !is_whole(priority, INT32_MIN, INT32_MAX))
        return mismatch("priority", "a whole number", priority, error);
    subgraph->has_priority = priority != NULL;
    subgraph->priority = (int32_t)json_number_value(priority);
    return check_keys(root,
                      GOBO_NAMES("gobo", "doc", "stage", "priority", "inputs", "params", "textures",
                                 "tasks", "output", "outputs"),
                      error) &&
           gobo_graph_file_read_body(body, root, error) && check_no_stages(body, error) &&
           keep_text(subgraph, root, "doc", &subgraph->doc, error) &&
           keep_text(subgraph, root, "stage", &subgraph->stage, error) &&
           read_rows(subgraph, root, "inputs", read_input, &subgraph->inputs, error) &&
           (!body->output || read_row(subgraph, "output", member(root, "output"), read_output,
                                      &subgraph->outputs, error)) &&
           read_rows(subgraph, root, "outputs", read_output, &subgraph->outputs, error) &&
           read_rows(subgraph, root, "params", read_param, &subgraph->params, error);
}

gobo_subgraph *gobo_subgraph_parse(const char *text, size_t size, const char *path,
                                   gobo_error *error)
{
    gobo_subgraph *subgraph = calloc(1, sizeof *subgraph);
    if (!subgraph) {
        gobo_error_as(error, MEMORY, "%s: out of memory", path);
        return NULL;
    }
    subgraph->body = gobo_graph_file_parse_with(text, size, path, read_root, subgraph, error);
    if (subgraph->body && (gobo_document_set_path(subgraph->body, path) ||
                           gobo_error_as(error, MEMORY, "%s: out of memory", path)))
        return subgraph;
    gobo_subgraph_destroy(subgraph);
    return NULL;
}

void gobo_subgraph_destroy(gobo_subgraph *subgraph)
{
    if (!subgraph)
        return;
    gobo_document_destroy(subgraph->body);
    free(subgraph->inputs.items);
    free(subgraph->outputs.items);
    free(subgraph->params.items);
    gobo_arena_free(&subgraph->arena);
    free(subgraph);
}
