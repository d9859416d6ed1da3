// The side panel's first tab: the selected task or stage, or else a list of them all.
#include "commands.h"

#include <algorithm>

namespace
{

// Only sources that the host has tried are offered, and the list grows as it tries more.
void draw_sources(const Model &model, const Diagram &diagram, Spot input)
{
    const Box &reader = diagram.boxes[input.box];
    const Pin &pin = diagram.pin(input);
    const uint32_t unwired =
        model.api->try_wire(model.self, reader.kind == Box::OUTPUT ? nullptr : reader.name,
                            pin.name.c_str(), nullptr, nullptr);
    bool is_waiting = unwired == GOBO_WIRE_UNKNOWN;
    if (unwired == GOBO_WIRE_FITS &&
        choice((std::string("(") + pin.unwired + ")").c_str(), !pin.named))
        connect(model, diagram, {}, input);
    // The nearest come first. None shows after one that is not known, so no row moves.
    const auto count = static_cast<uint32_t>(diagram.boxes.size());
    for (uint32_t back = 1; back < count; back++) {
        const uint32_t box = (input.box + count - back) % count;
        for (uint32_t i = 0; i < diagram.boxes[box].pins.size(); i++) {
            const std::string source = diagram.source_for(model, {box, i}, input);
            const bool repeats =
                diagram.boxes[box].kind == Box::STAGE && source != diagram.boxes[box].name;
            if (!diagram.pin({box, i}).is_output || repeats)
                continue;
            const uint32_t answer = diagram.try_wire(model, {box, i}, input);
            is_waiting |= answer == GOBO_WIRE_UNKNOWN;
            if (answer == GOBO_WIRE_FITS && !is_waiting &&
                choice(source.c_str(), same(source.c_str(), pin.named)))
                connect(model, diagram, {box, i}, input);
        }
    }
    if (is_waiting)
        ImGui::TextDisabled("Trying the others...");
}

void draw_inputs(const Model &model, const Diagram &diagram, uint32_t box)
{
    for (uint32_t i = 0; i < diagram.boxes[box].pins.size(); i++) {
        const Pin &pin = diagram.pin({box, i});
        if (pin.is_output)
            continue;
        ImGui::PushID(pin.name.c_str());
        label(pin.name.c_str(), pin.doc);
        const std::string shown = pin.named ? pin.named : std::string("(") + pin.unwired + ")";
        if (ImGui::BeginCombo("##source", shown.c_str(), ImGuiComboFlags_HeightLarge)) {
            draw_sources(model, diagram, {box, i});
            ImGui::EndCombo();
        }
        ImGui::PopID();
    }
}

bool draw_switch(const Model &model, Task &task)
{
    bool enabled = !task.disabled;
    if (ImGui::Checkbox("##enabled", &enabled)) {
        task.disabled = !enabled;
        model.edit(enabled ? GOBO_EDIT_ENABLE : GOBO_EDIT_DISABLE, task.name);
    }
    return enabled;
}

// ---- The list ----

void draw_stage_row(Panels &panels, const char *name)
{
    ImGui::PushStyleColor(ImGuiCol_Text, COLOR_DIM);
    if (choice(name, false))
        panels.select(name);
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
    const bool enabled = draw_switch(model, task);
    ImGui::SameLine(0, em(0.6f));
    ImGui::PushStyleColor(ImGuiCol_Text, enabled ? COLOR_TEXT : COLOR_DIM);
    if (choice(task.name, false))
        panels.select(task.name);
    ImGui::PopStyleColor();
    const float right = ImGui::GetContentRegionMax().x - em(0.3f);
    const float used = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(1);
    if (!same(task.name, task.type) && used + ImGui::CalcTextSize(task.type).x < right)
        text_at_right(task.type, right);
    ImGui::PopID();
}

void draw_list(Panels &panels, Model &model, const Diagram &diagram)
{
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##find", "Find a task in this graph", panels.task_query,
                             sizeof panels.task_query);
    std::vector<const Box *> rows;
    for (const Box &box : diagram.boxes)
        if (box.is_selectable() &&
            (!*panels.task_query ||
             matches(box.name + std::string(" ") +
                         (box.kind == Box::TASK ? model.tasks[box.index].type : ""),
                     panels.task_query)))
            rows.push_back(&box);
    ImGui::BeginChild("list");
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (auto row = rows.begin() + clipper.DisplayStart;
             row != rows.begin() + clipper.DisplayEnd; ++row) {
            if ((*row)->kind == Box::STAGE)
                draw_stage_row(panels, (*row)->name);
            else
                draw_task_row(panels, model, model.tasks[(*row)->index]);
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

// ---- What is selected ----

void draw_stage_choice(const Model &model, const Task &task)
{
    label("stage", "Where it is inserted");
    if (!ImGui::BeginCombo("##stage", task.stage))
        return;
    for (const gobo_inspect_stage &stage : model.stages)
        if (choice(stage.name, same(stage.name, task.stage)))
            model.edit(GOBO_EDIT_STAGE, task.name, nullptr, stage.name);
    ImGui::EndCombo();
}

void draw_name(Panels &panels, const Model &model, const Task &task)
{
    char name[LONGEST_TEXT];
    std::snprintf(name, sizeof name, "%s", task.name);
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::PushStyleColor(ImGuiCol_Text, COLOR_ACCENT);
    if (ImGui::InputText("##name", name, sizeof name, ImGuiInputTextFlags_EnterReturnsTrue) &&
        !same(name, task.name)) {
        model.edit(GOBO_EDIT_RENAME, task.name, name);
        select_new_tasks(panels, model);
    }
    ImGui::PopStyleColor();
    tooltip("Type a new name");
}

void draw_task(Panels &panels, Model &model, const Diagram &diagram, uint32_t box)
{
    Task &task = model.tasks[diagram.boxes[box].index];
    draw_switch(model, task);
    tooltip("Switch it on or off   M");
    ImGui::SameLine();
    draw_name(panels, model, task);
    ImGui::BeginChild("task");
    note(
        (same(task.name, task.type) ? task.doc : std::string(task.type) + ": " + task.doc).c_str());
    ImGui::Spacing();
    draw_parameters(panels, model, diagram.boxes[box].index);
    heading("Wiring");
    if (task.stage)
        draw_stage_choice(model, task);
    draw_inputs(model, diagram, box);
    ImGui::EndChild();
}

} // namespace

void draw_tasks(Panels &panels, Model &model, const Diagram &diagram)
{
    const uint32_t box = diagram.box_named(panels.selected());
    if (box == NONE) {
        draw_list(panels, model, diagram);
        return;
    }
    if (ImGui::ArrowButton("back", ImGuiDir_Left))
        panels.selection.clear();
    tooltip("All tasks   Escape");
    ImGui::SameLine();
    ImGui::PushID(diagram.boxes[box].name);
    if (diagram.boxes[box].kind == Box::TASK) {
        draw_task(panels, model, diagram, box);
    } else {
        ImGui::TextColored(ImColor(COLOR_ACCENT), "%s", diagram.boxes[box].name);
        note("A stage: tasks that are inserted here work on its colour in turn.");
        draw_inputs(model, diagram, box);
    }
    ImGui::PopID();
}
