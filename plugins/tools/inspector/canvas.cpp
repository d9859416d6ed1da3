// The canvas's view and gestures.
#include "canvas.h"
#include "commands.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr float LEAST_ZOOM = 0.03f, MOST_ZOOM = 2, ZOOM_PER_NOTCH = 1.2f;
constexpr float MARGIN = 14, TOOLBAR_HEIGHT = 24; // pixels at a scale of 1
constexpr float PIN_REACH = 9, WIRE_REACH = 5, SWITCH_REACH = 9;

Viewport viewport_of(const Layout &layout, const Diagram &diagram)
{
    const float scale = em(1) / FONT_PIXELS;
    Viewport view = {{ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()}};
    const ImVec2 middle = view.window.GetCenter() + ImVec2(0, TOOLBAR_HEIGHT * scale / 2);
    const ImVec2 room =
        view.window.GetSize() / scale - ImVec2(2 * MARGIN, 2 * MARGIN + TOOLBAR_HEIGHT);
    const ImVec2 fitting = room / diagram.bounds.GetSize();
    const bool fits = layout.zoom == 0;
    view.zoom = std::clamp(fits ? std::min({fitting.x, fitting.y, 1.0f}) : layout.zoom, LEAST_ZOOM,
                           MOST_ZOOM);
    view.unit = view.zoom * scale;
    view.origin = middle - (fits ? diagram.bounds.GetCenter() : layout.centre) * view.unit;
    return view;
}

// Moves the diagram by some pixels. From then on it is no longer fitted in.
void pan(Layout &layout, const Diagram &diagram, const Viewport &view, ImVec2 pixels)
{
    layout.centre =
        (layout.zoom == 0 ? diagram.bounds.GetCenter() : layout.centre) - pixels / view.unit;
    layout.zoom = view.zoom;
}

void zoom(Layout &layout, const Diagram &diagram, const Viewport &view, float notches)
{
    const ImVec2 under = view.to_diagram(ImGui::GetIO().MousePos);
    pan(layout, diagram, view, {});
    layout.zoom = std::clamp(view.zoom * std::pow(ZOOM_PER_NOTCH, notches), LEAST_ZOOM, MOST_ZOOM);
    layout.centre = under + (layout.centre - under) * (view.zoom / layout.zoom);
}

void reveal(Panels &panels, const Diagram &diagram, const Viewport &view)
{
    const uint32_t box = diagram.box_named(panels.selected());
    if (box != NONE && !view.window.Contains(view.rect_of(diagram.boxes[box], false).GetCenter()))
        pan(panels.layout, diagram, view,
            view.window.GetCenter() - view.rect_of(diagram.boxes[box], false).GetCenter());
    panels.canvas.reveal = false;
}

// ---- What is under the cursor ----

Spot touch_box(const Diagram &diagram, const Viewport &view, uint32_t index, bool open)
{
    const Box &box = diagram.boxes[index];
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const ImRect rect = view.rect_of(box, open);
    float nearest = std::min(PIN_REACH * view.unit / view.zoom, ROW_HEIGHT * view.unit * 0.7f);
    Spot found = {rect.Contains(mouse) ? index : NONE};
    for (uint32_t i = 0; i < box.pins.size(); i++) {
        const float distance = std::sqrt(ImLengthSqr(view.to_screen(box.pin_at(i)) - mouse));
        if ((open || box.pins[i].is_shown) && distance < nearest) {
            nearest = distance;
            found = {index, i};
        }
    }
    return found;
}

Spot touch(const Canvas &canvas, const Diagram &diagram, const Viewport &view)
{
    Spot found =
        open_box(canvas) == NONE ? Spot{} : touch_box(diagram, view, open_box(canvas), true);
    for (auto i = static_cast<uint32_t>(diagram.boxes.size()); found.box == NONE && i-- > 0;)
        found = touch_box(diagram, view, i, false);
    return found;
}

uint32_t touch_wire(const Diagram &diagram, const Viewport &view)
{
    const ImVec2 mouse = view.to_diagram(ImGui::GetIO().MousePos);
    float nearest = WIRE_REACH / view.zoom;
    uint32_t found = NONE;
    for (uint32_t i = 0; i < diagram.wires.size(); i++) {
        const Box &from = diagram.boxes[diagram.wires[i].from.box];
        const Box &to = diagram.boxes[diagram.wires[i].to.box];
        if (mouse.x < std::min(from.at.x, to.at.x) - BOX_WIDTH ||
            mouse.x > std::max(from.at.x, to.at.x) + 2 * BOX_WIDTH)
            continue;
        const std::vector<ImVec2> points = diagram.route(diagram.wires[i]);
        for (size_t j = 1; j < points.size(); j++) {
            const float distance =
                std::sqrt(ImLengthSqr(ImLineClosestPoint(points[j - 1], points[j], mouse) - mouse));
            found = distance < nearest ? i : found;
            nearest = distance < nearest ? distance : nearest;
        }
    }
    return found;
}

void explain(const Canvas &canvas, const Model &model, const Diagram &diagram)
{
    std::string text;
    const char *why = "";
    if (canvas.gesture == Canvas::WIRE) {
        if (canvas.hovered.pin != NONE && canvas.hovered.box != canvas.held.box &&
            try_end(canvas, model, diagram, canvas.hovered, &why) == GOBO_WIRE_REFUSED)
            text = why;
    } else if (canvas.gesture == Canvas::IDLE && canvas.hovered.pin != NONE) {
        const Pin &pin = diagram.pin(canvas.hovered);
        text = pin.name + ": " + pin.doc;
        if (!pin.is_output)
            text += std::string("\nReads ") + (pin.named ? pin.named : pin.unwired);
    }
    if (text.empty())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    ImGui::TextColored(ImColor(*why ? COLOR_ERROR : COLOR_TEXT), "%s", text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

// ---- Gestures ----

void press_box(Panels &panels, Model &model, const Box &box, const Viewport &view)
{
    const ImGuiIO &io = ImGui::GetIO();
    const float reach = SWITCH_REACH * view.unit;
    if (box.kind == Box::TASK && ImLengthSqr(view.switch_of(box) - io.MousePos) < reach * reach) {
        Task &task = model.tasks[box.index];
        task.disabled = !task.disabled;
        model.edit(task.disabled ? GOBO_EDIT_DISABLE : GOBO_EDIT_ENABLE, task.name);
        return;
    }
    std::vector<std::string> &selection = panels.selection;
    const auto found = std::find(selection.begin(), selection.end(), box.name);
    const bool was_selected = found != selection.end(), adds = io.KeyShift || io.KeyCtrl;
    if (was_selected)
        selection.erase(found);
    else if (!adds)
        selection.clear();
    if (!was_selected || !adds)
        selection.emplace_back(box.name);
    panels.reveal_task = !panels.texture.open;
    panels.canvas.gesture = Canvas::MOVE;
}

// A short wire lies within the reach of its pins, so they stand for it.
const Wire *pointed_wire(const Canvas &canvas, const Diagram &diagram)
{
    if (canvas.hovered.pin == NONE)
        return canvas.wire == NONE ? nullptr : &diagram.wires[canvas.wire];
    for (const Wire &wire : diagram.wires)
        for (const Spot end : {wire.from, wire.to})
            if (end.box == canvas.hovered.box && end.pin == canvas.hovered.pin)
                return &wire;
    return nullptr;
}

void press(Panels &panels, Model &model, const Diagram &diagram, const Viewport &view)
{
    Canvas &canvas = panels.canvas;
    canvas.held = canvas.hovered;
    canvas.start = ImGui::GetIO().MousePos;
    canvas.dragged = false;
    panels.timeline.has_key = false;
    if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        canvas.gesture = Canvas::PAN;
    else if (const Wire *wire = pointed_wire(canvas, diagram);
             wire && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        open_search(panels, model, on_wire(model, diagram, *wire));
    else if (canvas.held.pin != NONE)
        canvas.gesture = Canvas::WIRE;
    else if (canvas.held.box != NONE && diagram.boxes[canvas.held.box].is_selectable())
        press_box(panels, model, diagram.boxes[canvas.held.box], view);
    else if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        canvas.gesture = Canvas::BAND;
    else
        open_search(panels, model, {});
}

// The diagram is made anew in each frame, and the host learns of a move only at its end.
void shift_selection(const Panels &panels, Diagram &diagram, ImVec2 by)
{
    for (Box &box : diagram.boxes)
        if (box.is_selectable() && panels.is_selected(box.name))
            box.at += by;
}

void finish_move(Panels &panels, const Model &model, Diagram &diagram)
{
    const Canvas &canvas = panels.canvas;
    const ImGuiIO &io = ImGui::GetIO();
    if (!canvas.dragged && !io.KeyShift && !io.KeyCtrl)
        panels.selection = {panels.selected()};
    if (!canvas.dragged)
        return;
    Step step(model);
    for (Box &box : diagram.boxes) {
        if (!box.is_selectable() || !panels.is_selected(box.name))
            continue;
        box.offset += canvas.moved;
        gobo_edit &edit = step.add(GOBO_EDIT_OFFSET, box.name);
        edit.offset[0] = box.offset.x;
        edit.offset[1] = box.offset.y;
    }
    shift_selection(panels, diagram, canvas.moved);
}

void finish_band(Panels &panels, const Diagram &diagram, const Viewport &view)
{
    const ImGuiIO &io = ImGui::GetIO();
    const ImRect band = {ImMin(io.MousePos, panels.canvas.start),
                         ImMax(io.MousePos, panels.canvas.start)};
    if (!io.KeyShift && !io.KeyCtrl)
        panels.selection.clear();
    for (const Box &box : diagram.boxes)
        if (panels.canvas.dragged && box.kind == Box::TASK &&
            band.Overlaps(view.rect_of(box, false)) && !panels.is_selected(box.name))
            panels.selection.emplace_back(box.name);
}

void finish_wire(Panels &panels, const Model &model, const Diagram &diagram, const Viewport &view)
{
    const Canvas &canvas = panels.canvas;
    const Spot target = drop_target(canvas, model, diagram);
    const bool from_output = diagram.pin(canvas.held).is_output;
    if (target.pin != NONE && try_end(canvas, model, diagram, target) != GOBO_WIRE_REFUSED)
        connect(model, diagram, from_output ? canvas.held : target,
                from_output ? target : canvas.held);
    else if (target.box == NONE && canvas.dragged && from_output &&
             view.window.Contains(ImGui::GetIO().MousePos))
        open_search(panels, model, after_pin(model, diagram, canvas.held));
}

void open_menu(Panels &panels, const Diagram &diagram)
{
    Canvas &canvas = panels.canvas;
    const bool on_input = canvas.hovered.pin != NONE && !diagram.pin(canvas.hovered).is_output;
    canvas.menu = on_input              ? canvas.hovered
                  : canvas.wire != NONE ? diagram.wires[canvas.wire].to
                                        : Spot{};
    const Box *box = canvas.hovered.box == NONE ? nullptr : &diagram.boxes[canvas.hovered.box];
    if (box && box->is_selectable() && !on_input && !panels.is_selected(box->name))
        panels.select(box->name);
    ImGui::OpenPopup("menu");
}

void draw_menu(Panels &panels, Model &model, const Diagram &diagram)
{
    if (!ImGui::BeginPopup("menu"))
        return;
    const Spot input = panels.canvas.menu;
    if (input.box == NONE) {
        draw_commands(panels, model);
    } else {
        const Wire *wire = diagram.wire_into(input);
        if (ImGui::MenuItem("Insert a task...", "Double-click", false, wire != nullptr) && wire)
            open_search(panels, model, on_wire(model, diagram, *wire));
        if (ImGui::MenuItem("Disconnect", nullptr, false, diagram.pin(input).named != nullptr))
            connect(model, diagram, {}, input);
    }
    ImGui::EndPopup();
}

void follow_gesture(Panels &panels, Model &model, Diagram &diagram, const Viewport &view)
{
    Canvas &canvas = panels.canvas;
    const ImGuiIO &io = ImGui::GetIO();
    const float slack = em(0.3f);
    canvas.dragged |= ImLengthSqr(io.MousePos - canvas.start) > slack * slack;
    if (canvas.gesture == Canvas::PAN && canvas.dragged)
        pan(panels.layout, diagram, view, io.MouseDelta);
    if (canvas.gesture == Canvas::MOVE && canvas.dragged) {
        pan(panels.layout, diagram, view, {});
        canvas.moved = ImFloor((io.MousePos - canvas.start) / view.unit);
    }
    if (ImGui::IsItemActive() && panels.key != GOBO_KEY_ESCAPE)
        return;
    const Canvas::Gesture ended = panels.key == GOBO_KEY_ESCAPE ? Canvas::IDLE : canvas.gesture;
    if (ended == Canvas::MOVE)
        finish_move(panels, model, diagram);
    else if (ended == Canvas::BAND)
        finish_band(panels, diagram, view);
    else if (ended == Canvas::WIRE)
        finish_wire(panels, model, diagram, view);
    else if (ended == Canvas::PAN && !canvas.dragged &&
             ImGui::IsMouseReleased(ImGuiMouseButton_Right))
        open_menu(panels, diagram);
    canvas.gesture = Canvas::IDLE;
    canvas.moved = {};
}

} // namespace

uint32_t try_end(const Canvas &canvas, const Model &model, const Diagram &diagram, Spot end,
                 const char **why)
{
    const bool from_output = diagram.pin(canvas.held).is_output;
    if (diagram.pin(end).is_output != from_output)
        return diagram.try_wire(model, from_output ? canvas.held : end,
                                from_output ? end : canvas.held, why);
    if (why)
        *why = "A wire leads from an output to an input";
    return GOBO_WIRE_REFUSED;
}

// Over a box but no pin, that is its first port which fits, or which still may.
Spot drop_target(const Canvas &canvas, const Model &model, const Diagram &diagram)
{
    Spot target = canvas.hovered;
    if (target.box == NONE || target.pin != NONE) {
        if (target.pin != NONE)
            try_end(canvas, model, diagram, target);
        return target;
    }
    const std::vector<Pin> &pins = diagram.boxes[target.box].pins;
    for (uint32_t i = 0; i < pins.size(); i++)
        if (try_end(canvas, model, diagram, {target.box, i}) != GOBO_WIRE_REFUSED &&
            (target.pin == NONE || pins[i].row < pins[target.pin].row))
            target.pin = i;
    return target;
}

void draw_canvas(Panels &panels, Model &model, Diagram &diagram)
{
    Canvas &canvas = panels.canvas;
    if (canvas.reveal)
        reveal(panels, diagram, viewport_of(panels.layout, diagram));
    const Viewport view = viewport_of(panels.layout, diagram);
    if (panels.paints) {
        shift_selection(panels, diagram, canvas.moved);
        paint_canvas(panels, model, diagram, view);
    }
    draw_toolbar(panels, model);

    ImGui::SetCursorScreenPos(view.window.Min);
    ImGui::InvisibleButton("ground", ImMax(view.window.GetSize(), {1, 1}),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const bool is_over = ImGui::IsItemHovered();
    canvas.hovered = is_over ? touch(canvas, diagram, view) : Spot{};
    if (canvas.gesture == Canvas::IDLE)
        canvas.wire = is_over && canvas.hovered.box == NONE ? touch_wire(diagram, view) : NONE;
    if (ImGui::IsItemActivated())
        press(panels, model, diagram, view);
    else if (canvas.gesture != Canvas::IDLE)
        follow_gesture(panels, model, diagram, view);
    if (is_over && ImGui::GetIO().MouseWheel != 0)
        zoom(panels.layout, diagram, view, ImGui::GetIO().MouseWheel);
    explain(canvas, model, diagram);
    draw_menu(panels, model, diagram);
}
