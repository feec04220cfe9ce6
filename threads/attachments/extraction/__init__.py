"""Reads uploads for a model. No Django in here: the readers run in a process of their own."""
