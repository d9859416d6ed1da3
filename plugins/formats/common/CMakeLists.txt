# What the format plugins share. It is a static library, and no plugin itself.
add_library(format_common STATIC color.c compile.c number.cpp passes.c text.c)
gobo_add_shaders(format_common ${PROJECT_SOURCE_DIR}/shaders/formats/common/export.comp
    ${PROJECT_SOURCE_DIR}/shaders/formats/common/import.comp)
target_include_directories(format_common PUBLIC ..)
target_link_libraries(format_common PUBLIC Gobo::sdk)

# SPIRV-Cross, for the formats that read what a compiled shader declares.
add_library(format_reflection INTERFACE)
target_include_directories(format_reflection SYSTEM INTERFACE ${GOBO_SPIRV_CROSS_DIR})
target_link_libraries(format_reflection INTERFACE
    "$<IF:$<BOOL:${WIN32}>,gobo_spirv-cross-c;gobo_spirv-cross-core,gobo_spirv-cross-c-shared>")
