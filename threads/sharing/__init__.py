"""A thread's read-only link, and finding the people and groups to share with."""
