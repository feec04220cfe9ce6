from dataclasses import replace

import pytest

from sessions_core.model import ResultImage
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.dialects.steps import after
from tests.sessions_core.providers.mock import hear, refusal

ENCODED = "cGl4ZWxz"
URL = f"data:image/jpeg;base64,{ENCODED}"


def drawn():
    request = after([{"type": "tool_call", "id": "c1", "name": "f", "arguments": "{}"}])
    step = replace(request.conversation[2], images=[ResultImage("image/jpeg", b"pixels", "c1", "a.png")])
    return replace(request, conversation=[request.conversation[0], step])


async def test_a_results_image_is_sent_in_the_dialects_form(mock, wire, model):
    mock.replies = [[wire.end()]]
    assert (await hear(model, drawn())).losses == []
    [body] = mock.bodies
    if "contents" in body:
        [part] = body["contents"][-1]["parts"][0]["functionResponse"]["parts"]
        [blob] = part.values()
        assert set(blob.values()) == {ENCODED, "image/jpeg"}
    elif "input" in body:
        assert body["input"][-1]["output"][-1] == {"type": "input_image", "image_url": URL, "detail": "auto"}
    elif wire.provider == "anthropic":
        text, _label, image = body["messages"][-1]["content"][0]["content"]
        assert text == {"type": "text", "text": "ok"}
        assert image["source"] == {"type": "base64", "media_type": "image/jpeg", "data": ENCODED}
    else:
        result, images = body["messages"][-2:]
        assert (result["content"], images["role"]) == ("ok", "user")
        assert images["content"][-1] == {"type": "image_url", "image_url": {"url": URL}}


@pytest.mark.parametrize(
    ("said", "sent"),
    [("image input is not supported", [True, False, False]), ("Too much", [True, False, True])],
)
async def test_a_model_that_refuses_gets_a_line_and_only_plain_words_are_remembered(
    mock, wire, model, said, sent
):
    mock.replies = [refusal(400, said), [wire.end()], [wire.end()]]
    [loss] = (await hear(model, drawn())).losses
    assert "knows only their names" in loss
    assert "The user sees these images" in str(mock.bodies[-1])
    await hear(model, drawn())
    assert [ENCODED in str(body) for body in mock.bodies] == sent


@pytest.mark.parametrize("wire", [wires.OpenAI()])
async def test_a_server_that_wants_roles_to_alternate_still_gets_the_image(mock, wire, model):
    mock.replies = [refusal(400, "Unexpected role 'user' after role 'tool'"), [wire.end()]]
    await hear(model, drawn())
    messages = mock.bodies[-1]["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "assistant", "user"]
    assert ENCODED in str(messages[-1])


@pytest.mark.parametrize("wire", [wires.Gemini()])
async def test_an_older_gemini_gets_the_image_beside_the_result(mock, wire, providers, spec):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, name="gemini-2.5-flash")), drawn())
    result, image, _label = mock.bodies[0]["contents"][-1]["parts"]
    assert (ENCODED in str(result), image["inlineData"]["data"]) == (False, ENCODED)
