"""Signed requests to a person's own addresses, when a turn finishes or a question opens."""
