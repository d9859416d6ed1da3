# cmake -DFROM=FOLDER -DTO=FOLDER -P lengthen.cmake
# Makes the headers of an imagined SDK 1.9, in which every struct that may grow has. The members that
# GOBO_DESC gives them are not zero.
file(GLOB_RECURSE headers RELATIVE ${FROM} ${FROM}/*.h)
foreach(header IN LISTS headers)
    file(READ ${FROM}/${header} text)
    foreach(start "gobo_[a-z_]+ {\n    uint32_t size;" "gobo_port {" "gobo_param {")
        string(REGEX REPLACE "(struct ${start}[^}]*)}" "\\1    uint64_t from_the_future[3];\n}" text
            "${text}")
    endforeach()
    string(REPLACE "GOBO_MAKE_ABI(1, 0)" "GOBO_MAKE_ABI(1, 9)" text "${text}")
    string(REPLACE "{.size = sizeof(type), "
        "{.size = sizeof(type), .from_the_future = {UINT64_MAX, 1, 2}, " text "${text}")
    file(WRITE ${TO}/${header} "${text}")
endforeach()
