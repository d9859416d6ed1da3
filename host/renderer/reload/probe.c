#include "renderer/reload/probe.h"

#include "graph/graph_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void finish_warming(gobo_probe *probe)
{
    if (probe->warming)
        gobo_probe_await(&probe->process, probe->cancel, NULL);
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
    return gobo_probe_await(&probe->process, probe->cancel, why);
}

void gobo_probe_close(gobo_probe *probe)
{
    gobo_process_end(probe->process, NULL, NULL);
    probe->process = NULL;
    probe->warming = false;
}
