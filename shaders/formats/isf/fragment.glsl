// Goes before an ISF file's fragment shader. gl_FragColor becomes gobo_result.
#include <isf/inputs.glsl>

layout(location = 0) in vec2 isf_FragNormCoord;
layout(location = 0) out vec4 gobo_result;

void main()
{
    gobo_result = vec4(0.0);
    gobo_main();
}

#define main gobo_main
