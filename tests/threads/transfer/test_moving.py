"""Moving to another account or site by our own zip."""

import io
import json
import zipfile

import pytest

from tests.threads.transfer.samples import branch, bring, chatgpt, claude, texts, thread_of, zipped
from tests.threads.transfer.test_everything import everything
from threads.actions.ratings import rate
from threads.actions.threads import rename_thread
from threads.models import Rating, Role
from threads.projects.actions import create_project, move_thread, update_project
from threads.projects.members import set_project_member
from threads.projects.models import Project

NODES = [("q", None, "user", "Q"), ("a", "q", "assistant", "old"), ("b", "q", "assistant", "new")]
LATER = [*NODES, ("r", "b", "user", "More")]


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def without_origins(content):
    files = unzipped(content)
    for record in files.values():
        record.pop("origin", None)
        for project in record.get("projects", []):
            del project["members"], project["mcp_servers"]
    return zipped(files)


def test_an_export_finds_its_threads_after_two_moves_and_a_new_title(team, ann):
    undated = claude("Hi", "Hello") | {"created_at": None}
    bring(ann, [chatgpt(*NODES), undated])
    rename_thread(thread_of(ann, "Tides").id, ann.user, "Moon")
    bring(team.viewer, everything(ann))
    bring(team.outsider, everything(team.viewer))
    report = bring(team.outsider, [chatgpt(*LATER), undated])
    assert (report.added, report.extended, report.unchanged, report.messages) == (0, 1, 1, 1)
    assert texts(team.outsider, "Moon") == ["Q", "new", "More"]
    assert bring(team.outsider, everything(ann)).messages == 0
    report = bring(ann, everything(team.outsider))
    assert (report.added, report.messages) == (0, 1)


@pytest.mark.parametrize("order", [1, -1], ids=["zip first", "zip last"])
@pytest.mark.parametrize("form", [bytes, without_origins])
def test_a_zip_and_the_export_that_it_came_from_make_one_thread(team, ann, form, order):
    bring(ann, [chatgpt(*NODES)])
    reports = [bring(team.outsider, file) for file in [form(everything(ann)), [chatgpt(*NODES)]][::order]]
    assert [(report.added, report.messages) for report in reports] == [(1, 3), (0, 0)]


def test_another_conversation_of_the_same_title_and_time_stays_apart(ann):
    bring(ann, [chatgpt(*NODES)])
    assert bring(ann, [chatgpt(("q", None, "user", "Other")) | {"id": "other"}]).added == 1


@pytest.fixture
def project(team):
    answer = team.ask("Q", "A")
    rate(team.thread.id, team.owner.user, answer.id, "down")
    rate(team.thread.id, team.editor.user, answer.id, "up")
    project = create_project(team.owner.user, "Launch", "Be brief.").project
    set_project_member(project.id, team.owner.user, "viewer", Role.VIEWER)
    move_thread(team.thread.id, team.owner.user, project.id)
    return project


@pytest.mark.parametrize("form", [bytes, without_origins])
def test_projects_and_ones_own_ratings_come_along_once(team, ann, project, form):
    content = form(everything(team.owner))
    bring(ann, content)
    brought = thread_of(ann, "Plans").project
    assert (brought.name, brought.instructions) == ("Launch", "Be brief.")
    assert [(member.user, member.role) for member in brought.members.all()] == [(ann.user, "owner")]
    update_project(brought.id, ann.user, name="Renamed")
    assert bring(ann, content).notes == bring(team.owner, content).notes == []
    assert Project.objects.count() == 2
    ratings = Rating.objects.filter(thread=thread_of(ann, "Plans"))
    assert [(r.message, r.user, r.thumb) for r in ratings] == [(branch(ann, "Plans")[1], ann.user, "down")]


def test_the_report_names_the_members_that_are_left_out(team, ann, project):
    assert bring(ann, everything(team.owner)).notes == [
        "“Launch”: These members were left out, until you share it again: viewer.",
        "“Plans”: These members were left out, until you share it again: editor, viewer.",
    ]


def test_a_shared_project_that_looks_the_same_gets_no_threads(team, ann, project):
    shared = create_project(ann.user, "Launch", "Be brief.").project
    set_project_member(shared.id, ann.user, "editor", Role.VIEWER)
    bring(ann, everything(team.owner))
    assert thread_of(ann, "Plans").members.count() == 1


@pytest.mark.parametrize("manifest", [b"{", {"projects": [{"id": 1}]}, {"projects": [{"id": "0" * 32}]}])
def test_a_broken_list_of_projects_is_named_and_the_threads_still_come(team, ann, project, manifest):
    report = bring(ann, zipped(unzipped(everything(team.owner)) | {"agentsite.json": manifest}))
    assert (texts(ann, "Plans"), len(report.notes)) == (["Q", "A"], 3)
    assert "Its project is not in the export" in report.notes[1]
