/* usage: gobo list --json | task_reference DOCS_FOLDER > tasks.md
 * A task is shown with the picture images/TYPE.jpg if the folder has one, and the page ends with
 * the folder's generate/babylon.md. */
#include <jansson.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char introduction[] =
    "# Tasks\n\n"
    "<!-- Generated from the plugins' tables by docs/generate/update.sh. -->\n\n"
    "Every bundled task type; `gobo list TYPE` prints the same. A type with a stage needs only\n"
    "`--add TYPE`, and runs there in the order of its priority. Set a parameter with\n"
    "`--set TASK.PARAM=VALUE`. Changing one marked \xE2\x80\xA0 rebuilds the graph; the others "
    "take effect in\n"
    "the next frame. Pictures show the demo scene without the task on the left, and with it on "
    "the\n"
    "right, often at more than its default strength. [A table at the end](#coming-from-babylonjs)\n"
    "leads from Babylon.js's tasks to these.\n";

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Outside `code`, nothing in a plugin's text may be read as a table's bar or as HTML. */
static void print_prose(const char *text)
{
    bool code = false;
    for (; *text; text++) {
        code ^= *text == '`';
        if (*text == '|' || (!code && strchr("<*", *text)))
            putchar('\\');
        putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_code(const char *text)
{
    if (*text)
        printf("`%s`", text);
}

static void end_row_with_doc(const json_t *object)
{
    fputs(" | ", stdout);
    print_prose(text_of(object, "doc"));
    puts(" |");
}

static void print_port(const json_t *port)
{
    printf("| `%s` | %s%s %s", text_of(port, "name"),
           json_is_true(json_object_get(port, "optional")) ? "optional " : "",
           text_of(port, "direction"), text_of(port, "kind"));
    if (*text_of(port, "meaning"))
        printf(" of `%s`", text_of(port, "meaning"));
    fputs(" | ", stdout);
    print_code(text_of(port, "default"));
    end_row_with_doc(port);
}

static void print_values(const json_t *param)
{
    const json_t *choices = json_object_get(param, "choices");
    for (size_t i = 0; i < json_array_size(choices); i++)
        printf("%s`%s`", i ? ", " : "", json_string_value(json_array_get(choices, i)));
    if (json_array_size(choices))
        return;

    fputs(text_of(param, "type"), stdout);
    int components = (int)json_integer_value(json_object_get(param, "components"));
    if (components > 1)
        printf(" of %d", components);
    const json_t *min = json_object_get(param, "min"), *max = json_object_get(param, "max");
    const double as_good_as_endless = 1e6;
    bool has_max = json_is_number(max) && json_number_value(max) < as_good_as_endless;
    if (json_is_number(min))
        printf(has_max ? ", %g" : ", from %g", json_number_value(min));
    if (has_max)
        printf(json_is_number(min) ? " to %g" : ", up to %g", json_number_value(max));
}

static void print_param(const json_t *param)
{
    printf("| `%s`%s | ", text_of(param, "name"),
           json_is_true(json_object_get(param, "rebuild")) ? " \xE2\x80\xA0" : "");
    print_values(param);
    fputs(" | ", stdout);
    print_code(text_of(param, "default"));
    end_row_with_doc(param);
}

static void print_table(const char *header, const json_t *rows, void (*print_row)(const json_t *))
{
    if (json_array_size(rows))
        printf("\n%s\n|---|---|---|---|\n", header);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_row(json_array_get(rows, i));
}

static void print_type(const json_t *type, const char *folder)
{
    const char *id = text_of(type, "id"), *doc = text_of(type, "doc");
    printf("\n## %s\n\n", id);
    print_prose(doc);
    puts(*doc && doc[strlen(doc) - 1] != '.' ? "." : "");

    char path[4096];
    snprintf(path, sizeof path, "%s/images/%s.jpg", folder, id);
    FILE *image = fopen(path, "rb");
    if (image) {
        printf("\n![Without and with %s](images/%s.jpg)\n", id, id);
        fclose(image);
    }
    print_table("| Port | Kind | Unwired | Purpose |", json_object_get(type, "ports"), print_port);
    print_table("| Parameter | Values | Default | Purpose |", json_object_get(type, "params"),
                print_param);
}

static void print_summary(const json_t *type)
{
    printf("| [%s](#%s) | ", text_of(type, "id"), text_of(type, "id"));
    print_code(text_of(type, "stage"));
    fputs(" | ", stdout);
    if (*text_of(type, "stage"))
        printf("%d", (int)json_integer_value(json_object_get(type, "priority")));
    end_row_with_doc(type);
}

static bool print_ending(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/generate/babylon.md", folder);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    putchar('\n');
    for (int byte; (byte = getc(file)) != EOF;)
        putchar(byte);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: gobo list --json | task_reference DOCS_FOLDER\n", stderr);
        return 2;
    }
    json_error_t error;
    json_t *types = json_loadf(stdin, 0, &error);
    if (!json_array_size(types)) {
        fprintf(stderr, "task_reference: %s\n", types ? "no task types were listed" : error.text);
        json_decref(types);
        return 1;
    }
    fputs(introduction, stdout);
    print_table("| Type | Stage | Priority | Purpose |", types, print_summary);
    for (size_t i = 0; i < json_array_size(types); i++)
        print_type(json_array_get(types, i), argv[1]);
    json_decref(types);
    return !print_ending(argv[1]) || fflush(stdout) != 0;
}
