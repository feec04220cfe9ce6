"""Files that are sent with a prompt."""
