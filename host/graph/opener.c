#include "graph/opener.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/text.h"
#include "plugin/user_folder.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 256 << 20
};

static gobo_opener_api opener_of(const gobo_type *type)
{
    gobo_opener_api opener;
    gobo_struct_read(&opener, sizeof opener,
                     type->vtable.extension ? type->vtable.extension(GOBO_EXT_OPENER) : NULL);
    return opener;
}

static bool has_extension(const gobo_opener_api *opener, const gobo_candidate *candidate)
{
    const char *name = candidate->is_folder ? GOBO_OPENS_FOLDERS : candidate->path;
    size_t length = strlen(name);
    for (const char *const *end = opener->extensions; end && *end; end++)
        if (strlen(*end) <= length && gobo_text_equal(name + length - strlen(*end), *end))
            return true;
    return false;
}

/* The names in a folder, each followed by a newline, on the heap. */
static char *read_names(const char *path, size_t *size, gobo_error *error)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    char *text = NULL;
    if (gobo_folder_list(path, &arena, &names, error)) {
        for (uint32_t i = 0; i < names.count; i++)
            *size += strlen(names.items[i]) + 1;
        if (!(text = calloc(*size + 1, 1)))
            (void)gobo_error_memory(error);
    }
    for (size_t i = 0, at = 0; text && i < names.count; i++) {
        size_t length = strlen(names.items[i]);
        memcpy(text + at, names.items[i], length);
        text[at + length] = '\n';
        at += length + 1;
    }
    free(names.items);
    gobo_arena_free(&arena);
    return text;
}

static char *read_candidate(gobo_candidate *candidate, gobo_error *error)
{
    size_t size = 0;
    char *text = candidate->is_folder ? read_names(candidate->path, &size, error)
                                      : gobo_file_read(candidate->path, MOST_BYTES, &size, error);
    if (!text)
        return NULL;
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    candidate->text = text + mark;
    candidate->bytes = size - mark;
    return text;
}

static bool explain_unknown(const gobo_catalog *catalog, const char *path, gobo_error *error)
{
    gobo_error list = {""};
    gobo_names listed = {0};
    for (uint32_t i = 0; i < catalog->count; i++)
        for (const char *const *end = opener_of(catalog->types[i]).extensions; end && *end; end++)
            if (**end == '.' && !gobo_names_find(&listed, *end) &&
                gobo_names_put(&listed, *end, &listed))
                gobo_error_format(&list, "%s%s%s", list.message,
                                  *list.message ? ", " : "; effect files end in ", *end);
    gobo_names_free(&listed);
    return gobo_error_as(error, WRONG_KIND, "%s: no task type opens it%s", path, list.message);
}

static bool find_type(const gobo_catalog *catalog, gobo_caller *caller, const char *path,
                      gobo_opening *opening, gobo_error *error)
{
    uint64_t kind = gobo_stamp_of(path).kind;
    if (kind == GOBO_STAMP_MISSING)
        return gobo_error_as(error, NOT_FOUND, "%s: there is no such file", path);
    gobo_candidate candidate = {sizeof candidate, kind == GOBO_STAMP_FOLDER, path};
    char *text = NULL;
    uint32_t best = GOBO_MATCH_NO;
    gobo_error declined = {""};
    for (uint32_t i = 0; i < catalog->count; i++) {
        gobo_opener_api opener = opener_of(catalog->types[i]);
        if (!has_extension(&opener, &candidate))
            continue;
        if (opener.test && !text && !(text = read_candidate(&candidate, error)))
            return false;
        gobo_candidate tested = candidate;
        gobo_call call = {catalog->types[i]->library, .during = GOBO_EXT_OPENER};
        gobo_call_enter(caller, &call);
        uint32_t match = opener.test ? gobo_try_opener(&opener, &tested) : GOBO_MATCH_EXTENSION;
        gobo_call_leave(caller);
        if (match <= best) {
            gobo_error_format(&declined, "%s%s%s", declined.message,
                              *declined.message ? " or " : "", catalog->types[i]->vtable.id);
            continue;
        }
        best = match;
        *opening = (gobo_opening){catalog->types[i], opener.param ? opener.param : "file",
                                  .has_priority = tested.has_priority, .priority = tested.priority};
        memcpy(opening->stage, tested.stage, sizeof opening->stage - 1);
    }
    free(text);
    if (!best && *declined.message)
        return gobo_error_as(error, WRONG_KIND,
                             "%s: no task type opens it; it does not hold what %s reads", path,
                             declined.message);
    return best || explain_unknown(catalog, path, error);
}

typedef struct search {
    const gobo_catalog *catalog;
    gobo_caller *caller;
} search;

static bool is_effect(void *user, const char *path)
{
    const search *state = user;
    return find_type(state->catalog, state->caller, path, &(gobo_opening){0}, NULL);
}

bool gobo_opener_find(const gobo_catalog *catalog, gobo_caller *caller, const char *path,
                      gobo_opening *opening, gobo_error *error)
{
    if (find_type(catalog, caller, path, opening, error))
        return true;
    if (gobo_stamp_of(path).kind == GOBO_STAMP_FILE)
        return false;
    gobo_arena arena = {0};
    gobo_error why;
    const char *installed =
        gobo_installed_find(path, is_effect, &(search){catalog, caller}, &arena, &why);
    bool ok = installed && find_type(catalog, caller, installed, opening, error);
    if (ok)
        gobo_error_format(&opening->installed, "%s", installed);
    else if (!installed && gobo_error_code(&why) != GOBO_ERROR_NOT_FOUND)
        gobo_error_copy(error, &why);
    gobo_arena_free(&arena);
    return ok;
}
