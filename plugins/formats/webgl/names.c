/* Names that mean one thing in WebGL or old OpenGL, and another to Vulkan. */
#include "webgl/translate.h"

/* Keywords of Vulkan's GLSL that were free names in GLSL 1.20 or GLSL ES. */
static const char keywords[] =
    "buffer shared sampler samplerShadow patch sample subroutine common partition active filter "
    "resource coherent restrict readonly writeonly input output superp atomic_uint subpassInput "
    "texture1D texture1DArray texture2D texture2DArray texture2DRect texture3D textureBuffer "
    "textureCube image1D image2D image3D imageBuffer imageCube texture";

/* Likewise, but a shader can also use these as qualifiers, and then another word follows. */
static const char qualifiers[] = "precise flat smooth noperspective";

static const struct {
    const char *old, *now;
} spellings[] = {
    {"texture2D texture3D textureCube", "texture"},
    {"texture2DLod texture2DLodEXT texture3DLod textureCubeLod textureCubeLodEXT", "textureLod"},
    {"texture2DGradEXT texture2DGradARB textureCubeGradEXT", "textureGrad"},
    {"texture2DProj", "textureProj"},
    {"texture2DRect", "gobo_texture_rect"},
};

/* Built-in functions that files define for themselves, because their own host lacks them or lets
 * them be replaced. Vulkan's GLSL allows new overloads, but no second function of one signature. */
typedef enum clash {
    ALWAYS,    /* the file's host did not have the function */
    OF_FLOATS, /* where all parameters have one type of floats; other overloads are new */
    OF_EITHER, /* likewise, or of integers, which old hosts lacked */
} clash;

static const struct {
    const char *name;
    clash when;
    uint32_t arity; /* 0: any */
} built_ins[] = {
    {"abs", OF_EITHER, 1},
    {"sign", OF_EITHER, 1},
    {"min", OF_EITHER, 2},
    {"max", OF_EITHER, 2},
    {"clamp", OF_EITHER, 3},
    {"distance", OF_FLOATS, 2},
    {"length", OF_FLOATS, 1},
    {"normalize", OF_FLOATS, 1},
    {"mod", OF_FLOATS, 2},
    {"fract", OF_FLOATS, 1},
    {"mix", OF_FLOATS, 3},
    {"smoothstep", OF_FLOATS, 3},
    {"reflect", OF_FLOATS, 2},
    {"radians", OF_FLOATS, 1},
    {"degrees", OF_FLOATS, 1},
    {"round", ALWAYS, 1},
    {"roundEven", ALWAYS, 1},
    {"trunc", ALWAYS, 1},
    {"sinh", ALWAYS, 1},
    {"cosh", ALWAYS, 1},
    {"tanh", ALWAYS, 1},
    {"asinh", ALWAYS, 1},
    {"acosh", ALWAYS, 1},
    {"atanh", ALWAYS, 1},
    {"isnan", ALWAYS, 1},
    {"isinf", ALWAYS, 1},
    {"modf", ALWAYS, 2},
    {"inverse", ALWAYS, 1},
    {"transpose", ALWAYS, 1},
    {"determinant", ALWAYS, 1},
    {"outerProduct", ALWAYS, 2},
    {"fma", ALWAYS, 3},
    {"frexp", ALWAYS, 2},
    {"ldexp", ALWAYS, 2},
    {"bitCount", ALWAYS, 1},
    {"bitfieldReverse", ALWAYS, 1},
    {"bitfieldExtract", ALWAYS, 3},
    {"bitfieldInsert", ALWAYS, 4},
    {"findLSB", ALWAYS, 1},
    {"findMSB", ALWAYS, 1},
    {"packUnorm4x8", ALWAYS, 1},
    {"unpackUnorm4x8", ALWAYS, 1},
    {"packSnorm4x8", ALWAYS, 1},
    {"unpackSnorm4x8", ALWAYS, 1},
    {"uaddCarry", ALWAYS, 3},
    {"umulExtended", ALWAYS, 4},
    {"noise1", ALWAYS, 0},
    {"noise2", ALWAYS, 0},
    {"noise3", ALWAYS, 0},
    {"noise4", ALWAYS, 0},
    {"texture", ALWAYS, 0},
    {"textureGather", ALWAYS, 0},
    {"texture2D", ALWAYS, 0},
    {"texture2DLod", ALWAYS, 0},
    {"texture3D", ALWAYS, 0},
    {"textureCube", ALWAYS, 0},
    {"texture2DRect", ALWAYS, 0},
};
_Static_assert(GOBO_COUNT(built_ins) <= sizeof((translator *)0)->own_functions, "");

enum {
    MOST_ARITY = 7
};

static uint32_t find_built_in(const token *name)
{
    for (uint32_t i = 0; i < GOBO_COUNT(built_ins); i++)
        if (is(name, built_ins[i].name))
            return i;
    return WEB_NONE;
}

static uint32_t arity_of(token *name)
{
    uint32_t arity = 1;
    for (token *t = expression_end(name + 2); is(t, ",") && arity < MOST_ARITY; arity++)
        t = expression_end(t + 1);
    return arity;
}

/* The type that all of a function's parameters have, or NULL. */
static const token *common_type(token *name)
{
    const token *type = NULL;
    for (token *t = name + 1; t == name + 1 || is(t, ","); t = expression_end(t)) {
        for (t++; is_among(t, "const in");)
            t++;
        if (type && !is(t, type->text))
            return NULL;
        type = t;
    }
    return type;
}

static void rename_token(translator *tr, token *t)
{
    edit(tr, t, "%s_gobo", t->text);
}

/* Calls go to the file's own function from the end of its declaration on. */
static void declare_function(translator *tr, token *name)
{
    uint32_t index = find_built_in(name), arity = arity_of(name);
    if (index == WEB_NONE || (built_ins[index].arity && built_ins[index].arity != arity))
        return;
    const token *type = common_type(name);
    clash when = built_ins[index].when;
    if (when == ALWAYS || (type && is_among(type, "float vec2 vec3 vec4"))) {
        rename_token(tr, name);
        tr->own_functions[index] |= (uint8_t)(1u << arity);
    } else if (when == OF_EITHER && type && is_among(type, "int ivec2 ivec3 ivec4")) {
        /* The built-in does the same, and calls with floats still need it. */
        rename_token(tr, name);
    }
}

/* Whether it was a call that needs another name. */
static bool translate_call(translator *tr, token *name)
{
    uint32_t index = find_built_in(name);
    if (index != WEB_NONE && tr->own_functions[index] & 1u << arity_of(name)) {
        rename_token(tr, name);
        return true;
    }
    for (uint32_t i = 0; i < GOBO_COUNT(spellings); i++) {
        if (is_among(name, spellings[i].old)) {
            name->out = spellings[i].now;
            return true;
        }
    }
    return is(name, "texture");
}

void translate_names(translator *tr, token *first, const token *end, token *function)
{
    for (token *t = first; t < end; t++) {
        if (!is_word(t) || (is(t + 1, "(") && translate_call(tr, t)))
            continue;
        if (is(t, "gl_FragColor"))
            t->out = "gobo_result";
        else if (is_among(t, keywords) || (is_among(t, qualifiers) && !is_word(t + 1)))
            rename_token(tr, t);
    }
    if (function)
        declare_function(tr, function);
}
