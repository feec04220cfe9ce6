"""What lies between a socket and Django: Daphne, workers, flow control, limits on bodies and static files.

This file imports nothing, because every command loads it and importing `daphne_server` installs a reactor.
"""
