// Where the panels stand: around the edges, so that the middle is left to the picture.
#include "panels.h"
#include "style.h"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace
{

constexpr float TASKS_WIDTH = 19.5f, FRAME_WIDTH = 22; // in lines of text
constexpr float LEAST_WIDTH = 13, TABS_WIDTH = 17;
constexpr float MOST_SHARE = 0.28f; // of the window, for each side

constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void end_panel(Panels &panels)
{
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    panels.claimed.push_back({corner.x, corner.y, size.x, size.y});
    ImGui::End();
}

void begin_panel(const char *name, const gobo_input_area &area, ImGuiWindowFlags flags = 0)
{
    ImGui::SetNextWindowPos({area.x, area.y});
    ImGui::SetNextWindowSize({area.width, area.height});
    ImGui::Begin(name, nullptr, FIXED | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
}

template <typename Draw> void tab(const char *name, bool reveal, Draw draw)
{
    if (!ImGui::BeginTabItem(name, nullptr, reveal ? ImGuiTabItemFlags_SetSelected : 0))
        return;
    ImGui::BeginChild(name);
    draw();
    ImGui::EndChild();
    ImGui::EndTabItem();
}

void draw_frame_tabs(Panels &panels, const Model &model)
{
    if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip))
        return;
    const bool narrow = ImGui::GetWindowWidth() < em(TABS_WIDTH);
    tab("Passes", false, [&] { draw_passes(panels, model); });
    tab(narrow ? "Tex###2" : "Texture###2", panels.texture.reveal,
        [&] { draw_texture(panels.texture, model, panels.middle); });
    tab(narrow ? "Mem###3" : "Memory###3", false, [&] { draw_memory(model); });
    tab(narrow ? "Plug###4" : "Plugins###4", false, [&] { draw_plugins(model); });
    ImGui::EndTabBar();
}

void draw_edges(Panels &panels, Model &model)
{
    gobo_input_area &room = panels.middle;
    const float share = std::round(room.width * MOST_SHARE);
    const float most = share < em(LEAST_WIDTH) ? 0 : share;
    const float left = panels.show_tasks ? std::min(std::round(em(TASKS_WIDTH)), most) : 0;
    const float right = panels.show_frame ? std::min(std::round(em(FRAME_WIDTH)), most) : 0;
    const float top = ImGui::GetFrameHeight();
    const float bottom = top + 2 * ImGui::GetStyle().WindowPadding.y;
    const float width = room.width, height = room.height - top;
    room = {left, top, width - left - right, height - bottom};

    draw_menus(panels, model);
    panels.claimed.push_back({0, 0, width, top});
    if (left > 0) {
        begin_panel("tasks", {0, top, left, height});
        draw_tasks(panels, model);
        end_panel(panels);
    }
    if (right > 0) {
        begin_panel("frame", {width - right, top, right, height});
        draw_frame_tabs(panels, model);
        end_panel(panels);
    }
    begin_panel("timeline", {left, top + room.height, room.width, bottom},
                ImGuiWindowFlags_NoScrollbar);
    draw_timeline(model);
    end_panel(panels);
}

// Returns whether it was clicked.
bool draw_banner(Panels &panels, const char *name, bool at_top, const char *title, const char *text)
{
    const gobo_input_area &room = panels.middle;
    const float margin = em(0.8f), width = std::max(room.width - 2 * margin, em(8));
    ImGui::SetNextWindowPos(
        {room.x + room.width / 2, room.y + (at_top ? margin : room.height - margin)},
        ImGuiCond_Always, {0.5f, at_top ? 0.0f : 1.0f});
    ImGui::SetNextWindowSizeConstraints({}, {width, std::max(room.height * 0.4f, em(4))});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.35f));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, title ? IM_COL32(58, 24, 26, 255) : COLOR_SUNKEN);
    ImGui::Begin(name, nullptr, FIXED | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PushTextWrapPos(width - em(1.5f));
    if (title)
        ImGui::TextColored(ImColor(COLOR_ERROR), "%s", title);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    const bool clicked = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    end_panel(panels);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    return clicked;
}

void draw_banners(Panels &panels, Model &model)
{
    if (model.graph.refusal)
        draw_banner(panels, "refusal", true, "Change refused: this is the last good picture",
                    model.graph.refusal);
    for (uint32_t i = 0; i < model.controls.size(); i++) {
        const gobo_control &control = model.controls[i];
        if (control.kind == GOBO_CONTROL_NOTICE && !control.unavailable &&
            draw_banner(panels, "notice", false,
                        control.value == GOBO_LOG_ERROR ? control.label : nullptr, control.text))
            model.set_control(i, control.value);
    }
}

void read_keys(Panels &panels)
{
    if (ImGui::GetIO().WantTextInput)
        return;
    panels.hidden ^= panels.key == GOBO_KEY_TAB;
    panels.show_help ^= panels.key == 'H' || panels.key == GOBO_KEY_F1;
    if (panels.key == GOBO_KEY_ESCAPE) {
        panels.show_help = false;
        ImGui::ClosePopupsExceptModals();
    }
}

} // namespace

void draw_window(Panels &panels, Model &model)
{
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    panels.middle = {0, 0, size.x, size.y};
    panels.claimed.clear();
    panels.texture.open = false;
    read_keys(panels);
    if (!panels.hidden)
        draw_edges(panels, model);
    draw_banners(panels, model);
    draw_dialogs(panels, model);

    panels.in_gesture &= ImGui::IsAnyItemActive();
    if (panels.show_help || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        panels.claimed = {{0, 0, size.x, size.y}};
}
