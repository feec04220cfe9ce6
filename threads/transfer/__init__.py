"""Threads as files."""
