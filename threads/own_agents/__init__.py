"""Agents that people make for themselves, and share."""
