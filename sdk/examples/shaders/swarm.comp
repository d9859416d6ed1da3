// A swarm that chases a moving point, as a simulation whose rows the task `sprites` draws.
#pragma stage after_transparent
#include <gobo/noise.glsl>
#include <gobo/sprite.glsl>

uniform vec3 home = vec3(0.0, 3.0, 14.0); // The middle of the point's path
uniform float pull = 3.0;                 // [0, 50] How strongly they are drawn to it

struct bee { vec3 position; float age; vec3 velocity; };
layout(std430, binding = 0) buffer Bees { bee bees[4096]; };
layout(std430, binding = 1) writeonly buffer Sprites { gobo_sprite sprites[4096]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    bee b = bees[i];
    vec3 own = gobo_white_noise(ivec2(i, 0), 0) - 0.5;
    if (b.age == 0.0)
        b = bee(gobo_to_world(home) + 3.0 * own, 1e-3, 6.0 * own.yzx);
    vec3 goal = gobo_to_world(home) + sin(gobo_frame.time * vec3(1.0, 1.7, 0.6));
    b.velocity += (goal - b.position) * (pull * (1.0 + own.x) * gobo_frame.delta);
    b.position += b.velocity * gobo_frame.delta;
    bees[i] = b;
    sprites[i] = gobo_sprite(b.position, 0.04, vec4(1.0, 0.7, 0.2, 1.0), 0.0, 0.0);
}
