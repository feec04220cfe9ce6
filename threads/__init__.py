"""What is stored, and every way in."""
