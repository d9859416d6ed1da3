# cmake -DFILE=SHADER.spvasm -P GoboImageFormats.cmake
# The HLSL compiler takes a RWTexture2D<float4> for one of 32-bit floats. This takes the format off
# those images of floats that a shader only writes, so that they fit any texture, as in GLSL.
file(READ ${FILE} text)

set(read_types "")
string(REGEX MATCHALL "OpImageRead %[^ ]+ %[^ ]+" reads "${text}")
foreach(read IN LISTS reads)
    string(REGEX REPLACE ".* " "" image "${read}")
    if(text MATCHES "${image} = OpLoad (%[^ ]+)")
        list(APPEND read_types ${CMAKE_MATCH_1})
    endif()
endforeach()

string(REGEX MATCHALL "%[^ ]+ = OpTypeImage [^\n]* 2 R(gba|g)?32f" types "${text}")
foreach(type IN LISTS types)
    string(REGEX MATCH "^([^ ]+) = (.*) [^ ]+$" type "${type}")
    set(id ${CMAKE_MATCH_1})
    set(plain "${CMAKE_MATCH_2} Unknown")
    list(FIND read_types ${id} place)
    if(place GREATER_EQUAL 0)
        continue()
    elseif(text MATCHES "(%[^ ]+) = ${plain}") # a type may be declared only once
        set(twin ${CMAKE_MATCH_1})
        string(REPLACE "${type}" "" text "${text}")
        string(REGEX REPLACE "${id}([ \n])" "${twin}\\1" text "${text}")
    else()
        string(REPLACE "${type}" "${id} = ${plain}" text "${text}")
    endif()
endforeach()

if(text MATCHES " 2 Unknown" AND NOT text MATCHES "StorageImageWriteWithoutFormat")
    string(REGEX REPLACE "OpCapability Shader\n" "\\0OpCapability StorageImageWriteWithoutFormat\n"
        text "${text}")
endif()
file(WRITE ${FILE} "${text}")
