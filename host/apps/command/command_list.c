/* gobo list: task types or an effect file, as text or JSON. Only the latter needs a device. */
#include "command/commands.h"
#include "command/effect_bench.h"
#include "command/json.h"
#include "command/messages.h"
#include "command/progress.h"

#include <gobo/plugins.h>
#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

static const char *const kinds[] = {"texture", "buffer",   "objects", "camera",
                                    "light",   "material", "value"};
static const char *const param_types[] = {"float", "int",  "bool",   "vector",
                                          "color", "enum", "string", "file"};
static const char *const families[] = {"unorm", "ufloat", "float", "uint", "depth"};

#define NAME_IN(names, index) ((index) < GOBO_COUNT(names) ? (names)[index] : "unknown")

static const gobo_port *port_at(const gobo_tables *tables, uint32_t index)
{
    return (const gobo_port *)((const char *)tables->ports + (size_t)index * tables->port_stride);
}

static const gobo_param *param_at(const gobo_tables *tables, uint32_t index)
{
    return (const gobo_param *)((const char *)tables->params +
                                (size_t)index * tables->param_stride);
}

static bool has_components(const gobo_param *param)
{
    return param->type == GOBO_PARAM_VECTOR || param->type == GOBO_PARAM_COLOR;
}

static gobo_library_info library_of(const gobo_plugins *plugins, const gobo_type_info *type)
{
    static const char *const none[] = {NULL};
    gobo_library_info library = {.size = sizeof library};
    for (uint32_t i = 0; gobo_plugins_library(plugins, i, &library); i++)
        if (strcmp(library.file, type->file) == 0)
            return library;
    return (gobo_library_info){.author = "",
                               .license = "",
                               .url = "",
                               .required_plugins = none,
                               .offers = none,
                               .required_extensions = none,
                               .required_features = none,
                               .optional_features = none};
}

/* Empty for 0. */
static gobo_error abi_text(uint32_t abi)
{
    gobo_error text = {""};
    if (abi)
        gobo_error_format(&text, "%u.%u", abi >> 16, abi & UINT16_MAX);
    return text;
}

/* ---- Text ---- */

static void print_names(const char *title, const char *const *names)
{
    for (size_t i = 0; names[i]; i++)
        printf("%s%s%s", i ? ", " : title, names[i], names[i + 1] ? "" : "\n");
}

static void print_needs(const gobo_library_info *library)
{
    const char *const facts[][2] = {
        {"Author", library->author}, {"Licence", library->license}, {"Address", library->url}};
    for (uint32_t i = 0; i < GOBO_COUNT(facts); i++)
        if (*facts[i][1])
            printf("  %s %s\n", facts[i][0], facts[i][1]);
    print_names("  Offers ", library->offers);
    if (library->required_abi)
        printf("  Requires ABI %s\n", abi_text(library->required_abi).message);
    print_names("  Requires ", library->required_extensions);
    print_names("  Requires the plugins ", library->required_plugins);
    print_names("  Requires of the device ", library->required_features);
    print_names("  Can use of the device ", library->optional_features);
}

/* Leaves the cursor where the row's details go. */
static void print_row(const char *name, const char *doc)
{
    if (*doc)
        printf("    %-18s %s\n", name, doc);
    printf("    %-18s ", *doc ? "" : name);
}

static void print_port(const gobo_port *port)
{
    print_row(port->name, port->doc);
    printf("%s%s", port->flags & GOBO_PORT_OPTIONAL ? "optional " : "", NAME_IN(kinds, port->kind));
    if (port->meaning && *port->meaning)
        printf(" of %s", port->meaning);
    const char *separator = "; formats: ";
    for (uint32_t i = 0; i < GOBO_COUNT(families); i++) {
        if (port->formats >> i & 1) {
            printf("%s%s", separator, families[i]);
            separator = ", ";
        }
    }
    if (port->fallback && *port->fallback)
        printf("; default: %s", port->fallback);
    putchar('\n');
}

static void print_ports(const gobo_tables *tables, bool outputs)
{
    const char *heading = outputs ? "  Outputs\n" : "  Inputs\n";
    for (uint32_t i = 0; i < tables->port_count; i++) {
        if (((port_at(tables, i)->flags & GOBO_PORT_OUTPUT) != 0) == outputs) {
            fputs(heading, stdout);
            heading = "";
            print_port(port_at(tables, i));
        }
    }
}

static void print_param(const gobo_param *param)
{
    print_row(param->name, param->doc);
    if (param->type != GOBO_PARAM_ENUM)
        fputs(NAME_IN(param_types, param->type), stdout);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        printf("%s%s", i ? " | " : "", param->choices[i]);
    if (has_components(param))
        printf(" of %u", param->components);
    if (param->min != param->max)
        printf(", %g to %g", param->min, param->max);
    if (param->initial && *param->initial)
        printf("; default: %s", param->initial);
    puts(param->flags & GOBO_PARAM_REBUILD ? "; a change rebuilds" : "");
}

static void print_type(const gobo_plugins *plugins, const gobo_type_info *type)
{
    printf("%s: %s\n  From %s (%s%s%s)\n", type->id, type->doc, type->file, type->plugin,
           *type->version ? " " : "", type->version);
    gobo_library_info library = library_of(plugins, type);
    print_needs(&library);
    if (type->stage)
        printf("  Stage %s, priority %d\n", type->stage, type->priority);
    print_ports(&type->tables, false);
    print_ports(&type->tables, true);
    if (type->tables.param_count)
        puts("  Parameters");
    for (uint32_t i = 0; i < type->tables.param_count; i++)
        print_param(param_at(&type->tables, i));
}

/* Libraries that have no task type, and only offer extensions. */
static void print_providers(const gobo_plugins *plugins)
{
    gobo_library_info library = {.size = sizeof library};
    for (uint32_t i = 0; gobo_plugins_library(plugins, i, &library); i++) {
        bool is_listed = false;
        gobo_type_info type = {.size = sizeof type};
        for (uint32_t j = 0; !is_listed && gobo_plugins_type(plugins, j, &type); j++)
            is_listed = strcmp(type.file, library.file) == 0;
        if (is_listed || !*library.offers)
            continue;
        printf("\nThe plugin %s has no task type\n  From %s\n", library.name, library.file);
        print_needs(&library);
    }
}

/* The names that `gobo uninstall` takes. */
static void print_installed(void)
{
    char *folder = gobo_plugins_user_folder();
    gobo_arena arena = {0};
    gobo_paths names = {0};
    if (folder)
        gobo_folder_list(folder, &arena, &names, NULL);
    for (uint32_t i = 0, shown = 0; i < names.count; i++) {
        if (*names.items[i] == '.')
            continue;
        if (!shown++)
            printf("\nInstalled in %s\n", folder);
        printf("  %s\n", names.items[i]);
    }
    free(names.items);
    gobo_arena_free(&arena);
    gobo_free(folder);
}

/* ---- JSON ---- */

static json_t *names_json(const char *const *names)
{
    json_t *list = json_array();
    for (size_t i = 0; names && names[i]; i++)
        gobo_json_append(&list, gobo_json_text(names[i]));
    return list;
}

static json_t *port_json(const gobo_port *port)
{
    json_t *formats = json_array();
    for (uint32_t i = 0; i < GOBO_COUNT(families); i++)
        if (port->formats >> i & 1)
            gobo_json_append(&formats, json_string(families[i]));
    /* clang-format off */
    return json_pack("{so ss ss sb so so so so}",
        "name", gobo_json_text(port->name),
        "direction", port->flags & GOBO_PORT_OUTPUT ? "output" : "input",
        "kind", NAME_IN(kinds, port->kind),
        "optional", (port->flags & GOBO_PORT_OPTIONAL) != 0,
        "meaning", gobo_json_text(port->meaning),
        "formats", formats,
        "default", gobo_json_text(port->fallback),
        "doc", gobo_json_text(port->doc));
    /* clang-format on */
}

/* Null where there is no limit; JSON has no infinity. */
static json_t *limit_json(const gobo_param *param, double limit)
{
    return param->min != param->max && isfinite(limit) ? json_real(limit) : json_null();
}

static json_t *param_json(const gobo_param *param)
{
    bool text = param->type == GOBO_PARAM_STRING || param->type == GOBO_PARAM_FILE;
    /* clang-format off */
    return json_pack("{so ss si so so so so sb so}",
        "name", gobo_json_text(param->name),
        "type", NAME_IN(param_types, param->type),
        "components", has_components(param) ? (int)param->components : 1,
        "default", gobo_json_text(param->initial),
        "min", limit_json(param, param->min),
        "max", limit_json(param, param->max),
        "choices", names_json(param->choices),
        "rebuild", text || param->flags & GOBO_PARAM_REBUILD,
        "doc", gobo_json_text(param->doc));
    /* clang-format on */
}

static json_t *type_json(const gobo_plugins *plugins, const gobo_type_info *type)
{
    gobo_library_info library = library_of(plugins, type);
    json_t *ports = json_array(), *params = json_array();
    for (uint32_t i = 0; i < type->tables.port_count; i++)
        gobo_json_append(&ports, port_json(port_at(&type->tables, i)));
    for (uint32_t i = 0; i < type->tables.param_count; i++)
        gobo_json_append(&params, param_json(param_at(&type->tables, i)));
    /* clang-format off */
    return json_pack("{so so so si so so so so so so so so so so so so so so}",
        "id", gobo_json_text(type->id),
        "doc", gobo_json_text(type->doc),
        "stage", gobo_json_text(type->stage),
        "priority", (int)type->priority,
        "plugin", gobo_json_text(type->plugin),
        "version", gobo_json_text(type->version),
        "file", gobo_json_text(type->file),
        "author", gobo_json_text(library.author),
        "license", gobo_json_text(library.license),
        "url", gobo_json_text(library.url),
        "required_abi", gobo_json_text(abi_text(library.required_abi).message),
        "required_plugins", names_json(library.required_plugins),
        "offers", names_json(library.offers),
        "required_extensions", names_json(library.required_extensions),
        "required_features", names_json(library.required_features),
        "optional_features", names_json(library.optional_features),
        "ports", ports,
        "params", params);
    /* clang-format on */
}

/* ---- The command ---- */

/* An effect is described as its type is, with its task's name and with what its file adds. */
static bool list_effect(const gobo_options *options, gobo_error *error)
{
    gobo_effect_bench bench;
    const char *task = gobo_effect_bench_open(&bench, options, error)
                           ? gobo_effect_bench_load(&bench, options->subject, error)
                           : NULL;
    const gobo_renderer *renderer = bench.session.renderer;
    const gobo_plugins *plugins = task ? gobo_renderer_plugins(renderer) : NULL;
    gobo_type_info type = {.size = sizeof type};
    bool ok =
        task && gobo_plugins_find(plugins, gobo_graph_task_type(renderer, task), &type, error);
    gobo_progress_rest();
    if (ok) {
        type.tables.size = sizeof type.tables;
        gobo_graph_task_tables(renderer, task, &type.tables);
    }
    if (ok && options->json) {
        json_t *described = type_json(plugins, &type);
        ok = json_object_set_new(described, "task", gobo_json_text(task)) == 0;
        ok = gobo_json_write(NULL, json_pack("[O]", ok ? described : NULL), error);
        json_decref(described);
    } else if (ok) {
        printf("%s is added as the task '%s', of this type:\n\n", options->subject, task);
        print_type(plugins, &type);
    }
    gobo_session_close(&bench.session);
    return ok;
}

static bool list_one(const gobo_plugins *plugins, const gobo_options *options, gobo_error *error)
{
    gobo_type_info type = {.size = sizeof type};
    const char *name = options->subject;
    if (!gobo_plugins_find(plugins, name, &type, error)) {
        gobo_error unknown = *error;
        if (gobo_stamp_of(name).kind != GOBO_STAMP_MISSING)
            return list_effect(options, error);
        if (gobo_may_name_effect(name) && list_effect(options, error))
            return true;
        if (gobo_error_code(error) == GOBO_ERROR_NOT_FOUND)
            *error = unknown;
        return *gobo_extension_of(name) && gobo_error_prefix(error, "there is no file %s; ", name);
    }
    if (options->json)
        return gobo_json_write(NULL, json_pack("[o]", type_json(plugins, &type)), error);
    print_type(plugins, &type);
    return true;
}

static bool list_all(const gobo_plugins *plugins, const gobo_options *options, gobo_error *error)
{
    json_t *types = options->json ? json_array() : NULL;
    gobo_type_info type = {.size = sizeof type};
    for (uint32_t i = 0; gobo_plugins_type(plugins, i, &type); i++) {
        if (options->json) {
            gobo_json_append(&types, type_json(plugins, &type));
        } else {
            fputs(i ? "\n" : "", stdout);
            print_type(plugins, &type);
        }
    }
    if (!options->json) {
        print_providers(plugins);
        print_installed();
    }
    return !options->json || gobo_json_write(NULL, types, error);
}

static int list(const gobo_options *options)
{
    gobo_renderer_desc desc = {.size = sizeof desc,
                               .plugin_folders = options->plugins.items,
                               .log = gobo_print_log,
                               .log_user = options->quiet ? (void *)options : NULL};
    gobo_error error;
    gobo_plugins *plugins = gobo_plugins_open(&desc, &error);
    bool ok = plugins && (options->subject ? list_one : list_all)(plugins, options, &error);
    gobo_plugins_close(plugins);
    return ok ? gobo_finish_output() : gobo_report_failure(&error);
}

int gobo_command_list(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_LIST, argc, argv, list);
}
