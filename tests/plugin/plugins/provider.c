/* A library with no task type. It offers an extension whose number is a hundred times its version.
 */
#include "recipe.h"

#include <gobo/sdk.h>

static int number(void)
{
    misbehave("call");
    return 100 * version;
}

static gobo_status open_provider(gobo_task *library)
{
    misbehave("open");
    return is("fails_open") ? gobo_fail(library, "it will not open") : GOBO_OK;
}

static void close_provider(gobo_task *library)
{
    (void)library;
    misbehave("close");
}

static const number_api table = {sizeof table, number};
static gobo_extension extension = {.size = sizeof extension, .table = &table};
static const char *const subjects_extension[] = {"test.subject/1", NULL};
static gobo_plugin plugin = {.size = sizeof plugin,
                             .name = "provider",
                             .version = version_text,
                             .open = open_provider,
                             .close = close_provider,
                             .extensions = GOBO_EXTENSIONS(&extension)};

const gobo_plugin *gobo_plugin_entry(uint32_t host_abi)
{
    extension.id = is("next_id") ? "test.number/2" : NUMBER_EXTENSION;
    plugin.required_extensions = is("needs_subject") ? subjects_extension : NULL;
    plugin.required_abi = is("newer_abi") ? host_abi + 1 : 0;
    return &plugin;
}
