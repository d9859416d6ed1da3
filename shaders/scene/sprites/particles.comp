#version 450
#include <gobo/blocks.glsl>
#include <gobo/noise.glsl>
#include <gobo/sprite.glsl>

layout(local_size_x = 64) in;

layout(set = 0, binding = 0, std430) writeonly buffer Sprites {
    gobo_sprite sprites[];
};

// The task's parameters, in their order.
layout(set = 0, binding = 1, std140) uniform Emitter {
    vec4 position, extent, velocity, gravity, spread, drag, turbulence, lifetime, variation, size;
    vec4 color, end_color, spin, burst, start, cycles, seed;
} emitter;

layout(push_constant) uniform Settings {
    float scale, cells;
};

const float TURN = 6.2831853;

uint draws = 0u;

// Three new numbers in [0, 1) for one life of this particle.
vec3 random(int life)
{
    return gobo_white_noise(ivec2(gl_GlobalInvocationID.x, life), int(uint(emitter.seed.x) * 8u + draws++));
}

// Spread evenly over a cone.
vec3 launch_velocity(vec2 noise)
{
    float speed = length(emitter.velocity.xyz);
    vec3 axis = speed > 0.0 ? emitter.velocity.xyz / speed : vec3(0.0, 1.0, 0.0);
    vec3 side = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    float along = mix(1.0, cos(radians(emitter.spread.x)), noise.x), around = TURN * noise.y;
    return speed * (axis * along + sqrt(max(1.0 - along * along, 0.0)) * (side * cos(around) + cross(axis, side) * sin(around)));
}

// The solution of x'' = gravity - drag x'. For little drag, a series keeps its precision.
vec3 flight(vec3 velocity, float age)
{
    float k = emitter.drag.x * age;
    float fall = k < 0.1 ? 0.5 - k / 6.0 + k * k / 24.0 : (k - 1.0 + exp(-k)) / (k * k);
    return velocity * (age * (1.0 - k * fall)) + emitter.gravity.xyz * (age * age * fall);
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= uint(sprites.length()))
        return;
    float phase = (1.0 - emitter.burst.x) * float(index) / float(sprites.length());
    float lives = (gobo_frame.time - emitter.start.x) / emitter.lifetime.x - phase;
    int life = int(floor(lives));
    vec3 kept = 1.0 - emitter.variation.x * random(life), noise = random(life);
    float age = fract(lives) * emitter.lifetime.x, share = fract(lives) / kept.z;
    bool alive = share < 1.0 && (emitter.cycles.x == 0.0 || (life >= 0 && float(life) < emitter.cycles.x));

    vec3 place = emitter.extent.xyz * (2.0 * random(life) - 1.0) + flight(launch_velocity(noise.xy) * kept.x, age);
    vec3 rate = 0.5 + random(life);
    place += emitter.turbulence.x * share * sin(TURN * (random(life) + rate * share));

    vec3 turning = 2.0 * random(life) - 1.0;
    gobo_sprite sprite;
    sprite.position = emitter.position.xyz + scale * place;
    sprite.size = alive ? scale * kept.y * mix(emitter.size.x, emitter.size.y, share) : 0.0;
    sprite.color = mix(emitter.color, emitter.end_color, min(share, 1.0));
    sprite.angle = emitter.spin.x > 0.0 ? 0.5 * TURN * turning.x + radians(emitter.spin.x) * turning.y * age : 0.0;
    sprite.cell = floor(min(share, 1.0) * cells);
    sprites[index] = sprite;
}
