gobo_host_part(base)
