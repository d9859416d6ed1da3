set(graph_folder ${PROJECT_SOURCE_DIR}/host/graph/shipped)
set(shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped_graphs.c)
file(GLOB graphs CONFIGURE_DEPENDS ${graph_folder}/*.json)
# The list makes a graph that was added or removed count as a change.
file(CONFIGURE OUTPUT graphs.txt CONTENT "${graphs}")
add_custom_command(OUTPUT ${shipped}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${graph_folder} -DOUTPUT=${shipped}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedGraphs.cmake
    DEPENDS ${graphs} ${CMAKE_CURRENT_BINARY_DIR}/graphs.txt EmbedGraphs.cmake
    COMMENT "Embedding the shipped graphs" VERBATIM)

gobo_host_part(graph ${shipped})
