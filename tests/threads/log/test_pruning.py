from tests.support.stored import age_events, answering, converse
from tests.support.viewer import look, unchanged
from threads.log import pruning
from threads.log.backlog import read_backlog
from threads.log.pruning import prune_events
from threads.models import Event


def seqs():
    return list(Event.objects.order_by("seq").values_list("seq", flat=True))


def test_old_events_go_as_a_prefix_in_batches_and_recent_ones_stay(thread, owner, monkeypatch):
    monkeypatch.setattr(pruning, "BATCH", 3)
    converse(thread, owner, 1)
    age_events(thread)
    old = len(seqs())
    converse(thread, owner, 1)
    head = seqs()[-1]
    with unchanged(thread, owner):
        while pruned := prune_events():
            assert pruned <= 3
            assert seqs() == list(range(seqs()[0], head + 1))
    assert seqs()[0] == old + 1
    assert [frame.type for frame in read_backlog(thread, owner.pk, old - 1)] == ["snapshot"]
    assert read_backlog(thread, owner.pk, old)[0].seq == old + 1


def test_an_unfinished_message_keeps_its_deltas_however_old(thread, owner):
    running = answering(thread, owner)
    age_events(thread)
    assert prune_events()
    running.finish()
    assert look(thread, owner).said[-1] == ("So far", "complete")
