// A widget for each row of a task's parameter table.
#include "panels.h"
#include "style.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace
{

constexpr double WIDEST_SLIDER = 1000;      // a wider range is dragged, in proportion to the value
constexpr double WIDEST_LINEAR = 20;        // a wider slider is logarithmic
constexpr int MOST_SLIDER_STEPS = 256;      // of an integer
constexpr uint32_t LONGEST_PLAIN_LIST = 24; // a longer one can be searched, and scrolls by itself
constexpr float LEAST_LIST_HEIGHT = 8, WIRING_HEIGHT = 6; // in lines of text
constexpr const char *FORMAT = "%.4g";

// The text for the host, if the user changed the value.
using Change = std::optional<std::string>;

// ImGui reports a step of a drag in full precision, which would make saved files ugly.
std::string numbers_text(const float *numbers, uint32_t count)
{
    std::string text;
    for (uint32_t i = 0; i < count; i++) {
        char digits[32];
        const int precision = ImGui::GetIO().MouseDown[ImGuiMouseButton_Left] ? 4 : 7;
        auto end = std::to_chars(digits, std::end(digits), numbers[i], std::chars_format::general,
                                 precision);
        text.append(i ? "," : "").append(digits, end.ptr);
    }
    return text;
}

bool edit_floats(const gobo_param &param, float *numbers, int count)
{
    const bool limited = param.min != param.max;
    const float min =
        limited ? static_cast<float>(std::max<double>(param.min, -FLT_MAX)) : -FLT_MAX;
    const float max = limited ? static_cast<float>(std::min<double>(param.max, FLT_MAX)) : FLT_MAX;
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;
    const double span = static_cast<double>(max) - min;
    if (count == 1 && span <= WIDEST_SLIDER) {
        const bool wide = min >= 0 && span > WIDEST_LINEAR;
        return ImGui::SliderFloat("##value", numbers, min, max, wide ? "%.2f" : FORMAT,
                                  flags | (wide ? ImGuiSliderFlags_Logarithmic : 0));
    }
    const float speed = std::max(std::fabs(numbers[0]), 0.01f) * 0.01f;
    return ImGui::DragScalarN("##value", ImGuiDataType_Float, numbers, count, speed, &min, &max,
                              count > 1 ? "%.3g" : FORMAT, flags);
}

bool edit_int(const gobo_param &param, int *number)
{
    const auto min = static_cast<int>(std::max<double>(param.min, INT32_MIN));
    const auto max = static_cast<int>(std::min<double>(param.max, INT32_MAX));
    if (min != max && param.max - param.min <= MOST_SLIDER_STEPS)
        return ImGui::SliderInt("##value", number, min, max, "%d", ImGuiSliderFlags_AlwaysClamp);
    return ImGui::DragInt("##value", number, 1, min, max, "%d", ImGuiSliderFlags_AlwaysClamp);
}

// A swatch that opens a picker, which works in sRGB, and the linear numbers beside it. The swatch
// stands in the labels' column if there is room, since the numbers need all of theirs.
bool edit_color(const gobo_param &param, float *color)
{
    constexpr float GAMMA = 2.2f;
    const float gap = em(0.12f), swatch = ImGui::GetFrameHeight() + gap;
    float width = ImGui::CalcItemWidth();
    if (ImGui::GetItemRectMax().x + swatch + gap < ImGui::GetCursorScreenPos().x)
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() - swatch);
    else
        width -= swatch;
    const float peak = std::max({color[0], color[1], color[2], 1.0f});
    float shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = std::pow(std::max(color[i], 0.0f) / peak, 1 / GAMMA);
    const bool picked = ImGui::ColorEdit3("##swatch", shown, ImGuiColorEditFlags_NoInputs);
    for (int i = 0; picked && i < 3; i++) {
        color[i] = std::pow(shown[i], GAMMA) * peak;
        if (param.min != param.max)
            color[i] = static_cast<float>(std::clamp<double>(color[i], param.min, param.max));
    }
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing, {gap, gap});
    const bool edited = edit_floats(param, color, static_cast<int>(param.components));
    ImGui::PopStyleVar();
    return edited || picked;
}

Change edit_enum(const gobo_param &param, gobo_value &value)
{
    Change change;
    if (!ImGui::BeginCombo("##value", param.choices[value.i]))
        return change;
    for (int32_t i = 0; param.choices[i]; i++) {
        if (choice(param.choices[i], i == value.i)) {
            value.i = i;
            change = param.choices[i];
        }
    }
    ImGui::EndCombo();
    return change;
}

Change edit_value(const gobo_param &param, gobo_value &value)
{
    switch (param.type) {
    case GOBO_PARAM_FLOAT:
        return edit_floats(param, value.v, 1) ? numbers_text(value.v, 1) : Change();
    case GOBO_PARAM_INT: return edit_int(param, &value.i) ? std::to_string(value.i) : Change();
    case GOBO_PARAM_VECTOR:
        return edit_floats(param, value.v, static_cast<int>(param.components))
                   ? numbers_text(value.v, param.components)
                   : Change();
    case GOBO_PARAM_COLOR:
        return edit_color(param, value.v) ? numbers_text(value.v, param.components) : Change();
    case GOBO_PARAM_ENUM: return edit_enum(param, value);
    case GOBO_PARAM_BOOL:
        if (!ImGui::CheckboxFlags("##value", &value.i, 1))
            return {};
        return value.i ? "true" : "false";
    default:
        char text[LONGEST_TEXT];
        std::snprintf(text, sizeof text, "%s", value.text);
        return ImGui::InputText("##value", text, sizeof text, ImGuiInputTextFlags_EnterReturnsTrue)
                   ? text
                   : Change();
    }
}

// An arrow that turns back, since the font may have none.
bool reset_button(float side)
{
    ImGui::SameLine(ImGui::GetContentRegionMax().x - side);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool pressed = ImGui::InvisibleButton("reset", {side, ImGui::GetFrameHeight()});
    const ImVec2 centre = {corner.x + side / 2, corner.y + ImGui::GetFrameHeight() / 2};
    const float radius = side * 0.32f, tip = radius * 0.7f;
    const ImU32 color = ImGui::IsItemHovered() ? ImGui::GetColorU32(ImGuiCol_Text) : COLOR_ACCENT;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->PathArcTo(centre, radius, -1.6f, 3.2f);
    list->PathStroke(color, 0, em(0.09f));
    list->AddTriangleFilled({centre.x, centre.y - radius - tip},
                            {centre.x, centre.y - radius + tip},
                            {centre.x - tip * 1.2f, centre.y - radius}, color);
    return pressed;
}

void draw_row(Panels &panels, const Model &model, const Task &owner, uint32_t index, Value &value)
{
    const gobo_param &param = param_at(owner.tables, index);
    const float reset = em(1.1f);
    const std::string initial = param.initial && *param.initial ? param.initial : "none";
    const std::string doc = std::string(param.name) + ": " + param.doc + "\nDefault: " + initial;
    ImGui::PushID(param.name);
    label(param.name, doc.c_str(), reset + em(0.2f));
    if (const Change change = edit_value(param, value.value)) {
        model.edit(GOBO_EDIT_SET, owner.name, param.name, change->c_str(),
                   panels.in_gesture ? GOBO_EDIT_CONTINUES : 0);
        panels.in_gesture = true;
    }
    if (value.is_set) {
        if (reset_button(reset))
            model.edit(GOBO_EDIT_SET, owner.name, param.name);
        tooltip(("Reset to " + initial).c_str());
    }
    ImGui::PopID();
}

// Draws the search box, and returns the indices of the parameters that it lets through.
std::vector<uint32_t> search_parameters(ParameterSearch &search, const gobo_tables &tables,
                                        const std::vector<Value> &values)
{
    ImGui::Checkbox("Set", &search.only_set);
    tooltip("Show only the parameters that are set");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const std::string hint = "Search all " + std::to_string(values.size());
    if (ImGui::InputTextWithHint("##search", hint.c_str(), search.filter.InputBuf,
                                 sizeof search.filter.InputBuf))
        search.filter.Build();
    std::vector<uint32_t> found;
    for (uint32_t i = 0; i < values.size(); i++) {
        const gobo_param &param = param_at(tables, i);
        if ((values[i].is_set || !search.only_set) &&
            (!search.filter.IsActive() ||
             search.filter.PassFilter((std::string(param.name) + " " + param.doc).c_str())))
            found.push_back(i);
    }
    return found;
}

} // namespace

void draw_parameters(Panels &panels, Model &model, uint32_t task)
{
    const Task &owner = model.tasks[task];
    std::vector<Value> &values = model.values(task);
    if (values.size() <= LONGEST_PLAIN_LIST) {
        for (uint32_t i = 0; i < values.size(); i++)
            draw_row(panels, model, owner, i, values[i]);
        return;
    }
    const std::vector<uint32_t> found =
        search_parameters(panels.searches[owner.name], owner.tables, values);
    const float room = ImGui::GetContentRegionAvail().y + ImGui::GetScrollY() - em(WIRING_HEIGHT);
    ImGui::BeginChild("parameters", {0, std::max(room, em(LEAST_LIST_HEIGHT))});
    if (found.empty())
        note("No parameter matches.");
    // Only the rows in view are drawn.
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(found.size()), ImGui::GetFrameHeightWithSpacing());
    while (clipper.Step())
        for (auto row = found.begin() + clipper.DisplayStart;
             row != found.begin() + clipper.DisplayEnd; ++row)
            draw_row(panels, model, owner, *row, values[*row]);
    ImGui::EndChild();
}
