// Any texture after any pass. The host copies it out, and backdrop.frag draws it.
#include "panels.h"
#include "style.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr size_t UNCLIPPED_PERCENT = 98;

bool is_listed(const Pass &pass)
{
    return pass.task != GOBO_INSPECT_NONE && pass.state == GOBO_PASS_STATE_RUNS;
}

bool starts_with(const char *text, const char *start)
{
    return std::strncmp(text, start, std::strlen(start)) == 0;
}

void choose_texture(TextureView &view, const gobo_inspect_resource &texture)
{
    const bool is_signed = starts_with(texture.meaning, GOBO_MEANING_WORLD_NORMAL) ||
                           starts_with(texture.meaning, GOBO_MEANING_VELOCITY);
    const bool is_depth = texture.format[0] == 'd';
    view.wanted = {view.wanted.pass, texture.name};
    view.is_color = !is_depth && (!*texture.meaning || starts_with(texture.meaning, "color"));
    view.channel = is_depth ? 1 : 0;
    view.range[0] = is_signed ? -1 : 0;
    view.range[1] = 1;
    view.fit_due = is_depth || starts_with(texture.meaning, "depth") ||
                   starts_with(texture.meaning, GOBO_MEANING_VELOCITY) ||
                   starts_with(texture.meaning, GOBO_MEANING_SCENE_COLOR);
}

void choose_last_pass(TextureView &view, const Model &model)
{
    for (auto i = static_cast<uint32_t>(model.passes.size()); i-- > 0;) {
        if (is_listed(model.passes[i])) {
            choose_pass(view, model, i);
            return;
        }
    }
}

void draw_pickers(TextureView &view, const Model &model)
{
    label("after the pass");
    if (ImGui::BeginCombo("##pass", view.wanted.pass.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (uint32_t i = 0; i < model.passes.size(); i++)
            if (is_listed(model.passes[i]) &&
                choice(model.passes[i].name, view.wanted.pass == model.passes[i].name))
                choose_pass(view, model, i);
        ImGui::EndCombo();
    }
    label("texture");
    if (ImGui::BeginCombo("##texture", view.wanted.texture.c_str(), ImGuiComboFlags_HeightLarge)) {
        const uint32_t pass = index_of(model.passes, view.wanted.pass);
        for (const gobo_inspect_resource &texture : model.resources)
            if (texture.kind == GOBO_TEXTURE && texture.first_pass <= pass &&
                choice(texture.name, view.wanted.texture == texture.name))
                choose_texture(view, texture);
        ImGui::EndCombo();
    }
}

void draw_level(const char *name, int *level, uint32_t count)
{
    const int last = std::max(static_cast<int>(count), 1) - 1;
    *level = std::min(*level, last);
    ImGui::PushID(name);
    label(name);
    if (last)
        ImGui::SliderInt("##level", level, 0, last, "%d", ImGuiSliderFlags_AlwaysClamp);
    else
        ImGui::TextDisabled("only one");
    ImGui::PopID();
}

void draw_settings(TextureView &view, const gobo_inspect_resource &texture)
{
    ImGui::TextDisabled("%s, %u x %u   %s", texture.format, texture.width, texture.height,
                        texture.meaning);
    heading("Display");
    label("channel");
    ImGui::Combo("##channel", &view.channel, "RGB\0R\0G\0B\0A\0");
    label("range", "The values that are shown as black and as white", em(2.4f));
    ImGui::DragFloat2("##range", view.range,
                      std::max(std::fabs(view.range[1] - view.range[0]), 1e-4f) * 0.01f, 0, 0,
                      "%.3g", ImGuiSliderFlags_NoRoundToFormat);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    view.fit_due |= ImGui::Button("Fit", {-FLT_MIN, 0});
    tooltip("Set the range from the contents");
    label("sRGB curve", "On for colour, off for data");
    ImGui::Checkbox("##curve", &view.is_color);
    draw_level("mip", &view.wanted.mip, texture.mips);
    draw_level("layer", &view.wanted.layer, texture.layers);
}

void place_texture(TextureView &view, const gobo_input_area &room)
{
    const auto width = static_cast<float>(view.size[0]), height = static_cast<float>(view.size[1]);
    const float zoom = std::max(std::min(room.width / width, room.height / height), FLT_EPSILON);
    view.place = {std::round(room.x + (room.width - width * zoom) / 2),
                  std::round(room.y + (room.height - height * zoom) / 2), width * zoom,
                  height * zoom};
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const float x = (mouse.x + 0.5f - view.place.x) / zoom,
                y = (mouse.y + 0.5f - view.place.y) / zoom;
    if (!ImGui::GetIO().WantCaptureMouse && x >= 0 && y >= 0 && x < width && y < height) {
        view.texel[0] = static_cast<int>(x);
        view.texel[1] = static_cast<int>(y);
    }
}

void draw_value(const TextureView &view)
{
    heading("Under the cursor");
    if (view.texel[0] < 0) {
        note("Point at the texture. Magenta marks values that are not finite.");
        return;
    }
    label("texel");
    ImGui::Text("%d, %d", view.texel[0], view.texel[1]);
    static const char *const names[] = {"R", "G", "B", "A"};
    for (int i = 0; i < 4; i++) {
        label(names[i]);
        ImGui::Text("%.7g", view.value[i]);
    }
}

} // namespace

// Colour starts at black, and a few highlights may clip.
void fit_range(TextureView &view)
{
    std::vector<float> values;
    for (size_t i = 0; i < view.samples.size(); i++) {
        const auto channel = static_cast<int>(i % 4);
        if ((view.channel ? channel + 1 == view.channel : channel < 3) &&
            std::isfinite(view.samples[i]))
            values.push_back(view.samples[i]);
    }
    view.samples = {};
    std::sort(values.begin(), values.end());
    if (values.empty())
        return;
    const float low = view.is_color ? 0 : values.front();
    const float bright = values[values.size() * UNCLIPPED_PERCENT / 100];
    const float high = view.is_color && bright > 0 ? bright : values.back();
    if (low < high) {
        view.range[0] = low;
        view.range[1] = high;
    }
}

void choose_pass(TextureView &view, const Model &model, uint32_t pass)
{
    view.wanted.pass = model.passes[pass].name;
    const gobo_inspect_resource *written = nullptr;
    for (const gobo_inspect_use &use : model.passes[pass].uses) {
        const gobo_inspect_resource &resource = model.resources[use.resource];
        if (use.writes && resource.kind == GOBO_TEXTURE &&
            (!written || view.wanted.texture == resource.name))
            written = &resource;
    }
    if (written && view.wanted.texture != written->name)
        choose_texture(view, *written);
}

void draw_texture(TextureView &view, const Model &model, const gobo_input_area &room)
{
    view.open = true;
    view.reveal = false;
    view.texel[0] = view.texel[1] = -1;
    if (index_of(model.passes, view.wanted.pass) == GOBO_INSPECT_NONE)
        choose_last_pass(view, model);
    ImGui::Spacing();
    draw_pickers(view, model);
    const uint32_t index = index_of(model.resources, view.wanted.texture);
    if (index == GOBO_INSPECT_NONE)
        return;
    const gobo_inspect_resource &texture = model.resources[index];
    draw_settings(view, texture);
    if (view.size[0]) {
        place_texture(view, room);
        draw_value(view);
    }
}
