/* Wiring a node's inputs, and resolving and checking its outputs. */
#include "graph/internal.h"

#include "graph/missing.h"

#include <string.h>

static bool is_output(const gobo_port *port)
{
    return port->flags & GOBO_PORT_OUTPUT;
}

uint32_t gobo_port_index(const gobo_interface *rows, const char *name, bool output,
                         gobo_error *error)
{
    for (uint32_t i = 0; i < rows->port_count; i++)
        if (is_output(&rows->ports[i]) == output && gobo_text_equal(rows->ports[i].name, name))
            return i;
    gobo_suggestion suggestion = {.wanted = name};
    gobo_error list = {""};
    for (uint32_t i = 0; error && i < rows->port_count; i++) {
        if (is_output(&rows->ports[i]) != output)
            continue;
        gobo_suggestion_offer(&suggestion, rows->ports[i].name);
        gobo_error_format(&list, "%s%s%s", list.message, *list.message ? ", " : "; it has ",
                          rows->ports[i].name);
    }
    gobo_error_as(error, UNKNOWN_NAME, "there is no %s port '%s'%s", output ? "output" : "input",
                  name, suggestion.best ? gobo_suggestion_hint(&suggestion) : list.message);
    return UINT32_MAX;
}

const gobo_port *gobo_node_chain_port(const gobo_node *node)
{
    uint32_t output = gobo_port_index(&node->rows, "output", true, NULL);
    uint32_t input = gobo_port_index(&node->rows, "source", false, NULL);
    input = input == UINT32_MAX ? gobo_port_index(&node->rows, "target", false, NULL) : input;
    return input != UINT32_MAX && output != UINT32_MAX &&
                   node->rows.ports[output].kind == GOBO_TEXTURE
               ? &node->rows.ports[input]
               : NULL;
}

bool gobo_meaning_refines(const char *meaning, const char *general)
{
    size_t length = strlen(general);
    return strncmp(meaning, general, length) == 0 && (!meaning[length] || meaning[length] == '.');
}

static void describe_families(uint32_t families, gobo_error *text)
{
    static const char *const names[] = {"normalised", "unsigned float", "signed float",
                                        "integer",    "depth",          "signed integer"};
    *text->message = 0;
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++)
        if (families >> i & 1)
            gobo_error_format(text, "%s%s%s", text->message, *text->message ? " or " : "",
                              names[i]);
}

static bool meaning_fits(const gobo_port *port, const gobo_res *resource)
{
    return is_output(port) || !port->meaning || !*port->meaning || !*resource->meaning ||
           gobo_meaning_refines(resource->meaning, port->meaning) ||
           gobo_meaning_refines(port->meaning, resource->meaning);
}

static bool format_fits(const gobo_port *port, const gobo_res *resource)
{
    return !port->formats || port->formats & gobo_formats[resource->format].family;
}

bool gobo_port_accepts(const gobo_port *port, const gobo_res *resource)
{
    return resource->kind == port->kind &&
           (port->kind != GOBO_TEXTURE ||
            (format_fits(port, resource) && meaning_fits(port, resource)));
}

static bool check_fit(gobo_node *node, const gobo_port *port, const gobo_res *resource)
{
    const char *side = is_output(port) ? "output" : "input";
    if (resource->kind != port->kind) {
        gobo_node_fail_as(node, WRONG_KIND, "%s '%s' expects a %s, but '%s' is a %s", side,
                          port->name, gobo_kind_name(port->kind), resource->name,
                          gobo_kind_name(resource->kind));
    } else if (port->kind != GOBO_TEXTURE) {
        return true;
    } else if (!format_fits(port, resource)) {
        gobo_error families;
        describe_families(port->formats, &families);
        gobo_node_fail_as(node, WRONG_KIND, "%s '%s' expects a %s format, but '%s' is %s", side,
                          port->name, families.message, resource->name,
                          gobo_formats[resource->format].name);
    } else if (!meaning_fits(port, resource)) {
        gobo_node_fail_as(node, WRONG_KIND, "input '%s' expects %s, but '%s' holds %s", port->name,
                          port->meaning, resource->name, resource->meaning);
    }
    return !*node->failed;
}

static const char *fallback_of(const gobo_port *port)
{
    if (port->fallback && *port->fallback)
        return port->fallback;
    return port->kind == GOBO_CAMERA    ? "view"
           : port->kind == GOBO_OBJECTS ? "scene_objects"
           : port->kind == GOBO_LIGHT   ? "sun"
                                        : NULL;
}

const char *gobo_port_source(const gobo_node *node, const gobo_port *port)
{
    const char *wired = node->entry ? gobo_settings_find(&node->entry->inputs, port->name) : NULL;
    for (const gobo_assignment *wire = node->wires; wire; wire = wire->next)
        if (gobo_text_equal(wire->name, port->name))
            return NULL;
    return wired || port->flags & GOBO_PORT_OPTIONAL ? wired : fallback_of(port);
}

static bool find_source(gobo_node *node, const char *source, gobo_res **found, gobo_error *error)
{
    return node->parent ? gobo_subgraph_source(node->parent, source, found, error)
                        : (*found = gobo_build_source(node->build, source, error)) != NULL;
}

static void wire_by_name(gobo_node *node, const gobo_assignment *wire)
{
    gobo_error error;
    uint32_t port = gobo_port_index(&node->rows, wire->name, false, &error);
    const gobo_node *stand_in = wire->text ? gobo_build_stand_in(node->build, wire->text) : NULL;
    if (port == UINT32_MAX)
        gobo_node_fail_with(node, &error);
    else if (stand_in)
        node->ports[port] = gobo_stand_in_for(stand_in, wire->text, &node->rows.ports[port]);
    else if (wire->resource)
        node->ports[port] = gobo_node_resource(node, wire->resource, wire->name);
    else if (wire->text && !find_source(node, wire->text, &node->ports[port], &error))
        gobo_node_fail_code(node, gobo_error_code(&error), "input '%s': %s", wire->name,
                            error.message);
}

/* A kept wire that fits no port is the likely cause: its port has been renamed. */
static void explain_unwired(const gobo_node *node, gobo_error *error)
{
    gobo_error_as(error, MISSING, "it is required, but nothing is wired to it");
    for (uint32_t i = 0; node->entry && i < node->entry->inputs.count; i++) {
        const char *wired = node->entry->inputs.items[i].name;
        if (gobo_port_index(&node->rows, wired, false, NULL) == UINT32_MAX)
            gobo_error_as(error, MISSING, "%s; the graph wires '%s', which it no longer has",
                          error->message, wired);
    }
}

static void wire_unasked(gobo_node *node, uint32_t index)
{
    const gobo_port *port = &node->rows.ports[index];
    const char *fallback = fallback_of(port);
    bool optional = port->flags & GOBO_PORT_OPTIONAL;
    gobo_error error;
    if (!fallback && !optional)
        explain_unwired(node, &error);
    if (fallback)
        node->ports[index] = gobo_build_source(node->build, fallback, optional ? NULL : &error);
    if (!node->ports[index] && !optional)
        gobo_node_fail_code(node, gobo_error_code(&error), "input '%s' (%s): %s", port->name,
                            gobo_kind_name(port->kind), error.message);
}

bool gobo_node_wire(gobo_node *node, gobo_res *source)
{
    for (uint32_t i = 0; node->entry && i < node->entry->inputs.count; i++) {
        const gobo_setting *input = &node->entry->inputs.items[i];
        if (!gobo_node_tolerates(node, input) ||
            gobo_port_index(&node->rows, input->name, false, NULL) != UINT32_MAX)
            wire_by_name(node, &(gobo_assignment){input->name, input->text});
    }
    for (const gobo_assignment *wire = node->wires; wire; wire = wire->next)
        wire_by_name(node, wire);
    uint32_t chained = source ? gobo_port_index(&node->rows, "source", false, NULL) : UINT32_MAX;
    if (source && (chained == UINT32_MAX || node->ports[chained]))
        chained = gobo_port_index(&node->rows, "target", false, NULL);
    if (chained != UINT32_MAX && !node->ports[chained]) {
        node->ports[chained] = source;
        node->chained = &node->rows.ports[chained];
    }

    for (uint32_t i = 0; i < node->rows.port_count && !*node->failed; i++) {
        if (!is_output(&node->rows.ports[i]) && !node->ports[i])
            wire_unasked(node, i);
        if (node->ports[i])
            check_fit(node, &node->rows.ports[i], node->ports[i]);
    }
    return !*node->failed;
}

static bool has_port(gobo_node *node, uint32_t port, bool output, const char *call)
{
    if (port < node->rows.port_count && node->instance &&
        is_output(&node->rows.ports[port]) == output)
        return true;
    gobo_node_fail(node, "%s: port %u is not one of its %s", call, port,
                   output ? "outputs" : "inputs");
    return false;
}

gobo_resource gobo_api_input(gobo_task *task, uint32_t port)
{
    gobo_node *node = gobo_node_of(task);
    return gobo_node_may(node, GOBO_PHASES_AFTER_DECLARE, "input") &&
                   has_port(node, port, false, "input")
               ? gobo_res_handle(node->ports[port])
               : 0;
}

gobo_resource gobo_api_output(gobo_task *task, uint32_t port)
{
    gobo_node *node = gobo_node_of(task);
    return has_port(node, port, true, "output")
               ? gobo_handle(GOBO_TAG_OUTPUT, node->instance->serial, port)
               : 0;
}

void gobo_api_resolve(gobo_task *task, uint32_t port, gobo_resource handle)
{
    gobo_node *node = gobo_node_of(task);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "resolve") ||
        !has_port(node, port, true, "resolve"))
        return;
    const gobo_port *row = &node->rows.ports[port];
    gobo_res *resource = gobo_node_resource(node, handle, "resolve");
    if (!resource || !check_fit(node, row, resource))
        return;
    if (node->ports[port] && node->ports[port] != resource)
        gobo_node_fail(node, "output '%s' is resolved twice: to '%s', and to '%s'", row->name,
                       node->ports[port]->name, resource->name);
    node->ports[port] = resource;
    if (row->meaning && *row->meaning && !gobo_meaning_refines(resource->meaning, row->meaning))
        resource->meaning = row->meaning;
}

static bool is_input(const gobo_node *node, const gobo_res *resource)
{
    for (uint32_t i = 0; i < node->rows.port_count; i++)
        if (!is_output(&node->rows.ports[i]) && node->ports[i] == resource)
            return true;
    return false;
}

static void check_both_sets(gobo_node *node, uint32_t port, uint32_t first_pass)
{
    const gobo_build *build = node->build;
    bool has_disabled = false, written[2] = {false, false};
    for (uint32_t i = first_pass; i < build->passes.count; i++) {
        const gobo_build_pass *pass = build->passes.items[i];
        bool disabled = pass->flags & GOBO_PASS_WHEN_DISABLED;
        has_disabled |= disabled && !pass->dropped;
        for (const gobo_pass_use *use = pass->uses; use && !pass->dropped; use = use->next)
            written[disabled] |=
                use->resource == node->ports[port] && gobo_access_writes(use->access);
    }
    if (has_disabled && written[0] != written[1])
        gobo_node_fail(node,
                       "output '%s' is written while the task is %s, but not while it is %s; its "
                       "passes and its disabled passes must leave the same outputs",
                       node->rows.ports[port].name, written[0] ? "enabled" : "disabled",
                       written[0] ? "disabled" : "enabled");
}

void gobo_node_check_outputs(gobo_node *node, uint32_t first_pass)
{
    for (uint32_t i = 0; i < node->rows.port_count; i++) {
        const gobo_port *port = &node->rows.ports[i];
        if (is_output(port) && !node->ports[i] && !(port->flags & GOBO_PORT_OPTIONAL))
            gobo_node_fail(
                node, "`record` left output '%s' dangling; resolve it to an input or to a new %s",
                port->name, gobo_kind_name(port->kind));
        else if (is_output(port) && node->ports[i] && !node->parent && !gobo_subgraph_of(node) &&
                 !is_input(node, node->ports[i]))
            check_both_sets(node, i, first_pass);
    }
}
