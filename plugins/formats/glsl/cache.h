/* The compiler's results on disk. The cache only ever saves time: an entry that cannot be read or
 * written, or that is damaged, counts as absent. Any thread or process may use it at any time. */
#ifndef GLSL_CACHE_H
#define GLSL_CACHE_H

#include <gobo/ext/glsl.h>

#include <filesystem>
#include <optional>
#include <string>

class cache_entry
{
  public:
    /* With an empty folder, the entry is always absent. */
    cache_entry(const std::filesystem::path &folder, const gobo_glsl_job &job);

    std::optional<std::string> load() const;
    void store(const std::string &result) const;

  private:
    std::string checksum(const std::string &result) const;

    std::filesystem::path path;
};

#endif
