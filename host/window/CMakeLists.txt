gobo_host_part(window)
