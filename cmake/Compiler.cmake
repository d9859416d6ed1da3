# Language levels, warnings and output folders for everything in this tree.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an install, so the same relative paths find plugins in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(GOBO_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/gobo/plugins)

if(MSVC)
    add_compile_options(/W4 /utf-8 $<$<BOOL:${GOBO_WERROR}>:/WX>
        $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings
        -Wno-missing-field-initializers
        $<$<NOT:$<BOOL:${MINGW}>>:-Wfloat-conversion> # which MinGW's own isnan() sets off
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
        $<$<BOOL:${GOBO_WERROR}>:-Werror>)
endif()

if(GOBO_SANITIZE)
    add_compile_options(-fsanitize=${GOBO_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${GOBO_SANITIZE})
endif()
