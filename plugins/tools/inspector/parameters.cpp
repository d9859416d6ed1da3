// A widget for each row of a task's parameter table.
#include "panels.h"
#include "style.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace
{

constexpr double WIDEST_SLIDER = 1000;      // a wider range is dragged, in proportion to the value
constexpr double WIDEST_LINEAR = 20;        // a wider slider is logarithmic
constexpr int MOST_SLIDER_STEPS = 256;      // of an integer
constexpr uint32_t LONGEST_PLAIN_LIST = 24; // a longer one can be searched, and scrolls by itself
constexpr float LEAST_LIST_HEIGHT = 8, WIRING_HEIGHT = 5; // in lines of text
constexpr const char *FORMAT = "%.4g";

// The text for the host, if the user changed the value.
using Change = std::optional<std::string>;

// ImGui reports a step of a drag in full precision, which would make saved files ugly.
std::string typed(const float *numbers, uint32_t count)
{
    return numbers_text(numbers, count, ImGui::GetIO().MouseDown[ImGuiMouseButton_Left] ? 4 : 7);
}

std::string text_of(const gobo_param &param, const gobo_value &value)
{
    switch (param.type) {
    case GOBO_PARAM_FLOAT: return typed(value.v, 1);
    case GOBO_PARAM_INT: return std::to_string(value.i);
    case GOBO_PARAM_VECTOR:
    case GOBO_PARAM_COLOR: return typed(value.v, param.components);
    case GOBO_PARAM_ENUM: return param.choices[value.i];
    case GOBO_PARAM_BOOL: return value.i ? "true" : "false";
    default: return value.text;
    }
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

bool edit_enum(const gobo_param &param, gobo_value &value)
{
    const int32_t before = value.i;
    if (!ImGui::BeginCombo("##value", param.choices[value.i]))
        return false;
    for (int32_t i = 0; param.choices[i]; i++)
        value.i = choice(param.choices[i], i == before) ? i : value.i;
    ImGui::EndCombo();
    return value.i != before;
}

bool edit_numbers(const gobo_param &param, gobo_value &value)
{
    switch (param.type) {
    case GOBO_PARAM_FLOAT: return edit_floats(param, value.v, 1);
    case GOBO_PARAM_INT: return edit_int(param, &value.i);
    case GOBO_PARAM_VECTOR: return edit_floats(param, value.v, static_cast<int>(param.components));
    case GOBO_PARAM_COLOR: return edit_color(param, value.v);
    case GOBO_PARAM_ENUM: return edit_enum(param, value);
    default: return ImGui::CheckboxFlags("##value", &value.i, 1);
    }
}

// The parameter's key at that time, or NULL. `is_keyed` tells whether it has any.
const gobo_key *key_at(const Task &owner, const char *param, double time, bool &is_keyed)
{
    is_keyed = false;
    for (const gobo_key &key : owner.keys) {
        is_keyed |= same(key.param, param);
        if (same(key.param, param) && std::fabs(key.time - time) < SAME_TIME)
            return &key;
    }
    return nullptr;
}

// A parameter with keys gets one at the present time, since they win over its setting.
void set_value(Model &model, const Task &owner, const char *param, const std::string &text,
               uint32_t flags)
{
    bool is_keyed = false;
    const gobo_key *key = key_at(owner, param, model.time(), is_keyed);
    if (is_keyed)
        model.pause();
    Step step(model);
    gobo_edit &edit =
        step.add(is_keyed ? GOBO_EDIT_KEY : GOBO_EDIT_SET, owner.name, param, text.c_str());
    edit.flags = flags;
    edit.value = key ? key->time : model.time();
    edit.ease = key ? key->ease : uint32_t{GOBO_EASE_LINEAR};
}

Change edit_text(Panels &panels, const Task &owner, const gobo_param &param, const char *value)
{
    const bool is_file = param.type == GOBO_PARAM_FILE;
    const float side = ImGui::GetFrameHeight(), gap = em(0.12f);
    ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - (is_file ? side + gap : 0));
    char text[LONGEST_TEXT];
    std::snprintf(text, sizeof text, "%s", value);
    const bool entered =
        ImGui::InputText("##value", text, sizeof text, ImGuiInputTextFlags_EnterReturnsTrue);
    if (is_file)
        ImGui::SameLine(0, gap);
    if (is_file && ImGui::Button("...", {side, 0}))
        pick_file(panels, param.doc, Picker::OPEN, value,
                  [task = std::string(owner.name), name = std::string(param.name)](
                      Panels &, Model &model, const std::string &path) {
                      if (const uint32_t index = index_of(model.tasks, task); index != NONE)
                          set_value(model, model.tasks[index], name.c_str(), path, 0);
                  });
    return entered ? text : Change();
}

void key_button(Model &model, const Task &owner, const gobo_param &param, const gobo_value &value,
                float side)
{
    bool is_keyed = false;
    const gobo_key *key = key_at(owner, param.name, model.time(), is_keyed);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - side);
    const ImVec2 size = {side, ImGui::GetFrameHeight()};
    const ImVec2 centre = ImGui::GetCursorScreenPos() + size / 2;
    if (ImGui::InvisibleButton("key", size)) {
        model.pause();
        Step(model)
            .add(GOBO_EDIT_KEY, owner.name, param.name,
                 key ? nullptr : text_of(param, value).c_str())
            .value = key ? key->time : model.time();
    }
    draw_diamond(centre, side * 0.3f,
                 ImGui::IsItemHovered() ? COLOR_TEXT
                 : is_keyed             ? COLOR_ACCENT
                                        : faded(COLOR_DIM, 0.35f),
                 key != nullptr);
    tooltip(key ? "Remove this key" : "Add a key at this time");
}

// An arrow that turns back, since the font may have none.
bool reset_button(float side, float margin)
{
    ImGui::SameLine(ImGui::GetContentRegionMax().x - side - margin);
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

void draw_row(Panels &panels, Model &model, const Task &owner, uint32_t index, Value &value)
{
    const gobo_param &param = param_at(owner.tables, index);
    const float side = em(1.1f);
    const float keying = model.timeline(GOBO_CONTROL_SLIDER) == NONE ? 0 : side;
    const std::string initial = param.initial && *param.initial ? param.initial : "none";
    const std::string doc = std::string(param.name) + ": " + param.doc + "\nDefault: " + initial;
    ImGui::PushID(param.name);
    label(param.name, doc.c_str(), side + keying + em(0.2f));
    const Change change = param.type >= GOBO_PARAM_STRING
                              ? edit_text(panels, owner, param, value.value.text)
                          : edit_numbers(param, value.value) ? text_of(param, value.value)
                                                             : Change();
    if (change) {
        set_value(model, owner, param.name, *change, panels.in_gesture ? GOBO_EDIT_CONTINUES : 0);
        panels.in_gesture = true;
    }
    if (value.is_set) {
        if (reset_button(side, keying))
            model.edit(GOBO_EDIT_SET, owner.name, param.name);
        tooltip(("Reset to " + initial).c_str());
    }
    if (keying > 0)
        key_button(model, owner, param, value.value, side);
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
    ImGui::InputTextWithHint("##search", hint.c_str(), search.query, sizeof search.query);
    std::vector<uint32_t> found;
    for (uint32_t i = 0; i < values.size(); i++) {
        const gobo_param &param = param_at(tables, i);
        if ((values[i].is_set || !search.only_set) &&
            (!*search.query || matches(std::string(param.name) + " " + param.doc, search.query)))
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
