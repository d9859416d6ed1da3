/* Saying whose code was running when the process crashed. */
#ifndef GOBO_CRASH_H
#define GOBO_CRASH_H

#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now until the renderer is destroyed, a crash first names the plugin, task and pass on
 * standard error, and then takes its usual course. This installs signal handlers, so one renderer
 * in a process can have it: the latest to ask. Call it on the render thread. */
GOBO_API void gobo_renderer_report_crashes(gobo_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
