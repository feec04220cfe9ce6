import pytest
from django.contrib.auth.models import Group

from sessions_core.tools import Call, functions, tool
from threads import public
from threads.testing import Conversation, Result, calls


@pytest.fixture
def chat(ticket, owner, monkeypatch):
    monkeypatch.setattr(functions, "_tools", {})

    @tool
    def read_ticket(call: Call) -> str:
        """Reads it."""
        return f"{public.user_of(call).pk == owner.pk}: {public.subject_of(call.thread_id)}"

    @tool(policy="confirm")
    async def rename_tickets(name: str) -> int:
        """Renames them."""
        return await Group.objects.aupdate(name=name)

    return Conversation(ticket, owner)


def test_a_tool_gets_the_object_and_the_person_and_the_signal_follows(chat):
    heard = []

    def hear(thread_id, text, **signal):
        heard.append((thread_id, text))

    public.turn_finished.connect(hear)
    reply = chat.prompt("Read it", calls("read_ticket"), "It burns.")
    assert (reply.text, reply.question) == ("It burns.", None)
    assert reply.results == [Result("read_ticket", "True: Printer on fire", False)]
    assert heard == [(chat.thread.id, "It burns.")]


@pytest.mark.parametrize(("verdict", "name"), [("approve", "Out"), ("reject", "Printer on fire")])
def test_a_call_waits_for_its_approval(chat, verdict, name):
    assert chat.prompt("Rename it", calls("rename_tickets", name="Out"), "Done.").question
    assert Group.objects.get().name == "Printer on fire"
    reply = getattr(chat, verdict)()
    assert (reply.text, reply.results[0].is_error) == ("Done.", verdict == "reject")
    assert Group.objects.get().name == name


def test_a_subagent_has_its_parents_object(chat):
    reply = chat.prompt("Go", calls("spawn_agent", task="Read"), calls("read_ticket"), "Burns.", "Done.")
    assert reply.results[0].content == "Burns."
    answer = chat.thread.children.get().messages.get(role="assistant")
    assert answer.parts[1]["content"] == "True: Printer on fire"


def test_a_prompt_whose_author_lost_access_while_it_waited_does_not_run(chat, owner, roles):
    roles["owner"] = "owner"
    public.prompt(chat.thread.id, owner, "Hi")
    roles.clear()
    with pytest.raises(AssertionError, match="may no longer write"):
        chat.run("Hello")


def test_a_script_that_does_not_fit_the_turn_fails_the_test(chat):
    with pytest.raises(AssertionError, match="no step left"):
        chat.prompt("Read it", calls("read_ticket"))
    with pytest.raises(AssertionError, match="ended before"):
        chat.prompt("Hi", "Hello", "Again")
    with pytest.raises(AssertionError, match="isn't waiting"):
        chat.approve()
