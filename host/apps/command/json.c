#include "command/json.h"

#include <stdlib.h>
#include <string.h>

json_t *gobo_json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    gobo_arena arena = {0};
    char *plain = string ? NULL : gobo_arena_print(&arena, "%s", text);
    for (char *c = plain; c && *c; c++)
        if ((unsigned char)*c >= 0x80)
            *c = '?';
    string = string ? string : json_string(plain);
    gobo_arena_free(&arena);
    return string;
}

void gobo_json_append(json_t **list, json_t *item)
{
    if (json_array_append_new(*list, item) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

bool gobo_json_write(const char *path, json_t *root, gobo_error *error)
{
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(root);
    if (!text)
        return gobo_error_memory(error);
    size_t size = strlen(text);
    text[size++] = '\n';
    bool ok = true;
    if (path)
        ok = gobo_file_write(path, text, size, error);
    else
        fwrite(text, 1, size, stdout);
    free(text);
    return ok;
}
