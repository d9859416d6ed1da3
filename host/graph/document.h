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
    GOBO_MOST_SETTINGS = 4096,  /* inputs, and parameters, of one task */
};

/* A wire (port, source) or a parameter (name, value as typed). */
typedef struct gobo_setting {
    char *name, *text;
} gobo_setting;

typedef GOBO_ARRAY(gobo_setting) gobo_settings;

/* A task, or a stage. A stage has no type, and one input, "input": the colour on arrival. Its name
 * is a source for later tasks: that colour, after the tasks inserted there. */
typedef struct gobo_entry {
    /* Unique in its renderer, and kept through copies and edits, so that builds can carry a task's
     * instance and history over. 0 until the renderer takes the document. */
    uint32_t id;
    uint32_t revision; /* a change makes a new instance */
    char *name;
    char *type;
    /* Of a task inserted at a stage. It runs there, by its type's priority and then in the order
     * of the entries. "" is its type's usual stage. NULL: it runs where it stands. */
    char *stage;
    bool has_priority; /* then `priority` replaces its type's */
    int32_t priority;
    bool disabled;
    gobo_settings inputs, params;
} gobo_entry;

typedef struct gobo_document {
    char *path;   /* the file that it came from, or NULL */
    char *text;   /* what that file held */
    char *folder; /* what its relative file parameters are relative to; NULL: the working folder */
    GOBO_ARRAY(gobo_texture_desc) textures; /* `like` and `data` are unset */
    GOBO_ARRAY(gobo_entry) entries;
    char *output;                    /* a source; NULL: default_color */
    char *scene_color, *scene_depth; /* textures' names; NULL: the default ones */
    bool fallback_sun;               /* a scene with no light gets a sun */
} gobo_document;

gobo_document *gobo_document_create(void);                        /* NULL if memory ran out */
gobo_document *gobo_document_copy(const gobo_document *document); /* likewise */
void gobo_document_destroy(gobo_document *document);              /* accepts NULL */

gobo_entry *gobo_document_find(const gobo_document *document, const char *name); /* or NULL */
const gobo_texture_desc *gobo_document_find_texture(const gobo_document *document,
                                                    const char *name);
const char *gobo_settings_find(const gobo_settings *settings, const char *name); /* or NULL */
/* NULL removes it. False if memory ran out. */
bool gobo_settings_put(gobo_settings *settings, const char *name, const char *text);

/* Puts a copy of `entry` at `index`, and returns it. NULL if memory ran out. */
gobo_entry *gobo_document_insert(gobo_document *document, uint32_t index, const gobo_entry *entry);
void gobo_document_remove(gobo_document *document, gobo_entry *entry);
/* Appends a copy. False if memory ran out. */
bool gobo_document_add_texture(gobo_document *document, const gobo_texture_desc *desc);

/* Replaces a string on the heap with a copy of `text`, or NULL. False if memory ran out. */
bool gobo_text_assign(char **slot, const char *text);
/* Whether a task, stage or texture can have this name. It can hold dots, as a type's id can: the
 * port of a source is what follows the last one. */
bool gobo_name_check(const char *name, gobo_error *error);

#endif
