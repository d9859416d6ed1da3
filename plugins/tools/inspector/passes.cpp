// The frame graph as a picture: passes from the top down, with a lane for each result that runs
// from the pass that wrote it to those that read it.
#include "panels.h"
#include "style.h"

#include <algorithm>

namespace
{

constexpr float LANE_WIDTH = 0.42f, TIME_WIDTH = 2.9f; // in lines of text
constexpr float LANES_SHARE = 0.22f;                   // of the panel's width, at most
constexpr size_t MOST_OPEN = 6;                        // a task with more passes starts folded
constexpr ImU32 COLOR_BAR = IM_COL32(74, 58, 36, 255);

// One written state of a resource. Positions are rows.
struct Flow {
    uint32_t resource;
    size_t writer;
    std::vector<size_t> readers;
    size_t lane = 0;
};

// A pass, or the heading of a task that has several, with their sums.
struct Row {
    enum Kind {
        ALONE,
        MEMBER,
        OPEN,
        FOLDED
    } kind;
    uint32_t pass;
    const char *text;
    bool runs;
    double gpu_ms, cpu_ms;
    bool fused;

    bool is_heading() const
    {
        return kind == OPEN || kind == FOLDED;
    }
};

struct Listing {
    std::vector<Row> rows;
    std::vector<Flow> flows;
    size_t lanes = 0;
};

void assign_lanes(Listing &listing)
{
    std::vector<size_t> busy_until;
    for (Flow &flow : listing.flows) {
        auto lane = std::find_if(busy_until.begin(), busy_until.end(),
                                 [&](size_t row) { return row <= flow.writer; });
        flow.lane = static_cast<size_t>(lane - busy_until.begin());
        busy_until.resize(std::max(busy_until.size(), flow.lane + 1));
        busy_until[flow.lane] = flow.readers.back();
    }
    listing.lanes = busy_until.size();
}

// Links the row to those that wrote what the pass uses. `latest` has a flow for each resource.
void add_flows(Listing &listing, const Pass &pass, std::vector<size_t> &latest)
{
    const size_t row = listing.rows.size() - 1;
    for (const gobo_inspect_use &use : pass.uses) {
        size_t &flow = latest[use.resource];
        if (pass.state != GOBO_PASS_STATE_RUNS ||
            (flow != SIZE_MAX && listing.flows[flow].writer == row))
            continue;
        if (flow != SIZE_MAX)
            listing.flows[flow].readers.push_back(row);
        if (use.writes) {
            flow = listing.flows.size();
            listing.flows.push_back({use.resource, row});
        }
    }
}

// The passes to list, in runs that each belong to one task.
std::vector<std::vector<uint32_t>> group_passes(const Model &model, bool with_idle)
{
    std::vector<std::vector<uint32_t>> groups;
    for (uint32_t index = 0; index < model.passes.size(); index++) {
        const Pass &pass = model.passes[index];
        if (pass.task == GOBO_INSPECT_NONE || (pass.state != GOBO_PASS_STATE_RUNS && !with_idle &&
                                               pass.flags & GOBO_PASS_WHEN_DISABLED))
            continue;
        if (groups.empty() || model.passes[groups.back()[0]].task != pass.task)
            groups.emplace_back();
        groups.back().push_back(index);
    }
    return groups;
}

Row row_of(const Model &model, uint32_t index, Row::Kind kind)
{
    const Pass &pass = model.passes[index];
    const std::string prefix = std::string(model.tasks[pass.task].name) + " - ";
    const bool shorten =
        kind == Row::MEMBER && std::strncmp(pass.name, prefix.c_str(), prefix.size()) == 0;
    return {kind,
            index,
            pass.name + (shorten ? prefix.size() : 0),
            pass.state == GOBO_PASS_STATE_RUNS,
            pass.gpu_ms,
            pass.cpu_ms,
            pass.fused_into != nullptr};
}

Row heading_of(const Panels &panels, const Model &model, const std::vector<uint32_t> &group)
{
    const char *task = model.tasks[model.passes[group[0]].task].name;
    const auto chosen = panels.unfolded.find(task);
    const bool open = chosen != panels.unfolded.end() ? chosen->second : group.size() <= MOST_OPEN;
    Row row = {open ? Row::OPEN : Row::FOLDED, group[0], task};
    for (uint32_t index : group) {
        const Pass &pass = model.passes[index];
        if (pass.state == GOBO_PASS_STATE_RUNS)
            row = {row.kind,
                   index,
                   task,
                   true,
                   row.gpu_ms + pass.gpu_ms,
                   row.cpu_ms + pass.cpu_ms,
                   row.fused || pass.fused_into};
    }
    return row;
}

Listing make_listing(const Panels &panels, const Model &model)
{
    Listing listing;
    std::vector<size_t> latest(model.resources.size(), SIZE_MAX);
    for (const std::vector<uint32_t> &group : group_passes(model, panels.show_idle_passes)) {
        listing.rows.push_back(group.size() > 1 ? heading_of(panels, model, group)
                                                : row_of(model, group[0], Row::ALONE));
        const bool open = listing.rows.back().kind == Row::OPEN;
        for (uint32_t index : group) {
            if (open)
                listing.rows.push_back(row_of(model, index, Row::MEMBER));
            add_flows(listing, model.passes[index], latest);
        }
    }
    listing.flows.erase(std::remove_if(listing.flows.begin(), listing.flows.end(),
                                       [](const Flow &flow) { return flow.readers.empty(); }),
                        listing.flows.end());
    assign_lanes(listing);
    return listing;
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
    static const char *const states[] = {"runs", "has no work, or is switched off",
                                         "culled: nothing needs its results"};
    ImGui::BeginTooltip();
    ImGui::TextColored(ImColor(COLOR_ACCENT), "%s", pass.name);
    if (pass.kind < GOBO_COUNT(kinds) && pass.state < GOBO_COUNT(states))
        ImGui::TextDisabled("%s pass of %s; %s", kinds[pass.kind], model.tasks[pass.task].name,
                            states[pass.state]);
    if (pass.fused_into)
        ImGui::TextDisabled("fused into %s, which has its GPU time", pass.fused_into);
    for (const gobo_inspect_use &use : pass.uses) {
        const char *name = model.resources[use.resource].name;
        ImGui::TextDisabled(use.writes ? "writes" : "reads");
        ImGui::SameLine(em(4));
        ImGui::TextColored(ImColor(color_of(name)), "%s", name);
    }
    if (pass.state == GOBO_PASS_STATE_RUNS)
        ImGui::TextDisabled("Double-click to see its texture");
    ImGui::EndTooltip();
}

void draw_time(double milliseconds, float right, float top, bool fused = false)
{
    char text[32] = "fused";
    const int decimals = (milliseconds < 1) + (milliseconds < 10) + (milliseconds < 100);
    if (!fused || milliseconds > 0)
        std::snprintf(text, sizeof text, "%.*f", decimals, milliseconds);
    ImGui::GetWindowDrawList()->AddText({right - ImGui::CalcTextSize(text).x, top},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), text);
}

void draw_arrow(ImVec2 centre, bool open, ImU32 color)
{
    const float x = centre.x, y = centre.y, r = em(0.24f);
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (open)
        list->AddTriangleFilled({x - r, y - r / 2}, {x + r, y - r / 2}, {x, y + r}, color);
    else
        list->AddTriangleFilled({x - r / 2, y - r}, {x + r, y}, {x - r / 2, y + r}, color);
}

void draw_row(const Row &row, float node, float middle, double slowest)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const float left = node + em(row.kind == Row::MEMBER ? 2.0f : 1.3f), top = middle - em(0.5f);
    const float right = ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x - em(0.2f);
    const float end = row.runs ? right - 2 * em(TIME_WIDTH) : right;
    const ImU32 color = row.runs ? ImGui::GetColorU32(ImGuiCol_Text) : IM_COL32(92, 97, 108, 255);
    if (row.is_heading())
        draw_arrow({node + em(0.8f), middle}, row.kind == Row::OPEN,
                   ImGui::GetColorU32(ImGuiCol_TextDisabled));
    if (row.kind != Row::OPEN && row.runs) {
        const float bar = static_cast<float>(row.gpu_ms / slowest) * 2 * em(TIME_WIDTH);
        list->AddRectFilled({end, top}, {end + bar, top + em(1.05f)}, COLOR_BAR, em(0.12f));
        list->AddCircleFilled({node, middle}, em(0.22f), color);
        draw_time(row.gpu_ms, right - em(TIME_WIDTH), top, row.fused);
        draw_time(row.cpu_ms, right, top);
    } else if (row.kind != Row::OPEN) {
        list->AddCircle({node, middle}, em(0.2f), color);
    }
    const ImVec4 clip = {left, top, row.kind == Row::OPEN ? right : end + em(0.2f), top + em(1.2f)};
    list->AddText(nullptr, 0, {left, top}, color, row.text, nullptr, 0, &clip);
}

// Returns whether the mouse is over it.
bool touch_row(Panels &panels, const Model &model, const Row &row)
{
    const char *task = model.tasks[model.passes[row.pass].task].name;
    if (ImGui::Selectable("", panels.is_selected(task))) {
        panels.select(task, false);
        if (row.is_heading())
            panels.unfolded[task] = row.kind == Row::FOLDED;
    }
    if (!ImGui::IsItemHovered())
        return false;
    if (row.is_heading())
        return true;
    describe(model, model.passes[row.pass]);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && row.runs) {
        choose_pass(panels.texture, model, row.pass);
        panels.texture.reveal = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    return true;
}

// The rows that are in view take the mouse. Returns the one under it, or SIZE_MAX.
size_t touch_rows(Panels &panels, const Model &model, const Listing &listing,
                  std::vector<size_t> &visible)
{
    size_t hovered = SIZE_MAX;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(listing.rows.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; index++) {
            visible.push_back(static_cast<size_t>(index));
            const Row &row = listing.rows[visible.back()];
            ImGui::PushID(index);
            if (touch_row(panels, model, row) && row.kind != Row::OPEN)
                hovered = visible.back();
            ImGui::PopID();
        }
    }
    return hovered;
}

} // namespace

void draw_passes(Panels &panels, const Model &model)
{
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::Checkbox(" Stand-ins", &panels.show_idle_passes);
    ImGui::PopStyleVar();
    tooltip("Also list the passes that run only while their task is switched off");
    const float right = ImGui::GetContentRegionMax().x - em(0.2f);
    text_at_right("GPU ms", right - em(TIME_WIDTH));
    text_at_right("CPU", right);

    ImGui::BeginChild("passes");
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(48, 43, 37, 255));
    const Listing listing = make_listing(panels, model);
    const auto lanes = static_cast<float>(listing.lanes) + 0.5f;
    const float lane = std::min(em(LANE_WIDTH), ImGui::GetWindowWidth() * LANES_SHARE / lanes);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Grid grid = {{corner.x + lane * lanes, corner.y + em(0.5f)},
                       ImGui::GetTextLineHeightWithSpacing(),
                       lane};

    std::vector<size_t> visible;
    const size_t hovered = touch_rows(panels, model, listing, visible);
    for (const bool dim : {true, false})
        for (const Flow &flow : listing.flows)
            if (dim == (hovered != SIZE_MAX && flow.writer != hovered &&
                        !std::binary_search(flow.readers.begin(), flow.readers.end(), hovered)))
                draw_flow(model, flow, grid, dim);
    double slowest = 1e-6;
    for (const Row &row : listing.rows)
        if (row.runs && row.kind != Row::OPEN)
            slowest = std::max(slowest, row.gpu_ms);
    for (size_t row : visible)
        draw_row(listing.rows[row], grid.first.x, grid.y(row), slowest);
    ImGui::PopStyleColor();
    ImGui::EndChild();
}
