// Menus and dialogs, most of them made from the controls that the program offers.
#include "commands.h"
#include "style.h"

#include <algorithm>

namespace
{

bool in_group(const gobo_control &control, const char *group)
{
    return control.group && std::strcmp(control.group, group) == 0;
}

bool is_in_menu(const gobo_control &control)
{
    const bool needs_path = control.kind == GOBO_CONTROL_OPEN || control.kind == GOBO_CONTROL_SAVE;
    return control.group && (control.kind <= GOBO_CONTROL_TEXT || needs_path) &&
           !in_group(control, GOBO_CONTROLS_TIMELINE);
}

void draw_slider(Model &model, uint32_t index)
{
    const gobo_control &control = model.controls[index];
    std::string format = "%.2f ";
    for (const char *c = control.text; c && *c; c++)
        format.append(*c == '%' ? 2 : 1, *c);
    double value = control.value;
    if (ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &control.min, &control.max,
                            format.c_str(), ImGuiSliderFlags_AlwaysClamp))
        model.set_control(index, value);
}

void use_control(Panels &panels, Model &model, uint32_t index)
{
    const gobo_control &control = model.controls[index];
    const char *text = control.text ? control.text : "";
    if (control.kind == GOBO_CONTROL_OPEN || control.kind == GOBO_CONTROL_SAVE) {
        pick_file(panels, control.label,
                  control.kind == GOBO_CONTROL_OPEN ? Picker::OPEN : Picker::SAVE, text,
                  [index](Panels &, Model &now, const std::string &path) {
                      if (index < now.controls.size())
                          now.set_control(index, 0, path.c_str());
                  });
    } else if (control.kind == GOBO_CONTROL_TEXT) {
        panels.prompt = index;
        std::snprintf(panels.prompt_text, LONGEST_TEXT, "%s", text);
    } else {
        model.set_control(index, control.kind != GOBO_CONTROL_TOGGLE || control.value == 0);
    }
}

void draw_menu_item(Panels &panels, Model &model, uint32_t index)
{
    const gobo_control &control = model.controls[index];
    const bool on = control.kind == GOBO_CONTROL_TOGGLE && control.value != 0;
    if (control.kind == GOBO_CONTROL_SLIDER) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(control.label);
        ImGui::SameLine(em(7));
        ImGui::SetNextItemWidth(em(10));
        draw_slider(model, index);
    } else if (control.kind == GOBO_CONTROL_CHOICE) {
        if (ImGui::BeginMenu(control.label, !control.unavailable)) {
            draw_choices(model, index);
            ImGui::EndMenu();
        }
    } else if (ImGui::MenuItem(control.label, control.shortcut, on, !control.unavailable)) {
        use_control(panels, model, index);
    }
}

void draw_program_menus(Panels &panels, Model &model)
{
    std::vector<std::string> groups;
    for (const gobo_control &control : model.controls)
        if (is_in_menu(control) && !std::count(groups.begin(), groups.end(), control.group))
            groups.emplace_back(control.group);
    for (const std::string &group : groups) {
        if (!ImGui::BeginMenu(group.c_str()))
            continue;
        for (uint32_t i = 0; i < model.controls.size(); i++) {
            ImGui::PushID(static_cast<int>(i));
            if (is_in_menu(model.controls[i]) && in_group(model.controls[i], group.c_str()))
                draw_menu_item(panels, model, i);
            ImGui::PopID();
        }
        ImGui::EndMenu();
    }
}

void draw_prompt(Panels &panels, Model &model)
{
    if (!begin_dialog("prompt", panels.prompt < model.controls.size()))
        return;
    heading(model.controls[panels.prompt].label);
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(em(28));
    bool accepted =
        ImGui::InputText("##text", panels.prompt_text, LONGEST_TEXT,
                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    accepted |= ImGui::Button("OK", {em(5), 0});
    ImGui::SameLine();
    if (accepted)
        model.set_control(panels.prompt, 0, panels.prompt_text);
    if (ImGui::Button("Cancel", {em(5), 0}) || accepted || panels.key == GOBO_KEY_ESCAPE)
        panels.prompt = GOBO_INSPECT_NONE;
    ImGui::EndPopup();
}

void draw_question(Model &model)
{
    auto found =
        std::find_if(model.controls.begin(), model.controls.end(), [](const auto &control) {
            return control.kind == GOBO_CONTROL_QUESTION && !control.unavailable;
        });
    if (!begin_dialog("question", found != model.controls.end()))
        return;
    heading(found->label);
    ImGui::PushTextWrapPos(em(28));
    ImGui::TextUnformatted(found->text);
    ImGui::PopTextWrapPos();
    ImGui::Spacing();
    for (int i = 0; found->choices[i]; i++) {
        if (ImGui::Button(found->choices[i], {em(7), 0})) {
            model.set_control(static_cast<uint32_t>(found - model.controls.begin()), i);
            found->unavailable = true;
        }
        ImGui::SameLine();
    }
    ImGui::EndPopup();
}

void help_row(const char *keys, const char *what)
{
    ImGui::TextDisabled("%s", keys);
    ImGui::SameLine(em(12.5f));
    ImGui::TextUnformatted(what);
}

void draw_help(Panels &panels, const Model &model)
{
    if (!begin_dialog("help", panels.show_help))
        return;
    ImGui::BeginGroup();
    for (const bool gestures : {true, false}) {
        heading(gestures ? "In the picture" : "Keys");
        for (const gobo_control &control : model.controls)
            if (control.shortcut && (control.kind == GOBO_CONTROL_HINT) == gestures)
                help_row(control.shortcut, control.label);
    }
    help_row("Tab", "Hide or show the panels");
    help_row("H, F1", "This help");
    ImGui::EndGroup();
    ImGui::SameLine(0, em(2));
    ImGui::BeginGroup();
    heading("On the canvas");
    help_row("Drag from a port", "Wire it; over nothing, add a task");
    help_row("Double-click", "Add a task, also on a wire");
    help_row("Drag, Shift + click", "Select several, or move them");
    help_row("Right or middle drag", "Pan");
    help_row("Wheel", "Zoom, also the timeline");
    help_row("Ctrl + click on a number", "Type it");
    heading("Tasks");
    for (const Command &command : commands())
        if (command.shortcut)
            help_row(command.shortcut, command.label);
    ImGui::EndGroup();
    panels.show_help &= ImGui::IsWindowAppearing() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    ImGui::EndPopup();
}

} // namespace

void draw_choices(Model &model, uint32_t index)
{
    const gobo_control &control = model.controls[index];
    for (int i = 0; control.choices[i]; i++) {
        ImGui::PushID(i);
        if (choice(control.choices[i], i == static_cast<int>(control.value)))
            model.set_control(index, i);
        ImGui::PopID();
    }
}

void draw_menus(Panels &panels, Model &model)
{
    if (!ImGui::BeginMainMenuBar())
        return;
    ImGui::TextColored(ImColor(COLOR_ACCENT), "Gobo ");
    draw_program_menus(panels, model);
    if (ImGui::BeginMenu("Tasks")) {
        draw_commands(panels, model);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Panels")) {
        ImGui::MenuItem("Canvas", nullptr, &panels.layout.show_canvas);
        ImGui::MenuItem("Side panel", nullptr, &panels.layout.show_side);
        ImGui::MenuItem("Thumbnails", nullptr, &panels.layout.thumbnails);
        tooltip("They keep passes from being fused, so each task has a time of its own");
        ImGui::MenuItem("Picture at full size", nullptr, &panels.layout.full_size);
        ImGui::MenuItem("Hide all", "Tab", &panels.hidden);
        ImGui::EndMenu();
    }
    panels.show_help |= ImGui::MenuItem("Help");

    char status[LONGEST_TEXT];
    std::snprintf(status, sizeof status, "%s     %u x %u     GPU %.2f ms     CPU %.2f ms",
                  model.graph.device, model.self->frame->output[0], model.self->frame->output[1],
                  model.graph.gpu_ms, model.graph.cpu_ms);
    const float start = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(status).x;
    if (start > ImGui::GetCursorPosX()) {
        ImGui::SetCursorPosX(start);
        ImGui::TextDisabled("%s", status);
    }
    ImGui::EndMainMenuBar();
}

void draw_dialogs(Panels &panels, Model &model)
{
    // ImGui has one modal dialog at a time, and a question cannot wait.
    for (const gobo_control &control : model.controls) {
        if (control.kind == GOBO_CONTROL_QUESTION && !control.unavailable) {
            panels.show_help = false;
            panels.prompt = GOBO_INSPECT_NONE;
            panels.picker.done = nullptr;
        }
    }
    for (uint32_t i = 0; i < model.controls.size(); i++)
        if (model.controls[i].kind == GOBO_CONTROL_OPEN &&
            panels.is_pressed('O', GOBO_INPUT_CONTROL))
            use_control(panels, model, i);
    panels.show_help &= panels.prompt == GOBO_INSPECT_NONE && !panels.picker.done;
    draw_search(panels, model);
    draw_picker(panels, model);
    draw_help(panels, model);
    draw_prompt(panels, model);
    draw_question(model);
}
