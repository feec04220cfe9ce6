from functools import partial

from threads import hooks, signals
from threads.automation import actions, firing, runs, secret_urls
from threads.runtime.chores import TICK_SECONDS, Batches


def catch_up() -> bool:
    return firing.fire_next() | runs.settle_next()


hooks.chores.append(partial(Batches, catch_up, TICK_SECONDS))
signals.users_deactivated.connect(actions.pause_all_of)
secret_urls.keep_out_of_logs()
