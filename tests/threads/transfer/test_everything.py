import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.threads.transfer.samples import branch, bring, chatgpt, thread_of
from threads.attachments.actions import attach, upload
from threads.attachments.models import Attachment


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
