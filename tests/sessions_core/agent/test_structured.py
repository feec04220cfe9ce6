"""A turn with options, and one whose answer must fit a schema."""

from unittest.mock import AsyncMock

from sessions_core.agent.loop import run_turn
from sessions_core.agent.structured import BEGIN_AGAIN
from sessions_core.model import AssistantSays
from sessions_core.ports import Entry, TurnInput
from sessions_core.tools import from_function
from sessions_core.validation import verdicts
from tests.sessions_core.host import Notes, begin, entry

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
CALL = {"type": "tool_call", "id": "c", "name": "count", "arguments": "{}"}


async def count() -> str:
    """Counts."""
    return "4"


def turn_with(model, options, *earlier, **fields):
    history = [entry("1", "user", "How many?"), *earlier, Entry("9", "assistant", [])]
    notes = Notes()
    notes.add, notes.steer = AsyncMock(), AsyncMock(return_value=[])
    return begin(run_turn(TurnInput(model, "", history, options=options, **fields), notes))


async def test_a_tool_is_forced_once_and_a_misfit_is_asked_again_with_its_errors(model):
    options = {"schema": SCHEMA, "tool_choice": "required"}
    turn = await turn_with(model, options, tools=[from_function(count)])
    (await model.next_call()).finish(calls=[CALL])
    (await model.next_call()).answer('{"n": "four"}')
    (again := await model.next_call()).answer('{"n": 4}')
    assert ((await turn).reason, (await turn).output) == ("end_turn", {"n": 4})
    assert [call.request.options.get("tool_choice") for call in model.calls] == ["required", None, "none"]
    assert '"required": ["n"]' in again.request.system
    assert again.request.conversation[-2] == AssistantSays('{"n": "four"}')
    assert "At $.n: 'four' is not of type 'integer'" in again.request.conversation[-1].text


async def test_an_answer_that_was_cut_off_fails_even_if_it_would_fit(model):
    turn = await turn_with(model, {"schema": {"type": "integer"}})
    (call := await model.next_call()).send("12")
    call.finish("max_tokens")
    assert ((await turn).failure.code, (await turn).output) == ("schema_misfit", None)


async def test_after_an_interruption_the_model_begins_its_json_again(model):
    turn = await turn_with(model, {"schema": SCHEMA}, entry("2", "assistant", '{"n'))
    assert (await model.next_call()).request.conversation[-1].text == BEGIN_AGAIN
    turn.cancel()


async def test_a_check_that_never_ends_fails_only_its_turn(model, monkeypatch):
    monkeypatch.setattr(verdicts, "CLOCK_SECONDS", 0.5)
    turn = await turn_with(model, {"schema": {"pattern": "^(a+)+$"}})
    (await model.next_call()).answer('"%s!"' % ("a" * 60))
    assert ((await turn).failure.code, len(model.calls)) == ("schema_unchecked", 1)


async def test_a_prompt_may_lower_the_agents_token_limit_but_not_raise_it(model):
    for asked, sent in ((10, 10), (1000, 100)):
        turn = await turn_with(model, {"max_tokens": asked, "temperature": 0}, max_tokens=100, temperature=1)
        (call := await model.next_call()).answer("Four")
        await turn
        assert (call.request.max_tokens, call.request.temperature) == (sent, 0)
