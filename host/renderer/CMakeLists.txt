gobo_host_part(renderer)
gobo_add_shaders(gobo_renderer shaders/convert.comp shaders/convert_integers.comp
                 shaders/convert_slice.comp shaders/convert_integer_slice.comp)
