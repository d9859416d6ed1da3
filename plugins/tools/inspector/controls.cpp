// Menus, the timeline and dialogs, all made from the controls that the program offers.
#include "panels.h"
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
    return control.group && control.kind <= GOBO_CONTROL_TEXT &&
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
        if (control.kind != GOBO_CONTROL_TEXT) {
            model.set_control(index, !on);
            return;
        }
        panels.prompt = index;
        std::snprintf(panels.prompt_text, LONGEST_TEXT, "%s", control.text ? control.text : "");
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

bool draw_play_button(bool playing)
{
    const float side = ImGui::GetFrameHeight(), half = side * 0.24f;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float x = corner.x + side * 0.7f, y = corner.y + side / 2;
    const bool pressed = ImGui::Button("##play", {side * 1.4f, side});
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (playing) {
        list->AddRectFilled({x - half, y - half}, {x - half / 3, y + half}, COLOR_ACCENT);
        list->AddRectFilled({x + half / 3, y - half}, {x + half, y + half}, COLOR_ACCENT);
    } else {
        list->AddTriangleFilled({x - half, y - half}, {x + half, y}, {x - half, y + half},
                                COLOR_ACCENT);
    }
    return pressed;
}

// True while the dialog is open; then the caller ends it.
bool begin_dialog(const char *name, bool wanted)
{
    if (wanted && !ImGui::IsPopupOpen(name))
        ImGui::OpenPopup(name);
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2f), em(0.9f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.35f));
    const bool open = ImGui::BeginPopupModal(
        name, nullptr,
        ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (open && !wanted) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return open && wanted;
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
    ImGui::SameLine(em(13));
    ImGui::TextUnformatted(what);
}

void draw_help(Panels &panels, const Model &model)
{
    if (!begin_dialog("help", panels.show_help))
        return;
    for (const bool gestures : {true, false}) {
        heading(gestures ? "Mouse and movement" : "Keys");
        for (const gobo_control &control : model.controls)
            if (control.shortcut && (control.kind == GOBO_CONTROL_HINT) == gestures)
                help_row(control.shortcut, control.label);
    }
    heading("Panels");
    help_row("Tab", "Hide or show them");
    help_row("Ctrl + click on a number", "Type it");
    help_row("H, F1", "This help");
    panels.show_help &= ImGui::IsWindowAppearing() || !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    ImGui::EndPopup();
}

} // namespace

void draw_menus(Panels &panels, Model &model)
{
    if (!ImGui::BeginMainMenuBar())
        return;
    ImGui::TextColored(ImColor(COLOR_ACCENT), "Gobo ");
    draw_program_menus(panels, model);
    if (ImGui::BeginMenu("Panels")) {
        ImGui::MenuItem("Tasks", nullptr, &panels.show_tasks);
        ImGui::MenuItem("Frame", nullptr, &panels.show_frame);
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

void draw_timeline(Model &model)
{
    for (uint32_t i = 0; i < model.controls.size(); i++) {
        const gobo_control &control = model.controls[i];
        if (!in_group(control, GOBO_CONTROLS_TIMELINE) || control.unavailable)
            continue;
        ImGui::PushID(static_cast<int>(i));
        ImGui::SetNextItemWidth(control.kind == GOBO_CONTROL_SLIDER ? -FLT_MIN : em(8));
        if (control.kind == GOBO_CONTROL_TOGGLE && draw_play_button(control.value != 0)) {
            model.set_control(i, control.value == 0);
        } else if (control.kind == GOBO_CONTROL_SLIDER) {
            draw_slider(model, i);
        } else if (control.kind == GOBO_CONTROL_CHOICE &&
                   ImGui::BeginCombo("##choice",
                                     control.choices[static_cast<int>(control.value)])) {
            draw_choices(model, i);
            ImGui::EndCombo();
        }
        if (control.kind != GOBO_CONTROL_SLIDER)
            tooltip(control.label);
        ImGui::PopID();
        ImGui::SameLine();
    }
}

void draw_dialogs(Panels &panels, Model &model)
{
    // ImGui has one modal dialog at a time, and a question cannot wait.
    for (const gobo_control &control : model.controls) {
        if (control.kind == GOBO_CONTROL_QUESTION && !control.unavailable) {
            panels.show_help = false;
            panels.prompt = GOBO_INSPECT_NONE;
        }
    }
    panels.show_help &= panels.prompt == GOBO_INSPECT_NONE;
    draw_help(panels, model);
    draw_prompt(panels, model);
    draw_question(model);
}
