/* Checks what a plugin says about itself, and copies it into structs of this host's size. */
#include "base/text.h"
#include "plugin/module.h"
#include "plugin/value.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#define LOWER_NAME "abcdefghijklmnopqrstuvwxyz0123456789_"
#define ANY_CASE_NAME LOWER_NAME "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    MOST_ROWS = 4096, /* of types, ports, parameters or names in one list */
    LONGEST_NAME = 127,
    LARGEST_BLOCK = 1 << 30,
    /* Rows as ABI 1.0 has them; a later SDK's are longer. */
    LEAST_PORT_STRIDE = offsetof(gobo_port, reserved) + sizeof(uint32_t),
    LEAST_PARAM_STRIDE = offsetof(gobo_param, reserved) + sizeof(uint32_t),
};

/* Replaces a string with its copy, or NULL with `otherwise`. */
static bool keep(gobo_arena *arena, const char **text, const char *otherwise, gobo_error *error)
{
    if (!*text) {
        *text = otherwise;
        return true;
    }
    *text = gobo_arena_print(arena, "%s", *text);
    return *text || gobo_error_memory(error);
}

static bool keep_list(gobo_arena *arena, const char *const **list, gobo_error *error)
{
    if (!*list)
        return true;
    size_t count = 0;
    while ((*list)[count])
        if (++count > MOST_ROWS)
            return gobo_error_as(error, PLUGIN_MISUSE, "a list of names does not end with NULL");
    const char **copy = GOBO_NEW(arena, const char *, count + 1);
    if (!copy)
        return gobo_error_memory(error);
    for (size_t i = 0; i < count; i++) {
        copy[i] = (*list)[i];
        if (!keep(arena, &copy[i], NULL, error))
            return false;
    }
    *list = copy;
    return true;
}

static bool is_name(const char *name, const char *letters)
{
    size_t length = name ? strspn(name, letters) : 0;
    return length && length <= LONGEST_NAME && !name[length];
}

static bool check_port(gobo_port *port, gobo_arena *arena, gobo_error *error)
{
    if (!is_name(port->name, LOWER_NAME))
        return gobo_error_as(error, PLUGIN_MISUSE,
                             "its name must be lower case letters, digits and _");
    if (port->kind > GOBO_VALUE)
        return gobo_error_as(error, PLUGIN_MISUSE, "kind %u is unknown to this host", port->kind);
    bool named_output =
        strcmp(port->name, "output") == 0 || strncmp(port->name, "output_", strlen("output_")) == 0;
    if (named_output && !(port->flags & GOBO_PORT_OUTPUT))
        return gobo_error_as(error, PLUGIN_MISUSE,
                             "it is named as an output, but lacks GOBO_PORT_OUTPUT");
    if (!named_output && (port->flags & GOBO_PORT_OUTPUT))
        return gobo_error_as(error, PLUGIN_MISUSE,
                             "an output must be named 'output' or 'output_*'");
    if (port->kind != GOBO_TEXTURE && port->formats)
        return gobo_error_as(error, PLUGIN_MISUSE, "it has formats, but is no texture");
    return keep(arena, &port->name, NULL, error) && keep(arena, &port->doc, "", error) &&
           keep(arena, &port->meaning, NULL, error) && keep(arena, &port->fallback, NULL, error);
}

static bool check_param(gobo_param *param, gobo_arena *arena, gobo_error *error)
{
    if (!is_name(param->name, ANY_CASE_NAME))
        return gobo_error_as(error, PLUGIN_MISUSE, "its name must be letters, digits and _");
    if (param->type > GOBO_PARAM_FILE)
        return gobo_error_as(error, PLUGIN_MISUSE, "type %u is unknown to this host", param->type);
    if (isnan(param->min) || isnan(param->max) || param->min > param->max)
        return gobo_error_as(error, PLUGIN_MISUSE, "its range, %g to %g, is empty%s", param->min,
                             param->max,
                             param->max == 0 ? "; set `max` too, to INFINITY for no limit" : "");
    if (param->type == GOBO_PARAM_VECTOR || param->type == GOBO_PARAM_COLOR) {
        uint32_t least = param->type == GOBO_PARAM_COLOR ? 3 : 2;
        param->components = param->components ? param->components : 3;
        if (param->components < least || param->components > 4)
            return gobo_error_as(error, PLUGIN_MISUSE, "it has %u components, not %u to 4",
                                 param->components, least);
    }
    if (param->type == GOBO_PARAM_ENUM && (!param->choices || !param->choices[0]))
        return gobo_error_as(error, PLUGIN_MISUSE, "it is an enum with no choices");
    if (!keep(arena, &param->name, NULL, error) || !keep(arena, &param->doc, "", error) ||
        !keep(arena, &param->initial, NULL, error) || !keep_list(arena, &param->choices, error) ||
        !keep_list(arena, &param->aliases, error))
        return false;
    gobo_value value;
    return gobo_value_parse(param, NULL, &value, error) ||
           gobo_error_prefix(error, "its default is wrong: ");
}

/* One of the two tables of a gobo_tables. Rows of both start with their name. */
typedef struct table {
    const char *what;
    const void *known, *added;
    uint32_t known_count, added_count;
    size_t row_size, stride, least_stride;
} table;

static const char *row_name(const void *rows, size_t row_size, uint32_t index)
{
    const char *name;
    memcpy(&name, (const char *)rows + index * row_size, sizeof name);
    return name ? name : "";
}

static bool check_unique(const table *rows, const void *all, gobo_error *error)
{
    gobo_names seen = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < rows->known_count + rows->added_count; i++) {
        const char *name = row_name(all, rows->row_size, i);
        bool taken = false; /* two names may differ only in letter case, as in GLSL */
        for (uint32_t j = *name && gobo_names_find(&seen, name) ? i : 0; j-- > 0 && !taken;)
            taken = strcmp(row_name(all, rows->row_size, j), name) == 0;
        if (taken)
            ok = gobo_error_as(error, DUPLICATE, "two %ss are named '%s'", rows->what, name);
        else
            ok = gobo_names_put(&seen, name, &seen) || gobo_error_memory(error);
    }
    gobo_names_free(&seen);
    return ok;
}

/* The known rows and then the added ones, at this host's row size. */
static void *join(const table *rows, gobo_arena *arena, gobo_error *error)
{
    bool ok = true;
    if (rows->added_count > MOST_ROWS)
        ok = gobo_error_as(error, LIMIT, "%u %ss are more than the limit of %d", rows->added_count,
                           rows->what, MOST_ROWS);
    else if (rows->added_count && !rows->added)
        ok = gobo_error_as(error, PLUGIN_MISUSE, "it counts %u %ss, but their table is NULL",
                           rows->added_count, rows->what);
    else if (rows->added_count && rows->stride < rows->least_stride)
        ok = gobo_error_as(error, PLUGIN_MISUSE, "the stride of its %ss is %zu, not at least %zu",
                           rows->what, rows->stride, rows->least_stride);
    if (!ok)
        return NULL;
    char *all = gobo_arena_alloc(arena, rows->known_count + rows->added_count, rows->row_size);
    if (!all) {
        gobo_error_memory(error);
        return NULL;
    }
    if (rows->known_count)
        memcpy(all, rows->known, rows->known_count * rows->row_size);
    for (uint32_t i = 0; i < rows->added_count; i++)
        memcpy(all + (rows->known_count + i) * rows->row_size,
               (const char *)rows->added + i * rows->stride,
               GOBO_MIN(rows->stride, rows->row_size));
    return check_unique(rows, all, error) ? all : NULL;
}

bool gobo_interface_extend(gobo_interface *rows, const gobo_tables *tables, gobo_arena *arena,
                           gobo_error *error)
{
    if (tables && tables->size < offsetof(gobo_tables, params) + sizeof(void *))
        return gobo_error_as(error, PLUGIN_MISUSE, "its gobo_tables has a size of %u",
                             tables->size);
    gobo_tables added;
    gobo_struct_read(&added, sizeof added, tables);
    gobo_port *ports =
        join(&(table){"port", rows->ports, added.ports, rows->port_count, added.port_count,
                      sizeof(gobo_port), added.port_stride, LEAST_PORT_STRIDE},
             arena, error);
    if (!ports)
        return false;
    gobo_param *params =
        join(&(table){"parameter", rows->params, added.params, rows->param_count, added.param_count,
                      sizeof(gobo_param), added.param_stride, LEAST_PARAM_STRIDE},
             arena, error);
    if (!params)
        return false;

    gobo_interface all = {ports, params, rows->port_count + added.port_count,
                          rows->param_count + added.param_count};
    for (uint32_t i = rows->port_count; i < all.port_count; i++) {
        const char *name = row_name(ports, sizeof *ports, i);
        if (!check_port(&ports[i], arena, error))
            return gobo_error_prefix(error, "port '%s': ", name);
    }
    for (uint32_t i = rows->param_count; i < all.param_count; i++) {
        const char *name = row_name(params, sizeof *params, i);
        if (!check_param(&params[i], arena, error))
            return gobo_error_prefix(error, "parameter '%s': ", name);
    }
    *rows = all;
    return true;
}

static bool check_vtable(gobo_task_type *vtable, gobo_arena *arena, gobo_error *error)
{
    if (!is_name(vtable->id, LOWER_NAME "."))
        return gobo_error_as(error, PLUGIN_MISUSE,
                             "its id must be lower case letters, digits, _ and .");
    if (!vtable->record)
        return gobo_error_as(error, PLUGIN_MISUSE, "it has no `record`");
    if (vtable->state_size > LARGEST_BLOCK || vtable->build_size > LARGEST_BLOCK)
        return gobo_error_as(error, PLUGIN_MISUSE, "its state_size or build_size is above 1 GiB");
    return keep(arena, &vtable->id, NULL, error) && keep(arena, &vtable->doc, "", error) &&
           keep(arena, &vtable->stage, NULL, error);
}

static bool describe_types(gobo_module *module, gobo_arena *arena, gobo_error *error)
{
    const gobo_task_type *const *theirs = module->library.plugin.types;
    uint32_t count = 0;
    while (theirs && theirs[count])
        if (++count > MOST_ROWS)
            return gobo_error_as(error, PLUGIN_MISUSE,
                                 "its list of task types does not end with NULL");
    if (!count && !module->offer_count)
        return gobo_error_as(error, PLUGIN_MISUSE, "it describes no task type and no extension");
    gobo_type *types = GOBO_NEW(arena, gobo_type, count);
    if (!types)
        return gobo_error_memory(error);

    for (uint32_t i = 0; i < count; i++) {
        gobo_type *type = &types[i];
        if (theirs[i]->size < offsetof(gobo_task_type, allocated))
            return gobo_error_as(error, PLUGIN_MISUSE,
                                 "task type %u has a size of %u, not that of its struct", i,
                                 theirs[i]->size);
        gobo_struct_read(&type->vtable, sizeof type->vtable, theirs[i]);
        type->library = &module->library;
        const char *id = type->vtable.id ? type->vtable.id : "";
        if (!check_vtable(&type->vtable, arena, error) ||
            !gobo_interface_extend(&type->rows, type->vtable.tables, arena, error))
            return gobo_error_prefix(error, "task type '%s': ", id);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(types[earlier].vtable.id, id) == 0)
                return gobo_error_as(error, DUPLICATE, "two task types have the id '%s'", id);
    }
    module->types = types;
    module->type_count = count;
    return true;
}

static bool describe_offers(gobo_module *module, gobo_arena *arena, gobo_error *error)
{
    const gobo_extension *const *theirs = module->library.plugin.extensions;
    uint32_t count = 0;
    while (theirs && theirs[count])
        if (++count > MOST_ROWS)
            return gobo_error_as(error, PLUGIN_MISUSE,
                                 "its list of extensions does not end with NULL");
    gobo_offer *offers = GOBO_NEW(arena, gobo_offer, count);
    module->offer_ids = GOBO_NEW(arena, const char *, count + 1);
    if (!offers || !module->offer_ids)
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        gobo_extension *extension = &offers[i].extension;
        gobo_struct_read(extension, sizeof *extension, theirs[i]);
        if (!is_name(extension->id, LOWER_NAME "./") || !extension->table ||
            extension->build_size > LARGEST_BLOCK)
            return gobo_error_as(error, PLUGIN_MISUSE,
                                 "extension %u needs a table, a build_size of at most 1 GiB, and "
                                 "an id of lower case letters, digits, _, . and /",
                                 i);
        offers[i].theirs = theirs[i];
        offers[i].library = &module->library;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(offers[earlier].extension.id, extension->id) == 0)
                return gobo_error_as(error, DUPLICATE, "it offers the extension '%s' twice",
                                     extension->id);
        if (!keep(arena, &extension->id, NULL, error))
            return false;
        module->offer_ids[i] = extension->id;
    }
    module->offers = offers;
    module->offer_count = count;
    return true;
}

static bool describe_plugin(gobo_module *module, const gobo_plugin *theirs, gobo_arena *arena,
                            gobo_error *error)
{
    enum {
        MINOR_BITS = 16,
        MINOR_MASK = 0xffff
    };
    if (!theirs)
        return gobo_error_as(error, UNSUPPORTED,
                             "it needs a newer host: it declined this one's ABI, %u.%u",
                             GOBO_ABI >> MINOR_BITS, GOBO_ABI & MINOR_MASK);
    if (theirs->size < offsetof(gobo_plugin, required_extensions))
        return gobo_error_as(error, PLUGIN_MISUSE,
                             "its gobo_plugin has a size of %u, not that of the struct",
                             theirs->size);
    gobo_plugin *plugin = &module->library.plugin;
    gobo_struct_read(plugin, sizeof *plugin, theirs);
    if (plugin->required_abi > GOBO_ABI)
        return gobo_error_as(error, UNSUPPORTED,
                             "it needs a newer host, with ABI %u.%u; this one has %u.%u",
                             plugin->required_abi >> MINOR_BITS, plugin->required_abi & MINOR_MASK,
                             GOBO_ABI >> MINOR_BITS, GOBO_ABI & MINOR_MASK);
    if (plugin->context_size > LARGEST_BLOCK)
        return gobo_error_as(error, PLUGIN_MISUSE, "its context_size is above 1 GiB");
    return describe_offers(module, arena, error) && describe_types(module, arena, error) &&
           keep(arena, &plugin->name,
                module->type_count ? module->types[0].vtable.id : module->offers[0].extension.id,
                error) &&
           keep(arena, &plugin->version, "", error) && keep(arena, &plugin->author, "", error) &&
           keep(arena, &plugin->license, "", error) && keep(arena, &plugin->url, "", error) &&
           keep_list(arena, &plugin->required_plugins, error) &&
           keep_list(arena, &plugin->required_extensions, error) &&
           keep_list(arena, &plugin->required_features, error) &&
           keep_list(arena, &plugin->optional_features, error);
}

gobo_module *gobo_module_describe(const gobo_plugin *plugin, const gobo_module_file *file,
                                  gobo_arena *arena, gobo_error *error)
{
    gobo_module *module = GOBO_NEW(arena, gobo_module, 1);
    if (!module) {
        gobo_error_memory(error);
        return NULL;
    }
    module->file = *file;
    module->library.path = file->path;
    return describe_plugin(module, plugin, arena, error) ? module : NULL;
}
