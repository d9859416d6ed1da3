/* The commands of `gobo`. Each takes its own word as argv[0], and returns the exit status. */
#ifndef GOBO_APPS_COMMAND_COMMANDS_H
#define GOBO_APPS_COMMAND_COMMANDS_H

enum {
    GOBO_EXIT_SUCCESS,
    GOBO_EXIT_FAILURE,
    GOBO_EXIT_USAGE,
};

int gobo_command_render(int argc, char **argv);
int gobo_command_view(int argc, char **argv);
int gobo_command_graph(int argc, char **argv);
int gobo_command_list(int argc, char **argv);
int gobo_command_run(int argc, char **argv);
int gobo_command_new(int argc, char **argv);
int gobo_command_dev(int argc, char **argv);
int gobo_command_install(int argc, char **argv);
int gobo_command_uninstall(int argc, char **argv);
int gobo_command_check(int argc, char **argv);

#endif
