/* The task my_importer: it opens a file format, so that `--add FILE.palette` and dropping such a
 * file on the viewer make a task of it. A palette is colours such as #ff8000, one on each line, and
 * the picture's shades from dark to light are mapped to them. */
#include <gobo/effect.h>
#include <gobo/ext/files.h>
#include <gobo/ext/opener.h>

#include "importer.comp.h" /* made by the build; defines importer_comp */

#include <stdlib.h>

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    PALETTE_FILE,
    STRENGTH
};

static const gobo_param params[] = {
    {.name = "file", .doc = "A palette; without one, that of the plugin", .type = GOBO_PARAM_FILE},
    {.name = "strength", .doc = "How much of it to apply", .initial = "1", .max = 1},
};

enum {
    MOST_COLORS = 256
};

typedef struct state {
    gobo_resource colors;
} state;

/* Once, and again whenever the file changes: reads it into a buffer. */
static gobo_status init(gobo_task *task)
{
    const char *path = gobo_text(task, PALETTE_FILE);
    if (!*path)
        path = gobo_files_of(task)->beside(task, "my_importer.palette");
    const char *text = task->host->read_file(task, path, NULL);
    if (!text)
        return GOBO_FAILED; /* the host has said why */
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3; /* a byte order mark */

    uint32_t colors[MOST_COLORS], count = 0;
    for (int line = 1; *text; line++, text += *text == '\n') {
        text += strspn(text, " \t\r");
        if (*text == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
            if (count == MOST_COLORS)
                return gobo_fail(task, "%s has more than %d colours", path, MOST_COLORS);
            colors[count++] = (uint32_t)strtoul(text + 1, NULL, 16);
            text += 7 + strspn(text + 7, " \t\r");
        }
        if (*text && *text != '\n')
            return gobo_fail(task, "%s:%d: expected a colour such as #ff8000", path, line);
    }
    if (!count)
        return gobo_fail(task, "%s has no colours", path);
    state *self = task->state;
    self->colors =
        gobo_create_buffer(task, .name = "colors", .bytes = count * sizeof *colors, .data = colors);
    return GOBO_OK;
}

/* At every build: says what the pass reads and writes. */
static gobo_status record(gobo_task *task)
{
    const state *self = task->state;
    gobo_pass pass = gobo_effect_record(task, &importer_comp, GOBO_COUNT(ports));
    gobo_read(task, pass, GOBO_EFFECT_NEXT, self->colors);
    return GOBO_OK;
}

/* In every frame: hands the parameters to the shader, and runs it. */
static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    float strength = gobo_float(task, STRENGTH);
    gobo_push(cmd, &strength);
    gobo_effect_dispatch(task, cmd);
}

/* Says which files it opens. The host puts such a file's path into the parameter "file". */
static const void *extension(const char *id)
{
    static const char *const extensions[] = {".palette", NULL};
    static const gobo_opener_api opener = {.size = sizeof opener, .extensions = extensions};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : NULL;
}

GOBO_PLUGIN(.name = "my_importer", .version = GOBO_PROJECT_VERSION,
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "my_importer", .doc = "Maps shades to a palette",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .state_size = sizeof(state), .init = init, .record = record,
                               .execute = execute, .extension = extension)),
            .required_extensions = GOBO_NAMES(GOBO_EXT_FILES), .author = "Your name",
            .license = "Your licence", .url = "https://example.com")
