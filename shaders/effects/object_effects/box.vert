#version 450
// Each of a box's twelve edges is a quad, a texel wider than the line so that it can be smooth.
#define CHOSEN_SLOT 3
#include <gobo/scene.glsl>

#include "box.glsl"
#include "chosen.glsl"

layout(location = 0) noperspective out float across; // texels from the line's middle

void main()
{
    const vec2 CORNERS[6] = vec2[](vec2(0, -1), vec2(1, -1), vec2(0, 1), vec2(0, 1), vec2(1, -1), vec2(1, 1));
    const float GUARD = 1.25;
    uint object = uint(gl_InstanceIndex);
    gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
    across = 0.0;
    if (!is_chosen(object) || gobo_object_is_hidden(object))
        return;

    int edge = gl_VertexIndex / 6, axis = edge / 4;
    vec4 ends[2];
    for (int end = 0; end < 2; end++) {
        vec3 corner = vec3(end, edge & 1, edge >> 1 & 1);
        corner = axis == 0 ? corner : axis == 1 ? corner.zxy : corner.yzx;
        ends[end] = gobo_camera.steady_view_projection * vec4(mix(gobo_object_min(object), gobo_object_max(object), corner), 1.0);
    }
    // The line is cut to the view first, so that both of its ends have a place on the screen.
    const vec4 PLANES[5] = vec4[](vec4(0, 0, -1, 0.999), vec4(1, 0, 0, GUARD), vec4(-1, 0, 0, GUARD),
                                  vec4(0, 1, 0, GUARD), vec4(0, -1, 0, GUARD));
    for (int i = 0; i < 5; i++) {
        vec2 inside = vec2(dot(PLANES[i], ends[0]), dot(PLANES[i], ends[1]));
        if (max(inside.x, inside.y) <= 0.0)
            return;
        vec4 cut = mix(ends[0], ends[1], inside.x / (inside.x - inside.y));
        ends[0] = inside.x < 0.0 ? cut : ends[0];
        ends[1] = inside.y < 0.0 ? cut : ends[1];
    }
    vec2 along = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) * size;
    if (dot(along, along) < 1e-6)
        return;
    along = normalize(along);
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    across = corner.y * (0.5 * width + 1.0);
    vec2 offset = vec2(-along.y, along.x) * across + along * (corner.x - 0.5) * width;
    vec4 end = corner.x == 0.0 ? ends[0] : ends[1];
    gl_Position = vec4(end.xyz / end.w + vec3(2.0 * offset / size, 0.0), 1.0);
}
