#include "subject.h"

#include "base/file.h"
#include "base/folder.h"

#include <stdio.h>
#include <string.h>

blob blob_built(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, FIXTURE_FOLDER "/%s.so", name);
    blob library = {0};
    library.bytes = gobo_file_read(path, SIZE_MAX, &library.size, NULL);
    if (!library.bytes)
        test_stop(path, __FILE__, __LINE__);
    return library;
}

blob blob_subject(const char *name, int version, const char *trait)
{
    blob library = blob_built(name);
    char recipe[64];
    int length = snprintf(recipe, sizeof recipe, "recipe:%05d:%-24s", version, trait);
    char *place = memmem(library.bytes, library.size, "recipe:0", strlen("recipe:0"));
    if (!place)
        test_stop("the library has no recipe", __FILE__, __LINE__);
    memcpy(place, recipe, (size_t)length);
    return library;
}

void blob_write(const char *path, blob contents)
{
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(contents.bytes, 1, contents.size, file) == contents.size;
    written = file && fclose(file) == 0 && written;
    free(contents.bytes);
    if (!written)
        test_stop(path, __FILE__, __LINE__);
}

void subject_write(const char *path, int version, const char *trait)
{
    blob_write(path, blob_subject("subject", version, trait));
}

uint32_t count_names(const char *folder)
{
    gobo_arena arena = {0};
    gobo_paths names = {0};
    gobo_folder_list(folder, &arena, &names, NULL);
    free(names.items);
    gobo_arena_free(&arena);
    return names.count;
}
