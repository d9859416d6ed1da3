// The list of tasks and stages, and their wiring.
#include "panels.h"
#include "style.h"

#include <algorithm>

namespace
{

constexpr float LIST_SHARE = 0.5f; // of the panel's height, at most

bool is_output(const gobo_port &port)
{
    return port.flags & GOBO_PORT_OUTPUT;
}

// What a port of that kind could read, if its task had `position` others before it.
std::vector<std::string> sources_for(const Model &model, uint32_t kind, size_t position)
{
    std::vector<std::string> sources;
    for (size_t i = position; i-- > 0;) {
        const Task &task = model.tasks[i];
        for (uint32_t j = 0; j < task.tables.port_count; j++)
            if (const gobo_port &port = port_at(task.tables, j);
                is_output(port) && port.kind == kind)
                sources.push_back(std::string(task.name) + "." + port.name);
    }
    if (kind != GOBO_TEXTURE)
        return sources;
    for (const gobo_inspect_stage &stage : model.stages)
        if (stage.position <= position)
            sources.emplace_back(stage.name);
    sources.insert(sources.end(), model.textures.begin(), model.textures.end());
    sources.insert(sources.end(), {"scene_color", "scene_depth", "scene_normal", "scene_velocity",
                                   "scene_id", "default_color", "default_depth"});
    return sources;
}

// True if the user chose another source, which is then in `source`; "" is none.
bool choose_source(const Model &model, const gobo_port &port, size_t position, std::string &source,
                   const char *unwired)
{
    bool changed = false;
    ImGui::PushID(port.name);
    label(port.name, port.doc);
    if (ImGui::BeginCombo("##source", source.empty() ? unwired : source.c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        std::vector<std::string> sources = sources_for(model, port.kind, position);
        if (source != unwired)
            sources.erase(std::remove(sources.begin(), sources.end(), unwired), sources.end());
        sources.insert(sources.begin(), "");
        for (const std::string &option : sources) {
            if (choice(option.empty() ? unwired : option.c_str(), option == source) &&
                option != source) {
                source = option;
                changed = true;
            }
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    return changed;
}

void draw_wire(const Model &model, uint32_t kind, const char *owner, const gobo_port &port,
               size_t position, const char *wired, const char *unwired)
{
    std::string source = wired ? wired : "";
    if (choose_source(model, port, position, source, unwired))
        model.edit(kind, owner, port.name, source.empty() ? nullptr : source.c_str());
}

// The port that a stage wires: "source", or else "target". NULL if it has neither.
const gobo_port *stage_port(const gobo_tables &tables)
{
    for (const char *name : {"source", "target"})
        for (uint32_t i = 0; i < tables.port_count; i++)
            if (std::strcmp(port_at(tables, i).name, name) == 0)
                return &port_at(tables, i);
    return nullptr;
}

const char *unwired_text(const gobo_port &port, bool from_stage)
{
    if (from_stage)
        return "(the stage)";
    return port.fallback || port.kind > GOBO_BUFFER ? "(default)" : "(none)";
}

// ---- Adding ----

void add_task(Panels &panels, const Model &model, const gobo_inspect_type &type, bool at_stage,
              const char *before)
{
    std::string name = type.id;
    for (int copy = 2; index_of(model.tasks, name) != GOBO_INSPECT_NONE; copy++)
        name = type.id + ("_" + std::to_string(copy));
    size_t left = panels.new_wires.size();
    model.edit(at_stage ? GOBO_EDIT_INSERT : GOBO_EDIT_ADD, name.c_str(), type.id,
               at_stage ? nullptr : before, left ? GOBO_EDIT_WITH_NEXT : 0);
    for (const auto &[port, source] : panels.new_wires)
        model.edit(GOBO_EDIT_CONNECT, name.c_str(), port.c_str(),
                   source.empty() ? nullptr : source.c_str(), --left ? GOBO_EDIT_WITH_NEXT : 0);
    panels.selected = name;
}

// A task that is wired by hand cannot stand between two such.
bool share_stage(const Task &a, const Task &b)
{
    return a.stage && b.stage && std::strcmp(a.stage, b.stage) == 0;
}

void draw_new_task(Panels &panels, const Model &model, const gobo_inspect_type &type)
{
    const bool at_stage = type.stage && index_of(model.stages, type.stage) != GOBO_INSPECT_NONE;
    const uint32_t selected = index_of(model.tasks, panels.selected);
    size_t position =
        at_stage || selected == GOBO_INSPECT_NONE ? model.tasks.size() : size_t{selected} + 1;
    while (position < model.tasks.size() &&
           share_stage(model.tasks[position - 1], model.tasks[position]))
        position++;
    heading(type.id);
    note(type.doc);
    ImGui::Spacing();
    for (uint32_t i = 0; i < type.tables.port_count; i++) {
        const gobo_port &port = port_at(type.tables, i);
        if (!is_output(port))
            choose_source(model, port, position, panels.new_wires[port.name],
                          unwired_text(port, at_stage && &port == stage_port(type.tables)));
    }
    ImGui::Spacing();
    std::string action = "Add at the end";
    if (at_stage)
        action = std::string("Insert at ") + type.stage;
    else if (position < model.tasks.size())
        action = std::string("Add after ") + model.tasks[position - 1].name;
    if (ImGui::Button(action.c_str(), {-FLT_MIN, 0})) {
        add_task(panels, model, type, at_stage,
                 position < model.tasks.size() ? model.tasks[position].name : nullptr);
        ImGui::CloseCurrentPopup();
    }
}

void draw_add_popup(Panels &panels, const Model &model)
{
    if (!ImGui::BeginPopup("add"))
        return;
    const gobo_inspect_type *chosen = nullptr;
    ImGui::BeginChild("types", {em(11), em(22)});
    for (const gobo_inspect_type &type : model.types) {
        if (type.is_overlay)
            continue;
        if (choice(type.id, panels.new_type == type.id)) {
            panels.new_type = type.id;
            panels.new_wires.clear();
        }
        chosen = panels.new_type == type.id ? &type : chosen;
    }
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("type", {em(19), em(22)});
    if (chosen)
        draw_new_task(panels, model, *chosen);
    else
        note("Choose a task type.");
    ImGui::EndChild();
    ImGui::EndPopup();
}

// ---- The list ----

void draw_toolbar(Panels &panels, const Model &model)
{
    const size_t index = index_of(model.tasks, panels.selected), count = model.tasks.size();
    const char *name = index < count ? model.tasks[index].name : "";
    if (ImGui::Button("Add..."))
        ImGui::OpenPopup("add");
    draw_add_popup(panels, model);
    ImGui::BeginDisabled(index >= count);
    ImGui::SameLine();
    if (ImGui::Button("Remove"))
        model.edit(GOBO_EDIT_REMOVE, name);
    ImGui::SameLine();
    if (ImGui::ArrowButton("earlier", ImGuiDir_Up) && index > 0)
        model.edit(GOBO_EDIT_MOVE, name, nullptr, model.tasks[index - 1].name);
    tooltip("Run it earlier");
    ImGui::SameLine();
    if (ImGui::ArrowButton("later", ImGuiDir_Down) && index + 1 < count)
        model.edit(GOBO_EDIT_MOVE, name, nullptr,
                   index + 2 < count ? model.tasks[index + 2].name : nullptr);
    tooltip("Run it later");
    ImGui::EndDisabled();
}

void draw_stage_row(Panels &panels, const gobo_inspect_stage &stage)
{
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(ImGuiCol_TextDisabled));
    if (choice(stage.name, panels.selected == stage.name))
        panels.selected = stage.name;
    ImGui::PopStyleColor();
    const ImVec2 end = ImGui::GetItemRectMax();
    const float y = end.y - em(0.45f);
    ImGui::GetWindowDrawList()->AddLine(
        {end.x + em(0.5f), y}, {ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x, y},
        ImGui::GetColorU32(ImGuiCol_ScrollbarGrab));
}

void draw_task_row(Panels &panels, const Model &model, Task &task)
{
    ImGui::PushID(task.name);
    bool enabled = !task.disabled;
    if (ImGui::Checkbox("##enabled", &enabled)) {
        task.disabled = !enabled;
        model.edit(enabled ? GOBO_EDIT_ENABLE : GOBO_EDIT_DISABLE, task.name);
    }
    ImGui::SameLine(0, em(0.6f));
    ImGui::PushStyleColor(ImGuiCol_Text,
                          ImGui::GetColorU32(enabled ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    if (choice(task.name, panels.selected == task.name))
        panels.selected = task.name;
    ImGui::PopStyleColor();
    const float right = ImGui::GetContentRegionMax().x - em(0.3f);
    const float used = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(1);
    if (std::strcmp(task.name, task.type) != 0 && used + ImGui::CalcTextSize(task.type).x < right)
        text_at_right(task.type, right);
    ImGui::PopID();
}

void draw_list(Panels &panels, Model &model)
{
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    const auto rows = static_cast<float>(model.tasks.size() + model.stages.size());
    ImGui::BeginChild("list", {0, std::min(rows * ImGui::GetTextLineHeightWithSpacing() + 1,
                                           ImGui::GetContentRegionAvail().y * LIST_SHARE)});
    auto stage = model.stages.begin();
    for (size_t i = 0; i <= model.tasks.size(); i++) {
        for (; stage != model.stages.end() && stage->position <= i; ++stage)
            draw_stage_row(panels, *stage);
        if (i < model.tasks.size())
            draw_task_row(panels, model, model.tasks[i]);
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
}

// ---- What is selected ----

void draw_stage_choice(const Model &model, const Task &task)
{
    label("stage", "Where it is inserted");
    if (!ImGui::BeginCombo("##stage", task.stage))
        return;
    for (const gobo_inspect_stage &stage : model.stages)
        if (choice(stage.name, std::strcmp(stage.name, task.stage) == 0))
            model.edit(GOBO_EDIT_STAGE, task.name, nullptr, stage.name);
    ImGui::EndCombo();
}

void draw_task(Panels &panels, Model &model, uint32_t index)
{
    const Task &task = model.tasks[index];
    heading(task.name);
    note(task.doc);
    ImGui::Spacing();
    draw_parameters(panels, model, index);
    heading("Wiring");
    if (task.stage)
        draw_stage_choice(model, task);
    for (uint32_t i = 0; i < task.tables.port_count; i++)
        if (const gobo_port &port = port_at(task.tables, i); !is_output(port))
            draw_wire(model, GOBO_EDIT_CONNECT, task.name, port, index, model.source(index, i),
                      unwired_text(port, task.stage && &port == stage_port(task.tables)));
}

void draw_stage(const Model &model, const gobo_inspect_stage &stage)
{
    heading(stage.name);
    note("A stage: tasks that are inserted here work on its colour in turn.");
    draw_wire(model, GOBO_EDIT_CONNECT, stage.name, {"input", "The colour on arrival"},
              stage.position, stage.input, "(none)");
}

} // namespace

void draw_tasks(Panels &panels, Model &model)
{
    draw_toolbar(panels, model);
    ImGui::Spacing();
    draw_list(panels, model);
    draw_wire(model, GOBO_EDIT_OUTPUT, nullptr, {"output", "The graph's picture"},
              model.tasks.size(), model.graph.output, "default_color");
    ImGui::Separator();

    ImGui::PushID(panels.selected.c_str());
    ImGui::BeginChild("selected");
    if (const uint32_t task = index_of(model.tasks, panels.selected); task != GOBO_INSPECT_NONE)
        draw_task(panels, model, task);
    else if (const uint32_t stage = index_of(model.stages, panels.selected);
             stage != GOBO_INSPECT_NONE)
        draw_stage(model, model.stages[stage]);
    else
        note("Select a task to tune and rewire it.");
    ImGui::EndChild();
    ImGui::PopID();
}
