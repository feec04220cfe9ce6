from unittest.mock import AsyncMock

import pytest

from sessions_core.agent.calls import NOBODY_TO_ASK
from sessions_core.agent.loop import run_turn
from sessions_core.agent.steps import result_of
from sessions_core.model import Delta, ModelError, Request, Usage, UserSays
from sessions_core.ports import Entry, Failure, Outcome, TurnInput
from sessions_core.tools import from_function
from tests.sessions_core.host import Notes, begin, entry
from tests.support.scripted_model import ScriptedModel


def answer(model, notes):
    return run_turn(TurnInput(model, "Be brief.", [entry("1", "user", "Hi")]), notes)


@pytest.mark.parametrize("reason", ["end_turn", "max_tokens", "refusal"])
async def test_a_turn_records_the_answer_in_order_and_ends_as_the_model_did(model, reason):
    turn = await begin(answer(model, notes := Notes()))
    call = await model.next_call()
    call.reason("Hm")
    call.send("Hello")
    call.finish(reason, usage=Usage(3, 2))
    assert await turn == Outcome(reason, usage=Usage(3, 2))
    assert notes.writes == [("reasoning", "Hm"), ("text", "Hello")]
    assert call.request == Request("Be brief.", [UserSays("Hi")])


async def test_a_notice_is_taken_back_once_when_text_arrives(model):
    turn = await begin(answer(model, notes := Notes()))
    call = await model.next_call()
    call.notice("Retrying.")
    call.send("a")
    call.answer("b")
    await turn
    assert notes.writes == [("notice", "Retrying."), ("notice", ""), ("text", "a"), ("text", "b")]


async def test_a_failure_keeps_the_text_so_far(model):
    turn = await begin(answer(model, notes := Notes()))
    call = await model.next_call()
    call.send("Hel")
    call.fail(ModelError("down", "It is down."))
    assert await turn == Outcome("error", Failure("down", "It is down."))
    assert notes.text == "Hel"


async def test_an_answer_that_ends_unfinished_is_an_error():
    class CutOff(ScriptedModel):
        async def stream(self, request):
            yield Delta("text", "Hel")

    assert (await answer(CutOff(), Notes())).failure.code == "cut_off"


async def test_a_recorder_that_fails_closes_the_request(model):
    class Refusing(Notes):
        def write(self, delta):
            raise OSError("no disk")

    turn = await begin(answer(model, Refusing()))
    call = await model.next_call()
    call.send("a")
    with pytest.raises(OSError, match="no disk"):
        await turn
    assert call.is_closed


@pytest.mark.parametrize(("words", "read", "notices"), [(2_000, 1_000, 1), (2_000, 2_000, 0), (100, 100, 0)])
async def test_a_prompt_that_the_server_may_have_cut_is_said(model, words, read, notices):
    class Keeping(Notes):
        async def add(self, parts):
            added.extend(parts)

    added, model.context_tokens = [], 1_000
    turn = await begin(run_turn(TurnInput(model, "", [entry("1", "user", "word " * words)]), Keeping()))
    (await model.next_call()).finish(usage=Usage(read, 1))
    await turn
    assert ["may have cut" in part["text"] for part in added] == [True] * notices


async def test_where_nobody_attends_a_tool_that_was_cut_off_is_refused_and_the_turn_goes_on(model):
    class Keeping(Notes):
        async def add(self, parts):
            pass

    def pay() -> str:
        pytest.fail("It ran again.")

    first, second = ({"type": "tool_call", "id": id, "name": "pay", "arguments": "{}"} for id in "ab")
    cut_off = {**result_of(first, "The turn ended.", is_error=True), "cut_off": True}
    history = [
        entry("1", "user", "Pay"),
        Entry("2", "assistant", [first, cut_off]),
        Entry("3", "assistant", [second]),
    ]
    notes = Keeping()
    notes.steer = AsyncMock(return_value=[])
    turn = await begin(
        run_turn(TurnInput(model, "", history, tools=[from_function(pay)], attended=False), notes)
    )
    call = await model.next_call()
    assert call.request.conversation[-1].results[0]["content"] == NOBODY_TO_ASK
    call.answer("I could not.")
    assert (await turn).reason == "end_turn"
