"""What the tools share. A tool is a class: its docstring and its fields are what a client's model reads."""

from collections.abc import Callable, Sequence
from inspect import cleandoc
from typing import Annotated, ClassVar, TypeVar

import mcp_types as types
from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sessions_core.text import storable
from threads.log.shapes import Shape
from threads.mcp_server.caller import Caller
from threads.refusals import Invalid

T = TypeVar("T")

RESULT_CHARACTERS = 30_000
"""Of text in one result. Coding agents cut or refuse much larger ones."""

Text = Annotated[str, AfterValidator(storable)]
Position = Annotated[int, Field(ge=0, lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=50)]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    hints: ClassVar[types.ToolAnnotations] = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)

    @classmethod
    def listed_as(cls, name: str) -> types.Tool:
        schema = cls.model_json_schema()
        del schema["title"], schema["description"]
        return types.Tool(
            name=name,
            title=name.replace("_", " ").capitalize(),
            description=cleandoc(cls.__doc__ or ""),
            input_schema=schema,
            annotations=cls.hints,
        )

    async def call(self, caller: Caller) -> Shape:
        """A tool that waits for something replaces this. All others have `run`."""
        return await caller.run(self.run, caller)

    def run(self, caller: Caller) -> Shape:
        raise NotImplementedError


class Listing(Tool):
    limit: Limit = 20
    offset: Position = 0

    @property
    def window(self) -> slice:
        """One row more than a page, which tells whether another follows."""
        return slice(self.offset, self.offset + self.limit + 1)

    def page(self, rows: Sequence[T], shape: Callable[[T], Shape]) -> Shape:
        onward = {"offset": self.offset + self.limit} if len(rows) > self.limit else None
        return {"results": [*map(shape, rows[: self.limit])], "next": onward}


def piece_of(text: str, start: int) -> Shape:
    if start > len(text):
        raise Invalid(_("The text has only %d characters.") % len(text), "start")
    end = start + RESULT_CHARACTERS
    return {"text": text[start:end], "next": {"start": end} if end < len(text) else None}
