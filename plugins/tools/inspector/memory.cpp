// The heaps as a chart of lifetimes, and the loaded plugins.
#include "panels.h"
#include "style.h"

#include <algorithm>
#include <cmath>

namespace
{

void figure(const char *name, uint64_t bytes, const char *doc)
{
    ImGui::TextUnformatted(name);
    tooltip(doc);
    text_at_right(bytes_text(bytes).c_str(), ImGui::GetContentRegionMax().x);
}

// Where each heap starts, if they are stacked; the last entry is their sum.
std::vector<uint64_t> stack_heaps(const Model &model)
{
    std::vector<uint64_t> starts(1);
    for (const gobo_inspect_resource &resource : model.resources) {
        if (resource.heap == GOBO_INSPECT_NONE)
            continue;
        const size_t next = size_t{resource.heap} + 1;
        starts.resize(std::max(starts.size(), next + 1));
        starts[next] = std::max(starts[next], resource.offset + resource.bytes);
    }
    for (size_t i = 1; i < starts.size(); i++)
        starts[i] += starts[i - 1];
    return starts;
}

void describe(const Model &model, const gobo_inspect_resource &resource)
{
    ImGui::BeginTooltip();
    ImGui::TextColored(ImColor(color_of(resource.name)), "%s", resource.name);
    if (resource.kind == GOBO_TEXTURE)
        ImGui::Text("%s, %u x %u", resource.format, resource.width, resource.height);
    ImGui::Text("%s at %s in heap %u", bytes_text(resource.bytes).c_str(),
                bytes_text(resource.offset).c_str(), resource.heap);
    ImGui::TextDisabled("from %s\nto %s", model.passes[resource.first_pass].name,
                        model.passes[resource.last_pass].name);
    ImGui::EndTooltip();
}

void draw_block(const gobo_inspect_resource &resource, ImVec2 min, ImVec2 max)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(min, max, color_of(resource.name), em(0.12f));
    const ImVec4 clip = {min.x, min.y, max.x - em(0.15f), max.y};
    if (max.y - min.y >= em(1) && max.x - min.x >= em(2.5f))
        list->AddText(nullptr, 0, {min.x + em(0.25f), min.y}, IM_COL32_BLACK, resource.name,
                      nullptr, 0, &clip);
}

void draw_chart(const Model &model)
{
    const std::vector<uint64_t> starts = stack_heaps(model);
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size = ImGui::GetContentRegionAvail();
    if (!starts.back() || size.x < 1 || size.y < 1)
        return;
    const auto x = [&](uint32_t pass) {
        return std::round(corner.x + size.x * static_cast<float>(pass) /
                                         static_cast<float>(model.passes.size()));
    };
    const auto y = [&](uint64_t byte) {
        return std::round(corner.y +
                          size.y * static_cast<float>(byte) / static_cast<float>(starts.back()));
    };
    ImGui::InvisibleButton("chart", size);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, COLOR_SUNKEN);
    for (size_t i = 1; i + 1 < starts.size(); i++)
        list->AddLine({corner.x, y(starts[i]) - 1}, {corner.x + size.x, y(starts[i]) - 1},
                      COLOR_ACCENT);

    const gobo_inspect_resource *hovered = nullptr;
    for (const gobo_inspect_resource &resource : model.resources) {
        if (resource.heap == GOBO_INSPECT_NONE)
            continue;
        const uint64_t start = starts[resource.heap] + resource.offset;
        const ImVec2 min = {x(resource.first_pass), y(start)};
        const ImVec2 max = {std::max(x(resource.last_pass + 1) - 1, min.x + 1),
                            std::max(y(start + resource.bytes) - 1, min.y + 1)};
        draw_block(resource, min, max);
        if (ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(min, max))
            hovered = &resource;
    }
    if (hovered)
        describe(model, *hovered);
}

} // namespace

void draw_memory(const Model &model)
{
    ImGui::Spacing();
    figure("Heaps", model.graph.heap_bytes, "What the transient textures and buffers take");
    figure("Most alive at once", model.graph.peak_live_bytes, "No placement could need less");
    figure("Without aliasing", model.graph.unaliased_bytes, "If none shared memory");
    heading("Lifetimes");
    note("Passes run to the right, addresses down.");
    draw_chart(model);
}

void draw_plugins(const Model &model)
{
    ImGui::Spacing();
    ImGui::TextDisabled("%zu task types; %u changes taken up", model.types.size(),
                        model.graph.swaps_accepted);
    ImGui::Separator();
    for (const gobo_inspect_type &type : model.types) {
        const bool used =
            std::any_of(model.tasks.begin(), model.tasks.end(),
                        [&](const Task &task) { return std::strcmp(task.type, type.id) == 0; });
        ImGui::TextColored(ImColor(used ? COLOR_ACCENT : ImGui::GetColorU32(ImGuiCol_Text)), "%s",
                           type.id);
        tooltip((std::string(type.doc) + "\n\n" + type.plugin + " from " + type.file).c_str());
        text_at_right(*type.version ? type.version : "no version", ImGui::GetContentRegionMax().x);
    }
}
