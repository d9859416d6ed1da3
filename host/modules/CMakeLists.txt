gobo_host_part(modules)
