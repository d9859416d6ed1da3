// Rings that spread over the picture, written as for Shadertoy.
uniform float speed = 1.5;       // [0, 10] Rings per second
uniform float height = 0.01;     // [0, 0.1] How far a ring shifts the picture
uniform vec2 centre = vec2(0.5); // Where they start

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 uv = fragCoord / iResolution.xy;
    vec2 away = (uv - centre) * vec2(iResolution.x / iResolution.y, 1.0);
    float wave = sin(6.2831853 * (8.0 * length(away) - speed * iTime));
    fragColor = texture(iChannel0, uv + height * wave * away / max(length(away), 0.05));
}
