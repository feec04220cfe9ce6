import pytest

from tests.support.stored import converse, share
from tests.support.viewer import look, unchanged
from threads.actions.ratings import rate
from threads.models import Message, Rating, Role
from threads.refusals import Invalid


def test_each_person_has_one_thumb_on_an_answer_and_sees_only_their_own(thread, owner, ann):
    share(thread, owner, ann, Role.VIEWER)
    converse(thread, owner, 1)
    asked, answer = Message.objects.branch()

    def thumbs():
        return [look(thread, user).frames[0]["ratings"].get(str(answer.id)) for user in (owner, ann)]

    with unchanged(thread, owner):
        for user, thumb in ((owner, "down"), (owner, "up"), (ann, "down")):
            rate(thread, user, answer.id, thumb)
    assert thumbs() == ["up", "down"]
    rate(thread, ann, answer.id, None)
    assert thumbs() == ["up", None]
    with pytest.raises(Invalid):
        rate(thread, owner, asked.id, "up")


def test_the_admin_shows_a_rated_answer_as_text(thread, owner, admin_client):
    converse(thread, owner, 1)
    Message.objects.update(parts=[{"type": "text", "text": "<b>Hello</b>"}])
    rate(thread, owner, Message.objects.branch().last().id, "down")
    for tail in ("?q=owner", f"{Rating.objects.get().id}/change/"):
        assert "&lt;b&gt;Hello" in admin_client.get(f"/admin/threads/rating/{tail}").text
