from tests.support.stored import converse, new_thread
from tests.support.viewer import look, unchanged
from threads.actions.summaries import delete_summary, store_summary
from threads.models import Message, Summary


def test_of_two_summaries_through_one_message_the_first_stays(thread, owner):
    converse(thread, owner, 1)
    last = look(thread, owner).messages[-1]["id"]
    with unchanged(thread, owner):
        store_summary(thread, last, "First", "m")
        assert store_summary(thread, last, "Second", "m").text == "First"
        delete_summary(Summary.objects.get())
    assert not Summary.objects.exists()


def test_a_summary_through_a_message_off_the_branch_is_dropped(thread, owner):
    converse(thread, owner, 1)
    last = look(thread, owner).messages[-1]["id"]
    assert store_summary(new_thread(owner), last, "Foreign", "m") is None
    Message.objects.filter(id=last).update(position=None)
    assert store_summary(thread, last, "Stale", "m") is None
    assert not Summary.objects.exists()
