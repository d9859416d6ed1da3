// Places the boxes. They read in the order in which they run, from left to right. The tasks that
// hand the picture on stand in one straight line, with the others above and below it. A long graph
// goes on in a new line, as text does.
#include "diagram.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr float COLUMN_GAP = 20, BOX_GAP = 12, LINE_GAP = 56;
constexpr size_t MOST_IN_COLUMN = 2;
constexpr float LONGEST_SINGLE_LINE = 3400, LINE_HEIGHT = 190, SHAPE = 6; // width over height
constexpr int CURVE_STEPS = 16;

struct Column {
    std::vector<uint32_t> boxes;
    float width = 0;
};

// From the output back through each box's first wire.
std::vector<bool> find_main_line(const Diagram &diagram)
{
    std::vector<bool> on_line(diagram.boxes.size());
    std::vector<const Wire *> first(diagram.boxes.size());
    for (const Wire &wire : diagram.wires) {
        const std::string &port = diagram.pin(wire.to).name;
        if (!first[wire.to.box] || port == "target")
            first[wire.to.box] = &wire;
    }
    for (size_t box = diagram.boxes.size() - 1; !on_line[box];) {
        on_line[box] = true;
        // A blank target is not where the picture comes from.
        if (first[box] && first[box]->from.box == 0)
            for (const Wire &wire : diagram.wires)
                if (wire.to.box == box && diagram.pin(wire.to).name == "source")
                    first[box] = &wire;
        box = first[box] ? first[box]->from.box : box;
    }
    return on_line;
}

std::vector<Column> make_columns(const Diagram &diagram, const std::vector<bool> &on_line)
{
    std::vector<uint32_t> latest_source(diagram.boxes.size());
    for (const Wire &wire : diagram.wires)
        latest_source[wire.to.box] = std::max(latest_source[wire.to.box], wire.from.box);
    std::vector<Column> columns;
    for (uint32_t i = 0; i < diagram.boxes.size(); i++) {
        const Box &box = diagram.boxes[i];
        const uint32_t first = columns.empty() ? 0 : columns.back().boxes[0];
        if (box.kind != Box::TASK || diagram.boxes[first].kind != Box::TASK ||
            latest_source[i] >= first || columns.back().boxes.size() == MOST_IN_COLUMN ||
            (on_line[i] && on_line[first]))
            columns.emplace_back();
        columns.back().boxes.push_back(i);
        columns.back().width = std::max(columns.back().width, box.size().x);
    }
    return columns;
}

// The main line's wires run at a height of 0.
void stack(Diagram &diagram, Column column, const std::vector<bool> &on_line, float x)
{
    std::stable_partition(column.boxes.begin(), column.boxes.end(),
                          [&](uint32_t box) { return on_line[box]; });
    float below = BOX_GAP;
    for (const uint32_t index : column.boxes) {
        Box &box = diagram.boxes[index];
        if (on_line[index] || box.kind == Box::SOURCES)
            box.at = {x, -box.top - ROW_HEIGHT / 2};
        else if (box.kind == Box::STAGE) // its wire forks off, and goes no further
            box.at = {x, -box.top - 2 * ROW_HEIGHT};
        else
            box.at = {x, index == column.boxes[0] ? -BOX_GAP - box.size().y : below};
        below = std::max(below, box.at.y + box.size().y + BOX_GAP);
    }
}

void append_curve(std::vector<ImVec2> &points, ImVec2 a, ImVec2 b, ImVec2 c, ImVec2 d)
{
    for (int i = 0; i <= CURVE_STEPS; i++)
        points.push_back(ImBezierCubicCalc(a, b, c, d, static_cast<float>(i) / CURVE_STEPS));
}

} // namespace

void lay_out(Diagram &diagram)
{
    const std::vector<bool> on_line = find_main_line(diagram);
    const std::vector<Column> columns = make_columns(diagram, on_line);
    float length = 0;
    for (const Column &column : columns)
        length += column.width + COLUMN_GAP;
    const float longest =
        length <= LONGEST_SINGLE_LINE ? length : std::sqrt(length * LINE_HEIGHT * SHAPE);

    diagram.bounds = {FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
    float floor = 0;
    for (auto first = columns.begin(), end = first; first != columns.end(); first = end) {
        for (float x = 0; end != columns.end() && x < longest; ++end) {
            stack(diagram, *end, on_line, x);
            x += end->width + COLUMN_GAP;
        }
        const auto from = diagram.boxes.begin() + first->boxes.front();
        const auto to = diagram.boxes.begin() + (end - 1)->boxes.back() + 1;
        float top = 0, bottom = 0;
        for (auto box = from; box != to; ++box) {
            top = std::min(top, box->at.y);
            bottom = std::max(bottom, box->at.y + box->size().y);
        }
        const float shift = first == columns.begin() ? 0 : floor + LINE_GAP - top;
        for (auto box = from; box != to; ++box) {
            box->at += ImVec2(0, shift) + box->offset;
            diagram.bounds.Add({box->at, box->at + box->size()});
        }
        floor = bottom + shift;
    }
}

std::vector<ImVec2> curve_between(ImVec2 from, ImVec2 to)
{
    const ImVec2 pull = {std::clamp(std::fabs(to.x - from.x) / 2, COLUMN_GAP / 2, BOX_WIDTH), 0};
    std::vector<ImVec2> points;
    append_curve(points, from, from + pull, to - pull, to);
    return points;
}

// A wire that must go back runs just above its reader, in the gap between two lines.
std::vector<ImVec2> Diagram::route(const Wire &wire) const
{
    const ImVec2 from = boxes[wire.from.box].pin_at(wire.from.pin);
    const ImVec2 to = boxes[wire.to.box].pin_at(wire.to.pin);
    if (to.x > from.x - COLUMN_GAP)
        return curve_between(from, to);
    const float y = boxes[wire.to.box].at.y - LINE_GAP / 2;
    const ImVec2 pull = {COLUMN_GAP * 1.5f, 0}, out = {from.x, y}, in = {to.x, y};
    std::vector<ImVec2> points;
    append_curve(points, from, from + pull, out + pull, out);
    append_curve(points, in, in - pull, to - pull, to);
    return points;
}
