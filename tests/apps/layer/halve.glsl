// Halves red. It multiplies by alpha, so that a swapchain's meaningless alpha would show.
uniform float share = 0.5;

void main()
{
    vec4 color = source_load(gobo_pixel());
    result_store(gobo_pixel(), color * vec4(share, 1.0, 1.0, 1.0) * color.a);
}
