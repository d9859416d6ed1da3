gobo_host_part(demo)
