#include "model.h"

namespace
{

template <typename Info, typename Row>
void read_all(gobo_task *task, gobo_bool (*get)(gobo_task *, uint32_t, Info *),
              std::vector<Row> &rows)
{
    for (auto info = gobo_make<Info>(); get(task, static_cast<uint32_t>(rows.size()), &info);)
        rows.push_back(Row{info});
}

} // namespace

Model::Model(gobo_task *caller)
    : self(caller),
      api(static_cast<const gobo_inspect_api *>(caller->host->extension(caller, GOBO_EXT_INSPECT))),
      graph(gobo_make<gobo_inspect_graph>())
{
    api->graph(self, &graph);
    read_all(self, api->task, tasks);
    read_all(self, api->stage, stages);
    read_all(self, api->pass, passes);
    read_all(self, api->resource, resources);
    read_all(self, api->type, types);
    read_all(self, api->control, controls);
    while (const char *name = api->texture(self, static_cast<uint32_t>(textures.size())))
        textures.push_back(name);
    for (uint32_t pass = 0; pass < passes.size(); pass++) {
        auto use = gobo_make<gobo_inspect_use>();
        for (uint32_t i = 0; api->use(self, pass, i, &use); i++)
            passes[pass].uses.push_back(use);
    }
}

std::vector<Value> &Model::values(uint32_t task)
{
    std::vector<Value> &list = tasks[task].values;
    for (auto i = static_cast<uint32_t>(list.size()); i < tasks[task].tables.param_count; i++) {
        gobo_bool is_set = false;
        const gobo_value *value = api->value(self, task, i, &is_set);
        list.push_back({value ? *value : gobo_value{{}, 0, 0, ""}, is_set != 0});
    }
    return list;
}

const char *Model::source(uint32_t task, uint32_t port) const
{
    return api->source(self, task, port);
}

void Model::edit(uint32_t kind, const char *task, const char *name, const char *text,
                 uint32_t flags) const
{
    gobo_edit change = {sizeof change, kind, task, name, text};
    change.flags = flags;
    api->edit(self, &change);
}

void Model::set_control(uint32_t index, double value, const char *text)
{
    gobo_edit change = {sizeof change, GOBO_EDIT_CONTROL, nullptr, nullptr, text, value};
    change.control = index;
    api->edit(self, &change);
    controls[index].value = value;
}

const gobo_port &port_at(const gobo_tables &tables, uint32_t index)
{
    const char *rows = reinterpret_cast<const char *>(tables.ports);
    return *reinterpret_cast<const gobo_port *>(rows + size_t{index} * tables.port_stride);
}

const gobo_param &param_at(const gobo_tables &tables, uint32_t index)
{
    const char *rows = reinterpret_cast<const char *>(tables.params);
    return *reinterpret_cast<const gobo_param *>(rows + size_t{index} * tables.param_stride);
}
