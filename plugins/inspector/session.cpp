#include "session.h"

#include "style.h"

#include <algorithm>

namespace
{

// ImGui sizes and places a new window over its first few frames.
constexpr int SETTLING_STEPS = 3;
constexpr double INSTANT = 1e-4; // seconds; ImGui needs time to pass
constexpr double LONGEST_STEP = 1;
// In a window narrower than this, at a scale of 1, everything is drawn smaller.
constexpr float ROOMY_WIDTH = 760, CRAMPED_SCALE = 0.8f;

void map_keys(ImGuiIO &io)
{
    const std::pair<ImGuiKey, int> keys[] = {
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
        {ImGuiKey_Y, 'Y'},
        {ImGuiKey_Z, 'Z'},
    };
    for (const auto &[name, code] : keys)
        io.KeyMap[name] = code;
}

std::mutex &imgui_mutex()
{
    static std::mutex mutex;
    return mutex;
}

} // namespace

Current::Current(ImGuiContext *context) : lock(imgui_mutex())
{
    ImGui::SetCurrentContext(context);
}

Session::Session()
{
    const Current current(nullptr);
    context = ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ConfigInputTextCursorBlink = false; // frames are drawn only when something changes
    io.ConfigDragClickToInputText = true;
    io.MouseDoubleClickTime = 0.5f;
    map_keys(io);
    add_fonts(*io.Fonts);
}

Session::~Session()
{
    const Current current(context);
    ImGui::DestroyContext(context);
}

void Session::feed(const gobo_input_event &event)
{
    ImGuiIO &io = ImGui::GetIO();
    const bool down = event.flags & GOBO_INPUT_DOWN;
    io.KeyShift = event.flags & GOBO_INPUT_SHIFT;
    io.KeyCtrl = event.flags & GOBO_INPUT_CONTROL;
    io.KeyAlt = event.flags & GOBO_INPUT_ALT;
    if (event.type == GOBO_INPUT_MOVE || event.type == GOBO_INPUT_BUTTON)
        io.MousePos = {event.x, event.y};
    if (event.type == GOBO_INPUT_BUTTON && event.code < GOBO_COUNT(io.MouseDown))
        io.MouseDown[event.code] = down;
    if (event.type == GOBO_INPUT_WHEEL)
        io.MouseWheel += event.y;
    if (event.type == GOBO_INPUT_KEY && event.code < GOBO_COUNT(io.KeysDown))
        io.KeysDown[event.code] = down;
    if (event.type == GOBO_INPUT_TEXT)
        io.AddInputCharacter(event.code);
}

// The system repeats keys, so each press lasts one step.
void Session::step(Model &model, double seconds)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DeltaTime = static_cast<float>(std::clamp(seconds, INSTANT, LONGEST_STEP));
    // Tab hides the panels, unless it leads from one field to the next.
    io.KeyMap[ImGuiKey_Tab] = io.WantTextInput ? GOBO_KEY_TAB : -1;
    ImGui::NewFrame();
    draw_window(panels, model);
    ImGui::EndFrame();
    std::fill(std::begin(io.KeysDown), std::end(io.KeysDown), false);
}

void Session::ask_for_tap(const Model &model)
{
    TextureView &view = panels.texture;
    const Tap tap = view.open ? view.wanted : Tap();
    const bool dragging = ImGui::IsAnyItemActive();
    if (tap == view.asked || dragging)
        return;
    view.asked = tap;
    gobo_edit edit = {sizeof edit, GOBO_EDIT_TAP, nullptr, tap.texture.c_str(), tap.pass.c_str()};
    edit.mip = static_cast<uint32_t>(tap.mip);
    edit.layer = static_cast<uint32_t>(tap.layer);
    model.api->edit(model.self, &edit);
}

// ImGui sees one state of the input in each of its frames, and ours can be slow. So each event gets
// a step of its own, and no click is lost.
const ImDrawData &Session::update(gobo_task *task)
{
    const auto *input =
        static_cast<const gobo_input_api *>(task->host->extension(task, GOBO_EXT_INPUT));
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(task->frame->output[0]),
                      static_cast<float>(task->frame->output[1])};
    const float asked = input->scale(task);
    const float fitting = io.DisplaySize.x < ROOMY_WIDTH * asked ? asked * CRAMPED_SCALE : asked;
    if (scale != fitting) {
        scale = fitting;
        apply_style(scale);
    }

    Model model(task);
    auto event = gobo_make<gobo_input_event>();
    for (uint32_t i = 0; input->event(task, i, &event); i++) {
        feed(event);
        step(model, event.time - last_event_time);
        last_event_time = event.time;
        for (int j = 0; j < SETTLING_STEPS && event.type != GOBO_INPUT_MOVE; j++)
            step(model, 0);
    }
    for (int i = 0; i < SETTLING_STEPS; i++)
        step(model, 0);
    ImGui::Render();

    ask_for_tap(model);
    input->claim(task, panels.claimed.data(), static_cast<uint32_t>(panels.claimed.size()),
                 io.WantTextInput);
    return *ImGui::GetDrawData();
}
