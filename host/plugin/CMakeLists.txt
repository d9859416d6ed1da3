gobo_host_part(plugin)
