/* What a host and the gobo-probe program say to each other.
 *
 * A request is a run of fields, each a letter and then a string with its zero. It states all that
 * the probe should be running, so either side can start afresh. An answer is one such field.
 *
 * To "gobo-probe vet", a request is two strings: a library to load, and the file that it is a copy
 * of. It passes if loading does no harm, whether or not that succeeds. */
#ifndef GOBO_PLUGIN_PROBE_PROTOCOL_H
#define GOBO_PLUGIN_PROBE_PROTOCOL_H

#include "base/process.h"

#include <stdatomic.h>

/* Below the install. Windows finds a program's DLLs beside it. */
#ifdef _WIN32
#define GOBO_PROBE_PROGRAM "bin/gobo-probe.exe"
#else
#define GOBO_PROBE_PROGRAM "libexec/gobo-probe"
#endif

enum { /* fields of a request */
    GOBO_ASK_DEVICE = 'd',
    GOBO_ASK_VALIDATE = 'v',
    GOBO_ASK_RANK = 'r', /* each library is these three, in this order */
    GOBO_ASK_PATH = 'p',
    GOBO_ASK_COPY = 'c',
    GOBO_ASK_LINKED = 'l', /* a type that is linked into the host */
    GOBO_ASK_INPUT = 'i',  /* the name of an imported texture */
    GOBO_ASK_SCENE = 's',
    GOBO_ASK_FOLDER = 'f',
    GOBO_ASK_GRAPH = 'g',
};

typedef enum gobo_answer {
    GOBO_ANSWER_STAGE = '.', /* what it is doing now; another answer follows */
    GOBO_ANSWER_PASSED = 'P',
    /* The graph did not build, with no harm done. Whether it builds for the host is open, since the
     * probe has neither the host's scene nor its linked-in tasks. */
    GOBO_ANSWER_UNBUILT = 'B',
    GOBO_ANSWER_UNLOADED = 'L', /* a library was refused */
    GOBO_ANSWER_FAILED = 'F',   /* the probe is of no further use */
    GOBO_ANSWER_FAULTED = 'X',  /* a check ran to its end, and found a fault */
    GOBO_ANSWER_SKIPPED = 'S',  /* a check cannot be run here */
} gobo_answer;

enum {
    GOBO_PROBE_PLUGIN_MS = 5000, /* to load a library, or in one task's code, or waiting for it */
    GOBO_PROBE_STAGE_MS = 60000, /* between answers: a software driver can be slow to compile */
};

/* Waits for an answer other than GOBO_ANSWER_STAGE. If none comes, or it is GOBO_ANSWER_FAILED,
 * ends the process and sets it to NULL. `cancel` may be NULL. */
gobo_answer gobo_probe_await(gobo_process **process, const atomic_bool *cancel, gobo_error *why);
/* Starts gobo-probe. `arguments` has room for the program at its start, and ends with NULL. */
gobo_process *gobo_probe_start(const char **arguments, gobo_error *error);

#endif
