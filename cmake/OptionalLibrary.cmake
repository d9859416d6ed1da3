# gobo_optional_library(TARGET NAME HEADER LIBRARY LOSS): links the library if it is installed and
# GOBO_WITH_<NAME> is on, and otherwise says what is lost. GOBO_HAS_<NAME> is 1 or 0, in the cache
# and in TARGET's sources.
function(gobo_optional_library target name header library loss)
    option(GOBO_WITH_${name} "Use lib${library} if it is installed" ON)
    find_path(GOBO_${name}_DIR ${header})
    find_library(GOBO_${name}_LIBRARY ${library})
    if(GOBO_WITH_${name} AND GOBO_${name}_DIR AND GOBO_${name}_LIBRARY)
        set(GOBO_HAS_${name} 1 CACHE INTERNAL "")
        target_include_directories(${target} SYSTEM PRIVATE ${GOBO_${name}_DIR})
        target_link_libraries(${target} PUBLIC ${GOBO_${name}_LIBRARY})
    else()
        set(GOBO_HAS_${name} 0 CACHE INTERNAL "")
        message(STATUS "Without lib${library}: ${loss}")
    endif()
    target_compile_definitions(${target} PRIVATE GOBO_HAS_${name}=${GOBO_HAS_${name}})
endfunction()
