"""Windows other than the main one."""
