// Where the graph's picture goes, and the wipe across it.
#include "panels.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr ImGuiWindowFlags BARE = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                                  ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                                  ImGuiWindowFlags_NoBringToFrontOnFocus;

// The selected task, if it is being compared.
const Task *wiped_task(const Panels &panels, const Model &model)
{
    const uint32_t index = panels.wipe.wanted ? index_of(model.tasks, panels.selected()) : NONE;
    return index != NONE && model.tasks[index].flags & GOBO_TASK_CAN_WIPE ? &model.tasks[index]
                                                                          : nullptr;
}

// `side` is -1 for the left of `at`, 0 for its middle and 1 for its right.
void draw_caption(const std::string &text, ImVec2 at, float side)
{
    const ImVec2 padding = {em(0.5f), em(0.2f)};
    const ImVec2 size = ImGui::CalcTextSize(text.c_str()) + padding * 2;
    const ImVec2 corner = ImFloor({at.x + (side - 1) * size.x / 2 + side * em(0.5f), at.y});
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddRectFilled(corner, corner + size, faded(COLOR_SUNKEN, 0.92f), em(0.25f));
    list->AddText(corner + padding, COLOR_TEXT, text.c_str());
}

void draw_wipe(Panels &panels, const Task &task, float top, float bottom)
{
    const gobo_input_area &picture = panels.picture, &room = panels.middle;
    const float reach = em(0.7f), x = std::round(picture.x + picture.width * panels.wipe.edge);
    ImGui::SetNextWindowPos({x - reach, top});
    ImGui::SetNextWindowSize({2 * reach, bottom - top});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin("wipe", nullptr, BARE);
    ImGui::InvisibleButton("edge", {2 * reach, std::max(bottom - top, 1.0f)});
    if (ImGui::IsItemActive()) {
        const float to = std::clamp(ImGui::GetIO().MousePos.x, room.x, room.x + room.width);
        panels.wipe.edge = std::clamp((to - picture.x) / picture.width, 0.0f, 1.0f);
    }
    const ImU32 color = ImGui::IsItemHovered() || ImGui::IsItemActive() ? COLOR_ACCENT : COLOR_TEXT;
    ImGui::End();
    ImGui::PopStyleVar(2);
    panels.claimed.push_back({x - reach, top, 2 * reach, bottom - top});

    const ImVec2 middle = {x, std::round((top + bottom) / 2)};
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddRectFilled({x - std::ceil(em(0.05f)), top}, {x + std::ceil(em(0.05f)), bottom}, color);
    list->AddCircleFilled(middle, em(0.8f), color);
    for (const float side : {-1.0f, 1.0f})
        list->AddTriangleFilled(middle + ImVec2(side * em(0.6f), 0),
                                middle + ImVec2(side * em(0.15f), side * em(0.32f)),
                                middle + ImVec2(side * em(0.15f), -side * em(0.32f)), COLOR_SUNKEN);
    draw_caption(std::string("Without ") + task.name, {x, top + em(0.6f)}, -1);
    draw_caption("With", {x, top + em(0.6f)}, 1);
}

} // namespace

// The picture keeps the window's shape, so hiding the panels only makes it larger.
void draw_picture(Panels &panels, const Model &model)
{
    const gobo_input_area &room = panels.middle;
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float zoom =
        panels.layout.full_size ? 1 : std::min(room.width / whole.x, room.height / whole.y);
    const ImVec2 size = ImMax(ImFloor(whole * zoom + ImVec2(0.5f, 0.5f)), {1, 1});
    panels.picture = {std::floor(room.x + (room.width - size.x) / 2),
                      std::floor(room.y + (room.height - size.y) / 2), size.x, size.y};
    if (!panels.wipe.wanted || panels.texture.open)
        return;
    const float top = std::max(panels.picture.y, room.y);
    if (const Task *task = wiped_task(panels, model))
        draw_wipe(panels, *task, top, std::min(panels.picture.y + size.y, room.y + room.height));
    else
        draw_caption("To compare, select a task that changes a picture",
                     {room.x + room.width / 2, top + em(0.6f)}, 0);
}

void ask_for_previews(Panels &panels, const Model &model)
{
    Wipe &wipe = panels.wipe;
    const Task *task = wiped_task(panels, model);
    const std::string name = task ? task->name : "";
    if (name != wipe.asked || (task && wipe.edge != wipe.asked_edge))
        Step(model).add(GOBO_EDIT_WIPE, or_null(name)).value = wipe.edge;
    wipe.asked = name;
    wipe.asked_edge = wipe.edge;

    const bool thumbnails = panels.layout.thumbnails && panels.layout.show_canvas;
    if (thumbnails != panels.asked_thumbnails)
        Step(model).add(GOBO_EDIT_THUMBNAILS, nullptr).value = thumbnails ? THUMBNAIL_WIDTH : 0;
    panels.asked_thumbnails = thumbnails;
}
