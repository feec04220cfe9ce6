"""What the core announces to whoever listens. A receiver runs in the sender's thread and transaction."""

from django.dispatch import Signal

side_request_ended = Signal()
"""A model has worked outside a turn's steps. Has `request`, a `runtime.metering.SideRequest`."""

users_deactivated = Signal()
"""What these people handed out must end. Has `user_ids`."""

user_leaving = Signal()
"""A `user` is being deleted, and is still in their threads."""

user_left = Signal()
"""A `user` is being deleted, and their threads have been handed over or deleted."""
