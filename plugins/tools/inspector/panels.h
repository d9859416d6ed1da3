// The inspector's panels, and what they remember between frames.
#ifndef INSPECTOR_PANELS_H
#define INSPECTOR_PANELS_H

#include "model.h"
#include "style.h"

#include <functional>
#include <map>
#include <tuple>

constexpr size_t LONGEST_TEXT = 1024, LONGEST_QUERY = 128;
constexpr uint32_t THUMBNAIL_WIDTH = 160;
constexpr double SAME_TIME = 6e-4; // seconds; keys are set to the nearest thousandth

struct Diagram;
struct Panels;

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
    char query[LONGEST_QUERY] = "";
    bool only_set = false;
};

// What a saved graph keeps of the window.
struct Layout {
    float side_width = 23;     // in lines of text
    float canvas_share = 0.3f; // of the window's height
    bool show_side = true, show_canvas = true, thumbnails = true, full_size = false;
    ImVec2 centre;  // of the canvas, in the diagram's units
    float zoom = 0; // 0: the whole diagram is fitted in
};

// A pin or a box of the diagram, by index.
struct Spot {
    uint32_t box = NONE, pin = NONE;
};

struct Canvas {
    enum Gesture {
        IDLE,
        PAN,
        MOVE,
        BAND,
        WIRE
    } gesture = IDLE;
    bool dragged = false; // far enough to be no click
    Spot held, hovered;   // `held` is where the gesture began
    uint32_t wire = NONE; // under the cursor
    Spot menu;            // the input that the open menu is about, if any
    ImVec2 start;         // of the gesture, on the screen
    ImVec2 moved;         // how far the selected boxes are being dragged, in the diagram's units
    bool reveal = false;  // bring the selection into view
    uint32_t build = 0;   // that the indices are of
};

// Where a new task goes. With no source, that is its usual stage.
struct Insertion {
    std::string source, meaning; // what it reads
    uint32_t kind = GOBO_TEXTURE;
    std::string stage;    // that it joins if it can
    std::string before;   // a task or stage; empty: the end
    bool splices = false; // `port` of `reader` then reads it; no reader is the graph's output
    std::string reader, port;
};

struct Search {
    struct File {
        std::string path, type;
    };
    bool wanted = false, is_open = false;
    char query[LONGEST_QUERY] = "";
    int row = 0;
    Insertion where;
    std::vector<File> files;
};

struct Picker {
    enum Mode {
        OPEN,
        SAVE,
        SAVE_OR_REPLACE // asks before it gives the path of a file that exists
    } mode = OPEN;
    struct Entry {
        std::string name;
        bool is_folder;
    };
    using Done = std::function<void(Panels &, Model &, const std::string &path)>;

    Done done; // empty: it is closed
    std::string title, folder, problem;
    std::string agreed; // the file that the user has been asked about
    std::vector<Entry> entries;
    char name[LONGEST_TEXT] = "";
    bool focus = false;
};

struct Timeline {
    double start = 0, end = 0; // in view, in seconds; equal: all of it
    std::string task, param;   // of the chosen key; the camera has neither
    double time = 0;
    bool has_key = false;
    double dragged_to = 0;
    bool dragging = false;
};

struct Wipe {
    bool wanted = false;
    float edge = 0.5f;
    std::string asked; // the task that the host has
    float asked_edge = 0;
};

struct Panels {
    bool is_selected(const std::string &name) const;
    // `reveal` also brings it into view, on the canvas and in the side panel.
    void select(const std::string &name, bool reveal = true);
    // The last to be selected, or "".
    std::string selected() const;
    // Whether this step has that key, and nothing is being typed. It then counts as used.
    bool is_pressed(uint32_t code, uint32_t with = 0);

    Layout layout;
    std::map<std::string, std::string> notes; // the layout as the host last had it
    bool asked_thumbnails = true;
    bool hidden = false, show_help = false, show_idle_passes = false, reveal_task = false;
    std::map<std::string, bool> unfolded; // tasks in the list of passes, where the user chose
    std::vector<std::string> selection;   // tasks and stages
    // The tasks before an edit that adds some, which are then selected.
    std::vector<std::string> known_tasks;
    bool awaits_tasks = false;
    std::map<std::string, ParameterSearch> searches; // by task
    char task_query[LONGEST_QUERY] = "";
    bool in_gesture = false; // the widget that is held has edited already
    uint32_t prompt = NONE;
    char prompt_text[LONGEST_TEXT] = "";
    TextureView texture;
    Canvas canvas;
    Search search;
    Picker picker;
    Timeline timeline;
    Wipe wipe;

    uint32_t key = 0, modifiers = 0; // pressed in this step
    bool key_was_used = false;
    bool paints = false;       // this step is the one that is shown
    ImVec2 atlas_size;         // of the thumbnails
    gobo_input_area middle{};  // what the panels leave free
    gobo_input_area picture{}; // where the graph's is drawn
    std::vector<gobo_input_area> claimed;
};

void draw_window(Panels &panels, Model &model, Diagram &diagram);

// The parts of the window.
void draw_canvas(Panels &panels, Model &model, Diagram &diagram);
void draw_tasks(Panels &panels, Model &model, const Diagram &diagram);
void draw_parameters(Panels &panels, Model &model, uint32_t task);
void draw_passes(Panels &panels, const Model &model);
void draw_texture(TextureView &view, const Model &model, const gobo_input_area &room);
void draw_memory(const Model &model);
void draw_plugins(const Model &model);
void draw_menus(Panels &panels, Model &model);
void draw_choices(Model &model, uint32_t index); // of that control
float lanes_height(const Model &model);          // of the keys below the timeline's ruler
void draw_timeline(Panels &panels, Model &model);
void draw_dialogs(Panels &panels, Model &model);
void draw_search(Panels &panels, Model &model);
void draw_picker(Panels &panels, Model &model);
// Fits the picture into the middle, and draws the wipe's edge over it.
void draw_picture(Panels &panels, const Model &model);

// `start` is a file to suggest, or empty for the folder that was last shown.
void pick_file(Panels &panels, const std::string &title, Picker::Mode mode,
               const std::string &start, Picker::Done done);
void open_search(Panels &panels, const Model &model, const Insertion &where);

// Once in each frame: the first two before its steps, and the others after them.
void read_layout(Panels &panels, const Model &model);
void follow_build(Panels &panels, const Model &model);
void write_layout(Panels &panels, const Model &model);
void ask_for_previews(Panels &panels, const Model &model);

// Sets the range from the samples, and drops them.
void fit_range(TextureView &view);
// Shows a texture that the pass writes.
void choose_pass(TextureView &view, const Model &model, uint32_t pass);

#endif
