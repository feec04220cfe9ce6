from datetime import timedelta
from uuid import UUID

from django.forms.models import model_to_dict

from tests.support.stored import converse, new_thread
from threads.models import Message, Thread
from threads.models.prepared import Prepared


def test_it_gives_what_the_queryset_gives_and_composes_it_once(owner):
    composed = []

    def compose(thread, role):
        composed.append(thread)
        return Message.objects.filter(role=role, status="complete", thread=thread).branch()

    prepared = Prepared(compose)
    threads = [UUID(new_thread(owner)) for _ in range(2)]
    for thread in threads:
        converse(str(thread), owner, 2)
    found = [prepared(thread, "user") for thread in threads]
    assert len(composed) == 1
    for thread, messages in zip(threads, found, strict=True):
        assert len(messages) == 2
        assert list(map(model_to_dict, messages)) == list(map(model_to_dict, compose(thread, "user")))


def test_values_keep_their_types_and_none_matches_nothing(thread):
    stored = Thread.objects.get()
    since = Prepared(lambda moment: Thread.objects.filter(created_at__gte=moment).values_list("id", "plan"))
    assert since(stored.created_at) == [(stored.id, [])]
    assert since(stored.created_at + timedelta(microseconds=1)) == []
    assert since.first(None) is None


def test_text_is_never_read_as_sql(owner):
    title = "%s'; --"
    new_thread(owner, title)
    new_thread(owner, "Other")
    titled = Prepared(lambda title: Thread.objects.filter(title=title).values_list("title", flat=True))
    assert titled(title) == [title]


def test_related_rows_come_along_and_each_limit_has_its_own_sql(owner, thread, django_assert_num_queries):
    converse(thread, owner, 2)
    first = Prepared(
        lambda thread, limit: Message.objects.filter(thread=thread).branch().select_related("author")[:limit]
    )
    with django_assert_num_queries(2):
        assert [message.author for message in first(UUID(thread), limit=3)] == [owner, None, owner]
        assert [message.author for message in first(UUID(thread), limit=1)] == [owner]
