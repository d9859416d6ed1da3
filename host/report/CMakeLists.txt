gobo_host_part(report)
