// Paints the boxes and wires that are in view.
#include "canvas.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr ImU32 COLOR_GROUND = IM_COL32(20, 21, 26, 255), COLOR_DOT = IM_COL32(41, 44, 53, 255);
constexpr ImU32 COLOR_BODY = IM_COL32(37, 40, 48, 255), COLOR_EDGE = IM_COL32(62, 66, 78, 255);
constexpr ImU32 COLOR_STAGE = IM_COL32(126, 160, 224, 255),
                COLOR_FITS = IM_COL32(120, 232, 150, 255);
constexpr float ROUNDING = 5, PIN_RADIUS = 4, GRID = 32;
constexpr float NAME_PIXELS = 14, PORT_PIXELS = 12, LEAST_PIXELS = 10;
// Below these zooms there is no room for the names of ports, and then for any text or pin.
constexpr float PORTS_ZOOM = 0.58f, DETAIL_ZOOM = 0.3f;

ImU32 color_of_pin(const Pin &pin)
{
    const auto means = [&](const char *start) {
        return std::strncmp(pin.meaning, start, std::strlen(start)) == 0;
    };
    if (pin.kind == GOBO_OBJECTS)
        return IM_COL32(92, 200, 190, 255);
    if (pin.kind != GOBO_TEXTURE)
        return IM_COL32(226, 132, 176, 255);
    if (means("depth"))
        return IM_COL32(118, 158, 240, 255);
    if (*pin.meaning && !means("color"))
        return IM_COL32(178, 142, 238, 255);
    return IM_COL32(226, 196, 128, 255);
}

ImU32 color_of_header(const Model &model, const Box &box)
{
    if (box.kind != Box::TASK)
        return IM_COL32(52, 56, 67, 255);
    const Task &task = model.tasks[box.index];
    if (task.flags & GOBO_TASK_MISSING)
        return IM_COL32(122, 44, 44, 255);
    if (task.disabled)
        return IM_COL32(44, 47, 55, 255);
    if (task.flags & GOBO_TASK_SUBGRAPH)
        return IM_COL32(84, 62, 112, 255);
    return task.stage ? IM_COL32(48, 68, 104, 255) : IM_COL32(44, 84, 82, 255);
}

class Painter
{
  public:
    Painter(const Panels &of, const Model &in, const Diagram &shown, const Viewport &through)
        : panels(of), canvas(of.canvas), model(in), diagram(shown), view(through),
          list(ImGui::GetWindowDrawList()), scale(view.unit / view.zoom),
          name_font(font_for(std::max(NAME_PIXELS * view.zoom, LEAST_PIXELS) * scale)),
          port_font(font_for(std::max(PORT_PIXELS * view.zoom, LEAST_PIXELS) * scale))
    {
    }

    void paint()
    {
        // The host tries wires in the order asked, so the one that matters most comes first.
        target = canvas.gesture == Canvas::WIRE ? drop_target(canvas, model, diagram) : Spot{};
        paint_ground();
        paint_stages();
        for (uint32_t i = 0; i < diagram.wires.size(); i++)
            paint_wire(diagram.wires[i], i == canvas.wire);
        const uint32_t open = open_box(canvas);
        for (uint32_t i = 0; i < diagram.boxes.size(); i++)
            if (i != open)
                paint_box(i, false);
        if (open != NONE)
            paint_box(open, true);
        paint_gesture();
    }

  private:
    void paint_ground() const
    {
        list->AddRectFilled(view.window.Min, view.window.Max, COLOR_GROUND);
        float step = GRID * view.unit;
        while (step < GRID * scale * 0.75f)
            step *= 2;
        const ImVec2 dot = ImVec2(1, 1) * std::ceil(scale * 1.2f);
        const ImVec2 first = view.origin + ImFloor((view.window.Min - view.origin) / step) * step;
        const ImVec2 count = view.window.GetSize() / step + ImVec2(2, 2);
        for (int row = 0; row < static_cast<int>(count.y); row++) {
            for (int column = 0; column < static_cast<int>(count.x); column++) {
                const ImVec2 at = ImFloor(
                    first + ImVec2(static_cast<float>(column), static_cast<float>(row)) * step);
                list->AddRectFilled(at, at + dot, COLOR_DOT);
            }
        }
    }

    // A tint behind each stage and its tasks, in as many pieces as there are lines.
    void paint_stages() const
    {
        constexpr float MARGIN = 7;
        ImRect piece;
        uint32_t count = 0;
        float last_x = 0;
        for (const Box &box : diagram.boxes) {
            const bool is_member = box.kind == Box::TASK && model.tasks[box.index].stage;
            const ImRect rect = view.rect_of(box, false);
            if (is_member && count && box.at.x >= last_x) {
                piece.Add(rect);
                count++;
            } else {
                piece.Expand(MARGIN * view.unit);
                if (count > 1)
                    list->AddRectFilled(piece.Min, piece.Max, faded(COLOR_STAGE, 0.022f),
                                        2 * ROUNDING * view.unit);
                piece = rect;
                count = is_member ? 2 : box.kind == Box::STAGE;
            }
            last_x = box.at.x;
        }
    }

    void stroke(std::vector<ImVec2> points, ImU32 color, float width) const
    {
        for (ImVec2 &point : points)
            point = view.to_screen(point);
        list->AddPolyline(points.data(), static_cast<int>(points.size()), color, 0,
                          std::max(width * view.unit, width * scale / 2));
    }

    bool is_selected(uint32_t box) const
    {
        return diagram.boxes[box].is_selectable() && panels.is_selected(diagram.boxes[box].name);
    }

    void paint_wire(const Wire &wire, bool is_hovered) const
    {
        ImRect reach = view.rect_of(diagram.boxes[wire.from.box], false);
        reach.Add(view.rect_of(diagram.boxes[wire.to.box], false));
        reach.Expand(BOX_WIDTH * view.unit);
        if (!reach.Overlaps(view.window))
            return;
        const bool is_lit = is_hovered || is_selected(wire.from.box) || is_selected(wire.to.box);
        const float alpha = canvas.gesture == Canvas::WIRE ? 0.2f : is_lit ? 1 : 0.5f;
        stroke(diagram.route(wire), faded(color_of_pin(diagram.pin(wire.from)), alpha),
               is_hovered ? 3.5f : 2);
    }

    // Text that is too long ends in dots. `side` is 0 for the left of `at`, and 1 for its right.
    void write(ImFont *font, std::string text, ImVec2 at, float room, ImU32 color,
               float side = 0) const
    {
        const auto width = [&] {
            return font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text.c_str()).x;
        };
        if (width() > room) {
            const char *rest = nullptr;
            font->CalcTextSizeA(font->FontSize, room - font->FontSize * 0.8f, 0, text.c_str(),
                                nullptr, &rest);
            text = text.substr(0, static_cast<size_t>(rest - text.c_str())) + "\u2026";
        }
        list->AddText(font, font->FontSize,
                      ImFloor(at - ImVec2(side * width(), font->FontSize / 2)), color,
                      text.c_str());
    }

    void write_upwards(const char *text, const ImRect &rect) const
    {
        const float size = port_font->FontSize;
        const float room = rect.GetHeight() - 2 * BOX_PADDING * view.unit;
        const char *end = nullptr;
        const float length = port_font->CalcTextSizeA(size, room, 0, text, nullptr, &end).x;
        const ImVec2 start = ImFloor(rect.GetCenter() + ImVec2(-size / 2, length / 2));
        const int first = list->VtxBuffer.Size;
        port_font->RenderText(list, size, {0, 0}, COLOR_STAGE,
                              {-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}, text, end);
        for (int i = first; i < list->VtxBuffer.Size; i++)
            list->VtxBuffer[i].pos =
                start + ImVec2(list->VtxBuffer[i].pos.y, -list->VtxBuffer[i].pos.x);
    }

    void paint_thumbnail(const Task &task, const ImRect &room) const
    {
        const ImVec2 corner = {static_cast<float>(task.thumbnail[0]),
                               static_cast<float>(task.thumbnail[1])};
        const ImVec2 size = {static_cast<float>(task.thumbnail[2]),
                             static_cast<float>(task.thumbnail[3])};
        const ImVec2 half =
            size / 2 * std::min(room.GetWidth() / size.x, room.GetHeight() / size.y);
        const ImVec2 inset = {0.5f, 0.5f};
        list->AddRectFilled(room.Min, room.Max, IM_COL32(12, 13, 16, 255));
        // Any id but the font's stands for the thumbnails.
        list->AddImage(reinterpret_cast<ImTextureID>(list), room.GetCenter() - half,
                       room.GetCenter() + half, (corner + inset) / panels.atlas_size,
                       (corner + size - inset) / panels.atlas_size,
                       faded(IM_COL32_WHITE, task.disabled ? 0.2f : 1));
    }

    // It sits on the thumbnail's corner, or else on the box's.
    void paint_time(const Task &task, ImVec2 corner, bool is_over_picture) const
    {
        char text[32];
        const double ms = task.gpu_ms;
        std::snprintf(text, sizeof text, "%.*f ms",
                      ms < 1     ? 3
                      : ms < 10  ? 2
                      : ms < 100 ? 1
                                 : 0,
                      ms);
        const char *shown = task.disabled           ? "off"
                            : !task.runs            ? "idle"
                            : task.fused && ms == 0 ? "fused"
                                                    : text;
        const float size = port_font->FontSize, pad = size * 0.25f;
        const float width = port_font->CalcTextSizeA(size, FLT_MAX, 0, shown).x;
        if (is_over_picture)
            list->AddRectFilled(ImFloor(corner - ImVec2(width + 2 * pad, size + pad)), corner,
                                faded(COLOR_SUNKEN, 0.93f), pad, ImDrawFlags_RoundCornersTopLeft);
        write(port_font, shown, corner - ImVec2(pad, (size + pad) / 2), FLT_MAX,
              is_over_picture && task.runs ? COLOR_TEXT : COLOR_DIM, 1);
    }

    void paint_header(const Box &box, const ImRect &rect) const
    {
        const Task *task = box.kind == Box::TASK ? &model.tasks[box.index] : nullptr;
        const float bottom = std::floor(rect.Min.y + HEADER_HEIGHT * view.unit);
        const ImRect picture = {rect.Min.x, bottom, rect.Max.x,
                                std::floor(bottom + THUMBNAIL_HEIGHT * view.unit)};
        const bool has_picture = task && task->thumbnail[2] && panels.atlas_size.x > 0;
        list->AddRectFilled(rect.Min, {rect.Max.x, bottom}, color_of_header(model, box),
                            ROUNDING * view.unit, ImDrawFlags_RoundCornersTop);
        if (has_picture)
            paint_thumbnail(*task, picture);
        if (view.zoom < DETAIL_ZOOM)
            return;
        const float left = rect.Min.x + (task ? HEADER_HEIGHT - 2 : 7) * view.unit;
        write(name_font, box.name, {left, (rect.Min.y + bottom) / 2}, rect.Max.x - left - scale,
              task && task->disabled ? COLOR_DIM : COLOR_TEXT);
        if (!task)
            return;
        if (task->disabled)
            list->AddCircle(view.switch_of(box), 4.5f * view.unit, COLOR_DIM, 0, scale);
        else
            list->AddCircleFilled(view.switch_of(box), 4.5f * view.unit, COLOR_ACCENT);
        paint_time(*task, has_picture ? picture.Max : ImVec2(rect.Max.x, rect.Min.y), has_picture);
    }

    void paint_pin(Spot spot, float room, bool named) const
    {
        const Pin &pin = diagram.pin(spot);
        const ImVec2 at = view.to_screen(diagram.boxes[spot.box].pin_at(spot.pin));
        const float radius = std::max(PIN_RADIUS * view.unit, 2.5f * scale);
        const bool is_held = spot.box == canvas.held.box && spot.pin == canvas.held.pin;
        const bool is_asked = canvas.gesture == Canvas::WIRE && !is_held;
        const bool fits = is_asked && try_end(canvas, model, diagram, spot) == GOBO_WIRE_FITS;
        const bool is_hovered = spot.box == canvas.hovered.box && spot.pin == canvas.hovered.pin;
        const float alpha = is_asked && !fits ? 0.15f : 1;
        if (fits) {
            list->AddCircleFilled(at, radius * 2.3f, faded(COLOR_FITS, 0.16f));
            list->AddCircleFilled(at, radius * 1.35f, COLOR_FITS);
        } else {
            list->AddCircleFilled(at, radius * (is_hovered && !is_asked ? 1.4f : 1),
                                  faded(color_of_pin(pin), alpha));
            if (!pin.is_wired)
                list->AddCircleFilled(at, radius * 0.55f, COLOR_GROUND);
        }
        const float inwards = (pin.is_output ? -1.0f : 1.0f) * (radius + 4 * view.unit);
        if (named)
            write(port_font,
                  pin.name.substr(pin.name.rfind("output_", 0) == 0 ? sizeof "output" : 0),
                  at + ImVec2(inwards, 0), room - std::fabs(inwards),
                  fits ? COLOR_FITS
                       : faded(pin.is_wired ? COLOR_TEXT : COLOR_DIM, is_asked ? 0.3f : 1),
                  pin.is_output ? 1 : 0);
    }

    void paint_pins(uint32_t index, float width, bool open) const
    {
        const Box &box = diagram.boxes[index];
        const bool named = box.kind != Box::STAGE && view.zoom >= (open ? DETAIL_ZOOM : PORTS_ZOOM);
        for (uint32_t i = 0; i < box.pins.size(); i++) {
            const Pin &pin = box.pins[i];
            const bool shares_row =
                std::any_of(box.pins.begin(), box.pins.end(), [&](const Pin &it) {
                    return it.row == pin.row && it.is_output != pin.is_output &&
                           (it.is_shown || open);
                });
            if (pin.is_shown || open)
                paint_pin({index, i}, shares_row ? width * 0.52f : width, named);
        }
    }

    void paint_box(uint32_t index, bool open) const
    {
        const Box &box = diagram.boxes[index];
        const ImRect rect = view.rect_of(box, open);
        ImRect reach = rect;
        reach.Expand(ROW_HEIGHT * view.unit);
        if (!reach.Overlaps(view.window))
            return;
        const float rounding = ROUNDING * view.unit;
        const bool is_stage = box.kind == Box::STAGE, selected = is_selected(index);
        list->AddRectFilled(rect.Min, rect.Max, is_stage ? IM_COL32(34, 42, 60, 255) : COLOR_BODY,
                            rounding);
        if (!is_stage)
            paint_header(box, rect);
        else if (view.zoom >= DETAIL_ZOOM)
            write_upwards(box.name, rect);
        const ImVec2 out = ImVec2(scale, scale) * (selected ? 1.0f : 0.5f);
        list->AddRect(rect.Min - out, rect.Max + out,
                      selected ? COLOR_ACCENT
                      : open   ? COLOR_DIM
                               : COLOR_EDGE,
                      rounding, 0, selected ? 2 * scale : scale);
        if (view.zoom >= DETAIL_ZOOM || canvas.gesture == Canvas::WIRE)
            paint_pins(index, rect.GetWidth(), open);
    }

    void paint_gesture() const
    {
        const ImVec2 mouse = ImGui::GetIO().MousePos;
        if (canvas.gesture == Canvas::BAND && canvas.dragged) {
            const ImVec2 min = ImMin(mouse, canvas.start), max = ImMax(mouse, canvas.start);
            list->AddRectFilled(min, max, faded(COLOR_ACCENT, 0.03f));
            list->AddRect(min, max, faded(COLOR_ACCENT, 0.6f), 0, 0, scale);
        }
        if (canvas.gesture != Canvas::WIRE)
            return;
        const bool snaps =
            target.pin != NONE && try_end(canvas, model, diagram, target) == GOBO_WIRE_FITS;
        const ImVec2 held = diagram.boxes[canvas.held.box].pin_at(canvas.held.pin);
        const ImVec2 end =
            snaps ? diagram.boxes[target.box].pin_at(target.pin) : view.to_diagram(mouse);
        stroke(diagram.pin(canvas.held).is_output ? curve_between(held, end)
                                                  : curve_between(end, held),
               snaps ? COLOR_FITS : COLOR_TEXT, 2.5f);
    }

    const Panels &panels;
    const Canvas &canvas;
    const Model &model;
    const Diagram &diagram;
    const Viewport &view;
    ImDrawList *list;
    float scale; // of the display
    ImFont *name_font, *port_font;
    Spot target;
};

} // namespace

void paint_canvas(const Panels &panels, const Model &model, const Diagram &diagram,
                  const Viewport &view)
{
    Painter(panels, model, diagram, view).paint();
}
