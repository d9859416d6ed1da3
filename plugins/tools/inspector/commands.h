// What the user can do to tasks, from the menus, the toolbar, the keys and the canvas.
#ifndef INSPECTOR_COMMANDS_H
#define INSPECTOR_COMMANDS_H

#include "diagram.h"

struct Command {
    const char *label, *shortcut;
    uint32_t key, modifiers;
    void (*run)(Panels &panels, Model &model);
    bool (*can)(const Panels &panels, const Model &model); // NULL: always
    bool starts_group;                                     // in a menu
    const char *button;                                    // its label on the toolbar, or NULL
};

const std::vector<Command> &commands();
void draw_commands(Panels &panels, Model &model); // as items of a menu
void draw_toolbar(Panels &panels, Model &model);
void run_shortcuts(Panels &panels, Model &model);

// ---- wiring.cpp ----

// With no output, it unwires the input.
void connect(const Model &model, const Diagram &diagram, Spot output, Spot input);
// Adds to a step that the textures which were made for the task go, unless something names them.
void drop_textures(Step &step, const Model &model, const Task &task);
Insertion after_pin(const Model &model, const Diagram &diagram, Spot output);
Insertion on_wire(const Model &model, const Diagram &diagram, const Wire &wire);
// The input of that type which would read the source, or NULL.
const char *port_for(const gobo_inspect_type &type, const Insertion &where, bool is_file);
// `path` is that of the file which the type opens, or empty.
void add_task(Panels &panels, const Model &model, const gobo_inspect_type &type,
              const std::string &path, Insertion where);
// A name like that which no task, stage or texture has.
std::string free_name(const Model &model, const std::string &wanted);
std::string stem_of(const std::string &path);
// Selects the tasks that the edits of this frame add.
void select_new_tasks(Panels &panels, const Model &model);

#endif
