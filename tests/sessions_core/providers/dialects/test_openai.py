import json
from dataclasses import replace
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from sessions_core.model import Request, UserSays
from sessions_core.providers import description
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


async def test_a_model_that_takes_tools_only_as_responses_names_that_api(mock, wire, model):
    message = "Function tools with reasoning_effort are not supported for m. Use /v1/responses."
    mock.replies = [refusal(400, message), [wire.end()]]
    assert "openai-responses:m" in (await hear(model, after([]))).losses[0]


def detail(**fields):
    return {"reasoning_details": [{"type": "reasoning.text", "index": 0, **fields}]}


@pytest.mark.parametrize(
    ("deltas", "returned"),
    [
        ([{"reasoning_content": "h"}, {"reasoning_content": "m"}], {"reasoning_content": "hm"}),
        ([{"reasoning": "h"}, {"reasoning": "m"}], {"reasoning": "hm"}),
        (
            [{"reasoning": "h", **detail(text="h", signature="")}, detail(text="m"), detail(signature="sig")],
            detail(text="hm", signature="sig"),
        ),
    ],
    ids=["DeepSeek", "Ollama", "OpenRouter"],
)
async def test_reasoning_goes_back_with_its_calls_to_that_model_alone(
    mock, wire, model, providers, spec, deltas, returned
):
    thinking = [wire.delta(**delta) for delta in deltas]
    mock.replies = [[*thinking, wire.call("a", "f", {}), wire.end()], [wire.end()], [wire.end()]]
    request = after((await hear(model)).finish.calls)
    await hear(model, request)
    await hear(providers.get(replace(spec, name="other")), request)
    own, other = (body["messages"][2] for body in mock.bodies[1:])
    assert other.keys() == {"role", "content", "tool_calls"}
    assert own == other | returned


async def test_geminis_signature_goes_back_on_its_call(mock, wire, model):
    extra = {"google": {"thought_signature": "sig"}}
    mock.replies = [
        [wire.delta(tool_calls=[piece("{}", "f", extra_content=extra)]), wire.end()],
        [wire.end()],
    ]
    await hear(model, after((await hear(model)).finish.calls))
    assert mock.bodies[1]["messages"][2]["tool_calls"][0]["extra_content"] == extra


async def test_a_server_that_takes_no_reasoning_back_gets_none(mock, wire, model):
    message = "'messages.2' : for 'role:assistant' property 'reasoning_content' is unsupported"
    mock.replies = [
        [wire.thought("hm"), wire.call("a", "f", {}), wire.end()],
        refusal(400, message),
        [wire.end()],
    ]
    assert (await hear(model, after((await hear(model)).finish.calls))).finish
    assert "reasoning_content" not in mock.bodies[2]["messages"][2]


@pytest.mark.parametrize(
    ("message", "filler"),
    [
        ("Missing `reasoning_content` field in the assistant message at index 2.", '"reasoning_content": ""'),
        ("Function call is missing a thought_signature in functionCall parts.", "skip_thought_signature"),
    ],
)
async def test_another_models_call_gets_what_this_server_insists_on(mock, wire, model, message, filler):
    mock.replies = [refusal(400, message), [wire.end()]]
    assert (await hear(model, after([new_call("a", "f")]))).finish
    assert [filler in json.dumps(body) for body in mock.bodies] == [False, True]


async def test_mistral_gets_ids_of_nine_characters_and_no_prompt_right_after_a_result(mock, wire, model):
    mock.replies = [
        refusal(400, "Tool call id was toolu_01 but must be a-z, A-Z, 0-9, with a length of 9."),
        refusal(400, "Unexpected role 'user' after role 'tool'"),
        [wire.end()],
    ]
    assert (await hear(model, after([new_call("toolu_01", "f"), new_call("D681PevKs", "f")]))).losses == []
    _, step, *results, between, _ = mock.bodies[-1]["messages"]
    made, own = ids = [call["id"] for call in step["tool_calls"]]
    assert (len(made), made.isalnum(), own) == (9, True, "D681PevKs")
    assert ([result["tool_call_id"] for result in results], between["role"]) == (ids, "assistant")


async def test_a_call_that_groq_could_not_read_is_asked_for_again_after_the_text_so_far(mock, wire, model):
    failed = wires.data({"error": {"message": "Failed to call a function.", "code": "tool_use_failed"}})
    mock.replies = [
        refusal(400, "Failed to call a function.", code="tool_use_failed"),
        [wire.text("Let me look."), failed],
        [wire.call("a", "f", {}), wire.end()],
    ]
    heard = await hear(model)
    assert (heard.text, len(heard.finish.calls), len(heard.notices)) == ("Let me look.\n\n", 1, 2)
    assert mock.bodies[-1]["messages"][-2] == {"role": "assistant", "content": "Let me look."}


@pytest.mark.parametrize(
    ("setting", "window", "losses"), [(None, 2048, 0), (1000, 1000, 0), (32_000, 2048, 1)]
)
async def test_the_window_in_force_beats_a_larger_setting(
    mock, wire, providers, spec, monkeypatch, setting, window, losses
):
    monkeypatch.setattr(description, "window_in_force", AsyncMock(return_value=2048))
    mock.replies, model = [[wire.end()]], providers.get(replace(spec, context_tokens=setting))
    assert (len((await hear(model)).losses), model.context_tokens) == (losses, window)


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
