from collections.abc import Iterator

from threads import hooks, signals
from threads.projects.actions import move_thread
from threads.projects.following import follow_leavers, following
from threads.projects.members import hand_over_projects, leave_all_projects
from threads.projects.settling import settling_abandoned
from threads.runtime.chores import TICK_SECONDS, WokenBatches, stepwise


def catching_up() -> Iterator[None]:
    yield from following()
    yield from settling_abandoned()


hooks.thread_fields["project"] = move_thread
hooks.chores.append(lambda lanes: WokenBatches(stepwise(catching_up), TICK_SECONDS, lanes))
signals.group_left.connect(follow_leavers)
signals.user_leaving.connect(hand_over_projects)
# The projects are left last, or the user's threads would leave them too.
signals.user_left.connect(leave_all_projects)
