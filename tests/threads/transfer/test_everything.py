import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_core.agent.steps import result_of
from tests.threads.transfer.samples import branch, bring, chatgpt, thread_of
from threads.attachments.actions import attach, attachment_shape, upload
from threads.attachments.models import Attachment
from threads.transfer.transcript import as_transcript


@pytest.fixture
def secret(team, settings, tmp_path):
    """A file on the first prompt of the team's thread."""
    settings.MEDIA_ROOT = tmp_path
    team.ask("Q", "naïve 北京")
    file = upload(team.owner.user, SimpleUploadedFile("plan.txt", b"The plan"))
    shapes = attach(team.thread, team.owner.user.pk, [file.id])
    team.thread.messages.filter(position=0).update(attachments=shapes)
    return file


def everything(person):
    return b"".join(person.send("GET", "export.zip").streaming_content)


def described(person, title):
    thread = thread_of(person, title)
    messages = [
        (m.role, m.status, m.parts, m.position, m.version, m.versions, m.created_at, m.model)
        for m in thread.messages.order_by("created_at", "role")
    ]
    return thread.created_at, thread.active_at, thread.plan, messages


def test_the_zip_imports_again_unchanged_with_its_files(team, secret):
    nodes = [("q", None, "user", "Q"), ("a", "q", "assistant", "old"), ("b", "q", "assistant", "new")]
    bring(team.owner, [chatgpt(*nodes, leaf="a")])
    content = everything(team.owner)
    assert bring(team.outsider, content).added == 2
    for title in ("Plans", "Tides"):
        assert described(team.outsider, title) == described(team.owner, title)
    [file] = branch(team.outsider, "Plans")[0].attachments
    fetched = team.outsider.send("GET", f"attachments/{file['id']}/")
    assert (file["name"], b"".join(fetched.streaming_content)) == ("plan.txt", b"The plan")
    assert [bring(person, content).unchanged for person in (team.owner, team.outsider)] == [2, 2]
    assert Attachment.objects.count() == 2


def test_a_tools_files_and_sources_survive_the_zip(team, secret):
    file = attachment_shape(secret)
    source = {"n": 1, "title": "Plan", "text": "The", "file": file["id"], "page": 2}
    call = {"type": "tool_call", "id": "c", "name": "report", "arguments": "{}"}
    team.thread.messages.update(attachments=[])
    team.thread.messages.filter(position=1).update(
        parts=[call, result_of(call, "Made.") | {"files": [file], "sources": [source]}]
    )
    transcript = b"".join(as_transcript(team.thread)).decode()
    assert ("File: plan.txt" in transcript, "Plan, page 2" in transcript) == (True, True)
    bring(team.outsider, everything(team.owner))
    result = branch(team.outsider, "Plans")[1].parts[1]
    [copy] = result["files"]
    assert (copy | {"id": file["id"]}, result["sources"]) == (file, [source | {"file": copy["id"]}])
    assert team.outsider.send("GET", f"attachments/{copy['id']}/").getvalue() == b"The plan"

    without_files = json.loads(team.owner.send("GET", f"{team.path}export.json").content)
    without_files["thread"]["title"] = "Bare"
    assert "plan.txt" in bring(team.viewer, without_files).notes[0]
    assert "files" not in branch(team.viewer, "Bare")[1].parts[1]


def test_the_zip_holds_only_what_one_owns(team):
    content = everything(team.editor)
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["agentsite.json"]
    assert bring(team.editor, content).total == 0


def test_forged_ids_grant_nothing(team, secret):
    forged = json.loads(team.owner.send("GET", f"{team.path}export.json").content)
    prompt, answer = forged["messages"]
    call = {"type": "tool_call", "id": "c", "name": "spawn_agent", "arguments": "{}"}
    prompt["mentions"] = [{"thread": str(team.thread.id), "title": "Plans", "summary": None}]
    answer |= {
        "status": "streaming",
        "parts": [call | {"child": str(team.thread.id), "approved_by": "owner"}],
    }
    forged["thread"]["parent"] = str(team.thread.id)
    assert "plan.txt" in bring(team.outsider, forged).notes[0]
    prompt, answer = branch(team.outsider, "Plans")
    assert (prompt.attachments, prompt.mentions[0]["summary"], prompt.thread.parent) == ([], "", None)
    assert (answer.status, answer.parts[0], answer.parts[1]["is_error"]) == ("interrupted", call, True)
    assert team.outsider.send("GET", f"attachments/{secret.id}/").status_code == 404
    assert (prompt.thread.members.count(), team.thread.messages.count()) == (1, 2)
