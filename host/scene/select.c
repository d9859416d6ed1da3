/* Choosing objects by name or by `extras`. gobo/ext/scene_data.h has the syntax of a query. */
#include "scene/private.h"

#include "base/number.h"
#include "base/text.h"

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUERY = 4096
};

/* What a term can look at. */
enum {
    NODES = 1 << 0,
    MESHES = 1 << 1,
    MATERIALS = 1 << 2,
};

/* What the terms have found out about a node, a mesh or a material. */
enum {
    CHOSEN = 1 << 0,
    REMOVED = 1 << 1,
    INHERITED = 1 << 2, /* a node has the marks of those above it */
};

typedef struct query_term {
    uint8_t mark, subjects;
    const char *key;     /* in `extras`; NULL: the name */
    const char *pattern; /* NULL: the member need only be true */
} query_term;

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* After a mismatch, only the latest * needs to take more, so the time is at most quadratic. */
static bool matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        const char *plain = pattern + (pattern[0] == '\\' && pattern[1]);
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?') {
            pattern++;
            text = next_character(text);
        } else if (lower(*plain) == lower(*text)) {
            pattern = plain + 1;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = star_end = next_character(star_end);
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static const json_t *member_at(const json_t *json, const char *key)
{
    for (const char *dot; json && !json_object_get(json, key) && (dot = strchr(key, '.'));
         key = dot + 1)
        json = json_object_getn(json, key, (size_t)(dot - key));
    return json_object_get(json, key);
}

static bool value_matches(const char *pattern, const json_t *value)
{
    if (!pattern)
        return value && !json_is_null(value) && !json_is_false(value) &&
               !(json_is_number(value) && json_number_value(value) == 0);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (value_matches(pattern, json_array_get(value, i)))
            return true;
    double wanted;
    if (json_is_number(value) && gobo_numbers_read(pattern, &wanted, 1))
        return wanted == json_number_value(value);
    if (json_is_boolean(value))
        return matches(pattern, json_is_true(value) ? "true" : "false");
    return json_is_string(value) ? matches(pattern, json_string_value(value))
                                 : value && strcmp(pattern, "*") == 0;
}

static uint8_t mark_for(const query_term *term, const char *name, const json_t *extras)
{
    bool found = term->key ? value_matches(term->pattern, member_at(extras, term->key))
                           : matches(term->pattern, name ? name : "");
    return found ? term->mark : 0;
}

/* Ends the text at the first `separator` that no \ precedes. Returns what follows it, or NULL. */
static char *split(char *text, char separator)
{
    for (; *text && *text != separator; text++)
        text += text[0] == '\\' && text[1];
    if (!*text)
        return NULL;
    *text = 0;
    return text + 1;
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t end = strlen(text);
    while (end && strchr(" \t", text[end - 1]) && (end < 2 || text[end - 2] != '\\'))
        text[--end] = 0;
    return text;
}

static bool read_term(char *text, query_term *term, gobo_error *error)
{
    text = trim(text);
    *term = (query_term){.mark = *text == '!' ? REMOVED : CHOSEN, .subjects = NODES};
    text += *text == '!';
    char *pattern = split(text, '=');
    text = trim(text);
    term->pattern = pattern ? trim(pattern) : NULL;
    if (strncmp(text, "extras.", strlen("extras.")) == 0 && text[strlen("extras.")]) {
        term->key = text + strlen("extras.");
        term->subjects = NODES | MESHES | MATERIALS;
    } else if (!pattern) {
        term->pattern = text;
        return *text || gobo_error_as(error, MALFORMED, "it has an empty term");
    } else if (gobo_text_equal(text, "mesh") || gobo_text_equal(text, "material")) {
        term->subjects = gobo_text_equal(text, "mesh") ? MESHES : MATERIALS;
    } else if (!gobo_text_equal(text, "node")) {
        return gobo_error_as(error, MALFORMED,
                             "expected node, mesh, material or extras.KEY before =, found '%s'",
                             text);
    }
    return true;
}

/* `marks` has the nodes, then the meshes, then the materials. */
static void apply_term(const gobo_scene *scene, const query_term *term, uint8_t *marks)
{
    for (uint32_t i = 0; term->subjects & NODES && i < scene->nodes.count; i++)
        if (!scene->nodes.items[i].removed)
            marks[i] |= mark_for(term, scene->nodes.items[i].name, scene->nodes.items[i].extras);
    marks += scene->nodes.count;
    for (uint32_t i = 0; term->subjects & MESHES && i < scene->meshes.count; i++)
        marks[i] |= mark_for(term, scene->meshes.items[i].name, scene->meshes.items[i].extras);
    marks += scene->meshes.count;
    const gobo_material_data *materials = scene->data.materials.items;
    for (uint32_t i = 0; term->subjects & MATERIALS && i < scene->data.materials.count; i++)
        marks[i] |= mark_for(term, materials[i].values.name, materials[i].extras);
}

/* With `marks`, it applies each term too. `everything` tells that every term removes. */
static bool read_query(const gobo_scene *scene, const char *query, uint8_t *marks, bool *everything,
                       gobo_error *error)
{
    char copy[LONGEST_QUERY];
    if (strlen(query) >= sizeof copy)
        return gobo_error_as(error, LIMIT, "a query has more than %d bytes", LONGEST_QUERY - 1);
    memcpy(copy, query, strlen(query) + 1);
    *everything = true;
    for (char *text = copy, *rest; text; text = rest) {
        rest = split(text, ',');
        query_term term;
        if (!read_term(text, &term, error))
            return gobo_error_prefix(error, "the query '%s': ", query);
        *everything &= term.mark == REMOVED;
        if (marks)
            apply_term(scene, &term, marks);
    }
    return true;
}

/* Each node is visited once, since the walk up ends at one that has its marks already. */
static void inherit(const gobo_scene *scene, uint8_t *marks, uint32_t node, uint32_t *path)
{
    uint32_t length = 0;
    for (; node != GOBO_NO_INDEX && !(marks[node] & INHERITED);
         node = scene->nodes.items[node].parent)
        path[length++] = node;
    for (uint8_t above = node == GOBO_NO_INDEX ? INHERITED : marks[node]; length--;)
        above = marks[path[length]] |= above;
}

bool gobo_scene_select(const gobo_scene *scene, const char *query, uint64_t *bits,
                       uint32_t capacity, uint32_t *count, gobo_error *error)
{
    bool everything;
    *count = 0;
    if (bits)
        memset(bits, 0, ((size_t)capacity + 63) / 64 * sizeof *bits);
    if (!scene || !bits)
        return read_query(NULL, query, NULL, &everything, error);
    const gobo_scene_data *data = &scene->data;
    size_t nodes = scene->nodes.count, meshes = scene->meshes.count;
    uint32_t *path = calloc(nodes * (sizeof *path + 1) + meshes + data->materials.count, 1);
    if (!path)
        return gobo_error_memory(error);
    uint8_t *marks = (uint8_t *)(path + nodes);
    bool read = read_query(scene, query, marks, &everything, error);
    for (uint32_t i = 0; read && i < GOBO_MIN(data->instances.count, capacity); i++) {
        const gobo_instance_data *instance = &data->instances.items[i];
        const gobo_primitive_data *primitive = &data->primitives.items[instance->primitive];
        inherit(scene, marks, instance->node, path);
        uint8_t found = marks[instance->node] | marks[nodes + primitive->mesh] |
                        marks[nodes + meshes + primitive->material];
        bool chosen = (everything || found & CHOSEN) && !(found & REMOVED);
        bits[i / 64] |= (uint64_t)chosen << i % 64;
        *count += chosen;
    }
    free(path);
    return read;
}

gobo_object_names gobo_scene_object_names(const gobo_scene *scene, uint32_t object)
{
    const gobo_instance_data *instance = &scene->data.instances.items[object];
    const gobo_primitive_data *primitive = &scene->data.primitives.items[instance->primitive];
    const char *node = scene->nodes.items[instance->node].name;
    const char *mesh = scene->meshes.items[primitive->mesh].name;
    const char *material = scene->data.materials.items[primitive->material].values.name;
    return (gobo_object_names){node ? node : "", mesh ? mesh : "", material ? material : ""};
}

bool gobo_scene_get_object(gobo_scene *scene, uint32_t index, gobo_scene_object *object)
{
    const gobo_scene_data *data = scene ? gobo_scene_update(scene, NULL) : NULL;
    if (!data || index >= data->instances.count)
        return false;
    const gobo_instance_data *instance = &data->instances.items[index];
    gobo_object_names names = gobo_scene_object_names(scene, index);
    gobo_scene_object ours = {.node_index = instance->node,
                              .material_index =
                                  data->primitives.items[instance->primitive].material,
                              .node_name = names.node,
                              .mesh_name = names.mesh,
                              .material_name = names.material};
    gobo_struct_write(object, &ours, sizeof ours);
    return true;
}
