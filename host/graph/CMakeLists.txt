file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.c)
gobo_host_part(graph ${compiler_sources})
