/* An effect with a picture that ships beside its library. The host decodes the picture, and makes
 * the task anew when it changes. */
#include <gobo/effect.h>
#include <gobo/ext/files.h>

#include "paper.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

typedef struct state {
    gobo_resource grain;
} state;

static gobo_status init(gobo_task *task)
{
    state *self = task->state;
    const gobo_files_api *files = gobo_files_of(task);
    const char *path = files->beside(task, "paper.png");
    self->grain =
        files->load_picture(task, GOBO_DESC(gobo_picture_desc, .name = "grain", .path = path));
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    const state *self = task->state;
    gobo_pass pass = gobo_effect_record(task, &paper_comp, GOBO_COUNT(ports));
    gobo_read(task, pass, GOBO_EFFECT_NEXT, self->grain);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    gobo_effect_dispatch(task, cmd);
}

GOBO_PLUGIN(.name = "paper", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_FILES),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "paper", .doc = "Prints the picture on paper",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .state_size = sizeof(state), .init = init,
                                               .record = record, .execute = execute)))
