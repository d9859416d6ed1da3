/* A Shadertoy effect: its tabs, and what each one's channels are wired to. */
#ifndef SHADER_TABS_H
#define SHADER_TABS_H

#include "webgl/source.h"

enum {
    CHANNELS = 4
};

/* In the order in which they run. */
enum {
    TAB_COMMON,
    TAB_BUFFER_A,
    TAB_BUFFER_D = TAB_BUFFER_A + 3,
    TAB_CUBE_A,
    TAB_IMAGE,
    TABS
};

/* The ports of channels 1 to 3. That of channel 0 is the source. */
enum {
    CHANNEL1_PORT = GOBO_EFFECT_NEXT
};

typedef enum channel_kind {
    CHANNEL_NOTHING,
    CHANNEL_TAB,
    CHANNEL_PORT,
    CHANNEL_KEYBOARD,
    CHANNEL_SOUND,
    CHANNEL_PICTURE,
    CHANNEL_CUBE,
    CHANNEL_VOLUME,
} channel_kind;

typedef struct channel {
    channel_kind kind;
    uint32_t index;   /* of the tab, or of the channel whose port it is */
    const char *path; /* of a file: relative to the effect's, or as on Shadertoy's server */
    bool is_nearest, uses_mips, repeats, is_flipped, is_srgb;
} channel;

typedef struct toy_tab {
    const char *path, *text; /* NULL: there is no such toy_tab */
    channel channels[CHANNELS];
} toy_tab;

typedef struct toy_effect {
    web_effect *effect;
    const char *base; /* the file that the channels' paths are relative to */
    bool has_date;
    bool may_compute; /* its one tab reads only flat channels, which have no mips */
    toy_tab tabs[TABS];
} toy_effect;

extern const char *const tab_names[TABS];

/* tabs.c. The tab that a name such as "Buffer A", "buf_a" or "cubeA" stands for, or TABS. */
uint32_t tab_named(const char *name, size_t length);
/* A bit for each channel that the code may read. */
uint32_t channels_named_in(const char *code);
/* Adds the tabs to the effect, as passes. */
bool toy_compile(toy_effect *toy);

/* channels.c. The image that a tab's channel reads, or WEB_NONE on failure. */
uint32_t channel_image(toy_effect *toy, const toy_tab *tab, uint32_t number);

/* export.c and folder.c fill in the tabs. */
bool toy_read_export(toy_effect *toy, const char *path);
bool toy_read_folder(toy_effect *toy, const char *path, const char *const *names);
/* The tab that a file of that name holds, or TABS. */
uint32_t tab_in_file(const char *name, size_t length);

#endif
