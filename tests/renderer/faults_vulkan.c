/* Stands between the host and every function of vulkan_core.h that returns a VkResult. */
#include "faults.h"

#include <volk.h>

#include <stdatomic.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters and of arguments */
#define FALLIBLE(name, parameters, arguments) static _Atomic PFN_vkVoidFunction real_##name;
#include "fallible.inc"
#undef FALLIBLE

static PFN_vkGetInstanceProcAddr real_instance_lookup;
static _Atomic PFN_vkVoidFunction real_device_lookup, real_free;

static bool is_one_of(const char *call, const char *const *calls)
{
    while (*calls && strcmp(*calls, call) != 0)
        calls++;
    return *calls != NULL;
}

static VkResult outcome(const char *call, void *caller)
{
    static const char *const report_loss[] = {
        "vkQueueSubmit",     "vkQueueSubmit2",        "vkQueueWaitIdle",
        "vkDeviceWaitIdle",  "vkWaitSemaphores",      "vkGetSemaphoreCounterValue",
        "vkWaitForFences",   "vkGetQueryPoolResults", "vkAcquireNextImageKHR",
        "vkQueuePresentKHR", "vkGetFenceStatus",      NULL};
    bool can_lose = is_one_of(call, report_loss);
    bool strikes = faults_strike(call, can_lose, caller);
    if (can_lose && faults_device_is_lost())
        return VK_ERROR_DEVICE_LOST;
    return strikes ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
}

/* A device that is lost has stopped working, so the real one must have too. */
static _Atomic(VkDevice) latest_device;

static VkResult stop_if_lost(VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST)
        ((PFN_vkDeviceWaitIdle)real_vkDeviceWaitIdle)(latest_device);
    return result;
}

#define FALLIBLE(name, parameters, arguments)                                                      \
    static VKAPI_ATTR VkResult VKAPI_CALL failing_##name parameters                                \
    {                                                                                              \
        VkResult result = outcome(#name, FAULTS_CALLER);                                           \
        return result ? stop_if_lost(result) : ((PFN_##name)real_##name)arguments;                 \
    }
#include "fallible.inc"
#undef FALLIBLE
/* NOLINTEND(bugprone-macro-parentheses) */

static PFN_vkVoidFunction intercept(const char *call, PFN_vkVoidFunction real)
{
    static const struct {
        const char *name;
        _Atomic PFN_vkVoidFunction *real;
        PFN_vkVoidFunction failing;
    } known[] = {
#define FALLIBLE(name, parameters, arguments)                                                      \
    {#name, &real_##name, (PFN_vkVoidFunction)failing_##name},
#include "fallible.inc"
#undef FALLIBLE
    };
    for (size_t i = 0; real && i < sizeof known / sizeof *known; i++) {
        if (strcmp(known[i].name, call) == 0) {
            *known[i].real = real;
            return known[i].failing;
        }
    }
    return real;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *heap,
                                               VkDeviceMemory *memory)
{
    VkResult result = failing_vkAllocateMemory(device, info, heap, memory);
    if (result == VK_SUCCESS)
        faults_note(*memory, info->allocationSize, true, FAULTS_CALLER);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory,
                                          const VkAllocationCallbacks *heap)
{
    faults_forget(memory);
    ((PFN_vkFreeMemory)real_free)(device, memory, heap);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *call)
{
    latest_device = device;
    PFN_vkVoidFunction found =
        intercept(call, ((PFN_vkGetDeviceProcAddr)real_device_lookup)(device, call));
    if (strcmp(call, "vkAllocateMemory") == 0)
        return (PFN_vkVoidFunction)allocate;
    if (strcmp(call, "vkFreeMemory") != 0)
        return found;
    real_free = found;
    return (PFN_vkVoidFunction)release;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_lookup(VkInstance instance,
                                                                const char *call)
{
    PFN_vkVoidFunction real = real_instance_lookup(instance, call);
    if (strcmp(call, "vkGetDeviceProcAddr") != 0)
        return intercept(call, real);
    real_device_lookup = real;
    return (PFN_vkVoidFunction)device_lookup;
}

void faults_install_vulkan(void)
{
    if (real_instance_lookup || volkInitialize() != VK_SUCCESS)
        return;
    real_instance_lookup = vkGetInstanceProcAddr;
    volkInitializeCustom(instance_lookup);
}
