"""Prompts that people keep, to send again with their blanks filled."""
