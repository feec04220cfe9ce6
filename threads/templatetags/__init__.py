"""What `{% load threads %}` gives a host's templates."""
