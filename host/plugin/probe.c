#include "plugin/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Below the install. Windows finds a program's DLLs beside it. */
#ifdef _WIN32
#define PROGRAM "bin/gobo-probe.exe"
#else
#define PROGRAM "libexec/gobo-probe"
#endif

enum {
    CANCEL_CHECK_MS = 20,
    /* Between answers. A software driver can be slow to compile, and the probe itself reports a
     * plugin that hangs much sooner. */
    PATIENCE_MS = 120000,
    ANSWER_HEADER = 2, /* an answer is its kind, its error code, and its text */
};

/* ---- Requests ---- */

static void put_text(gobo_request *request, const char *text)
{
    size_t size = strlen(text) + 1;
    request->failed |= !GOBO_RESERVE(request->bytes, request->bytes.count + size);
    if (request->failed)
        return;
    memcpy(request->bytes.items + request->bytes.count, text, size);
    request->bytes.count += (uint32_t)size;
}

void gobo_request_put(gobo_request *request, const char *name, const char *value)
{
    if (!value)
        return;
    put_text(request, name);
    put_text(request, value);
}

void gobo_request_put_library(gobo_request *request, const gobo_module_file *file)
{
    char rank[16];
    snprintf(rank, sizeof rank, "%u", file->rank);
    gobo_request_put(request, "path", file->path);
    gobo_request_put(request, "copy", file->copy);
    gobo_request_put(request, "rank", rank);
}

void gobo_request_put_catalog(gobo_request *request, const gobo_catalog *catalog,
                              const gobo_module_file *newer, uint32_t newer_count)
{
    /* Backwards, since the latest of the libraries that a program adds has precedence. */
    for (uint32_t i = catalog->module_count; i-- > 0;) {
        const gobo_module *module = catalog->modules[i];
        bool replaced = false;
        for (uint32_t j = 0; j < newer_count; j++)
            replaced |= strcmp(newer[j].path, module->file.path) == 0;
        if (module->file.rank == GOBO_RANK_LINKED)
            for (uint32_t j = 0; j < module->type_count; j++)
                gobo_request_put(request, "linked", module->types[j].vtable.id);
        else if (!replaced && module->file.copy)
            gobo_request_put_library(request, &module->file);
    }
    for (uint32_t i = 0; i < newer_count; i++)
        gobo_request_put_library(request, &newer[i]);
}

/* ---- The parent's end ---- */

static void end_child(gobo_probe_child *child, gobo_error *how, gobo_error *output)
{
    gobo_process_end(child->process, how, output);
    child->process = NULL;
    child->warming = false;
}

void gobo_probe_stop(gobo_probe_child *child)
{
    end_child(child, NULL, NULL);
}

static bool start_child(gobo_probe_child *child, gobo_error *error)
{
    gobo_arena arena = {0};
    const char *program = gobo_path_installed(&arena, PROGRAM);
    if (program)
        child->process = gobo_process_start((const char *[]){program, "serve", NULL}, error);
    else
        gobo_error_as(error, NOT_FOUND, "cannot find " PROGRAM);
    gobo_arena_free(&arena);
    return child->process != NULL;
}

static uint64_t hash_of(const gobo_request *request)
{
    return gobo_hash(GOBO_HASH_SEED, request->bytes.items, request->bytes.count);
}

/* A waiting process that someone has killed is replaced. */
static bool send_request(gobo_probe_child *child, const char *job, gobo_request *request,
                         gobo_error *error)
{
    child->running = hash_of(request);
    gobo_request_put(request, "job", job);
    if (request->failed)
        return gobo_error_memory(error);
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!child->process && !start_child(child, error))
            return false;
        if (gobo_process_send(child->process, request->bytes.items, request->bytes.count))
            return true;
        gobo_probe_stop(child);
    }
    return gobo_error_as(error, SYSTEM, PROGRAM " does not answer");
}

/* `cause` is what the probe said of its end, or NULL to tell how the process ended. */
static uint32_t give_up(gobo_probe_child *child, const gobo_error *cause, const gobo_error *stage,
                        gobo_error *why)
{
    gobo_error how = {""}, output = {""};
    end_child(child, &how, &output);
    const char *colon = output.message[0] ? ":\n" : "";
    if (cause)
        gobo_error_write(why, gobo_error_code(cause), "%s, %s%s%s", stage->message, cause->message,
                         colon, output.message);
    else
        gobo_error_as(why, PLUGIN_REFUSED, "it %s %s%s%s", how.message, stage->message, colon,
                      output.message);
    return GOBO_PROBE_FATAL;
}

static uint32_t await_answer(gobo_probe_child *child, gobo_error *why)
{
    gobo_error stage = {"while starting"}, said;
    /* Waits are added up, since the clock runs on at a breakpoint. */
    for (int waited = 0; waited < PATIENCE_MS && !(child->cancel && *child->cancel);) {
        const char *answer;
        size_t size;
        gobo_reception got = gobo_process_receive(child->process, CANCEL_CHECK_MS, &answer, &size);
        if (got == GOBO_TIMED_OUT) {
            waited += CANCEL_CHECK_MS;
            continue;
        }
        if (got == GOBO_NO_ROOM) {
            gobo_error_memory(&said);
            return give_up(child, &said, &stage, why);
        }
        if (got == GOBO_HUNG_UP || size < ANSWER_HEADER)
            return give_up(child, NULL, &stage, why);
        gobo_error_write(&said, (uint8_t)answer[1], "%s", answer + ANSWER_HEADER);
        if (answer[0] == GOBO_PROBE_FATAL)
            return give_up(child, &said, &stage, why);
        if (answer[0] != GOBO_PROBE_STAGE) {
            gobo_error_copy(why, &said);
            return (uint8_t)answer[0];
        }
        stage = said;
        waited = 0;
    }
    gobo_error_as(&said, TIMEOUT, "it stopped responding");
    return give_up(child, &said, &stage, why);
}

void gobo_probe_warm(gobo_probe_child *child, gobo_request request)
{
    if (!child->warming && !(child->process && child->running == hash_of(&request)))
        child->warming = send_request(child, "render", &request, NULL);
    free(request.bytes.items);
}

uint32_t gobo_probe_ask(gobo_probe_child *child, const char *job, gobo_request request,
                        gobo_error *why)
{
    if (child->warming)
        await_answer(child, NULL);
    child->warming = false;
    bool sent = send_request(child, job, &request, why);
    free(request.bytes.items);
    return sent ? await_answer(child, why) : request.failed ? GOBO_PROBE_FATAL : GOBO_PROBE_SKIPPED;
}

/* ---- The probe's end ---- */

struct gobo_probe {
    gobo_process *parent;
    const char *request;
    size_t size;
};

gobo_probe *gobo_probe_open(void)
{
    gobo_probe *probe = calloc(1, sizeof *probe);
    if (probe && (probe->parent = gobo_process_parent()))
        return probe;
    free(probe);
    return NULL;
}

bool gobo_probe_receive(gobo_probe *probe)
{
    if (gobo_process_receive(probe->parent, -1, &probe->request, &probe->size) == GOBO_RECEIVED)
        return true;
    /* A host that was killed has left its copies of libraries behind. */
    gobo_scratch_folder_sweep();
    return false;
}

const char *gobo_probe_field(const gobo_probe *probe, const char *name, uint32_t index)
{
    for (const char *at = probe->request, *end = at + probe->size; at < end;) {
        const char *value = at + strlen(at) + 1;
        if (strcmp(at, name) == 0 && index-- == 0)
            return value;
        at = value + strlen(value) + 1;
    }
    return NULL;
}

void gobo_probe_answer(gobo_probe *probe, uint32_t answer, const gobo_error *why)
{
    why = answer == GOBO_PROBE_PASSED ? &(gobo_error){""} : why;
    char message[ANSWER_HEADER + sizeof why->message] = {(char)answer, (char)gobo_error_code(why)};
    size_t length = strlen(why->message);
    memcpy(message + ANSWER_HEADER, why->message, length);
    gobo_process_send(probe->parent, message, ANSWER_HEADER + length);
}
