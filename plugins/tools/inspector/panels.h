// The inspector's panels, and what they remember between frames.
#ifndef INSPECTOR_PANELS_H
#define INSPECTOR_PANELS_H

#include "model.h"

#include <gobo/ext/input.h>
#include <imgui.h>

#include <map>
#include <tuple>

constexpr size_t LONGEST_TEXT = 1024;

// Which texture is copied out for display. No names: none.
struct Tap {
    std::string pass, texture;
    int mip = 0, layer = 0;

    bool operator==(const Tap &other) const
    {
        return std::tie(pass, texture, mip, layer) ==
               std::tie(other.pass, other.texture, other.mip, other.layer);
    }
};

struct TextureView {
    Tap wanted, asked, shown;
    bool open = false;   // its tab is in view
    bool reveal = false; // bring its tab into view
    int channel = 0;     // RGB, R, G, B, A
    float range[2] = {0, 1};
    bool is_color = true;
    uint32_t size[2] = {};   // of this build's tap; 0 if it has none
    gobo_input_area place{}; // where it is drawn
    int texel[2] = {-1, -1}; // under the cursor
    float value[4] = {};
    bool fit_due = false;       // the range is to follow the contents
    std::vector<float> samples; // RGBA, gathered for that
};

// Narrows down a long list of parameters.
struct ParameterSearch {
    ImGuiTextFilter filter;
    bool only_set = false;
};

struct Panels {
    bool show_tasks = true, show_frame = true, hidden = false, show_help = false;
    bool show_idle_passes = false;
    std::map<std::string, bool> unfolded; // tasks in the list of passes, where the user chose
    std::string selected;                 // a task or a stage
    std::map<std::string, ParameterSearch> searches; // by task
    std::string new_type;
    std::map<std::string, std::string> new_wires;
    bool in_gesture = false; // the widget that is held has edited already
    uint32_t prompt = GOBO_INSPECT_NONE;
    char prompt_text[LONGEST_TEXT] = "";
    TextureView texture;

    uint32_t key = 0;         // pressed in this step
    gobo_input_area middle{}; // what the panels leave free
    std::vector<gobo_input_area> claimed;
};

void draw_window(Panels &panels, Model &model);

// The parts of the window.
void draw_tasks(Panels &panels, Model &model);
void draw_parameters(Panels &panels, Model &model, uint32_t task);
void draw_passes(Panels &panels, const Model &model);
void draw_texture(TextureView &view, const Model &model, const gobo_input_area &room);
void draw_memory(const Model &model);
void draw_plugins(const Model &model);
void draw_menus(Panels &panels, Model &model);
void draw_timeline(Model &model);
void draw_dialogs(Panels &panels, Model &model);

// Sets the range from the samples, and drops them.
void fit_range(TextureView &view);
// Shows a texture that the pass writes.
void choose_pass(TextureView &view, const Model &model, uint32_t pass);

#endif
