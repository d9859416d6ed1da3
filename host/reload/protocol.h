/* What a host and the gobo-probe program say to each other.
 *
 * A request is a run of fields, each a letter and then a string with its zero. It states all that
 * the probe should be running, so either side can start afresh. An answer is one such field. */
#ifndef GOBO_RELOAD_PROTOCOL_H
#define GOBO_RELOAD_PROTOCOL_H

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
    GOBO_ANSWER_SKIPPED = 'S',  /* of a check that does not apply */
} gobo_answer;

enum {
    GOBO_PROBE_PLUGIN_MS = 5000, /* for loading, in plugins' code, and waiting for them */
    GOBO_PROBE_TOTAL_MS = 60000, /* with the driver's compiling and rendering */
};

#endif
