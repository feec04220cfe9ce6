from threads import hooks, signals
from threads.projects.actions import hand_over_projects, leave_all_projects, move_thread, settling_abandoned
from threads.runtime.chores import TICK_SECONDS, Batches, stepwise

hooks.thread_fields["project"] = move_thread
hooks.chores.append(lambda lanes: Batches(stepwise(settling_abandoned), TICK_SECONDS, lanes))
signals.user_leaving.connect(hand_over_projects)
# The projects are left last, or the user's threads would leave them too.
signals.user_left.connect(leave_all_projects)
