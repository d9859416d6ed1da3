// Goes before a GL Transition. `from`, `to` and `progress` are declared already.
#include <webgl/inputs.glsl>

#define GOBO_GL_ES 1
#define GOBO_GL_VERSION 100

float ratio = gobo_target_size.x / gobo_target_size.y;

vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }

vec4 transition(vec2 uv);

layout(location = 0) out vec4 gobo_result;

void main()
{
    gobo_result = transition(gl_FragCoord.xy / gobo_target_size);
}
