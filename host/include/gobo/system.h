/* The plumbing of Gobo's own programs: messages, memory, files, threads and the console, alike on
 * every system. A program that embeds Gobo needs none of it. Draft: it can change in any release.
 *
 * Paths are UTF-8, and / always separates. Text that a function returns lives in the arena that
 * it was given, and is NULL if memory ran out. */
#ifndef GOBO_SYSTEM_H
#define GOBO_SYSTEM_H

#include <gobo/common.h>
#include <gobo/plugin.h>

#include <stdarg.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors. `error` may be NULL, and the arguments may point into it. ---- */

/* Write a message with a GOBO_ERROR_* code. */
GOBO_API void gobo_error_write(gobo_error *error, uint32_t code, const char *format, ...)
    GOBO_PRINTF(3, 4);
GOBO_API void gobo_error_vwrite(gobo_error *error, uint32_t code, const char *format, va_list args)
    GOBO_PRINTF(3, 0);
/* Ends the message with the system's words for the errno value `cause`, which chooses the code. */
GOBO_API void gobo_error_write_errno(gobo_error *error, int cause, const char *format, ...)
    GOBO_PRINTF(3, 4);
/* Puts text before the message, and keeps the code. */
GOBO_API void gobo_error_prepend(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);
/* Builds text that is not a failure by itself, such as a list of names for a later message. */
GOBO_API void gobo_error_format(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);

/* A call, unlike the constant, lets the macros below stand as statements without a warning. */
static inline bool gobo_error_false(void)
{
    return false;
}

/* Each is false, so that `return gobo_error_as(error, BAD_VALUE, "...")` fails. */
#define gobo_error_as(error, code, ...)                                                            \
    (gobo_error_write(error, GOBO_ERROR_##code, __VA_ARGS__), gobo_error_false())
#define gobo_error_errno(error, cause, ...)                                                        \
    (gobo_error_write_errno(error, cause, __VA_ARGS__), gobo_error_false())
#define gobo_error_prefix(error, ...) (gobo_error_prepend(error, __VA_ARGS__), gobo_error_false())
#define gobo_error_memory(error) gobo_error_as(error, MEMORY, "out of memory")

/* Passes a failure on with its code, and is false. */
static inline bool gobo_error_copy(gobo_error *error, const gobo_error *from)
{
    if (error)
        *error = *from;
    return false;
}

/* ---- Memory ---- */

/* Memory that is freed all at once. Zero is an empty arena. */
typedef struct gobo_arena {
    struct gobo_arena_block *block;
    size_t used;
} gobo_arena;

/* Zeroed and aligned to 16 bytes. NULL only if memory ran out, also for a size of 0. */
GOBO_API void *gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size);
GOBO_API char *gobo_arena_print(gobo_arena *arena, const char *format, ...) GOBO_PRINTF(2, 3);
GOBO_API void gobo_arena_free(gobo_arena *arena);

/* A growing array on the heap. Zero is empty; free(array.items) frees it. */
#define GOBO_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */      \
        uint32_t count, capacity;                                                                  \
    }

/* `items` is the address of the array's pointer. New room is zeroed. */
GOBO_API bool gobo_array_reserve(void *items, uint32_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items. False if memory ran out; the array is then unchanged. */
#define GOBO_RESERVE(array, needed)                                                                \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */                    \
    gobo_array_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items)
/* Appends a value. False if memory ran out. */
#define GOBO_PUSH(array, ...)                                                                      \
    (GOBO_RESERVE(array, (size_t)(array).count + 1) &&                                             \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

#define GOBO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GOBO_MAX(a, b) ((a) > (b) ? (a) : (b))

/* ---- Names ---- */

/* Equal but for the case of ASCII letters. */
GOBO_API bool gobo_text_equal(const char *a, const char *b);

/* Finds the nearest of some names: start with {.wanted = name}, offer each, then take the hint. */
typedef struct gobo_suggestion {
    const char *wanted;
    const char *best;
    size_t distance;
    char hint[192];
} gobo_suggestion;

GOBO_API void gobo_suggestion_offer(gobo_suggestion *suggestion, const char *name);
/* "; did you mean 'NAME'?", or "" if nothing was close. */
GOBO_API const char *gobo_suggestion_hint(gobo_suggestion *suggestion);

/* ---- Files and folders. Errors name the path. ---- */

#ifdef _WIN32
#define GOBO_LIBRARY_SUFFIX ".dll"
#define GOBO_PATH_SEPARATOR ';' /* between the folders of a search path */
#else
#define GOBO_LIBRARY_SUFFIX ".so"
#define GOBO_PATH_SEPARATOR ':'
#endif

/* What follows the last separator of `path`. */
GOBO_API const char *gobo_file_name_of(const char *path);
/* The last dot of that and what follows it, or the empty end of `path`. */
GOBO_API const char *gobo_extension_of(const char *path);
/* `relative` below the install that this code runs from: the parent of its bin or lib folder. */
GOBO_API const char *gobo_path_installed(gobo_arena *arena, const char *relative);
/* Absolute, and with links resolved if the path exists. */
GOBO_API const char *gobo_path_absolute(gobo_arena *arena, const char *path);
/* Text that is equal for two paths if writing to them would write one file, whether or not that
 * exists yet. */
GOBO_API const char *gobo_path_key(gobo_arena *arena, const char *path);

enum {
    GOBO_STAMP_MISSING,
    GOBO_STAMP_FILE,
    GOBO_STAMP_FOLDER,
    GOBO_STAMP_OTHER,
};

/* Differs after a write or a replacement, even one that keeps the size and sets an older date. */
typedef struct gobo_stamp {
    uint64_t kind, size, identity;
    int64_t written_ns, changed_ns; /* `changed` cannot be set by a program */
} gobo_stamp;

/* Follows symbolic links. All zero if the path leads nowhere. */
GOBO_API gobo_stamp gobo_stamp_of(const char *path);

/* Reads a file of at most `limit` bytes into memory that the caller frees. A zero byte follows
 * the contents. */
GOBO_API void *gobo_file_read(const char *path, size_t limit, size_t *size, gobo_error *error);
/* Writes beside `path` and renames, so that a failure leaves the old file and no partial one.
 * A device or pipe is written to directly, and a symbolic link is followed. */
GOBO_API bool gobo_file_write(const char *path, const void *bytes, size_t size, gobo_error *error);

typedef GOBO_ARRAY(const char *) gobo_paths;

/* Appends the names in a folder, in byte order, without "." and "..". They live in `arena`. */
GOBO_API bool gobo_folder_list(const char *path, gobo_arena *arena, gobo_paths *names,
                               gobo_error *error);
/* Appends the paths of the files in and below a folder, relative to it. It leaves out hidden names,
 * links that lead back up, subfolders that cannot be read, and those for which `skips`, which may
 * be NULL, is true. */
GOBO_API bool gobo_folder_walk(const char *path, bool (*skips)(const char *folder),
                               gobo_arena *arena, gobo_paths *files, gobo_error *error);
/* Fails if it exists. */
GOBO_API bool gobo_folder_make(const char *path, gobo_error *error);
/* Makes the folders that the file `path` would lie in, as far as they are missing. */
GOBO_API bool gobo_folder_make_for(const char *path, gobo_error *error);
/* Gives a file or a folder a name that is not taken, on the same file system. */
GOBO_API bool gobo_path_rename(const char *from, const char *to, gobo_error *error);
/* Removes a file, or a folder and all in it, as far as it can. It follows no link. */
GOBO_API void gobo_path_remove(const char *path);

/* ---- Threads and time ---- */

typedef struct gobo_thread gobo_thread;
/* The thread has a stack of 8 MiB. NULL if none could be started. */
GOBO_API gobo_thread *gobo_thread_start(void (*run)(void *user), void *user);
/* Waits for the thread to end, and frees it. Accepts NULL. */
GOBO_API void gobo_thread_join(gobo_thread *thread);

/* A mutex with one condition variable. It is not recursive. */
typedef struct gobo_lock gobo_lock;
GOBO_API gobo_lock *gobo_lock_create(void);
GOBO_API void gobo_lock_destroy(gobo_lock *lock); /* accepts NULL */
GOBO_API void gobo_lock_take(gobo_lock *lock);
GOBO_API void gobo_lock_give(gobo_lock *lock);
GOBO_API void gobo_lock_wait(gobo_lock *lock); /* with the lock taken; can wake for no reason */
GOBO_API void gobo_lock_wake(gobo_lock *lock); /* wakes every waiter */

GOBO_API uint32_t gobo_cpu_count(void);
GOBO_API double gobo_clock_ms(void); /* monotonic */
GOBO_API void gobo_sleep_ms(double duration);

/* ---- A child process, and messages to and from it. One thread at a time may use either end. ----
 */

typedef struct gobo_process gobo_process;

/* `arguments` starts with the program's path and ends with NULL. What the child prints is kept for
 * gobo_process_end, and the terminal's Ctrl-C does not reach it. */
GOBO_API gobo_process *gobo_process_start(const char *const *arguments, gobo_error *error);

/* Stops the child and its own children, if need be, and frees `process`. `how`, if not NULL, gets
 * how it ended, such as "crashed (Aborted)"; `output` the end of what it printed since the last
 * message to it. Accepts NULL. */
GOBO_API void gobo_process_end(gobo_process *process, gobo_error *how, gobo_error *output);

/* Runs a program that is on PATH to its end, unless `cancelled`, which may be NULL, comes to be
 * true first. It fails unless the status is 0. Either way, `printed` gets the first 64 KiB of what
 * the program printed. */
GOBO_API bool gobo_program_run(const char *const *arguments, bool (*cancelled)(void *user),
                               void *user, gobo_arena *arena, const char **printed,
                               gobo_error *error);

/* False if the other end has gone. */
GOBO_API bool gobo_process_send(gobo_process *process, const void *bytes, size_t size);

typedef enum gobo_reception {
    GOBO_RECEIVED,
    GOBO_TIMED_OUT,
    GOBO_HUNG_UP,
    GOBO_NO_ROOM, /* memory ran out at this end */
} gobo_reception;

/* Waits for a whole message; a negative time has no limit. A zero byte follows `bytes`, which last
 * until the next call. */
GOBO_API gobo_reception gobo_process_receive(gobo_process *process, double timeout_ms,
                                             const char **bytes, size_t *size);

/* In the child: the other end, or NULL if gobo_process_start did not start this program. Call it
 * first. */
GOBO_API gobo_process *gobo_process_parent(void);

/* ---- The console. These change the whole process, so the library never calls them itself. ---- */

/* Makes a closed pipe and a file size limit fail the write, rather than end the process, and makes
 * standard output carry bytes as they are. Returns the arguments in UTF-8, or NULL. */
GOBO_API char **gobo_console_open(int *count, char **arguments);
GOBO_API bool gobo_console_is_terminal(FILE *stream);
/* From here on, a first Ctrl-C or request to terminate is only noted. A later one ends the
 * process. */
GOBO_API void gobo_console_catch_interrupts(void);
GOBO_API bool gobo_console_interrupted(void);
/* Reads standard input until `size` bytes have come, it ends, or the run is interrupted. */
GOBO_API bool gobo_console_read(void *bytes, size_t size, size_t *got, gobo_error *error);

#ifndef _WIN32
/* ---- For the command's video, which Windows lacks ---- */

/* Loads a library for good, and returns the address of one of its symbols. */
GOBO_API const void *gobo_library_symbol(const char *path, const char *name, gobo_error *error);

/* A file that is written piece by piece, and replaces `path` as gobo_file_write's does. Where the
 * file system allows, it has no name until it is kept, so that even a killed process leaves none.
 */
typedef struct gobo_new_file gobo_new_file;
GOBO_API gobo_new_file *gobo_new_file_open(const char *path, gobo_error *error);
/* Unless `path` is a device or a pipe, the stream can also seek and read. */
GOBO_API FILE *gobo_new_file_stream(const gobo_new_file *file);
/* Frees `file`, and with `keep` puts it in place. Accepts NULL. */
GOBO_API bool gobo_new_file_close(gobo_new_file *file, bool keep, gobo_error *error);
#endif

#ifdef __linux__
/* ---- For a program that replaces the C library's exit ---- */

/* Whether this process is a fork of the one that loaded libgobo. */
GOBO_API bool gobo_process_is_fork(void);
/* The file of the library or program that holds this address, or NULL. */
GOBO_API const char *gobo_library_at(const void *address);
/* Ends the process at once, and not through the C library. */
GOBO_API __attribute__((noreturn)) void gobo_process_exit(int status);
#endif

#ifdef __cplusplus
}
#endif
#endif
