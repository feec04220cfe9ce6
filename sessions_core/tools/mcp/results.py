"""A tool's result as the text that the model and the thread get."""

import json
from collections.abc import Callable
from typing import Any

import mcp_types as types


def result_text(result: types.CallToolResult, scrub: Callable[[Any], Any]) -> str:
    """`scrub` sees structured content before JSON's escapes could disguise a secret in it."""
    text = "\n".join(map(_text, result.content))
    structured = result.structured_content
    if structured is None or (text and _repeats(structured, result.content)):
        return text
    data = json.dumps(scrub(structured), ensure_ascii=False)
    return f"{text}\n{data}" if text else data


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


def _text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent():
            return block.text
        case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
            return resource.text
        case types.EmbeddedResource(resource=blob):
            return _left_out(f"resource {blob.uri}", blob.mime_type)
        case types.ResourceLink():
            return f"{block.name}: {block.uri}" + (f" ({block.description})" if block.description else "")
        case _:
            return _left_out(block.type, block.mime_type)


def _left_out(what: str, mime_type: str | None) -> str:
    return f"[{what} ({mime_type or 'binary'}) left out: only text is passed on]"
