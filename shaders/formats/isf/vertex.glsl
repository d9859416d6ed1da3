// Goes before an ISF file's vertex shader, which runs for the corners of two triangles.
#include <isf/inputs.glsl>

layout(location = 0) out vec2 isf_FragNormCoord;

void isf_vertShaderInit()
{
    const vec2 corners[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1),
                                   vec2(0, 1), vec2(1, 0), vec2(1, 1));
    isf_FragNormCoord = corners[gl_VertexIndex];
    gl_Position = vec4(isf_FragNormCoord * 2.0 - 1.0, 0.0, 1.0);
}

void main()
{
    isf_vertShaderInit();
    gobo_main();
    // OpenGL clips depth at -1, and Vulkan at 0.
    gl_Position.z = 0.5 * (gl_Position.z + gl_Position.w);
}

#define main gobo_main
