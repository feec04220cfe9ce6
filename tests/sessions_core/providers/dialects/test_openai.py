from dataclasses import replace

import pytest
from aiohttp import web

from sessions_core.model import Request, UserSays
from sessions_core.providers.calls import new_call
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.dialects.steps import after
from tests.sessions_core.providers.mock import HELLO, hear, refusal


@pytest.fixture
def wire():
    return wires.OpenAI()


def piece(arguments, name=None, **place):
    return {**place, "function": {"name": name, "arguments": arguments}}


@pytest.mark.parametrize(
    "fragments",
    [
        [piece("{", "f", id="a", index=0), piece("no json", "g", id="b", index=1), piece("}", index=0)],
        [piece("{", "f", id="a"), piece("no json", "g", id="b"), piece("}", id="a")],
        [piece("{", "f"), piece("}"), piece("no ", "g"), piece("json")],
        [
            piece("{", "f", id="a", index=0),
            piece("}", "f", id="a", index=0),
            piece("no json", "g", id="b", index=0),
        ],
        [piece("", "f", id="a", index=0), piece("no json", "g", id="a", index=1)],
    ],
    ids=["by index", "no index", "no index or id", "one index for all", "one id for all"],
)
async def test_fragments_are_assembled_into_calls(mock, wire, model, fragments):
    mock.replies = [[*(wire.delta(tool_calls=[fragment]) for fragment in fragments), wire.end()]]
    first, second = (await hear(model)).finish.calls
    assert [(c["name"], c["arguments"]) for c in (first, second)] == [("f", "{}"), ("g", "no json")]
    assert len({first["id"], second["id"], ""}) == 3


async def test_calls_go_back_with_their_results_and_only_json_arguments(mock, wire, model):
    mock.replies = [[wire.end()]]
    await hear(model, after([new_call("a", "f", '{"x": 1}'), new_call("b", "f", "no json")]))
    step, *results = mock.bodies[0]["messages"][2:5]
    assert [call["function"]["arguments"] for call in step["tool_calls"]] == ['{"x": 1}', "{}"]
    assert [(r["role"], r["tool_call_id"]) for r in results] == [("tool", "a"), ("tool", "b")]


async def test_every_spelling_of_reasoning_is_read(mock, wire, model):
    blocks = [{"type": "thinking", "thinking": [{"text": "3"}]}, {"type": "text", "text": "a"}]
    both = wire.delta(reasoning="2", reasoning_content="2")
    mock.replies = [[wire.delta(reasoning="1"), both, wire.delta(content=blocks), wire.end()]]
    heard = await hear(model)
    assert (heard.reasoning, heard.text) == ("123", "a")


async def test_either_a_finish_reason_or_done_completes_an_answer(mock, wire, model):
    whole = web.json_response({"choices": [{"message": {"content": "a"}, "finish_reason": "stop"}]})
    mock.replies = [[wire.text("a"), wire.stop()], [wire.text("a"), "data: [DONE]\n\n"], whole]
    for _ in range(3):
        heard = await hear(model)
        assert (heard.text, heard.error) == ("a", None)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
        ("temperature", "Unsupported value: 'temperature' does not support 0.2 with this model."),
        ("max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        ("tools", '"auto" tool choice requires --enable-auto-tool-choice to be set'),
        ("tools", "No endpoints found that support tool use."),
    ],
)
async def test_a_refused_field_is_left_out_from_then_on(mock, wire, model, field, message):
    mock.replies = [refusal(400, message), [wire.end()], [wire.end()]]
    for _ in range(2):
        assert (await hear(model, replace(after([]), temperature=0.2, max_tokens=9))).finish
    assert [field in body for body in mock.bodies] == [True, False, False]


async def test_a_refusal_that_leaving_out_does_not_cure_is_reported(mock, model):
    mock.replies = [refusal(400, "bad stream_options") for _ in range(2)]
    assert "bad stream_options" in (await hear(model, HELLO)).error.detail


async def test_one_bad_tool_schema_does_not_turn_tools_off(mock, model):
    mock.replies = [refusal(400, "Invalid 'tools[0].function.parameters': 'oneOf' is not supported")]
    assert "oneOf" in (await hear(model, after([]))).error.detail


async def test_prompts_in_a_row_are_merged_for_a_server_that_needs_alternation(mock, wire, model):
    mock.replies = [refusal(500, "Conversation roles must alternate user/assistant"), [wire.end()]]
    assert (await hear(model, Request("", [UserSays("a"), UserSays("b")]))).finish
    assert mock.bodies[1]["messages"] == [{"role": "user", "content": "a\n\nb"}]


async def test_a_server_without_a_key_gets_no_authorization_header(mock, wire, providers, spec):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, api_key="")))
    assert "Authorization" not in mock.requests[0].headers


async def test_a_password_in_the_base_url_is_sent_as_basic_authentication(mock, wire, providers, spec):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, api_key="", base_url=mock.url.replace("//", "//ann:pw@"))))
    assert mock.requests[0].headers["Authorization"] == "Basic YW5uOnB3"
