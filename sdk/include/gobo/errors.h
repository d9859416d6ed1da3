/* Error codes, which tasks and the embedding API share. */
#ifndef GOBO_ERRORS_H
#define GOBO_ERRORS_H

/* The kinds of failure. The wording of a message may change between releases, but these values do
 * not. Later releases may add more. */
enum {
    GOBO_ERROR_NONE = 0,             /* the message is empty */
    GOBO_ERROR_OTHER = 1,            /* none of the kinds below */
    GOBO_ERROR_UNKNOWN_NAME = 2,     /* no task, type, port, parameter or the like has the name */
    GOBO_ERROR_DUPLICATE = 3,        /* a name or a place is taken already */
    GOBO_ERROR_WRONG_KIND = 4,       /* the thing exists, but has another type, format or size */
    GOBO_ERROR_BAD_VALUE = 5,        /* an argument or a setting is invalid or out of range */
    GOBO_ERROR_MISSING = 6,          /* a required input, argument or extension was not given */
    GOBO_ERROR_CYCLE = 7,            /* things depend on each other, or on what comes later */
    GOBO_ERROR_MALFORMED = 8,        /* a file is damaged, or breaks the rules of its format */
    GOBO_ERROR_UNSUPPORTED = 9,      /* valid, but beyond this version of Gobo or this device */
    GOBO_ERROR_NOT_FOUND = 10,       /* a file or a folder does not exist */
    GOBO_ERROR_NOT_ALLOWED = 11,     /* a file may not be read or written */
    GOBO_ERROR_WOULD_OVERWRITE = 12, /* writing would destroy a file that must be kept */
    GOBO_ERROR_LIMIT = 13,           /* a documented limit of size, count or nesting is passed */
    GOBO_ERROR_MEMORY = 14,          /* out of memory, on the host or on the device */
    GOBO_ERROR_SYSTEM = 15,          /* the operating system failed a call, as on a full disk */
    GOBO_ERROR_DEVICE = 16,          /* there is no usable Vulkan device, or a Vulkan call failed */
    GOBO_ERROR_VALIDATION = 17,      /* the Vulkan validation layer found a fault */
    GOBO_ERROR_PLUGIN_FAILED = 18,   /* a task reported a failure */
    GOBO_ERROR_PLUGIN_REFUSED = 19,  /* a library is no usable plugin, or did not pass its trial */
    GOBO_ERROR_PLUGIN_MISUSE = 20,   /* a task broke a rule of the SDK */
    GOBO_ERROR_WRONG_PHASE = 21,     /* the call is not allowed now, or on this thread */
    GOBO_ERROR_TIMEOUT = 22,         /* something did not finish in time */
};

#endif
