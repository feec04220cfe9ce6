"""Lets an agent read and search the web."""
