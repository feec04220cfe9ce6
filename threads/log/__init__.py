"""The numbered events of each thread: appending them, reading them, pruning them."""
