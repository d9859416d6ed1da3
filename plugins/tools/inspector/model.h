// One frame's copy of what the host says about the graph. Its pointers last for that frame.
#ifndef INSPECTOR_MODEL_H
#define INSPECTOR_MODEL_H

#include <gobo/ext/inspect.h>
#include <gobo/sdk.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

struct Value {
    gobo_value value;
    bool is_set;
};

struct Task : gobo_inspect_task {
    std::vector<Value> values; // filled on demand
};

struct Pass : gobo_inspect_pass {
    std::vector<gobo_inspect_use> uses;
};

// Edits reach the host only after the frame, so widgets also change this copy.
struct Model {
    explicit Model(gobo_task *caller);

    std::vector<Value> &values(uint32_t task);
    const char *source(uint32_t task, uint32_t port) const;
    void edit(uint32_t kind, const char *task, const char *name = nullptr,
              const char *text = nullptr, uint32_t flags = 0) const;
    void set_control(uint32_t index, double value, const char *text = nullptr);

    gobo_task *self;
    const gobo_inspect_api *api;
    gobo_inspect_graph graph;
    std::vector<Task> tasks;
    std::vector<gobo_inspect_stage> stages;
    std::vector<const char *> textures;
    std::vector<Pass> passes;
    std::vector<gobo_inspect_resource> resources;
    std::vector<gobo_inspect_type> types;
    std::vector<gobo_control> controls;
};

const gobo_port &port_at(const gobo_tables &tables, uint32_t index);
const gobo_param &param_at(const gobo_tables &tables, uint32_t index);

// The index of the row with that name, or GOBO_INSPECT_NONE.
template <typename Row> uint32_t index_of(const std::vector<Row> &rows, const std::string &name)
{
    for (size_t i = 0; i < rows.size(); i++)
        if (name == rows[i].name)
            return static_cast<uint32_t>(i);
    return GOBO_INSPECT_NONE;
}

#endif
