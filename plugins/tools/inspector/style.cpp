#include "style.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace
{

constexpr float FONT_PIXELS = 15;
constexpr float LABEL_SHARE = 0.42f;

// The atlas is made once, so it holds the font at each of the usual scales.
constexpr float SCALES[] = {0.8f, 1, 1.25f, 1.5f, 2, 3};
// Latin, Greek, Cyrillic and some punctuation.
constexpr ImWchar GLYPHS[] = {0x20, 0x17F, 0x391, 0x3C9, 0x400, 0x45F, 0x2013, 0x2026, 0};

void set_colors(ImVec4 *colors)
{
    const auto set = [colors](ImU32 color, std::initializer_list<ImGuiCol> which) {
        for (ImGuiCol index : which)
            colors[index] = ImColor(color);
    };
    set(IM_COL32(222, 224, 230, 255), {ImGuiCol_Text});
    set(IM_COL32(142, 148, 161, 255), {ImGuiCol_TextDisabled});
    set(IM_COL32(26, 28, 33, 255), {ImGuiCol_WindowBg, ImGuiCol_Tab});
    set(IM_COL32(33, 35, 42, 255), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    set(COLOR_SUNKEN, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(IM_COL32(45, 48, 57, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Border,
                                    ImGuiCol_Separator, ImGuiCol_TableBorderLight});
    set(IM_COL32(60, 64, 76, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
    set(IM_COL32(72, 57, 36, 255), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive,
                                    ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    set(IM_COL32(118, 88, 44, 255), {ImGuiCol_SliderGrab});
    set(IM_COL32(156, 114, 52, 255), {ImGuiCol_SliderGrabActive});
    set(COLOR_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget});
    set(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_ModalWindowDimBg});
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
