"""A throwaway site with sample threads, for `make demo`."""
