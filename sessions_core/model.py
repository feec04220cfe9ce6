"""What the turn loop asks of a model, whichever provider is behind it."""

import json
import operator
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, Protocol

from sessions_core.options import Options
from sessions_core.parts import DeltaKind, ToolCallPart, ToolResultPart


@dataclass(frozen=True, slots=True)
class Image:
    media_type: str
    data: bytes


@dataclass(frozen=True, slots=True)
class ResultImage(Image):
    """One of the files of a tool's result."""

    call_id: str
    name: str

    @property
    def label(self) -> str:
        return f"The image {json.dumps(self.name, ensure_ascii=False)}"


def not_shown(result: ToolResultPart, names: Sequence[str]) -> ToolResultPart:
    """The result with a line in place of these images, so that the model doesn't describe them."""
    if not names:
        return result
    listed = ", ".join(json.dumps(name, ensure_ascii=False) for name in names)
    return {
        **result,
        "content": f"{result['content']}\n[The user sees these images, but you don't: {listed}.]",
    }


@dataclass(frozen=True, slots=True)
class UserSays:
    text: str
    images: Sequence[Image] = ()


@dataclass(frozen=True, slots=True)
class AssistantSays:
    """One step of the model. It has text or calls, and each call has a result."""

    text: str
    calls: Sequence[ToolCallPart] = ()
    results: Sequence[ToolResultPart] = ()
    images: Sequence[ResultImage] = ()

    def images_of(self, result: ToolResultPart) -> list[ResultImage]:
        return [image for image in self.images if image.call_id == result["id"]]

    def without_images(self) -> "AssistantSays":
        if not self.images:
            return self
        results = [not_shown(each, [image.name for image in self.images_of(each)]) for each in self.results]
        return AssistantSays(self.text, self.calls, results)


Utterance = UserSays | AssistantSays


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    conversation: Sequence[Utterance]
    tools: Sequence[ToolSpec] = ()
    temperature: float | None = None
    max_tokens: int | None = None
    background: bool = False
    """A title or a summary, which must not displace a conversation's cached prompt."""
    options: Options = field(default_factory=Options)
    """Its `temperature`, `max_tokens` and `tools` are already part of the fields above."""


@dataclass(frozen=True, slots=True)
class Delta:
    kind: DeltaKind
    text: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Why nothing is arriving yet, in a sentence for people: a retry, a download."""

    text: str


@dataclass(frozen=True, slots=True)
class Loss:
    """What was left out of a request so that the model would take it, and what to do about that."""

    text: str
    lasting: bool = False
    """It holds for every request to this model, so a thread is told only once."""
    of_tools: bool = False
    """The model can't call any."""


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    """Those of the input that the provider took from its prompt cache."""
    cache_write_tokens: int = 0
    """Those of the input that the provider put into its prompt cache."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, astuple(self), astuple(other)))


@dataclass(frozen=True, slots=True)
class Finish:
    reason: Literal["end_turn", "max_tokens", "refusal"]
    calls: Sequence[ToolCallPart] = ()
    usage: Usage = field(default_factory=Usage)


Chunk = Delta | Notice | Loss | Finish


class ModelError(Exception):
    """A model failed. `detail` is for people: it names what to check, and never holds a key."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class ContextExceededError(ModelError):
    def __init__(self, detail: str) -> None:
        super().__init__("context_exceeded", detail)


class Model(Protocol):
    @property
    def name(self) -> str:
        """`provider:name`."""

    @property
    def context_tokens(self) -> int | None:
        """The size of the window, where it is known."""

    async def prepare(self) -> None:
        """Learn what the server tells about the model, unless that is still fresh. May raise `ModelError`."""

    def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        """Yield each `Loss`, then storable text, then exactly one `Finish`, or raise `ModelError`.

        Closing or cancelling the generator closes the upstream request.
        """
