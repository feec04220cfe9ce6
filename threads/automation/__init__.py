"""Schedules and triggers: prompts that are sent while nobody watches."""
