"""Delivery only: the socket, server-sent events, and the feed that both share."""
