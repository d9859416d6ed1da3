gobo_host_part(renderer)
gobo_add_shaders(gobo_renderer build/shaders/decode.comp build/shaders/encode.comp)
gobo_add_shaders(gobo_renderer build/shaders/thumbnail.comp build/shaders/wipe.frag)
gobo_add_shaders(gobo_renderer build/shaders/convert.comp build/shaders/convert_integers.comp
                 build/shaders/convert_slice.comp build/shaders/convert_integer_slice.comp
                 build/shaders/convert_signed.comp build/shaders/convert_signed_slice.comp
                 build/shaders/from_planes.comp build/shaders/to_planes.comp)
