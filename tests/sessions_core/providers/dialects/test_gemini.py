import base64
from dataclasses import replace

import pytest

from sessions_core.providers.calls import new_call
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.dialects.steps import after
from tests.sessions_core.providers.mock import hear, refusal


@pytest.fixture
def wire():
    return wires.Gemini()


async def test_a_thought_signature_goes_back_with_its_call_and_roles_alternate(mock, wire, model):
    state = b"\xfb\xff\xfe sealed"
    call = wire.part(
        functionCall={"name": "f", "args": {"x": 1}}, thoughtSignature=base64.b64encode(state).decode()
    )
    mock.replies = [[call, wire.end()], [wire.end()]]
    await hear(model, after((await hear(model)).finish.calls))
    prompts, step, results = (content["parts"] for content in mock.bodies[1]["contents"])
    assert prompts == [{"text": "a"}, {"text": "b"}]
    assert base64.urlsafe_b64decode(step[0]["thoughtSignature"]) == state
    assert step[0]["functionCall"]["args"] == {"x": 1}
    assert results[0]["functionResponse"]["response"] == {"output": "ok"}
    assert mock.bodies[1]["tools"][0]["functionDeclarations"][0]["name"] == "f"


async def test_a_blocked_prompt_is_a_refusal(mock, model):
    mock.replies = [[wires.data({"promptFeedback": {"blockReason": "OTHER"}})]]
    assert (await hear(model)).finish.reason == "refusal"


async def test_a_malformed_call_is_asked_for_again_and_is_never_a_complete_answer(mock, wire, model):
    malformed = [
        wire.thought("hm"),
        wires.data({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}),
    ]
    mock.replies = [malformed, [wire.call("a", "f", {}), wire.end()], *[malformed] * 5]
    assert len((await hear(model)).finish.calls) == 1
    assert "MALFORMED_FUNCTION_CALL" in (await hear(model)).error.detail


@pytest.mark.parametrize(("path", "version"), [("", "/v1beta"), ("/v1beta", "/v1beta"), ("/at/v1", "/at/v1")])
async def test_the_api_version_is_the_base_urls_or_else_v1beta(mock, wire, providers, spec, path, version):
    mock.replies = [[wire.end()]]
    await hear(providers.get(replace(spec, name="gemini-flash-latest", base_url=mock.url + path)))
    assert mock.lookups[0].path == f"{version}/models/gemini-flash-latest"
    assert mock.requests[0].path == f"{version}/models/gemini-flash-latest:streamGenerateContent"


async def test_another_models_step_gets_the_stand_in_signature_on_its_first_call(mock, wire, model):
    mock.replies = [[wire.end()]]
    await hear(model, after([new_call("a", "f"), new_call("b", "f")]))
    first, second = mock.bodies[0]["contents"][1]["parts"]
    assert base64.urlsafe_b64decode(first["thoughtSignature"]) == b"skip_thought_signature_validator"
    assert "thoughtSignature" not in second


async def test_a_wrong_key_is_known_although_its_status_is_400(mock, model):
    mock.replies = [refusal(400, "API key not valid. Please pass a valid API key.")]
    assert "GEMINI_API_KEY" in (await hear(model)).error.detail


async def test_a_model_that_cannot_think_is_asked_again_without(mock, wire, model):
    mock.replies = [refusal(400, "Thinking is not enabled for models/m"), [wire.end()]]
    assert (await hear(model)).finish
    assert ["thinkingConfig" in body.get("generationConfig", {}) for body in mock.bodies] == [True, False]
