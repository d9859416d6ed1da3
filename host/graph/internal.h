/* What the files that make a build share. */
#ifndef GOBO_GRAPH_INTERNAL_H
#define GOBO_GRAPH_INTERNAL_H

#include "graph/build.h"

#include <gobo/ext/subgraph.h>

enum {
    GOBO_PHASES_AFTER_DECLARE =
        GOBO_PHASE_RECORD | GOBO_PHASE_ALLOCATED | GOBO_PHASE_READY | GOBO_PHASE_FRAME
};

extern const gobo_host_api gobo_host_table;
extern const gobo_graph_api gobo_graph_table;
extern const gobo_subgraph_api gobo_subgraph_table;

/* node.c */
/* Runs one of the type's functions, which may be NULL, in a phase. False if the build has failed.
 */
bool gobo_node_call(gobo_node *node, gobo_phase phase, gobo_status (*function)(gobo_task *task),
                    const char *name);
/* Whether a setting of the node's entry is left out if it does not fit. */
bool gobo_node_tolerates(const gobo_node *node, const gobo_setting *setting);
/* Appends to one of the build's arrays, or fails the node. */
#define GOBO_NODE_PUSH(node, array, ...)                                                           \
    (GOBO_PUSH(array, __VA_ARGS__) || (gobo_node_fail_memory(node), false))

/* providers.c */
/* Takes a reference to the library's context, which it opens if need be. NULL fails the node. */
gobo_context *gobo_context_open(gobo_node *node, const gobo_library *library);
void gobo_context_release(gobo_node *node, gobo_context *context);
/* Whether the catalog has the same providers as the context has used. */
bool gobo_context_is_current(const gobo_context *context, const gobo_catalog *catalog);
const void *gobo_api_extension(gobo_task *task, const char *id);
const gobo_provider *gobo_api_provider(gobo_task *task, const gobo_extension *extension);
gobo_resource gobo_api_add_value(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                                 const char *name, uint64_t bytes);
void *gobo_api_value(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                     gobo_resource handle);

/* instance.c */
void gobo_owned_release(gobo_runtime *runtime, gobo_owned *owned);
void gobo_node_end(gobo_node *node);

/* params.c. Before `init`, only the type's own parameters are known, and others are left. */
bool gobo_node_read_params(gobo_node *node, bool all_known);
/* What the task sees of a parameter. */
const gobo_value *gobo_node_value(const gobo_node *node, uint32_t index);
uint64_t gobo_node_identity(const gobo_node *node);

/* tracks.c */
bool gobo_key_parse(const gobo_interface *rows, const gobo_setting *setting, gobo_track_key *key,
                    gobo_error *error);
/* Makes the tracks of a task of the document, and gives it their values at the build's time. */
void gobo_node_read_keys(gobo_node *node, bool all_known);
void gobo_build_read_camera_keys(gobo_build *build);

/* inputs.c */
void gobo_build_redirect_early_reads(gobo_build *build); /* before the plan is made */
void gobo_build_check_inputs(gobo_build *build);         /* after */

/* lifecycle.c */
void gobo_node_declare(gobo_node *node);
/* `source`, if not NULL, goes to an unwired port "source", or else "target". */
void gobo_node_record(gobo_node *node, gobo_res *source);

/* ports.c */
bool gobo_port_accepts(const gobo_port *port, const gobo_res *resource);
bool gobo_node_wire(gobo_node *node, gobo_res *source);
void gobo_node_check_outputs(gobo_node *node, uint32_t first_pass);
/* The source that an input will be wired to by name, or NULL. */
const char *gobo_port_source(const gobo_node *node, const gobo_port *port);
gobo_res *gobo_build_find(gobo_build *build, const char *name);
gobo_resource gobo_api_input(gobo_task *task, uint32_t port);
gobo_resource gobo_api_output(gobo_task *task, uint32_t port);
void gobo_api_resolve(gobo_task *task, uint32_t port, gobo_resource handle);
gobo_resource gobo_api_find(gobo_task *task, const char *name);

/* resources.c */
gobo_resource gobo_api_add_texture(gobo_task *task, const gobo_texture_desc *theirs);
gobo_resource gobo_api_add_buffer(gobo_task *task, const gobo_buffer_desc *theirs);
gobo_resource gobo_api_add_camera(gobo_task *task, const char *name);
gobo_resource gobo_api_import_texture(gobo_task *task, const gobo_texture_desc *theirs,
                                      uint32_t id);
gobo_resource gobo_api_import_buffer(gobo_task *task, const gobo_buffer_desc *theirs, uint32_t id);
gobo_resource gobo_api_previous(gobo_task *task, gobo_resource history);
void gobo_api_set_meaning(gobo_task *task, gobo_resource texture, const char *meaning);

/* passes.c */
gobo_pass gobo_api_add_pass(gobo_task *task, const gobo_pass_desc *theirs);
void gobo_api_use(gobo_task *task, gobo_pass handle, const gobo_use_desc *theirs);
void gobo_api_add_copy(gobo_task *task, const gobo_pass_desc *theirs, gobo_resource source,
                       gobo_resource target);

/* shared.c */
void gobo_node_require_port_outputs(gobo_node *node);
void gobo_node_check_requirements(gobo_node *node);
void gobo_api_require_scene_output(gobo_task *task, const gobo_scene_output *theirs);
gobo_bool gobo_api_wanted_scene_output(gobo_task *task, uint32_t index, gobo_scene_output *output);
void gobo_api_provide_scene_output(gobo_task *task, const char *name, gobo_resource handle);
gobo_resource gobo_api_provided_scene_output(gobo_task *task, uint32_t index);
void gobo_api_require_global(gobo_task *task, const char *name);
void gobo_api_provide_global(gobo_task *task, const char *name, gobo_resource resource,
                             gobo_sampler sampler);
gobo_resource gobo_api_find_global(gobo_task *task, const char *name);

/* sources.c */
/* What a task has on a port, as a source for later ones. */
gobo_res *gobo_node_port_named(const gobo_node *node, const char *name, gobo_error *error);

/* subgraph_tables.c, for a node whose instance has a sub-graph */
/* Starts its tasks, and adds its ports and parameters to the node's. */
void gobo_subgraph_start(gobo_node *node);
/* Makes its tasks follow the node's parameters. */
void gobo_subgraph_forward(gobo_node *node);
gobo_node *gobo_subgraph_task(const gobo_node *node, const char *name); /* or NULL */

/* subgraph.c. What a name stands for within it. An optional input that is unwired gives NULL. */
bool gobo_subgraph_source(gobo_node *node, const char *source, gobo_res **found, gobo_error *error);

/* subtasks.c */
gobo_task *gobo_api_subtask(gobo_task *task, const char *name, const char *id);
void gobo_api_connect(gobo_task *task, gobo_task *sub, const char *port, gobo_resource resource);
void gobo_api_set_text(gobo_task *task, gobo_task *sub, const char *param, const char *text);
void gobo_api_forward(gobo_task *task, gobo_task *sub, const char *param, const gobo_value *value);
void gobo_api_record_subtask(gobo_task *task, gobo_task *sub, uint32_t flags);
gobo_resource gobo_api_subtask_output(gobo_task *task, gobo_task *sub, const char *port);

#endif
