// Edits that make wires, and that add a task with all the wires that it needs to run.
#include "commands.h"

#include <algorithm>
#include <filesystem>

namespace
{

bool refines(const std::string &meaning, const std::string &general)
{
    return meaning == general || meaning.rfind(general + ".", 0) == 0;
}

bool accepts(const gobo_port &port, const Insertion &where)
{
    const std::string meaning = port.meaning ? port.meaning : "";
    return !is_output(port) && port.kind == where.kind &&
           (meaning.empty() || where.meaning.empty() || refines(meaning, where.meaning) ||
            refines(where.meaning, meaning));
}

// The input that a stage would wire, or NULL. A file's own ports are not known before it runs.
const char *chain_port(const gobo_inspect_type &type, bool is_file)
{
    for (const char *name : {"source", "target"})
        if (port_named(type.tables, name) != NONE)
            return name;
    return is_file ? "source" : nullptr;
}

bool is_required(const gobo_port &port)
{
    const bool has_default = (port.fallback && *port.fallback) || port.kind == GOBO_CAMERA ||
                             port.kind == GOBO_OBJECTS || port.kind == GOBO_LIGHT;
    return !is_output(port) && !(port.flags & GOBO_PORT_OPTIONAL) && !has_default;
}

const char *blank_format(const gobo_port &port)
{
    if (port.formats == GOBO_FORMATS_DEPTH ||
        (port.meaning && refines(port.meaning, GOBO_MEANING_SCREEN_DEPTH)))
        return "d32f";
    return port.formats == GOBO_FORMATS_UINT ? "r32ui" : nullptr;
}

// A texture input gets a blank texture of its own, and any other the latest output of its kind.
void wire_required(Step &step, const Model &model, const std::string &task, const gobo_port &port)
{
    std::string source;
    if (port.kind == GOBO_TEXTURE) {
        source = free_name(model, task + "_" + port.name);
        step.add(GOBO_EDIT_ADD_TEXTURE, nullptr, source.c_str(), blank_format(port));
    }
    for (const Task &other : model.tasks)
        for (uint32_t i = 0; port.kind != GOBO_TEXTURE && i < other.tables.port_count; i++)
            if (const gobo_port &given = port_at(other.tables, i);
                is_output(given) && given.kind == port.kind)
                source = std::string(other.name) + "." + given.name;
    step.add(GOBO_EDIT_CONNECT, task.c_str(), port.name, or_null(source));
}

// A type with no stage reads the selected task, or else the graph's picture.
Insertion usual_branch(const Panels &panels, const Model &model)
{
    const Diagram diagram(model);
    const uint32_t box = diagram.box_named(panels.selected());
    for (uint32_t i = 0; box != NONE && i < diagram.boxes[box].pins.size(); i++)
        if (diagram.boxes[box].pins[i].name == "output")
            return after_pin(model, diagram, {box, i});
    return after_pin(model, diagram, diagram.wires.back().from);
}

} // namespace

std::string free_name(const Model &model, const std::string &wanted)
{
    const auto is_taken = [&model](const std::string &name) {
        const auto is_it = [lower = folded(name)](const char *other) {
            return folded(other) == lower;
        };
        const auto has_it = [&](const auto &row) { return is_it(row.name); };
        return std::any_of(model.tasks.begin(), model.tasks.end(), has_it) ||
               std::any_of(model.stages.begin(), model.stages.end(), has_it) ||
               std::any_of(model.textures.begin(), model.textures.end(), is_it);
    };
    std::string name = wanted;
    for (int copy = 2; is_taken(name); copy++)
        name = wanted + "_" + std::to_string(copy);
    return name;
}

std::string stem_of(const std::string &path)
{
    return std::filesystem::u8path(path).stem().u8string();
}

void select_new_tasks(Panels &panels, const Model &model)
{
    panels.known_tasks.clear();
    for (const Task &task : model.tasks)
        panels.known_tasks.emplace_back(task.name);
    panels.awaits_tasks = true;
}

void drop_textures(Step &step, const Model &model, const Task &task)
{
    for (uint32_t i = 0; i < task.ports.size(); i++) {
        const char *source = task.ports[i].source;
        const std::string made = std::string(task.name) + "_" + port_at(task.tables, i).name;
        if (source && std::string(source).rfind(made, 0) == 0 &&
            std::any_of(model.textures.begin(), model.textures.end(),
                        [source](const char *name) { return same(name, source); }))
            step.add(GOBO_EDIT_DROP_TEXTURE, nullptr, source);
    }
}

void connect(const Model &model, const Diagram &diagram, Spot output, Spot input)
{
    const Box &reader = diagram.boxes[input.box];
    const std::string source = output.box == NONE ? "" : diagram.source_for(model, output, input);
    Step step(model);
    step.add(reader.kind == Box::OUTPUT ? GOBO_EDIT_OUTPUT : GOBO_EDIT_CONNECT, reader.name,
             diagram.pin(input).name.c_str(), or_null(source));
    if (reader.kind == Box::TASK)
        drop_textures(step, model, model.tasks[reader.index]);
}

Insertion after_pin(const Model &model, const Diagram &diagram, Spot output)
{
    const Pin &pin = diagram.pin(output);
    Insertion where = {pin.stage ? pin.stage : pin.source, pin.meaning, pin.kind};
    where.before = diagram.place_after(model, output.box);
    return where;
}

Insertion on_wire(const Model &model, const Diagram &diagram, const Wire &wire)
{
    const Box &reader = diagram.boxes[wire.to.box];
    const Pin &input = diagram.pin(wire.to);
    Insertion where = after_pin(model, diagram, wire.from);
    where.splices = true;
    where.reader = reader.kind == Box::OUTPUT ? "" : reader.name;
    where.port = input.name;
    if (input.is_chained) {
        where.stage = model.tasks[reader.index].stage;
        where.before = reader.name;
    } else if (input.named && index_of(model.stages, input.named) != NONE) {
        where.stage = input.named;
    } else if (wire.from.box == 0) {
        where.before = where.reader;
    }
    return where;
}

const char *port_for(const gobo_inspect_type &type, const Insertion &where, bool is_file)
{
    const char *chained = chain_port(type, is_file);
    const uint32_t index = chained ? port_named(type.tables, chained) : NONE;
    const bool is_color =
        where.kind == GOBO_TEXTURE && (where.meaning.empty() || refines(where.meaning, "color"));
    if (chained && is_color && (index == NONE || accepts(port_at(type.tables, index), where)))
        return chained;
    const char *any = nullptr;
    for (uint32_t i = 0; i < type.tables.port_count; i++) {
        const gobo_port &port = port_at(type.tables, i);
        if (accepts(port, where) && port.meaning)
            return port.name;
        any = any || !accepts(port, where) ? any : port.name;
    }
    return any;
}

void add_task(Panels &panels, const Model &model, const gobo_inspect_type &type,
              const std::string &path, Insertion where)
{
    const bool is_file = !path.empty();
    const std::string name = free_name(model, is_file ? stem_of(path) : type.id);
    const char *what = is_file ? path.c_str() : type.id, *fed = chain_port(type, is_file);
    const bool is_usual =
        where.source.empty() && type.stage && index_of(model.stages, type.stage) != NONE;
    if (where.source.empty() && !is_usual)
        where = usual_branch(panels, model);
    const bool is_staged = is_usual || (!where.stage.empty() && fed);

    Step step(model);
    step.add(is_staged ? GOBO_EDIT_INSERT : GOBO_EDIT_ADD, name.c_str(), what,
             or_null(is_staged ? where.stage : where.before))
        .flags = is_file ? GOBO_EDIT_FILE : 0;
    if (is_staged && !is_usual)
        step.add(GOBO_EDIT_MOVE, name.c_str(), nullptr, or_null(where.before));
    fed = is_staged ? fed : port_for(type, where, is_file);
    if (!is_staged && fed)
        step.add(GOBO_EDIT_CONNECT, name.c_str(), fed, where.source.c_str());
    for (uint32_t i = 0; i < type.tables.port_count; i++)
        if (const gobo_port &port = port_at(type.tables, i);
            is_required(port) && !same(port.name, fed))
            wire_required(step, model, name, port);
    if (where.splices && !is_staged)
        step.add(where.reader.empty() ? GOBO_EDIT_OUTPUT : GOBO_EDIT_CONNECT, where.reader.c_str(),
                 where.port.c_str(), (name + ".output").c_str());
    select_new_tasks(panels, model);
}
