from threads import hooks, signals
from threads.actions.following import following, watch_groups
from threads.runtime.chores import TICK_SECONDS, WokenBatches, stepwise
from threads.sharing.actions import revoke_links_made_by, revoke_links_of_leaver

watch_groups()
hooks.chores.append(lambda lanes: WokenBatches(stepwise(following), TICK_SECONDS, lanes))
signals.users_deactivated.connect(revoke_links_made_by)
signals.user_leaving.connect(revoke_links_of_leaver)
