"""What `make bench` runs. No test depends on a time that is measured here."""
