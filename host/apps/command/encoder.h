/* Saves pictures on other threads while the next ones render. */
#ifndef GOBO_APPS_COMMAND_ENCODER_H
#define GOBO_APPS_COMMAND_ENCODER_H

#include <gobo/image.h>
#include <gobo/system.h>

typedef struct gobo_encoder gobo_encoder;

/* With one thread, pictures are written in the order given. `depth` is that of a PNG. */
gobo_encoder *gobo_encoder_create(uint32_t threads, uint32_t depth, gobo_error *error);
/* Finishes the pictures that are being written, and drops the rest. Accepts NULL. */
void gobo_encoder_destroy(gobo_encoder *encoder);

/* Copies the picture, and waits only while too many others do. The path "-" is raw pixels on
 * standard output; a NULL one fails the encoder as out of memory. */
void gobo_encoder_add(gobo_encoder *encoder, const char *path, const gobo_image *picture);
/* Likewise for channels, whose values `fill` writes before this returns. Their names and attributes
 * must last until they have been written. */
void gobo_encoder_add_channels(gobo_encoder *encoder, const char *path,
                               const gobo_channels *channels,
                               void (*fill)(void *user, float *values), void *user);
/* False once any picture has failed. With `wait`, all have been written when this returns. */
bool gobo_encoder_check(gobo_encoder *encoder, bool wait, gobo_error *error);
/* Writes the pictures that it has, and takes no more. Any thread can call it. */
void gobo_encoder_drain(gobo_encoder *encoder);

#endif
