/* The GLSL compiler, for other plugins. It is a library of its own because glslang is large: this
 * way a renderer loads it once, and swapping a format plugin does not copy it. */
#include "cache.h"
#include "compiler.h"

#include <cstring>
#include <vector>

namespace
{

struct batch {
    std::filesystem::path cache;
    std::vector<gobo_glsl_job *> jobs;
    std::vector<outcome> outcomes;
};

/* A job that runs out of memory ends with neither a result nor errors. */
void run_job(void *user, uint32_t index) noexcept
try {
    batch &work = *static_cast<batch *>(user);
    const gobo_glsl_job &job = *work.jobs[index];
    cache_entry entry(work.cache, job);
    if (std::optional<std::string> kept = entry.load()) {
        work.outcomes[index] = {true, std::move(*kept)};
        return;
    }
    work.outcomes[index] = run_compiler(job);
    if (work.outcomes[index].ok)
        entry.store(work.outcomes[index].bytes);
} catch (const std::exception &) {
    return;
}

bool deliver(gobo_task *task, const outcome &done, gobo_glsl_job &job)
{
    void *copy = task->host->alloc(task, done.bytes.size() + 1);
    if (!copy)
        return false;
    std::memcpy(copy, done.bytes.data(), done.bytes.size());
    job.result = done.ok ? copy : nullptr;
    job.result_bytes = done.ok ? uint32_t(done.bytes.size()) : 0;
    job.errors = done.ok              ? nullptr
                 : done.bytes.empty() ? "the compiler ran out of memory\n"
                                      : static_cast<const char *>(copy);
    return true;
}

gobo_bool compile(gobo_task *task, gobo_glsl_job *jobs, uint32_t count)
try {
    batch work;
    for (size_t i = 0; i < count; i++) {
        auto *job =
            reinterpret_cast<gobo_glsl_job *>(reinterpret_cast<char *>(jobs) + i * jobs->size);
        if (jobs->size < sizeof *job || !job->text || job->stage > GOBO_GLSL_FRAGMENT)
            return !task->host->fail(task, "a GLSL job needs its size, a text and a known stage");
        work.jobs.push_back(job);
    }
    work.outcomes.resize(count);
    for (uint32_t i = 0; i < count; i++)
        run_job(&work, i);
    for (uint32_t i = 0; i < count; i++)
        if (!deliver(task, work.outcomes[i], *work.jobs[i]))
            return false;
    return true;
} catch (const std::exception &problem) {
    return !task->host->fail(task, problem.what());
}

const gobo_glsl_api api = {sizeof api, 0, compile};
const gobo_extension extension = {sizeof extension, 0, GOBO_EXT_GLSL, &api};
const gobo_extension *const extensions[] = {&extension, nullptr};

constexpr gobo_plugin describe()
{
    gobo_plugin plugin = {sizeof plugin, 0, "glsl", "1.0"};
    plugin.extensions = extensions;
    return plugin;
}

} // namespace

const gobo_plugin *gobo_plugin_entry(uint32_t /*host_abi*/)
{
    static constexpr gobo_plugin plugin = describe();
    return &plugin;
}
