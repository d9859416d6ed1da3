// One frame's copy of what the host says about the graph. Its pointers last for that frame.
#ifndef INSPECTOR_MODEL_H
#define INSPECTOR_MODEL_H

#include <gobo/ext/input.h>
#include <gobo/ext/inspect.h>
#include <gobo/sdk.h>

#include <cstdio>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

constexpr uint32_t NONE = GOBO_INSPECT_NONE;

struct Value {
    gobo_value value;
    bool is_set;
};

struct Task : gobo_inspect_task {
    std::vector<Value> values; // filled on demand
    std::vector<gobo_inspect_port> ports;
    std::vector<gobo_key> keys;
    double gpu_ms = 0;
    bool runs = false, fused = false; // of any of its passes
};

struct Pass : gobo_inspect_pass {
    std::vector<gobo_inspect_use> uses;
};

// Edits reach the host only after the frame, so widgets also change this copy.
struct Model {
    explicit Model(gobo_task *caller);

    std::vector<Value> &values(uint32_t task);
    void edit(uint32_t kind, const char *task, const char *name = nullptr,
              const char *text = nullptr, uint32_t flags = 0) const;
    void set_control(uint32_t index, double value, const char *text = nullptr);
    // The timeline's control of that kind, or NONE.
    uint32_t timeline(uint32_t kind) const;
    // Where a key goes now, in seconds.
    double time() const;
    void pause();

    gobo_task *self;
    const gobo_inspect_api *api;
    const gobo_input_api *input;
    gobo_inspect_graph graph;
    std::vector<Task> tasks;
    std::vector<gobo_inspect_stage> stages;
    std::vector<const char *> textures;
    std::vector<Pass> passes;
    std::vector<gobo_inspect_resource> resources;
    std::vector<gobo_inspect_type> types;
    std::vector<gobo_control> controls;
    std::vector<gobo_key> camera_keys;
};

// Edits that are built, rejected and undone together. They are sent when it goes out of scope.
class Step
{
  public:
    explicit Step(const Model &of) : model(of)
    {
    }
    ~Step();
    Step(const Step &) = delete;
    Step &operator=(const Step &) = delete;

    // Copies the texts. The result takes the edit's other members.
    gobo_edit &add(uint32_t kind, const char *task, const char *name = nullptr,
                   const char *text = nullptr);

  private:
    const char *keep(const char *text);

    const Model &model;
    std::deque<gobo_edit> edits;
    std::deque<std::string> texts;
};

const gobo_port &port_at(const gobo_tables &tables, uint32_t index);
const gobo_param &param_at(const gobo_tables &tables, uint32_t index);
uint32_t port_named(const gobo_tables &tables, const char *name); // or NONE

inline bool is_output(const gobo_port &port)
{
    return port.flags & GOBO_PORT_OUTPUT;
}

inline bool same(const char *a, const char *b)
{
    return a && b && std::strcmp(a, b) == 0;
}

inline const char *or_null(const std::string &text)
{
    return text.empty() ? nullptr : text.c_str();
}

// With ASCII letters in lower case, as the host compares names.
std::string folded(std::string text);
// Whether each word of the query is somewhere in the text, in any letter case.
bool matches(const std::string &text, const std::string &query);
// Between commas, whatever the locale.
std::string numbers_text(const float *numbers, uint32_t count, int precision = 7);

// The index of the row with that name, or NONE.
template <typename Row> uint32_t index_of(const std::vector<Row> &rows, const std::string &name)
{
    for (size_t i = 0; i < rows.size(); i++)
        if (name == rows[i].name)
            return static_cast<uint32_t>(i);
    return NONE;
}

#endif
