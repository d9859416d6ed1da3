// The clock and its ruler, with a lane of keys for the camera and for each parameter that has any.
#include "commands.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr float LABELS_WIDTH = 15.5f, LANE_HEIGHT = 1.2f, TICK_GAP = 4.5f; // in lines of text
constexpr size_t MOST_LANES = 3;                                           // in view
constexpr double ZOOM_PER_NOTCH = 1.25, SHORTEST_VIEW = 0.1;
constexpr const char *EASES[] = {"Linear", "Smooth", "Step"};

// The camera's parameters share one lane, and its keys at one time are handled as one.
struct Lane {
    const char *task, *param; // NULL for the camera
    std::vector<gobo_key> keys;
};

std::vector<Lane> lanes_of(const Model &model)
{
    std::vector<Lane> lanes;
    if (model.timeline(GOBO_CONTROL_SLIDER) == NONE)
        return lanes;
    if (!model.camera_keys.empty())
        lanes.push_back({nullptr, nullptr, model.camera_keys});
    for (const Task &task : model.tasks) {
        for (const gobo_key &key : task.keys) {
            if (lanes.empty() || lanes.back().task != task.name ||
                !same(lanes.back().param, key.param))
                lanes.push_back({task.name, key.param});
            lanes.back().keys.push_back(key);
        }
    }
    return lanes;
}

// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_step(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

struct Ruler {
    float left, right;
    double start, end;

    double seconds_per_pixel() const
    {
        return (end - start) / std::max(right - left, 1.0f);
    }
    float x_of(double time) const
    {
        const double x = left + (time - start) / seconds_per_pixel();
        return static_cast<float>(std::round(std::clamp(x, -1e5, 1e5)));
    }
    double exact_time(float x) const
    {
        return start + (std::clamp(x, left, right) - left) * seconds_per_pixel();
    }
    // A round time, so that keys get round ones.
    double time_at(float x) const
    {
        const double step = std::max(round_step(seconds_per_pixel() * em(0.1f)), 0.001);
        return std::round(std::round(exact_time(x) / step) * step * 1000) / 1000;
    }
};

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

void draw_clock(Panels &panels, Model &model, uint32_t clock)
{
    double time = model.controls[clock].value;
    ImGui::SetNextItemWidth(em(4.6f));
    if (ImGui::InputDouble("##time", &time, 0, 0, "%.2f", ImGuiInputTextFlags_EnterReturnsTrue) &&
        std::isfinite(time))
        model.set_control(clock, std::max(time, model.controls[clock].min));
    tooltip("The time in seconds");
    ImGui::SameLine();
    for (const Command &command : commands())
        if (command.key == 'K' && ImGui::Button("Key camera"))
            command.run(panels, model);
    tooltip("Give the camera a key at this time, as it stands now   K");
    ImGui::SameLine();
}

void zoom(Timeline &timeline, const Ruler &ruler, const gobo_control &clock)
{
    const ImGuiIO &io = ImGui::GetIO();
    const double under = ruler.exact_time(io.MousePos.x), span = ruler.end - ruler.start;
    const double wanted = std::max(span * std::pow(ZOOM_PER_NOTCH, -io.MouseWheel), SHORTEST_VIEW);
    if (wanted >= clock.max - clock.min) {
        timeline.start = timeline.end = 0;
        return;
    }
    timeline.start =
        std::clamp(under - (under - ruler.start) * wanted / span, clock.min, clock.max - wanted);
    timeline.end = timeline.start + wanted;
}

void draw_ticks(const Ruler &ruler, float top, float bottom)
{
    constexpr int MINOR = 5;
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImFont *font = font_for(em(0.8f));
    const double step = round_step(ruler.seconds_per_pixel() * em(TICK_GAP)) / MINOR;
    const auto last = static_cast<int64_t>(ruler.end / step + 1e-6);
    for (auto i = static_cast<int64_t>(std::ceil(ruler.start / step)); i <= last; i++) {
        const double time = static_cast<double>(i) * step;
        const float x = ruler.x_of(time), height = em(i % MINOR ? 0.2f : 0.45f);
        list->AddRectFilled({x, bottom - height}, {x + std::ceil(em(0.05f)), bottom},
                            faded(COLOR_DIM, i % MINOR ? 0.3f : 0.7f));
        char text[32];
        std::snprintf(text, sizeof text, "%g", time);
        if (i % MINOR == 0 && x + em(1.5f) < ruler.right)
            list->AddText(font, font->FontSize, ImFloor({x + em(0.25f), top + em(0.12f)}),
                          COLOR_DIM, text);
    }
}

Ruler draw_ruler(Panels &panels, Model &model, uint32_t clock)
{
    const gobo_control &control = model.controls[clock];
    Timeline &timeline = panels.timeline;
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), em(LABELS_WIDTH)));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {std::max(ImGui::GetContentRegionAvail().x, em(2)),
                         ImGui::GetFrameHeight()};
    const bool is_zoomed = timeline.end > timeline.start;
    const Ruler ruler = {
        corner.x + em(0.5f), corner.x + size.x - em(0.5f), is_zoomed ? timeline.start : control.min,
        is_zoomed ? timeline.end : std::max(control.max, control.min + SHORTEST_VIEW)};
    ImGui::InvisibleButton("ruler", size);
    const double pointed = ruler.time_at(ImGui::GetIO().MousePos.x);
    if (ImGui::IsItemActive() && (pointed != control.value || ImGui::IsItemActivated()))
        model.set_control(clock, pointed);
    if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0)
        zoom(timeline, ruler, control);

    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(corner, corner + size, COLOR_SUNKEN, ImGui::GetStyle().FrameRounding);
    draw_ticks(ruler, corner.y, corner.y + size.y);
    const float x = ruler.x_of(control.value), half = em(0.33f);
    if (x >= ruler.left - 1 && x <= ruler.right + 1) {
        list->AddRectFilled({x - em(0.06f), corner.y}, {x + em(0.06f), corner.y + size.y},
                            COLOR_ACCENT);
        list->AddTriangleFilled({x - half, corner.y}, {x + half, corner.y},
                                {x, corner.y + half * 1.4f}, COLOR_ACCENT);
    }
    return ruler;
}

// ---- Keys ----

bool is_chosen(const Timeline &timeline, const Lane &lane)
{
    return timeline.has_key && timeline.task == (lane.task ? lane.task : "") &&
           timeline.param == (lane.param ? lane.param : "");
}

// Removes the lane's keys at the chosen time, and unless `to` is NULL, sets them again there.
void change_keys(const Model &model, const Lane &lane, double time, const double *to,
                 uint32_t ease = NONE)
{
    Step step(model);
    for (const gobo_key &key : lane.keys) {
        if (key.time != time)
            continue;
        step.add(GOBO_EDIT_KEY, lane.task, key.param).value = time;
        if (!to)
            continue;
        gobo_edit &edit = step.add(GOBO_EDIT_KEY, lane.task, key.param, key.value);
        edit.value = *to;
        edit.ease = ease == NONE ? key.ease : ease;
    }
}

void draw_key_menu(Timeline &timeline, const Model &model, const Lane &lane)
{
    if (!ImGui::BeginPopup("key"))
        return;
    const auto key = std::find_if(lane.keys.begin(), lane.keys.end(),
                                  [&](const gobo_key &it) { return it.time == timeline.time; });
    for (uint32_t ease = 0; key != lane.keys.end() && ease < GOBO_COUNT(EASES); ease++)
        if (ImGui::MenuItem(EASES[ease], nullptr, key->ease == ease))
            change_keys(model, lane, timeline.time, &timeline.time, ease);
    ImGui::Separator();
    if (ImGui::MenuItem("Remove", "Delete"))
        change_keys(model, lane, timeline.time, nullptr);
    ImGui::EndPopup();
}

// A click goes to the key's time, and a drag moves the key.
void touch_lane(Panels &panels, Model &model, const Lane &lane, const Ruler &ruler)
{
    Timeline &timeline = panels.timeline;
    const float mouse = ImGui::GetIO().MousePos.x;
    const gobo_key &nearest =
        *std::min_element(lane.keys.begin(), lane.keys.end(), [&](auto &a, auto &b) {
            return std::fabs(ruler.x_of(a.time) - mouse) < std::fabs(ruler.x_of(b.time) - mouse);
        });
    const bool is_near =
        ImGui::IsItemHovered() && std::fabs(ruler.x_of(nearest.time) - mouse) < em(0.5f);
    const bool asks = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (is_near && lane.task)
        tooltip(
            (std::string(nearest.value) + ", " + folded(EASES[nearest.ease % GOBO_COUNT(EASES)]))
                .c_str());
    if (ImGui::IsItemActivated() || (is_near && asks)) {
        timeline = {
            timeline.start, timeline.end, lane.task ? lane.task : "", lane.param ? lane.param : "",
            nearest.time,   is_near};
        if (asks)
            ImGui::OpenPopup("key");
    }
    if (!is_chosen(timeline, lane))
        return;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.3f))) {
        timeline.dragging = true;
        timeline.dragged_to = ruler.time_at(mouse);
    }
    if (ImGui::IsItemDeactivated()) {
        if (timeline.dragging)
            change_keys(model, lane, timeline.time, &timeline.dragged_to);
        timeline.time = timeline.dragging ? timeline.dragged_to : timeline.time;
        timeline.dragging = false;
        model.set_control(model.timeline(GOBO_CONTROL_SLIDER), timeline.time);
    }
    if (panels.is_pressed(GOBO_KEY_DELETE)) {
        change_keys(model, lane, timeline.time, nullptr);
        timeline.has_key = false;
    }
    draw_key_menu(timeline, model, lane);
}

void draw_lane(Panels &panels, Model &model, const Lane &lane, const Ruler &ruler)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = std::round(em(LANE_HEIGHT)), y = corner.y + height / 2, margin = em(0.5f);
    const std::string name = lane.task ? std::string(lane.task) + "." + lane.param : "camera";
    ImGui::PushID(name.c_str());
    ImGui::InvisibleButton("lane", {std::max(ImGui::GetContentRegionAvail().x, 1.0f), height});
    if (ImGui::IsItemClicked() && lane.task && ImGui::GetIO().MousePos.x < ruler.left - margin)
        panels.select(lane.task);
    touch_lane(panels, model, lane, ruler);
    ImGui::PopID();

    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec4 clip = {corner.x, corner.y, ruler.left - 2 * margin, corner.y + height};
    list->AddText(nullptr, 0, {corner.x, std::floor(y - em(0.5f))},
                  lane.task && panels.is_selected(lane.task) ? COLOR_TEXT : COLOR_DIM, name.c_str(),
                  nullptr, 0, &clip);
    list->PushClipRect({ruler.left - margin, corner.y}, {ruler.right + margin, corner.y + height},
                       true);
    list->AddLine({ruler.left, y}, {ruler.right, y}, COLOR_LINE, em(0.07f));
    const float now = ruler.x_of(model.time());
    list->AddRectFilled({now - em(0.04f), corner.y}, {now + em(0.04f), corner.y + height},
                        faded(COLOR_ACCENT, 0.4f));
    const Timeline &timeline = panels.timeline;
    for (const gobo_key &key : lane.keys) {
        const bool chosen = is_chosen(timeline, lane) && key.time == timeline.time;
        draw_diamond({ruler.x_of(chosen && timeline.dragging ? timeline.dragged_to : key.time), y},
                     em(0.4f), chosen ? COLOR_TEXT : COLOR_ACCENT, true);
    }
    list->PopClipRect();
}

} // namespace

float lanes_height(const Model &model)
{
    const auto lanes = static_cast<float>(std::min(lanes_of(model).size(), MOST_LANES));
    return lanes > 0 ? lanes * std::round(em(LANE_HEIGHT)) + ImGui::GetStyle().ItemSpacing.y : 0;
}

void draw_timeline(Panels &panels, Model &model)
{
    if (const uint32_t play = model.timeline(GOBO_CONTROL_TOGGLE); play != NONE) {
        if (draw_play_button(model.controls[play].value != 0))
            model.set_control(play, model.controls[play].value == 0);
        tooltip(model.controls[play].label);
        ImGui::SameLine();
    }
    const uint32_t clock = model.timeline(GOBO_CONTROL_SLIDER);
    if (clock != NONE)
        draw_clock(panels, model, clock);
    if (const uint32_t clip = model.timeline(GOBO_CONTROL_CHOICE); clip != NONE) {
        const gobo_control &control = model.controls[clip];
        ImGui::SetNextItemWidth(em(8));
        if (ImGui::BeginCombo("##clip", control.choices[static_cast<int>(control.value)])) {
            draw_choices(model, clip);
            ImGui::EndCombo();
        }
        tooltip(control.label);
        ImGui::SameLine();
    }
    if (clock == NONE)
        return;
    const Ruler ruler = draw_ruler(panels, model, clock);
    const std::vector<Lane> lanes = lanes_of(model);
    if (lanes.empty())
        return;
    ImGui::BeginChild("lanes");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (const Lane &lane : lanes)
        draw_lane(panels, model, lane, ruler);
    ImGui::PopStyleVar();
    ImGui::EndChild();
}
