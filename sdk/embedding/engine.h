/* Stands for an engine's renderer: it draws a chequered floor into the program's image, with a
 * depth buffer that is 0 at the near plane. */
#ifndef ENGINE_H
#define ENGINE_H

#include "program.h"

#define ENGINE_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct engine {
    program own;
    VkImage depth;
    VkImageView views[2]; /* of the colour and the depth */
    VkPipelineLayout layout;
    VkPipeline pipeline;
    struct {
        float view[16], projection[16];
    } camera;
} engine;

void engine_open(engine *self);
/* Leaves both images in their layouts as attachments. */
void engine_draw(const engine *self, VkCommandBuffer commands);
void engine_close(engine *self);

#endif
