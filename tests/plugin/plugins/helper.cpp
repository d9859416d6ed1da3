// A thread-local with a destructor pins its library in memory. Built with its symbols visible, the
// static of an inline function becomes a unique symbol.
#include <string>

inline int &call_count()
{
    static int count;
    return count;
}

extern "C" int subject_helper()
{
    thread_local std::string text(200, 'x');
    call_count()++;
    return static_cast<int>(text.size());
}
