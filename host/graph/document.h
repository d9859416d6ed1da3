/* A graph as its user wrote it: names and text, with nothing checked against task types.
 * Names are compared with gobo_text_equal. A document owns all its strings. */
#ifndef GOBO_GRAPH_DOCUMENT_H
#define GOBO_GRAPH_DOCUMENT_H

#include "base/error.h"
#include "base/memory.h"

#include <gobo/gpu.h>

enum {
    GOBO_LONGEST_NAME = 255,
    GOBO_MOST_ENTRIES = 100000, /* and as many textures */
    GOBO_FARTHEST_OFFSET = 1000000,
    GOBO_MOST_WIRES = 256,    /* of one task */
    GOBO_MOST_PARAMS = 16384, /* set on one task, with those that it no longer has */
    GOBO_MOST_KEYS = 16384,   /* of one task, or of the camera */
};

/* A wire (port, source), a parameter (name, value as typed) or a key (keys.h). */
typedef struct gobo_setting {
    char *name, *text;
    /* A build has accepted it before. If it stops fitting its task, as when a plugin renames the
     * parameter, it is then no error: it stays, and applies again once it fits. */
    bool accepted;
    bool unused;  /* it does not fit the running task; saved files say so */
    uint8_t ease; /* of a key */
} gobo_setting;

typedef GOBO_ARRAY(gobo_setting) gobo_settings;

/* A task, or a stage. A stage has no type, and one input, "input": the colour on arrival. Its name
 * is a source for later tasks: that colour, after the tasks inserted there. */
typedef struct gobo_entry {
    /* Unique in its renderer, and kept through copies and edits, so that builds can carry a task's
     * instance and history over. 0 until the renderer takes the document. */
    uint32_t id;
    char *name;
    char *type;
    /* Of a task inserted at a stage. It runs there, by its type's priority and then in the order
     * of the entries. "" is its type's usual stage. NULL: it runs where it stands. */
    char *stage;
    bool has_priority; /* then `priority` replaces its type's */
    int32_t priority;
    bool disabled;
    gobo_settings inputs, params, keys;
    /* The plugin that had its type when the file was saved, unless that came with Gobo. Each may be
     * NULL. They serve only to tell the user what is missing. */
    char *plugin, *version, *url;
    float offset[2]; /* of its box in an editor, from where that would lay it out */
} gobo_entry;

typedef struct gobo_graph_texture {
    gobo_texture_desc desc; /* `like` and `data` are unset */
    char *file;             /* a picture that it holds, or NULL */
    bool has_clear;         /* the user gave its clear value, so it need not be written */
} gobo_graph_texture;

typedef struct gobo_document {
    char *path;   /* the file that it came from, or NULL */
    char *text;   /* what that file held */
    char *folder; /* what its paths are relative to; NULL: the working folder */
    GOBO_ARRAY(gobo_graph_texture) textures;
    GOBO_ARRAY(gobo_entry) entries;
    char *output;                    /* a source; NULL: default_color */
    char *scene_color, *scene_depth; /* textures' names; NULL: the default ones */
    bool fallback_sun;               /* a scene with no light gets a sun */
    gobo_settings camera_keys;
    char *packed;       /* of a step to undo, which never changes: as a journal has it, or NULL */
    gobo_settings view; /* programs' notes; builds ignore them */
} gobo_document;

gobo_document *gobo_document_create(void);                        /* NULL if memory ran out */
gobo_document *gobo_document_copy(const gobo_document *document); /* likewise */
void gobo_document_destroy(gobo_document *document);              /* accepts NULL */

gobo_entry *gobo_document_find(const gobo_document *document, const char *name); /* or NULL */
const gobo_graph_texture *gobo_document_find_texture(const gobo_document *document,
                                                     const char *name);
/* The setting with that spelling, or else one that differs in letter case, or NULL. */
gobo_setting *gobo_settings_named(const gobo_settings *settings, const char *name);
const char *gobo_settings_find(const gobo_settings *settings, const char *name); /* its text */
bool gobo_settings_copy(gobo_settings *copy, const gobo_settings *settings);     /* appends */
void gobo_settings_free(gobo_settings *settings);
/* Adds a setting that is not there yet. False if memory ran out. */
bool gobo_settings_append(gobo_settings *settings, const char *name, const char *text);
/* Replaces the setting with exactly that spelling, since two parameters may differ only in case, or
 * adds one. NULL removes it. False if memory ran out. */
bool gobo_settings_put(gobo_settings *settings, const char *name, const char *text);

/* An entry's wires, parameters and keys, as one list. */
static inline uint32_t gobo_entry_setting_count(const gobo_entry *entry)
{
    return entry->inputs.count + entry->params.count + entry->keys.count;
}

static inline gobo_setting *gobo_entry_setting(const gobo_entry *entry, uint32_t index)
{
    if (index < entry->inputs.count)
        return &entry->inputs.items[index];
    index -= entry->inputs.count;
    return index < entry->params.count ? &entry->params.items[index]
                                       : &entry->keys.items[index - entry->params.count];
}

/* Puts a copy of `entry` at `index`, and returns it. NULL if memory ran out. */
gobo_entry *gobo_document_insert(gobo_document *document, uint32_t index, const gobo_entry *entry);
void gobo_document_remove(gobo_document *document, gobo_entry *entry);
/* Appends a copy. False if memory ran out. */
bool gobo_document_add_texture(gobo_document *document, const gobo_graph_texture *texture);
void gobo_document_remove_texture(gobo_document *document, const gobo_graph_texture *texture);
/* Whether the note by that name holds a path. */
bool gobo_note_is_path(const char *name);

/* Gives each task the id of the one in `old` that has its name and type, and marks the settings
 * that were accepted there. False if memory ran out. */
bool gobo_document_inherit(gobo_document *document, const gobo_document *old);

/* Gives a document that has none its path, and that path's folder. False if memory ran out. */
bool gobo_document_set_path(gobo_document *document, const char *path);

/* These two return `path` or text in `arena`, or NULL if memory ran out. */
/* A path of the document's, as seen from the working folder. If it leads nowhere but is the name of
 * an installed effect, that effect's path. */
const char *gobo_document_resolve(const gobo_document *document, const char *path,
                                  gobo_arena *arena);
/* `path`, which is relative to the folder `from`, as seen from `to`. NULL is the working folder.
 * The name of an installed effect stays as it is. */
const char *gobo_path_rebase(gobo_arena *arena, const char *path, const char *from, const char *to);

/* Replaces a string on the heap with a copy of `text`, or NULL. False if memory ran out. */
bool gobo_text_assign(char **slot, const char *text);
/* Whether a task, stage or texture can have this name. It can hold dots, as a type's id can: the
 * port of a source is what follows the last one. */
bool gobo_name_check(const char *name, gobo_error *error);

#endif
