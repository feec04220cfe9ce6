"""A request is fitted to what its server refuses, and the reader is told what that cost."""

import json
from dataclasses import replace

import pytest

from sessions_core.model import ToolSpec
from sessions_core.providers import description, refusals
from sessions_core.providers.schemas import as_plain_object
from tests.sessions_core.providers.mock import HELLO, hear, refusal

TOOLS = [ToolSpec(name, "Does it.", {"type": "object"}) for name in ("first", "second", "third")]
WITH_TOOLS = replace(HELLO, tools=TOOLS)
NO_TOOLS = "library/gemma3 does not support tools"


def offered(body):
    return [tool.name for tool in TOOLS if f'"{tool.name}"' in json.dumps(body.get("tools"))]


async def test_every_answer_that_loses_its_tools_says_so(mock, wire, model):
    mock.replies = [refusal(400, NO_TOOLS), [wire.end()], [wire.end()], [wire.end()]]
    for _ in range(2):
        [loss] = (await hear(model, WITH_TOOLS)).losses
        assert "answered without them" in loss
    assert (await hear(model, HELLO)).losses == []
    assert ["tools" in body for body in mock.bodies] == [True, False, False, False]


async def test_a_refusal_is_forgotten_after_a_while(mock, wire, model, monkeypatch):
    monkeypatch.setattr(refusals, "BELIEVED_SECONDS", 0)
    mock.replies = [refusal(400, NO_TOOLS), [wire.end()], [wire.end()]]
    assert [len((await hear(model, WITH_TOOLS)).losses) for _ in range(2)] == [1, 0]
    assert "tools" in mock.bodies[-1]


async def test_an_error_that_only_reads_like_a_refusal_teaches_nothing(mock, wire, model):
    mock.replies = [*(refusal(400, f"Bad input: {NO_TOOLS}") for _ in range(2)), [wire.end()]]
    failed = await hear(model, WITH_TOOLS)
    assert (failed.error.code, failed.losses) == ("model_error", [])
    assert (await hear(model, WITH_TOOLS)).losses == []
    assert "tools" in mock.bodies[-1]


async def test_a_refused_temperature_is_said(mock, wire, model):
    mock.replies = [refusal(400, "`temperature` is deprecated for this model."), [wire.end()]]
    [loss] = (await hear(model, replace(HELLO, temperature=0.2))).losses
    assert "temperature" in loss
    assert "temperature" not in json.dumps(mock.bodies[-1])


@pytest.mark.parametrize(
    "message",
    [
        "Invalid schema for function 'second': In context=('properties', 'a'), array schema missing items.",
        "tools.1.custom.input_schema: JSON schema is invalid.",
        "Invalid 'tools[1].function.parameters': 'oneOf' is not supported",
        "* GenerateContentRequest.tools[0].function_declarations[1].parameters: missing field.",
    ],
)
async def test_one_bad_tool_costs_only_that_tool_until_it_changes(mock, wire, model, message):
    mock.replies = [refusal(400, message), [wire.end()], [wire.end()], [wire.end()]]
    for _ in range(2):
        [loss] = (await hear(model, WITH_TOOLS)).losses
        assert "refused the tool second" in loss
        assert offered(mock.bodies[-1]) == ["first", "third"]
    mended = replace(TOOLS[1], parameters={"type": "object", "required": []})
    assert (await hear(model, replace(HELLO, tools=[mended]))).losses == []


@pytest.mark.parametrize(
    "message",
    [
        "Invalid 'tools': array too long. Expected an array with maximum length 2, but got length 3 instead.",
        "'tools' : maximum number of items is 2",
        "Maximum tools limit reached. 3 tools have been provided but the maximum is 2.",
        "At most 2 function declarations can be specified.",
    ],
)
async def test_tools_beyond_a_servers_limit_are_left_out_by_name(mock, wire, model, message):
    mock.replies = [refusal(400, message), [wire.end()]]
    [loss] = (await hear(model, WITH_TOOLS)).losses
    assert "at most 2 tools, so it answered without third." in loss
    assert offered(mock.bodies[-1]) == ["first", "second"]


def test_alternatives_at_the_top_of_a_schema_become_one_object():
    text, number = {"type": "string"}, {"type": "integer"}
    named = {"$defs": {"ByName": {"properties": {"name": text, "id": text}}}}
    choice = [{"properties": {"id": number}, "required": ["id"]}, {"$ref": "#/$defs/ByName"}, True]
    tool = as_plain_object(ToolSpec("find", "Finds.", {"anyOf": choice, **named}))
    properties = {"id": {"anyOf": [number, text]}, "name": text}
    assert tool.parameters == {"type": "object", "properties": properties, **named}
    assert json.loads(tool.description.partition("Schema: ")[2]) == {"anyOf": choice}


async def test_a_passing_fault_of_the_lookup_is_said_and_not_remembered(mock, wire, model):
    mock.lookup_replies, mock.replies = [refusal(529, "Overloaded")], [[wire.end()], [wire.end()]]
    await model.prepare()
    assert (model.context_tokens, len((await hear(model)).losses)) == (None, 1)
    await model.prepare()
    assert (model.context_tokens, (await hear(model)).losses) == (9000, [])


@pytest.mark.parametrize(("fresh_seconds", "lookups"), [(60, 1), (0, 2)])
async def test_a_server_that_does_not_tell_is_asked_again_only_later(
    mock, model, monkeypatch, fresh_seconds, lookups
):
    monkeypatch.setattr(description, "FRESH_SECONDS", fresh_seconds)
    mock.lookup_replies = [refusal(404)]
    for _ in range(2):
        await model.prepare()
    assert len(mock.lookups) == lookups


async def test_a_gateway_that_fails_on_other_paths_still_tells_its_window(mock, wire, model):
    mock.other_paths_status, mock.replies = 502, [[wire.end()]]
    await model.prepare()
    assert (model.context_tokens, (await hear(model)).losses) == (9000, [])


async def test_a_lookup_that_is_not_implemented_is_no_loss(mock, wire, model):
    mock.lookup_replies, mock.replies = [refusal(501)], [[wire.end()]]
    assert (await hear(model)).losses == []


async def test_a_key_in_the_query_of_a_base_url_is_never_quoted(mock, providers, spec):
    model = providers.get(replace(spec, base_url=f"{mock.url}?api-version=2024-10-21&code=Zq81LmT0aa93KxPw7"))
    mock.replies = [refusal(400, "Zq81LmT0aa93KxPw7 has no access to 2024-10-21.")]
    assert "[hidden] has no access to 2024-10-21." in (await hear(model)).error.detail
