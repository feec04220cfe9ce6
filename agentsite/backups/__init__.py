"""Backs up and restores a SQLite site while it runs."""
