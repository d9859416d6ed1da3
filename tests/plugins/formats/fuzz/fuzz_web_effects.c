/* Gives the input, as every file, to each of the effect formats' task types. The host here has
 * no device, and its compiler hands text back unchanged, so the rewriter gets to see any input. */
#include "../../../fuzz/fuzz.h"
#include "suite.h"

#include <gobo/system.h>

#include <gobo/ext/files.h>
#include <gobo/ext/glsl.h>
#include <gobo/ext/opener.h>
#include <gobo/sdk.h>

const gobo_plugin *isf_entry(uint32_t), *shader_entry(uint32_t), *transition_entry(uint32_t);
const gobo_plugin *slangp_entry(uint32_t), *mpv_entry(uint32_t);

static struct {
    GOBO_ARRAY(void *) blocks;
    const char *text;
    size_t size;
    gobo_value path;
    bool failed;
} run;

static void *alloc(gobo_task *task, uint64_t bytes)
{
    (void)task;
    void *memory = calloc(1, bytes + !bytes);
    FUZZ_CHECK(memory && GOBO_PUSH(run.blocks, memory));
    return memory;
}

static const void *read_file(gobo_task *task, const char *path, uint64_t *bytes)
{
    (void)task, (void)path;
    *bytes = run.size;
    return run.text;
}

static gobo_status fail(gobo_task *task, const char *message)
{
    (void)task;
    FUZZ_CHECK(*message);
    run.failed = true;
    return GOBO_FAILED;
}

static void ignore(gobo_task *task, uint32_t level, const char *message)
{
    (void)task, (void)level, (void)message;
}

static const gobo_value *param(gobo_task *task, uint32_t index)
{
    (void)task, (void)index;
    return &run.path;
}

static void describe(gobo_task *task, const gobo_tables *tables)
{
    (void)task;
    for (uint32_t i = 0; i < tables->param_count; i++)
        FUZZ_CHECK(*tables->params[i].name && tables->params[i].min <= tables->params[i].max);
    for (uint32_t i = 0; i < tables->port_count; i++)
        FUZZ_CHECK(*tables->ports[i].name);
}

static gobo_bool compile(gobo_task *task, gobo_glsl_job *jobs, uint32_t count)
{
    /* SPIR-V of an empty function, `void main()`, and its entry point. */
    static const uint32_t empty[] = {
        0x07230203, 0x10000, 0, 5,       0, 0x5000f, 4, 1, 0x6e69616d, 0, 0x20013, 2,
        0x30021,    3,       2, 0x50036, 2, 1,       0, 3, 0x200f8,    4, 0x100fd, 0x10038};
    for (gobo_glsl_job *job = jobs; job < jobs + count; job++) {
        size_t size = strlen(job->text) + 1;
        bool is_text = job->flags & GOBO_GLSL_PREPROCESS;
        job->result = is_text ? memcpy(alloc(task, size), job->text, size) : (const void *)empty;
        job->result_bytes = (uint32_t)(is_text ? size : sizeof empty);
    }
    return true;
}

static gobo_resource create_texture(gobo_task *task, const gobo_texture_desc *desc)
{
    (void)task;
    return desc->width;
}

static gobo_resource create_buffer(gobo_task *task, const gobo_buffer_desc *desc)
{
    (void)task;
    return desc->bytes;
}

static gobo_resource load_picture(gobo_task *task, const gobo_picture_desc *desc)
{
    (void)task;
    return desc->path || desc->faces;
}

static uint32_t test_path(gobo_task *task, const char *path)
{
    (void)task;
    return (strlen(path) + run.size) % 2 ? GOBO_PATH_FILE : GOBO_PATH_NOTHING;
}

static const char *const *list_folder(gobo_task *task, const char *path)
{
    (void)task;
    static const char *const tabs[] = {"Buffer A.glsl", "image.glsl", NULL};
    return strcmp(path, "folder") == 0 ? tabs : NULL;
}

static const void *extension(gobo_task *task, const char *id)
{
    (void)task;
    static const gobo_glsl_api glsl = {sizeof glsl, .compile = compile};
    static const gobo_files_api files = {sizeof files, .load_picture = load_picture,
                                         .test_path = test_path, .list_folder = list_folder};
    return strcmp(id, GOBO_EXT_GLSL) == 0 ? (const void *)&glsl : &files;
}

static void load(const gobo_task_type *type, const char *path)
{
    /* Its size says that it is 1.0's, so every failure arrives through `fail`. */
    static const gobo_host_api host = {offsetof(gobo_host_api, request_build),
                                       .extension = extension,
                                       .log = ignore,
                                       .fail = fail,
                                       .param = param,
                                       .describe = describe,
                                       .read_file = read_file,
                                       .alloc = alloc};
    static const gobo_gpu_api gpu = {sizeof gpu, .create_texture = create_texture,
                                     .create_buffer = create_buffer};
    const gobo_opener_api *opener = type->extension(GOBO_EXT_OPENER);
    if (opener->test)
        opener->test(GOBO_DESC(gobo_candidate, .is_folder = strcmp(path, "folder") == 0,
                               .path = path, .text = run.text, .bytes = run.size));

    gobo_task task = {sizeof task, .host = &host, .gpu = &gpu,
                      .state = alloc(NULL, type->state_size)};
    run.path.text = path;
    run.failed = false;
    bool refused = type->init(&task) != GOBO_OK;
    FUZZ_CHECK(refused == run.failed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run.text = memcpy(alloc(NULL, size + 1), data, size);
    run.size = size;
    load(isf_entry(GOBO_ABI)->types[0], "input.fs");
    load(transition_entry(GOBO_ABI)->types[0], "input.glsl");
    load(shader_entry(GOBO_ABI)->types[0], "input.glsl");
    load(shader_entry(GOBO_ABI)->types[1], "input.json");
    load(shader_entry(GOBO_ABI)->types[1], "folder");
    load(slangp_entry(GOBO_ABI)->types[0], "input.slangp");
    load(mpv_entry(GOBO_ABI)->types[0], "input.hook");
    while (run.blocks.count)
        free(run.blocks.items[--run.blocks.count]);
    return 0;
}

/* Mostly cuts a piece out or copies one over from elsewhere, which keeps the words whole. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    enum {
        LONGEST_PIECE = 24
    };
    uint64_t state = seed, kind = test_random(&state) % 3;
    if (kind == 0 || size < LONGEST_PIECE || size + LONGEST_PIECE > room)
        return LLVMFuzzerMutate(data, size, room);
    size_t length = 1 + test_random(&state) % LONGEST_PIECE;
    size_t from = test_random(&state) % (size - length + 1), to = test_random(&state) % size;
    if (kind == 1) {
        memmove(data + from, data + from + length, size - from - length);
        return size - length;
    }
    uint8_t piece[LONGEST_PIECE];
    memcpy(piece, data + from, length);
    memmove(data + to + length, data + to, size - to);
    memcpy(data + to, piece, length);
    return size + length;
}
