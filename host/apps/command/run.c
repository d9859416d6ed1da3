/* gobo run: tries the graph, and then becomes the program, with the Vulkan layer switched on. */
#include "command/commands.h"
#include "command/messages.h"
#include "command/shell.h"
#include "layer/graph.h"

#ifdef __linux__
#include <gobo/launch.h>
#include <gobo/plugins.h>
#include <gobo/sdk.h>

#include <stdlib.h>

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

enum {
    TRIAL_SIDE = 64
};

/* The layer's options. Programs change their working directory, so its paths are absolute. */
typedef struct line {
    gobo_arena arena;
    const char *text;              /* NULL once memory has run out */
    const gobo_renderer *renderer; /* NULL: there is no device to try the graph on */
} line;

static void add_option(line *it, const char *name, const char *value)
{
    if (!value || !it->text)
        return;
    const char *word = gobo_shell_quote(&it->arena, value);
    it->text = word ? gobo_arena_print(&it->arena, "%s %s=%s", it->text, name, word) : NULL;
}

static void add_flag(line *it, const char *name, bool given)
{
    if (given && it->text)
        it->text = gobo_arena_print(&it->arena, "%s %s", it->text, name);
}

/* The path is what follows the first `skip` bytes. */
static void add_path(line *it, const char *name, const char *value, size_t skip)
{
    const char *path = gobo_path_absolute(&it->arena, value + skip);
    value = path ? gobo_arena_print(&it->arena, "%.*s%s", (int)skip, value, path) : NULL;
    it->text = value ? it->text : NULL;
    add_option(it, name, value);
}

static const char *part_of(line *it, const char *text, size_t length)
{
    const char *part = gobo_arena_print(&it->arena, "%.*s", (int)length, text);
    it->text = part ? it->text : NULL;
    return part ? part : "";
}

static bool looks_like_path(const char *text)
{
    return strpbrk(text, "./") != NULL;
}

/* As for the other commands, a task type comes before a file or folder of that name. */
static bool adds_file(line *it, const char *argument)
{
    gobo_type_info type = {.size = sizeof type};
    const char *what = part_of(it, argument, strcspn(argument, "@"));
    return it->renderer ? !gobo_plugins_find(gobo_renderer_plugins(it->renderer), what, &type, NULL)
                        : looks_like_path(what);
}

static bool sets_file(line *it, const char *argument)
{
    char *task = (char *)part_of(it, argument, strcspn(argument, "=")), *dot = strrchr(task, '.');
    gobo_tables tables = {.size = sizeof tables};
    if (dot)
        *dot = 0;
    if (!dot || !it->renderer || !gobo_graph_task_tables(it->renderer, task, &tables))
        return false;
    for (uint32_t i = 0; i < tables.param_count; i++)
        if (gobo_text_equal(tables.params[i].name, dot + 1))
            return tables.params[i].type == GOBO_PARAM_FILE && strchr(argument, '=')[1];
    return false;
}

static void add_each(line *it, const char *name, const gobo_words *words)
{
    for (uint32_t i = 0; i < words->count; i++)
        add_option(it, name, words->items[i]);
}

static void write_options(line *it, const gobo_options *options)
{
    bool is_file = options->graph && looks_like_path(options->graph);
    if (is_file)
        add_path(it, "--graph", options->graph, 0);
    else
        add_option(it, "--graph", options->graph);
    if (options->save || !is_file)
        add_path(it, "--save", options->save ? options->save : GOBO_LAYER_SAVED_GRAPH, 0);
    for (uint32_t i = 0; i < options->plugins.count; i++)
        add_path(it, "--plugins", options->plugins.items[i], 0);
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const char *input = options->inputs.items[i];
        add_path(it, "--input", input, (size_t)(gobo_input_path(input) - input));
    }
    for (uint32_t i = 0; i < options->add.count; i++) {
        if (adds_file(it, options->add.items[i]))
            add_path(it, "--add", options->add.items[i], 0);
        else
            add_option(it, "--add", options->add.items[i]);
    }
    for (uint32_t i = 0; i < options->set.count; i++) {
        const char *setting = options->set.items[i];
        if (sets_file(it, setting))
            add_path(it, "--set", setting, strcspn(setting, "=") + 1);
        else
            add_option(it, "--set", setting);
    }
    add_each(it, "--key", &options->keys);
    add_each(it, "--wire", &options->wire);
    add_each(it, "--enable", &options->enable);
    add_each(it, "--disable", &options->disable);
    add_option(it, "--show", options->show);
    add_option(it, "--effects-key", options->effects_key);
    add_option(it, "--inspector-key", options->inspector_key);
    if (options->ui_scale.given)
        add_option(it, "--ui-scale", gobo_arena_print(&it->arena, "%g", options->ui_scale.v[0]));
    add_flag(it, "--inspect", options->inspect);
    add_flag(it, "--validate", options->validate);
    add_flag(it, "--quiet", options->quiet);
}

static bool try_graph(gobo_renderer *renderer, const gobo_options *options, gobo_error *error)
{
    static uint8_t black[TRIAL_SIDE * TRIAL_SIDE * 4];
    gobo_image picture = {TRIAL_SIDE, TRIAL_SIDE, .pixels = black};
    return gobo_layer_load_graph(renderer, options, error) &&
           gobo_renderer_set_input(renderer, GOBO_LAYER_TEXTURE, &picture, error) &&
           gobo_renderer_set_size(renderer, TRIAL_SIDE, TRIAL_SIDE, error) &&
           gobo_renderer_build(renderer, error);
}

static bool put_first(gobo_arena *arena, const char *variable, const char *item, const char *usual)
{
    const char *rest = getenv(variable);
    rest = rest && *rest ? rest : usual;
    const char *list =
        item ? gobo_arena_print(arena, "%s%s%s", item, *rest ? ":" : "", rest) : NULL;
    return list && gobo_environment_set(variable, list);
}

/* The loader looks for the layer's manifest below each of XDG_DATA_DIRS. */
static bool switch_layer_on(line *it, const gobo_options *options)
{
    gobo_arena *arena = &it->arena;
    return it->text && gobo_environment_set(GOBO_LAYER_ON, "1") &&
           gobo_environment_set(GOBO_LAYER_OPTIONS, it->text) &&
           put_first(arena, "XDG_DATA_DIRS", gobo_path_installed(arena, "share"),
                     "/usr/local/share:/usr/share") &&
           (!options->validate || put_first(arena, "VK_INSTANCE_LAYERS", VALIDATION_LAYER, ""));
}

/* A mistake in the options stops the run here. A device that will not do is for the layer to
 * report, since the program may choose another. */
static int run(const gobo_options *options)
{
    gobo_error error;
    gobo_hotkeys keys;
    if (!options->program) {
        fputs("gobo: name the program, as in 'gobo run --add fxaa -- vkcube'\n", stderr);
        return GOBO_EXIT_USAGE;
    }
    if (!gobo_hotkeys_read(options, &keys, &error))
        return gobo_report_failure(&error), GOBO_EXIT_USAGE;
    gobo_renderer *renderer = gobo_layer_make_renderer(options, NULL, &error);
    bool ok = renderer ? try_graph(renderer, options, &error)
                       : gobo_error_code(&error) == GOBO_ERROR_DEVICE;
    line it = {.text = "", .renderer = renderer};
    if (ok)
        write_options(&it, options);
    gobo_renderer_destroy(renderer);
    if (ok && (switch_layer_on(&it, options) || gobo_error_memory(&error)))
        gobo_process_replace(options->program, &error);
    gobo_arena_free(&it.arena);
    return gobo_report_failure(&error);
}
#else
static int run(const gobo_options *options)
{
    (void)options;
    return gobo_report_failure(&(gobo_error){"run needs Gobo's Vulkan layer, which is for Linux"});
}
#endif

int gobo_command_run(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_RUN, argc, argv, run);
}
