import pytest

from sessions_core.agent.titles import PROMPT_CHARACTERS, TITLE_CHARACTERS, make_title
from sessions_core.model import ModelError
from tests.sessions_core.host import begin


async def title_from(model, answer, prompt="Plan a trip"):
    title = await begin(make_title(model, prompt))
    call = await model.next_call(background=True)
    call.reason("Let me think")
    call.answer(answer)
    return await title


@pytest.mark.parametrize(
    "answer",
    [
        "A trip",
        '"A trip."',
        "# A trip",
        "**Title:** A trip",
        "Title:\nA trip",
        "\n“A trip”\nI hope that helps!",
    ],
)
async def test_a_title_is_the_first_line_without_its_decoration(model, answer):
    assert await title_from(model, answer) == "A trip"


@pytest.mark.parametrize("answer", ["word " * 100, "旅" * 500], ids=["words", "no spaces"])
async def test_a_long_title_is_shortened(model, answer):
    title = await title_from(model, answer)
    assert 0 < len(title) <= TITLE_CHARACTERS
    assert answer.startswith(title)


async def test_only_the_start_of_a_long_prompt_is_sent(model):
    await title_from(model, "A trip", prompt="§" * 100_000)
    assert model.calls[0].request.conversation[0].text.count("§") == PROMPT_CHARACTERS


async def test_reasoning_alone_is_no_title(model):
    with pytest.raises(ModelError, match="no text"):
        await title_from(model, " ")


async def test_a_model_that_spends_its_tokens_on_thinking_is_asked_again_with_no_limit(model):
    title = await begin(make_title(model, "Plan a trip"))
    call = await model.next_call(background=True)
    call.send("A")
    call.finish("max_tokens")
    call = await model.next_call(background=True)
    call.answer("A trip")
    assert (await title, call.request.max_tokens) == ("A trip", None)
