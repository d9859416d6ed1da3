/* Reads a list of pictures on other threads, a little ahead of the one that is wanted. */
#ifndef GOBO_APPS_COMMAND_DECODER_H
#define GOBO_APPS_COMMAND_DECODER_H

#include <gobo/image.h>
#include <gobo/system.h>

typedef struct gobo_decoder gobo_decoder;

/* The paths must outlive it. */
gobo_decoder *gobo_decoder_create(const char *const *paths, uint32_t count, gobo_error *error);
void gobo_decoder_destroy(gobo_decoder *decoder); /* accepts NULL */

/* As gobo_image_import. Each call must name a later picture than the one before. */
bool gobo_decoder_take(gobo_decoder *decoder, uint32_t index, gobo_image *picture,
                       gobo_error *error);

#endif
