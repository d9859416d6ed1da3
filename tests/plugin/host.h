/* A renderer that watches ./plugins, with validation on, and draws a frame at every poll. Its
 * private copies go to ./temporary. Any failure of a frame ends the test. */
#ifndef GOBO_TESTS_HOST_H
#define GOBO_TESTS_HOST_H

#include "subject.h"

#include "base/error.h"
#include "base/thread.h"

#include <gobo/edit.h>

#define SUBJECT "plugins/subject.so"

typedef struct host {
    gobo_renderer *renderer;
    int32_t frames;
    float version, gain, count; /* what `subject` painted in the last frame */
    gobo_error error;
    gobo_lock *lock;
    char log[8192]; /* since the last host_wait began */
} host;

/* Makes the two folders, with version 1 of the subject. */
void host_prepare(void);
/* Runs one task named "task", of that type, in the graph of ./graph.json. */
host *host_start(const char *type);
void host_stop(host *self);
/* Writes ./graph.json. `members` is JSON for the task, such as its inputs. */
void host_write_graph(const char *type, const char *members);
#define WIRED "\"inputs\": {\"source\": \"black\"}"

void host_draw(host *self);
/* Polls and draws until a change is taken or refused, and returns which. */
uint32_t host_wait(host *self);
/* Polls and draws for that long. */
void host_idle(host *self, double duration_ms);
gobo_stats host_stats(const host *self);

/* The next change is taken, and the picture then shows this version. */
#define EXPECT_TAKEN(self, expected)                                                               \
    do {                                                                                           \
        if (host_wait(self) != GOBO_POLL_CHANGED)                                                  \
            test_stop((self)->log, __FILE__, __LINE__);                                            \
        CHECK_NEAR((self)->version, expected, 0);                                                  \
    } while (0)

/* The next change is refused with these words, and the picture keeps its version. */
#define EXPECT_REFUSED(self, words)                                                                \
    do {                                                                                           \
        float version_before = (self)->version;                                                    \
        REQUIRE(host_wait(self) == GOBO_POLL_REFUSED);                                             \
        CHECK_CONTAINS((self)->log, words);                                                        \
        CHECK_NEAR((self)->version, version_before, 0);                                            \
    } while (0)

/* Likewise, with that GOBO_ERROR_* code. The renderer keeps its refusal in a whole gobo_error. */
#define EXPECT_REFUSED_AS(self, code, words)                                                       \
    do {                                                                                           \
        EXPECT_REFUSED(self, words);                                                               \
        CHECK_ERROR((const gobo_error *)host_stats(self).last_refusal, code, words);               \
    } while (0)

#endif
