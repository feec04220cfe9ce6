from functools import partial

from threads import hooks, signals
from threads.inbox import approvals, items, sources
from threads.inbox.guard import guard
from threads.inbox.mail import Mailer
from threads.runtime.chores import SWEEP_SECONDS, TICK_SECONDS, Batches, WokenBatches


def catch_up() -> bool:
    return items.work_off_backlog() | sources.release_held() | approvals.follow_groups()


# It goes first, so that a webhook's question says whose approval it waits for.
hooks.turn_ended.insert(0, sources.turn_ended)
hooks.tool_guards.append(guard)
hooks.chores += [
    Mailer,
    partial(WokenBatches, catch_up, TICK_SECONDS),
    partial(Batches, sources.prune, SWEEP_SECONDS),
]
signals.answer_fetched.connect(sources.answer_fetched)
signals.people_mentioned.connect(sources.people_mentioned)
signals.question_closed.connect(sources.question_closed)
signals.thread_read.connect(sources.thread_read)
signals.thread_shared.connect(sources.thread_shared)
