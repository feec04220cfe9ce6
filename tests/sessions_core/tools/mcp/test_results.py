import json
import sys

import pytest

from sessions_core.tools.mcp import ServerSpec
from tests.support import mcp_server

KEY = 'a "quoted" key'
SPEC = ServerSpec("unruly", sys.executable, ("-I", mcp_server.__file__), (("KEY", KEY),))
IMAGE = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
BLOB = {"type": "resource", "resource": {"uri": "file:///a.bin", "blob": "AAAA"}}


@pytest.mark.parametrize(
    ("content", "structured", "text"),
    [
        (["Found 1."], {"rows": ["é"]}, 'Found 1.\n{"rows": ["é"]}'),
        (["1"], {"unread": 1}, '1\n{"unread": 1}'),
        ([], {"rows": []}, '{"rows": []}'),
        (["Here:", '{"a":1}'], {"a": 1}, 'Here:\n{"a":1}'),
        (["1", "2"], {"result": [1, 2]}, "1\n2"),
        (["A file."], {"content": "A file."}, "A file."),
        ([IMAGE], {"content": [IMAGE]}, "[image (image/png) left out: only text is passed on]"),
        ([BLOB], None, "[resource file:///a.bin (binary) left out: only text is passed on]"),
        ([], {"raw": json.dumps(KEY)}, json.dumps({"raw": '"[hidden]"'})),
    ],
)
async def test_each_thing_in_a_result_is_passed_on_or_named_once(workspace, content, structured, text):
    blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
    assert await workspace.call(SPEC, "return", {"content": blocks, "structuredContent": structured}) == text
