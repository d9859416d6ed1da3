// A row of the buffer that the task `sprites` draws, in std430.
#ifndef GOBO_SPRITE_GLSL
#define GOBO_SPRITE_GLSL

struct gobo_sprite {
    vec3 position; // in the world; gobo_to_world converts from the scene's own coordinates
    float size;    // its height; 0: it is not drawn
    vec4 color;    // linear, with straight alpha
    float angle;   // radians, anticlockwise
    float cell;    // of the sheet, counted in rows from the top left
};

#endif
