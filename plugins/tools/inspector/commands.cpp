#include "commands.h"

#include <algorithm>
#include <filesystem>

namespace
{

constexpr uint32_t CTRL = GOBO_INPUT_CONTROL, SHIFT = GOBO_INPUT_SHIFT;

// In the order in which they run, and then NULL.
std::vector<const char *> selected_names(const Panels &panels, const Model &model)
{
    std::vector<const char *> names;
    for (const Task &task : model.tasks)
        if (panels.is_selected(task.name))
            names.push_back(task.name);
    names.push_back(nullptr);
    return names;
}

bool has_tasks(const Panels &panels, const Model &model)
{
    return std::any_of(
        panels.selection.begin(), panels.selection.end(),
        [&](const std::string &name) { return index_of(model.tasks, name) != NONE; });
}

bool has_one_task(const Panels &panels, const Model &model)
{
    return panels.selection.size() == 1 && has_tasks(panels, model);
}

bool has_subgraph(const Panels &panels, const Model &model)
{
    return has_one_task(panels, model) &&
           model.tasks[index_of(model.tasks, panels.selected())].flags & GOBO_TASK_SUBGRAPH;
}

bool has_clock(const Panels &, const Model &model)
{
    return model.timeline(GOBO_CONTROL_SLIDER) != NONE;
}

const char *copied(const Panels &panels, const Model &model)
{
    return model.api->copy(model.self, selected_names(panels, model).data());
}

void copy(Panels &panels, Model &model)
{
    model.input->set_clipboard(model.self, copied(panels, model));
}

void paste_text(Panels &panels, const Model &model, const char *text)
{
    model.edit(GOBO_EDIT_PASTE, nullptr, nullptr, text);
    select_new_tasks(panels, model);
}

void remove_selected(Panels &panels, Model &model)
{
    Step step(model);
    for (auto task = model.tasks.rbegin(); task != model.tasks.rend(); ++task) {
        if (!panels.is_selected(task->name))
            continue;
        step.add(GOBO_EDIT_REMOVE, task->name);
        drop_textures(step, model, *task);
    }
}

void switch_selected(Panels &panels, Model &model)
{
    const bool any_on = std::any_of(model.tasks.begin(), model.tasks.end(), [&](const Task &task) {
        return panels.is_selected(task.name) && !task.disabled;
    });
    Step step(model);
    for (Task &task : model.tasks) {
        if (!panels.is_selected(task.name))
            continue;
        task.disabled = any_on;
        step.add(any_on ? GOBO_EDIT_DISABLE : GOBO_EDIT_ENABLE, task.name);
    }
}

template <int DIRECTION> void move_selected(Panels &panels, Model &model)
{
    const size_t index = index_of(model.tasks, panels.selected()), count = model.tasks.size();
    const size_t before = DIRECTION < 0 ? index - 1 : index + 2;
    if (DIRECTION < 0 ? index > 0 : index + 1 < count)
        model.edit(GOBO_EDIT_MOVE, model.tasks[index].name, nullptr,
                   before < count ? model.tasks[before].name : nullptr);
}

void group_into(Panels &panels, Model &model, const std::string &path)
{
    const std::vector<const char *> names = selected_names(panels, model);
    const std::string stem = stem_of(path);
    const std::string name = panels.is_selected(stem) ? stem : free_name(model, stem);
    gobo_edit edit = {sizeof edit, GOBO_EDIT_GROUP, name.c_str(), nullptr, path.c_str()};
    edit.flags = GOBO_EDIT_REPLACES; // the picker has asked
    edit.tasks = names.data();
    model.api->edit(model.self, &edit);
    select_new_tasks(panels, model);
}

void group(Panels &panels, Model &model)
{
    std::filesystem::path path = std::filesystem::u8path(model.graph.file ? model.graph.file : "");
    pick_file(panels, "Save the selected tasks as a sub-graph", Picker::SAVE_OR_REPLACE,
              path.replace_filename(free_name(model, "group") + ".json").u8string(), group_into);
}

void arrange(Panels &panels, Model &model)
{
    Step step(model);
    const auto reset = [&step](const auto &rows) {
        for (const auto &row : rows)
            if (row.offset[0] != 0 || row.offset[1] != 0)
                step.add(GOBO_EDIT_OFFSET, row.name);
    };
    reset(model.tasks);
    reset(model.stages);
    panels.layout.zoom = 0;
}

void key_camera(Panels &, Model &model)
{
    model.pause();
    Step step(model);
    gobo_edit &edit = step.add(GOBO_EDIT_KEY_VIEW, nullptr);
    edit.value = model.time();
    edit.ease = GOBO_EASE_SMOOTH;
}

bool can_run(const Command &command, const Panels &panels, const Model &model)
{
    return !command.can || command.can(panels, model);
}

} // namespace

const std::vector<Command> &commands()
{
    using P = Panels &;
    using M = Model &;
    static const std::vector<Command> all = {
        {"Add a task or an effect...", "N", 'N', 0, [](P p, M m) { open_search(p, m, {}); },
         nullptr, false, "+ Add"},
        {"Switch on or off", "M", 'M', 0, switch_selected, has_tasks},
        {"Compare before and after", "B", 'B', 0, [](P p, M) { p.wipe.wanted = !p.wipe.wanted; },
         nullptr, false, "Compare"},
        {"Run earlier", "Alt+Left", GOBO_KEY_LEFT, GOBO_INPUT_ALT, move_selected<-1>, has_one_task},
        {"Run later", "Alt+Right", GOBO_KEY_RIGHT, GOBO_INPUT_ALT, move_selected<1>, has_one_task},
        {"Cut", "Ctrl+X", 'X', CTRL,
         [](P p, M m) {
             copy(p, m);
             remove_selected(p, m);
         },
         has_tasks, true},
        {"Copy", "Ctrl+C", 'C', CTRL, copy, has_tasks},
        {"Paste", "Ctrl+V", 'V', CTRL,
         [](P p, M m) { paste_text(p, m, m.input->clipboard(m.self)); }},
        {"Duplicate", "Ctrl+D", 'D', CTRL, [](P p, M m) { paste_text(p, m, copied(p, m)); },
         has_tasks},
        {"Remove", "Delete", GOBO_KEY_DELETE, 0, remove_selected, has_tasks},
        {"Select all", "Ctrl+A", 'A', CTRL,
         [](P p, M m) {
             p.selection.clear();
             for (const Task &task : m.tasks)
                 p.selection.emplace_back(task.name);
         }},
        {"Make a sub-graph...", "Ctrl+G", 'G', CTRL, group, has_tasks, true, "Group"},
        {"Open the sub-graph in place", "Ctrl+Shift+G", 'G', CTRL | SHIFT,
         [](P p, M m) {
             m.edit(GOBO_EDIT_UNGROUP, p.selected().c_str());
             select_new_tasks(p, m);
         },
         has_subgraph},
        {"Key the camera", "K", 'K', 0, key_camera, has_clock, true},
        {"Lay out again", "L", 'L', 0, arrange, nullptr, true, "Lay out"},
        {"Show all", "Home", GOBO_KEY_HOME, 0, [](P p, M) { p.layout.zoom = 0; }, nullptr, false,
         "Fit"},
    };
    return all;
}

void draw_commands(Panels &panels, Model &model)
{
    for (const Command &command : commands()) {
        if (command.starts_group)
            ImGui::Separator();
        if (ImGui::MenuItem(command.label, command.shortcut,
                            command.key == 'B' && panels.wipe.wanted,
                            can_run(command, panels, model)))
            command.run(panels, model);
    }
}

void draw_toolbar(Panels &panels, Model &model)
{
    for (const Command &command : commands()) {
        if (!command.button)
            continue;
        // A disabled button would let the diagram show through.
        const bool can = can_run(command, panels, model);
        ImGui::PushStyleColor(ImGuiCol_Text, can ? COLOR_TEXT : faded(COLOR_DIM, 0.5f));
        if (toggle_button(command.button, command.key == 'B' && panels.wipe.wanted) && can)
            command.run(panels, model);
        ImGui::PopStyleColor();
        tooltip((std::string(command.label) + "   " + command.shortcut).c_str());
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

// An effect that reads the keyboard keeps the plain keys while the cursor is over its picture.
void run_shortcuts(Panels &panels, Model &model)
{
    if (!panels.key ||
        (model.graph.claims_keys && !panels.modifiers && !ImGui::GetIO().WantCaptureMouse))
        return;
    for (const Command &command : commands())
        if (can_run(command, panels, model) && panels.is_pressed(command.key, command.modifiers))
            command.run(panels, model);
}
