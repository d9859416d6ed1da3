# Run at install time, with `source` and `staged` set. A page's links into the source tree are
# pointed at the installed files, or become plain text where there are none.
file(GLOB pages ${source}/docs/*.md)
foreach(page IN LISTS pages)
    file(READ ${page} text)
    string(REGEX REPLACE "\\]\\(\\.\\./(sdk|host)/include/" "](<root>/include/" text "${text}")
    string(REGEX REPLACE "\\]\\(\\.\\./sdk/(examples|template|embedding)"
        "](<root>/share/gobo/\\1" text "${text}")
    string(REPLACE "](../host/graph/shipped" "](<root>/share/gobo/graphs" text "${text}")
    string(REPLACE "](../shaders/lib" "](<root>/share/gobo/shaders" text "${text}")
    string(REGEX REPLACE "\\[([^][]*)\\]\\(\\.\\./[^)]*\\)" "\\1" text "${text}")
    string(REPLACE "](<root>" "](../../.." text "${text}")
    get_filename_component(name ${page} NAME)
    file(WRITE ${staged}/docs/${name} "${text}")
    file(INSTALL ${staged}/docs/${name} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/gobo)
endforeach()
