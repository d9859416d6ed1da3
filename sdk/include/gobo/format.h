/* Texture formats, and names for what textures hold. */
#ifndef GOBO_FORMAT_H
#define GOBO_FORMAT_H

#include <stdint.h>

/* In graph files, each is spelled in lower case without its prefix. */
typedef uint32_t gobo_format;
enum {
    GOBO_FORMAT_DEFAULT, /* that of `like`, else RGBA16F */
    GOBO_FORMAT_R8,
    GOBO_FORMAT_RG8,
    GOBO_FORMAT_RGBA8,
    GOBO_FORMAT_RGBA8_SRGB,
    GOBO_FORMAT_BGRA8,
    GOBO_FORMAT_BGRA8_SRGB,
    GOBO_FORMAT_RGB10A2,
    GOBO_FORMAT_R16,
    GOBO_FORMAT_RG16,
    GOBO_FORMAT_RGBA16,
    GOBO_FORMAT_R16F,
    GOBO_FORMAT_RG16F,
    GOBO_FORMAT_RGBA16F,
    GOBO_FORMAT_R32F,
    GOBO_FORMAT_RG32F,
    GOBO_FORMAT_RGBA32F,
    GOBO_FORMAT_R11G11B10F,
    GOBO_FORMAT_R8UI,
    GOBO_FORMAT_R16UI,
    GOBO_FORMAT_R32UI,
    GOBO_FORMAT_RG32UI,
    GOBO_FORMAT_RGBA32UI,
    GOBO_FORMAT_D16,
    GOBO_FORMAT_D32F,
    GOBO_FORMAT_D32F_S8,
    GOBO_FORMAT_R32I,
    GOBO_FORMAT_RG32I,
    GOBO_FORMAT_RGBA32I,
};

/* Families of formats, for ports to accept. */
enum {
    GOBO_FORMATS_UNORM = 1 << 0,
    GOBO_FORMATS_UFLOAT = 1 << 1,
    GOBO_FORMATS_FLOAT = 1 << 2, /* signed */
    GOBO_FORMATS_UINT = 1 << 3,
    GOBO_FORMATS_DEPTH = 1 << 4,
    GOBO_FORMATS_SINT = 1 << 5,
    GOBO_FORMATS_COLOR = GOBO_FORMATS_UNORM | GOBO_FORMATS_UFLOAT | GOBO_FORMATS_FLOAT,
};

/* What the device can do with a format. Every format can be sampled unfiltered and copied. */
enum {
    GOBO_CAN_FILTER = 1 << 0,
    GOBO_CAN_STORE = 1 << 1,
    GOBO_CAN_TARGET = 1 << 2,
    GOBO_CAN_BLEND = 1 << 3,
};

/* Meanings. All colour is linear, with sRGB's primaries: the host encodes it for files and
 * windows. */
#define GOBO_MEANING_COLOR "color"
/* Light times the frame's pre_exposure, with premultiplied alpha. */
#define GOBO_MEANING_SCENE_COLOR "color.scene"
/* After the tone curve: 0 to 1, with premultiplied alpha. */
#define GOBO_MEANING_DISPLAY_COLOR "color.display"
/* 1 at the near plane, 0 at the far plane and where nothing was drawn. */
#define GOBO_MEANING_SCREEN_DEPTH "depth.screen"
/* Distance in front of the camera's plane, in the scene's units. */
#define GOBO_MEANING_VIEW_DEPTH "depth.view"
/* xyz: the signed shading normal in world space, or zero where nothing was drawn. */
#define GOBO_MEANING_WORLD_NORMAL "normal.world"
/* xy: this frame's UV minus last frame's, without jitter. Zero where nothing was drawn. */
#define GOBO_MEANING_VELOCITY "velocity"
/* x: the object's index plus one, or zero. */
#define GOBO_MEANING_ID "id"
/* rgb: base colour. */
#define GOBO_MEANING_ALBEDO "color.albedo"
/* r: baked occlusion, g: perceptual roughness, b: metalness. */
#define GOBO_MEANING_MATERIAL "material"

#endif
