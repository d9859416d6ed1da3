/* The plumbing of `gobo run` and of the Vulkan layer, which exist on Linux alone. A program that
 * embeds Gobo needs none of it. Draft, like gobo/system.h. What these return lives in the arena,
 * and is NULL on failure. */
#ifndef GOBO_LAUNCH_H
#define GOBO_LAUNCH_H

#include <gobo/system.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __linux__
GOBO_API bool gobo_environment_set(const char *name, const char *value);
/* Turns this process into a program, which is looked for on PATH. Returns only if that fails. */
GOBO_API void gobo_process_replace(char *const *arguments, gobo_error *error);

/* The words of `text` as a shell would make them, but running no command. A NULL follows the last.
 */
GOBO_API char **gobo_words_split(gobo_arena *arena, const char *text, gobo_error *error);

GOBO_API void *gobo_memory_zeros(gobo_arena *arena, size_t size);
/* Copies up to `size` bytes of this process's memory. Those that cannot be read are zero. */
GOBO_API void *gobo_memory_peek(gobo_arena *arena, const void *address, size_t size);
/* Reads the first `size` bytes of an open file, and closes it. */
GOBO_API const char *gobo_descriptor_take_text(gobo_arena *arena, int file, size_t size);
#endif

#ifdef __cplusplus
}
#endif
#endif
