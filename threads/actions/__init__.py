"""Every write. An action locks its thread, checks who asks, then changes rows and emits events together."""
