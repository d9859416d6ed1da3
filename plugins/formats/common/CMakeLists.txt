# What the format plugins share. It is a static library, and no plugin itself.
add_library(format_common STATIC color.c compile.c number.cpp passes.c text.c)
gobo_add_shaders(format_common ${PROJECT_SOURCE_DIR}/shaders/formats/common/export.comp
    ${PROJECT_SOURCE_DIR}/shaders/formats/common/import.comp)
target_include_directories(format_common PUBLIC ..)
target_link_libraries(format_common PUBLIC Gobo::sdk)
