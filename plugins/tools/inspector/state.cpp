// The selection, and the layout that is kept as notes in the graph's file.
#include "panels.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace
{

using Numbers = std::array<float, 4>;

struct Note {
    const char *name;
    uint32_t count;
    Numbers (*get)(const Layout &);
    void (*set)(Layout &, const Numbers &);
};

constexpr float flag(bool on)
{
    return on ? 1 : 0;
}

// The window and the canvas hold each of these to its range.
constexpr Note NOTES[] = {
    {"panel_sizes", 2,
     [](const Layout &it) {
         return Numbers{it.side_width, it.canvas_share};
     },
     [](Layout &it, const Numbers &n) {
         it.side_width = n[0];
         it.canvas_share = n[1];
     }},
    {"panels_shown", 4,
     [](const Layout &it) {
         return Numbers{flag(it.show_side), flag(it.show_canvas), flag(it.thumbnails),
                        flag(it.full_size)};
     },
     [](Layout &it, const Numbers &n) {
         it.show_side = n[0] != 0;
         it.show_canvas = n[1] != 0;
         it.thumbnails = n[2] != 0;
         it.full_size = n[3] != 0;
     }},
    {"canvas", 3,
     [](const Layout &it) {
         return it.zoom == 0 ? Numbers{} : Numbers{it.centre.x, it.centre.y, it.zoom};
     },
     [](Layout &it, const Numbers &n) {
         it.centre = {n[0], n[1]};
         it.zoom = n[2];
     }},
};

std::string text_of(const Note &note, const Layout &layout)
{
    return numbers_text(note.get(layout).data(), note.count, 5);
}

bool parse(const std::string &text, uint32_t count, Numbers &numbers)
{
    constexpr float LARGEST = 1e7f;
    const char *next = text.data(), *end = next + text.size();
    for (uint32_t i = 0; i < count; i++) {
        const auto read = std::from_chars(std::min(next + (i > 0), end), end, numbers[i]);
        if (read.ec != std::errc() || !(std::fabs(numbers[i]) < LARGEST))
            return false;
        next = read.ptr;
    }
    return true;
}

} // namespace

bool Panels::is_selected(const std::string &name) const
{
    return std::find(selection.begin(), selection.end(), name) != selection.end();
}

void Panels::select(const std::string &name, bool reveal)
{
    selection = {name};
    canvas.reveal = true;
    reveal_task |= reveal;
    timeline.has_key = false;
}

std::string Panels::selected() const
{
    return selection.empty() ? "" : selection.back();
}

bool Panels::is_pressed(uint32_t code, uint32_t with)
{
    if (key != code || modifiers != with || ImGui::GetIO().WantTextInput ||
        ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        return false;
    key = 0;
    return key_was_used = true;
}

void follow_build(Panels &panels, const Model &model)
{
    if (panels.canvas.build != model.graph.build) {
        panels.canvas.build = model.graph.build;
        panels.canvas.held = panels.canvas.hovered = panels.canvas.menu = {};
        panels.canvas.wire = NONE;
        if (panels.canvas.gesture == Canvas::WIRE)
            panels.canvas.gesture = Canvas::IDLE;
    }
    if (!panels.awaits_tasks)
        return;
    panels.awaits_tasks = false;
    std::vector<std::string> added;
    for (const Task &task : model.tasks)
        if (!std::count(panels.known_tasks.begin(), panels.known_tasks.end(), task.name))
            added.emplace_back(task.name);
    if (added.empty())
        return;
    panels.select(added.back());
    panels.selection = added;
}

void read_layout(Panels &panels, const Model &model)
{
    for (const Note &note : NOTES) {
        const char *text = model.api->note(model.self, note.name);
        Numbers numbers{};
        if (text && text != panels.notes[note.name] && parse(text, note.count, numbers))
            note.set(panels.layout, numbers);
        panels.notes[note.name] = text ? text : "";
    }
}

// What is as usual gets no note.
void write_layout(Panels &panels, const Model &model)
{
    for (const Note &note : NOTES) {
        std::string text = text_of(note, panels.layout);
        if (text == text_of(note, Layout()))
            text.clear();
        if (text != panels.notes[note.name])
            model.edit(GOBO_EDIT_NOTE, nullptr, note.name, or_null(text));
        panels.notes[note.name] = text;
    }
}
