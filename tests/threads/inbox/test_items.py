from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.core import mail as django_mail
from django.core.mail.backends.locmem import EmailBackend
from django.db.models import F
from django.utils import timezone

from agentsite.accounts.models import User
from sessions_core.ports import Failure, Outcome
from tests.threads.inbox.steps import answer, items, kinds, let_time_pass, talk
from threads.actions import turns
from threads.actions.members import remove_member
from threads.actions.notes import note
from threads.inbox import items as inbox
from threads.inbox.mail import Mailer
from threads.inbox.models import InboxBacklog, InboxItem
from threads.inbox.sources import prune
from threads.log.change import changing
from threads.testing import calls


@pytest.fixture
def team(team):
    assert (kinds(team.owner), kinds(team.editor), kinds(team.viewer)) == ([], ["shared"], ["shared"])
    InboxItem.objects.all().delete()
    return team


def test_a_mention_reaches_members_alone_and_a_reply_is_a_note(team):
    note(team.thread.id, team.owner.user, "@editor @viewer @outsider is it right?")
    [mine], [viewers] = items(team.editor), items(team.viewer)
    assert (mine["headline"], items(team.outsider)) == ("owner mentioned you in “Plans”", [])
    assert answer(team.viewer, viewers, "Yes").status_code == 403
    assert answer(team.outsider, mine, "Yes").status_code == 404
    assert answer(team.editor, mine, " ").status_code == 400
    assert answer(team.editor, mine, "Yes").status_code == 204
    assert team.thread.messages.get(author=team.editor.user, note=True).text == "Yes"
    assert team.viewer.send("DELETE", f"inbox/{viewers['id']}/").status_code == 204
    assert items(team.editor) == items(team.viewer) == []


def test_an_item_goes_with_access_and_with_its_thread(team):
    note(team.thread.id, team.owner.user, "@editor @viewer a secret")
    remove_member(team.thread.id, team.owner.user, "editor")
    assert (kinds(team.editor), kinds(team.viewer)) == ([], ["mention"])
    assert prune()
    assert InboxItem.objects.get().user == team.viewer.user
    team.owner.send("DELETE", team.path)
    assert team.viewer.send("GET", "inbox/state/").json()["count"] == 0


def test_work_shows_only_if_it_stays_unread(team):
    team.ask("Hello", "Hi")
    assert kinds(team.owner) == []
    let_time_pass()
    assert (kinds(team.owner), kinds(team.editor)) == (["finished"], [])
    team.ask("Again", finish=False)
    with changing(team.thread.id) as change:
        turns.finish_turn(change, Outcome("error", Failure("model", "It broke.")))
    let_time_pass()
    assert [(item["kind"], item["text"]) for item in items(team.owner)] == [("failed", "It broke.")]
    team.owner.send("PATCH", team.path + "marks/", {"unread": False})
    assert kinds(team.owner) == []


def test_a_muted_thread_shows_only_its_question_which_is_answered_in_place(team):
    assert team.owner.send("POST", team.path + "mute/").status_code == 204
    note(team.thread.id, team.editor.user, "@owner look")
    conversation = talk(team, team.owner)
    conversation.prompt("Go", calls("ask_user", question="Which?"), "Done.")
    [item] = items(team.owner)
    assert answer(team.owner, item, "The red one").status_code == 204
    assert conversation.run().results[0].content == "The red one"
    assert kinds(team.owner) == []
    team.owner.send("DELETE", team.path + "mute/")
    assert kinds(team.owner) == ["mention"]


def test_notices_replace_each_other_by_key_and_come_in_pages(team):
    me = team.outsider
    for text, key in [("a", "x"), ("b", ""), ("c", "x"), ("d", "y")]:
        inbox.notify([me.user.pk], text, key=key, url="/settings/")
    inbox.notify([me.user.pk], "Not theirs", thread_id=team.thread.id)
    inbox.withdraw(me.user.pk, "y")
    assert [[item["headline"] for item in page] for page in me.pages("inbox/?limit=1")] == [["c"], ["b"]]
    assert me.send("GET", "inbox/?cursor=x").status_code == 400
    assert me.send("DELETE", "inbox/" + "9" * 30 + "/").status_code == 404
    with pytest.raises(ValueError, match="path on this site"):
        inbox.notify([me.user.pk], "e", url="//example.com")
    me.send("DELETE", "inbox/")
    assert items(me) == []


def test_a_thousand_people_get_their_item_in_batches(db):
    people = User.objects.bulk_create(User(username=f"u{n}") for n in range(1000))
    inbox.notify([person.pk for person in people], "Hello")
    assert InboxItem.objects.count() == inbox.BATCH
    let_time_pass()
    assert (InboxItem.objects.count(), InboxBacklog.objects.count()) == (1000, 0)


class Lanes:
    async def upkeep(self, work):
        return await sync_to_async(work)()


@async_to_sync
async def send_due():
    await Mailer(Lanes()).step()
    return [letter.to[0] for letter in django_mail.outbox]


def test_unseen_items_are_mailed_once_after_the_delay_to_those_who_want_it(team, settings, monkeypatch):
    settings.AGENTSITE_SENDS_MAIL, settings.AGENTSITE_URL = True, "https://example.com"
    people = [team.owner, team.editor, team.viewer, team.outsider]
    for person in people:
        User.objects.filter(pk=person.user.pk).update(email=f"{person.user.username}@example.com")
    inbox.notify([team.editor.user.pk], "Not due yet")
    settings.AGENTSITE_INBOX_MAIL_MINUTES = 0
    note(team.thread.id, team.owner.user, "@editor @viewer a secret")
    inbox.notify([team.owner.user.pk, team.outsider.user.pk], "Hello")
    remove_member(team.thread.id, team.owner.user, "viewer")
    team.owner.send("POST", "inbox/seen/", {"ids": [item["id"] for item in items(team.owner)]})
    assert team.outsider.send("PATCH", "inbox/state/", {"mail": False}).json()["mail"] is False

    def refuse(backend):
        raise ConnectionRefusedError

    with monkeypatch.context() as down:
        down.setattr(EmailBackend, "open", refuse)
        assert send_due() == []
    assert send_due() == send_due() == ["editor@example.com"]
    assert django_mail.outbox[0].body.startswith(
        "- owner mentioned you in “Plans”\n\nhttps://example.com/inbox/\n"
    )


def test_a_steady_flow_of_items_makes_one_letter_in_each_delay(team, settings):
    settings.AGENTSITE_SENDS_MAIL = True
    User.objects.update(email="owner@example.com")
    for minutes in (0, 1, 2):
        inbox.notify([team.owner.user.pk], "Hello", key=str(minutes))
        due = timezone.now() + timedelta(minutes=minutes)
        InboxItem.objects.filter(key=f"notice:{minutes}").update(mail_at=due)
    for minutes, letters in [(0, 1), (5, 1), (10, 2)]:
        InboxItem.objects.update(mail_at=F("mail_at") - timedelta(minutes=minutes))
        assert len(send_due()) == letters
    assert django_mail.outbox[1].subject == "2 items wait in your inbox"
