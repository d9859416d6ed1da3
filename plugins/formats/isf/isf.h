/* Reading the JSON comment that an ISF file starts with. */
#ifndef ISF_H
#define ISF_H

#include "webgl/source.h"

#include <jansson.h>

typedef struct isf_file {
    web_effect *effect;
    const char *path, *text;
    json_t *header;
    web_pass shared;      /* the reads and shaders, which all passes have in common */
    fx_text declarations; /* GLSL, of the inputs and images */
} isf_file;

/* header.c. Fails the task, with the first line that has `subject` in quotes. Returns false. */
bool isf_refuse(const isf_file *file, const char *subject, const char *problem);
/* A copy of a string that names a variable, or NULL once it has refused it. */
const char *isf_name(const isf_file *file, const char *key, const char *name);
/* Files write numbers and truth as either, and as strings too. */
bool isf_number(const json_t *value, double *number);
/* Makes an image readable under a name. `type` is GLSL's. */
bool isf_declare_image(isf_file *file, const char *type, const char *name, uint32_t image);

/* inputs.c: INPUTS and IMPORTED. */
bool isf_read_inputs(isf_file *file);
/* passes.c: PASSES and PERSISTENT_BUFFERS. It adds the passes, still without shaders. */
bool isf_read_passes(isf_file *file);

#endif
