"""Runs untrusted Python between walls that the kernel keeps. docs/code.md says what they stop.

The server uses `runs` and `self_test`. The rest runs in two children: the warden, which is trusted and
watches, and its fork, which is confined and runs the code.
"""
