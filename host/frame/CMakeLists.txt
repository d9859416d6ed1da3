gobo_host_part(frame)
gobo_add_shaders(gobo_frame shaders/cover.vert)
