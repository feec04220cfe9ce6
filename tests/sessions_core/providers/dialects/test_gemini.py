import base64

import pytest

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


async def test_a_malformed_call_is_never_a_complete_answer(mock, model):
    mock.replies = [[wires.data({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})]]
    assert "MALFORMED_FUNCTION_CALL" in (await hear(model)).error.detail


async def test_a_wrong_key_is_known_although_its_status_is_400(mock, model):
    mock.replies = [refusal(400, "API key not valid. Please pass a valid API key.")]
    assert "GEMINI_API_KEY" in (await hear(model)).error.detail


async def test_a_model_that_cannot_think_is_asked_again_without(mock, wire, model):
    mock.replies = [refusal(400, "Thinking is not enabled for models/m"), [wire.end()]]
    assert (await hear(model)).finish
    assert ["thinkingConfig" in body.get("generationConfig", {}) for body in mock.bodies] == [True, False]
