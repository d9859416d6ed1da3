// The frame graph as a picture: passes from the top down, with a lane for each result that runs
// from the pass that wrote it to those that read it.
#include "panels.h"
#include "style.h"

#include <algorithm>

namespace
{

constexpr float LANE_WIDTH = 0.42f, TIME_WIDTH = 3.1f; // in lines of text
constexpr float LANES_SHARE = 0.22f;                   // of the panel's width, at most

// One written state of a resource. Positions are rows.
struct Flow {
    uint32_t resource;
    size_t writer;
    std::vector<size_t> readers;
    size_t lane = 0;
};

struct Diagram {
    std::vector<uint32_t> rows; // passes
    std::vector<Flow> flows;
    size_t lanes = 0;
};

void assign_lanes(Diagram &diagram)
{
    std::vector<size_t> busy_until;
    for (Flow &flow : diagram.flows) {
        auto lane = std::find_if(busy_until.begin(), busy_until.end(),
                                 [&](size_t row) { return row <= flow.writer; });
        flow.lane = static_cast<size_t>(lane - busy_until.begin());
        busy_until.resize(std::max(busy_until.size(), flow.lane + 1));
        busy_until[flow.lane] = flow.readers.back();
    }
    diagram.lanes = busy_until.size();
}

Diagram make_diagram(const Model &model, bool with_idle)
{
    Diagram diagram;
    std::vector<size_t> latest(model.resources.size(), SIZE_MAX);
    for (uint32_t index = 0; index < model.passes.size(); index++) {
        const Pass &pass = model.passes[index];
        const bool runs = pass.fate == GOBO_FATE_RUNS;
        if (pass.task == GOBO_INSPECT_NONE ||
            (!runs && !with_idle && pass.flags & GOBO_PASS_WHEN_DISABLED))
            continue;
        const size_t row = diagram.rows.size();
        diagram.rows.push_back(index);
        for (const gobo_inspect_use &use : pass.uses) {
            size_t &flow = latest[use.resource];
            if (!runs || (flow != SIZE_MAX && diagram.flows[flow].writer == row))
                continue;
            if (flow != SIZE_MAX)
                diagram.flows[flow].readers.push_back(row);
            if (use.writes) {
                flow = diagram.flows.size();
                diagram.flows.push_back({use.resource, row});
            }
        }
    }
    diagram.flows.erase(std::remove_if(diagram.flows.begin(), diagram.flows.end(),
                                       [](const Flow &flow) { return flow.readers.empty(); }),
                        diagram.flows.end());
    assign_lanes(diagram);
    return diagram;
}

// Where things go: `first` is the middle of the first row's node.
struct Grid {
    ImVec2 first;
    float row, lane;

    float y(size_t index) const
    {
        return first.y + row * static_cast<float>(index);
    }
};

void draw_flow(const Model &model, const Flow &flow, const Grid &grid, bool dim)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImU32 color =
        dim ? ImGui::GetColorU32(ImGuiCol_FrameBg) : color_of(model.resources[flow.resource].name);
    const float node = grid.first.x, x = node - grid.lane * static_cast<float>(flow.lane + 1);
    const float bend = grid.row / 2, top = grid.y(flow.writer), width = em(0.08f);
    if (grid.y(flow.readers.back()) < list->GetClipRectMin().y || top > list->GetClipRectMax().y)
        return;
    for (size_t reader : flow.readers) {
        const float bottom = grid.y(reader);
        list->PathLineTo({node, top});
        list->PathBezierQuadraticCurveTo({x, top}, {x, top + bend});
        if (reader > flow.writer + 1)
            list->PathLineTo({x, bottom - bend});
        list->PathBezierQuadraticCurveTo({x, bottom}, {node, bottom});
        list->PathStroke(color, 0, width);
    }
}

void describe(const Model &model, const Pass &pass)
{
    static const char *const kinds[] = {"compute", "raster", "transfer", "CPU"};
    static const char *const fates[] = {"runs", "has no work, or is switched off",
                                        "culled: nothing needs its results"};
    ImGui::BeginTooltip();
    ImGui::TextColored(ImColor(COLOR_ACCENT), "%s", pass.name);
    if (pass.kind < GOBO_COUNT(kinds) && pass.fate < GOBO_COUNT(fates))
        ImGui::TextDisabled("%s pass of %s; %s", kinds[pass.kind], model.tasks[pass.task].name,
                            fates[pass.fate]);
    for (const gobo_inspect_use &use : pass.uses) {
        const char *name = model.resources[use.resource].name;
        ImGui::TextDisabled(use.writes ? "writes" : "reads");
        ImGui::SameLine(em(4));
        ImGui::TextColored(ImColor(color_of(name)), "%s", name);
    }
    ImGui::TextDisabled("Double-click to see its texture");
    ImGui::EndTooltip();
}

void draw_time(double milliseconds, float right, float top)
{
    char text[32];
    std::snprintf(text, sizeof text, milliseconds < 10 ? "%.3f" : "%.1f", milliseconds);
    ImGui::GetWindowDrawList()->AddText({right - ImGui::CalcTextSize(text).x, top},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), text);
}

void draw_row(const Pass &pass, float node, float middle, double slowest)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const bool runs = pass.fate == GOBO_FATE_RUNS;
    const float left = node + em(0.7f), top = middle - em(0.5f);
    const float right = ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x - em(0.2f);
    const float end = runs ? right - 2 * em(TIME_WIDTH) : right;
    const ImU32 color = runs ? ImGui::GetColorU32(ImGuiCol_Text) : IM_COL32(92, 97, 108, 255);
    if (runs) {
        const float bar = static_cast<float>(pass.gpu_ms / slowest) * (right - left);
        list->AddRectFilled({left, top + em(1.05f)}, {left + bar, top + em(1.17f)}, COLOR_ACCENT);
        list->AddCircleFilled({node, middle}, em(0.22f), color);
        draw_time(pass.gpu_ms, right - em(TIME_WIDTH), top);
        draw_time(pass.cpu_ms, right, top);
    } else {
        list->AddCircle({node, middle}, em(0.2f), color);
    }
    const ImVec4 clip = {left, top, end, top + em(1.2f)};
    list->AddText(nullptr, 0, {left, top}, color, pass.name, nullptr, 0, &clip);
}

// The rows that are in view take the mouse. Returns the one under it, or SIZE_MAX.
size_t touch_rows(Panels &panels, const Model &model, const Diagram &diagram,
                  std::vector<size_t> &visible)
{
    size_t hovered = SIZE_MAX;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(diagram.rows.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++) {
            const uint32_t index = diagram.rows[static_cast<size_t>(row)];
            const char *task = model.tasks[model.passes[index].task].name;
            visible.push_back(static_cast<size_t>(row));
            ImGui::PushID(row);
            if (ImGui::Selectable("", panels.selected == task))
                panels.selected = task;
            ImGui::PopID();
            if (!ImGui::IsItemHovered())
                continue;
            hovered = visible.back();
            describe(model, model.passes[index]);
            if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
                choose_pass(panels.texture, model, index);
                panels.texture.reveal = true;
            }
        }
    }
    return hovered;
}

} // namespace

void draw_passes(Panels &panels, const Model &model)
{
    ImGui::Checkbox("Stand-ins", &panels.show_idle_passes);
    tooltip("Also list the passes that run only while their task is switched off");
    const float right = ImGui::GetContentRegionMax().x - em(0.2f);
    text_at_right("GPU ms", right - em(TIME_WIDTH));
    text_at_right("CPU", right);

    ImGui::BeginChild("passes");
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(48, 43, 37, 255));
    const Diagram diagram = make_diagram(model, panels.show_idle_passes);
    const auto lanes = static_cast<float>(diagram.lanes) + 0.5f;
    const float lane = std::min(em(LANE_WIDTH), ImGui::GetWindowWidth() * LANES_SHARE / lanes);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Grid grid = {{corner.x + lane * lanes, corner.y + em(0.5f)},
                       ImGui::GetTextLineHeightWithSpacing(),
                       lane};

    std::vector<size_t> visible;
    const size_t hovered = touch_rows(panels, model, diagram, visible);
    for (const bool dim : {true, false})
        for (const Flow &flow : diagram.flows)
            if (dim == (hovered != SIZE_MAX && flow.writer != hovered &&
                        !std::binary_search(flow.readers.begin(), flow.readers.end(), hovered)))
                draw_flow(model, flow, grid, dim);
    double slowest = 1e-6;
    for (uint32_t index : diagram.rows)
        if (model.passes[index].fate == GOBO_FATE_RUNS)
            slowest = std::max(slowest, model.passes[index].gpu_ms);
    for (size_t row : visible)
        draw_row(model.passes[diagram.rows[row]], grid.first.x, grid.y(row), slowest);
    ImGui::PopStyleColor();
    ImGui::EndChild();
}
