/* Compiles each of Shadertoy's tabs, behind the Common one, into a pass. */
#include "tabs.h"

#include <stdlib.h>

enum {
    CUBE_SIZE = 1024
};

const char *const tab_names[TABS] = {"Common",   "Buffer A", "Buffer B", "Buffer C",
                                     "Buffer D", "Cube A",   "Image"};

/* Shaders copied from other players often declare these themselves. */
static const web_dialect dialect = {
    .provided = "iResolution iTime iTimeDelta iFrame iFrameRate iMouse iDate iSampleRate "
                "iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 iChannel3"};

uint32_t tab_named(const char *name, size_t length)
{
    static const char *const spellings[TABS] = {"common",       "buffera bufa", "bufferb bufb",
                                                "bufferc bufc", "bufferd bufd", "cubea cubemapa",
                                                "image"};
    char plain[16] = "";
    size_t used = 0;
    for (size_t i = 0; i < length && used < sizeof plain - 1; i++)
        if (!strchr(" _-", name[i]))
            plain[used++] =
                (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    uint32_t index = 0;
    while (index < TABS && !web_find_word(spellings[index], plain))
        index++;
    return index;
}

uint32_t channels_named_in(const char *code)
{
    static const char stem[] = "iChannel";
    uint32_t channels = 0;
    for (const char *at = code; (at = strstr(at, stem));) {
        at += strlen(stem);
        /* iChannelResolution tells of them all, and a macro can paste any number on. */
        bool is_one = *at >= '0' && *at < '0' + CHANNELS;
        channels |= is_one ? 1u << (*at - '0') : (1u << CHANNELS) - 1;
    }
    return channels;
}

static const char *sampler_type(const channel *wired)
{
    if (wired->kind == CHANNEL_CUBE || (wired->kind == CHANNEL_TAB && wired->index == TAB_CUBE_A))
        return "samplerCube";
    return wired->kind == CHANNEL_VOLUME ? "sampler3D" : "sampler2D";
}

static bool add_channels(toy_effect *toy, const toy_tab *tab, uint32_t named, web_pass *pass,
                         web_source *head)
{
    fx_text declarations = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < CHANNELS; i++) {
        const channel *wired = named & 1u << i ? &tab->channels[i] : &(channel){0};
        web_read read = {wired->kind ? channel_image(toy, tab, i) : WEB_BLACK,
                         (wired->is_nearest ? GOBO_SAMPLER_NEAREST : 0) |
                             (wired->repeats ? GOBO_SAMPLER_REPEAT : 0),
                         wired->uses_mips};
        uint32_t slot = web_add_read(toy->effect, pass, read);
        char name[16];
        snprintf(name, sizeof name, "iChannel%u", i);
        web_declare_sampler(&declarations, sampler_type(wired), name, slot);
        ok = slot != WEB_NONE;
    }
    fx_text_add(&declarations, "const bool GOBO_HAS_DATE = %s;", toy->has_date ? "true" : "false");
    return web_add_written(head, tab->path, &declarations) && ok;
}

/* Whether a call, from its opening bracket, has two arguments. */
static bool has_two_arguments(const char *call)
{
    int depth = 0, commas = 0;
    do {
        depth += (*call == '(') - (*call == ')');
        commas += *call == ',' && depth == 1;
    } while (*call && *++call && depth > 0);
    return commas == 1;
}

/* Whether code may use what only a fragment shader has. With no mips to choose from, texture()
 * does not, unless it is given a bias. */
static bool may_need_fragments(const char *code)
{
    static const char *const signs[] = {"dFd", "fwidth", "discard", "gl_", "GL_", "##"};
    for (uint32_t i = 0; i < GOBO_COUNT(signs); i++)
        if (strstr(code, signs[i]))
            return true;
    for (const char *at = code; (at = strstr(at, "texture")); at++) {
        const char *rest = at + strlen("texture");
        bool is_explicit = fx_take(&rest, "Lod") || fx_take(&rest, "Size");
        (void)fx_take(&rest, "2D");
        if (!is_explicit && !has_two_arguments(fx_skip_blanks(rest)))
            return true;
    }
    return web_find_word(code, "main");
}

static bool compile_tab(toy_effect *toy, uint32_t index)
{
    web_effect *effect = toy->effect;
    const toy_tab *common = &toy->tabs[TAB_COMMON], *own = &toy->tabs[index];
    web_pass pass = {tab_names[index],
                     index == TAB_IMAGE ? WEB_RESULT : web_find_image(effect, tab_names[index])};
    web_source body = {effect}, whole = {effect};
    bool ok = web_file_for(effect, own->path, own->text) != WEB_NONE &&
              (!common->text || web_add_text(&body, common->path, common->text)) &&
              web_add_text(&body, own->path, own->text) &&
              add_channels(toy, own, channels_named_in(body.text.bytes), &pass, &whole);
    /* As a compute shader, it can be fused with the passes around it. */
    bool computes = ok && toy->may_compute && !may_need_fragments(body.text.bytes);
    if (computes)
        fx_text_add(&whole.text, "\n#define GOBO_COMPUTES\n");
    ok = ok && web_add_built_in(&whole, "shader/shadertoy.glsl");
    if (ok) {
        effect->reads_mouse |= web_find_word(body.text.bytes, "iMouse") != NULL;
        fx_text_append(&whole.text, body.text.bytes, body.text.length);
        fx_text call = {0};
        fx_text_add(&call,
                    "void gobo_tab(inout vec4 gobo_color, vec2 gobo_at, vec3 gobo_origin, "
                    "vec3 gobo_ray) { %s; }",
                    index == TAB_CUBE_A ? "mainCubemap(gobo_color, gobo_at, gobo_origin, gobo_ray)"
                                        : "mainImage(gobo_color, gobo_at)");
        ok = web_add_written(&whole, own->path, &call) &&
             (computes ? web_compile_compute(&pass, &dialect, &whole)
                       : web_compile_pass(&pass, &dialect, NULL, &whole)) &&
             web_add_pass(effect, &pass);
    }
    free(body.text.bytes);
    free(whole.text.bytes);
    return ok;
}

bool toy_compile(toy_effect *toy)
{
    bool ok = true;
    for (uint32_t i = TAB_BUFFER_A; ok && i < TAB_IMAGE; i++) {
        bool is_cube = i == TAB_CUBE_A;
        web_image buffer = {tab_names[i], WEB_BUFFER, .is_persistent = true,
                            .format = is_cube ? GOBO_FORMAT_RGBA16F : GOBO_FORMAT_RGBA32F,
                            .cube_size = is_cube ? CUBE_SIZE : 0};
        ok = !toy->tabs[i].text || web_add_image(toy->effect, &buffer) != WEB_NONE;
    }
    for (uint32_t i = TAB_BUFFER_A; ok && i < TABS; i++)
        ok = !toy->tabs[i].text || compile_tab(toy, i);
    return ok;
}
