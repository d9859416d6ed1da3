// A thread-local with a destructor pins its library in memory. Built with its symbols visible, the
// static of an inline function becomes a unique symbol.
#include <string>

inline int &call_count()
{
    static int count;
    return count;
}

#if defined(__clang__) && defined(HELPER_UNIQUE)
// Clang makes no unique symbols, so this one is spelled out.
asm(".data\n.globl helper_count\n.type helper_count, @gnu_unique_object\n"
    "helper_count: .long 0\n.size helper_count, 4\n.text");
#endif

extern "C" int subject_helper()
{
    thread_local std::string text(200, 'x');
    call_count()++;
    return static_cast<int>(text.size());
}
