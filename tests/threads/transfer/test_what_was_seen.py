"""What a person saw in another product, beyond the plain text."""

from html import escape

import pytest

from sessions_core.parts import text_of
from threads.transfer.sources import reader_of

CITE = "\ue200cite\ue202turn1news4\ue201"


def chatgpt(text, **metadata):
    message = {"author": {"role": "assistant"}, "content": {"parts": [text]}, "metadata": metadata}
    return {"title": "T", "mapping": {"a": {"message": message}}}


def claude(*content, **more):
    return {"chat_messages": [{"sender": "assistant", "content": list(content), **more}]}


def open_webui(role, content, **more):
    return {"history": {"messages": {"a": {"role": role, "content": content, **more}}}}


def parts_of(record):
    return reader_of(record)(record).nodes[0].parts


SEEN = {
    "Try Lumo 2.": chatgpt('Try \ue200product_entity\ue202["turn1product0","Lumo 2"]\ue201.'),
    "[Map](https://example.org/a%20%28b%29)": chatgpt(
        "\ue200url\ue202Map\ue202https://example.org/a (b)\ue201"
    ),
    "Yes. ([News](https://example.org/n))": chatgpt(
        f"Yes. {CITE}",
        content_references=[
            {"matched_text": CITE, "items": [{"title": "News", "url": "https://example.org/n"}]}
        ],
    ),
    "[plan.xlsx]": chatgpt("", attachments=[{"name": "plan.xlsx"}]),
    "Walk\n\nTurn left.": claude({"type": "voice_note", "title": "Walk", "text": "Turn left."}),
    "[photo.png]": claude(files=[{"file_name": "photo.png"}]),
    "So.\n\nSources:\n- [https://example.org/c](https://example.org/c)": claude(
        {"type": "text", "text": "So.", "citations": [{"details": {"url": "https://example.org/c"}}]}
    ),
    "Sum it.\n\n[bill.pdf]": open_webui("user", "Sum it.", files=[{"name": "bill.pdf"}]),
    "Ten.\n\nSources:\n- bill.pdf": open_webui(
        "assistant", "Ten.", sources=[{"source": {"name": "bill.pdf"}}]
    ),
    "[memo.txt]": {"conversationId": "c", "messages": [{"text": "", "files": [{"filename": "memo.txt"}]}]},
}


@pytest.mark.parametrize("text", SEEN)
def test_names_links_transcripts_and_files_stay(text):
    assert text_of(parts_of(SEEN[text])) == text


def test_open_webuis_folded_blocks_become_parts():
    arguments, result = escape('"{\\"n\\": 2}"'), escape('"4 > 3"')
    content = (
        '<details type="reasoning" done="true">\n<summary>Thought</summary>\n&gt; Double it\n</details>'
        "Wait."
        f'<details type="tool_calls" id="c" name="double" arguments="{arguments}" result="{result}">\n'
        "<summary>Tool Executed</summary>\n</details>\nFour."
    )
    shown = [
        (part["type"], part.get("text") or part.get("arguments") or part["content"])
        for part in parts_of(open_webui("assistant", content))
    ]
    assert shown == [
        ("reasoning", "Double it"),
        ("text", "Wait."),
        ("tool_call", '{"n": 2}'),
        ("tool_result", "4 > 3"),
        ("text", "Four."),
    ]
