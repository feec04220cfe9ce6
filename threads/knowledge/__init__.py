"""A project's files: indexed in the background, searched by words and by meaning, and cited."""
