# The built-in scene is a client of the embedding API, and is exported by it as gobo_scene_demo.
gobo_host_part(demo)
