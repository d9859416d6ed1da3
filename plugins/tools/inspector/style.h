// The inspector's look, and small widgets that several panels share.
#ifndef INSPECTOR_STYLE_H
#define INSPECTOR_STYLE_H

#include <imgui.h>
#include <imgui_internal.h>

#include <cstdint>
#include <string>

constexpr ImU32 COLOR_ACCENT = IM_COL32(242, 176, 78, 255);
constexpr ImU32 COLOR_ERROR = IM_COL32(255, 122, 112, 255);
constexpr ImU32 COLOR_SUNKEN = IM_COL32(17, 18, 22, 255);
constexpr ImU32 COLOR_TEXT = IM_COL32(222, 224, 230, 255);
constexpr ImU32 COLOR_DIM = IM_COL32(142, 148, 161, 255);
constexpr ImU32 COLOR_LINE = IM_COL32(45, 48, 57, 255);
constexpr float FONT_PIXELS = 15; // at a scale of 1

void add_fonts(ImFontAtlas &atlas);
// Sets the current context's style and font.
void apply_style(float scale);

// A length in lines of text, which follows the display's scale.
inline float em(float lines)
{
    return lines * ImGui::GetFontSize();
}

// The largest font of the atlas that is not much larger than that.
ImFont *font_for(float pixels);
ImU32 faded(ImU32 color, float alpha);
// A key's mark.
void draw_diamond(ImVec2 centre, float radius, ImU32 color, bool filled);
// A button that stays lit while `on`.
bool toggle_button(const char *text, bool on);
// True while the dialog is open; then the caller ends it.
bool begin_dialog(const char *name, bool wanted);

// The same for a name in every panel.
ImU32 color_of(const char *name);
std::string bytes_text(uint64_t bytes);

void heading(const char *text);
void note(const char *text);    // dim and wrapped
void tooltip(const char *text); // for the latest item
void text_at_right(const char *text, float right);
// Writes a label in the left column, and sizes the next widget to end `spare` before the edge.
void label(const char *text, const char *doc = nullptr, float spare = 0);
// A Selectable that shows a user's text as it is, "##" included.
bool choice(const char *text, bool selected);

#endif
