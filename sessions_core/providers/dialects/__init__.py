"""One module for each API, named as `ModelSpec.api` names it. Importing one imports its SDK."""
