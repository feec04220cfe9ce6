"""Each provider gets a turn's options in its own form, and the reader is told of those that it can't take."""

import json
from dataclasses import replace

from sessions_core.model import ToolSpec
from sessions_core.providers import answer_formats
from tests.sessions_core.providers.mock import HELLO, hear, refusal

SCHEMA = {
    "type": "object",
    "properties": {"n": {"type": "integer"}},
    "required": ["n"],
    "additionalProperties": False,
}
STRICT = {"name": "answer", "schema": SCHEMA, "strict": True}
TOOLS = [ToolSpec("count", "Counts.", {"type": "object"})]
SAMPLING = {"top_p": 0.5, "stop": ["END"], "seed": 7, "presence_penalty": 1, "frequency_penalty": 0}


def has(body, wanted):
    if not isinstance(wanted, dict):
        return body == wanted
    return all(name in body and has(body[name], value) for name, value in wanted.items())


async def sent(mock, model, options, tools=()):
    mock.replies.append([mock.wire.end()])
    heard = await hear(model, replace(HELLO, options=options, tools=tools))
    assert heard.error is None
    return mock.bodies[-1], heard.losses


async def test_sampling_and_a_schema_are_sent_in_the_providers_form(mock, wire, model):
    body, losses = await sent(mock, model, {**SAMPLING, "reasoning_effort": "low", "schema": SCHEMA})
    wanted, lost = {
        "openai": ({**SAMPLING, "reasoning_effort": "low", "response_format": {"json_schema": STRICT}}, []),
        "openai-responses": (
            {"top_p": 0.5, "reasoning": {"effort": "low"}, "text": {"format": STRICT}},
            ["stop", "seed", "presence_penalty"],
        ),
        "anthropic": (
            {"stop_sequences": ["END"], "output_config": {"effort": "low", "format": {"schema": SCHEMA}}},
            ["seed", "presence_penalty"],
        ),
        "gemini": ({"generationConfig": {"topP": 0.5, "seed": 7, "responseJsonSchema": SCHEMA}}, []),
    }[wire.provider]
    assert has(body, wanted), body
    assert all(name in loss and name not in body for name, loss in zip(lost, losses, strict=True))


async def test_a_forced_call_is_sent_in_the_providers_form(mock, wire, model):
    body, losses = await sent(
        mock, model, {"tool_choice": {"name": "count"}, "parallel_tool_calls": False}, TOOLS
    )
    wanted = {
        "openai": {"tool_choice": {"function": {"name": "count"}}, "parallel_tool_calls": False},
        "openai-responses": {"tool_choice": {"type": "function", "name": "count"}},
        "anthropic": {"tool_choice": {"type": "tool", "name": "count", "disable_parallel_tool_use": True}},
        "gemini": {
            "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["count"]}}
        },
    }[wire.provider]
    assert has(body, wanted), body
    assert "thinking" not in body
    assert len(losses) == (wire.provider == "gemini")


async def test_a_call_of_a_tool_that_is_not_offered_is_not_forced(mock, wire, model):
    body, [loss] = await sent(mock, model, {"tool_choice": {"name": "other"}}, TOOLS)
    assert "other" not in json.dumps(body)
    assert "wasn't made to call" in loss


async def test_a_refused_value_is_left_out_and_said_and_costs_other_values_nothing(mock, wire, model):
    mock.replies = [refusal(400, "Unsupported parameter: 'top_p'")]
    body, [loss] = await sent(mock, model, {"top_p": 0.125})
    assert "top_p" in loss
    assert "0.125" not in json.dumps(body)
    body, losses = await sent(mock, model, {"top_p": 0.25})
    assert ("0.25" in json.dumps(body), losses) == (True, [])


async def test_a_refused_schema_is_left_to_the_instructions_and_the_tools_stay(mock, wire, model):
    mock.replies = [refusal(400, "Function calling with a response mime type is unsupported")]
    body, losses = await sent(mock, model, {"schema": SCHEMA, "tool_choice": "none"}, TOOLS)
    assert ["integer" in json.dumps(each) for each in mock.bodies] == [True, False]
    assert ("tools" in body, losses) == (True, [])


async def test_only_compatible_servers_get_no_format_beside_tools(mock, wire, model):
    body, _ = await sent(mock, model, {"schema": SCHEMA}, TOOLS)
    assert ("integer" in json.dumps(body)) == (wire.provider != "openai")


def test_a_schema_outside_a_providers_rules_is_not_enforced_there():
    unique = {**SCHEMA, "properties": {"n": {"type": "array", "uniqueItems": True}}}
    assert not answer_formats.suits_gemini(unique)
    assert not answer_formats.suits_anthropic({**SCHEMA, "additionalProperties": True})
    assert not answer_formats.for_openai({**SCHEMA, "required": []})["strict"]


def test_the_local_model_gets_no_counts_to_spell_out():
    schema = {"properties": {"pattern": {"type": "string", "maxLength": 10**9}}}
    assert answer_formats.without_repetitions(schema) == {"properties": {"pattern": {"type": "string"}}}
