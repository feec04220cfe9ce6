from threads import hooks, signals
from threads.usage.actions import record_side_request, record_turn
from threads.usage.quotas import refuse_if_used_up

hooks.turn_ended.append(record_turn)
hooks.turn_checks.append(refuse_if_used_up)
signals.side_request_ended.connect(record_side_request)
