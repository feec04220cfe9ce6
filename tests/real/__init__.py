"""Tests against programs that others wrote. `make test-real` runs them; `make test` and CI do not."""
