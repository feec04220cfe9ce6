"""Kills, stops and freezes real servers under load, then checks that nothing was lost: `make chaos`."""
