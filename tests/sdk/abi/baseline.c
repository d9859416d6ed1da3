/* Compiles only while the headers keep every layout, type, value and function of the 1.0 ABI,
 * and of the editor's extensions. */
#include <vulkan/vulkan_core.h>

#include <gobo/crash.h>
#include <gobo/ext/input.h>
#include <gobo/ext/inspect.h>
#include <gobo/ext/scene.h>
#include <gobo/ext/state.h>
#include <gobo/ext/vulkan.h>
#include <gobo/interop.h>
#include <gobo/lighting.h>
#include <gobo/plugins.h>
#include <gobo/report.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these are types and members */
#define SAME(value, ...) __builtin_types_compatible_p(__typeof__(value), __VA_ARGS__)

#define GROWS(name, bytes) _Static_assert(sizeof(struct name) >= (bytes), #name " has shrunk");
#define FIXED(name, bytes) _Static_assert(sizeof(struct name) == (bytes), #name " changed size");
#define MEMBER(name, member, offset, ...)                                                          \
    _Static_assert(offsetof(struct name, member) == (offset), #name "." #member " has moved");     \
    _Static_assert(SAME(((struct name *)0)->member, __VA_ARGS__),                                  \
                   #name "." #member " changed type");
#define CONSTANT(name, value) _Static_assert(name == (value), #name " changed value");
#define TYPE(name, ...) _Static_assert(SAME(name, __VA_ARGS__), #name " changed type");
#define EXPORT TYPE
/* NOLINTEND(bugprone-macro-parentheses) */

#include "1.0/baseline.inc"
#include "editor/baseline.inc"
