#include "feed.h"

#include <imgui.h>

#include <utility>

namespace
{

// Those that edit text.
constexpr std::pair<ImGuiKey, uint32_t> KEYS[] = {
    {ImGuiKey_Tab, GOBO_KEY_TAB},
    {ImGuiKey_LeftArrow, GOBO_KEY_LEFT},
    {ImGuiKey_RightArrow, GOBO_KEY_RIGHT},
    {ImGuiKey_UpArrow, GOBO_KEY_UP},
    {ImGuiKey_DownArrow, GOBO_KEY_DOWN},
    {ImGuiKey_Home, GOBO_KEY_HOME},
    {ImGuiKey_End, GOBO_KEY_END},
    {ImGuiKey_Delete, GOBO_KEY_DELETE},
    {ImGuiKey_Backspace, GOBO_KEY_BACKSPACE},
    {ImGuiKey_Enter, GOBO_KEY_ENTER},
    {ImGuiKey_Escape, GOBO_KEY_ESCAPE},
    {ImGuiKey_A, 'A'},
    {ImGuiKey_C, 'C'},
    {ImGuiKey_V, 'V'},
    {ImGuiKey_X, 'X'},
    {ImGuiKey_Y, 'Y'},
    {ImGuiKey_Z, 'Z'},
};

#if IMGUI_VERSION_NUM >= 18900

void set_key(ImGuiIO &io, ImGuiKey key, bool down)
{
    io.AddKeyEvent(key, down);
}

void set_modifiers(ImGuiIO &io, uint32_t flags)
{
    io.AddKeyEvent(ImGuiMod_Shift, flags & GOBO_INPUT_SHIFT);
    io.AddKeyEvent(ImGuiMod_Ctrl, flags & GOBO_INPUT_CONTROL);
    io.AddKeyEvent(ImGuiMod_Alt, flags & GOBO_INPUT_ALT);
}

void prepare(ImGuiIO &io)
{
    io.ConfigInputTrickleEventQueue = false; // each event has a frame of its own already
}

#else

void set_key(ImGuiIO &io, ImGuiKey key, bool down)
{
    io.KeysDown[io.KeyMap[key]] = down;
}

void set_modifiers(ImGuiIO &io, uint32_t flags)
{
    io.KeyShift = flags & GOBO_INPUT_SHIFT;
    io.KeyCtrl = flags & GOBO_INPUT_CONTROL;
    io.KeyAlt = flags & GOBO_INPUT_ALT;
}

void prepare(ImGuiIO &io)
{
    for (const auto &[key, code] : KEYS)
        io.KeyMap[key] = static_cast<int>(code);
}

#endif

} // namespace

void start_feeding()
{
    prepare(ImGui::GetIO());
}

void feed(const gobo_input_event &event)
{
    ImGuiIO &io = ImGui::GetIO();
    const bool down = event.flags & GOBO_INPUT_DOWN;
    set_modifiers(io, event.flags);
    if (event.type == GOBO_INPUT_MOVE || event.type == GOBO_INPUT_BUTTON)
        io.MousePos = {event.x, event.y};
    if (event.type == GOBO_INPUT_BUTTON && event.code < ImGuiMouseButton_COUNT)
        io.MouseDown[event.code] = down;
    if (event.type == GOBO_INPUT_WHEEL)
        io.MouseWheel += event.y;
    if (event.type == GOBO_INPUT_TEXT)
        io.AddInputCharacter(event.code);

    // Tab hides the panels, unless it leads from one field to the next.
    if (event.type != GOBO_INPUT_KEY || (event.code == GOBO_KEY_TAB && !io.WantTextInput))
        return;
    for (const auto &[key, code] : KEYS)
        if (code == event.code)
            set_key(io, key, down);
}

void release_keys()
{
    for (const auto &entry : KEYS)
        set_key(ImGui::GetIO(), entry.first, false);
}
