"""What holds for the stream of every provider."""

import asyncio
import json
import re
from dataclasses import replace

import pytest

from sessions_core.model import AssistantSays, Delta, Finish, Image, Request, Usage, UserSays
from tests.sessions_core.providers.mock import HANG, HELLO, KEY, hear


@pytest.mark.parametrize("reason", ["end_turn", "max_tokens", "refusal"])
async def test_an_answer_has_text_reasoning_a_reason_and_usage(mock, wire, model, reason):
    mock.replies = [[wire.thought("hm"), wire.text("a"), wire.text("b"), wire.end(reason)]]
    heard = await hear(model)
    assert (heard.text, heard.reasoning) == ("ab", "hm")
    assert (heard.finish.reason, heard.finish.usage) == (reason, Usage(7, 3, cache_read_tokens=5))
    assert KEY in mock.requests[0].headers[wire.key_header]
    assert "Be brief." in json.dumps(mock.bodies[0])


async def test_keepalives_empty_chunks_and_crlf_leave_the_answer_whole(mock, wire, model):
    pieces = [
        wire.nothing(),
        wire.text("a"),
        ": ping\n\n",
        "data: : keepalive\n\n",
        wire.text("b"),
        wire.end(),
    ]
    mock.replies = [pieces, [piece.replace("\n", "\r\n") for piece in pieces]]
    for _ in range(2):
        heard = await hear(model)
        assert (heard.text, heard.error) == ("ab", None)


async def test_a_stop_on_every_chunk_is_read_to_the_end(mock, wire, model):
    mock.replies = [[wire.text("a"), wire.stop(), wire.text("b"), wire.end()]]
    assert (await hear(model)).text == "ab"


async def test_nul_and_surrogates_become_storable_and_a_split_pair_is_one_character(mock, wire, model):
    mock.replies = [[*map(wire.text, ["a\x00\ud83d", "\ude00b\ude00", "c\ud83d"]), wire.end()]]
    assert (await hear(model)).text == "a\ufffd😀b\ufffdc\ufffd"


async def test_think_tags_are_reasoning(mock, wire, model):
    mock.replies = [[*map(wire.text, ["<th", "ink>hm</thi", "nk>\n\na", "b"]), wire.end()]]
    heard = await hear(model)
    assert (heard.text, heard.reasoning) == ("ab", "hm")


async def test_an_empty_answer_finishes_and_is_not_sent_back(mock, wire, model):
    mock.replies = [[wire.end()]]
    heard = await hear(model, Request("", [UserSays("a"), AssistantSays(" "), UserSays("b")]))
    assert (heard.text, heard.finish.reason) == ("", "end_turn")
    [messages] = [mock.bodies[0][key] for key in ("messages", "input", "contents") if key in mock.bodies[0]]
    assert {message["role"] for message in messages} == {"user"}


async def test_tool_calls_come_whole_each_with_an_id_of_its_own(mock, wire, model):
    mock.replies = [[wire.call("c1", "f", {"x": 1}), wire.call("c2", "g", {}), wire.end()]]
    calls = (await hear(model)).finish.calls
    assert [(c["id"], c["name"], json.loads(c["arguments"])) for c in calls] == [
        ("c1", "f", {"x": 1}),
        ("c2", "g", {}),
    ]


async def test_an_image_is_sent_with_its_type(mock, wire, model):
    mock.replies = [[wire.end()]]
    await hear(model, Request("", [UserSays("What is it?", [Image("image/png", b"pixels")])]))
    assert all(piece in json.dumps(mock.bodies[0]) for piece in ("image/png", "cGl4ZWxz", "What is it?"))


async def test_closing_the_stream_closes_the_request(mock, wire, model):
    mock.replies = [[wire.text("a"), HANG]]
    stream = model.stream(HELLO)
    assert await anext(stream) == Delta("text", "a")
    await stream.aclose()
    await mock.abandoned.wait()


async def test_cancelling_before_the_first_byte_closes_the_request(mock, model):
    mock.replies = [[arrived := asyncio.Barrier(2), HANG]]
    task = asyncio.create_task(hear(model))
    await arrived.wait()
    task.cancel()
    await mock.abandoned.wait()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_more_than_a_hundred_streams_run_at_once(mock, wire, model):
    everyone = asyncio.Barrier(110)
    mock.replies = [[everyone, wire.end()] for _ in range(110)]
    answers = await asyncio.gather(*(hear(model) for _ in range(110)))
    assert all(isinstance(heard.finish, Finish) for heard in answers)


async def test_a_trailing_slash_in_the_base_url_changes_nothing(mock, wire, providers, spec):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, base_url=f"{mock.url}/proxy/")))
    assert mock.requests[0].raw_path.startswith("/proxy/")
    assert "//" not in mock.requests[0].raw_path


async def test_a_query_in_the_base_url_goes_with_every_request(mock, wire, providers, spec):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, base_url=f"{mock.url}/azure/?api-version=2025-04-01-preview")))
    for request in (mock.lookups[0], mock.requests[0]):
        assert re.fullmatch(r"/azure(/[\w:]+)+", request.path)
        assert request.query["api-version"] == "2025-04-01-preview"


async def test_a_server_without_a_key_works_and_gets_none_from_the_environment(
    mock, wire, providers, spec, monkeypatch
):
    monkeypatch.setenv(spec.key_hint, KEY)
    mock.replies = [[wire.text("a"), wire.end()]]
    assert (await hear(providers.get(replace(spec, api_key="")))).text == "a"
    assert KEY not in str(mock.requests[0].headers)


async def test_the_window_is_learned_from_the_server_unless_it_is_set(providers, spec):
    fixed = replace(spec, context_tokens=100)
    await providers.warm(spec)
    await providers.warm(fixed)
    assert (providers.get(spec).context_tokens, providers.get(fixed).context_tokens) == (9000, 100)


async def test_the_servers_models_are_listed(providers, spec):
    assert await providers.list_models(spec) == ["m", "other"]
