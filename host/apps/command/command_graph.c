/* gobo graph. It renders one frame, since tasks decide in each frame which passes have work. */
#include "command/commands.h"
#include "command/measure.h"
#include "command/messages.h"

#include <gobo/report.h>

#include <stdio.h>

static void drop_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)user;
    (void)number;
    (void)picture;
}

static int print_graph(const gobo_options *options)
{
    gobo_session session;
    gobo_error error;
    gobo_frame_desc frame = {
        .size = sizeof frame, .time = options->time.v[0], .picture = drop_picture};
    bool ok = gobo_session_open(&session, options, NULL, &error) &&
              gobo_session_build(&session, &error) &&
              gobo_renderer_render(session.renderer, &frame, &error) &&
              gobo_renderer_finish(session.renderer, &error) && gobo_stats_write(&session, &error);
    char *report = ok ? gobo_renderer_report(session.renderer, options->format, &error) : NULL;
    gobo_session_close(&session);
    if (!report)
        return gobo_report_failure(&error);
    fputs(report, stdout);
    gobo_free(report);
    return gobo_finish_output();
}

int gobo_command_graph(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_GRAPH, argc, argv, print_graph);
}
