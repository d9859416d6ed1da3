#include "graph/missing.h"

#include "graph/internal.h"
#include "plugin/version.h"

#include <string.h>

#define OUTPUT_PREFIX "output_"

static const gobo_library no_library = {{.name = "(missing)", .version = ""}, "(missing)"};

static bool is_older(const gobo_plugin *plugin, const gobo_entry *entry)
{
    return entry->plugin && entry->version && strcmp(entry->plugin, plugin->name) == 0 &&
           gobo_version_compare(plugin->version, entry->version) < 0;
}

/* A graph that was made with a newer version goes on asking for that one. */
bool gobo_entry_note_plugin(gobo_entry *entry, const gobo_catalog *catalog)
{
    const gobo_type *type = entry->type ? gobo_catalog_find(catalog, entry->type, NULL) : NULL;
    if (!type || gobo_catalog_is_bundled(catalog, type->library) ||
        is_older(&type->library->plugin, entry))
        return true;
    const gobo_plugin *plugin = &type->library->plugin;
    return gobo_text_assign(&entry->plugin, plugin->name) &&
           gobo_text_assign(&entry->version, *plugin->version ? plugin->version : NULL) &&
           gobo_text_assign(&entry->url, *plugin->url ? plugin->url : NULL);
}

/* "the plugin 'NAME', version V or later (URL)" */
static gobo_error describe_need(const gobo_entry *entry)
{
    gobo_error need;
    gobo_error_format(&need, "the plugin '%s'", entry->plugin);
    if (entry->version)
        gobo_error_format(&need, "%s, version %s or later", need.message, entry->version);
    if (entry->url)
        gobo_error_format(&need, "%s (%s)", need.message, entry->url);
    return need;
}

/* Its ports are the entry's wires, and then "output". */
static gobo_type *make_stand_in(gobo_build *build, const gobo_entry *entry, const char *why)
{
    uint32_t inputs = entry->inputs.count;
    gobo_type *type = gobo_node_alloc(build->host, 1, sizeof *type);
    gobo_port *ports = gobo_node_alloc(build->host, inputs + 1, sizeof *ports);
    if (!type || !ports)
        return NULL;
    for (uint32_t i = 0; i < inputs; i++)
        ports[i] = (gobo_port){entry->inputs.items[i].name, "", .flags = GOBO_PORT_OPTIONAL};
    ports[inputs] = (gobo_port){"output", "", .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL};
    *type = (gobo_type){.vtable = {.id = entry->type, .doc = gobo_node_copy_text(build->host, why)},
                        .rows = {.ports = ports, .port_count = inputs + 1},
                        .library = &no_library,
                        .stands_in = true};
    /* Its usual stage is unknown, and any will do. */
    const gobo_document *document = build->document;
    for (uint32_t i = 0; !type->vtable.stage && i < document->entries.count; i++)
        if (!document->entries.items[i].type)
            type->vtable.stage = document->entries.items[i].name;
    return type;
}

static const gobo_fault *fault_of(const gobo_build *build, const gobo_entry *entry)
{
    const gobo_fault *fault = build->faults;
    while (fault && fault->id != entry->id)
        fault = fault->next;
    return fault;
}

/* A swap that would take away the type of a task that works is still refused. */
static bool may_be_missing(const gobo_build *build, const gobo_node *before)
{
    return build->runtime->passes_missing && (!before || before->type->stands_in);
}

gobo_fault *gobo_build_fault(const gobo_build *build, gobo_arena *arena)
{
    const gobo_node *task = build->culprit;
    if (!task || !task->entry || task->type->stands_in)
        return NULL;
    const gobo_node *before = gobo_build_task_of(build->previous, task->entry);
    bool follows_crash =
        build->previous ? before && before->type->is_for_fault : build->runtime->is_resuming;
    if (!follows_crash && !(build->lacks_type && may_be_missing(build, before)))
        return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < build->nodes.count; i++)
        count += build->nodes.items[i]->instance ? build->nodes.items[i]->instance->files.count : 0;
    gobo_fault *fault = GOBO_NEW(arena, gobo_fault, 1);
    if (!fault || !(fault->files = GOBO_NEW(arena, const char *, count)) ||
        !(fault->why = gobo_arena_print(arena, "task '%s' is passed through: %s", task->entry->name,
                                        build->error.message)))
        return NULL;
    fault->id = task->entry->id;
    fault->next = build->faults;
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        const gobo_node *node = build->nodes.items[i];
        for (uint32_t j = 0; node->top == task && node->instance && j < node->instance->files.count;
             j++)
            if (!(fault->files[fault->file_count++] =
                      gobo_arena_print(arena, "%s", node->instance->files.items[j])))
                return NULL;
    }
    return fault;
}

/* It keeps the task's place, and is made anew when one of the task's files changes. */
static const gobo_type *stand_in_for_fault(gobo_build *build, const gobo_entry *entry,
                                           const gobo_fault *fault)
{
    const gobo_type *real = gobo_catalog_find(build->catalog, entry->type, NULL);
    gobo_type *type = make_stand_in(build, entry, fault->why);
    if (type)
        type->is_for_fault = true;
    if (type && real && real->vtable.stage &&
        gobo_document_find(build->document, real->vtable.stage)) {
        type->vtable.stage = real->vtable.stage;
        type->vtable.priority = real->vtable.priority;
    }
    return type;
}

static void take_over_files(gobo_node *node)
{
    const gobo_fault *fault = fault_of(node->build, node->entry);
    for (uint32_t i = 0; fault && i < fault->file_count; i++) {
        const char *path = gobo_arena_print(&node->instance->arena, "%s", fault->files[i]);
        if (!path || !GOBO_PUSH(node->instance->files, path))
            gobo_node_fail_memory(node);
    }
}

const gobo_type *gobo_entry_type(const gobo_entry *entry, const gobo_catalog *catalog,
                                 gobo_error *why)
{
    const gobo_type *type = gobo_catalog_find(catalog, entry->type, why);
    if (type || !entry->plugin)
        return type;
    if (!gobo_catalog_meets(catalog, entry->plugin, NULL) && !gobo_catalog_has_refusals(catalog))
        gobo_error_as(why, UNKNOWN_NAME, "it needs %s; 'gobo install' adds a plugin",
                      describe_need(entry).message);
    else
        gobo_error_prepend(why, "it needs %s; ", describe_need(entry).message);
    return NULL;
}

const gobo_type *gobo_build_type_for(gobo_build *build, const gobo_entry *entry)
{
    const gobo_fault *fault = fault_of(build, entry);
    if (fault)
        return stand_in_for_fault(build, entry, fault);
    const gobo_node *before = gobo_build_task_of(build->previous, entry);
    gobo_error why;
    const gobo_type *type = gobo_entry_type(entry, build->catalog, &why);
    if (type && is_older(&type->library->plugin, entry) && !(before && before->type == type))
        gobo_logger_say(&build->runtime->logger, GOBO_LOG_WARNING,
                        "task '%s' was made with %s, but %s is version '%s'", entry->name,
                        describe_need(entry).message, type->library->path,
                        type->library->plugin.version);
    if (type)
        return type;
    if (may_be_missing(build, before)) {
        gobo_error_prepend(&why, "task '%s' is passed through: ", entry->name);
        return make_stand_in(build, entry, why.message);
    }
    gobo_node_fail_code(build->host, gobo_error_code(&why), "task '%s': %s", entry->name,
                        why.message);
    return NULL;
}

static gobo_res *input_named(const gobo_node *node, const char *name)
{
    uint32_t port = gobo_port_index(&node->rows, name, false, NULL);
    return port == UINT32_MAX ? NULL : node->ports[port];
}

void gobo_stand_in_record(gobo_node *node, gobo_res *source)
{
    uint32_t inputs = node->entry->inputs.count;
    gobo_port *ports = (gobo_port *)node->type->rows.ports; /* which make_stand_in allocated */
    gobo_res *first = NULL;
    for (uint32_t i = inputs; i-- > 0;) {
        node->ports[i] = gobo_build_source(node->build, node->entry->inputs.items[i].text, NULL);
        ports[i].kind = node->ports[i] ? node->ports[i]->kind : GOBO_TEXTURE;
        first = node->ports[i] ? node->ports[i] : first;
    }
    /* A task that has a target draws on it, and gives it out. */
    gobo_res *const choices[] = {input_named(node, "target"), input_named(node, "source"), source,
                                 first};
    for (size_t i = 0; !node->ports[inputs] && i < sizeof choices / sizeof(gobo_res *); i++)
        node->ports[inputs] = choices[i];
    ports[inputs].kind = node->ports[inputs] ? node->ports[inputs]->kind : GOBO_TEXTURE;
    node->first_pass = node->build->passes.count;
    node->recorded = true;
    take_over_files(node);
}

gobo_res *gobo_stand_in_port(const gobo_node *node, const char *port)
{
    if (gobo_text_equal(port, "output"))
        return node->ports[node->entry->inputs.count];
    bool is_output = strncmp(port, OUTPUT_PREFIX, strlen(OUTPUT_PREFIX)) == 0;
    return input_named(node, is_output ? port + strlen(OUTPUT_PREFIX) : port);
}

gobo_res *gobo_stand_in_for(const gobo_node *node, const char *source, const gobo_port *input)
{
    gobo_res *passed = gobo_stand_in_port(node, strrchr(source, '.') + 1);
    if (passed && gobo_port_accepts(input, passed))
        return passed;
    if (input->kind != GOBO_TEXTURE || input->flags & GOBO_PORT_OPTIONAL ||
        (input->fallback && *input->fallback))
        return NULL;
    return gobo_build_find(node->build, input->formats == GOBO_FORMATS_DEPTH ? "default_depth"
                                                                             : "default_color");
}
