// The graph as boxes and wires, laid out. Lengths are pixels at a zoom and a scale of 1.
#ifndef INSPECTOR_DIAGRAM_H
#define INSPECTOR_DIAGRAM_H

#include "panels.h"

constexpr float BOX_WIDTH = 132, HEADER_HEIGHT = 23, THUMBNAIL_HEIGHT = 74, ROW_HEIGHT = 17;
constexpr float BOX_PADDING = 2;

struct Pin {
    std::string name;
    const char *doc = "";
    bool is_output = false;
    uint32_t kind = GOBO_TEXTURE;
    const char *meaning = "";
    std::string source;                      // of an output: what a wire from it names
    const char *stage = nullptr;             // of an output that is also this stage's colour
    const char *named = nullptr;             // of an input: the source that the graph gives it
    const char *unwired = "";                // and what it reads otherwise
    bool is_chained = false;                 // it gets its stage's colour
    bool is_wired = false, is_shown = false; // the others appear when their box is opened
    uint32_t row = 0;
};

struct Box {
    enum Kind {
        SOURCES, // the graph's textures and the built-in names
        STAGE,
        TASK,
        OUTPUT
    } kind;
    const char *name;
    uint32_t index = NONE; // among the model's tasks or stages
    std::vector<Pin> pins;
    uint32_t rows = 0, open_rows = 0;
    float top = 0; // of the first row, within the box
    ImVec2 offset, at;

    bool is_selectable() const
    {
        return kind == STAGE || kind == TASK;
    }
    ImVec2 size(bool open = false) const;
    ImVec2 pin_at(uint32_t pin) const;
};

struct Wire {
    Spot from, to;
};

struct Diagram {
    explicit Diagram(const Model &model);

    const Pin &pin(Spot spot) const
    {
        return boxes[spot.box].pins[spot.pin];
    }
    uint32_t box_named(const std::string &name) const; // of a task or a stage, or NONE
    const Wire *wire_into(Spot input) const;           // or NULL
    // What the graph names to wire these two.
    std::string source_for(const Model &model, Spot output, Spot input) const;
    // A GOBO_WIRE_*. `why` gets the reason for a refusal.
    uint32_t try_wire(const Model &model, Spot output, Spot input,
                      const char **why = nullptr) const;
    // The first task or stage that could follow a task which is wired by hand after this box.
    std::string place_after(const Model &model, uint32_t box) const;
    std::vector<ImVec2> route(const Wire &wire) const;

    std::vector<Box> boxes; // in the order in which they run
    std::vector<Wire> wires;
    ImRect bounds;
};

// A curve that leaves `from` to the right, and reaches `to` from the left.
std::vector<ImVec2> curve_between(ImVec2 from, ImVec2 to);
void lay_out(Diagram &diagram);

#endif
