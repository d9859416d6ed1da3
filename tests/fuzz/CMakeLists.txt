# run.sh turns this on in a build of its own. Otherwise replay.c drives the same targets, with no
# guidance by coverage, so that any compiler can run them as a test.
option(GOBO_FUZZ "Link the fuzz targets with libFuzzer" OFF)

foreach(target fuzz_gltf fuzz_graph_file fuzz_journal fuzz_options fuzz_picture)
    add_executable(${target} ${target}.c mutate.c $<$<NOT:$<BOOL:${GOBO_FUZZ}>>:replay.c>)
    target_link_libraries(${target} PRIVATE test_support)
    target_link_options(${target} PRIVATE $<$<BOOL:${GOBO_FUZZ}>:-fsanitize=fuzzer>)
endforeach()
set(command ${PROJECT_SOURCE_DIR}/host/apps/command)
target_sources(fuzz_options PRIVATE
    ${command}/edits.c ${command}/frame_name.c ${command}/messages.c ${command}/options.c)
target_include_directories(fuzz_options PRIVATE ${command}/..)
gobo_add_tests()
