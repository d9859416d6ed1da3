/* The conformance suite's checks, in order, for `gobo check` to list and gobo-probe to run:
 * X(function, title). "gobo-probe check INDEX FILE DEVICE GRAPH FOLDER..." runs one, with "" for no
 * device or graph. */
#ifndef GOBO_APPS_PROBE_CHECKS_H
#define GOBO_APPS_PROBE_CHECKS_H

/* clang-format off */
#define GOBO_CHECKS(X)                                 \
    X(description, "description")                      \
    X(exports, "exports")                              \
    X(residency, "unique symbols and static TLS")      \
    X(access, "rendering and undeclared access")       \
    X(instances, "two instances")                      \
    X(record, "repeated record")                       \
    X(resize, "resize")                                \
    X(disabled, "disabled passes")                     \
    X(extremes, "parameter extremes")                  \
    X(swap, "swap")                                    \
    X(leaks, "leaks")                                  \
    X(validation, "Vulkan validation")
/* clang-format on */

#define GOBO_CHECK_ID(function, title) CHECK_##function,
typedef enum check_id {
    GOBO_CHECKS(GOBO_CHECK_ID) CHECK_COUNT
} check_id;

#endif
