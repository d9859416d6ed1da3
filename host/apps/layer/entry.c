/* What the loader calls, and what the whole process shares. */
#include "layer/layer.h"

#include "command/messages.h"

#include <gobo/launch.h>

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* The loader gives a layer no context, so these are global. The library is never unloaded. */
static struct {
    gobo_lock *lock; /* guards the rest */
    gobo_layer_record *records;
    gobo_error last_said;
    bool has_read, is_right;
    gobo_options options;
    gobo_arena words;
} layer;

__attribute__((constructor)) static void make_lock(void)
{
    layer.lock = gobo_lock_create();
}

void gobo_layer_add(gobo_layer_record *record)
{
    gobo_lock_take(layer.lock);
    record->next = layer.records;
    layer.records = record;
    gobo_lock_give(layer.lock);
}

static void *look_up(uint32_t kind, const void *owner, uint64_t handle, bool removes)
{
    gobo_lock_take(layer.lock);
    gobo_layer_record **link = &layer.records;
    while (*link && ((*link)->kind != kind || (*link)->owner != owner ||
                     (handle != GOBO_LAYER_ANY && (*link)->handle != handle)))
        link = &(*link)->next;
    gobo_layer_record *found = *link;
    if (found && removes)
        *link = found->next;
    gobo_lock_give(layer.lock);
    return found;
}

void *gobo_layer_find(uint32_t kind, const void *owner, uint64_t handle)
{
    return look_up(kind, owner, handle, false);
}

void *gobo_layer_take(uint32_t kind, const void *owner, uint64_t handle)
{
    return look_up(kind, owner, handle, true);
}

void gobo_layer_give_up(const gobo_error *why)
{
    gobo_lock_take(layer.lock);
    bool repeats = strcmp(layer.last_said.message, why->message) == 0;
    layer.last_said = *why;
    gobo_lock_give(layer.lock);
    gobo_error message = *why;
    gobo_error_prepend(&message, "the program runs without effects: ");
    if (!repeats)
        gobo_print_log(NULL, GOBO_LOG_ERROR, message.message);
}

/* The program's locale may write numbers with a comma. */
static bool parse_options(char **words, gobo_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(plain);
    bool parsed = gobo_options_parse(&layer.options, words, error);
    uselocale(before);
    if (plain)
        freelocale(plain);
    return parsed;
}

static bool read_options(gobo_error *error)
{
    const char *text = getenv(GOBO_LAYER_OPTIONS);
    char **words = gobo_words_split(&layer.words, text ? text : "", error);
    layer.options.command = GOBO_COMMAND_RUN;
    if (!words || !parse_options(words, error))
        return false;
    if (layer.options.program)
        return gobo_error_as(error, BAD_VALUE, "'%s' is no option", *layer.options.program);
    gobo_hotkeys keys;
    return gobo_hotkeys_read(&layer.options, &keys, error);
}

const gobo_options *gobo_layer_options(void)
{
    gobo_error error = {""};
    gobo_lock_take(layer.lock);
    bool first = !layer.has_read;
    if (first)
        layer.is_right = read_options(&error) || gobo_error_prefix(&error, GOBO_LAYER_OPTIONS ": ");
    layer.has_read = true;
    gobo_lock_give(layer.lock);
    if (first && !layer.is_right)
        gobo_layer_give_up(&error);
    return layer.is_right ? &layer.options : NULL;
}

/* A function that the layers below lack stays missing. */
static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction below, const gobo_layer_hook *hooks,
                                    const char *name)
{
    for (; below && hooks->name; hooks++)
        if (strcmp(hooks->name, name) == 0)
            return hooks->function;
    return below;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle,
                                                                    const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    const gobo_layer_device *device =
        gobo_layer_find(GOBO_LAYER_DEVICE, NULL, gobo_layer_key(handle));
    PFN_vkVoidFunction function =
        hook_over(device->next(handle, name), gobo_layer_device_hooks, name);
    return device->usable ? hook_over(function, gobo_layer_swapchain_hooks, name) : function;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle,
                                                                      const char *name)
{
    static const gobo_layer_hook own[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_function},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
        {"vkCreateInstance", (PFN_vkVoidFunction)gobo_layer_create_instance},
        {"vkCreateDevice", (PFN_vkVoidFunction)gobo_layer_create_device},
    };
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (strcmp(own[i].name, name) == 0)
            return own[i].function;
    const gobo_layer_instance *instance =
        handle ? gobo_layer_find(GOBO_LAYER_INSTANCE, NULL, gobo_layer_key(handle)) : NULL;
    return instance ? hook_over(instance->next(handle, name), gobo_layer_instance_hooks, name)
                    : NULL;
}

/* The manifest names this as vkNegotiateLoaderLayerInterfaceVersion. */
GOBO_API VKAPI_ATTR VkResult VKAPI_CALL gobo_layer_negotiate(VkNegotiateLayerInterface *loader);

VkResult gobo_layer_negotiate(VkNegotiateLayerInterface *loader)
{
    if (loader->loaderLayerInterfaceVersion < 2 || !layer.lock)
        return VK_ERROR_INITIALIZATION_FAILED;
    loader->loaderLayerInterfaceVersion = 2;
    loader->pfnGetInstanceProcAddr = get_instance_function;
    loader->pfnGetDeviceProcAddr = get_device_function;
    loader->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
