"""A thread's read-only public link."""
