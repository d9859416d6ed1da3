// The dialog in which a file is chosen. Typing narrows the list down, or gives a whole path.
#include "panels.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace fs = std::filesystem;

namespace
{

constexpr float WIDTH = 34, MOST_ROWS = 14; // in lines of text, and in rows
constexpr size_t MOST_ENTRIES = 50000;

fs::path whole_path(const fs::path &path)
{
    std::error_code ignored;
    const fs::path whole = fs::absolute(path.empty() ? "." : path, ignored).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

void show_folder(Picker &picker, const fs::path &folder)
{
    picker.folder = whole_path(folder).u8string();
    picker.entries.clear();
    std::error_code failed, ignored;
    for (fs::directory_iterator it(whole_path(folder), failed), end;
         !failed && it != end && picker.entries.size() < MOST_ENTRIES; it.increment(failed))
        picker.entries.push_back({it->path().filename().u8string(), it->is_directory(ignored)});
    picker.problem = failed ? failed.message() : "";
    std::sort(picker.entries.begin(), picker.entries.end(), [](const auto &a, const auto &b) {
        return a.is_folder != b.is_folder ? a.is_folder : folded(a.name) < folded(b.name);
    });
    picker.focus = true;
}

// What lies below the working folder gets a relative path, so that saved graphs can be moved.
std::string short_path(const fs::path &path)
{
    const fs::path relative = whole_path(path).lexically_relative(whole_path("."));
    const bool is_below = !relative.empty() && *relative.begin() != "..";
    return (is_below ? relative : whole_path(path)).generic_u8string();
}

std::vector<const Picker::Entry *> listed(const Picker &picker)
{
    std::vector<const Picker::Entry *> found;
    for (const Picker::Entry &entry : picker.entries)
        if ((entry.name[0] != '.' || picker.name[0] == '.') &&
            (picker.mode != Picker::OPEN || matches(entry.name, picker.name)))
            found.push_back(&entry);
    return found;
}

// Returns the file to give, or an empty path if the dialog goes on.
fs::path accept(Picker &picker, const std::string &name)
{
    std::error_code ignored;
    const bool opens = picker.mode == Picker::OPEN;
    fs::path path = fs::u8path(picker.folder) / fs::u8path(name);
    if (const auto found = listed(picker); opens && !fs::exists(path, ignored) && !found.empty())
        path = fs::u8path(picker.folder) / fs::u8path(found[0]->name);
    picker.focus = true;
    if (name.empty())
        return opens ? path : fs::path();
    if (fs::is_directory(path, ignored)) {
        if (opens || name == picker.name)
            picker.name[0] = 0;
        show_folder(picker, path);
        return {};
    }
    if (!opens && !path.has_extension())
        path += ".json";
    const bool exists = fs::exists(path, ignored);
    if (opens && !exists) {
        picker.problem = "There is no such file.";
    } else if (exists && picker.mode == Picker::SAVE_OR_REPLACE &&
               picker.agreed != path.u8string()) {
        picker.agreed = path.u8string();
        picker.problem = "That file exists. Save again to replace it.";
    } else {
        return path;
    }
    return {};
}

void draw_entry_icon(ImVec2 corner, bool is_folder)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const auto at = [corner](float x, float y) { return ImFloor(corner + ImVec2(em(x), em(y))); };
    if (is_folder) {
        list->AddRectFilled(at(0.1f, 0.15f), at(0.55f, 0.4f), COLOR_ACCENT, em(0.08f));
        list->AddRectFilled(at(0.1f, 0.3f), at(1.1f, 0.92f), COLOR_ACCENT, em(0.08f));
    } else {
        list->AddRect(at(0.25f, 0.1f), at(0.95f, 0.95f), COLOR_DIM, em(0.08f), 0, em(0.07f));
    }
}

// Returns the name that was chosen in the list, or "".
std::string draw_entries(Picker &picker)
{
    const std::vector<const Picker::Entry *> entries = listed(picker);
    const float step = ImGui::GetTextLineHeightWithSpacing();
    std::string chosen;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, COLOR_SUNKEN);
    ImGui::BeginChild("entries",
                      {em(WIDTH), std::min(step * MOST_ROWS, ImGui::GetIO().DisplaySize.y / 2)},
                      false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries.size()), step);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const Picker::Entry &entry = *entries[static_cast<size_t>(i)];
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            ImGui::PushID(i);
            if (ImGui::Selectable("", entry.name == picker.name,
                                  ImGuiSelectableFlags_DontClosePopups))
                chosen = entry.name;
            ImGui::PopID();
            draw_entry_icon(corner, entry.is_folder);
            ImGui::GetWindowDrawList()->AddText(corner + ImVec2(em(1.6f), 0), COLOR_TEXT,
                                                entry.name.c_str());
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return chosen;
}

void draw_folder(Picker &picker)
{
    if (ImGui::ArrowButton("up", ImGuiDir_Up))
        show_folder(picker, fs::u8path(picker.folder).parent_path());
    tooltip("The folder above");
    const char *tail = picker.folder.c_str();
    while (ImGui::CalcTextSize(tail).x > em(WIDTH - 3) || (*tail & 0xC0) == 0x80)
        tail++;
    ImGui::SameLine();
    ImGui::TextDisabled("%s%s", tail == picker.folder.c_str() ? "" : "\u2026", tail);
}

} // namespace

void pick_file(Panels &panels, const std::string &title, Picker::Mode mode,
               const std::string &start, Picker::Done done)
{
    Picker &picker = panels.picker;
    const fs::path path = fs::u8path(start);
    show_folder(picker, start.empty() ? fs::u8path(picker.folder) : path.parent_path());
    picker.mode = mode;
    picker.title = title;
    picker.done = std::move(done);
    picker.agreed.clear();
    std::snprintf(picker.name, sizeof picker.name, "%s",
                  mode == Picker::OPEN ? "" : path.filename().u8string().c_str());
}

void draw_picker(Panels &panels, Model &model)
{
    Picker &picker = panels.picker;
    if (!begin_dialog("picker", picker.done != nullptr))
        return;
    const bool opens = picker.mode == Picker::OPEN;
    heading(picker.title.c_str());
    draw_folder(picker);
    const std::string clicked = draw_entries(picker);
    if (picker.focus && !ImGui::IsAnyMouseDown() && !ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
        picker.focus = false;
    }
    ImGui::SetNextItemWidth(em(WIDTH));
    bool entered = ImGui::InputTextWithHint(
        "##name", opens ? "Type to narrow the list down, or a path" : "A name", picker.name,
        sizeof picker.name,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    entered |= ImGui::Button(!opens ? "Save" : *picker.name ? "Open" : "Open folder", {em(7), 0});
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", {em(7), 0}) || panels.key == GOBO_KEY_ESCAPE;
    ImGui::SameLine();
    ImGui::TextColored(ImColor(COLOR_ERROR), "%s", picker.problem.c_str());
    ImGui::EndPopup();

    // A click does not save over a file: it only takes its name.
    std::error_code ignored;
    const bool takes_name =
        !opens && !clicked.empty() &&
        !fs::is_directory(fs::u8path(picker.folder) / fs::u8path(clicked), ignored);
    if (takes_name)
        std::snprintf(picker.name, sizeof picker.name, "%s", clicked.c_str());
    const fs::path path = entered                           ? accept(picker, picker.name)
                          : !clicked.empty() && !takes_name ? accept(picker, clicked)
                                                            : fs::path();
    if (cancelled || !path.empty()) {
        const Picker::Done done = std::exchange(picker.done, nullptr);
        if (!cancelled)
            done(panels, model, short_path(path));
    }
}
