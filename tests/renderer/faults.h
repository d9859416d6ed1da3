/* Makes the host's allocations and Vulkan calls fail, and counts what it has allocated. The linker
 * routes its malloc, calloc, realloc, free and arenas through here, and volk its Vulkan. */
#ifndef GOBO_TESTS_FAULTS_H
#define GOBO_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Call before making a renderer. It also mends a lost device. */
void faults_install(void);

typedef struct fault_plan {
    /* 0: every call fails once. Otherwise calls whose stacks agree this deep count as one. */
    uint32_t depth;
    bool lasting;     /* once one has failed, so do all that follow */
    bool device_lost; /* the failure is the loss of the device, at a call that can report one */
} fault_plan;

/* Forgets which calls have failed. */
void faults_plan(fault_plan plan);
/* Until faults_disarm, the first call on any thread that has not failed under this plan fails. */
void faults_arm(void);
/* The name of the call that failed, or NULL if every one has had its turn. */
const char *faults_disarm(void);
/* Prints the stack of the latest failure, for addr2line. */
void faults_print_stack(void);

/* Allocations, of device memory too, that have not been freed; with `print`, says where each was
 * made. */
uint32_t faults_live_blocks(bool print);
uint64_t faults_live_bytes(bool on_device);

/* ---- Between faults.c and faults_vulkan.c ---- */

#define FAULTS_CALLER __builtin_return_address(0)

bool faults_strike(const char *call, bool can_lose_device, void *caller);
void *faults_note(void *memory, size_t bytes, bool on_device, void *caller);
void faults_forget(const void *memory);
bool faults_device_is_lost(void);
void faults_install_vulkan(void);

#endif
