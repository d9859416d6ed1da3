gobo_bundle_plugin(formats/subgraph)
target_link_libraries(subgraph PRIVATE PkgConfig::JANSSON)
