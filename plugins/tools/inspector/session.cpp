#include "session.h"

#include "diagram.h"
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
    io.GetClipboardTextFn = [](void *model) {
        const auto *now = static_cast<const Model *>(model);
        return now->input->clipboard(now->self);
    };
    io.SetClipboardTextFn = [](void *model, const char *text) {
        const auto *now = static_cast<const Model *>(model);
        now->input->set_clipboard(now->self, text);
    };
    start_feeding();
    add_fonts(*io.Fonts);
}

Session::~Session()
{
    const Current current(context);
    ImGui::DestroyContext(context);
}

void Session::step(Model &model, Diagram &diagram, double seconds)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DeltaTime = static_cast<float>(std::clamp(seconds, INSTANT, LONGEST_STEP));
    ImGui::NewFrame();
    draw_window(panels, model, diagram);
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
    Model model(task);
    const gobo_input_api *input = model.input;
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(task->frame->output[0]),
                      static_cast<float>(task->frame->output[1])};
    const float asked = input->scale(task);
    const float fitting = io.DisplaySize.x < ROOMY_WIDTH * asked ? asked * CRAMPED_SCALE : asked;
    if (scale != fitting) {
        scale = fitting;
        apply_style(scale);
    }

    io.ClipboardUserData = &model;
    Diagram diagram(model);
    read_layout(panels, model);
    follow_build(panels, model);
    panels.paints = false;
    auto event = gobo_make<gobo_input_event>();
    for (uint32_t i = 0; input->event(task, i, &event); i++) {
        // The letter of a key that has opened a field is not typed into it.
        if (event.type == GOBO_INPUT_TEXT && panels.key_was_used)
            continue;
        feed(event);
        panels.key_was_used = false;
        if (event.type == GOBO_INPUT_KEY && event.flags & GOBO_INPUT_DOWN) {
            panels.key = event.code;
            panels.modifiers = event.flags & ~uint32_t{GOBO_INPUT_DOWN};
        }
        step(model, diagram, event.time - last_event_time);
        last_event_time = event.time;
        for (int j = 0; j < SETTLING_STEPS && event.type != GOBO_INPUT_MOVE; j++)
            step(model, diagram, 0);
    }
    for (int i = 0; i < SETTLING_STEPS; i++) {
        panels.paints = i + 1 == SETTLING_STEPS;
        step(model, diagram, 0);
    }
    ImGui::Render();
    io.ClipboardUserData = nullptr;

    ask_for_tap(model);
    ask_for_previews(panels, model);
    write_layout(panels, model);
    input->place_picture(task, &panels.picture);
    input->claim(task, panels.claimed.data(), static_cast<uint32_t>(panels.claimed.size()),
                 io.WantTextInput || panels.picker.done || panels.search.is_open);
    return *ImGui::GetDrawData();
}
