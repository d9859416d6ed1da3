#include "command/edits.h"

#include <gobo/plugins.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool exists(const char *path)
{
    return gobo_stamp_of(path).kind != GOBO_STAMP_MISSING;
}

/* A file's own name may hold an @. Returns the stage, or NULL. */
static const char *split_stage(const char *argument, size_t *length)
{
    const char *at = exists(argument) ? NULL : strrchr(gobo_file_name_of(argument), '@');
    *length = at ? (size_t)(at - argument) : strlen(argument);
    return at ? at + 1 : NULL;
}

static bool was_added_before(const gobo_words *adds, uint32_t index, const char *type,
                             gobo_arena *arena)
{
    for (uint32_t i = 0; i < index; i++) {
        size_t length;
        split_stage(adds->items[i], &length);
        const char *earlier = gobo_arena_print(arena, "%.*s", (int)length, adds->items[i]);
        if (earlier && gobo_text_equal(earlier, type))
            return true;
    }
    return false;
}

/* The first --add of a type that the graph holds under that name takes over that task. */
static bool add_type(gobo_renderer *renderer, const char *type, const char *stage, bool repeated,
                     gobo_arena *arena, gobo_error *error)
{
    const char *present = gobo_graph_task_type(renderer, type);
    if (!repeated && present && gobo_text_equal(present, type))
        return gobo_graph_set_enabled(renderer, type, true, error) &&
               (!stage || gobo_graph_set_stage(renderer, type, stage, error));
    const char *name = type;
    for (unsigned copy = 2; name && gobo_graph_task_type(renderer, name); copy++)
        name = gobo_arena_print(arena, "%s_%u", type, copy);
    return name ? gobo_graph_insert_task(renderer, name, type, stage, error)
                : gobo_error_memory(error);
}

/* A task type comes before a path, since a plugin's project folder has the name of its type. */
static bool add(gobo_renderer *renderer, const gobo_words *adds, uint32_t index, gobo_arena *arena,
                gobo_error *error)
{
    size_t length;
    const char *stage = split_stage(adds->items[index], &length);
    const char *what = gobo_arena_print(arena, "%.*s", (int)length, adds->items[index]);
    if (!what)
        return gobo_error_memory(error);
    gobo_type_info type = {.size = sizeof type};
    gobo_error unknown;
    if (gobo_plugins_find(gobo_renderer_plugins(renderer), what, &type, &unknown))
        return add_type(renderer, what, stage, was_added_before(adds, index, what, arena), arena,
                        error);
    if (gobo_text_equal(gobo_extension_of(what), GOBO_LIBRARY_SUFFIX))
        return gobo_error_as(error, WRONG_KIND,
                             "%s: a plugin is added by its task type, with --plugins naming its "
                             "folder",
                             what);
    bool is_word = gobo_file_name_of(what) == what;
    gobo_error why;
    if (is_word && !gobo_graph_file_type(renderer, what, &why) &&
        gobo_error_code(&why) != GOBO_ERROR_DUPLICATE &&
        gobo_stamp_of(what).kind != GOBO_STAMP_FILE) {
        if (*gobo_extension_of(what))
            gobo_error_prefix(&unknown, "there is no file %s; ", what);
        return gobo_error_copy(error, &unknown);
    }
    return gobo_graph_insert_file(renderer, what, stage, error) != NULL;
}

typedef bool (*assign_fn)(gobo_renderer *renderer, const char *task, const char *member,
                          const char *value, gobo_error *error);

/* `argument` is TASK.MEMBER=VALUE. The task's name may hold dots, as that of a file may. */
static bool assign(gobo_renderer *renderer, assign_fn apply, const char *argument,
                   gobo_arena *arena, gobo_error *error)
{
    char *task = gobo_arena_print(arena, "%s", argument);
    if (!task)
        return gobo_error_memory(error);
    char *value = strchr(task, '=');
    for (char *end = value++; *end == '=' || *end == ' '; end--) /* a dot comes before them */
        *end = 0;
    value += strspn(value, " ");
    char *member = strrchr(task, '.');
    *member++ = 0;
    return apply(renderer, task, member, value, error);
}

static bool wire(gobo_renderer *renderer, const char *task, const char *port, const char *source,
                 gobo_error *error)
{
    return gobo_graph_connect(renderer, task, port, *source ? source : NULL, error);
}

bool gobo_key_option_parse(const char *text, gobo_key_option *parsed)
{
    static const char *const eases[] = {"linear", "smooth", "step"};
    size_t length = strcspn(text, "=");
    if (!text[length] || length >= sizeof parsed->task)
        return false;
    const char *value = text + length + 1;
    while (length && text[length - 1] == ' ')
        length--;
    snprintf(parsed->task, sizeof parsed->task, "%.*s", (int)length, text);
    char *time = strrchr(parsed->task, '@'), *end;
    if (!time)
        return false;
    *time++ = 0;
    char *param = strrchr(parsed->task, '.');
    if (!param || !param[1])
        return false;
    *param++ = 0;
    gobo_key *key = &parsed->key;
    *key = (gobo_key){sizeof *key, 0, param, strtod(time, &end), value + strspn(value, " ")};
    while (*end == ':' && key->ease < 3 && !gobo_text_equal(end + 1, eases[key->ease]))
        key->ease++;
    return end > time && isfinite(key->time) && (!*end || *end == ':') && key->ease < 3;
}

/* "camera" is the view's, unless a task has that name. */
static bool add_key(gobo_renderer *renderer, const char *argument, gobo_error *error)
{
    gobo_key_option parsed;
    if (!gobo_key_option_parse(argument, &parsed))
        return gobo_error_as(error, BAD_VALUE, "'%s' is no key", argument);
    bool of_view =
        gobo_text_equal(parsed.task, "camera") && !gobo_graph_task_type(renderer, parsed.task);
    return gobo_graph_set_key(renderer, of_view ? NULL : parsed.task, &parsed.key, error);
}

/* The options that stand for a parameter of a task, which some of them add if it is not there. */
static bool apply_shorthands(gobo_renderer *renderer, const gobo_options *options,
                             gobo_arena *arena, gobo_error *error)
{
    const struct {
        const char *option, *task, *param;
        const gobo_numbers *numbers;
        bool is_vector, adds;
    } rows[] = {
        {"--env-turn", "environment", "turn", &options->env_turn},
        {"--env-blur", "sky", "blur", &options->env_blur},
        {"--sun-direction", "sun", "direction", &options->sun_direction, true, true},
        {"--sun-color", "sun", "color", &options->sun_color, true, true},
        {"--sun-size", "sun", "size", &options->sun_size, false, true},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const double *v = rows[i].numbers->v;
        char value[96];
        if (rows[i].is_vector)
            snprintf(value, sizeof value, "%.9g,%.9g,%.9g", v[0], v[1], v[2]);
        else
            snprintf(value, sizeof value, "%.9g", v[0]);
        if (rows[i].numbers->given &&
            !((!rows[i].adds || add_type(renderer, rows[i].task, NULL, false, arena, error)) &&
              gobo_graph_set_param(renderer, rows[i].task, rows[i].param, value, error)))
            return gobo_error_prefix(error, "%s: ", rows[i].option);
    }
    return !options->ground || add_type(renderer, "ground", NULL, false, arena, error) ||
           gobo_error_prefix(error, "--ground: ");
}

bool gobo_edits_apply(gobo_renderer *renderer, const gobo_options *options, gobo_error *error)
{
    gobo_arena arena = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->add.count; i++)
        ok = add(renderer, &options->add, i, &arena, error) || gobo_error_prefix(error, "--add: ");
    ok = ok && apply_shorthands(renderer, options, &arena, error);
    for (uint32_t i = 0; ok && i < options->wire.count; i++)
        ok = assign(renderer, wire, options->wire.items[i], &arena, error) ||
             gobo_error_prefix(error, "--wire: ");
    for (uint32_t i = 0; ok && i < options->set.count; i++)
        ok = assign(renderer, gobo_graph_set_param, options->set.items[i], &arena, error) ||
             gobo_error_prefix(error, "--set: ");
    for (uint32_t i = 0; ok && i < options->keys.count; i++)
        ok =
            add_key(renderer, options->keys.items[i], error) || gobo_error_prefix(error, "--key: ");
    for (uint32_t i = 0; ok && i < options->enable.count; i++)
        ok = gobo_graph_set_enabled(renderer, options->enable.items[i], true, error) ||
             gobo_error_prefix(error, "--enable: ");
    for (uint32_t i = 0; ok && i < options->disable.count; i++)
        ok = gobo_graph_set_enabled(renderer, options->disable.items[i], false, error) ||
             gobo_error_prefix(error, "--disable: ");
    gobo_arena_free(&arena);
    return ok && (!options->show || gobo_renderer_show(renderer, options->show, error));
}
