gobo_host_part(reload)
