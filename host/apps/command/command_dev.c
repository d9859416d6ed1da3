/* gobo dev: `gobo view` or `gobo render --watch`, with --project. */
#include "command/commands.h"
#include "command/messages.h"
#include "command/options.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gobo dev [FOLDER] [SCENE] [OPTION]...\n"
    "Builds the plugin project in FOLDER, or in this one, whenever a file of it is saved, and "
    "shows\n"
    "its tasks in the viewer, with the compiler's errors over the picture.\n"
    "It takes the options of 'gobo view'. With -o FILE, it writes that picture in place of "
    "opening\n"
    "a window, and takes those of 'gobo render'.\n";

static bool has_argument(char **argv, const char *letter, const char *name)
{
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        size_t length = strcspn(*argv, "=");
        if ((length == strlen(letter) && strncmp(*argv, letter, length) == 0) ||
            (length == strlen(name) && strncmp(*argv, name, length) == 0))
            return true;
    }
    return false;
}

static bool has_display(void)
{
#if defined(_WIN32) || defined(__APPLE__)
    return true;
#else
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    return (x11 && *x11) || (wayland && *wayland) || getenv("WAYLAND_SOCKET");
#endif
}

int gobo_command_dev(int argc, char **argv)
{
    if (has_argument(argv, "-h", "--help")) {
        fputs(usage, stdout);
        return gobo_finish_output();
    }
    bool names_folder = argc > 1 && argv[1][0] != '-' && !gobo_has_extension(argv[1], ".gltf.glb");
    const char *folder = names_folder ? argv[1] : ".";
    bool has_output = has_argument(argv, "-o", "--output"), renders = has_output || !has_display();
    gobo_error picture, note;
    gobo_error_format(&picture, "%s%sbuild/preview.png", names_folder ? folder : "",
                      names_folder ? "/" : "");
    gobo_error_format(&note, "there is no display, so the picture goes to %s", picture.message);
    if (renders && !has_output)
        gobo_print_log(NULL, GOBO_LOG_INFO, note.message);

    const char *const first[] = {
        renders ? "render" : "view", "--watch", "--project", folder, "-o", picture.message};
    int count = renders && !has_output ? 6 : 4;
    const char **words = calloc((size_t)count + (size_t)argc, sizeof *words);
    if (!words)
        return gobo_report_failure(&(gobo_error){"out of memory"});
    memcpy(words, first, (size_t)count * sizeof *words);
    for (int i = 1 + names_folder; i < argc; i++)
        words[count++] = argv[i];
    int status = (renders ? gobo_command_render : gobo_command_view)(count, (char **)words);
    free(words);
    return status;
}
