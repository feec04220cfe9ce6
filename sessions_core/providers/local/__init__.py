"""A model that runs on this machine. Its heavy work is all in child processes."""
