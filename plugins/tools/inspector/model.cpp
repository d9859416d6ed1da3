#include "model.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace
{

template <typename Info, typename Row>
void read_all(gobo_task *task, gobo_bool (*get)(gobo_task *, uint32_t, Info *),
              std::vector<Row> &rows)
{
    for (auto info = gobo_make<Info>(); get(task, static_cast<uint32_t>(rows.size()), &info);)
        rows.push_back(Row{info});
}

std::vector<gobo_key> read_keys(const Model &model, const char *owner)
{
    std::vector<gobo_key> keys;
    for (auto key = gobo_make<gobo_key>();
         model.api->key(model.self, owner, static_cast<uint32_t>(keys.size()), &key);)
        keys.push_back(key);
    return keys;
}

} // namespace

Model::Model(gobo_task *caller)
    : self(caller),
      api(static_cast<const gobo_inspect_api *>(caller->host->extension(caller, GOBO_EXT_INSPECT))),
      input(static_cast<const gobo_input_api *>(caller->host->extension(caller, GOBO_EXT_INPUT))),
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
        if (passes[pass].task == NONE || passes[pass].state != GOBO_PASS_STATE_RUNS)
            continue;
        Task &task = tasks[passes[pass].task];
        task.gpu_ms += passes[pass].gpu_ms;
        task.runs = true;
        task.fused |= passes[pass].fused_into != nullptr;
    }
    for (uint32_t task = 0; task < tasks.size(); task++) {
        auto port = gobo_make<gobo_inspect_port>();
        for (uint32_t i = 0; api->port(self, task, i, &port); i++)
            tasks[task].ports.push_back(port);
        tasks[task].keys = read_keys(*this, tasks[task].name);
    }
    camera_keys = read_keys(*this, nullptr);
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

uint32_t Model::timeline(uint32_t kind) const
{
    for (uint32_t i = 0; i < controls.size(); i++)
        if (controls[i].kind == kind && same(controls[i].group, GOBO_CONTROLS_TIMELINE) &&
            !controls[i].unavailable)
            return i;
    return NONE;
}

double Model::time() const
{
    constexpr double STEPS_PER_SECOND = 1000;
    const uint32_t clock = timeline(GOBO_CONTROL_SLIDER);
    const double now = clock == NONE ? self->frame->time : controls[clock].value;
    return std::round(now * STEPS_PER_SECOND) / STEPS_PER_SECOND;
}

void Model::pause()
{
    const uint32_t clock = timeline(GOBO_CONTROL_SLIDER), play = timeline(GOBO_CONTROL_TOGGLE);
    if (clock == NONE || play == NONE || controls[play].value == 0)
        return;
    set_control(clock, time());
    set_control(play, 0);
}

Step::~Step()
{
    for (gobo_edit &edit : edits) {
        if (&edit != &edits.back())
            edit.flags |= GOBO_EDIT_WITH_NEXT;
        model.api->edit(model.self, &edit);
    }
}

const char *Step::keep(const char *text)
{
    return text ? texts.emplace_back(text).c_str() : nullptr;
}

gobo_edit &Step::add(uint32_t kind, const char *task, const char *name, const char *text)
{
    return edits.emplace_back(
        gobo_edit{sizeof(gobo_edit), kind, keep(task), keep(name), keep(text)});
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

uint32_t port_named(const gobo_tables &tables, const char *name)
{
    for (uint32_t i = 0; i < tables.port_count; i++)
        if (same(port_at(tables, i).name, name))
            return i;
    return NONE;
}

std::string folded(std::string text)
{
    for (char &c : text)
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return text;
}

bool matches(const std::string &text, const std::string &query)
{
    const std::string all = folded(text), words = folded(query);
    for (size_t start = 0, end = 0; start < words.size(); start = end + 1) {
        end = std::min(words.find(' ', start), words.size());
        if (all.find(words.data() + start, 0, end - start) == std::string::npos)
            return false;
    }
    return true;
}

std::string numbers_text(const float *numbers, uint32_t count, int precision)
{
    std::string text;
    for (uint32_t i = 0; i < count; i++) {
        char digits[32];
        auto end = std::to_chars(digits, std::end(digits), numbers[i], std::chars_format::general,
                                 precision);
        text.append(i ? "," : "").append(digits, end.ptr);
    }
    return text;
}
