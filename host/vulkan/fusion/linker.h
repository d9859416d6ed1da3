/* What the two halves of the linker share: import.c copies each pass's shader, and link.c writes
 * the code that calls them. */
#ifndef GOBO_VULKAN_FUSION_LINKER_H
#define GOBO_VULKAN_FUSION_LINKER_H

#include "vulkan/fusion/fusion.h"

/* In the order that SPIR-V prescribes. */
typedef enum gobo_section {
    GOBO_SECTION_CAPABILITIES,
    GOBO_SECTION_EXTENSIONS,
    GOBO_SECTION_HEAD, /* from the imports to the execution mode */
    GOBO_SECTION_DECORATIONS,
    GOBO_SECTION_GLOBALS,
    GOBO_SECTION_FUNCTIONS,
    GOBO_SECTIONS
} gobo_section;

typedef GOBO_ARRAY(uint32_t) gobo_words;

/* Its uint32_t members are ids of the fused shader. */
typedef struct gobo_linker {
    const gobo_fusion *fusion;
    gobo_words sections[GOBO_SECTIONS];
    gobo_words shared;    /* where in the globals the types and constants are that exist once */
    gobo_words variables; /* all global ones */
    gobo_words inputs;    /* triples: a built-in's type, its variable, and the first pass's copy */
    gobo_words members;   /* the types in the block */
    uint32_t bound;
    bool failed; /* memory ran out */

    uint32_t glsl, void_type, bool_type, uint_type, float_type, uvec2, uvec3, vec4;
    uint32_t block, block_type, settings;
    uint32_t invocation; /* private: what the pass that is being called sees as its global id */
    uint32_t pixel;      /* private: the one that `stages` works on */
    uint32_t stages;     /* the function that runs every stage for one pixel */
    uint32_t colors[GOBO_MOST_STAGES]; /* private: each stage's texel */
} gobo_linker;

#define GOBO_WORDS(...)                                                                            \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / 4)

void gobo_linker_append(gobo_linker *linker, gobo_words *to, const uint32_t *words, uint32_t count);
/* `words` start with the opcode, without the length. */
void gobo_linker_emit(gobo_linker *linker, gobo_section section, const uint32_t *words,
                      uint32_t count);
/* The id of a type or a constant, which is added unless it exists. `words` have 0 for that id. */
uint32_t gobo_linker_share(gobo_linker *linker, const uint32_t *words, uint32_t count);
/* Adds an instruction to the function being written. `words` have 0 for its id. Returns that. */
uint32_t gobo_linker_compute(gobo_linker *linker, const uint32_t *words, uint32_t count);
uint32_t gobo_linker_pointer(gobo_linker *linker, SpvStorageClass storage, uint32_t type);
/* `initial` may be 0. */
uint32_t gobo_linker_variable(gobo_linker *linker, SpvStorageClass storage, uint32_t type,
                              uint32_t initial);

#define gobo_emit(l, section, ...)                                                                 \
    gobo_linker_emit(l, GOBO_SECTION_##section, GOBO_WORDS(__VA_ARGS__))
#define gobo_do(l, ...) gobo_emit(l, FUNCTIONS, __VA_ARGS__)
#define gobo_share(l, ...) gobo_linker_share(l, GOBO_WORDS(__VA_ARGS__))
#define gobo_compute(l, op, type, ...) gobo_linker_compute(l, GOBO_WORDS(op, type, 0, __VA_ARGS__))

static inline uint32_t gobo_linker_uint(gobo_linker *linker, uint32_t value)
{
    return gobo_share(linker, SpvOpConstant, linker->uint_type, 0, value);
}

/* The members of gobo_fusion_settings. */
enum {
    GOBO_SETTING_SIZE,
    GOBO_SETTING_ALLOCATED_SIZE,
    GOBO_SETTING_RUNNING
};
uint32_t gobo_linker_setting(gobo_linker *linker, uint32_t member);

/* import.c: adds a pass's shader, and returns the id of its `main`. */
uint32_t gobo_linker_import(gobo_linker *linker, const gobo_fused_pass *pass, gobo_arena *arena);

#endif
