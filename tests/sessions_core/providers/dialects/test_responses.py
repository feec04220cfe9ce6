from dataclasses import replace

import pytest
from aiohttp import web

from sessions_core.providers import ModelSpec
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.dialects.steps import TOOL, after
from tests.sessions_core.providers.mock import HELLO, hear, refusal

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}


@pytest.fixture
def wire():
    return wires.Responses()


@pytest.mark.parametrize(
    ("provider", "base_url", "api"),
    [
        ("openai", "", "responses"),
        ("openai", "https://api.openai.com/v1/", "responses"),
        ("openai", "http://localhost:11434/v1", "openai"),
        ("openai-responses", "http://localhost:11434/v1", "responses"),
    ],
)
def test_openai_itself_is_asked_for_responses(provider, base_url, api):
    spec = ModelSpec(provider, "m", base_url)
    assert (spec.api, spec.key_hint) == (api, "OPENAI_API_KEY")


async def test_nothing_is_stored_and_reasoning_goes_back_with_what_followed_it(mock, wire, model):
    message = {"type": "message", "id": "msg_1", "role": "assistant", "phase": "commentary"}
    step = [wire.item(**THOUGHT), wire.text("Looking."), wire.item(**message), wire.call("c1", "f", {"x": 1})]
    mock.replies = [[*step, wire.end()], [wire.end()]]
    request = after((await hear(model)).finish.calls)
    request.conversation[2] = replace(request.conversation[2], text="Looking.")
    await hear(model, request)
    body = mock.bodies[1]
    assert (mock.requests[1].path, body["store"]) == ("/responses", False)
    assert (body["include"], body["reasoning"]) == (["reasoning.encrypted_content"], {"summary": "auto"})
    assert body["input"][2:6] == [
        THOUGHT,
        {**message, "content": [{"type": "output_text", "text": "Looking.", "annotations": []}]},
        {"type": "function_call", "id": "fc_c1", "call_id": "c1", "name": "f", "arguments": '{"x": 1}'},
        {"type": "function_call_output", "call_id": "c1", "output": "ok"},
    ]
    assert (body["tools"][0]["parameters"], body["tools"][0]["strict"]) == (TOOL.parameters, False)


async def test_reasoning_that_only_the_server_could_hold_is_not_pointed_at(mock, wire, model):
    bare = wire.item(type="reasoning", id="rs_1", summary=[])
    said = [wire.text("Looking."), wire.item(type="message", id="msg_1", role="assistant")]
    mock.replies = [[bare, *said, wire.call("c1", "f", {}), wire.end()], [wire.end()]]
    request = after((await hear(model)).finish.calls)
    request.conversation[2] = replace(request.conversation[2], text="Looking.")
    await hear(model, request)
    assert not any("id" in item for item in mock.bodies[1]["input"])


async def test_reasoning_that_cannot_be_decrypted_is_left_out(mock, wire, model):
    stale = refusal(400, "The encrypted content for item rs_1 could not be verified.")
    mock.replies = [[wire.item(**THOUGHT), wire.call("c1", "f", {}), wire.end()], stale, [wire.end()]]
    assert len((await hear(model, after((await hear(model)).finish.calls))).losses) == 1
    assert "rs_1" not in str(mock.bodies[2])


async def test_the_parts_of_a_reasoning_summary_are_paragraphs(mock, wire, model):
    part = wire.event("reasoning_summary_part.added")
    mock.replies = [[part, wire.thought("a"), part, wire.thought("b"), wire.end()]]
    assert (await hear(model)).reasoning == "a\n\nb"


@pytest.mark.parametrize(
    ("message", "fields", "losses"),
    [
        ("Your organization must be verified to generate reasoning summaries.", {"include"}, 1),
        ("Encrypted content is not supported with this model.", set(), 0),
        ("Unsupported parameter: 'reasoning.summary' is not supported with this model.", set(), 0),
    ],
)
async def test_what_a_model_or_an_account_lacks_is_not_asked_for(mock, wire, model, message, fields, losses):
    mock.replies = [refusal(400, message), [wire.end()]]
    assert len((await hear(model)).losses) == losses
    assert mock.bodies[1].keys() & {"include", "reasoning"} == fields


async def test_a_failed_response_is_no_answer(mock, wire, model):
    failed = wire.event(
        "failed", response={"status": "failed", "error": {"code": "x", "message": "It broke."}}
    )
    mock.replies = [[wire.text("so far"), failed]]
    heard = await hear(model)
    assert (heard.text, "It broke." in heard.error.detail) == ("so far", True)


async def test_a_response_that_comes_whole_is_read(mock, model):
    output = [{"type": "message", "content": [{"type": "output_text", "text": "a"}]}]
    mock.replies = [web.json_response({"object": "response", "status": "completed", "output": output})]
    assert (await hear(model, HELLO)).text == "a"
