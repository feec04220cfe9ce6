import asyncio
import io

import pytest
from django.core.management import CommandError, call_command

from sessions_core.model import AssistantSays, Delta, Finish, Loss, Usage
from sessions_core.providers import ModelSpec
from sessions_core.providers.calls import new_call
from sessions_core.trial import Trial
from tests.support.model_server import CHAT_MODEL
from threads.models import Provider


class Able:
    """Does all that is asked. `before` is said ahead of each answer."""

    name, context_tokens = "openai:m", 100_000

    def __init__(self, *before):
        self.before = before

    async def prepare(self):
        pass

    async def stream(self, request):
        for chunk in self.before:
            yield chunk
        last, calls = request.conversation[-1], []
        if isinstance(last, AssistantSays):
            yield Delta("text", last.results[0]["content"])
        elif request.tools:
            calls = [new_call("1", request.tools[0].name, '{"person": "Ada"}')]
        else:
            yield Delta("text", "Green" if last.images else "Paris")
        yield Finish("end_turn", calls, Usage(9, 1))


async def findings_on(model, seconds=60):
    return {found.check: found async for found in Trial(model, ModelSpec("openai", "m"), seconds).run()}


def trymodel(*arguments):
    call_command("trymodel", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


async def test_an_able_model_passes_every_check():
    verdicts = {check: found.verdict for check, found in (await findings_on(Able())).items()}
    assert verdicts == dict.fromkeys(["prompt", "window", "tools", "image", "title"], "works")


async def test_what_was_dropped_to_fit_the_model_is_told_once():
    tools = (await findings_on(Able(Loss("No temperature."))))["tools"]
    assert (tools.verdict, tools.detail.count("No temperature.")) == ("limited", 1)


async def test_a_model_that_rambles_is_cut_short():
    prompt = (await findings_on(Able(*[Delta("text", "and on ")] * 1000)))["prompt"]
    assert prompt.verdict == "limited"
    assert "didn't stop by itself" in prompt.detail


async def test_a_model_that_never_answers_is_given_up():
    class Mute(Able):
        async def stream(self, request):
            yield await asyncio.Future()

    assert [(f.check, f.verdict) for f in (await findings_on(Mute(), 0)).values()] == [("prompt", "fails")]


def test_the_default_model_is_tried_and_its_words_cannot_steer_the_terminal(settings, model_server):
    settings.AGENTSITE_MODEL, settings.OPENAI_BASE_URL = f"openai:{CHAT_MODEL}", model_server.url
    model_server.expect("capital of France").send("Paris\x1b[2J").finish()
    model_server.expect("colour").fail(400, "This model does not support image input.")
    report = trymodel()
    assert "“Paris�[2J”" in report
    assert "window  limited  The server doesn't tell. Set AGENTSITE_CONTEXT_TOKENS" in report
    assert "tools   fails    It called no tool." in report
    assert f"image   fails    openai:{CHAT_MODEL} can't read images." in report
    assert "title   works" in report


def test_a_model_of_the_admin_is_tried_whether_or_not_it_was_added(db, model_server):
    lab = Provider.objects.create(name="lab", base_url=model_server.url)
    lab.offers.create(name="a:1", context_tokens=9000)
    assert "window  works    9,000 tokens." in trymodel("lab:a:1")
    assert "Set the model's window in the admin" in trymodel("lab:other")
    assert model_server.requests[-1]["model"] == "other"


def test_the_command_fails_when_the_plain_prompt_does(settings, model_server):
    settings.OPENAI_BASE_URL = model_server.url
    model_server.expect("capital of France").fail(404)
    with pytest.raises(CommandError, match="can't answer a prompt") as raised:
        trymodel("openai:gone")
    assert raised.value.returncode == 1


@pytest.mark.parametrize(("name", "problem"), [("gpt-5", "names no provider"), ("openai:", "names no model")])
def test_a_name_that_is_no_model_is_explained(db, name, problem):
    with pytest.raises(CommandError, match=problem):
        trymodel(name)
