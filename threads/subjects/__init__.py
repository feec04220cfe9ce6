"""Threads about a host project's own objects. Hosts reach this through `threads.public`."""
