/* The line between libgobo and gobo-probe, the child process in which it tries plugins.
 * This is a draft: the two must come from one build. */
#ifndef GOBO_PROBE_H
#define GOBO_PROBE_H

#include <gobo/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A request is a list of named strings. It states all that the probe should be running, so either
 * side can start afresh. Those marked * can be repeated.
 *
 *   job                  "load": only load the libraries. "render": also run the graph.
 *                        "replace": also build it, with no frames. Else the title of a check
 *   path*, copy*, rank*  the libraries, as for gobo_plugins_load
 *   device, validate     how to make the renderer
 *   graph, folder        a graph file's text, and its folder; for a check, a graph's name or path
 *   linked*              types that only the host has
 *   off*                 tasks that the host keeps off
 *   input*               names of imported pictures
 *   scene, allow*        the host's scene file, if the graph needs it, and where it may read
 *   plugins*             for a check, the folders to search
 *   spare                for the check of swapping, a copy of the library to swap in */

enum {
    GOBO_PROBE_STAGE,  /* what it is doing now, such as "while rendering"; another answer follows */
    GOBO_PROBE_PASSED, /* every other answer comes with its cause */
    GOBO_PROBE_UNLOADED, /* a library was refused */
    /* The graph did not build, with no harm done. It may yet build for the host, since the probe
     * has neither the host's scene nor its linked-in tasks. */
    GOBO_PROBE_UNBUILT,
    GOBO_PROBE_FAULT,   /* a check or a frame found a fault */
    GOBO_PROBE_SKIPPED, /* a check cannot be run here */
    GOBO_PROBE_FATAL,   /* the probe is of no further use */
};

typedef struct gobo_probe gobo_probe;

/* Call it first. NULL unless libgobo started this process. */
GOBO_API gobo_probe *gobo_probe_open(void);
/* Waits for the next request. False once the parent has gone, and its files have been removed. */
GOBO_API bool gobo_probe_receive(gobo_probe *probe);
/* The index-th value with that name in the latest request, or NULL. */
GOBO_API const char *gobo_probe_field(const gobo_probe *probe, const char *name, uint32_t index);
GOBO_API void gobo_probe_answer(gobo_probe *probe, uint32_t answer, const gobo_error *why);

#ifdef __cplusplus
}
#endif
#endif
