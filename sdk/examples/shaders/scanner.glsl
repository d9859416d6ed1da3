// Bands of light that travel away from the camera, as a compute shader.
uniform sampler2D depth;
uniform vec3 tint = vec3(0.1, 0.8, 1.0); // [color] Of the bands
uniform float spacing = 4.0;             // [0.01, 1000] From one band to the next

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    float screen_depth = depth_load(ivec2(uv * vec2(depth_size()))).x;
    float phase = fract(length(gobo_view_position(uv, screen_depth)) / spacing - gobo_frame.time);
    float band = screen_depth > 0.0 ? pow(phase, 16.0) : 0.0;
    result_store(gobo_pixel(), source_load(gobo_pixel()) + vec4(tint * band, 0.0));
}
