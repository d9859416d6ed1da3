gobo_host_part(edit)
