#include "style.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace
{

constexpr float LABEL_SHARE = 0.42f;

// The atlas is made once, so it holds the font at each of the usual scales.
constexpr float SCALES[] = {0.67f, 0.8f, 1, 1.25f, 1.5f, 2, 3};
// Latin, Greek, Cyrillic and some punctuation.
constexpr ImWchar GLYPHS[] = {0x20, 0x17F, 0x391, 0x3C9, 0x400, 0x45F, 0x2013, 0x2026, 0};

void set_colors(ImVec4 *colors)
{
    const auto set = [colors](ImU32 color, std::initializer_list<ImGuiCol> which) {
        for (ImGuiCol index : which)
            colors[index] = ImColor(color);
    };
    set(COLOR_TEXT, {ImGuiCol_Text});
    set(COLOR_DIM, {ImGuiCol_TextDisabled});
    set(IM_COL32(26, 28, 33, 255), {ImGuiCol_WindowBg, ImGuiCol_Tab});
    set(IM_COL32(33, 35, 42, 255), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    set(COLOR_SUNKEN, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(COLOR_LINE, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator,
                     ImGuiCol_TableBorderLight});
    set(IM_COL32(60, 64, 76, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
    set(IM_COL32(72, 57, 36, 255), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive,
                                    ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    set(IM_COL32(118, 88, 44, 255), {ImGuiCol_SliderGrab});
    set(IM_COL32(156, 114, 52, 255), {ImGuiCol_SliderGrabActive});
    set(COLOR_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget});
    set(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg});
    set(IM_COL32(0, 0, 0, 0), {ImGuiCol_ModalWindowDimBg, ImGuiCol_NavHighlight});
}

} // namespace

void add_fonts(ImFontAtlas &atlas)
{
    const bool installed = std::ifstream(FONT_FILE).good();
    for (float scale : SCALES) {
        ImFontConfig config;
        config.SizePixels = std::round(FONT_PIXELS * scale);
        config.OversampleH = scale < 2 ? 2 : 1;
        if (installed)
            atlas.AddFontFromFileTTF(FONT_FILE, config.SizePixels, &config, GLYPHS);
        else
            atlas.AddFontDefault(&config);
    }
}

void apply_style(float scale)
{
    const float *nearest =
        std::min_element(std::begin(SCALES), std::end(SCALES), [scale](float a, float b) {
            return std::fabs(a - scale) < std::fabs(b - scale);
        });
    ImGuiIO &io = ImGui::GetIO();
    io.FontDefault = io.Fonts->Fonts[static_cast<int>(nearest - SCALES)];
    io.FontGlobalScale = scale / *nearest;

    ImGuiStyle style;
    set_colors(style.Colors);
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 3};
    style.ItemSpacing = {6, 4};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 3;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 7;
    style.DisabledAlpha = 0.3f;
    style.ScaleAllSizes(scale);
    ImGui::GetStyle() = style;
}

ImFont *font_for(float pixels)
{
    constexpr float SLACK = 1.1f;
    const ImVector<ImFont *> &fonts = ImGui::GetIO().Fonts->Fonts;
    ImFont *best = fonts[0];
    for (ImFont *font : fonts)
        best = font->FontSize <= pixels * SLACK ? font : best;
    return best;
}

ImU32 faded(ImU32 color, float alpha)
{
    ImColor result(color);
    result.Value.w *= alpha;
    return result;
}

void draw_diamond(ImVec2 centre, float radius, ImU32 color, bool filled)
{
    const ImVec2 across = {radius, 0}, down = {0, radius};
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (filled)
        list->AddQuadFilled(centre - down, centre + across, centre + down, centre - across, color);
    else
        list->AddQuad(centre - down, centre + across, centre + down, centre - across, color,
                      em(0.08f));
}

bool toggle_button(const char *text, bool on)
{
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(on ? ImGuiCol_SliderGrab : ImGuiCol_Button));
    const bool pressed = ImGui::Button(text);
    ImGui::PopStyleColor();
    return pressed;
}

bool begin_dialog(const char *name, bool wanted)
{
    if (wanted && !ImGui::IsPopupOpen(name))
        ImGui::OpenPopup(name);
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2f), em(0.9f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.35f));
    const bool open = ImGui::BeginPopupModal(
        name, nullptr,
        ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (open && !wanted) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return open && wanted;
}

ImU32 color_of(const char *name)
{
    uint32_t hash = 2166136261u; // FNV-1a
    for (; *name; name++)
        hash = (hash ^ static_cast<unsigned char>(*name)) * 16777619u;
    return ImColor::HSV(static_cast<float>(hash % 360) / 360, 0.45f, 0.82f);
}

std::string bytes_text(uint64_t bytes)
{
    const bool large = bytes >= 1 << 20;
    char text[32];
    std::snprintf(text, sizeof text, "%.1f %s",
                  static_cast<double>(bytes) / (large ? 1 << 20 : 1 << 10), large ? "MiB" : "KiB");
    return text;
}

void heading(const char *text)
{
    ImGui::Spacing();
    ImGui::TextColored(ImColor(COLOR_ACCENT), "%s", text);
}

void note(const char *text)
{
    ImGui::PushTextWrapPos(0);
    ImGui::TextDisabled("%s", text);
    ImGui::PopTextWrapPos();
}

void tooltip(const char *text)
{
    if (!text || !*text || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsAnyItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void text_at_right(const char *text, float right)
{
    ImGui::SameLine(right - ImGui::CalcTextSize(text).x);
    ImGui::TextDisabled("%s", text);
}

void label(const char *text, const char *doc, float spare)
{
    const float column = std::round(ImGui::GetContentRegionMax().x * LABEL_SHARE);
    const ImVec2 corner = ImGui::GetWindowPos();
    ImGui::AlignTextToFramePadding();
    ImGui::PushClipRect(corner, {corner.x + column - em(0.3f), FLT_MAX}, true);
    ImGui::TextUnformatted(text);
    tooltip(doc);
    ImGui::PopClipRect();
    ImGui::SameLine(column);
    ImGui::SetNextItemWidth(-std::max(spare, FLT_MIN));
}

bool choice(const char *text, bool selected)
{
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(text);
    const bool chosen = ImGui::Selectable("", selected);
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    ImGui::TextUnformatted(text);
    return chosen;
}
