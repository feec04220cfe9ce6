"""A person's own instructions and memories."""
