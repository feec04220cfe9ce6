import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from threads.actions.threads import create_thread
from threads.admin import lists
from threads.models import Message, Rating, Reading, Summary


@pytest.mark.parametrize("name", ["thread", "summary", "rating", "reading"])
def test_a_list_takes_no_query_per_row_and_no_full_count(team, admin_client, monkeypatch, name):
    def queries_with_more(count):
        for _ in range(count):
            thread = create_thread(team.owner.user).thread
            message = Message.objects.create(thread=thread, position=0, role="assistant", status="complete")
            Summary.objects.create(thread=thread, through=message)
            Rating.objects.create(thread=thread, message=message, user=team.owner.user, thumb="up")
            Reading.objects.create(username="ann", kind="export", thread_id=thread.id)
        with CaptureQueriesContext(connection) as queries:
            page = admin_client.get(f"/admin/threads/{name}/", {"_facets": "True"})
        return [query["sql"] for query in queries], page.text

    monkeypatch.setattr(lists, "MOST_ROWS", 5)
    (few, short), (many, long) = queries_with_more(1), queries_with_more(8)
    assert len(few) == len(many)
    assert ["LIMIT 5" in sql for sql in many if "COUNT(" in sql or "DISTINCT" in sql] == [True]
    assert ["Only the first 5" in page for page in (short, long)] == [False, True]
