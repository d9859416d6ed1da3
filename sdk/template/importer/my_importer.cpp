/* The task my_importer: it opens a file format, so that `--add FILE.palette` and dropping such a
 * file on the viewer make a task of it. A palette is colours such as #ff8000, one on each line, and
 * the picture's shades from dark to light are mapped to them. */
#include <gobo/effect.h>
#include <gobo/ext/files.h>
#include <gobo/ext/opener.h>

#include "importer.comp.h" /* made by the build; defines importer_comp */

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    PALETTE_FILE,
    STRENGTH
};

static const gobo_param params[] = {
    {.name = "file", .doc = "A palette; without one, that of the plugin", .type = GOBO_PARAM_FILE},
    {.name = "strength", .doc = "How much of it to apply", .initial = "1", .max = 1},
};

struct State {
    std::vector<uint32_t> colors;
    gobo_resource buffer = 0;
};

/* An exception that leaves a task's function becomes the task's error. */
static std::vector<uint32_t> parse(const std::string &path, const std::string &text)
{
    std::vector<uint32_t> colors;
    std::istringstream lines(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
    std::string line;
    for (int number = 1; std::getline(lines, line); number++) {
        std::string word, rest;
        if (!(std::istringstream(line) >> word >> rest) && word.empty())
            continue;
        if (word.size() != 7 || word[0] != '#' || !rest.empty() ||
            word.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
            throw std::runtime_error(path + ":" + std::to_string(number) +
                                     ": expected a colour such as #ff8000");
        colors.push_back(static_cast<uint32_t>(std::stoul(word.substr(1), nullptr, 16)));
    }
    if (colors.empty())
        throw std::runtime_error(path + " has no colours");
    return colors;
}

/* Once, and again whenever the file changes: reads it into a buffer. */
static gobo_status init(gobo_task *task)
{
    const char *path = gobo_text(task, PALETTE_FILE);
    if (!*path)
        path = gobo_files_of(task)->beside(task, "my_importer.palette");
    const void *text = task->host->read_file(task, path, nullptr);
    if (!text)
        return GOBO_FAILED; /* the host has said why */
    State &self = gobo_state_of<State>(task);
    self.colors = parse(path, static_cast<const char *>(text));
    self.buffer =
        gobo_create_buffer(task, .name = "colors", .bytes = self.colors.size() * sizeof(uint32_t),
                           .data = self.colors.data());
    return GOBO_OK;
}

/* At every build: says what the pass reads and writes. */
static gobo_status record(gobo_task *task)
{
    gobo_pass pass = gobo_effect_record(task, &importer_comp, GOBO_COUNT(ports));
    gobo_read(task, pass, GOBO_EFFECT_NEXT, gobo_state_of<State>(task).buffer);
    return GOBO_OK;
}

/* In every frame: hands the parameters to the shader, and runs it. */
static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t /* pass */)
{
    float strength = gobo_float(task, STRENGTH);
    gobo_push(cmd, &strength);
    gobo_effect_dispatch(task, cmd);
}

/* Says which files it opens. The host puts such a file's path into the parameter "file". */
static const void *extension(const char *id)
{
    static const gobo_opener_api opener = {.size = sizeof opener,
                                           .extensions = GOBO_NAMES(".palette")};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : nullptr;
}

GOBO_PLUGIN(.name = "my_importer", .version = GOBO_PROJECT_VERSION,
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "my_importer", .doc = "Maps shades to a palette",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .state_size = sizeof(State), .create = gobo_construct<State>,
                               .init = init, .record = record, .execute = execute,
                               .destroy = gobo_destruct<State>, .extension = extension)),
            .required_extensions = GOBO_NAMES(GOBO_EXT_FILES), .author = "Your name",
            .license = "Your licence", .url = "https://example.com")
