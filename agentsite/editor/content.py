"""Makes a prompt's text and attachments out of an editor's content blocks."""

import base64
import mimetypes
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from acp import RequestError, schema

QUOTED_CHARACTERS = 50_000
"""How much of the editor's files is quoted in a prompt's text. The rest become attachments."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes


@dataclass(slots=True)
class Content:
    text: str = ""
    files: list[File] = field(default_factory=list)

    def attach(self, uri: str, data: bytes) -> None:
        name = re.sub(r'[\x00-\x1f\x7f"\\\ud800-\udfff]', "_", _name(uri))
        self.files.append(File(name, data))


def read_blocks(blocks: Sequence[object]) -> Content:
    """An editor splits a sentence around each mention, so links stay in place and quoted files go last."""
    content, quotes = Content(), ""
    for block in blocks:
        match block:
            case schema.TextContentBlock():
                content.text += block.text
            case schema.ResourceContentBlock():
                content.text += f"[{block.name}]({block.uri})"
            case schema.ImageContentBlock():
                content.attach(f"image{mimetypes.guess_extension(block.mime_type) or ''}", _bytes(block.data))
            case schema.EmbeddedResourceContentBlock(resource=resource):
                content.text += f"[{_name(resource.uri)}]({resource.uri})"
                if isinstance(resource, schema.BlobResourceContents):
                    content.attach(resource.uri, _bytes(resource.blob))
                elif len(quotes) + len(resource.text) > QUOTED_CHARACTERS:
                    content.attach(resource.uri, resource.text.encode(errors="replace"))
                else:
                    quotes += f"\n\n{resource.uri}\n{fenced(resource.text)}"
            case _:
                raise RequestError(-32602, "A prompt can hold text, images and files, but no audio.")
    content.text = (content.text + quotes).strip() or ", ".join(file.name for file in content.files)
    return content


def fenced(text: str) -> str:
    """A Markdown code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _name(uri: str) -> str:
    return unquote(re.split("[?#]", uri)[0].rstrip("/").rpartition("/")[2]) or "file"


def _bytes(encoded: str) -> bytes:
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise RequestError(-32602, "An image or a file in this prompt is not valid base64.") from None
