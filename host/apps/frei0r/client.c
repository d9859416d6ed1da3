#include "client.h"

#include <stdlib.h>
#include <string.h>

#define PROGRAM "libexec/gobo-frei0r"

enum {
    /* For an answer. A software driver can be slow to compile, and the child itself reports a
     * plugin that hangs much sooner. */
    PATIENCE_SECONDS = 120,
};

/* frei0r gives instances nothing in common, so this belongs to the process. */
static struct {
    gobo_lock *lock; /* guards the rest */
    gobo_process *child;
    uint64_t joined, present;
    GOBO_ARRAY(char) message;
    gobo_error said;
} line;

/* Hosts call f0r_init and f0r_deinit once for each use of a plugin, and not once in all. */
__attribute__((constructor)) static void open_line(void)
{
    line.lock = gobo_lock_create();
}

__attribute__((destructor)) static void close_line(void)
{
    if (!line.present)
        gobo_lock_destroy(line.lock);
}

static void say(const char *message)
{
    if (strcmp(line.said.message, message) != 0)
        fprintf(stderr, "gobo: %s\n", message);
    gobo_error_format(&line.said, "%s", message);
}

void gobo_frei0r_say(const char *message)
{
    gobo_lock_take(line.lock);
    say(message);
    gobo_lock_give(line.lock);
}

static void end_child(gobo_error *how, gobo_error *output)
{
    gobo_process_end(line.child, how, output);
    line.child = NULL;
}

static bool start_child(gobo_error *error)
{
    gobo_arena arena = {0};
    const char *program = gobo_path_installed(&arena, PROGRAM);
    if (program)
        line.child = gobo_process_start((const char *[]){program, "serve", NULL}, error);
    else
        gobo_error_as(error, NOT_FOUND, "cannot find " PROGRAM);
    gobo_arena_free(&arena);
    return line.child != NULL;
}

static bool append(const void *bytes, size_t size)
{
    if (!GOBO_RESERVE(line.message, line.message.count + size))
        return false;
    memcpy(line.message.items + line.message.count, bytes, size);
    line.message.count += (uint32_t)size;
    return true;
}

/* A waiting child that someone has killed is replaced. */
static bool send_request(const gobo_frei0r_request *request, char *const *texts,
                         const uint32_t *const *pictures, size_t stride, gobo_error *error)
{
    line.message.count = 0;
    bool ok = append(request, sizeof *request);
    for (uint32_t i = 0; ok && i < GOBO_TEXTS; i++)
        ok = append(texts[i], strlen(texts[i]) + 1);
    for (uint32_t i = 0; ok && i < request->inputs; i++)
        for (uint32_t y = 0; ok && y < request->height; y++)
            ok = append(pictures[i] + y * stride, request->width * sizeof **pictures);
    if (!ok)
        return gobo_error_memory(error);
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!line.child && !start_child(error))
            return false;
        if (gobo_process_send(line.child, line.message.items, line.message.count))
            return true;
        end_child(NULL, NULL);
    }
    return gobo_error_as(error, SYSTEM, PROGRAM " does not start");
}

/* Takes a message of the expected size, or else ends the child and says what became of it. */
static bool receive(const char **bytes, size_t expected, gobo_error *error)
{
    size_t size;
    gobo_reception got = gobo_process_receive(line.child, PATIENCE_SECONDS * 1000.0, bytes, &size);
    if (got == GOBO_RECEIVED && size == expected)
        return true;
    gobo_error how = {""}, output = {""};
    end_child(&how, &output);
    if (got == GOBO_NO_ROOM)
        return gobo_error_memory(error);
    if (got == GOBO_TIMED_OUT)
        return gobo_error_as(error, TIMEOUT, "there was no picture after %d s", PATIENCE_SECONDS);
    return gobo_error_as(error, PLUGIN_FAILED, "the renderer %s%s%s", how.message,
                         *output.message ? ":\n" : "", output.message);
}

static bool await_answer(gobo_error *error)
{
    gobo_frei0r_answer answer;
    for (;;) {
        const char *bytes;
        if (!receive(&bytes, sizeof answer, error))
            return false;
        memcpy(&answer, bytes, sizeof answer);
        if (answer.kind != GOBO_ANSWER_WARNING)
            break;
        say(answer.text.message);
    }
    if (answer.kind == GOBO_ANSWER_DONE)
        return true;
    if (gobo_error_code(&answer.text) == GOBO_ERROR_DEVICE)
        end_child(NULL, NULL); /* the other instances need a device that is not lost */
    return gobo_error_copy(error, &answer.text);
}

bool gobo_frei0r_render(const gobo_frei0r_request *request, char *const *texts,
                        const uint32_t *const *pictures, uint32_t *output, size_t stride,
                        gobo_error *error)
{
    gobo_lock_take(line.lock);
    const char *bytes = NULL;
    bool ok = send_request(request, texts, pictures, stride, error) && await_answer(error) &&
              receive(&bytes, gobo_frei0r_picture_bytes(request), error);
    for (size_t y = 0, row = request->width * sizeof *output; ok && y < request->height; y++)
        memcpy(output + y * stride, bytes + y * row, row);
    gobo_lock_give(line.lock);
    return ok;
}

uint64_t gobo_frei0r_join(void)
{
    if (!line.lock)
        return 0;
    gobo_lock_take(line.lock);
    line.present++;
    uint64_t instance = ++line.joined;
    gobo_lock_give(line.lock);
    return instance;
}

void gobo_frei0r_leave(uint64_t instance)
{
    gobo_lock_take(line.lock);
    gobo_frei0r_request farewell = {instance};
    gobo_error error;
    if (line.child && gobo_process_send(line.child, &farewell, sizeof farewell) &&
        !await_answer(&error))
        say(error.message);
    if (--line.present == 0) {
        end_child(NULL, NULL);
        free(line.message.items);
        memset(&line.message, 0, sizeof line.message);
        *line.said.message = 0;
    }
    gobo_lock_give(line.lock);
}
