/* The task type for a sub-graph's file. docs/sub-graphs.md is the manual. */
#include <gobo/effect.h>
#include <gobo/ext/opener.h>
#include <gobo/ext/subgraph.h>

#include <jansson.h>

#include <ctype.h>

enum {
    FILE_PARAM
};

static const gobo_param params[] = {
    [FILE_PARAM] = {.name = "file", .doc = "A graph file with ports", .type = GOBO_PARAM_FILE},
};

/* Without a file, the task passes its source on. */
static const gobo_port bare_ports[] = {GOBO_EFFECT_PORTS};

static const gobo_subgraph_api *subgraphs(gobo_task *task)
{
    return task->host->extension(task, GOBO_EXT_SUBGRAPH);
}

static gobo_status init(gobo_task *task)
{
    const char *path = gobo_text(task, FILE_PARAM);
    uint64_t bytes = 0;
    const char *text = *path ? task->host->read_file(task, path, &bytes) : NULL;
    if (text)
        subgraphs(task)->load(task, text, bytes, path);
    else
        task->host->describe(task, GOBO_TABLES(GOBO_PORTS(bare_ports)));
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    if (*gobo_text(task, FILE_PARAM))
        subgraphs(task)->record(task);
    else
        gobo_resolve(task, GOBO_EFFECT_OUTPUT, gobo_input(task, GOBO_EFFECT_SOURCE));
    return GOBO_OK;
}

/* The value under a key in any letter case. `name` is in lower case. */
static const json_t *member(json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        size_t i = 0;
        while (name[i] && tolower((unsigned char)key[i]) == name[i])
            i++;
        if (!name[i] && !key[i] && !json_is_null(value))
            return value;
    }
    return NULL;
}

static uint32_t test_file(gobo_candidate *candidate)
{
    json_t *root = json_loadb(candidate->text, (size_t)candidate->bytes, 0, NULL);
    /* A graph file that is not well formed is taken too, so that the user learns what is wrong. */
    if (!root)
        return strstr(candidate->text, "\"gobo\"") ? GOBO_MATCH_FALLBACK : GOBO_MATCH_NO;
    bool has_ports = member(root, "gobo") &&
                     (member(root, "inputs") || member(root, "outputs") || member(root, "params"));
    const char *stage = json_string_value(member(root, "stage"));
    snprintf(candidate->stage, sizeof candidate->stage, "%s", stage ? stage : "");
    candidate->has_priority = json_is_integer(member(root, "priority"));
    candidate->priority = (int32_t)json_integer_value(member(root, "priority"));
    json_decref(root);
    return has_ports ? GOBO_MATCH_CONTENT + 1 : GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".json", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : NULL;
}

GOBO_PLUGIN(.name = "subgraph", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SUBGRAPH),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "subgraph",
                                               .doc = "A graph file with its own ports",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                                               .init = init, .record = record,
                                               .extension = extension)))
