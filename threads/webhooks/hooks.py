from functools import partial

from threads import hooks, runtime, signals
from threads.runtime.chores import SWEEP_SECONDS, Batches
from threads.webhooks.actions import switch_off_webhooks_of
from threads.webhooks.deliveries import prune_deliveries, store_deliveries
from threads.webhooks.sender import WebhookSender


def announce(end: hooks.TurnEnd) -> None:
    if store_deliveries(end):
        runtime.wake_on_commit(WebhookSender)


hooks.turn_ended.append(announce)
hooks.chores += [WebhookSender, partial(Batches, prune_deliveries, SWEEP_SECONDS)]
signals.users_deactivated.connect(switch_off_webhooks_of)
