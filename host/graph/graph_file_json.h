/* What the readers of graph files share. A value that is absent leaves its result as it is. */
#ifndef GOBO_GRAPH_GRAPH_FILE_JSON_H
#define GOBO_GRAPH_GRAPH_FILE_JSON_H

#include "base/json.h"
#include "base/number.h"
#include "graph/document.h"
#include "plugin/value.h"

#include <math.h>

/* As gobo_graph_file_parse, with `read` to fill the document from a root of the right version. */
gobo_document *gobo_graph_file_parse_with(const char *text, size_t size, const char *origin,
                                          bool (*read)(void *user, gobo_document *document,
                                                       json_t *root, gobo_error *error),
                                          void *user, gobo_error *error);
/* Reads "textures", "tasks" and "output". */
bool gobo_graph_file_read_body(gobo_document *document, json_t *root, gobo_error *error);

static inline bool mismatch(const char *key, const char *expected, const json_t *found,
                            gobo_error *error)
{
    static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "a list",
                                        [JSON_TRUE] = "true",
                                        [JSON_FALSE] = "false",
                                        [JSON_NULL] = "null"};
    if (json_is_string(found))
        gobo_error_as(error, MALFORMED, "expected %s, found '%s'", expected,
                      json_string_value(found));
    else if (json_is_number(found))
        gobo_error_as(error, MALFORMED, "expected %s, found %s", expected,
                      gobo_double_text(json_number_value(found)).text);
    else
        gobo_error_as(error, MALFORMED, "expected %s, found %s", expected,
                      kinds[json_typeof(found)]);
    return key && gobo_error_prefix(error, "%s: ", key);
}

/* The value under a key in any letter case. Null counts as absent. */
static inline json_t *member(json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (gobo_text_equal(key, name))
            return json_is_null(value) ? NULL : value;
    }
    return NULL;
}

static inline bool check_keys(json_t *object, const char *const *known, gobo_error *error)
{
    if (!json_is_object(object))
        return mismatch(NULL, "an object", object, error);
    uint32_t seen = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        int32_t index;
        gobo_error why;
        if (!gobo_choice_parse(known, key, &index, &why))
            return gobo_error_as(error, MALFORMED, "unknown key: %s", why.message);
        if (seen & 1u << index)
            return gobo_error_as(error, DUPLICATE, "'%s' is given twice", key);
        seen |= 1u << index;
    }
    return true;
}

static inline bool get_text(json_t *object, const char *key, const char **text, gobo_error *error)
{
    const json_t *value = member(object, key);
    if (value && !json_is_string(value))
        return mismatch(key, "a string", value, error);
    *text = value ? json_string_value(value) : *text;
    return true;
}

static inline bool copy_text(json_t *object, const char *key, char **copy, gobo_error *error)
{
    const char *text = NULL;
    return get_text(object, key, &text, error) &&
           (gobo_text_assign(copy, text) || gobo_error_memory(error));
}

static inline bool get_bool(json_t *object, const char *key, bool *flag, gobo_error *error)
{
    const json_t *value = member(object, key);
    if (value && !json_is_boolean(value))
        return mismatch(key, "true or false", value, error);
    *flag = value ? json_is_true(value) : *flag;
    return true;
}

static inline bool is_whole(const json_t *value, double min, double max)
{
    double number = json_number_value(value);
    return json_is_number(value) && number == floor(number) && number >= min && number <= max;
}

#endif
