/* The inside of a gobo_recovery, in the process that does the work. */
#ifndef GOBO_PLUGIN_RECOVERY_H
#define GOBO_PLUGIN_RECOVERY_H

#include "plugin/lineages.h"

#include <gobo/recovery.h>

/* Names in the recovery's journal. */
#define GOBO_KEPT_TALLY "gobo.tally"
#define GOBO_KEPT_HALTED "gobo.halted"   /* the tasks that are off, each name with its zero */
#define GOBO_KEPT_SUSPECT "gobo.suspect" /* a gobo_failure, for one that names no plugin */

/* What passes from each process to the next. */
typedef struct gobo_tally {
    double started_ms, swapped_ms; /* by gobo_clock_ms */
    uint64_t halted_last;          /* a hash of a task's name, within the streak */
    uint32_t streak;               /* failures since the user last changed anything */
    uint32_t recoveries, swaps_accepted, swaps_refused;
} gobo_tally;

struct gobo_recovery {
    gobo_arena arena;
    const char *marker;    /* a file that exists while another process should follow this one */
    gobo_appender *report; /* to that file, which takes a gobo_failure */
    gobo_journal *journal;
    gobo_lineages lineages;
    uint32_t most_versions;

    gobo_tally tally;
    gobo_failure failure; /* of the last process */
    gobo_error news;
    bool halts_task; /* the failure's */
    bool has_run;    /* there has been a checkpoint */
    bool is_behind;  /* the latest could not be written */
};

#endif
