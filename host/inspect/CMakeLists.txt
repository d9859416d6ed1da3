gobo_host_part(inspect)
