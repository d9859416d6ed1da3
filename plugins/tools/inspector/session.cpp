#include "session.h"

#include "feed.h"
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
    start_feeding();
    add_fonts(*io.Fonts);
}

Session::~Session()
{
    const Current current(context);
    ImGui::DestroyContext(context);
}

void Session::step(Model &model, double seconds)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DeltaTime = static_cast<float>(std::clamp(seconds, INSTANT, LONGEST_STEP));
    ImGui::NewFrame();
    draw_window(panels, model);
    ImGui::EndFrame();
    release_keys();
    panels.key = 0;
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
        if (event.type == GOBO_INPUT_KEY && event.flags & GOBO_INPUT_DOWN)
            panels.key = event.code;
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
