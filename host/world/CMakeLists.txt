gobo_host_part(world)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
gobo_add_shaders(gobo_world ${shaders})
