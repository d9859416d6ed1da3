/* What the plugins in an editor say to gobo-frei0r, the child process that renders for them. The
 * two come from one build. Each request states all that its picture depends on, so that a new child
 * can take over from one that an effect has brought down. */
#ifndef GOBO_APPS_FREI0R_PROTOCOL_H
#define GOBO_APPS_FREI0R_PROTOCOL_H

#include <gobo/system.h>

enum {
    GOBO_SLIDERS = 4
};

enum { /* the texts of a request */
    GOBO_TEXT_EFFECT,
    GOBO_TEXT_SETTINGS,
    GOBO_TEXT_SLIDER, /* the parameter that each slider moves */
    GOBO_TEXTS = GOBO_TEXT_SLIDER + GOBO_SLIDERS
};

/* It is followed by its texts, each with a zero byte, and then by its pictures in RGBA8. */
typedef struct gobo_frei0r_request {
    uint64_t instance;
    gobo_stamp file;     /* of the effect */
    double time, period; /* in seconds; `period` is that between frames */
    double progress, sliders[GOBO_SLIDERS];
    int32_t number;
    uint32_t cut;
    uint32_t width, height;
    uint32_t inputs; /* 1 or 2. With 0, the instance has gone, and the answer has no picture */
} gobo_frei0r_request;

static inline size_t gobo_frei0r_picture_bytes(const gobo_frei0r_request *request)
{
    return (size_t)request->width * request->height * 4;
}

enum {
    GOBO_ANSWER_WARNING, /* another answer follows */
    GOBO_ANSWER_FAILED,
    GOBO_ANSWER_DONE, /* the next message is the picture */
};

typedef struct gobo_frei0r_answer {
    uint32_t kind;
    gobo_error text;
} gobo_frei0r_answer;

#endif
