#include "reload/probe.h"

#include "graph/graph_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CANCEL_CHECK_MS = 20,
    GRACE_MS = 5000, /* the probe's own watchdog can say more, so it goes first */
};

typedef struct request {
    GOBO_ARRAY(char) bytes;
    bool failed;
} request;

static void put(request *out, char field, const char *text)
{
    if (!text)
        return;
    size_t size = strlen(text) + 1;
    if (!GOBO_PUSH(out->bytes, field) || !GOBO_RESERVE(out->bytes, out->bytes.count + size)) {
        out->failed = true;
        return;
    }
    memcpy(out->bytes.items + out->bytes.count, text, size);
    out->bytes.count += (uint32_t)size;
}

static void put_library(request *out, const gobo_module_file *file)
{
    char rank[16];
    snprintf(rank, sizeof rank, "%u", file->rank);
    put(out, GOBO_ASK_RANK, rank);
    put(out, GOBO_ASK_PATH, file->path);
    put(out, GOBO_ASK_COPY, file->copy);
}

static void put_libraries(request *out, const gobo_catalog *catalog,
                          const gobo_module_file *libraries, uint32_t count)
{
    const gobo_shelf *shelf = gobo_shelf_of(catalog);
    for (uint32_t i = 0; i < shelf->module_count; i++) {
        const gobo_module *module = shelf->modules[i];
        bool replaced = false;
        for (uint32_t j = 0; j < count; j++)
            replaced |= strcmp(libraries[j].path, module->file.path) == 0;
        if (module->file.rank == GOBO_RANK_LINKED)
            for (uint32_t j = 0; j < module->type_count; j++)
                put(out, GOBO_ASK_LINKED, module->types[j].vtable.id);
        else if (!replaced)
            put_library(out, &module->file);
    }
    for (uint32_t i = 0; i < count; i++)
        put_library(out, &libraries[i]);
}

static request compose(const gobo_snapshot *host, const gobo_document *document,
                       const gobo_module_file *libraries, uint32_t library_count)
{
    request out = {0};
    char *graph = gobo_graph_file_text(document, NULL);
    out.failed = !graph;
    put(&out, GOBO_ASK_DEVICE, host->device);
    put(&out, GOBO_ASK_VALIDATE, host->validate ? "" : NULL);
    put_libraries(&out, host->catalog, libraries, library_count);
    for (uint32_t i = 0; i < host->inputs.count; i++)
        put(&out, GOBO_ASK_INPUT, host->inputs.items[i]);
    /* The probe's own small scene serves, unless the graph names things of the real one. */
    if (graph && (strstr(graph, "\"light:") || strstr(graph, "\"camera:")))
        put(&out, GOBO_ASK_SCENE, host->scene_path);
    put(&out, GOBO_ASK_FOLDER, document->folder);
    put(&out, GOBO_ASK_GRAPH, graph);
    free(graph);
    return out;
}

gobo_process *gobo_probe_start(const char **arguments, gobo_error *error)
{
    gobo_arena arena = {0};
    arguments[0] = gobo_path_installed(&arena, GOBO_PROBE_PROGRAM);
    gobo_process *process = arguments[0] ? gobo_process_start(arguments, error) : NULL;
    if (!arguments[0])
        gobo_error_format(error, "cannot find " GOBO_PROBE_PROGRAM);
    arguments[0] = NULL;
    gobo_arena_free(&arena);
    return process;
}

static gobo_answer give_up(gobo_process **process, const char *stage, bool hung_up, gobo_error *why)
{
    gobo_error how = {""}, output = {""};
    gobo_process_end(*process, &how, &output);
    *process = NULL;
    gobo_error_format(why, "it %s %s%s%s", hung_up ? how.message : "stopped responding", stage,
                      output.message[0] ? ":\n" : "", output.message);
    return GOBO_ANSWER_FAILED;
}

gobo_answer gobo_probe_await(gobo_process **process, double limit_ms, const atomic_bool *cancel,
                             gobo_error *why)
{
    gobo_error stage = {"while starting"};
    for (double waited = 0; waited < limit_ms + GRACE_MS && !(cancel && *cancel);) {
        const char *answer;
        size_t size;
        gobo_reception result = gobo_process_receive(*process, CANCEL_CHECK_MS, &answer, &size);
        if (result == GOBO_TIMED_OUT) {
            waited += CANCEL_CHECK_MS; /* not by the clock, which runs on at a breakpoint */
        } else if (result == GOBO_HUNG_UP || !size) {
            return give_up(process, stage.message, true, why);
        } else if (answer[0] == GOBO_ANSWER_STAGE) {
            gobo_error_format(&stage, "%s", answer + 1);
        } else {
            gobo_answer verdict = (gobo_answer)answer[0];
            gobo_error_format(why, "%s", answer + 1);
            if (verdict == GOBO_ANSWER_FAILED) {
                gobo_process_end(*process, NULL, NULL);
                *process = NULL;
            }
            return verdict;
        }
    }
    return give_up(process, stage.message, false, why);
}

static void finish_warming(gobo_probe *probe)
{
    if (probe->warming)
        gobo_probe_await(&probe->process, GOBO_PROBE_TOTAL_MS, probe->cancel, NULL);
    probe->warming = false;
}

/* Takes `out`. A warm process that someone has killed is replaced. */
static bool send_request(gobo_probe *probe, request *out, gobo_error *error)
{
    bool sent = false;
    if (out->failed)
        (void)gobo_error_memory(error);
    for (int attempt = 0; !out->failed && !sent && attempt < 2; attempt++) {
        if (!probe->process)
            probe->process = gobo_probe_start((const char *[]){NULL, "serve", NULL}, error);
        if (!probe->process)
            break;
        sent = gobo_process_send(probe->process, out->bytes.items, out->bytes.count);
        if (!sent) {
            gobo_probe_close(probe);
            gobo_error_format(error, GOBO_PROBE_PROGRAM " does not answer");
        }
    }
    probe->running = gobo_hash(GOBO_HASH_SEED, out->bytes.items, out->bytes.count);
    free(out->bytes.items);
    return sent;
}

void gobo_probe_warm(gobo_probe *probe, const gobo_snapshot *host)
{
    if (probe->warming)
        return;
    request out = compose(host, host->document, NULL, 0);
    if (probe->process &&
        probe->running == gobo_hash(GOBO_HASH_SEED, out.bytes.items, out.bytes.count))
        free(out.bytes.items);
    else
        probe->warming = send_request(probe, &out, NULL);
}

gobo_answer gobo_probe_try(gobo_probe *probe, const gobo_snapshot *host,
                           const gobo_document *document, const gobo_module_file *libraries,
                           uint32_t library_count, gobo_error *why)
{
    /* The old version must be running there, to hand over its state as it will here. */
    if (!probe->process)
        gobo_probe_warm(probe, host);
    finish_warming(probe);
    request out = compose(host, document ? document : host->document, libraries, library_count);
    if (!send_request(probe, &out, why))
        return GOBO_ANSWER_FAILED;
    return gobo_probe_await(&probe->process, GOBO_PROBE_TOTAL_MS, probe->cancel, why);
}

void gobo_probe_close(gobo_probe *probe)
{
    gobo_process_end(probe->process, NULL, NULL);
    probe->process = NULL;
    probe->warming = false;
}
