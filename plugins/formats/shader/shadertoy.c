/* The task type for a whole Shadertoy effect. docs/effect-formats.md is the manual. */
#include "shader.h"

static const gobo_port ports[] = {WEB_PORTS, CHANNEL_PORTS};

static const gobo_param params[] = {
    [WEB_FILE_PARAM] = {.name = "file",
                        .doc = "Shadertoy's export in JSON, or a folder with a file for each tab",
                        .type = GOBO_PARAM_FILE},
};

static const gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};

static bool load(web_effect *effect, const char *path)
{
    gobo_task *task = effect->task;
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    const char *const *names = files->list_folder(task, path);
    toy_effect toy = {effect, .has_date = true};
    effect->export_flags = FX_OPAQUE;
    return (names ? toy_read_folder(&toy, path, names) : toy_read_export(&toy, path)) &&
           toy_compile(&toy);
}

static gobo_status init(gobo_task *task)
{
    web_effect *effect = web_begin(task, &tables);
    const char *path = gobo_text(task, WEB_FILE_PARAM);
    return effect && (!*path || load(effect, path)) ? web_end(effect) : GOBO_FAILED;
}

static uint32_t test_file(gobo_candidate *candidate)
{
    if (!candidate->is_folder)
        return strstr(candidate->text, "\"renderpass\"") ? GOBO_MATCH_CONTENT : GOBO_MATCH_NO;
    for (const char *name = candidate->text, *end; (end = strchr(name, '\n')); name = end + 1)
        if (tab_in_file(name, (size_t)(end - name)) == TAB_IMAGE)
            return GOBO_MATCH_CONTENT;
    return GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".json", GOBO_OPENS_FOLDERS, NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : web_extension(id);
}

const gobo_task_type shadertoy_type = {
    WEB_TASK_TYPE,         .id = "shadertoy", .doc = "A Shadertoy effect, with all its tabs",
    .tables = &tables,     .init = init,      .record = web_record,
    .extension = extension};
