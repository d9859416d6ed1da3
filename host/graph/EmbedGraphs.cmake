# cmake -DFOLDER=... -DOUTPUT=... -P: writes FOLDER's graph files as the table gobo_shipped_graphs.
file(GLOB graphs ${FOLDER}/*.json)
set(arrays "")
set(rows "")
foreach(graph IN LISTS graphs)
    get_filename_component(name ${graph} NAME_WE)
    string(MAKE_C_IDENTIFIER graph_${name} symbol)
    file(READ ${graph} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
    string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${name}\", ${symbol}, sizeof ${symbol}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"graph/graph_file.h\"\n${arrays}"
    "const gobo_shipped_graph gobo_shipped_graphs[] = {\n${rows}    {0},\n};\n")
