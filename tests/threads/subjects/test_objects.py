import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest
from django.contrib.auth.models import AnonymousUser, Group, Permission
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models.signals import post_delete
from django.utils import timezone

from agentsite.accounts.models import Token
from tests.support.live import unannounced
from tests.threads.subjects.conftest import forget_watched_models
from threads import public
from threads.actions.forks import fork_thread
from threads.actions.prompts import cancel
from threads.actions.threads import delete_thread
from threads.actions.trash import restore_thread
from threads.models import Message, Thread, TrashedThread
from threads.subjects import actions
from threads.subjects.chores import check_batch


def is_kept(thread):
    return Thread.objects.kept().filter(id=thread.id).exists()


def test_an_object_has_one_thread_and_asking_for_it_grants_nothing(ticket, team):
    thread = public.thread_for(ticket, team.owner.user)
    assert public.thread_for(Group(pk=str(ticket.pk)), team.outsider.user) == thread
    assert (thread.title, public.subject_of(str(thread.id))) == ("Printer on fire", ticket)
    assert team.owner.send("GET", f"threads/{thread.id}/").json()["role"] == "owner"
    assert team.outsider.send("GET", f"threads/{thread.id}/").status_code == 404
    assert public.subject_of(team.thread.id) is None
    assert public.subject_of(fork_thread(thread.id, team.owner.user).thread_id) is None


def test_any_key_and_any_proxy_lead_to_the_same_thread(ticket, owner):
    session = Session.objects.create(session_key="a/b 北京", expire_date=timezone.now())
    assert public.subject_of(public.thread_for(session, owner).id) == session
    keyed_by_uuid = Thread.objects.create()
    thread = public.thread_for(keyed_by_uuid, owner)
    assert public.thread_for(TrashedThread(pk=keyed_by_uuid.id.hex), owner) == thread
    TrashedThread.objects.filter(id=keyed_by_uuid.id).delete()
    assert not is_kept(thread)


def test_an_unsaved_object_or_an_anonymous_user_gets_no_thread(ticket, owner):
    with pytest.raises(ValueError, match="saved object"):
        public.thread_for(Group(name="New"), owner)
    with pytest.raises(public.NoAccess):
        public.thread_for(ticket, AnonymousUser())
    assert not Thread.objects.exists()


def test_two_first_calls_at_once_make_one_thread(transactional_db, ticket, owner, ann, monkeypatch):
    both_found_none, create = threading.Barrier(2, timeout=10), actions._create
    monkeypatch.setattr(actions, "_create", lambda *args: (both_found_none.wait(), create(*args))[1])

    def ask(user):
        try:
            return public.thread_for(ticket, user)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(ask, [owner, ann])) == [Thread.objects.get()] * 2


def test_a_trashed_thread_is_replaced_and_both_go_with_the_object(ticket, owner):
    first = public.thread_for(ticket, owner)
    delete_thread(first.id, owner)
    second = public.thread_for(ticket, owner)
    restore_thread(first.id, owner)
    assert public.thread_for(ticket, owner) == second != first
    assert public.subject_of(first.id) == ticket
    delete_thread(second.id, owner)
    Group.objects.all().delete()
    assert not is_kept(first)
    assert not is_kept(second)


def test_a_cascade_deletes_the_thread_and_other_models_get_no_listener(ticket, owner, ann):
    thread = public.thread_for(Token.find(Token.issue(ann)), owner)
    ann.delete()
    assert not is_kept(thread)
    assert not post_delete.has_listeners(Permission)


def test_a_deletion_that_nobody_heard_is_found_by_the_next_access_or_the_sweep(ticket, owner, monkeypatch):
    monkeypatch.setattr("threads.subjects.chores.SWEEP_BATCH", 2)
    stays = public.thread_for(ticket, owner)
    used, *idle = (public.thread_for(Group.objects.create(name=name), owner) for name in "abc")
    forget_watched_models()
    Group.objects.exclude(pk=ticket.pk).delete()
    with pytest.raises(public.NotFound):
        public.prompt(used.id, owner, "Hi")
    assert check_batch(check_batch(None)) is None
    assert [is_kept(thread) for thread in (stays, used, *idle)] == [True, False, False, False]


def test_a_rollback_takes_back_a_prompt_and_a_deletion(ticket, owner):
    thread = public.thread_for(ticket, owner)
    with transaction.atomic():
        public.prompt(thread.id, owner, "Hi")
        ticket.delete()
        transaction.set_rollback(True)
    assert is_kept(thread)
    assert not Message.objects.exists()


async def test_a_prompt_from_another_process_is_run_and_shown(live, ticket, owner):
    thread = str((await live.do(public.thread_for, ticket, owner)).id)
    tab = await live.tab(owner, thread)
    with unannounced():
        turns = [await live.do(public.prompt, thread, owner, "Hi", client_id="task-1") for _ in range(2)]
    assert turns[0] == turns[1]
    await live.runtime.tick.mend_turns()
    (await live.model.next_call()).send("Hello")
    await tab.sees(thread, "Hello", "streaming")


def test_a_receiver_may_write_and_one_that_fails_harms_nothing(transactional_db, ticket, owner):
    thread, heard = public.thread_for(ticket, owner), SimpleQueue()

    def fail(**signal):
        raise RuntimeError

    def go_on(thread_id, turn_id, reason, **signal):
        public.prompt(thread_id, owner, "Again")
        heard.put((thread_id, turn_id, reason))

    public.turn_finished.connect(fail)
    public.turn_finished.connect(go_on)
    try:
        turn = public.prompt(thread.id, owner, "Hi")
        cancel(thread.id, owner)
        assert heard.get(timeout=10) == (thread.id, turn, "cancelled")
    finally:
        public.turn_finished.disconnect(fail)
        public.turn_finished.disconnect(go_on)
    assert thread.turns.count() == 2


def test_the_admin_links_a_thread_to_its_object(ticket, owner, admin_client):
    page = admin_client.get(f"/admin/threads/thread/{public.thread_for(ticket, owner).id}/change/")
    assert f'/admin/auth/group/{ticket.pk}/change/">group {ticket.pk}</a>' in page.text
