gobo_host_part(plugin exceptions.cpp)
