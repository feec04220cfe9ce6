"""Tries on a model each kind of request that a thread makes, and says what works and what to change."""

import asyncio
import io
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Literal

from sessions_core.agent.titles import make_title
from sessions_core.model import (
    AssistantSays,
    Delta,
    Finish,
    Image,
    Loss,
    Model,
    ModelError,
    Notice,
    Request,
    ToolSpec,
    UserSays,
    Utterance,
)
from sessions_core.parts import ToolResultPart
from sessions_core.providers import ModelSpec
from sessions_core.providers.calls import arguments_of

Check = Literal["prompt", "window", "tools", "image", "title"]
Verdict = Literal["works", "limited", "fails"]

SMALL_WINDOW = 8192
ENOUGH_CHARACTERS = 1000
"""Where reading stops. A limit on tokens would do, but a reasoning model can spend it all on thinking."""

_LOCKER = ToolSpec(
    "locker_code",
    "Gives the code of a person's locker.",
    {"type": "object", "properties": {"person": {"type": "string"}}, "required": ["person"]},
)


@dataclass(frozen=True, slots=True)
class Finding:
    check: Check
    verdict: Verdict
    detail: str


@dataclass(slots=True)
class _Answer:
    text: str = ""
    finish: Finish = field(default_factory=lambda: Finish("max_tokens"))

    @property
    def quoted(self) -> str:
        return _quoted(self.text) if self.text.strip() else "nothing"


class Trial:
    """Each check gets `seconds`, counted again from each notice, of which `tell` hears."""

    def __init__(
        self, model: Model, spec: ModelSpec, seconds: float, tell: Callable[[str], object] = lambda text: None
    ) -> None:
        self._model = model
        self._spec = spec
        self._seconds = seconds
        self._tell = tell
        self._losses: list[str] = []

    async def run(self) -> AsyncGenerator[Finding, None]:
        """Ends after the plain prompt if that fails."""
        checks: dict[Check, Callable[[], Awaitable[tuple[Verdict, str]]]] = {
            "prompt": self._prompt,
            "window": self._window,
            "tools": self._tools,
            "image": self._image,
            "title": self._title,
        }
        for check, attempt in checks.items():
            self._losses.clear()
            try:
                async with asyncio.timeout(self._seconds) as self._deadline:
                    verdict, detail = await attempt()
            except ModelError as error:
                verdict, detail = "fails", error.detail
            except TimeoutError:
                verdict, detail = "fails", f"It took more than {self._seconds:g} s, so it was given up."
            if self._losses and verdict == "works":
                verdict = "limited"
            yield Finding(check, verdict, " ".join([detail, *dict.fromkeys(self._losses)]))
            if (check, verdict) == ("prompt", "fails"):
                return

    async def _prompt(self) -> tuple[Verdict, str]:
        answer = await self._ask(UserSays("What is the capital of France? Answer in one word."))
        if not answer.text.strip():
            return "fails", f"It answered nothing. Check that {self._spec.name_hint} names a model for chat."
        said = f"It answered {answer.quoted}."
        if answer.finish.reason != "end_turn":
            return "limited", f"{said} It didn't stop by itself. Check the model's chat template."
        if not answer.finish.usage.output_tokens:
            return "limited", f"{said} The server counts no tokens, so usage and cost will be off."
        return "works", said

    async def _window(self) -> tuple[Verdict, str]:
        window, hint = self._model.context_tokens, self._spec.context_hint
        if window is None:
            return "limited", f"The server doesn't tell. Set {hint}, so that threads are shortened in time."
        if window >= SMALL_WINDOW:
            return "works", f"{window:,} tokens."
        if self._spec.provider == "local" or window == self._spec.context_tokens:
            remedy = f"If the model can take more, raise {hint}."
        else:
            remedy = "Raise it on the server: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama-server."
        return "limited", f"{window:,} tokens, which a document or a few tools fill. {remedy}"

    async def _tools(self) -> tuple[Verdict, str]:
        question = UserSays("Use the tool to get the code of Ada's locker, then tell me the code.")
        first = await self._ask(question, tools=(_LOCKER,))
        calls = first.finish.calls
        if not calls:
            advice = "" if self._losses else " An agent with tools needs a model that was trained for them."
            return "fails", f"It called no tool.{advice}"
        if not all(call["name"] == _LOCKER.name and "person" in arguments_of(call) for call in calls):
            return "fails", "It called a tool, but not as it was described. Try a larger model."
        code = str(1000 + secrets.randbelow(9000))
        results = [
            ToolResultPart(type="tool_result", id=call["id"], name=call["name"], content=code, is_error=False)
            for call in calls
        ]
        second = await self._ask(question, AssistantSays(first.text, calls, results), tools=(_LOCKER,))
        if code not in second.text:
            return "limited", f"It called the tool, but then answered {second.quoted} without its result."
        return "works", "It called the tool and used its result."

    async def _image(self) -> tuple[Verdict, str]:
        answer = await self._ask(
            UserSays("What colour is this image? Answer in one word.", [_green_square()])
        )
        if "green" not in answer.text.lower():
            return "fails", f"Shown a green square, it answered {answer.quoted}. Images need another model."
        return "works", "It saw the image's colour."

    async def _title(self) -> tuple[Verdict, str]:
        if title := await make_title(self._model, "How do I repot a lemon tree?"):
            return "works", f"It wrote {_quoted(title)}."
        return "fails", "It wrote none. Set AGENTSITE_SUMMARY_MODEL to another model."

    async def _ask(self, *conversation: Utterance, tools: tuple[ToolSpec, ...] = ()) -> _Answer:
        answer = _Answer()
        request = Request("You are a helpful assistant. Be brief.", conversation, tools)
        async with aclosing(self._model.stream(request)) as chunks:
            async for chunk in chunks:
                match chunk:
                    case Delta("text", text):
                        answer.text += text
                    case Notice(text):
                        self._tell(text)
                        self._deadline.reschedule(asyncio.get_running_loop().time() + self._seconds)
                    case Loss(text):
                        self._losses.append(text)
                    case Finish():
                        answer.finish = chunk
                if len(answer.text) > ENOUGH_CHARACTERS:
                    break
        return answer


def _quoted(text: str) -> str:
    line = " ".join(text.split()).removesuffix(".")
    return f"“{line[:60]}…”" if len(line) > 60 else f"“{line}”"


def _green_square() -> Image:
    import PIL.Image

    file = io.BytesIO()
    PIL.Image.new("RGB", (128, 128), (0, 170, 0)).save(file, "PNG")
    return Image("image/png", file.getvalue())
