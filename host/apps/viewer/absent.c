/* gobo view in a build without GLFW. */
#include "apps/command/commands.h"
#include "apps/command/messages.h"
#include "apps/command/options.h"

static int refuse(const gobo_options *options)
{
    (void)options;
    return gobo_report_failure(
        &(gobo_error){"this build has no window, since it was made without GLFW; 'gobo render -o "
                      "picture.png' needs none"});
}

int gobo_command_view(int argc, char **argv)
{
    return gobo_options_run(GOBO_COMMAND_VIEW, argc, argv, refuse);
}
