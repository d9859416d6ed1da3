#include "command/commands.h"
#include "command/messages.h"

#include <gobo/sdk.h>

static const struct command {
    const char *name, *arguments, *doc;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"render", "[SCENE] -o FILE", "Render to files, with no display", gobo_command_render},
    {"view", "[SCENE]", "Open a window to see, tune and rewire the frame", gobo_command_view},
    {"run", "[--] PROGRAM...", "Run a Vulkan program with effects on its picture",
     gobo_command_run},
    {"graph", "[SCENE]", "Print the compiled frame graph", gobo_command_graph},
    {"list", "[TYPE|FILE]", "Describe task types or an effect file", gobo_command_list},
    {"new", "NAME", "Start a plugin project in ./NAME", gobo_command_new},
    {"dev", "[FOLDER]", "Build a project on each save, and show the result", gobo_command_dev},
    {"check", "FILE|FOLDER", "Try a plugin, or each plugin and effect in a folder",
     gobo_command_check},
    {"install", "FILE|FOLDER", "Check a plugin or an effect, and add it to your own",
     gobo_command_install},
    {"uninstall", "NAME", "Remove one of those", gobo_command_uninstall},
};

static void print_help(FILE *stream)
{
    fputs("Gobo is a Vulkan renderer whose every task is a plugin that can be replaced while it "
          "runs.\n\nUsage: gobo COMMAND [OPTION]...\n\n",
          stream);
    for (uint32_t i = 0; i < GOBO_COUNT(commands); i++)
        fprintf(stream, "  %-9s %-15s  %s\n", commands[i].name, commands[i].arguments,
                commands[i].doc);
    fputs("\nSCENE is a .gltf or .glb file; without one, the built-in demo is shown.\n"
          "'gobo COMMAND --help' lists a command's options, and 'gobo --version' the version.\n\n"
          "  gobo render -o demo.png\n"
          "  gobo render house.glb --graph volumetric --size 1920x1080 -o house.jpg\n"
          "  gobo render --input photo.jpg --add crt.slangp --size 1920x1080 -o crt.png\n"
          "  gobo view house.glb --add lens\n"
          "  gobo run --add crt.slangp -- vkcube\n",
          stream);
}

static int run(int argc, char **argv)
{
    gobo_suggestion nearest = {.wanted = argv[0]};
    for (uint32_t i = 0; i < GOBO_COUNT(commands); i++) {
        if (gobo_text_equal(argv[0], commands[i].name))
            return commands[i].run(argc, argv);
        gobo_suggestion_offer(&nearest, commands[i].name);
    }
    bool lacks_command = argv[0][0] == '-' || strchr(argv[0], '.');
    fprintf(stderr, "gobo: unknown command '%s'%s (see 'gobo --help')\n", argv[0],
            lacks_command ? "; start with one, such as 'gobo view' or 'gobo render'"
                          : gobo_suggestion_hint(&nearest));
    return GOBO_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    argv = gobo_console_open(&argc, argv);
    if (!argv)
        return gobo_report_failure(&(gobo_error){"cannot read the command line"});
    if (argc < 2) {
        print_help(stderr);
        return GOBO_EXIT_USAGE;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return run(2, (char *[]){argv[2], (char[]){"--help"}, NULL});
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0)
        print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("gobo %s\n", gobo_version());
    else
        return run(argc - 1, argv + 1);
    return gobo_finish_output();
}
