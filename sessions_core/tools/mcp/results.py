"""A tool's result as the text and the files that the model and the thread get."""

import base64
import json
import mimetypes
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import mcp_types as types

from sessions_core.text import storable
from sessions_core.tools.result import ToolResult

NAME_CHARACTERS = 120


def tool_result(result: types.CallToolResult, scrub: Callable[[Any], Any]) -> ToolResult:
    """`scrub` sees structured content before JSON's escapes could disguise a secret in it."""
    reader = _Reader(scrub, result.is_error)
    text = "\n".join(map(reader.read, result.content))
    structured = result.structured_content
    if structured is not None and not (text and _repeats(structured, result.content)):
        data = json.dumps(scrub(structured), ensure_ascii=False)
        text = f"{text}\n{data}" if text else data
    return ToolResult(text, list(reader.files.items()))


def _repeats(structured: Any, blocks: list[types.ContentBlock]) -> bool:
    """Most servers send one result in both forms, and the model should not pay for it twice."""
    texts = [block.text for block in blocks if isinstance(block, types.TextContent)]
    values = [_parsed(text) for text in texts]
    dumped = [block.model_dump(by_alias=True, mode="json", exclude_unset=True) for block in blocks]
    said = [*texts, *values, texts, values, dumped]
    # The SDKs wrap what is not an object, as in {"result": 5}.
    wrapped = isinstance(structured, dict) and structured.keys() in ({"result"}, {"content"})
    return structured in said or (wrapped and next(iter(structured.values())) in said)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


class _Reader:
    """Gives each block's text, and gathers the files. One that isn't kept leaves a note that says why."""

    def __init__(self, scrub: Callable[[Any], Any], failed: bool) -> None:
        self._scrub = scrub
        self._failed = failed
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self.files: dict[str, bytes] = {}

    def read(self, block: types.ContentBlock) -> str:
        match block:
            case types.TextContent():
                return block.text
            case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
                name = self._name(str(resource.uri), resource.mime_type or "text/plain")
                self.files[name] = self._scrub(resource.text).encode()
                return resource.text
            case types.EmbeddedResource(resource=types.BlobResourceContents() as blob):
                return self._keep(self._name(str(blob.uri), blob.mime_type), blob.blob)
            case types.ImageContent() | types.AudioContent():
                return self._keep(self._name(block.type, block.mime_type), block.data)
            case types.ResourceLink():
                return f"{block.name}: {block.uri}" + (f" ({block.description})" if block.description else "")
        return f"[A block of the type {block.type} was left out.]"

    def _keep(self, name: str, encoded: str) -> str:
        left_out = f"The file “{name}” was left out."
        if self._failed:
            return f"[{left_out} A call that fails keeps no files.]"
        try:
            content = base64.b64decode("".join(encoded.split()), validate=True)
        except ValueError:
            return f"[{left_out} It is not valid Base64.]"
        # Hiding a part of it could break its format.
        if self._scrub(text := storable(content.decode(errors="replace"))) != text:
            return f"[{left_out} It holds one of the server's secrets.]"
        self.files[name] = content
        return f"[The file “{name}”]"

    def _name(self, uri: str, mime_type: str | None) -> str:
        """The last step of the URI, with an ending, and unlike the names so far."""
        address = self._scrub(unquote(self._scrub(uri))).partition("?")[0].partition("#")[0]
        path = PurePosixPath(PurePosixPath(address).name[-NAME_CHARACTERS:] or "file")
        ending = path.suffix or mimetypes.guess_extension((mime_type or "").partition(";")[0].strip()) or ""
        names = (f"{path.stem}{f'-{n}' if n > 1 else ''}{ending}" for n in self._numbers[path.stem + ending])
        return next(name for name in names if name not in self.files)
