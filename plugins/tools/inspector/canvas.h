// What the canvas's painting and its gestures share.
#ifndef INSPECTOR_CANVAS_H
#define INSPECTOR_CANVAS_H

#include "diagram.h"

// How the diagram lies in the window.
struct Viewport {
    ImRect window;
    ImVec2 origin; // of the diagram, on the screen
    float zoom;    // the user's
    float unit;    // pixels in one of the diagram's units

    ImVec2 to_screen(ImVec2 point) const
    {
        return origin + point * unit;
    }
    ImVec2 to_diagram(ImVec2 pixel) const
    {
        return (pixel - origin) / unit;
    }
    // A box that opens grows away from its pins.
    ImRect rect_of(const Box &box, bool open) const
    {
        const ImVec2 size = box.size(open), at = box.at - ImVec2(size.x - box.size().x, 0);
        return {ImFloor(to_screen(at)), ImFloor(to_screen(at + size))};
    }
    // The task's switch, in its header.
    ImVec2 switch_of(const Box &box) const
    {
        return to_screen(box.at + ImVec2(HEADER_HEIGHT, HEADER_HEIGHT) / 2);
    }
};

// The box that shows all its ports and lies on top, or NONE.
inline uint32_t open_box(const Canvas &canvas)
{
    const bool is_busy = canvas.gesture != Canvas::IDLE && canvas.gesture != Canvas::WIRE;
    return is_busy && canvas.dragged ? NONE : canvas.hovered.box;
}

// Whether the wire that is being dragged could end at that pin: a GOBO_WIRE_*.
uint32_t try_end(const Canvas &canvas, const Model &model, const Diagram &diagram, Spot end,
                 const char **why = nullptr);
// The pin that would get that wire if it were dropped now; it may have a box alone.
Spot drop_target(const Canvas &canvas, const Model &model, const Diagram &diagram);

void paint_canvas(const Panels &panels, const Model &model, const Diagram &diagram,
                  const Viewport &view);

#endif
