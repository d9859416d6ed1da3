/* A test makes a new build of a fixture by overwriting `recipe` in its file, with no compiler.
 * The recipe holds a version and one trait. */
#ifndef GOBO_TESTS_RECIPE_H
#define GOBO_TESTS_RECIPE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The extension that provider.c offers, and subject.c can use. */
#define NUMBER_EXTENSION "test.number/1"
typedef struct number_api {
    uint32_t size;
    int (*number)(void);
} number_api;

static const volatile char recipe[] = "recipe:00001:sound                   ";

static char trait[sizeof recipe], version_text[16];
static int version;

static inline bool is(const char *name)
{
    return strcmp(trait, name) == 0;
}

static bool does(const char *action, const char *place)
{
    size_t length = strlen(action);
    return strncmp(trait, action, length) == 0 && trait[length] == '_' &&
           strcmp(trait + length + 1, place) == 0;
}

/* For traits such as "crash_PLACE". */
static void misbehave(const char *place)
{
    if (does("crash", place))
        raise(SIGSEGV);
    if (does("stop", place))
        raise(SIGSTOP);
    if (does("exit", place))
        exit(0);
    if (does("quick_exit", place))
        quick_exit(0);
    if (does("raw_exit", place))
        _exit(0);
    while (does("hang", place))
        pause();
}

__attribute__((constructor)) static void read_recipe(void)
{
    char text[sizeof recipe], *rest;
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = recipe[i];
    version = (int)strtol(strchr(text, ':') + 1, &rest, 10);
    snprintf(version_text, sizeof version_text, "1.%d", version);
    memcpy(trait, rest + 1, strcspn(rest + 1, " "));
    misbehave("constructor");
}

#endif
