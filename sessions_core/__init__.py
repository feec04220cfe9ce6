"""What is alive: sessions, their leases and the turn loop. Plain asyncio, with no Django."""
