// Goes before both of an ISF file's shaders: the variables and functions of its specification.
#include <webgl/inputs.glsl>

#define GOBO_GL_VERSION 330

int PASSINDEX = gobo_pass_number;
vec2 RENDERSIZE = gobo_target_size;
float TIME = gobo_frame.time;
int FRAMEINDEX = gobo_frame_number;
float TIMEDELTA = FRAMEINDEX == 0 ? 0.0 : gobo_frame.delta;
vec4 DATE = vec4(gobo_year, 1.0, 1.0, gobo_time_of_day);

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return gobo_texture_rect(image, pixel); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }

// Files converted from Shadertoy pass a bias. These images have no mips for it to choose from.
vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) { return IMG_PIXEL(image, pixel); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return texture(image, uv); }

#define IMG_THIS_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define IMG_THIS_NORM_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)

// The names in ISF 1.
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit

void gobo_main();
