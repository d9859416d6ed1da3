#include "bench.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 16,
    SHOWN_BYTES = 400
};

typedef struct program_path {
    char text[2 * PATH_MAX];
} program_path;

static program_path path_of(const bench *self, const char *program)
{
    program_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", self->folder, program);
    return path;
}

bool child_exists(const bench *self, const char *program)
{
    program_path path = path_of(self, program);
    return access(path.text, X_OK) == 0;
}

/* Closes the file. */
static char *contents_of(FILE *file)
{
    char *text = NULL;
    size_t capacity = 0;
    rewind(file);
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = strdup("");
    }
    fclose(file);
    return text;
}

static int spawn(char **argv, FILE *output, FILE *messages)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(messages), STDERR_FILENO);
    pid_t child;
    int status = -1, error = posix_spawn(&child, argv[0], &actions, NULL, argv, environ);
    if (error)
        fprintf(messages, "%s\n", strerror(error));
    else
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

FILE *scratch_file(const bench *self, const char *name)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/%s", self->scratch, name);
    FILE *file = fopen(path, "w+b");
    if (!file) {
        perror("gobo_bench: a scratch file");
        exit(EXIT_FAILURE);
    }
    return file;
}

char *child_run(const bench *self, const char *program, const char *const *arguments)
{
    program_path path = path_of(self, program);
    char *argv[MOST_ARGUMENTS + 2] = {path.text};
    for (int i = 0; i < MOST_ARGUMENTS && arguments[i]; i++)
        argv[i + 1] = (char *)arguments[i];
    FILE *output = scratch_file(self, "output"), *messages = scratch_file(self, "messages");
    int status = spawn(argv, output, messages);
    char *printed = contents_of(output), *said = contents_of(messages);
    if (status != 0 && said) {
        size_t length = strlen(said);
        fprintf(stderr, "gobo_bench: %s %s: %s\n%s", program, argv[1] ? argv[1] : "",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "failed",
                said + (length > SHOWN_BYTES ? length - SHOWN_BYTES : 0));
    }
    free(said);
    if (status == 0)
        return printed;
    free(printed);
    return NULL;
}

json_t *child_play(const bench *self, const char *program, const char *const *arguments)
{
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    char *printed = child_run(self, program, arguments);
    /* Filament logs to standard output. */
    const char *line = printed ? strstr(printed, "\n{") : NULL;
    json_t *report = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    free(printed);
    double shown = json_number_value(json_object_get(report, "first_picture_at_ms"));
    if (report)
        json_object_set_new(
            report, "start_ms",
            json_real(shown - (double)start.tv_sec * 1e3 - (double)start.tv_nsec / 1e6));
    return report;
}
