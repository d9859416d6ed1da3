/* The C++ side of gobo/sdk.h, which includes it: the macros for which C has compound literals, and
 * state with a constructor. Nothing here is ABI. */
#ifndef GOBO_CXX_H
#define GOBO_CXX_H

#include <gobo/graph.h>

#ifdef __cplusplus
#include <new>

template <typename T> inline T gobo_make()
{
    T value{};
    value.size = sizeof value;
    return value;
}

/* ---- State ---- */

/* For a type with .state_size = sizeof(T), .create = gobo_construct<T> and
 * .destroy = gobo_destruct<T>. A `build` block has no destructor, so keep it plain. */
template <typename T> inline T &gobo_state_of(gobo_task *task)
{
    return *static_cast<T *>(task->state);
}

template <typename T> inline gobo_status gobo_construct(gobo_task *task)
{
    static_assert(alignof(T) <= 16, "state is aligned to 16 bytes");
    new (task->state) T();
    return GOBO_OK;
}

template <typename T> inline void gobo_destruct(gobo_task *task)
{
    gobo_state_of<T>(task).~T();
}

/* ---- Descriptions ---- */

template <typename T> inline const T *gobo_address(const T &temporary)
{
    return &temporary;
}

inline gobo_use_desc gobo_bound_use(gobo_use_desc use, uint32_t access, uint32_t flags,
                                    uint32_t slot)
{
    use.size = sizeof use;
    use.access = access;
    use.flags |= GOBO_USE_BIND | flags;
    use.slot = slot;
    return use;
}

/* Unlike in C, what these three point to lasts only to the end of the statement. */
#define GOBO_DESC(type, ...) gobo_address(type{.size = sizeof(type), __VA_ARGS__})
#define GOBO_REGION(...) gobo_address(gobo_region{.resource = __VA_ARGS__})
#define GOBO_BOUND_USE(how, extra, at, ...)                                                        \
    gobo_address(gobo_bound_use(gobo_use_desc{.resource = __VA_ARGS__}, how, extra, at))

inline gobo_tables gobo_add_rows(gobo_tables tables)
{
    return tables;
}

template <uint32_t Count>
inline gobo_tables gobo_add_rows(gobo_tables tables, const gobo_param (&params)[Count])
{
    tables.params = params;
    tables.param_count = Count;
    tables.param_stride = sizeof(gobo_param);
    return tables;
}

template <uint32_t Count, typename... More>
inline gobo_tables gobo_add_rows(gobo_tables tables, const gobo_port (&ports)[Count],
                                 const More &...params)
{
    tables.ports = ports;
    tables.port_count = Count;
    tables.port_stride = sizeof(gobo_port);
    return gobo_add_rows(tables, params...);
}

/* These last for ever, and so take only constants and static variables. */
#define GOBO_STATIC(items, type, ...)                                                              \
    [] {                                                                                           \
        static type const items[] = {__VA_ARGS__};                                                 \
        return items;                                                                              \
    }()
#define GOBO_NAMES(...) GOBO_STATIC(gobo_static_names, const char *, __VA_ARGS__, nullptr)
#define GOBO_PORTS(array) array
#define GOBO_PARAMS(array) array
#define GOBO_TABLES(...)                                                                           \
    GOBO_STATIC(gobo_static_tables, gobo_tables,                                                   \
                gobo_add_rows(gobo_make<gobo_tables>(), __VA_ARGS__))
#define GOBO_TASK_TYPE(...)                                                                        \
    GOBO_STATIC(gobo_static_type, gobo_task_type, {.size = sizeof(gobo_task_type), __VA_ARGS__})
#define GOBO_TYPES(...) GOBO_STATIC(gobo_static_types, const gobo_task_type *, __VA_ARGS__, nullptr)
#define GOBO_EXTENSIONS(...)                                                                       \
    GOBO_STATIC(gobo_static_extensions, const gobo_extension *, __VA_ARGS__, nullptr)
#endif

#endif
