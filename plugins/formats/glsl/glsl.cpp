/* The GLSL compiler, for other plugins. It is a library of its own because glslang is large: this
 * way a renderer loads it once, and swapping a format plugin does not copy it. */
#include "compiler.h"

#include <gobo/ext/files.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <vector>

namespace
{

/* A job whose result is not in the cache. */
struct pending {
    gobo_glsl_job *job;
    std::string key; /* empty: it is not to be kept */
    outcome done;
};

std::string key_of(const gobo_glsl_job &job)
{
    std::string kind =
        compiler_version() + ' ' + std::to_string(job.stage) + ' ' + std::to_string(job.flags);
    XXH128_hash_t hash = XXH3_128bits_withSeed(job.text, std::strlen(job.text),
                                               XXH3_64bits(kind.data(), kind.size()));
    char digits[40];
    std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digits;
}

/* A job that runs out of memory ends with neither a result nor errors. */
void run_job(void *user, uint32_t index) noexcept
try {
    pending &work = static_cast<pending *>(user)[index];
    work.done = run_compiler(*work.job);
} catch (const std::exception &) {
    return;
}

bool deliver(gobo_task *task, const outcome &done, gobo_glsl_job &job)
{
    void *copy = task->host->alloc(task, done.bytes.size() + 1);
    if (!copy)
        return false;
    std::memcpy(copy, done.bytes.data(), done.bytes.size());
    if (done.ok) {
        job.result = copy;
        job.result_bytes = uint32_t(done.bytes.size());
    } else {
        job.errors = done.bytes.empty() ? "the compiler gave up, and did not say why\n"
                                        : static_cast<const char *>(copy);
    }
    return true;
}

gobo_bool compile(gobo_task *task, gobo_glsl_job *jobs, uint32_t count)
try {
    auto *files = static_cast<const gobo_files_api *>(task->host->extension(task, GOBO_EXT_FILES));
    std::vector<pending> missing;
    for (size_t i = 0; i < count; i++) {
        auto *job =
            reinterpret_cast<gobo_glsl_job *>(reinterpret_cast<char *>(jobs) + i * jobs->size);
        if (jobs->size < sizeof *job || !job->text || job->stage > GOBO_GLSL_FRAGMENT)
            return !task->host->fail(task, "a GLSL job needs its size, a text and a known stage");
        std::string key = job->flags & GOBO_GLSL_UNCACHED ? "" : key_of(*job);
        uint64_t bytes = 0;
        job->result = key.empty() ? nullptr : files->read_cache(task, key.c_str(), &bytes);
        job->result_bytes = job->result ? uint32_t(bytes) : 0;
        job->errors = nullptr;
        if (!job->result)
            missing.push_back({job, key});
    }
    files->parallel_for(task, uint32_t(missing.size()), run_job, missing.data());
    for (const pending &work : missing) {
        if (!deliver(task, work.done, *work.job))
            return false;
        if (work.done.ok && !work.key.empty())
            files->write_cache(task, work.key.c_str(), work.job->result, work.job->result_bytes);
    }
    return true;
} catch (const std::exception &problem) {
    return !task->host->fail(task, problem.what());
}

const gobo_glsl_api api = {sizeof api, 0, compile};
const gobo_extension extension = {sizeof extension, 0, GOBO_EXT_GLSL, &api};
const char *const required[] = {GOBO_EXT_FILES, nullptr};
const gobo_extension *const extensions[] = {&extension, nullptr};

constexpr gobo_plugin describe()
{
    gobo_plugin plugin = {sizeof plugin, 0, "glsl", "1.0"};
    plugin.required_extensions = required;
    plugin.extensions = extensions;
    return plugin;
}

} // namespace

const gobo_plugin *gobo_plugin_entry(uint32_t /*host_abi*/)
{
    static constexpr gobo_plugin plugin = describe();
    return &plugin;
}
