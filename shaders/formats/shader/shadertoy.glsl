// Goes before a Shadertoy tab: its inputs, by their names there. The channels are declared already,
// and gobo_tab() follows the user's code, since mainImage may be a macro.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>
#include <webgl/inputs.glsl>

#define GOBO_GL_ES 1
#define GOBO_GL_VERSION 300
#define HW_PERFORMANCE 1

// The host fuses a compute shader only if it can see what becomes of its sizes and its samplers.
#ifdef GOBO_COMPUTES
#define gobo_target_size vec2(gobo_result_size())
#define gobo_size_of(flat_map) vec3(textureSize(flat_map, 0), 1.0)
#else
layout(location = 0) out vec4 gobo_result;
vec3 gobo_size_of(sampler2D flat_map) { return vec3(textureSize(flat_map, 0), 1.0); }
vec3 gobo_size_of(samplerCube cube_map) { return vec3(textureSize(cube_map, 0), 1.0); }
vec3 gobo_size_of(sampler3D volume) { return vec3(textureSize(volume, 0)); }
#endif

vec3 iResolution = vec3(gobo_target_size, 1.0);
float iTime = gobo_frame.time;
float iTimeDelta = gobo_frame.delta;
float iFrameRate = gobo_frame.delta > 0.0 ? 1.0 / gobo_frame.delta : 60.0;
int iFrame = gobo_frame_number;
float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);
vec3 iChannelResolution[4] = vec3[](gobo_size_of(iChannel0), gobo_size_of(iChannel1),
                                    gobo_size_of(iChannel2), gobo_size_of(iChannel3));
vec4 iMouse = gobo_mouse;
vec4 iDate = GOBO_HAS_DATE ? vec4(gobo_year, 0.0, 1.0, gobo_time_of_day) : vec4(0.0);
float iSampleRate = 44100.0;

void gobo_tab(inout vec4 gobo_color, vec2 gobo_at, vec3 gobo_origin, vec3 gobo_ray);

#ifdef GOBO_COMPUTES
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, gobo_result_size())))
        return;
    vec4 color = vec4(0.0);
    gobo_tab(color, vec2(pixel) + 0.5, vec3(0.0), vec3(0.0));
    gobo_result_store(pixel, color);
}
#else
// Through this texel of the cube's face, by the table of cube map faces in OpenGL's specification.
vec3 gobo_cube_ray()
{
    vec2 p = gl_FragCoord.xy / gobo_target_size * 2.0 - 1.0;
    vec3 faces[6] = vec3[](vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y),
                           vec3(p.x, -1.0, -p.y), vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0));
    return normalize(faces[gobo_pass_number]);
}

void main()
{
    vec4 color = vec4(0.0);
    gobo_tab(color, gl_FragCoord.xy, vec3(0.0), gobo_cube_ray());
    gobo_result = color;
}
#endif

// A file that also runs in other players can have a main() of its own.
#define main gobo_unused_main
