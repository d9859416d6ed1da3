// A Dear ImGui context that is fed by the input extension.
#ifndef INSPECTOR_SESSION_H
#define INSPECTOR_SESSION_H

#include "panels.h"

#include <mutex>

// ImGui keeps its current context in a global, so one thread at a time may be in it.
class Current
{
  public:
    explicit Current(ImGuiContext *context);

  private:
    std::unique_lock<std::mutex> lock;
};

class Session
{
  public:
    Session();
    ~Session();
    Session(const Session &) = delete;
    Session &operator=(const Session &) = delete;

    // With the context current: takes this frame's input, and lays the panels out.
    const ImDrawData &update(gobo_task *task);

    ImGuiContext *context;
    Panels panels;

  private:
    void step(Model &model, Diagram &diagram, double seconds);
    void ask_for_tap(const Model &model);

    float scale = 0;
    double last_event_time = 0;
};

#endif
