"""What the core tells features. A receiver runs at once, in the sender's transaction if it has one."""

from django.dispatch import Signal

side_request_ended = Signal()
"""A model has worked outside a turn, as on a title. Has `request`, a `runtime.metering.SideRequest`."""

users_deactivated = Signal()
"""The accounts in `user_ids` are deactivated, so their links, webhooks and the like must stop working."""

user_leaving = Signal()
"""A `user` is being deleted, and is still in their threads. It and `user_left` may come twice."""

user_left = Signal()
"""A `user` is being deleted, and their threads have been handed over or deleted."""

work_left = Signal()
"""A commit has left batches for this process's chores, which need not wait for the tick."""

question_closed = Signal()
"""The `question` of a thread was answered, or its turn has ended. Also has the `change`."""

thread_read = Signal()
"""A `member` has marked their thread as read."""

answer_fetched = Signal()
"""A program has got the messages in `message_ids`, of the thread `thread_id`, for the person `user_id`."""

people_mentioned = Signal()
"""A `message` names the members in `user_ids` as `@username`, its author never among them. Has `change`."""

thread_shared = Signal()
"""The person `by` has shared a `thread` with someone or with a group, and `user_ids` are new in it."""

group_left = Signal()
"""People may have left the groups in `group_ids`, in this transaction."""
