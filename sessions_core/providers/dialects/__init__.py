"""One module per provider, named for it. Importing one imports its SDK."""
