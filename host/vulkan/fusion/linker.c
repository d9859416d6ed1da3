/* Writing SPIR-V. */
#include "vulkan/fusion/linker.h"

#include <string.h>

void gobo_linker_append(gobo_linker *linker, gobo_words *to, const uint32_t *words, uint32_t count)
{
    linker->failed |= !GOBO_RESERVE(*to, (size_t)to->count + count);
    if (linker->failed || !count)
        return;
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

void gobo_linker_emit(gobo_linker *linker, gobo_section section, const uint32_t *words,
                      uint32_t count)
{
    gobo_words *to = &linker->sections[section];
    gobo_linker_append(linker, to, words, count);
    if (!linker->failed)
        to->items[to->count - count] = count << SpvWordCountShift | gobo_op(words);
}

/* Emits an instruction with a new id in that word. */
static uint32_t define(gobo_linker *linker, gobo_section section, const uint32_t *words,
                       uint32_t count, uint32_t id_word)
{
    gobo_words *to = &linker->sections[section];
    gobo_linker_emit(linker, section, words, count);
    if (!linker->failed)
        to->items[to->count - count + id_word] = linker->bound;
    return linker->bound++;
}

uint32_t gobo_linker_share(gobo_linker *linker, const uint32_t *words, uint32_t count)
{
    const gobo_words *globals = &linker->sections[GOBO_SECTION_GLOBALS];
    uint32_t id_word = gobo_op(words) < SpvOpConstantTrue ? 1 : 2;
    for (uint32_t i = 0; i < linker->shared.count && !linker->failed; i++) {
        const uint32_t *known = globals->items + linker->shared.items[i];
        bool same = known[0] == (count << SpvWordCountShift | gobo_op(words));
        for (uint32_t word = 1; same && word < count; word++)
            same = word == id_word || known[word] == words[word];
        if (same)
            return known[id_word];
    }
    gobo_linker_append(linker, &linker->shared, &globals->count, 1);
    return define(linker, GOBO_SECTION_GLOBALS, words, count, id_word);
}

uint32_t gobo_linker_compute(gobo_linker *linker, const uint32_t *words, uint32_t count)
{
    return define(linker, GOBO_SECTION_FUNCTIONS, words, count, 2);
}

uint32_t gobo_linker_pointer(gobo_linker *linker, SpvStorageClass storage, uint32_t type)
{
    return gobo_share(linker, SpvOpTypePointer, 0, storage, type);
}

uint32_t gobo_linker_variable(gobo_linker *linker, SpvStorageClass storage, uint32_t type,
                              uint32_t initial)
{
    const uint32_t words[] = {SpvOpVariable, gobo_linker_pointer(linker, storage, type), 0, storage,
                              initial};
    uint32_t id = define(linker, GOBO_SECTION_GLOBALS, words, initial ? 5 : 4, 2);
    gobo_linker_append(linker, &linker->variables, &id, 1);
    return id;
}

uint32_t gobo_linker_setting(gobo_linker *linker, uint32_t member)
{
    uint32_t type = member == GOBO_SETTING_RUNNING ? linker->uint_type : linker->uvec2;
    uint32_t pointer = gobo_linker_pointer(linker, SpvStorageClassPushConstant, type);
    uint32_t index = gobo_linker_uint(linker, member);
    pointer = gobo_compute(linker, SpvOpAccessChain, pointer, linker->settings, index);
    return gobo_compute(linker, SpvOpLoad, type, pointer);
}
