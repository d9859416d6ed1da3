// Which boxes there are, and where each wire comes from.
#include "diagram.h"

#include <algorithm>
#include <unordered_map>

namespace
{

constexpr float STAGE_WIDTH = 27, STAGE_HEIGHT = 164, END_WIDTH = 90;
constexpr const char *BUILT_IN[] = {"scene_color",    "scene_depth", "scene_normal",
                                    "scene_velocity", "scene_id",    "default_color"};

const char *unwired_text(const gobo_port &port, bool is_chained)
{
    if (is_chained)
        return "the stage";
    if (port.fallback && *port.fallback)
        return port.fallback;
    return port.kind == GOBO_CAMERA    ? "view"
           : port.kind == GOBO_OBJECTS ? "scene_objects"
           : port.kind == GOBO_LIGHT   ? "sun"
                                       : "nothing";
}

// Wires each box as it is added, since a source means what has run before its reader.
class Builder
{
  public:
    Builder(Diagram &into, const Model &of) : diagram(into), model(of)
    {
    }

    void add_sources()
    {
        diagram.boxes.push_back({Box::SOURCES, "Textures"});
        for (const char *texture : model.textures)
            source_pin(texture);
        for (const char *name : BUILT_IN)
            source_pin(name);
    }

    void add_stage(uint32_t index)
    {
        const gobo_inspect_stage &stage = model.stages[index];
        Box &box = diagram.boxes.emplace_back(Box{Box::STAGE, stage.name, index});
        box.offset = {stage.offset[0], stage.offset[1]};
        add_end(box, "input", "The stage's colour on arrival", stage.input, "scene_color");
        Pin output = {"output", "The stage's colour", true};
        output.meaning = box.pins[0].meaning;
        output.source = stage.name;
        output.is_shown = true;
        box.pins.push_back(output);
        by_name[folded(stage.name)] = {last(), 1};
    }

    void add_task(uint32_t index)
    {
        const Task &task = model.tasks[index];
        Box &box = diagram.boxes.emplace_back(Box{Box::TASK, task.name, index});
        box.offset = {task.offset[0], task.offset[1]};
        box.top = task.thumbnail[2] ? THUMBNAIL_HEIGHT : 0;
        for (uint32_t i = 0; i < task.ports.size(); i++) {
            box.pins.push_back(pin_of(task, i));
            if (task.ports[i].is_chained)
                connect(by_name[folded(task.stage)], i);
            else if (task.ports[i].source)
                connect(find(task.ports[i].source, task.ports[i].resource), i);
        }
        for (uint32_t i = 0; i < task.ports.size(); i++) {
            by_name[folded(std::string(task.name) + "." + box.pins[i].name)] =
                box.pins[i].is_output ? Spot{last(), i} : origin_of({last(), i});
            if (box.pins[i].is_output && task.ports[i].resource != NONE)
                by_resource[task.ports[i].resource] = {last(), i};
        }
        if (task.flags & GOBO_TASK_IN_CHAIN)
            take_over_stage(task.stage, {last(), port_named(task.tables, "output")});
    }

    void add_output()
    {
        Box &box = diagram.boxes.emplace_back(Box{Box::OUTPUT, "Output"});
        add_end(box, "picture", "What the graph gives", model.graph.output, "default_color");
    }

  private:
    uint32_t last() const
    {
        return static_cast<uint32_t>(diagram.boxes.size() - 1);
    }

    Pin pin_of(const Task &task, uint32_t index) const
    {
        const gobo_port &port = port_at(task.tables, index);
        const gobo_inspect_port &state = task.ports[index];
        Pin pin = {port.name, port.doc, is_output(port), port.kind};
        pin.meaning = state.resource != NONE ? model.resources[state.resource].meaning
                      : port.meaning         ? port.meaning
                                             : "";
        if (pin.is_output)
            pin.source = std::string(task.name) + "." + port.name;
        pin.named = state.source;
        pin.unwired = unwired_text(port, task.stage && (state.is_chained || pin.name == "source"));
        pin.is_chained = state.is_chained;
        pin.is_shown = pin.name == "output";
        return pin;
    }

    // A stage's input, or the graph's output.
    void add_end(Box &box, const char *name, const char *doc, const char *source,
                 const char *otherwise)
    {
        Pin pin = {name, doc};
        pin.named = source;
        pin.unwired = otherwise;
        source = source ? source : otherwise;
        const Spot from = find(source, index_of(model.resources, source));
        pin.meaning = diagram.pin(from).meaning;
        box.pins.push_back(pin);
        connect(from, 0);
    }

    void take_over_stage(const char *stage, Spot output)
    {
        Spot &color = by_name[folded(stage)];
        Box &before = diagram.boxes[color.box];
        if (before.kind == Box::STAGE)
            before.pins[1].source = before.pins[0].named ? before.pins[0].named : "scene_color";
        before.pins[color.pin].stage = nullptr;
        color = output;
        diagram.boxes[output.box].pins[output.pin].stage = stage;
    }

    Spot source_pin(const char *name)
    {
        const auto [known, is_new] =
            textures.try_emplace(folded(name), static_cast<uint32_t>(diagram.boxes[0].pins.size()));
        if (is_new) {
            Pin pin = {name, "A texture of the graph, or a built-in name", true};
            pin.source = name;
            if (const uint32_t resource = index_of(model.resources, name); resource != NONE) {
                pin.kind = model.resources[resource].kind;
                pin.meaning = model.resources[resource].meaning;
            }
            diagram.boxes[0].pins.push_back(pin);
        }
        return {0, known->second};
    }

    // A texture's name stands for what the last task that gave it has left.
    Spot find(const char *source, uint32_t resource)
    {
        if (const auto named = by_name.find(folded(source));
            named != by_name.end() && named->second.box != NONE)
            return named->second;
        const auto given = by_resource.find(resource);
        return given != by_resource.end() ? given->second : source_pin(source);
    }

    Spot origin_of(Spot input) const
    {
        for (auto wire = diagram.wires.rbegin();
             wire != diagram.wires.rend() && wire->to.box == input.box; ++wire)
            if (wire->to.pin == input.pin)
                return wire->from;
        return {};
    }

    void connect(Spot from, uint32_t input)
    {
        diagram.wires.push_back({from, {last(), input}});
        for (const Spot end : {from, Spot{last(), input}}) {
            Pin &pin = diagram.boxes[end.box].pins[end.pin];
            pin.is_wired = pin.is_shown = true;
        }
    }

    Diagram &diagram;
    const Model &model;
    std::unordered_map<std::string, Spot> by_name; // ports and stages
    std::unordered_map<uint32_t, Spot> by_resource;
    std::unordered_map<std::string, uint32_t> textures;
};

// On each side, the pins that always show come first, so that opening a box moves none of them.
void assign_rows(Box &box)
{
    for (const bool outputs : {false, true}) {
        uint32_t row = 0;
        for (const bool shown : {true, false}) {
            for (Pin &pin : box.pins)
                if (pin.is_output == outputs && pin.is_shown == shown)
                    pin.row = row++;
            uint32_t &rows = shown ? box.rows : box.open_rows;
            rows = std::max(rows, row);
        }
    }
    box.top += HEADER_HEIGHT + BOX_PADDING;
    if (box.kind == Box::STAGE)
        box.top += THUMBNAIL_HEIGHT;
}

} // namespace

ImVec2 Box::size(bool open) const
{
    if (kind == STAGE)
        return {STAGE_WIDTH, STAGE_HEIGHT};
    return {kind == TASK || (kind == SOURCES && open) ? BOX_WIDTH : END_WIDTH,
            top + ROW_HEIGHT * static_cast<float>(open ? open_rows : rows) + BOX_PADDING};
}

ImVec2 Box::pin_at(uint32_t pin) const
{
    return at + ImVec2(pins[pin].is_output ? size().x : 0,
                       top + ROW_HEIGHT * (static_cast<float>(pins[pin].row) + 0.5f));
}

Diagram::Diagram(const Model &model)
{
    boxes.reserve(model.tasks.size() + model.stages.size() + 2); // the builder holds references
    Builder builder(*this, model);
    builder.add_sources();
    uint32_t stage = 0;
    for (uint32_t task = 0; task <= model.tasks.size(); task++) {
        for (; stage < model.stages.size() && model.stages[stage].position <= task; stage++)
            builder.add_stage(stage);
        if (task < model.tasks.size())
            builder.add_task(task);
    }
    builder.add_output();
    for (Box &box : boxes)
        assign_rows(box);
    lay_out(*this);
}

uint32_t Diagram::box_named(const std::string &name) const
{
    for (uint32_t i = 0; i < boxes.size(); i++)
        if (boxes[i].is_selectable() && name == boxes[i].name)
            return i;
    return NONE;
}

const Wire *Diagram::wire_into(Spot input) const
{
    const auto found = std::find_if(wires.begin(), wires.end(), [input](const Wire &wire) {
        return wire.to.box == input.box && wire.to.pin == input.pin;
    });
    return found == wires.end() ? nullptr : &*found;
}

// The stage's name also covers tasks that are inserted there later.
std::string Diagram::source_for(const Model &model, Spot output, Spot input) const
{
    const Box &reader = boxes[input.box];
    const char *stage = pin(output).stage;
    const bool is_within = reader.kind == Box::TASK && same(model.tasks[reader.index].stage, stage);
    return stage && !is_within ? stage : pin(output).source;
}

uint32_t Diagram::try_wire(const Model &model, Spot output, Spot input, const char **why) const
{
    const bool is_own = output.box == input.box;
    if (is_own || pin(output).kind != pin(input).kind) {
        if (why)
            *why = is_own ? "A task cannot read its own output" : "It is another kind of thing";
        return GOBO_WIRE_REFUSED;
    }
    const Box &reader = boxes[input.box];
    return model.api->try_wire(model.self, reader.kind == Box::OUTPUT ? nullptr : reader.name,
                               pin(input).name.c_str(), source_for(model, output, input).c_str(),
                               why);
}

std::string Diagram::place_after(const Model &model, uint32_t box) const
{
    if (boxes[box].kind == Box::SOURCES)
        return "";
    while (++box < boxes.size() && boxes[box].is_selectable())
        if (boxes[box].kind == Box::STAGE || !model.tasks[boxes[box].index].stage)
            return boxes[box].name;
    return "";
}
