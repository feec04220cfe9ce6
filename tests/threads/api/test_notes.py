"""Notes over REST, and where else they go."""

from django.core.files.base import ContentFile
from django.test import Client

from tests.support.files import picture
from tests.threads.transfer.samples import bring, thread_of


def post(person, team, text, **fields):
    return person.send("POST", f"{team.path}notes/", {"text": text, **fields})


def test_a_note_carries_its_authors_file_and_refuses_bad_input(team):
    file = ContentFile(picture(), "a.png")
    upload = team.editor.client.post(f"/api/v1/{team.path}attachments/", {"file": file}).json()["id"]
    assert post(team.owner, team, "Not mine", attachments=[upload]).status_code in (400, 404)
    assert post(team.editor, team, " ").status_code == 400
    message = post(team.editor, team, "See", attachments=[upload]).json()["message"]
    assert [file["name"] for file in message["attachments"]] == ["a.png"]
    assert team.viewer.send("GET", f"{team.path}messages/").json()["results"] == [message]


def test_exports_mark_notes_and_an_import_keeps_those_that_waited(team):
    post(team.owner, team, "Before")
    team.ask("Hi", "So far", finish=False)
    post(team.editor, team, "Meanwhile")
    files = ("transcript.md", "export.md", "export.json")
    transcript, markdown, exported = (team.owner.send("GET", team.path + name) for name in files)
    assert "## Note from editor" in transcript.text
    assert transcript.text.endswith("Meanwhile\n")
    assert markdown.text.endswith("## Note\n\nMeanwhile\n\n")
    bring(team.outsider, exported.content)
    branch = thread_of(team.outsider, "Plans").messages.branch()
    assert [each.text for each in branch] == ["Before", "Hi", "So far", "Meanwhile"]
    assert {each.position: each.status for each in branch if each.note} == {0: "complete", 3: "complete"}


def test_a_read_only_link_leaves_notes_out(team):
    team.ask("Hi", "Public")
    post(team.editor, team, "Between us")
    page = Client().get(team.owner.send("POST", f"{team.path}link/").json()["url"]).text
    assert "Public" in page
    assert "Between us" not in page
