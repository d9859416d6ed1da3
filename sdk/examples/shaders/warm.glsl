// Warmer or cooler light, as a function of one pixel.
uniform float warmth = 0.2; // [-1, 1] Towards amber, or below zero towards blue

vec4 shade(vec4 color)
{
    return vec4(color.rgb * vec3(1.0 + warmth, 1.0, 1.0 - warmth), color.a);
}
