import json
import sys
from base64 import b64encode

import pytest

from sessions_core.tools import ToolError, ToolResult
from sessions_core.tools.mcp import ServerSpec
from tests.support import mcp_server

KEY = 'a "quoted" key'
SPEC = ServerSpec("unruly", sys.executable, ("-I", mcp_server.__file__), (("KEY", KEY),))
IMAGE = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
ZEROS = bytes(3)


def resource(uri, **fields):
    return {"type": "resource", "resource": {"uri": uri, **fields}}


@pytest.mark.parametrize(
    ("content", "structured", "text"),
    [
        (["Found 1."], {"rows": ["é"]}, 'Found 1.\n{"rows": ["é"]}'),
        (["1"], {"unread": 1}, '1\n{"unread": 1}'),
        ([], {"rows": []}, '{"rows": []}'),
        (["Here:", '{"a":1}'], {"a": 1}, 'Here:\n{"a":1}'),
        (["1", "2"], {"result": [1, 2]}, "1\n2"),
        (["A file."], {"content": "A file."}, "A file."),
        ([IMAGE], {"content": [IMAGE]}, ToolResult("[The file “image.png”]", [("image.png", ZEROS)])),
        ([], {"raw": json.dumps(KEY)}, json.dumps({"raw": '"[hidden]"'})),
    ],
)
async def test_each_thing_in_a_result_is_passed_on_or_named_once(workspace, content, structured, text):
    blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
    assert await workspace.call(SPEC, "return", {"content": blocks, "structuredContent": structured}) == text


async def test_images_and_resources_become_files_that_hold_no_secret(workspace):
    blocks = [
        IMAGE,
        IMAGE,
        resource("file:///reports/Q1%20sales.bin?v=2", blob="AAAA"),
        resource("demo://table", mimeType="text/csv", text=f"key\n{KEY}"),
        resource("file:///env.bin", blob=b64encode(b"\xff\0" + KEY.encode()).decode()),
        IMAGE | {"data": "no Base64!"},
    ]
    result = await workspace.call(SPEC, "return", {"content": blocks})
    assert dict(result.files) == {
        "image.png": ZEROS,
        "image-2.png": ZEROS,
        "Q1 sales.bin": ZEROS,
        "table.csv": b"key\n[hidden]",
    }
    assert result.text.splitlines()[3:] == [
        "key",
        "[hidden]",
        "[The file “env.bin” was left out. It holds one of the server's secrets.]",
        "[The file “image-3.png” was left out. It is not valid Base64.]",
    ]
    with pytest.raises(ToolError, match=r"“image\.png” was left out\. A call that fails"):
        await workspace.call(SPEC, "return", {"content": [IMAGE], "isError": True})
