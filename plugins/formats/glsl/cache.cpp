/* An entry is a file named by a hash of the job. It holds a checksum, then the result. The checksum
 * alone makes it safe: a file that is half written, or that two processes write at once, fails it.
 */
#include "cache.h"

#include "compiler.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <vector>

namespace fs = std::filesystem;

namespace
{

constexpr size_t HASH_DIGITS = 32;

/* Entries are spread over 16 folders, so that making room looks at few files. */
constexpr uintmax_t FOLDER_BYTES = uintmax_t{32} << 20;

std::string hash(const char *bytes, size_t length, const std::string &salt)
{
    XXH128_hash_t value =
        XXH3_128bits_withSeed(bytes, length, XXH3_64bits(salt.data(), salt.size()));
    char digits[HASH_DIGITS + 1];
    std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    return digits;
}

/* Removes the oldest entries of a folder that is full. */
void make_room(const fs::path &folder)
{
    struct file {
        fs::file_time_type written;
        uintmax_t bytes;
        fs::path path;
    };
    std::vector<file> files;
    std::error_code error, gone;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        file found = {at->last_write_time(gone), at->file_size(gone), at->path()};
        if (!gone)
            files.push_back(found);
    }
    std::sort(files.begin(), files.end(),
              [](const file &a, const file &b) { return a.written > b.written; });
    uintmax_t total = 0;
    for (const file &entry : files)
        if ((total += entry.bytes) > FOLDER_BYTES)
            fs::remove(entry.path, gone);
}

} // namespace

cache_entry::cache_entry(const fs::path &folder, const gobo_glsl_job &job)
{
    if (folder.empty())
        return;
    std::string name = hash(job.text, std::strlen(job.text),
                            compiler_version() + ' ' + std::to_string(job.stage) + ' ' +
                                std::to_string(job.flags));
    path = folder / name.substr(0, 1) / name;
}

std::string cache_entry::checksum(const std::string &result) const
{
    return hash(result.data(), result.size(), path.filename().string());
}

std::optional<std::string> cache_entry::load() const
{
    std::error_code error;
    uintmax_t bytes = fs::file_size(path, error);
    if (error || bytes < HASH_DIGITS || bytes > FOLDER_BYTES)
        return {};
    std::string stated(HASH_DIGITS, 0), result(bytes - HASH_DIGITS, 0);
    std::ifstream file(path, std::ios::binary);
    file.read(stated.data(), std::streamsize(stated.size()));
    file.read(result.data(), std::streamsize(result.size()));
    if (!file || stated != checksum(result))
        return {};
    return result;
}

void cache_entry::store(const std::string &result) const
{
    if (path.empty())
        return;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    std::ofstream(path, std::ios::binary) << checksum(result) << result;
    make_room(path.parent_path());
}
