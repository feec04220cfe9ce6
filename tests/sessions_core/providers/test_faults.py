"""How every provider fails."""

import asyncio
import socket
import traceback
from dataclasses import replace
from urllib.parse import quote

import pytest
from aiohttp import web

from sessions_core.model import (
    AssistantSays,
    ContextExceededError,
    Image,
    ModelError,
    Request,
    UserSays,
)
from sessions_core.providers import ModelSpec, Providers
from sessions_core.providers.faults import LONGEST_PAUSE_SECONDS, Fault
from tests.sessions_core.providers.mock import DROP, HANG, HELLO, KEY, RESET, hear, refusal
from tests.sessions_core.providers.wires import OpenAI, data

OVERLOADED = data({"error": {"type": "overloaded_error", "message": "Overloaded"}})


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (OVERLOADED, "Overloaded"),
        ('{\n"error": {"code": 500, "message": "Bare error"}\n}', "Bare error"),
        ('data: {"broken\n\n', "not JSON"),
        (": the end\n\n", "cut off"),
        ('data: {"half', "cut off"),
        (DROP, "cut off"),
    ],
    ids=["error event", "bare error", "broken event", "no finish", "half an event", "dropped"],
)
async def test_a_broken_stream_keeps_its_text_tells_why_and_is_not_retried(mock, wire, model, ending, cause):
    mock.replies = [[wire.text("so far"), read := asyncio.Barrier(2), ending]]
    stream = model.stream(HELLO)
    assert (await anext(stream)).text == "so far"
    await read.wait()
    with pytest.raises(ModelError, match=cause):
        await anext(stream)
    assert len(mock.requests) == 1


@pytest.mark.parametrize("begins", [True, False])
async def test_silence_is_given_up_on(mock, wire, spec, tmp_path, begins):
    providers = Providers(tmp_path, silence_seconds=0.3)
    mock.replies = [[wire.text("so far"), HANG] if begins else [HANG]]
    heard = await hear(providers.get(spec))
    await mock.abandoned.wait()
    await providers.aclose()
    assert (heard.error.code, heard.notices) == ("model_silent", [])
    assert "raise AGENTSITE_SILENCE_SECONDS" in heard.error.detail


async def test_a_connection_that_never_opens_times_out(wire, tmp_path):
    providers = Providers(tmp_path, connect_seconds=0.1)
    # The listener never answers the TLS handshake.
    with socket.create_server(("127.0.0.1", 0)) as mute:
        spec = ModelSpec(wire.provider, "m", f"https://127.0.0.1:{mute.getsockname()[1]}")
        heard = await hear(providers.get(spec))
    await providers.aclose()
    assert "timed out" in heard.error.detail
    assert spec.url_hint in heard.error.detail


async def test_failures_before_any_text_are_retried_visibly_and_leave_no_text(mock, wire, model):
    held_back = [wire.text("<th"), OVERLOADED]
    mock.replies = [
        refusal(429),
        refusal(503),
        [wire.nothing(), DROP],
        held_back,
        [wire.text("a"), wire.end()],
    ]
    heard = await hear(model)
    assert (heard.text, len(heard.notices), heard.error) == ("a", 4, None)


@pytest.mark.parametrize("wire", [OpenAI()])
@pytest.mark.parametrize("resets", [1, 2])
async def test_only_the_first_reset_connection_is_replaced_without_a_word(mock, wire, model, resets):
    mock.replies = [*[[RESET]] * resets, [wire.text("a"), wire.end()]]
    heard = await hear(model)
    assert (heard.text, len(heard.notices)) == ("a", resets - 1)


async def test_the_fifth_failure_is_the_last(mock, model):
    mock.replies = [refusal(500, "boom") for _ in range(9)]
    assert "boom" in (await hear(model)).error.detail
    assert len(mock.requests) == 5


async def test_retry_after_is_announced(mock, model):
    mock.replies = [refusal(429, retry_after="17")]
    stream = model.stream(HELLO)
    assert "in 17 s" in (await anext(stream)).text
    await stream.aclose()


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("2.5", 2.5),
        ("86400", LONGEST_PAUSE_SECONDS),
        ("Fri, 01 Jan 2100 00:00:00 GMT", LONGEST_PAUSE_SECONDS),
        ("Thu, 01 Jan 2015 00:00:00 GMT", 0),
        ("nan", pytest.approx(0.45, abs=0.06)),
    ],
)
def test_retry_after_is_honoured_up_to_a_cap(header, seconds):
    assert Fault("status", status=429, wait=header).pause_before(1) == seconds


async def test_a_server_that_is_down_is_retried_and_its_setting_named(wire, providers, closed_port):
    spec = ModelSpec(wire.provider, "m", f"http://ann:hunter2hunter2@127.0.0.1:{closed_port}")
    heard = await hear(providers.get(spec))
    assert (heard.error.code, len(heard.notices)) == ("model_unreachable", 4)
    assert spec.url_hint in heard.error.detail
    assert "hunter2" not in heard.error.detail


@pytest.mark.parametrize(
    ("status", "setting"),
    [(401, "_API_KEY"), (403, "_API_KEY"), (404, "AGENTSITE_MODEL"), (413, "CONTEXT_TOKENS"), (400, "400")],
)
async def test_a_refusal_is_not_retried_and_names_the_setting_but_never_the_key(mock, model, status, setting):
    mock.replies = [refusal(status, f"Bad {KEY} in /?key={quote(KEY, safe='')}")]
    heard = await hear(model)
    assert (len(mock.requests), heard.notices) == (1, [])
    assert setting in heard.error.detail
    assert "0123456789" not in "".join(traceback.format_exception(heard.error))


async def test_a_spent_quota_is_not_retried(mock, model):
    mock.replies = [refusal(429, "You exceeded your current quota", code="insufficient_quota")]
    assert "quota" in (await hear(model)).error.detail
    assert len(mock.requests) == 1


async def test_listing_models_with_a_wrong_key_names_where_it_is_set(providers, spec):
    with pytest.raises(ModelError, match="the connection's key"):
        await providers.list_models(replace(spec, api_key="wrong", key_hint="the connection's key"))


async def test_an_overflow_is_told_apart(mock, wire, model):
    mock.replies = [refusal(400, wire.overflow), [data({"error": {"message": wire.overflow}})]]
    for _ in range(2):
        assert isinstance((await hear(model)).error, ContextExceededError)


async def test_a_web_page_in_place_of_a_stream_names_the_address(mock, model, spec):
    mock.replies = [web.Response(text="<html>\nSign in\n</html>", content_type="text/html")]
    assert spec.url_hint in (await hear(model)).error.detail


async def test_a_gateways_inner_error_is_shown(mock, model):
    mock.replies = [
        refusal(400, "Provider returned error", metadata={"raw": '{"message": "Region is closed"}'})
    ]
    assert "Provider returned error: Region is closed" in (await hear(model)).error.detail


async def test_googles_retry_delay_is_honoured(mock, model):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "43s"}]
    mock.replies = [refusal(429, retry_after="", details=details)]
    stream = model.stream(HELLO)
    assert "in 43 s" in (await anext(stream)).text
    await stream.aclose()


async def test_a_model_that_refuses_images_says_so_and_the_thread_goes_on(mock, wire, model):
    shown = UserSays("What is it?", [Image("image/png", b"pixels")])
    mock.replies = [*(refusal(500, "image input is not supported") for _ in range(2)), [wire.end()]]
    assert "can't read images" in (await hear(model, Request("", [shown]))).error.detail
    [loss] = (await hear(model, Request("", [shown, AssistantSays("?"), UserSays("Never mind")]))).losses
    assert "earlier images" in loss
    assert "image/png" not in str(mock.bodies[-1])


@pytest.mark.parametrize(
    ("fields", "setting"),
    [
        ({}, "_API_KEY"),
        ({"base_url": "http://127.0.0.1:{}", "api_key": "sk-…"}, "_API_KEY"),
        ({"base_url": "127.0.0.1:{}"}, "_BASE_URL"),
        ({"base_url": "http://127.0.0.1:{}x"}, "_BASE_URL"),
    ],
)
async def test_a_missing_or_mistyped_setting_is_named(wire, providers, closed_port, fields, setting):
    spec = ModelSpec(wire.provider, "m", **{name: text.format(closed_port) for name, text in fields.items()})
    await providers.warm(spec)
    heard = await hear(providers.get(spec))
    assert setting in heard.error.detail
    assert not heard.notices
