from dataclasses import replace

import pytest

from sessions_core.providers.calls import new_call
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.dialects.steps import TOOL, after
from tests.sessions_core.providers.mock import HELLO, hear, refusal


@pytest.fixture
def wire():
    return wires.Anthropic()


async def test_thinking_goes_back_unchanged_with_the_calls_and_roles_alternate(mock, wire, model):
    thinking = [wire.block(type="thinking", thinking=""), wire.thought("h"), wire.thought("m")]
    sealed = [
        wire.delta(type="signature_delta", signature="sig"),
        wire.block(type="redacted_thinking", data="x"),
    ]
    mock.replies = [[*thinking, *sealed, wire.call("c1", "f", {"x": 1}), wire.end("tool_use")], [wire.end()]]
    await hear(model, after((await hear(model)).finish.calls))
    prompts, step, results = mock.bodies[1]["messages"]
    assert [block["text"] for block in prompts["content"]] == ["a", "b"]
    assert step["content"] == [
        {"type": "thinking", "thinking": "hm", "signature": "sig"},
        {"type": "redacted_thinking", "data": "x"},
        {"type": "tool_use", "id": "c1", "name": "f", "input": {"x": 1}},
    ]
    assert [block["type"] for block in results["content"]] == ["tool_result", "text"]
    assert mock.bodies[1]["tools"][0]["input_schema"] == TOOL.parameters


async def test_another_providers_call_is_made_acceptable(mock, wire, model):
    mock.replies = [[wire.end()]]
    await hear(model, after([{**new_call("functions.f:0", "f", "no json"), "signature": "gemini:c2ln"}]))
    _, step, results = mock.bodies[0]["messages"]
    assert step["content"] == [{"type": "tool_use", "id": "functions_f_0", "name": "f", "input": {}}]
    assert results["content"][0]["tool_use_id"] == "functions_f_0"


async def test_without_tools_earlier_calls_are_retold_as_text(mock, wire, model):
    mock.replies = [[wire.end()]]
    await hear(model, replace(after([new_call("a", "f")]), tools=()))
    assert {block["type"] for m in mock.bodies[0]["messages"] for block in m["content"]} == {"text"}


async def test_a_model_that_can_think_does_so_except_for_titles(mock, wire, model):
    mock.replies = [[wire.end()], [wire.end()]]
    await hear(model)
    await hear(model, replace(HELLO, background=True, max_tokens=20))
    assert [("thinking" in body, body["max_tokens"]) for body in mock.bodies] == [(True, 8000), (False, 20)]
    assert mock.bodies[0]["thinking"] == {"type": "adaptive", "display": "summarized"}


async def test_a_conversation_is_cached_and_a_title_is_not(mock, wire, model):
    mock.replies = [[wire.end()], [wire.end()]]
    await hear(model)
    await hear(model, replace(HELLO, background=True))
    conversation, title = mock.bodies
    assert (
        conversation["cache_control"] == conversation["system"][0]["cache_control"] == {"type": "ephemeral"}
    )
    assert "cache_control" not in str(title)


async def test_a_stale_signature_is_left_out_from_then_on_and_later_ones_go_back(mock, wire, model):
    def step(id, signature):
        thinking = wire.block(type="thinking", thinking="hm", signature=signature)
        return [thinking, wire.call(id, "f", {}), wire.end("tool_use")]

    stale = refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block")
    mock.replies = [step("c1", "stale"), stale, step("c2", "fresh"), [wire.end()]]
    first = after((await hear(model)).finish.calls)
    recovered = await hear(model, first)
    conversation = [*first.conversation, *after(recovered.finish.calls).conversation]
    assert len(recovered.losses) == 1
    assert (await hear(model, replace(first, conversation=conversation))).losses == []
    assert [word in str(mock.bodies[-1]) for word in ("stale", "fresh")] == [False, True]


async def test_a_temperature_above_its_range_is_said(mock, wire, model):
    mock.replies = [[wire.end()]]
    assert "above 1" in (await hear(model, replace(HELLO, temperature=1.5))).losses[0]
    assert mock.bodies[0]["temperature"] == 1
