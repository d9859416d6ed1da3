// Where the panels stand: the canvas and the timeline below, and a panel at the side. The picture
// is fitted into what they leave.
#include "commands.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace
{

// In lines of text. A window with no room for the least has no such panel.
constexpr float LEAST_SIDE = 13, LEAST_CANVAS = 6, LEAST_PICTURE = 5, TABS_WIDTH = 22;
constexpr float MOST_SIDE_SHARE = 0.4f, MOST_CANVAS_SHARE = 0.8f; // of the window

constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void end_panel(Panels &panels)
{
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    panels.claimed.push_back({corner.x, corner.y, size.x, size.y});
    ImGui::End();
}

ImVec2 tight_padding()
{
    return {ImGui::GetStyle().WindowPadding.x, std::round(em(0.36f))};
}

void begin_panel(const char *name, const gobo_input_area &area, ImGuiWindowFlags flags,
                 bool is_tight = false)
{
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        is_tight ? tight_padding() : ImGui::GetStyle().WindowPadding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::SetNextWindowPos({area.x, area.y});
    ImGui::SetNextWindowSize({area.width, area.height});
    ImGui::Begin(name, nullptr, FIXED | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
    ImGui::PopStyleVar(2);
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

void draw_side(Panels &panels, Model &model, const Diagram &diagram)
{
    if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip))
        return;
    const bool narrow = ImGui::GetWindowWidth() < em(TABS_WIDTH);
    tab("Task", std::exchange(panels.reveal_task, false),
        [&] { draw_tasks(panels, model, diagram); });
    tab(narrow ? "Pass###1" : "Passes###1", false, [&] { draw_passes(panels, model); });
    tab(narrow ? "Tex###2" : "Texture###2", panels.texture.reveal,
        [&] { draw_texture(panels.texture, model, panels.middle); });
    tab(narrow ? "Mem###3" : "Memory###3", false, [&] { draw_memory(model); });
    tab(narrow ? "Plug###4" : "Plugins###4", false, [&] { draw_plugins(model); });
    ImGui::EndTabBar();
}

// A strip just inside the current panel's left or top edge. True while it is being dragged.
bool drag_edge(bool is_upright)
{
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    const auto strip = [&](float width) {
        return is_upright ? ImVec2(width, size.y) : ImVec2(size.x, width);
    };
    const ImVec2 cursor = ImGui::GetCursorScreenPos();
    ImGui::PushClipRect(corner, corner + size, false);
    ImGui::SetCursorScreenPos(corner);
    ImGui::InvisibleButton("edge", strip(em(0.33f)));
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddRectFilled(corner,
                                              corner + strip(std::ceil(em(is_lit ? 0.18f : 0.06f))),
                                              is_lit ? COLOR_ACCENT : COLOR_LINE);
    ImGui::PopClipRect();
    ImGui::SetCursorScreenPos(cursor);
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1);
}

// `wanted`, held between the other two; 0 if there is no room.
float extent(bool is_shown, float wanted, float least, float most)
{
    return is_shown && least <= most ? std::round(std::clamp(wanted, least, most)) : 0;
}

void draw_edges(Panels &panels, Model &model, Diagram &diagram)
{
    constexpr ImGuiWindowFlags STILL =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    Layout &layout = panels.layout;
    const ImVec2 size = ImGui::GetIO().DisplaySize, mouse = ImGui::GetIO().MousePos;
    const float top = ImGui::GetFrameHeight();
    // Lanes of keys take their room from the canvas, so that the ruler stays where it is.
    const float lanes = lanes_height(model), timeline = top + 2 * tight_padding().y + lanes;
    const float side =
        extent(layout.show_side, em(layout.side_width), em(LEAST_SIDE), size.x * MOST_SIDE_SHARE);
    const float canvas =
        extent(layout.show_canvas, size.y * layout.canvas_share - lanes, em(LEAST_CANVAS),
               std::min(size.y * MOST_CANVAS_SHARE, size.y - top - timeline - em(LEAST_PICTURE)));
    const float bottom = size.y - canvas - timeline;
    panels.middle = {0, top, size.x - side, std::max(bottom - top, 1.0f)};

    draw_menus(panels, model);
    panels.claimed.push_back({0, 0, size.x, top});
    if (side > 0) {
        begin_panel("side", {size.x - side, top, side, bottom - top}, STILL);
        if (drag_edge(true))
            layout.side_width = (size.x - mouse.x) / em(1);
        draw_side(panels, model, diagram);
        end_panel(panels);
    }
    begin_panel("timeline", {0, bottom, size.x, timeline}, STILL, true);
    if (drag_edge(false) && canvas > 0)
        layout.canvas_share = (size.y - mouse.y - timeline + lanes) / size.y;
    draw_timeline(panels, model);
    end_panel(panels);
    if (canvas > 0) {
        begin_panel("canvas", {0, size.y - canvas, size.x, canvas},
                    STILL | ImGuiWindowFlags_NoBackground, true);
        ImGui::PushClipRect({0, size.y - canvas}, size, false);
        draw_canvas(panels, model, diagram);
        ImGui::PopClipRect();
        end_panel(panels);
    }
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
        if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
            panels.canvas.gesture == Canvas::IDLE)
            panels.selection.clear();
        panels.show_help = false;
        ImGui::ClosePopupsExceptModals();
    }
}

} // namespace

void draw_window(Panels &panels, Model &model, Diagram &diagram)
{
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    panels.middle = {0, 0, size.x, size.y};
    panels.claimed.clear();
    panels.texture.open = false;
    read_keys(panels);
    if (!panels.hidden)
        draw_edges(panels, model, diagram);
    run_shortcuts(panels, model);
    draw_picture(panels, model);
    draw_banners(panels, model);
    draw_dialogs(panels, model);

    panels.in_gesture &= ImGui::IsAnyItemActive();
    if (panels.show_help || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        panels.claimed = {{0, 0, size.x, size.y}};
}
